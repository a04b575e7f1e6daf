#include "showcase/cave/cave.h"

#include "showcase/cave/hall.h"
#include "showcase/cave/vents.h"
#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"
#include "showcase/land/land.h"

enum {
    SPIKE_SLICES = 20,
    SPIKE_RINGS = 28,
    SPIKE_KINDS = 5,
};

static const float rock_repeat_m = 4;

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
static void grow_spikes(demo_stage *stage, placement site, surface_look rock)
{
    model_prefab hanging[SPIKE_KINDS];
    model_prefab standing[SPIKE_KINDS];
    for (uint32_t kind = 0; kind < SPIKE_KINDS; kind++) {
        hanging[kind] = make_spike(stage, rock, -1, 131 + kind);
        standing[kind] = make_spike(stage, rock, 1, 141 + kind);
    }

    // The oldest have met, and are columns.
    const vec2s columns[] = {{{-8.5f, 21}}, {{8.8f, 22.5f}}, {{10, 27.5f}}, {{5.2f, 15}}, {{-9.5f, 27}}};
    for (int i = 0; i < LENGTH_OF(columns); i++) {
        vec3s foot = xyz(columns[i].x, hall_floor_m(columns[i].x, columns[i].y), columns[i].y);
        prefab_place(stage, &standing[i], placement_within(site, (placement){foot, (float)i, 2.8f}));
        prefab_place(stage, &hanging[i], placement_within(site, (placement){xyz(foot.x, 9.6f, foot.z), (float)i, 4}));
    }

    uint32_t random = 7;
    for (int i = 0; i < 1800; i++) {
        float around = random_between(&random, 0.15f, 0.85f);
        float in = random_between(&random, 0.24f, 0.95f);
        float size = 0.45f + 2 * powf(random_between(&random, 0, 1), 4);
        if (noise_at(around, in, (noise_layers){12, 8, 2, 150}) < 0.5f)
            continue;

        vec3s root = hall_vault_point(around, in);
        prefab_place(stage, &hanging[i % SPIKE_KINDS], placement_within(site, (placement){root, (float)i, size}));
        root.y = hall_floor_m(root.x, root.z);
        if (i % 3 == 0 && root.y > -0.2f && fabsf(root.x - 1) > 3.2f)
            prefab_place(stage, &standing[i % SPIKE_KINDS],
                         placement_within(site, (placement){root, (float)i, 1.2f * size}));
    }
}

// It has fallen from the vault, and been kicked aside from the way through.
static void strew_rubble(const flora_kit *flora, placement site)
{
    uint32_t random = 19;
    for (int i = 0; i < 150; i++) {
        vec3s at = xyz(random_between(&random, 3.2f, 10), 0, random_between(&random, 14, 38));
        at.x *= i % 3 ? 1 : -1;
        at.y = hall_floor_m(at.x, at.z);
        float size = 0.07f + 0.5f * powf(random_between(&random, 0, 1), 4);
        if (at.y > -0.2f)
            prefab_place(flora->stage, &flora->boulders[i % BOULDER_KINDS],
                         placement_within(site, (placement){at, (float)i, size}));
    }
}

// A running stag, in red ochre that has flaked.
static paint_texel paint_stag(float u, float v)
{
    // Each is from, to and half a width, in hundredths.
    static const uint8_t strokes[][5] = {
        {36, 55, 66, 54, 9}, {34, 54, 42, 55, 10}, {32, 50, 22, 36, 4}, {22, 35, 11, 39, 3}, {33, 60, 21, 70, 2},
        {21, 70, 9, 72, 1},  {39, 62, 33, 76, 2},  {33, 76, 38, 88, 1}, {68, 58, 78, 71, 3}, {78, 71, 93, 78, 1},
        {63, 60, 65, 75, 2}, {65, 75, 76, 88, 1},  {73, 49, 80, 43, 2}, {23, 33, 31, 19, 1}, {31, 19, 47, 11, 1},
        {27, 26, 20, 15, 1}, {32, 19, 29, 8, 1},   {39, 15, 39, 5, 1},  {24, 33, 40, 26, 1}, {40, 26, 51, 21, 1}};
    float outside = 1;
    for (int i = 0; i < LENGTH_OF(strokes); i++) {
        const uint8_t *at = strokes[i];
        outside =
            fminf(outside, distance_to_stroke(xy(100 * u, 100 * v), xy(at[0], at[1]), xy(at[2], at[3])) - (float)at[4]);
    }

    float flakes = noise_at(u, v, (noise_layers){14, 14, 4, 151});
    return (paint_texel){.color =
                             blend(xyz(0.05f, 0.025f, 0.02f), xyz(0.33f, 0.07f, 0.025f), ramp(-0.5f, -3.5f, outside)),
                         .roughness = 1,
                         .clearness = 1 - ramp(0.5f, -0.4f, outside + 2 * flakes - 1) * ramp(0.15f, 0.5f, flakes)};
}

