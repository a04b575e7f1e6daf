// A Bactrian camel under its load, to be seen from some way off. It faces +Z, and does not move.
#ifndef SHOWCASE_FOLK_CAMEL_H
#define SHOWCASE_FOLK_CAMEL_H

#include "showcase/kit/sketch.h"

// `hide` takes its colour from the vertices.
model_prefab camel_model(demo_stage *stage, surface_look hide, bool kneels);

#endif
