#include "showcase/flora/leaves.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"

enum {
    TWIGS = 9
};

// Twigs that fork from one stem, with leaves on alternate sides of each. Lengths are shares of the card.
typedef struct spray_habit {
    int leaves; // On a twig.
    float leaf_length, leaf_width;
    float splay; // Radians, from twig to leaf.
    vec3s dark, light;
} spray_habit;

typedef struct spray_twig {
    vec2s from, to;
} spray_twig;

static vec2s heading_of(float angle)
{
    return xy(sinf(angle), -cosf(angle));
}

// The first is the stem.
static spray_twig twig_of(int index)
{
    if (index == 0)
        return (spray_twig){xy(0.5f, 1), xy(0.5f, 0.16f)};

    float up = share_of(index, TWIGS);
    vec2s from = xy(0.5f, 0.98f - 0.66f * up);
    return (spray_twig){from, xy(0.5f + (index % 2 ? 1.0f : -1.0f) * (0.37f - 0.22f * up * up),
                                 from.y - 0.2f - 0.08f * noise_hash(index, 0, 72))};
}

// A pointed blade with a pale midrib, one half of which catches more light.
static void lay_leaf(paint_texel *texel, const spray_habit *habit, vec2s offset, vec2s heading, float chance)
{
    float along = glms_vec2_dot(offset, heading) / (habit->leaf_length * (0.75f + 0.25f * chance));
    float across = glms_vec2_cross(offset, heading) / habit->leaf_width;
    if (along < 0 || along > 1 || fabsf(across) > 1.3f * sqrtf(along) * (1 - along))
        return;

    float tone = fabsf(across) < 0.05f ? 1.25f : across > 0 ? 1 : 0.82f;
    *texel = (paint_texel){times(blend(habit->dark, habit->light, fraction(13 * chance)), tone), .roughness = 0.55f};
}

static paint_texel paint_twigs(float u, float v, const spray_habit *habit)
{
    paint_texel texel = {blend(habit->dark, habit->light, 0.5f), .roughness = 0.6f, .is_hole = true};
    for (int index = 0; index < TWIGS; index++) {
        spray_twig twig = twig_of(index);
        float from_twig = distance_to_stroke(xy(u, v), twig.from, twig.to);
        if (from_twig < 0.005f && texel.is_hole)
            texel = (paint_texel){xyz(0.07f, 0.05f, 0.03f), .roughness = 0.9f};
        if (from_twig > habit->leaf_length)
            continue;

        float angle = atan2f(twig.to.x - twig.from.x, twig.from.y - twig.to.y);
        for (int leaf = 0; leaf < habit->leaves; leaf++) {
            float along = 1 - 0.85f * share_of(leaf, habit->leaves);
            float chance = noise_hash(leaf, index, 73);
            float turn =
                leaf == 0 ? 0 : (leaf % 2 ? 1.0f : -1.0f) * habit->splay * (0.6f + 0.8f * fraction(5 * chance));
            vec2s offset = glms_vec2_sub(xy(u, v), glms_vec2_lerp(twig.from, twig.to, along));
            if (glms_vec2_norm(offset) < habit->leaf_length)
                lay_leaf(&texel, habit, offset, heading_of(angle + turn), chance);
        }
    }
    return texel;
}

static paint_texel paint_camphor(float u, float v)
{
    return paint_twigs(u, v,
                       &(spray_habit){8, 0.135f, 0.07f, 0.9f, xyz(0.06f, 0.125f, 0.03f), xyz(0.16f, 0.26f, 0.05f)});
}

static paint_texel paint_maple(float u, float v)
{
    return paint_twigs(u, v, &(spray_habit){9, 0.12f, 0.075f, 1, xyz(0.15f, 0.24f, 0.035f), xyz(0.33f, 0.38f, 0.06f)});
}

static paint_texel paint_bamboo(float u, float v)
{
    return paint_twigs(u, v,
                       &(spray_habit){6, 0.2f, 0.036f, 0.45f, xyz(0.07f, 0.16f, 0.045f), xyz(0.19f, 0.29f, 0.08f)});
}

static paint_texel paint_fir(float u, float v)
{
    return paint_twigs(
        u, v, &(spray_habit){80, 0.075f, 0.011f, 0.75f, xyz(0.03f, 0.07f, 0.035f), xyz(0.075f, 0.14f, 0.055f)});
}

static paint_texel paint_pine(float u, float v)
{
    return paint_twigs(u, v,
                       &(spray_habit){30, 0.15f, 0.013f, 0.65f, xyz(0.04f, 0.095f, 0.035f), xyz(0.12f, 0.2f, 0.06f)});
}

