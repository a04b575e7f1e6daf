#include "showcase/land/fields.h"

#include "showcase/kit/noise.h"
#include "showcase/land/crags.h"
#include "showcase/places.h"

enum {
    MASK_SIDE = 512
};

static uint8_t masks[MASK_SIDE][MASK_SIDE][4];

static float terraced_share(vec2s place)
{
    float out_m = apart_m(place, xy(MEADOW.x - 250, MEADOW.y - 390));
    return out_m > 380 ? 0 : ramp(320, 280, out_m + 35 * noise_hills(place.x, place.y, 140, 1, 294));
}

void fields_plan(void)
{
    for (int row = 0; row < MASK_SIDE; row++) {
        for (int column = 0; column < MASK_SIDE; column++) {
            vec2s place = glms_vec2_scale(
                xy(share_of(2 * column + 1, MASK_SIDE) - 1, share_of(2 * row + 1, MASK_SIDE) - 1), WORLD_SIDE_M / 2);
            float terraced = terraced_share(place);
            masks[row][column][FIELD_TERRACED] = (uint8_t)(255 * terraced);
            masks[row][column][FIELD_FLOWERING] =
                terraced > 0.8f && noise_hash(column / 2, row / 2, 295) < 0.42f ? 255 : 0;
        }
    }
}

ql_mask fields_mask(field_kind kind)
{
    return (ql_mask){.pixels = masks[0][0], .width = MASK_SIDE, MASK_SIDE, (ql_channel)kind};
}

// Each keeps some of the hill's slope, and so shows its crop to the valley. No two are of one height.
float fields_terraced_m(vec2s place, float height_m)
{
    float terraced = terraced_share(place);
    if (terraced <= 0)
        return height_m;

    float uneven_m =
        height_m + 3 * noise_plane(height_m / 9, 0.3f, 296) + 3 * noise_hills(place.x, place.y, 70, 1, 297);
    return height_m + 0.5f * terraced * (crags_stepped_m(uneven_m, 4.2f, 0.76f) - uneven_m);
}
