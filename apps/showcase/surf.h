// Spray, where the sea breaks on stone.
#ifndef SHOWCASE_SURF_H
#define SHOWCASE_SURF_H

#include "showcase/kit/stage.h"

// Each place is at the sea's level. Waves burst on them in turn.
void surf_break(demo_stage *stage, const vec3s *places, int count);

#endif
