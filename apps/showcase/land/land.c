#include "showcase/land/land.h"

#include "showcase/kit/noise.h"
#include "showcase/land/crags.h"
#include "showcase/land/dunes.h"
#include "showcase/land/fields.h"
#include "showcase/land/karst.h"
#include "showcase/land/relief.h"

enum {
    PATH_STEPS = 12, // From one of a path's places to the next.
    TRAIL_POINTS = 400,
};

// The terrain reads it for as long as any world lives.
static relief_map relief;
static bool has_relief;

// Crags where it is steep, and hummocks where it is not.
static float roughness_m(vec2s place, float steepness)
{
    float crags = ramp(0.2f, 1, steepness);
    float hummocks_m = 0.22f * noise_hills(place.x, place.y, 13, 1, 250);
    return hummocks_m + (crags > 0 ? crags * (9 - 24 * fabsf(noise_hills(place.x, place.y, 210, 5, 251))) : 0);
}

static float sea_wear(vec2s place)
{
    return ramp(620, 480, apart_m(place, HARBOUR_CLIFF)) * ramp(COAST_X_M - 130, COAST_X_M - 90, place.x);
}

vec3s land_at(vec2s place)
{
    // The sea has cut the harbour's cliff back along its joints and beds.
    float wear = sea_wear(place);
    float jutting_m = wear > 0 ? wear * (5 * crags_pillar(place, 24) + 1.5f * crags_pillar(place, 8)) : 0;
    vec2s broad = relief_at(&relief, xy(place.x - jutting_m, place.y));
    float sand = relief_cover(&relief, place, COVER_SAND);
    float height_m = broad.x + karst_height_m(place);
    if (sand > 0)
        height_m += sand * ramp(0.25f, 0.02f, broad.y) * dunes_height_m(place);
    if (sand < 1 || broad.y > 0.2f)
        height_m += glm_max(1 - sand, ramp(0.2f, 0.4f, broad.y)) *
                    (1 - 0.9f * relief_cover(&relief, place, COVER_SHINGLE)) * roughness_m(place, broad.y);
    float drifted =
        place.y < SNOWFIELD.y + 800 ? ramp(800, 500, apart_m(place, SNOWFIELD)) * ramp(0.3f, 0.1f, broad.y) : 0;
    if (drifted > 0)
        height_m += drifted * drifts_height_m(place) * (0.1f + 0.9f * ramp(30, 110, apart_m(place, SNOWFIELD)));
    if (wear > 0)
        height_m = glm_lerp(height_m, crags_ledged_m(place, height_m, 17), wear * ramp(0.7f, 1.6f, broad.y));
    return xyz(place.x, fields_terraced_m(place, height_m), place.y);
}

vec2s land_summit(vec2s near, float reach_m)
{
    const int tries = 400;
    vec3s best = land_at(near);
    for (int i = 1; i < tries; i++) {
        vec3s out = times(compass(2.4f * (float)i), reach_m * sqrtf(share_of(i, tries)));
        vec3s tried = land_at(xy(near.x + out.x, near.y + out.z));
        best = tried.y > best.y ? tried : best;
    }
    return xy(best.x, best.z);
}

void land_stand(demo_stage *stage, const model_prefab *prefab, vec2s place, float yaw, float scale)
{
    prefab_place(stage, prefab, (placement){land_at(place), yaw, scale});
}

void land_lean(demo_stage *stage, const model_prefab *prefab, vec2s place, float yaw, float scale)
{
    if (stage->error.status != QL_OK)
        return;

    vec2s ahead = xy(scale * sinf(yaw), scale * cosf(yaw));
    vec3s way = minus(land_at(glms_vec2_add(place, ahead)), land_at(glms_vec2_sub(place, ahead)));
    const ql_transform leaning = {to_ql_point(land_at(place)), .rotation = ql_quat_look(to_ql_vec3(times(way, -1)))};
    stage->parent = ql_object_create(stage->world, &(ql_object_desc){.empty = true, .transform = leaning});
    prefab_place(stage, prefab, (placement){.scale = scale});
    stage->parent = (ql_object){0};
}

static float terrain_height(void *user, double x, double z)
{
    (void)user;
    return land_at(xy((float)x, (float)z)).y;
}

static ql_cover covered_by(ql_channel channel)
{
    return (ql_cover){.mask = {.pixels = relief.cover[0], .width = RELIEF_SIDE, RELIEF_SIDE, channel}};
}

static ql_terrain_layer layer_of(surface_look look, float variation, ql_cover cover)
{
    return (ql_terrain_layer){look.material, look.repeat_m, variation, .cover = cover};
}

