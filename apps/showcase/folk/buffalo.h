// A water buffalo, which faces +Z.
#ifndef SHOWCASE_FOLK_BUFFALO_H
#define SHOWCASE_FOLK_BUFFALO_H

#include "showcase/kit/sketch.h"

model_prefab buffalo_model(demo_stage *stage, surface_look hide, bool grazes);

#endif
