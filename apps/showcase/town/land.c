#include "showcase/town/land.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"
#include "showcase/kit/sketch.h"
#include "showcase/town/canal.h"

enum {
    GROUND_CELLS = 96,
    PEAK_SLICES = 112,
    PEAK_STACKS = 80,
    PEAK_KINDS = 4,
};

float land_height_m(float x, float z)
{
    float hill = ramp(95, 0, hypotf(0.8f * (x - HILLTOP_X_M), z - HILLTOP_Z_M + 8));
    float away = ramp(12, 45, canal_clearance_m(xyz(x, 0, z)));
    float lumps = noise_at(x / 200, z / 200, (noise_layers){6, 6, 3, 80});
    return away * (19 * hill + 8 * ramp(26, 8, hypotf(x - HILLTOP_X_M, z - HILLTOP_Z_M)) + 4 * lumps);
}

static paint_texel paint_turf(float u, float v)
{
    float growth = noise_at(u, v, (noise_layers){6, 6, 5, 81});
    return (paint_texel){
        .color = blend(xyz(0.13f, 0.12f, 0.09f), xyz(0.09f, 0.17f, 0.1f), ramp(0.35f, 0.6f, growth)),
        .height_m = 0.4f * growth,
        .roughness = 1,
    };
}

// The cells grow with their distance from the town, out to the feet of the farthest peaks.
static float ground_offset_m(int cell)
{
    float share = 2 * share_of(cell, GROUND_CELLS) - 1;
    return 140 * share + 3000 * powf(share, 9);
}

static void build_ground(demo_stage *stage)
{
    paint_desc turf = {.paint = paint_turf, .width = 128, .height = 128, .reach_m = 10};
    ql_material_desc material = paint_textures(stage, &turf, (ql_material_desc){.specular = QL_NONE});

    model_sketch sketch = {.stage = stage};
    sketch_use(&sketch, (surface_look){stage_material(stage, &material), turf.reach_m}, grey(1));
    for (int row = 0; row <= GROUND_CELLS; row++) {
        for (int column = 0; column <= GROUND_CELLS; column++) {
            vec3s point = xyz(ground_offset_m(column), 0, -70 - ground_offset_m(row));
            float bed = ramp(11, 9, canal_clearance_m(point));
            point.y = land_height_m(point.x, point.z) - 0.1f - 2 * bed;
            sketch_point(&sketch, point, point.x, point.z, grey(1));
        }
    }
    sketch_stitch(&sketch, GROUND_CELLS + 1, GROUND_CELLS + 1);

    model_prefab ground = sketch_finish(&sketch);
    prefab_place(stage, &ground, (placement){0});
}

// Streaked limestone among scrub. The glow is the haze before it, which thickens to mist at its foot, where v is 1.
static paint_texel paint_karst(float u, float v)
{
    float scrub = noise_at(u, v, (noise_layers){48, 40, 3, 82});
    float streak = noise_at(u, v, (noise_layers){56, 5, 3, 83});
    float cliff = ramp(0.52f, 0.6f, 0.7f * noise_at(u, v, (noise_layers){12, 5, 3, 84}) + 0.3f * scrub);
    float mist = ramp(0.2f, 1, v + 0.25f * noise_at(u, v, (noise_layers){4, 8, 3, 85}) - 0.125f);

    vec3s color =
        blend(times(xyz(0.06f, 0.11f, 0.05f), 2 * scrub), times(xyz(0.4f, 0.37f, 0.33f), streak + 0.2f), cliff);
    return (paint_texel){
        .color = times(color, 1 - 0.8f * mist),
        .glow = blend(xyz(0.36f, 0.42f, 0.5f), grey(1), mist),
        .height_m = 4 * scrub * (1 - cliff) + 3 * streak,
        .roughness = 1,
    };
}

