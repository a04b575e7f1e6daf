// A 400 m square of ground, strewn with four turned shapes in eight materials, under a sun and 256 lamps.
//
// Every figure here, the random numbers and their order included, is shared with the Godot scene that it is timed
// against. Changing one makes the comparison unfair.
#include "showcase/field.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/stage.h"

#include <stdio.h>

// Godot's lights have no units. An energy of 1 makes a white matt surface that faces the light, at 1 m from a lamp,
// as bright as a sky of 1. That brightness is taken to be this, and such a surface needs pi times as many lux.
#define UNIT_CD_PER_M2 1000.0f
#define UNIT_LUX (PI * UNIT_CD_PER_M2)

enum {
    SHAPE_BALL,
    SHAPE_FIR,
    SHAPE_RING,
    SHAPE_POD,
    SHAPE_COUNT,

    MATERIAL_COUNT = 8,
    FIRST_METAL = 6,
    KIND_COUNT = SHAPE_COUNT * MATERIAL_COUNT,
    LAMP_COUNT = 256,

    SLICES = 32,
    STACKS = 16,
    ROW_VERTICES = SLICES + 1,
    SHAPE_VERTICES = ROW_VERTICES * (STACKS + 1),
    SHAPE_INDICES = SLICES * STACKS * 6,
};

static const float half_side_m = 200;
static const double path_half_width_m = 1.5;

const ql_light_desc field_sun = {
    .kind = QL_LIGHT_SUN, .direction = {-0.7f, -0.55f, -0.3f}, .intensity = 1.2f * UNIT_LUX};

static float decode_srgb(float level)
{
    return level <= 0.04045f ? level / 12.92f : powf((level + 0.055f) / 1.055f, 2.4f);
}

static ql_rgb linear_color(ql_rgb srgb)
{
    return (ql_rgb){decode_srgb(srgb.r), decode_srgb(srgb.g), decode_srgb(srgb.b)};
}

static ql_material make_material(demo_stage *stage, ql_rgb srgb, float roughness, bool is_metal)
{
    ql_rgb color = linear_color(srgb);
    ql_material_desc desc = {
        .base_color = {color.r, color.g, color.b, 1}, .roughness = roughness, .metallic = is_metal};
    return stage_material(stage, &desc);
}

static vec3s ring_point(float angle, float radius_m, float height_m)
{
    return plus(times(compass(angle), radius_m), xyz(0, height_m, 0));
}

// `turn` runs once round the axis and `along` runs over the outline, both from 0 to 1.
static vec3s shape_point(int shape, float turn, float along)
{
    float angle = TAU * turn;
    float arc = PI * along;
    switch (shape) {
    case SHAPE_BALL:
        return ring_point(angle, 0.5f * sinf(arc), 0.5f * (1 - cosf(arc)));
    case SHAPE_FIR:
        return ring_point(angle, 0.5f * (1 - along) * (1 + 0.25f * sinf(8 * arc)), 2 * along);
    case SHAPE_RING:
        return ring_point(angle, 0.4f + 0.15f * sinf(2 * arc), 0.15f * (1 - cosf(2 * arc)));
    default:
        return ring_point(angle, 0.3f * sinf(arc) * (1 + 0.2f * cosf(4 * angle)), 0.8f * (1 - cosf(arc)));
    }
}

// By central differences, kept off the poles, where the surface has no width.
static vec3s shape_normal(int shape, float turn, float along)
{
    const float step = 0.005f;
    along = glm_clamp(along, 2 * step, 1 - 2 * step);

    vec3s upward = minus(shape_point(shape, turn, along + step), shape_point(shape, turn, along - step));
    vec3s around = minus(shape_point(shape, turn + step, along), shape_point(shape, turn - step, along));
    return unit(glms_vec3_cross(unit(upward), unit(around)));
}

static stage_part make_shape(demo_stage *stage, int shape)
{
    ql_vec3 positions[SHAPE_VERTICES];
    ql_vec3 normals[SHAPE_VERTICES];
    for (int vertex = 0; vertex < SHAPE_VERTICES; vertex++) {
        int stack = vertex / ROW_VERTICES;
        float turn = (float)(vertex % ROW_VERTICES) / SLICES;
        float along = (float)stack / STACKS;
        positions[vertex] = to_ql_vec3(shape_point(shape, turn, along));
        normals[vertex] = to_ql_vec3(shape_normal(shape, turn, along));
    }

    static const uint32_t quad[6] = {0, ROW_VERTICES, 1, 1, ROW_VERTICES, ROW_VERTICES + 1};
    uint32_t indices[SHAPE_INDICES];
    for (uint32_t i = 0; i < SHAPE_INDICES; i++) {
        uint32_t cell = i / 6;
        indices[i] = cell / SLICES * ROW_VERTICES + cell % SLICES + quad[i % 6];
    }

    ql_mesh_desc desc = {
        .vertex_count = SHAPE_VERTICES,
        .positions = positions,
        .normals = normals,
        .index_count = SHAPE_INDICES,
        .indices = indices,
    };
    return stage_mesh(stage, &desc, (ql_material){0});
}