// Snow lies along the twigs, and leaves the needles' tips.
static paint_texel paint_snowy_fir(float u, float v)
{
    vec2s point = xy(fraction(2 * u), v);
    paint_texel texel = paint_fir(point.x, point.y);
    float reach = 0.15f * noise_at(u, v, (noise_layers){16, 8, 4, 74}) - 0.04f;
    for (int index = 0; index < TWIGS && u > 0.5f; index++)
        if (distance_to_stroke(point, twig_of(index).from, twig_of(index).to) < reach)
            return (paint_texel){xyz(0.92f, 0.94f, 0.98f), .roughness = 0.9f};
    return texel;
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

// A loose round spray of five-petalled flowers.
static paint_texel paint_blossom(float u, float v)
{
    const int flowers = 46;
    const vec3s dark = xyz(0.75f, 0.16f, 0.28f);
    const vec3s light = xyz(0.98f, 0.72f, 0.74f);
    paint_texel texel = {.color = blend(dark, light, 0.5f), .roughness = 0.8f, .is_hole = true};
    for (int i = 0; i < flowers; i++) {
        float size = 0.035f + 0.03f * noise_hash(i, 0, 71);
        vec2s offset = xy(u - 0.07f - 0.86f * noise_hash(i, 1, 71), v - 0.07f - 0.86f * noise_hash(i, 2, 71));
        float distance = glms_vec2_norm(offset);
        if (distance > size || hypotf(u - offset.x - 0.5f, v - offset.y - 0.5f) > 0.44f)
            continue;

        if (distance < size * (0.55f + 0.45f * fabsf(cosf(2.5f * atan2f(offset.y, offset.x) + (float)i)))) {
            texel.color = blend(dark, light, distance / size * (0.8f + 0.8f * noise_hash(i, 3, 71)));
            texel.is_hole = false;
        }
    }
    return texel;
}

// Plates between furrows, with lichen. u runs along the limb.
static paint_texel paint_bark(float u, float v)
{
    float flakes = noise_at(u, v, (noise_layers){12, 24, 4, 75});
    noise_cell plate = noise_cell_at(u, v + 0.04f * flakes, (noise_layers){4, 16, 1, 76});
    float face = ramp(0, 0.35f, plate.second - plate.nearest);
    float lichen = ramp(0.55f, 0.7f, noise_at(u, v, (noise_layers){4, 4, 5, 77}));
    vec3s color = blend(xyz(0.24f, 0.19f, 0.15f), xyz(0.3f, 0.34f, 0.25f), lichen);
    return (paint_texel){times(color, (0.3f + 0.7f * face) * (0.6f + 0.6f * flakes + 0.2f * plate.chance)),
                         .height_m = 0.018f * face + 0.01f * flakes, .roughness = 0.9f, .occlusion = 0.4f * (1 - face)};
}

// Three joints, each with a pale bloom under it.
static paint_texel paint_culm(float u, float v)
{
    float along = fraction(3 * u);
    float joint = ramp(0.03f, 0, glm_min(along, 1 - along));
    vec3s color = blend(xyz(0.1f, 0.2f, 0.04f), xyz(0.25f, 0.3f, 0.07f), noise_at(u, v, (noise_layers){2, 30, 2, 78}));
    color = blend(color, xyz(0.45f, 0.5f, 0.38f), 0.6f * ramp(0.85f, 1, along));
    return (paint_texel){times(color, 1 - 0.7f * joint), .height_m = 0.006f * joint, .roughness = 0.4f};
}

// Wood and leaves bend as one, as a tree of about this height would. A scatter measures each of its own.
static const float usual_height_m = 9;

static surface_look paint_leaves(demo_stage *stage, paint_desc desc, float translucency)
{
    return paint_surface(stage, &desc,
                         (ql_material_desc){.alpha_cutoff = 0.5f,
                                            .specular = 0.25f,
                                            .translucency.share = translucency,
                                            .sway = {usual_height_m, .flutter = 1}});
}

static surface_look paint_spray(demo_stage *stage, paint_texel (*paint)(float, float), float translucency)
{
    return paint_leaves(stage, (paint_desc){paint, 256, 256, .clamp = true}, translucency);
}

leaf_kit leaves_paint(demo_stage *stage)
{
    const ql_material_desc wood = {.specular = 0.4f, .sway.height = usual_height_m};
    leaf_kit kit = {.stage = stage};
    kit.bark = paint_surface(stage, &(paint_desc){paint_bark, 256, 256, .reach_m = 1.2f}, wood);
    kit.culm = paint_surface(stage, &(paint_desc){paint_culm, 128, 128, .reach_m = 1.1f}, wood);
    kit.camphor = paint_spray(stage, paint_camphor, 0.35f);
    kit.maple = paint_spray(stage, paint_maple, 0.4f);
    kit.blossom = paint_spray(stage, paint_blossom, 0.35f);
    kit.bamboo = paint_spray(stage, paint_bamboo, 0.4f);
    kit.pine = paint_spray(stage, paint_pine, 0.25f);
    kit.fir = paint_spray(stage, paint_fir, 0.2f);
    kit.willow = paint_leaves(stage, (paint_desc){paint_willow, 96, .height = 384}, 0.35f);
    kit.snowy_fir = paint_leaves(stage, (paint_desc){paint_snowy_fir, 512, 256, .clamp = true}, 0.2f);
    return kit;
}
