#include "showcase/cave/cave.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"
#include "showcase/kit/sketch.h"

enum {
    DOME_SLICES = 320,
    DOME_RINGS = 160,
    FLOOR_CELLS = 220,
    SPIKE_SLICES = 20,
    SPIKE_RINGS = 28,
    SPIKE_KINDS = 5,
};

static const float radius_m = 15;
static const float height_m = 10;
static const float rock_repeat_m = 4;
static const float lava_level_m = -0.55f;

const ql_light_desc cave_sun = {QL_LIGHT_SUN, .direction = {0.3f, -1, 0.22f}, .color = {1, 0.95f, 0.86f},
                                .intensity = 90000};

// Flowstone: damp and banded, with ochre stains.
static paint_texel paint_rock(float u, float v)
{
    float lumps = noise_at(u, v, (noise_layers){6, 6, 7, 120});
    float runs = noise_at(u + 0.03f * lumps, v, (noise_layers){36, 5, 4, 121});
    float stain = ramp(0.45f, 0.7f, noise_at(u, v, (noise_layers){3, 4, 5, 122}));
    float crease = ramp(0.035f, 0, fabsf(noise_at(u, v, (noise_layers){4, 7, 5, 123}) - 0.5f));
    vec3s color = blend(xyz(0.46f, 0.44f, 0.41f), xyz(0.46f, 0.33f, 0.2f), 0.7f * stain);
    return (paint_texel){.color = times(color, (0.6f + 0.5f * runs + 0.3f * lumps) * (1 - 0.3f * crease)),
                         .height_m = 0.3f * lumps + 0.05f * runs - 0.015f * crease,
                         .roughness = 0.95f - 0.4f * ramp(0.5f, 0.7f, runs)};
}

// A dark crust, broken by glowing veins.
static paint_texel paint_lava(float u, float v)
{
    float plates = noise_at(u, v, (noise_layers){7, 5, 5, 124});
    float heat = ramp(0.13f, 0, fabsf(plates - 0.5f)) * (0.4f + noise_at(u, v, (noise_layers){3, 3, 4, 125}));
    return (paint_texel){.color = grey(0.03f),
                         .glow =
                             xyz(fminf(0.004f + heat * heat * heat, 1), 0.25f * powf(heat, 4), 0.01f * powf(heat, 6)),
                         .height_m = 0.25f * fabsf(plates - 0.5f),
                         .roughness = 0.7f};
}

static float stream_x_m(float z_m)
{
    return -4.2f + 2.2f * sinf(0.3f * z_m + 0.4f) + 0.6f * sinf(0.9f * z_m);
}

// Terraces that rise toward the walls, cut by the stream's bed.
static float floor_height_m(float x_m, float z_m)
{
    float swell = noise_at(x_m / 40, z_m / 40, (noise_layers){5, 5, 5, 126});
    float rise = 2.4f * swell - 1 + 2.2f * ramp(8, 16, hypotf(x_m, z_m));
    float steps = 3 * rise;
    float terraced = (floorf(steps) + ramp(0.7f, 1, steps - floorf(steps))) / 3;
    float bed = ramp(2.3f, 0.6f, fabsf(x_m - stream_x_m(z_m)) + 2 * swell - 1);
    return (1 - bed) *
               (0.7f * terraced + 0.3f * rise + 0.15f * noise_at(x_m / 8, z_m / 8, (noise_layers){8, 8, 3, 127})) -
           bed;
}

static void build_floor(demo_stage *stage, surface_look rock, surface_look lava)
{
    model_sketch sketch = {.stage = stage};
    const float half_m = 1.35f * radius_m;
    sketch_use(&sketch, rock, grey(0.8f));
    for (int row = 0; row <= FLOOR_CELLS; row++) {
        for (int column = 0; column <= FLOOR_CELLS; column++) {
            float x_m = half_m * (2 * share_of(column, FLOOR_CELLS) - 1);
            float z_m = half_m * (1 - 2 * share_of(row, FLOOR_CELLS));
            float y_m = floor_height_m(x_m, z_m);
            sketch_point(&sketch, xyz(x_m, y_m, z_m), x_m, z_m, grey(0.25f + 0.75f * ramp(lava_level_m, -0.1f, y_m)));
        }
    }
    sketch_stitch(&sketch, FLOOR_CELLS + 1, FLOOR_CELLS + 1);

    sketch_use(&sketch, lava, grey(1));
    for (int row = 0; row <= FLOOR_CELLS; row++) {
        float z_m = half_m * (1 - 2 * share_of(row, FLOOR_CELLS));
        for (int side = -1; side <= 1; side += 2)
            sketch_point(&sketch, xyz(stream_x_m(z_m) + 2.2f * (float)side, lava_level_m, z_m), 2.2f * (float)side, z_m,
                         grey(1));
    }
    sketch_stitch(&sketch, 2, FLOOR_CELLS + 1);

    model_prefab ground = sketch_finish(&sketch);
    prefab_place(stage, &ground, (placement){0});
}