static void make_kinds(demo_stage *stage, stage_part kinds[KIND_COUNT])
{
    static const ql_rgb colors[MATERIAL_COUNT] = {
        {0.8f, 0.25f, 0.2f}, {0.25f, 0.6f, 0.25f}, {0.25f, 0.35f, 0.8f}, {0.8f, 0.75f, 0.3f},
        {0.7f, 0.7f, 0.7f},  {0.55f, 0.35f, 0.2f}, {0.9f, 0.7f, 0.4f},   {0.8f, 0.8f, 0.85f},
    };

    stage_part shapes[SHAPE_COUNT];
    for (int shape = 0; shape < SHAPE_COUNT; shape++)
        shapes[shape] = make_shape(stage, shape);

    for (int i = 0; i < MATERIAL_COUNT; i++) {
        ql_material material = make_material(stage, colors[i], 0.9f - 0.08f * (float)i, i >= FIRST_METAL);
        for (int shape = 0; shape < SHAPE_COUNT; shape++) {
            kinds[i * SHAPE_COUNT + shape] = shapes[shape];
            kinds[i * SHAPE_COUNT + shape].material = material;
        }
    }
}

static void strew_objects(demo_stage *stage, uint32_t count)
{
    stage_part kinds[KIND_COUNT];
    make_kinds(stage, kinds);

    uint32_t random = 1;
    for (uint32_t i = 0; i < count; i++) {
        double x = (2 * random_next(&random) - 1) * half_side_m;
        double z = (2 * random_next(&random) - 1) * half_side_m;
        float yaw = random_between(&random, 0, TAU);
        float scale = random_between(&random, 0.7f, 1.5f);

        // What would stand in the camera's way steps aside.
        if (fabs(x) < path_half_width_m)
            x += copysign(2 * path_half_width_m, x);
        stage_place(stage, &kinds[i % KIND_COUNT], (placement){xyz((float)x, 0, (float)z), yaw, scale});
    }
}

static void lay_ground(demo_stage *stage)
{
    float reach = half_side_m;
    ql_mesh_desc desc = {
        .vertex_count = 4,
        .positions = (ql_vec3[]){{-reach, 0, -reach}, {-reach, 0, reach}, {reach, 0, reach}, {reach, 0, -reach}},
        .index_count = 6,
        .indices = (uint32_t[]){0, 1, 2, 0, 2, 3},
    };
    stage_part ground = stage_mesh(stage, &desc, make_material(stage, (ql_rgb){0.5f, 0.5f, 0.45f}, 0.9f, false));
    ground.no_shadow = true;
    stage_place(stage, &ground, (placement){0});
}

// The lamps hang in the 100 m square ahead of the camera.
static void hang_lamps(demo_stage *stage)
{
    static const ql_rgb colors[4] = {{1, 0.3f, 0.2f}, {0.2f, 1, 0.3f}, {0.3f, 0.4f, 1}, {1, 0.8f, 0.3f}};

    uint32_t random = 2;
    for (int i = 0; i < LAMP_COUNT; i++) {
        ql_light_desc lamp = {
            .position.y = 1.5,
            .color = linear_color(colors[i % 4]),
            .intensity = 4 * UNIT_LUX,
            .range_m = 8,
            .no_shadow = true,
        };
        lamp.position.x = random_between(&random, -50, 50);
        lamp.position.z = random_between(&random, -5, -105);
        stage_light(stage, &lamp);
    }
}

// Godot's scene has a background and a separate, dimmer ambient colour. A sky is both at once, and this one is the
// ambient colour, so that the objects are lit alike.
static void set_sky(demo_stage *stage)
{
    ql_rgb sky = linear_color((ql_rgb){0.35f, 0.4f, 0.5f});
    char text[64];
    snprintf(text, sizeof text, "%.0f,%.0f,%.0f", sky.r * UNIT_CD_PER_M2, sky.g * UNIT_CD_PER_M2,
             sky.b * UNIT_CD_PER_M2);

    stage_set(stage, "sky.mode", "color");
    stage_set(stage, "sky.color", text);
}

void field_build(demo_stage *stage, uint32_t object_count)
{
    stage_set(stage, "shadows.resolution", "2048");
    stage_set(stage, "shadows.distance_m", "200");
    stage_set(stage, "shadows.fields", "false");
    stage_set(stage, "shadows.contact", "false");
    stage_set(stage, "gi.mode", "off");          // Godot's field has no bounce light,
    stage_set(stage, "reflections.mode", "off"); // and reflects only the sky.
    stage_set(stage, "probes.mode", "off");
    stage_set(stage, "exposure.compensation_ev", "0.8"); // About as bright as Godot's fixed exposure.
    set_sky(stage);
    lay_ground(stage);
    strew_objects(stage, object_count);
    hang_lamps(stage);
}

ql_camera field_camera(double time_s)
{
    const double walking_m_per_s = 1.2;
    return (ql_camera){
        .position = {0, 2, -walking_m_per_s * time_s},
        .rotation = ql_quat_from_axis((ql_vec3){1, 0, 0}, glm_deg(-0.1f)),
        .fov_degrees = 60,
        .near_m = 0.1f,
    };
}
