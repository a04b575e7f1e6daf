// The sea, the lake, and the river between them.
#ifndef SHOWCASE_WATERS_H
#define SHOWCASE_WATERS_H

#include "showcase/kit/stage.h"

typedef struct world_waters {
    ql_object sea, lake;
} world_waters;

world_waters waters_build(demo_stage *stage);

#endif
