#include "showcase/cave/cave.h"

#include "showcase/cave/buddha.h"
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
static const vec2s buddha_place = {{6.6f, 20.5f}};

// Limestone that water has pitted and scalloped, with ochre stains and damp runs of flowstone.
static paint_texel paint_rock(float u, float v)
{
    float lumps = noise_at(u, v, (noise_layers){8, 8, 6, 120});
    float runs = noise_at(u + 0.01f * lumps, v, (noise_layers){22, 7, 4, 121});
    float pits = noise_at(u, v, (noise_layers){48, 48, 3, 152});
    float stain = ramp(0.45f, 0.7f, noise_at(u, v, (noise_layers){4, 3, 6, 122}));
    noise_cell scallop = noise_cell_at(u + 0.06f * lumps, v - 0.06f * runs, (noise_layers){11, 9, 1, 123});
    vec3s color = blend(xyz(0.44f, 0.43f, 0.42f), xyz(0.44f, 0.32f, 0.2f), 0.7f * stain);
    return (paint_texel){
        .color = times(color, (0.3f + 0.35f * runs + 0.5f * lumps + 0.4f * pits) * (0.8f + 0.3f * scallop.nearest)),
        .height_m = 0.25f * lumps + 0.05f * runs + 0.025f * pits + 0.09f * glm_pow2(scallop.nearest),
        .roughness = 0.85f - 0.45f * ramp(0.5f, 0.7f, runs)};
}

// Pale, pitted, and streaked by the drip.
static paint_texel paint_marble(float u, float v)
{
    float pits = noise_at(u, v, (noise_layers){24, 24, 4, 150});
    float streak = ramp(0.5f, 0.75f, noise_at(u, v, (noise_layers){14, 2, 4, 151}));
    return (paint_texel){grey((0.62f + 0.35f * pits) * (1 - 0.45f * streak)), .height_m = 0.02f * pits,
                         .roughness = 0.7f - 0.3f * streak};
}

// Cracked slabs, which drifts of grit have half buried, and wet patches.
static paint_texel paint_floor(float u, float v)
{
    float lumps = noise_at(u, v, (noise_layers){8, 8, 6, 135});
    float pits = noise_at(u, v, (noise_layers){40, 40, 3, 153});
    noise_cell slab = noise_cell_at(u + 0.14f * lumps, v - 0.1f * lumps, (noise_layers){6, 6, 1, 136});
    noise_cell grit = noise_cell_at(u, v, (noise_layers){50, 50, 1, 137});
    float buried = ramp(0.42f, 0.62f, noise_at(u, v, (noise_layers){4, 4, 4, 154}));
    float whole = ramp(0.6f * buried, 0.05f + 0.6f * buried, slab.second - slab.nearest);
    float wet = ramp(0.52f, 0.6f, noise_at(u, v, (noise_layers){3, 3, 4, 138}));
    float tone = glm_lerp((0.35f + 0.9f * grit.chance) * (1 - 0.7f * grit.nearest),
                          0.2f + 0.6f * lumps + 0.6f * pits + 0.3f * slab.chance, whole);
    return (paint_texel){.color = times(xyz(0.4f, 0.37f, 0.33f), tone * (1 - 0.4f * wet)),
                         .height_m = 0.2f * lumps + glm_lerp(0.035f * (1 - grit.nearest), 0.04f + 0.025f * pits, whole),
                         .roughness = 0.9f - 0.45f * wet};
}

// Plates of dark crust, drawn out along the stream, and the melt that shows between them.
static paint_texel paint_lava(float u, float v)
{
    float churn = noise_at(u, v, (noise_layers){9, 7, 5, 124});
    noise_cell plate = noise_cell_at(u + 0.13f * churn, v + 0.17f * churn, (noise_layers){11, 7, 1, 139});
    noise_cell flake = noise_cell_at(u + 0.1f * churn, v, (noise_layers){37, 26, 1, 140});
    float open = ramp(0.3f, 0.75f, noise_at(u, v, (noise_layers){3, 3, 3, 125}));
    float seam = ramp(0.03f + 0.9f * open * open, 0, plate.second - plate.nearest);
    float heat = fmaxf(seam * (0.1f + 0.35f * open + 0.9f * churn),
                       (0.25f + 0.3f * open) * ramp(0.15f, 0, flake.second - flake.nearest));
    return (paint_texel){.color = grey(0.03f),
                         .glow =
                             xyz(fminf(0.003f + heat * heat * heat, 1), 0.22f * powf(heat, 5), 0.01f * powf(heat, 7)),
                         .height_m = 0.05f * (1 - seam) + 0.06f * churn - 0.02f * flake.nearest,
                         .roughness = 0.7f};
}

typedef struct spike_shape {
    float from_y, to_y;
    float (*radius_m)(float y);
    float tier_m; // Flowstone hangs on it in fringed tiers, this far apart.
    int detail;
} spike_shape;

// Each flares into the rock that it grows from.
static float stalactite_radius_m(float y)
{
    return 0.3f * powf(fmaxf(1 + y / 2, 0), 1.4f);
}

static float stalagmite_radius_m(float y)
{
    return 0.23f * powf(fmaxf(1 - y / 2, 0), 0.3f) + 0.25f * ramp(0.7f, -0.5f, y);
}

static float column_radius_m(float y)
{
    return 0.55f + 0.035f * glm_pow2(y - 4.6f);
}

