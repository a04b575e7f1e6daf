#include "showcase/cave/pearl.h"

static const ql_rgb tint = {0.35f, 0.8f, 1};
static const float resting_radius_m = 0.2f;
static const float resting_candela = 36000;
static const float resting_nits = 40000;
static const float mote_nits = 5000;

static ql_rgb glow(float nits)
{
    return (ql_rgb){nits * tint.r, nits * tint.g, nits * tint.b};
}

void pearl_set(const shining_pearl *pearl, ql_world *world, vec3s place, float radius_m, float candela)
{
    float scale = radius_m / resting_radius_m;
    ql_transform transform = placement_transform((placement){place, 0, scale});
    ql_object_set_transform(world, pearl->ball, &transform);
    ql_object_set_emission(world, pearl->ball, glow(resting_nits * candela / resting_candela / (scale * scale)));
    ql_light_update(world, pearl->light,
                    &(ql_light_desc){.position = transform.position,
                                     .color = tint,
                                     .intensity = candela,
                                     .range_m = 25,
                                     .source_radius_m = radius_m});
}

shining_pearl pearl_float(demo_stage *stage, vec3s place)
{
    ql_material lustre =
        stage_material(stage, &(ql_material_desc){.base_color = {0.8f, 0.9f, 1, 1}, .roughness = 0.1f});
    shining_pearl pearl = {.light = stage_light(stage, &(ql_light_desc){0})};
    if (stage->error.status != QL_OK)
        return pearl;

    ql_mesh ball = ql_mesh_create_shape(stage->renderer, &(ql_shape_desc){QL_SHAPE_SPHERE, .radius = resting_radius_m},
                                        &stage->error);
    pearl.ball = ql_object_create(
        stage->world, &(ql_object_desc){.mesh = ball, .material = lustre, .layers = MOVING_LAYER, .no_shadow = true});
    pearl_set(&pearl, stage->world, place, resting_radius_m, resting_candela);
    stage_emitter(stage,
                  &(ql_emitter_desc){.transform.position = to_ql_point(place),
                                     .rate_per_s = 22,
                                     .start_s = -6,
                                     .life_s = 6,
                                     .launch = {{2.2f, 1.8f, 2.2f}, true, true, .speed_mps = 0.2f, .outward = true},
                                     .forces = {.drag_per_s = 1, .turbulence = 0.4f, .attraction = 0.3f, .swirl = 0.4f},
                                     .size_m = 0.03f,
                                     .size_variation = 0.6f,
                                     .emission = glow(mote_nits),
                                     .curves.opacity = {{0, 0}, {0.3f, 1}, {1, 0}},
                                     .additive = 1,
                                     .visible_m = 70,
                                     .unlit = true});
    return pearl;
}
