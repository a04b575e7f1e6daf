// A Buddha in meditation, on a lotus and before a halo, cut from one stone. He faces +Z, and is 5 m tall.
#ifndef SHOWCASE_CAVE_BUDDHA_H
#define SHOWCASE_CAVE_BUDDHA_H

#include "showcase/kit/sketch.h"

model_prefab buddha_model(demo_stage *stage, surface_look rock);

#endif
