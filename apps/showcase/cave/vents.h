// Where the lava spits: spray, sparks, smoke, and the marks that they leave.
#ifndef SHOWCASE_CAVE_VENTS_H
#define SHOWCASE_CAVE_VENTS_H

#include "showcase/kit/stage.h"

void vents_build(demo_stage *stage, placement site);

#endif
