#include "showcase/land/relief.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"
#include "showcase/land/erosion.h"
#include "showcase/land/karst.h"

#include <stdlib.h>

enum {
    DRAFT_SIDE = 96
};

static float hills(vec2s place, float width_m, int octaves, uint32_t seed)
{
    return noise_hills(place.x, place.y, width_m, octaves, seed);
}

// From 0 in the hollows to about 1 on the crests, which are rougher: Musgrave's ridged multifractal.
static float ridges(vec2s place)
{
    place = glms_vec2_muladds(xy(hills(place, 1100, 2, 210), hills(place, 1100, 2, 211)), 170, place);
    float sum = 0;
    float strength = 0.62f;
    for (uint32_t octave = 0; octave < 5; octave++) {
        float crest = glm_pow2(1 - glm_min(fabsf(hills(place, 1500, 1, 212 + octave)), 1));
        sum += strength * crest;
        strength *= 0.25f + 0.3f * crest;
        place = xy(1.7f * place.x + 1.2f * place.y, 1.7f * place.y - 1.2f * place.x);
    }
    return sum;
}

static float desert_share(vec2s place)
{
    float out_m = distance_to_stroke(place, xy(DESERT.x - 3000, DESERT.y + 300), xy(DESERT.x + 2300, DESERT.y + 300));
    return out_m > 2400 ? 0 : ramp(2000, 1600, out_m + 220 * hills(place, 900, 3, 220));
}

// The range between the meadow and the snowfield: a saddle with peaks on it.
static float range_m(vec2s place)
{
    const vec3s summits[] = {xyz(-3950, 1750, -1500), xyz(-3150, 1000, -1800), xyz(-4750, 1350, -900),
                             xyz(-5650, 1500, -1300), xyz(-4500, 700, -100)};
    float height_m = 600 * ramp(2100, 0, distance_to_stroke(place, xy(-6000, -700), xy(-3550, -1750)));
    for (const vec3s *summit = summits; summit < summits + LENGTH_OF(summits); summit++)
        height_m = glm_max(
            height_m,
            summit->y * glm_pow2(glm_max(1 - apart_m(place, xy(summit->x, summit->z)) / (2 * summit->y + 300), 0)));
    return height_m;
}

// Before any water has run on it. Mountains hide the world's edge, except at sea.
static float raised_m(vec2s place)
{
    float rolling = 1 + 1.6f * ramp(1200, 2600, apart_m(place, xy(600, 300)));
    float plain_m = 9 + rolling * (11 * hills(place, 620, 4, 221) + 7) - 7 + 55 * ramp(-1200, -4500, place.x);
    plain_m += 42 * ramp(520, 0, apart_m(place, xy(MEADOW.x + 50, MEADOW.y + 80)));
    plain_m += 85 * ramp(330, -30, apart_m(place, xy(SNOWFIELD.x + 90, SNOWFIELD.y)));

    float from_snow_m = distance_to_stroke(place, xy(SNOWFIELD.x - 200, SNOWFIELD.y), xy(-6000, SNOWFIELD.y + 300));
    float upland = ramp(2700, 1250, from_snow_m);
    float from_edge_m = WORLD_SIDE_M / 2 - glm_max(-place.x, fabsf(place.y));
    float rim_m =
        (430 + 260 * hills(place, 1700, 1, 227)) * (1 - 0.5f * desert_share(place)) * ramp(1200, 150, from_edge_m);
    float mountain_m = glm_max(range_m(place) * (1 - 0.25f * upland) * ramp(700, 1500, from_snow_m), rim_m);
    mountain_m += 900 * upland * (1 - upland) * ramp(1400, 2000, from_snow_m);
    return plain_m + (SNOWFIELD_LEVEL_M - 60) * upland +
           (mountain_m > 0 ? mountain_m * (0.45f + 0.75f * ridges(place)) : 0);
}

