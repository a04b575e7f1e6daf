// The one world that all the shots are taken in. places.h is its map.
#ifndef SHOWCASE_WORLD_H
#define SHOWCASE_WORLD_H

#include "showcase/demo.h"

void world_build(demo_stage *stage, uint32_t size);

#endif