// `around` is a share of a turn. `up` runs from under the floor, over the vault, to the top of the shaft.
static vec3s dome_point(float around, float up)
{
    const float shaft_from = 0.85f;
    const float shaft_radius_m = 2.1f;
    float bend = GLM_PI_2f * fminf(up / shaft_from, 1);
    float shaft = ramp(0.75f, 1, up);
    float bulge = noise_at(around, 0.9f * up, (noise_layers){9, 5, 5, 128}) - 0.5f;
    float ledges = noise_at(around, 0.9f * up, (noise_layers){5, 26, 3, 129}) - 0.5f;
    float flutes = noise_at(around, 0.9f * up, (noise_layers){70, 4, 2, 130}) - 0.5f;

    float out_m =
        (shaft_radius_m + (radius_m - shaft_radius_m) * powf(fmaxf(cosf(bend), 0), 0.8f)) * (1 + 0.5f * bulge) +
        (1.1f * ledges + 0.7f * flutes) * (1 - 0.6f * shaft);
    float y_m = -2 + (height_m + 2) * sinf(bend) + 2.5f * shaft + 2.5f * bulge * sinf(bend);
    float angle = 2 * GLM_PIf * around;
    return xyz(out_m * cosf(angle) - 0.5f * sinf(bend), y_m, out_m * sinf(angle) - 6 * sinf(bend));
}

static void build_dome(demo_stage *stage, surface_look rock)
{
    model_sketch sketch = {.stage = stage};
    sketch_use(&sketch, rock, grey(1));
    for (int ring = 0; ring <= DOME_RINGS; ring++) {
        for (int slice = 0; slice <= DOME_SLICES; slice++) {
            float around = share_of(slice, DOME_SLICES);
            float up = share_of(ring, DOME_RINGS);
            sketch_point(&sketch, dome_point(slice == DOME_SLICES ? 0 : around, up), 18 * rock_repeat_m * around,
                         -26 * up, grey(1));
        }
    }
    sketch_stitch(&sketch, DOME_SLICES + 1, DOME_RINGS + 1);

    // The hill outside, which runs down from the shaft's lip and gives the roof its thickness.
    for (int ring = 0; ring < 3; ring++) {
        for (int slice = 0; slice <= DOME_SLICES; slice++) {
            float around = share_of(slice % DOME_SLICES, DOME_SLICES);
            float out_m = radius_m * (1 + 0.6f * (float)ring);
            vec3s slope = xyz(out_m * cosf(2 * GLM_PIf * around), ring == 1 ? height_m + 4 : -2,
                              out_m * sinf(2 * GLM_PIf * around));
            vec3s point = ring == 0 ? dome_point(around, 1) : slope;
            sketch_point(&sketch, point, point.x, point.z, grey(1));
        }
    }
    sketch_stitch(&sketch, DOME_SLICES + 1, 3);

    model_prefab dome = sketch_finish(&sketch);
    prefab_place(stage, &dome, (placement){0});
}

// A stalactite, if `way` is -1; or a stalagmite, which is stouter. It is about 2 m long, and its root is sunk in the
// rock.
static model_prefab make_spike(demo_stage *stage, surface_look rock, float way, uint32_t seed)
{
    model_sketch sketch = {.stage = stage};
    sketch_use(&sketch, rock, xyz(1.25f, 1.18f, 1.05f));
    for (int ring = 0; ring <= SPIKE_RINGS; ring++) {
        float along = way > 0 ? share_of(ring, SPIKE_RINGS) : 1 - share_of(ring, SPIKE_RINGS);
        for (int slice = 0; slice <= SPIKE_SLICES; slice++) {
            float around = share_of(slice % SPIKE_SLICES, SPIKE_SLICES);
            float knobs = noise_at(around, along, (noise_layers){3, 9, 3, seed});
            float out_m =
                (way > 0 ? 0.36f * powf(1 - along, 0.6f) : 0.42f * powf(1 - along, 1.3f)) * (0.55f + 0.9f * knobs);
            float angle = -2 * GLM_PIf * around;
            sketch_point(&sketch,
                         xyz(out_m * cosf(angle),
                             way * (ring == (way > 0 ? 0 : SPIKE_RINGS) ? -1.6f : 2.2f * along - 0.2f),
                             out_m * sinf(angle)),
                         rock_repeat_m / 2 * share_of(slice, SPIKE_SLICES), -way * 2.2f * along, grey(1));
        }
    }
    sketch_stitch(&sketch, SPIKE_SLICES + 1, SPIKE_RINGS + 1);
    return sketch_finish(&sketch);
}

