// A flock of gulls, as sprites.
#ifndef SHOWCASE_GULLS_H
#define SHOWCASE_GULLS_H

#include "showcase/kit/stage.h"

// They wheel round that place.
void gulls_release(demo_stage *stage, vec3s middle);

#endif