static model_prefab make_spike(demo_stage *stage, surface_look rock, spike_shape shape, uint32_t seed)
{
    const int rings = shape.detail * SPIKE_RINGS;
    const int slices = shape.detail * SPIKE_SLICES;
    model_sketch sketch = {.stage = stage};
    sketch_use(&sketch, rock, xyz(1, 0.96f, 0.88f));
    for (int ring = 0; ring <= rings; ring++) {
        float along = share_of(ring, rings);
        float y = glm_lerp(shape.from_y, shape.to_y, along);
        for (int slice = 0; slice <= slices; slice++) {
            float around = share_of(slice % slices, slices);
            float knobs = noise_at(around, along, (noise_layers){3, 7, 2, seed});
            float flutes = noise_at(around, along, (noise_layers){9 * shape.detail, 4, 1, seed + 1});
            float tier = fraction(y / shape.tier_m + 3 * knobs + 0.8f * flutes);
            float fringe = ramp(0, 0.15f, tier) * (1 - tier * tier);
            float out_m = shape.radius_m(y) * (0.42f + 0.65f * knobs + 0.2f * flutes + 0.13f * fringe);
            sketch_point(&sketch, plus(times(compass(-TAU * around), out_m), xyz(0, y, 0)),
                         rock_repeat_m * share_of(slice, slices), -y, grey(0.55f + 0.25f * fringe + 0.3f * flutes));
        }
    }
    sketch_stitch(&sketch, slices + 1, rings + 1);
    return sketch_finish(&sketch);
}

// They grow in clusters, and most have a mate on the floor. The middle of the hall is left clear.
static void grow_spikes(demo_stage *stage, placement site, surface_look rock)
{
    model_prefab hanging[SPIKE_KINDS];
    model_prefab standing[SPIKE_KINDS];
    for (uint32_t kind = 0; kind < SPIKE_KINDS; kind++) {
        hanging[kind] = make_spike(stage, rock, (spike_shape){-2, 0.9f, stalactite_radius_m, 0.45f, 2}, 131 + kind);
        standing[kind] = make_spike(stage, rock, (spike_shape){-0.5f, 2, stalagmite_radius_m, 0.32f, 2}, 141 + kind);
    }

    // The oldest have met, and are columns.
    const vec2s columns[] = {{{-8.5f, 21}}, {{10.6f, 23.5f}}, {{10.4f, 28.2f}}, {{-9.5f, 27}}};
    model_prefab column = make_spike(stage, rock, (spike_shape){-1.5f, 13, column_radius_m, 1.3f, 4}, 149);
    for (int i = 0; i < LENGTH_OF(columns); i++)
        prefab_place(stage, &column,
                     placement_within(
                         site, (placement){xyz(columns[i].x, 0, columns[i].y), 2 * (float)i, 1.1f - 0.06f * (float)i}));

    uint32_t random = 7;
    for (int i = 0; i < 1800; i++) {
        float around = random_between(&random, 0.15f, 0.85f);
        float in = random_between(&random, 0.24f, 0.95f);
        float size = 0.45f + 2 * powf(random_between(&random, 0, 1), 4);
        if (noise_at(around, in, (noise_layers){20, 12, 2, 150}) < 0.5f)
            continue;

        vec3s root = hall_vault_point(around, in);
        if (apart_m(xy(root.x, root.z), buddha_place) < 3.2f)
            continue;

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

// On the wall that the lava lights.
static void paint_herd(demo_stage *stage, placement site)
{
    ql_material ochre =
        paint_surface(stage, &(paint_desc){paint_stag, 256, .height = 256}, (ql_material_desc){.blended = true})
            .material;
    const vec3s into_wall = placement_point((placement){.yaw = site.yaw}, xyz(-0.6f, 0.1f, -0.8f));

    // Round the vault, how far in, and how large.
    const vec3s stags[] = {{{0.76f, 0.29f, 2.6f}}, {{0.84f, 0.3f, 1.7f}}, {{0.7f, 0.24f, 1.6f}}};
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
                           {{5.8f, 4.6f, 4, 2.4f}},   {{-2.2f, 7.4f, 4.8f, 2.2f}}, {{2.2f, 7.5f, 5, 2.5f}},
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
    surface_look floor = paint_surface(stage, &(paint_desc){paint_floor, 512, 512, .reach_m = 5},
                                       (ql_material_desc){.double_sided = true});
    surface_look lava = paint_surface(stage, &(paint_desc){paint_lava, 512, 512, .reach_m = 6},
                                      (ql_material_desc){.emission = {8000, 8000, 8000}});

    placement site = cave_site();
    hall_build(stage, site, &(hall_looks){rock, floor, lava});
    surface_look marble =
        paint_surface(stage, &(paint_desc){paint_marble, 256, 256, .reach_m = 3}, (ql_material_desc){0});
    model_prefab buddha = buddha_model(stage, marble);
    vec3s throne = xyz(buddha_place.x, hall_floor_m(buddha_place.x, buddha_place.y), buddha_place.y);
    prefab_place(stage, &buddha, placement_within(site, (placement){throne, -0.5f, 1.25f}));
    grow_spikes(stage, site, rock);
    strew_rubble(flora, site);
    shining_pearl pearl = pearl_float(stage, placement_point(site, xyz(3.2f, 3.9f, 25)));
    vents_build(stage, site);
    paint_herd(stage, site);
    dress_ledge(stage, flora, site);
    return pearl;
}
