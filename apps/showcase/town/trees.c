#include "showcase/town/trees.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"
#include "showcase/kit/solids.h"

enum {
    LIMB_STEPS = 5,
    FROND_STEPS = 6,
};

typedef struct tree_growth tree_growth;

struct tree_growth {
    model_sketch sketch;
    surface_look bark, leaves;
    uint32_t random;
    int generations; // Of limbs, after the trunk.
    int leafy_from;  // The first generation that carries foliage.
    float spread;    // How far a limb turns from its parent.
    float lift;      // How much a limb bends upward as it grows.
    float card_m;
    vec3s crown; // The middle of the foliage, which is shaded as one mass round it.
    float crown_radius_m;
    void (*add_foliage)(tree_growth *tree, vec3s at);
};

typedef struct tree_limb {
    vec3s start, heading;
    float length_m, radius_m;
    int generation;
} tree_limb;

static vec3s any_direction(uint32_t *random)
{
    float y = random_between(random, -1, 1);
    return plus(times(compass(random_between(random, 0, TAU)), sqrtf(1 - y * y)), xyz(0, y, 0));
}

// Three narrow shoots that hang down, with slim leaves on alternate sides.
static paint_texel paint_willow(float u, float v)
{
    const int leaves = 22;
    int shoot = (int)(u * 3);
    vec2s point = xy((fraction(u * 3) - 0.5f) / 3 + 0.035f * sinf(TAU * v + 2 * (float)shoot), 4 * v);
    paint_texel texel = {.color = xyz(0.2f, 0.27f, 0.06f), .roughness = 0.7f, .is_hole = fabsf(point.x) > 0.006f};

    for (int leaf = (int)(v * leaves) - 2; leaf <= (int)(v * leaves); leaf++) {
        float chance = noise_hash((leaf + leaves) % leaves, shoot, 70);
        vec2s stalk = xy(0, 4 * share_of(leaf, leaves));
        vec2s tip = xy((leaf % 2 ? 1.0f : -1.0f) * (0.05f + 0.07f * chance), stalk.y + 0.4f);
        float width = 0.04f * sinf(PI * glm_clamp_zo((point.y - stalk.y) / 0.4f));
        if (distance_to_stroke(point, stalk, tip) < width) {
            texel.color = blend(xyz(0.14f, 0.3f, 0.07f), xyz(0.36f, 0.52f, 0.12f), chance);
            texel.is_hole = false;
        }
    }
    return texel;
}

// A loose round spray of rosettes with `lobes` lobes, from `dark` to `light`.
static paint_texel paint_spray(float u, float v, float lobes, vec3s dark, vec3s light)
{
    const int rosettes = 46;
    paint_texel texel = {.color = blend(dark, light, 0.5f), .roughness = 0.8f, .is_hole = true};
    for (int i = 0; i < rosettes; i++) {
        float size = 0.035f + 0.03f * noise_hash(i, 0, 71);
        vec2s offset = xy(u - 0.07f - 0.86f * noise_hash(i, 1, 71), v - 0.07f - 0.86f * noise_hash(i, 2, 71));
        float distance = glms_vec2_norm(offset);
        if (distance > size || hypotf(u - offset.x - 0.5f, v - offset.y - 0.5f) > 0.44f)
            continue;

        if (distance < size * (0.55f + 0.45f * fabsf(cosf(lobes / 2 * atan2f(offset.y, offset.x) + (float)i)))) {
            texel.color = blend(dark, light, distance / size * (0.8f + 0.8f * noise_hash(i, 3, 71)));
            texel.is_hole = false;
        }
    }
    return texel;
}

static paint_texel paint_blossom(float u, float v)
{
    return paint_spray(u, v, 5, xyz(0.75f, 0.16f, 0.28f), xyz(0.98f, 0.72f, 0.74f));
}

static paint_texel paint_camphor(float u, float v)
{
    return paint_spray(u, v, 3, xyz(0.07f, 0.14f, 0.1f), xyz(0.2f, 0.32f, 0.18f));
}

static surface_look paint_leaves(demo_stage *stage, const paint_desc *desc, float sway_m)
{
    ql_material_desc material = {
        .alpha_cutoff = 0.5f,
        .specular = 0.2f,
        .translucency = {.share = 0.35f},
        .wave = {.amplitude = {sway_m, 0, sway_m}, .waves_per_unit = {0.1f, 0.2f, 0.1f}, .frequency_hz = 0.25f},
    };
    material = paint_textures(stage, desc, material);
    return (surface_look){stage_material(stage, &material), 1};
}

// Foliage is darker inside the crown and under it.
static vec3s crown_shade(tree_growth *tree, vec3s at)
{
    vec3s outward = times(minus(at, tree->crown), 1 / tree->crown_radius_m);
    float openness = ramp(0, 1.2f, glms_vec3_norm(outward) + 0.4f * outward.y);
    return grey((0.4f + 0.6f * openness) * random_between(&tree->random, 0.75f, 1));
}

static vec3s crown_normal(tree_growth *tree, vec3s at)
{
    return unit(plus(plus(unit(minus(at, tree->crown)), xyz(0, 0.4f, 0)), times(any_direction(&tree->random), 0.5f)));
}

