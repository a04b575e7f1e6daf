#include "showcase/town/lantern.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"
#include "showcase/kit/solids.h"
#include "showcase/town/canal.h"

enum {
    GLOBE_SLICES = 12,
    GLOBE_STACKS = 6,
    ROPE_STEPS = 16,
    PETALS = 7,
};

static const float globe_radius_m = 0.235f;
static const float globe_drop_m = 0.36f; // From the hook to the flame.

// Red silk over bamboo ribs, brightest level with the flame.
static paint_texel paint_silk(float u, float v)
{
    float rib = ramp(0.36f, 0.5f, fabsf(fraction(u * 16) - 0.5f));
    float heat = ramp(0.48f, 0, fabsf(v - 0.54f));
    vec3s glow = blend(xyz(0.16f, 0.002f, 0.001f), xyz(1, 0.13f, 0.012f), heat * heat * heat);
    return (paint_texel){.color = xyz(0.25f, 0.01f, 0.005f), .glow = times(glow, 1 - 0.6f * rib), .roughness = 0.7f};
}

// v runs from the petal's tip to the candle.
static paint_texel paint_petal(float u, float v)
{
    float fold = 1 - 0.5f * fabsf(u - 0.5f);
    vec3s glow = blend(xyz(0.3f, 0.02f, 0.02f), xyz(0.75f, 0.24f, 0.03f), v);
    return (paint_texel){.color = xyz(0.6f, 0.25f, 0.25f), .glow = times(glow, fold), .roughness = 0.8f};
}

static paint_texel paint_rice_paper(float u, float v)
{
    (void)u;
    return (paint_texel){
        .color = grey(0.1f), .glow = blend(xyz(0.4f, 0.05f, 0.005f), xyz(1, 0.36f, 0.04f), v * v), .roughness = 1};
}

static surface_look paint_paper(demo_stage *stage, paint_texel (*paint)(float, float), bool double_sided)
{
    paint_desc desc = {.paint = paint, .width = 128, .height = 32};
    ql_material_desc material =
        paint_textures(stage, &desc, (ql_material_desc){.emission = {8, 8, 8}, .double_sided = double_sided});
    return (surface_look){stage_material(stage, &material), 1};
}

// `detail` multiplies its sides.
static model_prefab hanging_model(const town_palette *palette, surface_look silk, int detail)
{
    const int slices = detail * GLOBE_SLICES;
    const int stacks = detail * GLOBE_STACKS;
    model_sketch sketch = {.stage = palette->stage};
    sketch_use(&sketch, silk, grey(1));
    for (int stack = 0; stack <= stacks; stack++) {
        float latitude = 2.5f * (share_of(stack, stacks) - 0.5f);
        for (int slice = 0; slice <= slices; slice++) {
            vec3s point = times(compass(-TAU * share_of(slice, slices)), globe_radius_m * cosf(latitude));
            point.y = 0.85f * globe_radius_m * sinf(latitude) - globe_drop_m;
            sketch_point(&sketch, point, share_of(slice, slices), 1 - share_of(stack, stacks), grey(1));
        }
    }
    sketch_stitch(&sketch, slices + 1, stacks + 1);

    // Heights are from the flame: a collar and cord above it, and a collar and tassel below.
    static const vec2s cord[] = {{{0.09f, 0.17f}}, {{0.09f, 0.225f}}, {{0.008f, 0.23f}}, {{0.008f, 0.4f}}};
    static const vec2s tassel[] = {
        {{0.04f, -0.48f}}, {{0.022f, -0.3f}}, {{0.004f, -0.23f}}, {{0.09f, -0.225f}}, {{0.09f, -0.17f}},
    };
    sketch_use(&sketch, palette->timber, xyz(1, 0.6f, 0.15f));
    solid_turned(&sketch, xyz(0, -globe_drop_m, 0), cord, LENGTH_OF(cord), 5 * detail);
    solid_turned(&sketch, xyz(0, -globe_drop_m, 0), tassel, LENGTH_OF(tassel), 5 * detail);
    return sketch_finish(&sketch);
}

static model_prefab floating_model(demo_stage *stage)
{
    model_sketch sketch = {.stage = stage};
    sketch_use(&sketch, paint_paper(stage, paint_petal, true), grey(1));
    for (int petal = 0; petal < 2 * PETALS; petal++) {
        bool is_inner = petal % 2;
        sketch.frame.yaw = TAU * share_of(petal, 2 * PETALS);
        for (int row = 0; row <= 3; row++) {
            float out = share_of(row, 3);
            float half_m = 0.06f * sinf(PI * (0.1f + 0.9f * out));
            vec3s rib = xyz(0, 0.02f + (is_inner ? 0.16f : 0.09f) * out * out, (is_inner ? 0.11f : 0.19f) * sqrtf(out));
            sketch_point(&sketch, plus(rib, xyz(-half_m, 0, 0)), 0, 0.95f - 0.9f * out, grey(1));
            sketch_point(&sketch, plus(rib, xyz(half_m, 0, 0)), 1, 0.95f - 0.9f * out, grey(1));
        }
        sketch_stitch(&sketch, 2, 4);
    }
    return sketch_finish(&sketch);
}

