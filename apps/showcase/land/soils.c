#include "showcase/land/soils.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"

static float grain_at(float u, float v, uint32_t seed)
{
    return noise_at(u, v, (noise_layers){128, 128, 3, seed});
}

// Lays round stones on a texel, in `share` of the cells, wherever they stand higher than it.
static paint_texel with_stones(paint_texel under, float u, float v, noise_layers cells, float share, float height_m)
{
    noise_cell stone = noise_cell_at(u, v, cells);
    float size = 0.3f + 0.35f * fraction(7 * stone.chance);
    float inside = glm_min(1 - stone.nearest / size, 2.5f * (stone.second - stone.nearest));
    if (stone.chance >= share)
        return under;

    float top_m = inside > 0 ? height_m * (0.35f + size * sqrtf(inside * (2 - inside))) : 0;
    if (top_m <= under.height_m) {
        under.occlusion = glm_max(under.occlusion, 0.45f * ramp(-0.35f, 0.05f, inside));
        return under;
    }

    vec3s color = blend(xyz(0.2f, 0.2f, 0.2f), xyz(0.42f, 0.37f, 0.3f), fraction(31 * stone.chance));
    return (paint_texel){times(color, 0.75f + 0.5f * grain_at(u, v, 260)), .height_m = top_m, .roughness = 0.7f};
}

// Moss and thatch over dark earth.
static paint_texel paint_turf(float u, float v)
{
    float growth = noise_at(u, v, (noise_layers){7, 7, 5, 261});
    float grain = grain_at(u, v, 262);
    vec3s color = blend(xyz(0.11f, 0.095f, 0.045f), xyz(0.07f, 0.125f, 0.03f), ramp(0.3f, 0.55f, growth));
    return (paint_texel){times(color, 0.45f + 1.1f * grain), .height_m = 0.05f * growth + 0.015f * grain,
                         .roughness = 0.95f};
}

// Rape in flower, over its own leaves.
static paint_texel paint_crop(float u, float v)
{
    float heads = noise_at(u, v, (noise_layers){40, 40, 2, 292});
    float thriving = noise_at(u, v, (noise_layers){5, 5, 3, 293});
    return (paint_texel){blend(xyz(0.07f, 0.13f, 0.02f), xyz(0.56f, 0.45f, 0.02f), ramp(0.6f, 1.05f, heads + thriving)),
                         .height_m = 0.07f * heads, .roughness = 1};
}

// Fallen leaves, between cushions of moss.
static paint_texel paint_litter(float u, float v)
{
    noise_cell leaf = noise_cell_at(u + 0.01f * grain_at(u, v, 263), v, (noise_layers){52, 44, 1, 264});
    float moss = ramp(0.36f, 0.52f, noise_at(u, v, (noise_layers){6, 6, 5, 265}));
    float edge = ramp(0, 0.2f, leaf.second - leaf.nearest);
    vec3s fallen = times(blend(xyz(0.05f, 0.04f, 0.02f), xyz(0.15f, 0.1f, 0.04f), leaf.chance), 0.5f + 0.5f * edge);
    return (paint_texel){blend(fallen, times(xyz(0.042f, 0.065f, 0.024f), 0.5f + grain_at(u, v, 266)), moss),
                         .height_m = 0.015f + 0.03f * moss + 0.018f * leaf.chance * edge * (1 - moss),
                         .roughness = 0.9f};
}

static paint_texel paint_earth(float u, float v)
{
    float wear = noise_at(u, v, (noise_layers){5, 5, 5, 267});
    float grain = grain_at(u, v, 268);
    return (paint_texel){times(blend(xyz(0.17f, 0.12f, 0.075f), xyz(0.33f, 0.25f, 0.16f), wear), 0.75f + 0.5f * grain),
                         .height_m = 0.03f * wear + 0.005f * grain, .roughness = 0.92f};
}

