// The map of the showcase's world. North is -Z and east is +X, in metres from the town's quay.
//
// A river rises on the snowfield in the north-west, falls through a gorge, passes the meadow, fills the lake south of
// the town, and winds east between karst towers to the sea. The desert is in the south-west.
#ifndef SHOWCASE_PLACES_H
#define SHOWCASE_PLACES_H

#include "showcase/kit/vector.h"

#define WORLD_SIDE_M 12288.0f

// The sea lies east of the coast, which wanders up to 400 m either side of this, and reaches the world's edge.
#define SEA_LEVEL_M (-50.0f)
#define SEA_DEPTH_M 30.0f
#define COAST_X_M 4200.0f

// The river's mouth, and the top of the cliff to its north.
#define HARBOUR xy(4200, 1500)
#define HARBOUR_CLIFF xy(4080, 1050)
#define HARBOUR_ROADS xy(4275, 1390) // Where ships lie, under that cliff.

// All of the lake is within its radius, and only the river's bed is lower than its level at that radius.
#define LAKE xy(-330, 760)
#define LAKE_LEVEL_M (-6.0f)
#define LAKE_DEPTH_M 9.0f
#define LAKE_RADIUS_M 420.0f
#define LAKE_LANDING xy(-380, 492)
#define LAKE_LANDING_BEARING 205.0f // Of the view from there, in degrees to the right of north.

#define TOWN xy(0, -70)        // Its quays are at height 0.
#define HOMESTEAD xy(-44, 595) // On the lake's east shore, and it looks over the water.
#define HOMESTEAD_BEARING 246.0f
#define MEADOW xy(-1750, 1250)
#define DESERT xy(-2600, 4300)
#define SNOWFIELD xy(-3000, -4100)
#define SNOWFIELD_LEVEL_M 640.0f
#define SNOW_LINE_M 540.0f
#define CAVE_TOWER xy(330, 520) // The cave's mouth is at its foot, and faces the lake.

typedef struct river_point {
    vec2s place;
    float level_m; // Of its water. It never rises downstream, and is the lake's within the lake.
    float half_width_m;
} river_point;

// From its source at 0 to the sea at 1. Its bed is about RIVER_DEPTH_M under its level.
#define RIVER_DEPTH_M 2.5f
river_point river_at(float share);

#endif
