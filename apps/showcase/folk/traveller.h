// A woman in a robe, a cloak and a bamboo hat. She faces +Z, and has the clips "Idle", "Greet", "Walk" and "Run".
#ifndef SHOWCASE_FOLK_TRAVELLER_H
#define SHOWCASE_FOLK_TRAVELLER_H

#include "showcase/kit/stage.h"

// The speeds at which her clips' feet do not slide.
#define TRAVELLER_WALK_MPS 1.15f
#define TRAVELLER_RUN_MPS 3.6f

// The zero id if the stage has failed.
ql_object traveller_place(demo_stage *stage, placement where);

// Plays the clip that suits her speed over the ground.
void traveller_keep_pace(ql_world *world, ql_object traveller, float speed_mps);

#endif
