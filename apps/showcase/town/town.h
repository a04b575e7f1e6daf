// A canal town, at the world's origin.
#ifndef SHOWCASE_TOWN_TOWN_H
#define SHOWCASE_TOWN_TOWN_H

#include "showcase/town/kit.h"

void town_build(const town_kit *kit);

#endif