static float with_valley_m(float height_m, river_side river)
{
    float floor_m = river.level_m + 2 + 0.02f * glm_max(river.from_bank_m, 0);
    return glm_lerp(floor_m, height_m, ramp(0, 260 + glm_min(fabsf(height_m - floor_m), 350), river.from_bank_m));
}

// Each of these is about how far a place is from the water, and negative in it.

static float from_lake_m(vec2s place)
{
    float out_m = apart_m(place, LAKE);
    return out_m > 3 * LAKE_RADIUS_M ? out_m : out_m - LAKE_RADIUS_M * (0.72f + 0.18f * hills(place, 300, 2, 222));
}

static float from_sea_m(vec2s place)
{
    float wander = place.x < COAST_X_M - 900 ? 0 : ramp(200, 1100, apart_m(place, HARBOUR));
    return COAST_X_M - place.x + (wander > 0 ? 260 * wander * hills(place, 1300, 2, 223) : 0) +
           (place.x < COAST_X_M - 900 ? 0 : 45 * hills(place, 190, 3, 224));
}

static float with_waters_m(float height_m, vec2s place, river_side river)
{
    // A torrent is narrow beside the grid, and needs higher banks to hold it.
    float bank_m = river.level_m + 1.6f + 5 * ramp(20, 90, river.level_m);
    height_m = glm_lerp(bank_m, height_m, ramp(10, 70, river.from_bank_m));

    float lake_m = from_lake_m(place);
    height_m =
        glm_lerp(LAKE_LEVEL_M + 1, glm_max(height_m, LAKE_LEVEL_M + 1), ramp(0, 170, lake_m)) * ramp(330, 250, lake_m) +
        height_m * ramp(250, 330, lake_m);
    height_m -= (LAKE_DEPTH_M + 1) * ramp(25, -110, lake_m);

    float bed_m = glm_min(river.level_m - RIVER_DEPTH_M - 2 * ramp(20, 90, river.level_m), height_m);
    height_m = glm_lerp(bed_m, height_m, ramp(-9, 7, river.from_bank_m));

    float sea_m = from_sea_m(place);
    float strand_m = SEA_LEVEL_M + 2 - (SEA_DEPTH_M + 2) * ramp(20, -400, sea_m);
    strand_m -= 6 * ramp(520, 400, apart_m(place, HARBOUR_CLIFF)); // Waves reach the cliff's foot.
    return glm_lerp(glm_min(strand_m, height_m), height_m, ramp(0, 28, sea_m));
}

static void choose_cover(vec2s place, float height_m, river_side river, uint8_t cover[4])
{
    float sand = desert_share(place);
    float from_water_m = glm_min(glm_min(river.from_bank_m, from_lake_m(place)), from_sea_m(place) - 20);
    float shingle = ramp(20, 4, from_water_m);
    if (place.x > COAST_X_M) // Sea stacks are wooded.
        shingle *= ramp(22, 12, height_m + karst_height_m(place) - SEA_LEVEL_M);

    // Woods climb the hills and the towers, and leave the meadow open.
    float growth = hills(place, 480, 4, 225) + 0.9f * ramp(50, 160, height_m) + 1.6f * karst_nearness(place) -
                   1.3f * ramp(520, 120, distance_to_stroke(place, MEADOW, xy(MEADOW.x - 250, MEADOW.y - 350)));
    float wood = ramp(0.02f, 0.2f, growth) * (1 - shingle) * ramp(0.15f, 0, sand);
    float conifers = ramp(-0.1f, 0.1f, (height_m - 110) / 130 + hills(place, 300, 2, 226));

    const float shares[4] = {wood * (1 - conifers), wood * conifers, shingle, sand};
    for (int channel = 0; channel < 4; channel++)
        cover[channel] = (uint8_t)(255 * shares[channel]);
}