// On the wall that the pearl lights.
static void paint_herd(demo_stage *stage, placement site)
{
    ql_material ochre =
        paint_surface(stage, &(paint_desc){paint_stag, 256, .height = 256}, (ql_material_desc){.blended = true})
            .material;
    const vec3s into_wall = placement_point((placement){.yaw = site.yaw}, xyz(0.6f, 0.1f, -0.8f));

    // Round the vault, how far in, and how large.
    const vec3s stags[] = {{{0.215f, 0.345f, 2.8f}}, {{0.165f, 0.365f, 1.7f}}, {{0.275f, 0.365f, 1.8f}}};
    for (int i = 0; i < LENGTH_OF(stags); i++)
        stage_decal(stage, &(ql_decal_desc){
                               ochre,
                               .position = to_ql_point(placement_point(site, hall_vault_point(stags[i].x, stags[i].y))),
                               to_ql_vec3(into_wall),
                               8 - 7 * (float)i,
                               {1.2f * stags[i].z, stags[i].z},
                               4});
}

// Where the tower is first high enough to roof it.
placement cave_site(void)
{
    const float roof_m = 19;
    const float cliff_depth_m = 9;
    vec2s inward = glms_vec2_normalize(glms_vec2_sub(CAVE_TOWER, LAKE));
    vec2s at = glms_vec2_muladds(inward, -160, CAVE_TOWER);
    float floor_m = land_at(at).y + 14;
    while (land_at(glms_vec2_muladds(inward, cliff_depth_m, at)).y < floor_m + roof_m && apart_m(at, CAVE_TOWER) > 1)
        at = glms_vec2_add(at, inward);
    return (placement){xyz(at.x, floor_m, at.y), atan2f(inward.x, inward.y), 1};
}

float cave_share_within(placement site, vec3s point)
{
    vec3s local = placement_point((placement){.yaw = -site.yaw}, minus(point, site.position));
    return ramp(-4, 8, local.z) * (float)(fabsf(local.x) < 22 && local.y < 16 && local.z < 60);
}

static void dress_ledge(demo_stage *stage, const flora_kit *flora, placement site)
{
    prefab_place(stage, &flora->pines[1], placement_within(site, (placement){xyz(-6, 0, -11), 1, 0.7f}));
    prefab_place(stage, &flora->boulders[0], placement_within(site, (placement){xyz(-6.2f, 0.2f, -1.5f), 1, 1.7f}));
    prefab_place(stage, &flora->boulders[1], placement_within(site, (placement){xyz(6, 0.2f, -1.8f), 2, 1.5f}));
    prefab_place(stage, &flora->boulders[2], placement_within(site, (placement){xyz(7.5f, 0, -5), 3, 0.9f}));

    // Fallen rock and scrub hide where the mouth meets the cliff. Across, up, in, and scale.
    const vec4s rocks[] = {{{-7.4f, 1.2f, 2.5f, 3}},  {{8, 1.4f, 2.5f, 3.3f}},     {{-5.6f, 4.2f, 4, 2.3f}},
                           {{5.8f, 4.6f, 4, 2.4f}},   {{-2.2f, 7.4f, 3.5f, 2.2f}}, {{2.2f, 7.3f, 3.5f, 2.5f}},
                           {{-11.5f, 0.5f, 0, 2.1f}}, {{12.5f, 0.3f, -0.5f, 1.8f}}};
    for (int i = 0; i < LENGTH_OF(rocks); i++) {
        placement rock =
            placement_within(site, (placement){xyz(rocks[i].x, rocks[i].y, rocks[i].z), 2 * (float)i, rocks[i].w});
        prefab_place(stage, &flora->boulders[i % BOULDER_KINDS], rock);
        rock.position.y += 0.25f * rock.scale;
        rock.scale *= 0.13f;
        prefab_place(stage, i % 3 == 1 ? &flora->pines[0] : &flora->camphors[i % VARIANTS], rock);
    }

    vec3s ledge = placement_point(site, xyz(2, 0, -12));
    const ql_point clearing = to_ql_point(placement_point(site, xyz(0, 0, -19)));
    stage_edit(stage, &(ql_edit_desc){QL_EDIT_RAISE, &clearing, 1, .radius_m = 10, .fade_m = 4, .bare = true});

    vec3s foot = placement_point(site, xyz(10, 0, -75));
    const vec2s to_town[] = {xy(ledge.x, ledge.z), xy(foot.x, foot.z), xy(120, 450),
                             xy(70, 300),          xy(5, 150),         xy(10, 12)};
    land_tread(stage, to_town, LENGTH_OF(to_town));
}

shining_pearl cave_build(demo_stage *stage, const flora_kit *flora)
{
    surface_look rock = paint_surface(stage, &(paint_desc){paint_rock, 512, 512, .reach_m = rock_repeat_m},
                                      (ql_material_desc){.double_sided = true});
    surface_look lava = paint_surface(stage, &(paint_desc){paint_lava, 512, 512, .reach_m = 6},
                                      (ql_material_desc){.emission = {8000, 8000, 8000}});

    placement site = cave_site();
    hall_build(stage, site, rock, lava);
    grow_spikes(stage, site, rock);
    strew_rubble(flora, site);
    shining_pearl pearl = pearl_float(stage, placement_point(site, xyz(5.5f, 2.8f, 25)));
    vents_build(stage, site);
    paint_herd(stage, site);
    dress_ledge(stage, flora, site);
    return pearl;
}
