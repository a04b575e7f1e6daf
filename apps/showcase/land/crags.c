#include "showcase/land/crags.h"

#include "showcase/kit/noise.h"
#include "showcase/places.h"

float crags_pillar(vec2s place, float width_m)
{
    int cells = (int)(WORLD_SIDE_M / width_m);
    noise_cell pillar =
        noise_cell_at(place.x / WORLD_SIDE_M, place.y / WORLD_SIDE_M, (noise_layers){cells, cells, 1, 238});
    return ramp(-0.08f, 0.4f, pillar.second - pillar.nearest) * (0.7f + 1.3f * pillar.chance) - 1;
}

float crags_stepped_m(float height_m, float step_m, float tread)
{
    float steps = height_m / step_m;
    return step_m * (floorf(steps) + ramp(tread, 1, fraction(steps)) + tread / 2);
}

float crags_ledged_m(vec2s place, float height_m, float bed_m)
{
    float dip_m = 0.8f * bed_m * noise_hills(place.x, place.y, 2.2f * bed_m, 2, 237);
    float stepped_m = crags_stepped_m(height_m + dip_m, bed_m, 0.35f) - dip_m;
    float showing = ramp(-0.7f, 0.2f, noise_hills(place.x + height_m, place.y, 1.6f * bed_m, 1, 239));
    return glm_lerp(height_m, stepped_m, 0.9f * showing);
}