// They grow in clusters, and most have a mate on the floor. The middle of the hall is left clear.
static void grow_spikes(demo_stage *stage, surface_look rock)
{
    model_prefab hanging[SPIKE_KINDS];
    model_prefab standing[SPIKE_KINDS];
    for (uint32_t kind = 0; kind < SPIKE_KINDS; kind++) {
        hanging[kind] = make_spike(stage, rock, -1, 131 + kind);
        standing[kind] = make_spike(stage, rock, 1, 141 + kind);
    }

    uint32_t random = 7;
    for (int i = 0; i < 1400; i++) {
        float around = random_between(&random, 0, 1);
        float up = random_between(&random, 0.3f, 0.8f);
        float size = 0.25f + 1.9f * powf(random_between(&random, 0, 1), 5);
        if (noise_at(around, up, (noise_layers){12, 8, 2, 150}) < 0.5f)
            continue;

        vec3s root = dome_point(around, up);
        prefab_place(stage, &hanging[i % SPIKE_KINDS], (placement){root, (float)i, size});
        root.y = floor_height_m(root.x, root.z);
        if (i % 3 == 0 && root.y > -0.2f && hypotf(root.x - 1.5f, 0.45f * (root.z - 3)) > 4)
            prefab_place(stage, &standing[i % SPIKE_KINDS], (placement){root, (float)i, 1.2f * size});
    }
}

static void float_pearl(demo_stage *stage)
{
    const ql_point place = {7.2, 2.6, -2.5};
    const float pearl_radius_m = 0.2f;
    const ql_rgb tint = {0.35f, 0.8f, 1};
    const float nits = 4000;
    ql_material_desc lustre = {
        .base_color = {0.8f, 0.9f, 1, 1}, .roughness = 0.1f, .emission = {nits * tint.r, nits * tint.g, nits * tint.b}};
    ql_mesh ball = ql_mesh_create_shape(stage->renderer, &(ql_shape_desc){QL_SHAPE_SPHERE, .radius = pearl_radius_m},
                                        &stage->error);
    ql_object_create(stage->world, &(ql_object_desc){.mesh = ball,
                                                     .material = stage_material(stage, &lustre),
                                                     .transform.position = place,
                                                     .no_shadow = true});
    stage_light(
        stage,
        &(ql_light_desc){
            .position = place, .color = tint, .intensity = 14000, .range_m = 25, .source_radius_m = pearl_radius_m});
}

void cave_build(demo_stage *stage, uint32_t size)
{
    (void)size;
    stage_set(stage, "exposure.compensation_ev", "-1.9");

    paint_desc flowstone = {.paint = paint_rock, .width = 512, .height = 512, .reach_m = rock_repeat_m};
    ql_material_desc stone = paint_textures(stage, &flowstone, (ql_material_desc){.double_sided = true});
    paint_desc crust = {.paint = paint_lava, .width = 512, .height = 512, .reach_m = 6};
    ql_material_desc molten = paint_textures(stage, &crust, (ql_material_desc){.emission = {8000, 8000, 8000}});
    surface_look rock = {stage_material(stage, &stone), rock_repeat_m};

    build_floor(stage, rock, (surface_look){stage_material(stage, &molten), crust.reach_m});
    build_dome(stage, rock);
    grow_spikes(stage, rock);
    float_pearl(stage);
}

// It walks into the hall and back.
ql_camera cave_camera(double time_s)
{
    const double reach_m = 3;
    const double m_per_s = 1;
    return (ql_camera){.position = {0.5, 2.6, 9.5 - reach_m * sin(time_s * m_per_s / reach_m)},
                       .rotation = ql_quat_look((ql_vec3){0.02f, 0.13f, -1}),
                       .fov_degrees = 62};
}
