// Boats that ride the waves. They are those of the world that was built last.
#ifndef SHOWCASE_FLEET_H
#define SHOWCASE_FLEET_H

#include "showcase/kit/stage.h"

void fleet_clear(void);

// Returns an empty object, for a boat's parts to be children of. `where.scale` scales the span that it feels waves
// over.
ql_object fleet_moor(demo_stage *stage, ql_object water, placement where);

// Lays those near the eye on the waves of the world's present time.
void fleet_float(ql_world *world, ql_point eye);

#endif