static model_prefab flying_model(demo_stage *stage)
{
    // Its outline is just under a metre long, so v runs once from the flame to the top.
    static const vec2s outline[] = {{{0, 0.02f}}, {{0.14f, 0}}, {{0.22f, 0.36f}}, {{0.17f, 0.5f}}, {{0, 0.56f}}};

    model_sketch sketch = {.stage = stage};
    sketch_use(&sketch, paint_paper(stage, paint_rice_paper, false), grey(1));
    solid_turned(&sketch, grey(0), outline, LENGTH_OF(outline), 7);
    return sketch_finish(&sketch);
}

lantern_kit lanterns_make(const town_palette *palette)
{
    lantern_kit kit = {.palette = palette};
    surface_look silk = paint_paper(palette->stage, paint_silk, false);
    kit.hanging = hanging_model(palette, silk, 1);
    kit.close_up = hanging_model(palette, silk, 4);
    kit.floating = floating_model(palette->stage);
    kit.flying = flying_model(palette->stage);
    return kit;
}

static void light_flame(demo_stage *stage, vec3s at, float candela, float range_m, float radius_m)
{
    float warmth = noise_hash((int)(10 * at.x), (int)(10 * at.z), 50);
    ql_light_desc flame = {
        .position = {at.x, at.y, at.z},
        .color = {1, 0.32f + 0.12f * warmth, 0.1f + 0.05f * warmth},
        .intensity = candela,
        .range_m = range_m,
        .source_radius_m = radius_m,
    };
    stage_light(stage, &flame);
}

void lantern_hang_close(const lantern_kit *kit, placement hook, float candela)
{
    prefab_place(kit->palette->stage, &kit->close_up, hook);
    stage_light(kit->palette->stage,
                &(ql_light_desc){.position = to_ql_point(placement_point(hook, xyz(0, -globe_drop_m, 0))),
                                 .color = {1, 0.6f, 0.3f},
                                 .intensity = candela,
                                 .range_m = 12,
                                 .source_radius_m = globe_radius_m * hook.scale});
}

void lantern_lean_pole(const lantern_kit *kit, model_sketch *sketch, vec3s foot, vec3s hook)
{
    const vec3s pole[] = {foot, xyz(foot.x, 0.8f * hook.y, foot.z), xyz(foot.x, hook.y + 0.3f, foot.z), hook};
    solid_ring rings[16];
    for (int ring = 0; ring < LENGTH_OF(rings); ring++) {
        float along = share_of(ring, LENGTH_OF(rings) - 1);
        rings[ring] = (solid_ring){curve_at(pole, along), 0.028f - 0.016f * along};
    }
    sketch_use(sketch, kit->palette->timber, xyz(0.6f, 0.5f, 0.2f));
    solid_tube(sketch, rings, LENGTH_OF(rings), 8);
}

// The light of those over the canal reaches far enough to glint on the water.
static void hang(const lantern_kit *kit, placement hook)
{
    float range_m = canal_clearance_m(hook.position) < CANAL_HALF_WIDTH_M ? 18 : 6;
    prefab_place(kit->palette->stage, &kit->hanging, hook);
    light_flame(kit->palette->stage, placement_point(hook, xyz(0, -globe_drop_m, 0)), 9 * hook.scale * hook.scale,
                range_m, globe_radius_m * hook.scale);
}

void place_with_lanterns(const lantern_kit *kit, const model_prefab *prefab, placement where)
{
    prefab_place(kit->palette->stage, prefab, where);
    for (uint32_t i = 0; i < prefab->hooks.count; i++)
        hang(kit, placement_within(where, prefab->hooks.at[i]));
}

static vec3s rope_point(vec3s from, vec3s to, float along)
{
    float sag_m = 0.07f * glms_vec3_distance(from, to);
    return minus(blend(from, to, along), xyz(0, 4 * sag_m * along * (1 - along), 0));
}

void lanterns_string(const lantern_kit *kit, vec3s from, vec3s to, int count, bool on_poles)
{
    solid_ring rope[ROPE_STEPS + 1];
    for (int step = 0; step <= ROPE_STEPS; step++)
        rope[step] = (solid_ring){rope_point(from, to, share_of(step, ROPE_STEPS)), 0.014f};

    model_sketch sketch = {.stage = kit->palette->stage};
    sketch_use(&sketch, kit->palette->timber, DARK_WOOD);
    solid_tube(&sketch, rope, ROPE_STEPS + 1, 4);
    for (int end = 0; end < 2 && on_poles; end++) {
        vec3s top = end ? to : from;
        solid_rod(&sketch, xyz(top.x, 0, top.z), plus(top, xyz(0, 0.1f, 0)), 0.045f, 6);
    }

    model_prefab prefab = sketch_finish(&sketch);
    prefab_place(sketch.stage, &prefab, (placement){0});

    for (int i = 1; i <= count; i++)
        hang(kit, (placement){rope_point(from, to, share_of(i, count + 1)), (float)i, 0.9f});
}

void lantern_fly(const lantern_kit *kit, placement where)
{
    prefab_place(kit->palette->stage, &kit->flying, where);
}

void lantern_float(const lantern_kit *kit, placement where)
{
    prefab_place(kit->palette->stage, &kit->floating, where);
    light_flame(kit->palette->stage, placement_point(where, xyz(0, 0.2f, 0)), 0.25f, 3, 0.1f);
}