static paint_texel paint_path(float u, float v)
{
    paint_texel gravel = with_stones(paint_earth(u, v), u, v, (noise_layers){70, 70, 1, 269}, 0.4f, 0.03f);
    return with_stones(gravel, u, v, (noise_layers){17, 17, 1, 270}, 0.16f, 0.05f);
}

static paint_texel paint_shingle(float u, float v)
{
    paint_texel small = with_stones(paint_earth(u, v), u, v, (noise_layers){48, 48, 1, 271}, 1, 0.04f);
    return with_stones(small, u, v, (noise_layers){16, 18, 1, 272}, 0.6f, 0.09f);
}

// Ripples across the wind, which fork and fade. Coarse dark grains gather on their crests.
static paint_texel paint_sand(float u, float v)
{
    float phase = fraction(22 * u + 4 * noise_at(u, v, (noise_layers){5, 5, 3, 273}));
    float ripple = phase < 0.65f ? ramp(0, 0.65f, phase) : ramp(1, 0.65f, phase);
    ripple *= 0.35f + 0.65f * ramp(0.25f, 0.6f, noise_at(u, v, (noise_layers){9, 6, 2, 274}));
    float grain = grain_at(2 * u, 2 * v, 275);
    return (paint_texel){
        times(blend(xyz(0.56f, 0.39f, 0.21f), xyz(0.49f, 0.32f, 0.17f), ripple), 0.88f + 0.24f * grain),
        .height_m = 0.012f + 0.014f * ripple + 0.0012f * grain, .roughness = 0.75f + 0.2f * grain};
}

// Wind-packed, with low scoured steps and glazed patches.
static paint_texel paint_snow(float u, float v)
{
    float drift = noise_at(u, v, (noise_layers){3, 6, 4, 276});
    float scour = noise_at(u, v + 0.1f * drift, (noise_layers){5, 16, 4, 277});
    float grain = grain_at(2 * u, 2 * v, 278);
    return (paint_texel){times(xyz(0.84f, 0.86f, 0.9f), 0.96f + 0.06f * grain),
                         .height_m =
                             0.13f * drift + 0.06f * scour + 0.012f * ramp(0.48f, 0.56f, scour) + 0.004f * grain,
                         .roughness = 0.4f + 0.4f * grain};
}

// Bedded and jointed, pale where it has lately fallen, and streaked black and ochre by the rain.
static paint_texel paint_limestone(float u, float v)
{
    float warp = noise_at(u, v, (noise_layers){5, 5, 5, 279});
    noise_cell block = noise_cell_at(u + 0.13f * warp, v + 0.2f * warp, (noise_layers){7, 4, 1, 280});
    noise_cell chip = noise_cell_at(u + 0.05f * warp, v - 0.05f * warp, (noise_layers){19, 26, 1, 281});
    float joint = ramp(0.05f, 0, block.second - block.nearest) * ramp(0.5f, 0.7f, warp);
    float beds = noise_at(u, v + 0.04f * warp, (noise_layers){2, 22, 3, 282});
    float streak = noise_at(u + 0.01f * warp, v, (noise_layers){18, 2, 5, 283});
    float pits = noise_at(u, v, (noise_layers){40, 40, 4, 284});

    vec3s color = blend(xyz(0.4f, 0.385f, 0.35f), xyz(0.41f, 0.34f, 0.25f),
                        ramp(0.52f, 0.72f, noise_at(u, v, (noise_layers){6, 2, 4, 285})));
    color = blend(color, xyz(0.1f, 0.105f, 0.11f), 0.85f * ramp(0.44f, 0.64f, streak));
    return (paint_texel){times(color, (0.6f + 0.55f * pits + 0.2f * chip.chance) * (1 - 0.55f * joint)),
                         .height_m = 0.08f + 0.3f * warp +
                                     0.16f * block.chance * ramp(0, 0.5f, block.second - block.nearest) + 0.13f * beds +
                                     0.09f * (1 - chip.nearest) + 0.11f * pits - 0.06f * joint,
                         .roughness = 0.75f + 0.2f * pits, .occlusion = 0.5f * joint};
}

