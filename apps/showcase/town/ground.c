#include "showcase/town/ground.h"

#include "showcase/kit/noise.h"
#include "showcase/town/canal.h"

#include <stdlib.h>

// The stamp has a sample to a metre.
enum {
    WEST_M = -85,
    EAST_M = 85,
    NORTH_M = -190,
    SOUTH_M = 14,
    COLUMNS = EAST_M - WEST_M + 1,
    ROWS = SOUTH_M - NORTH_M + 1,
};

float ground_height_m(float x, float z)
{
    float hill = ramp(95, 0, hypotf(0.8f * (x - HILLTOP_X_M), z - HILLTOP_Z_M + 8));
    float away = ramp(12, 45, canal_clearance_m(xyz(x, 0, z)));
    float lumps = noise_at(x / 200, z / 200, (noise_layers){6, 6, 3, 80});
    return away * (19 * hill + 8 * ramp(26, 8, hypotf(x - HILLTOP_X_M, z - HILLTOP_Z_M)) + 4 * lumps);
}

// The canal's bed lies under its quays too.
static float stamped_m(float x, float z)
{
    float bed = ramp(11, 9, canal_clearance_m(xyz(x, 0, z))) * ramp(10, 8, z) * ramp(-118, -114, z);
    return ground_height_m(x, z) - 0.1f - 2 * bed;
}

void ground_build(demo_stage *stage)
{
    float *heights_m = stage_resize(stage, NULL, sizeof(float[ROWS][COLUMNS]));
    for (int row = 0; row < ROWS && heights_m; row++)
        for (int column = 0; column < COLUMNS; column++)
            heights_m[row * COLUMNS + column] = stamped_m((float)(WEST_M + column), (float)(NORTH_M + row));

    const ql_point corners[] = {{WEST_M, 0, NORTH_M}, {EAST_M, 0, SOUTH_M}};
    stage_edit(stage, &(ql_edit_desc){QL_EDIT_LEVEL, corners, 2, .fade_m = 70, .heights = heights_m, COLUMNS, ROWS});
    free(heights_m);

    // Only what is built on is trodden bare.
    const ql_point streets[] = {{-34, 0, 14}, {-8, 0, 16},  {-8, 0, 52},   {10, 0, 52},    {12, 0, 16},
                                {28, 0, 14},  {40, 0, -70}, {66, 0, -158}, {-74, 0, -158}, {-46, 0, -70}};
    stage_edit(stage, &(ql_edit_desc){QL_EDIT_RAISE, streets, LENGTH_OF(streets), .area = true, .radius_m = 2,
                                      .fade_m = 8, .bare = true});
}