// A tower of height 1, with shoulders, gullies and a rough coat of trees.
static stage_part peak_model(demo_stage *stage, uint32_t seed)
{
    float bluntness = 0.42f + 0.16f * noise_hash(0, 0, seed);

    model_sketch sketch = {.stage = stage};
    sketch_use(&sketch, (surface_look){.repeat_m = 1}, grey(1));
    for (int stack = 0; stack <= PEAK_STACKS; stack++) {
        float below = powf(1 - share_of(stack, PEAK_STACKS), 1.4f);
        float y = 1 - below;
        float radius = 0.33f * powf(below, bluntness) + 0.3f * below * below * below * below;
        vec3s lean = xyz(0.2f * noise_at(0, y / 2, (noise_layers){1, 5, 2, seed}), y, 0);

        for (int slice = 0; slice <= PEAK_SLICES; slice++) {
            float turn = share_of(slice, PEAK_SLICES);
            float buttress = noise_at(turn, y / 2, (noise_layers){6, 8, 4, seed + 1});
            float ledge = noise_at(turn, y / 2, (noise_layers){9, 18, 2, seed + 2});
            float trees = noise_hash(slice % PEAK_SLICES, stack, seed + 3);
            vec3s point = plus(lean, times(compass(-TAU * turn), radius * (0.3f + 1.4f * buttress + 0.05f * trees)));
            point.y += (0.16f * (ledge - 0.5f) + 0.014f * trees) * fminf(7 * radius, 1) * y;
            sketch_point(&sketch, point, turn, 0.99f - 0.98f * y, grey(2 * buttress - 0.2f));
        }
    }
    sketch_stitch(&sketch, PEAK_SLICES + 1, PEAK_STACKS + 1);
    return sketch_finish(&sketch).parts[0];
}

// The air before the peaks at one distance.
typedef struct peak_range {
    float distance_m;
    float clearness; // The share of the peaks' own light that arrives.
    ql_rgb haze;     // cd/m².
} peak_range;

static const peak_range ranges[] = {
    {480, 0.6f, {0.5f, 0.48f, 0.66f}},
    {900, 0.3f, {1.15f, 0.92f, 1.05f}},
    {1700, 0.1f, {2.3f, 1.55f, 1.45f}},
};

// Angles are in degrees, as seen from the origin: to the right of -Z, and up to the summit.
typedef struct peak_site {
    int range;
    float bearing, elevation;
} peak_site;

static const peak_site sites[] = {
    {0, -44, 17}, {0, -27, 21},    {0, -21.5f, 15.5f}, {0, 13.5f, 16},   {0, 9, 11.5f},  {0, 34, 21}, {0, 45, 13},
    {1, -36, 15}, {1, -16.5f, 19}, {1, -12, 15},       {1, 6, 15.5f},    {1, 2, 12},     {1, 25, 21}, {1, 29, 15},
    {2, -22, 20}, {2, -8, 15},     {2, -3.5f, 16},     {2, 0.5f, 13.5f}, {2, 10, 18.5f}, {2, 18, 17}, {2, 40, 14},
};

static void build_peaks(demo_stage *stage)
{
    stage_part peaks[PEAK_KINDS];
    for (uint32_t kind = 0; kind < PEAK_KINDS; kind++)
        peaks[kind] = peak_model(stage, 90 + 7 * kind);

    paint_desc karst = {.paint = paint_karst, .width = 512, .height = 256, .reach_m = 300};
    ql_material_desc rock =
        paint_textures(stage, &karst, (ql_material_desc){.emission = {1, 1, 1}, .specular = QL_NONE});
    ql_material hazy[LENGTH_OF(ranges)];
    for (int i = 0; i < LENGTH_OF(ranges); i++) {
        rock.base_color = (ql_rgba){ranges[i].clearness, ranges[i].clearness, ranges[i].clearness, 1};
        rock.emission = ranges[i].haze;
        hazy[i] = stage_material(stage, &rock);
    }

    for (int i = 0; i < LENGTH_OF(sites); i++) {
        stage_part peak = peaks[i % PEAK_KINDS];
        peak.material = hazy[sites[i].range];
        peak.no_shadow = true;

        float distance_m = ranges[sites[i].range].distance_m;
        vec3s foot = times(compass(glm_rad(sites[i].bearing - 90)), distance_m);
        stage_place(stage, &peak, (placement){foot, (float)i, distance_m * tanf(glm_rad(sites[i].elevation))});
    }
}

void land_build(demo_stage *stage)
{
    build_ground(stage);
    build_peaks(stage);
}