// A fallen block has no streaks, since it has no up. It is pitted, cracked, and spotted with lichen.
static paint_texel paint_field_stone(float u, float v)
{
    float lumps = noise_at(u, v, (noise_layers){6, 6, 6, 288});
    float pits = noise_at(u, v, (noise_layers){48, 48, 3, 289});
    float crack = ramp(0.012f, 0, fabsf(noise_at(u, v, (noise_layers){3, 3, 5, 290}) - 0.5f));
    float lichen = ramp(0.58f, 0.62f, noise_at(u, v, (noise_layers){14, 14, 4, 291}));
    vec3s color = blend(xyz(0.2f, 0.2f, 0.2f), xyz(0.43f, 0.4f, 0.35f), ramp(0.3f, 0.7f, lumps));
    color = blend(color, xyz(0.5f, 0.5f, 0.4f), 0.6f * lichen);
    return (paint_texel){times(color, (0.65f + 0.7f * pits) * (1 - 0.5f * crack)),
                         .height_m = 0.4f * lumps + 0.05f * pits - 0.03f * crack, .roughness = 0.8f + 0.15f * pits,
                         .occlusion = 0.4f * crack};
}

// Ferns and moss hold on wherever the rock is hollow.
static paint_texel paint_mossy_rock(float u, float v)
{
    paint_texel rock = paint_limestone(u, v);
    float tufts = noise_at(u, v, (noise_layers){36, 30, 4, 286});
    float moss =
        ramp(0.56f, 0.5f, 0.45f * rock.height_m + 0.35f * noise_at(u, v, (noise_layers){7, 5, 3, 287}) + 0.25f * tufts);
    rock.color = blend(times(rock.color, 0.5f),
                       blend(xyz(0.012f, 0.025f, 0.01f), xyz(0.08f, 0.125f, 0.035f), ramp(0.3f, 0.75f, tufts)), moss);
    rock.height_m += 0.22f * moss * tufts;
    rock.roughness = glm_lerp(rock.roughness, 1, moss);
    return rock;
}

static surface_look paint_soil(demo_stage *stage, paint_texel (*paint)(float, float), float repeat_m, float relief_m,
                               ql_material_desc material)
{
    const paint_desc desc = {paint, 512, 512, repeat_m, .relief_m = relief_m};
    material.specular = 0.5f;
    return paint_surface(stage, &desc, material);
}

soil_kit soils_paint(demo_stage *stage)
{
    const ql_material_desc firm = {0};
    soil_kit kit = {.turf = paint_soil(stage, paint_turf, 3, 0.07f, firm)};
    kit.crop = paint_surface(stage, &(paint_desc){paint_crop, 256, 256, 3, .relief_m = 0.07f},
                             (ql_material_desc){.specular = 0.1f});
    kit.litter = paint_soil(stage, paint_litter, 3, 0.07f, firm);
    kit.shingle = paint_soil(stage, paint_shingle, 3, 0.09f, (ql_material_desc){.parallax.depth_m = 0.07f});
    kit.sand = paint_soil(stage, paint_sand, SAND_REPEAT_M, 0.04f, (ql_material_desc){.softness_m = 0.05f});
    kit.path = paint_soil(stage, paint_path, 2.5f, 0.05f, (ql_material_desc){.parallax.depth_m = 0.03f});
    kit.snow = paint_soil(stage, paint_snow, 6, 0.2f, (ql_material_desc){.softness_m = 0.14f});
    kit.limestone = paint_soil(stage, paint_limestone, 11, 0.85f, firm);
    kit.field_stone = paint_soil(stage, paint_field_stone, 8, 0.5f, firm);
    kit.mossy_rock = paint_soil(stage, paint_mossy_rock, 10, 0.85f, firm);
    return kit;
}