static vec2s place_of(int sample, int side)
{
    int row = sample / side;
    return glms_vec2_scale(xy(share_of(2 * (sample % side) + 1 - side, side), share_of(2 * row + 1 - side, side)),
                           WORLD_SIDE_M / 2);
}

static void shape_land(demo_stage *stage, const river_course *river, int side, float *heights_m, uint8_t (*cover)[4])
{
    river_side *beside = stage_resize(stage, NULL, (size_t)side * (size_t)side * sizeof *beside);
    if (!beside)
        return;

    for (int i = 0; i < side * side; i++) {
        beside[i] = river_beside(river, place_of(i, side));
        heights_m[i] = with_valley_m(raised_m(place_of(i, side)), beside[i]);
    }
    erode(stage, heights_m, side, WORLD_SIDE_M / (float)side);
    for (int i = 0; i < side * side; i++) {
        heights_m[i] = with_waters_m(heights_m[i], place_of(i, side), beside[i]);
        choose_cover(place_of(i, side), heights_m[i], beside[i], cover[i]);
    }
    free(beside);
}

// A coarse draft is the cache's key, so land whose code is changed is made again.
void relief_make(demo_stage *stage, const river_course *river, relief_map *map)
{
    struct {
        float heights_m[DRAFT_SIDE * DRAFT_SIDE];
        uint8_t cover[DRAFT_SIDE * DRAFT_SIDE][4];
    } draft = {0};
    shape_land(stage, river, DRAFT_SIDE, draft.heights_m, draft.cover);

    const ql_cache_entry entry = {&draft, sizeof draft, map, sizeof *map};
    if (ql_cache_read(stage->renderer, &entry))
        return;
    shape_land(stage, river, RELIEF_SIDE, map->heights_m, map->cover);
    if (stage->error.status == QL_OK)
        ql_cache_write(stage->renderer, &entry);
}

// In samples, and far enough from the edge to have neighbours.
static float sample_along(float place_m)
{
    return glm_clamp((place_m / WORLD_SIDE_M + 0.5f) * RELIEF_SIDE - 0.5f, 1, RELIEF_SIDE - 2);
}

// A quadratic B-spline.
vec2s relief_at(const relief_map *map, vec2s place)
{
    vec2s at = xy(sample_along(place.x), sample_along(place.y));
    int column = (int)(at.x + 0.5f);
    int row = (int)(at.y + 0.5f);
    float u = at.x - (float)column + 0.5f;
    float v = at.y - (float)row + 0.5f;
    const float weights[3] = {(1 - v) * (1 - v) / 2, 0.5f + v * (1 - v), v * v / 2};
    const float slopes[3] = {v - 1, 1 - 2 * v, v};

    vec3s sum = grey(0); // The slope in x, the height, and the slope in z.
    for (int line = 0; line < 3; line++) {
        const float *middle = &map->heights_m[(row + line - 1) * RELIEF_SIDE + column];
        float before = middle[0] - middle[-1];
        float after = middle[1] - middle[0];
        float height_m = middle[0] + (after * u * u - before * (1 - u) * (1 - u)) / 2;
        sum.x += weights[line] * (before + (after - before) * u);
        sum.y += weights[line] * height_m;
        sum.z += slopes[line] * height_m;
    }
    return xy(sum.y, (sum.x * sum.x + sum.z * sum.z) * glm_pow2(RELIEF_SIDE / WORLD_SIDE_M));
}

float relief_cover(const relief_map *map, vec2s place, int channel)
{
    vec2s at = xy(sample_along(place.x), sample_along(place.y));
    int column = (int)at.x;
    int row = (int)at.y;
    const uint8_t(*near)[4] = &map->cover[row * RELIEF_SIDE + column];
    const uint8_t(*far)[4] = near + RELIEF_SIDE;
    float across = at.x - (float)column;
    return glm_lerp(glm_lerp(near[0][channel], near[1][channel], across),
                    glm_lerp(far[0][channel], far[1][channel], across), at.y - (float)row) /
           255;
}