void land_build(demo_stage *stage, const soil_kit *soils)
{
    if (!has_relief) {
        river_course river;
        river_trace(&river);
        karst_plan(&river);
        fields_plan();
        relief_make(stage, &river, &relief);
        has_relief = stage->error.status == QL_OK;
    }
    if (stage->error.status != QL_OK)
        return;

    ql_terrain_layer layers[SOIL_KINDS] = {
        [SOIL_TURF] = layer_of(soils->turf, 0.6f, (ql_cover){0}),
        [SOIL_CROP] =
            layer_of(soils->crop, 0.5f,
                     (ql_cover){.below_degrees = 23, .fade_degrees = 5, .mask = fields_mask(FIELD_FLOWERING)}),
        [SOIL_BANK] = layer_of(soils->crop, 0.9f,
                               (ql_cover){.above_degrees = 26, .fade_degrees = 5, .mask = fields_mask(FIELD_TERRACED)}),
        [SOIL_BROADLEAF] = layer_of(soils->litter, 0.6f, covered_by((ql_channel)COVER_BROADLEAF)),
        [SOIL_CONIFERS] = layer_of(soils->litter, 0.6f, covered_by((ql_channel)COVER_CONIFERS)),
        [SOIL_SHINGLE] = layer_of(soils->shingle, 0.2f, covered_by((ql_channel)COVER_SHINGLE)),
        [SOIL_SAND] = layer_of(soils->sand, 0.12f, covered_by((ql_channel)COVER_SAND)),
        [SOIL_PATH] = layer_of(soils->path, 0.3f, (ql_cover){.bare = true}),
        [SOIL_SNOW] = layer_of(soils->snow, 0.08f, (ql_cover){.above_m = SNOW_LINE_M, .fade_m = 70}),
        [SOIL_LEDGES] =
            layer_of(soils->mossy_rock, 0.6f, (ql_cover){.below_m = 480, .fade_m = 60, .above_degrees = 54}),
        [SOIL_CRAG] = layer_of(soils->limestone, 0.8f,
                               (ql_cover){.above_m = 420, .fade_m = 100, .above_degrees = 52, .fade_degrees = 12}),
        [SOIL_CLIFF] = layer_of(soils->limestone, 0.75f,
                                (ql_cover){.above_degrees = 62, .fade_degrees = 10, .share = 0.58f, .patch_m = 34}),
    };
    layers[SOIL_BANK].tint = (ql_rgb){0.085f, 0.17f, 0.8f};
    layers[SOIL_CONIFERS].tint = (ql_rgb){0.9f, 0.8f, 0.75f};
    layers[SOIL_CLIFF].tint = (ql_rgb){0.56f, 0.59f, 0.63f};
    layers[SOIL_CRAG].tint = (ql_rgb){0.5f, 0.5f, 0.54f};

    ql_terrain_desc desc = {.function = terrain_height,
                            .size_m = {WORLD_SIDE_M, WORLD_SIDE_M},
                            .layers = layers,
                            .layer_count = SOIL_KINDS};
    stage->terrain = ql_terrain_create(stage->world, &desc, &stage->error);
}

static vec2s wandered(const vec2s *places, int stretch, float along)
{
    vec2s way = glms_vec2_sub(places[stretch + 1], places[stretch]);
    float aside = 0.09f * noise_plane(2 * ((float)stretch + along), 0, 252);
    return glms_vec2_muladds(xy(way.y, -way.x), aside, glms_vec2_muladds(way, along, places[stretch]));
}

// Each stretch is an edit of its own, so that the ground far from it pays nothing.
void land_tread(demo_stage *stage, const vec2s *places, int count)
{
    for (int stretch = 0; stretch + 1 < count; stretch++) {
        ql_point points[PATH_STEPS + 1];
        for (int step = 0; step <= PATH_STEPS; step++) {
            vec2s at = wandered(places, stretch, share_of(step, PATH_STEPS));
            points[step] = (ql_point){at.x, 0, at.y};
        }
        stage_edit(stage, &(ql_edit_desc){QL_EDIT_RAISE, points, PATH_STEPS + 1, .radius_m = 0.7f, .fade_m = 2,
                                          .height_m = -0.08f, .bare = true});
    }
}

void land_leave_prints(demo_stage *stage, const vec2s *places, int count, ql_print_desc prints)
{
    ql_point points[TRAIL_POINTS];
    for (int i = 0; i < TRAIL_POINTS; i++) {
        float along = share_of(i * (count - 1), TRAIL_POINTS);
        points[i] = to_ql_point(land_at(wandered(places, (int)along, fraction(along))));
    }
    if (stage->error.status == QL_OK)
        ql_trail_create(stage->world, &(ql_trail_desc){points, TRAIL_POINTS, prints}, &stage->error);
}
