// A canal town, at the world's origin.
#ifndef SHOWCASE_TOWN_TOWN_H
#define SHOWCASE_TOWN_TOWN_H

#include "showcase/flora/flora.h"

void town_build(demo_stage *stage, const flora_kit *flora);

#endif
