// Banks of mist, which part the land into layers as a painter's wash does.
#ifndef SHOWCASE_MIST_H
#define SHOWCASE_MIST_H

#include "showcase/kit/stage.h"

void mist_raise(demo_stage *stage);

#endif
