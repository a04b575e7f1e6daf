// The red-crowned crane. It faces +Z, and is 1.5 m tall.
#ifndef SHOWCASE_FOLK_CRANE_H
#define SHOWCASE_FOLK_CRANE_H

#include "showcase/kit/sketch.h"

typedef enum crane_pose {
    CRANE_WATCHING,
    CRANE_FEEDING,
    CRANE_DANCING,
    CRANE_POSES,
} crane_pose;

model_prefab crane_model(demo_stage *stage, surface_look plumage, crane_pose pose);

#endif
