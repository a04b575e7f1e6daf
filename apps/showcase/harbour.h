// A city on the sea cliff, and the junks that lie off it.
#ifndef SHOWCASE_HARBOUR_H
#define SHOWCASE_HARBOUR_H

#include "showcase/town/kit.h"

// The middle of its paving, once the land has been built. It runs out to sea along +X.
placement harbour_mole(void);

void harbour_build(const town_kit *kit, ql_object sea);

#endif
