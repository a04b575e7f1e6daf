// A city on the sea cliff, and the junks that lie off it.
#ifndef SHOWCASE_HARBOUR_H
#define SHOWCASE_HARBOUR_H

#include "showcase/town/kit.h"

void harbour_build(const town_kit *kit, ql_object sea);

#endif