static void add_spray(tree_growth *tree, vec3s at)
{
    vec3s centre = plus(at, times(any_direction(&tree->random), 0.3f * tree->card_m));
    vec3s right = any_direction(&tree->random);
    vec3s up = unit(glms_vec3_cross(right, any_direction(&tree->random)));
    vec3s shade = crown_shade(tree, centre);

    for (int corner = 0; corner < 4; corner++) {
        float u = corner % 2 ? 1 : 0;
        float v = corner < 2 ? 1 : 0;
        vec3s offset = plus(times(right, u - 0.5f), times(up, 0.5f - v));
        sketch_point(&tree->sketch, plus(centre, times(offset, tree->card_m)), u, v, shade);
    }
    sketch_stitch_foliage(&tree->sketch, 2, 2, crown_normal(tree, centre));
}

// A strip that arches out from the limb and falls.
static void add_frond(tree_growth *tree, vec3s at)
{
    vec3s out = unit(plus(unit(xyz(at.x - tree->crown.x, 0, at.z - tree->crown.z)), any_direction(&tree->random)));
    vec3s across = times(compass(random_between(&tree->random, 0, TAU)), tree->card_m / 2);
    float fall_m = at.y * random_between(&tree->random, 0.2f, 0.72f);
    vec3s shade = crown_shade(tree, at);

    for (int step = 0; step <= FROND_STEPS; step++) {
        float along = share_of(step, FROND_STEPS);
        vec3s middle = plus(at, xyz(0.8f * out.x * sqrtf(along), fall_m * along * (0.12f - 1.12f * along),
                                    0.8f * out.z * sqrtf(along)));
        vec3s half = times(across, 1 - 0.6f * along * along * along);
        float v = (0.3f * along + fall_m * along * along) / (4 * tree->card_m);
        sketch_point(&tree->sketch, minus(middle, half), 0, v, shade);
        sketch_point(&tree->sketch, plus(middle, half), 1, v, shade);
    }
    sketch_stitch_foliage(&tree->sketch, 2, FROND_STEPS + 1, crown_normal(tree, at));
}

static void grow(tree_growth *tree, tree_limb limb)
{
    const float taper = 0.62f;
    solid_ring rings[LIMB_STEPS + 1] = {{limb.start, limb.radius_m}};
    for (int step = 1; step <= LIMB_STEPS; step++) {
        limb.heading =
            unit(plus(limb.heading, plus(times(any_direction(&tree->random), 0.24f), xyz(0, tree->lift, 0))));
        rings[step].centre = plus(rings[step - 1].centre, times(limb.heading, limb.length_m / LIMB_STEPS));
        rings[step].radius = limb.radius_m * glm_lerp(1, taper, share_of(step, LIMB_STEPS));
    }

    sketch_use(&tree->sketch, tree->bark, xyz(0.17f, 0.13f, 0.1f));
    solid_tube(&tree->sketch, rings, LIMB_STEPS + 1, limb.generation < 2 ? 7 : 3);

    sketch_use(&tree->sketch, tree->leaves, grey(1));
    for (int step = 1; step <= LIMB_STEPS && limb.generation >= tree->leafy_from; step++)
        tree->add_foliage(tree, rings[step].centre);

    // The first child carries on from the tip, and the others fork lower down.
    float turn = random_between(&tree->random, 0, TAU);
    for (int child = 0; child < 3 && limb.generation < tree->generations; child++) {
        solid_ring fork = rings[LIMB_STEPS - child];
        vec3s aside = times(compass(turn + TAU * share_of(child, 3)), tree->spread);
        float length_m = limb.length_m * random_between(&tree->random, 0.65f, 0.92f);
        grow(tree, (tree_limb){fork.centre, unit(plus(limb.heading, aside)), length_m,
                               fork.radius * (child ? 0.75f : 1), limb.generation + 1});
    }
}

static model_prefab grow_tree(const town_palette *palette, tree_growth *tree, float trunk_m, float trunk_radius_m)
{
    tree->sketch.stage = palette->stage;
    tree->bark = palette->timber;
    tree->crown = xyz(0, 1.7f * trunk_m, 0);
    tree->crown_radius_m = 1.3f * trunk_m;
    grow(tree, (tree_limb){xyz(0, -0.2f, 0), unit(xyz(0.2f, 1, 0)), trunk_m, trunk_radius_m, 0});
    return sketch_finish(&tree->sketch);
}

tree_kit trees_make(const town_palette *palette)
{
    tree_growth willow = {.random = 11, .generations = 4, .leafy_from = 2, .spread = 0.7f, .lift = 0.02f};
    willow.leaves = paint_leaves(palette->stage, &(paint_desc){paint_willow, 96, 384, 0, false}, 0.08f);
    willow.card_m = 0.5f;
    willow.add_foliage = add_frond;

    tree_growth blossom = {.random = 5, .generations = 5, .leafy_from = 4, .spread = 0.85f, .lift = 0.03f};
    blossom.leaves = paint_leaves(palette->stage, &(paint_desc){paint_blossom, 192, 192, 0, true}, 0.02f);
    blossom.card_m = 0.5f;
    blossom.add_foliage = add_spray;

    tree_growth camphor = {.random = 8, .generations = 3, .leafy_from = 1, .spread = 0.8f, .lift = 0.04f};
    camphor.leaves = paint_leaves(palette->stage, &(paint_desc){paint_camphor, 128, 128, 0, true}, 0);
    camphor.card_m = 2.6f;
    camphor.add_foliage = add_spray;

    tree_kit kit = {.willow = grow_tree(palette, &willow, 3.1f, 0.3f)};
    kit.blossom = grow_tree(palette, &blossom, 2.1f, 0.2f);
    kit.camphor = grow_tree(palette, &camphor, 3.2f, 0.3f);
    return kit;
}
