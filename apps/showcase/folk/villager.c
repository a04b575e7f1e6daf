#include "showcase/folk/villager.h"

#include "showcase/kit/clay.h"
#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"
#include "showcase/kit/solids.h"

static const vec3s skin = {{0.62f, 0.42f, 0.31f}};
static const vec3s ink = {{0.015f, 0.012f, 0.012f}};
static const vec3s straw = {{0.5f, 0.36f, 0.16f}};
static const vec3s linen = {{0.8f, 0.76f, 0.66f}};

typedef struct villager_plan {
    vec3s jacket, skirt, sash;
    bool is_gentry; // In a long robe with hanging sleeves. The rest wear trousers and a straw hat.
    vec3s hands[2]; // The right one first.
    void (*draw_gear)(model_sketch *sketch, const struct villager_plan *plan);
} villager_plan;

// Slubbed cloth, which also passes for straw, paper and cane.
static paint_texel paint_cloth(float u, float v)
{
    float warp = noise_at(u, v, (noise_layers){48, 4, 2, 460});
    float wear = noise_at(u, v, (noise_layers){4, 4, 3, 461});
    return (paint_texel){grey(0.55f + 0.25f * warp + 0.25f * wear), .height_m = 0.002f * warp + 0.008f * wear,
                         .roughness = 0.85f};
}

// Cloth round the body, from its hem up. Each ring is a half width, a height and a half depth. Its folds are deepest at
// the hem, which is `ragged_m` uneven.
static void draw_drape(model_sketch *sketch, const vec3s *rings, int count, float fold_m, float ragged_m)
{
    const int sides = 48;
    for (int ring = 0; ring < count; ring++) {
        float loose = 1 - share_of(ring, count - 1);
        for (int side = 0; side <= sides; side++) {
            float around = share_of(side % sides, sides);
            float fold = 2 * noise_at(around, 0.3f * rings[ring].y, (noise_layers){20, 2, 1, 462}) - 1;
            vec3s out = compass(-TAU * around);
            vec3s at = plus(glms_vec3_mul(out, rings[ring]), times(out, fold_m * loose * fold));
            at.y = rings[ring].y - (ring ? 0 : ragged_m * noise_hash(side % sides, (int)(100 * rings[0].y), 463));
            sketch_point(sketch, at, share_of(side, sides), -at.y, grey(0.85f + 0.3f * loose * fold));
        }
    }
    sketch_stitch(sketch, sides + 1, (uint32_t)count);
}

static void draw_head(model_sketch *sketch, bool has_bun)
{
    clay_model clay = {0};
    clay_enter(&clay, xyz(0, 1.53f, 0.01f), xyz(6, 0, 0), 0.01f);
    clay_add(&clay, (clay_lump){xyz(0, -15, -2), xyz(0, -4, -1), xy(4.4f, 3.8f), .color = skin});
    clay_add(&clay, (clay_lump){xyz(0, 2, 0), xyz(0, -6, 3.6f), xy(7.8f, 3.9f), 1.5f, .color = skin});
    clay_add(&clay, (clay_lump){xyz(0, 0.5f, 7.3f), xyz(0, -2.6f, 8), xy(0.5f, 1.1f), 0.8f, .color = skin});
    clay_add(&clay, (clay_lump){xyz(0, 4, -1), xyz(0, 0, -3), xy(8, 7), 0.3f, .color = ink});
    if (has_bun)
        clay_add(&clay, (clay_lump){xyz(0, 10, -4), xyz(0, 14, -5), xy(3, 4.2f), 1, .color = ink});
    clay_add_pair(&clay,
                  (clay_lump){xyz(2, 0, 7.2f), xyz(4, 0.2f, 6.3f), xy(0.6f, 0.5f), 0.3f, ink, .kind = LUMP_DYES});
    clay_add_pair(&clay, (clay_lump){xyz(0, -5.2f, 7.6f), xyz(1.4f, -5.1f, 7.4f), xy(0.7f, 0.5f), 0.3f,
                                     xyz(0.45f, 0.12f, 0.1f), .kind = LUMP_DYES});
    clay_draw(&clay, sketch, 0.008f);
}

static void draw_arm(model_sketch *sketch, const villager_plan *plan, int arm)
{
    float side = arm ? 1 : -1;
    vec3s hand = plan->hands[arm];
    const vec3s path[] = {xyz(0.11f * side, 1.33f, 0), xyz(0.27f * side, 1.3f, -0.01f), xyz(0.3f * side, 0.95f, -0.03f),
                          hand};
    solid_ring sleeve[9];
    for (int i = 0; i < LENGTH_OF(sleeve); i++) {
        float along = 0.95f * share_of(i, LENGTH_OF(sleeve) - 1);
        float slack_m = (plan->is_gentry ? 0.065f : -0.01f) * along * along;
        sleeve[i] = (solid_ring){minus(curve_at(path, along), xyz(0, slack_m, 0)), 0.056f + slack_m};
    }
    sketch->tint = plan->jacket;
    solid_tube(sketch, sleeve, LENGTH_OF(sleeve), 10);

    vec3s way = unit(minus(hand, path[2]));
    const solid_ring fist[] = {{minus(hand, times(way, 0.16f)), 0.024f},
                               {minus(hand, times(way, 0.04f)), 0.023f},
                               {hand, 0.036f},
                               {plus(hand, times(way, 0.035f)), 0.027f},
                               {plus(hand, times(way, 0.045f)), 0}};
    sketch->tint = skin;
    solid_tube(sketch, fist, LENGTH_OF(fist), 8);
}

static void draw_legs(model_sketch *sketch, const villager_plan *plan)
{
    for (int side = -1; side <= 1; side += 2) {
        vec3s heel = xyz(0.13f * (float)side, 0.03f, 0.1f * (float)side);
        vec3s knee = xyz(0.11f * (float)side, 0.46f, 0.04f + 0.07f * (float)side);
        vec3s calf = blend(heel, knee, 0.65f);
        sketch->tint = plan->skirt;
        solid_tube(sketch, (solid_ring[]){{calf, 0.05f}, {knee, 0.085f}, {xyz(0.07f * (float)side, 0.9f, 0), 0.09f}}, 3,
                   10);
        sketch->tint = linen;
        solid_tube(sketch, (solid_ring[]){{heel, 0.036f}, {calf, 0.052f}}, 2, 8);
        sketch->tint = ink;
        solid_beam(sketch, plus(heel, xyz(0, 0, -0.06f)), plus(heel, xyz(0.03f * (float)side, 0, 0.17f)), 0.09f, 0.07f);
    }
}

static void draw_clothes(model_sketch *sketch, const villager_plan *plan)
{
    static const vec3s skirt[] = {{{0.3f, 0, 0.27f}},
                                  {{0.24f, 0.16f, 0.2f}},
                                  {{0.2f, 0.5f, 0.16f}},
                                  {{0.17f, 0.85f, 0.13f}},
                                  {{0.13f, 1.05f, 0.1f}}};
    static const vec3s jacket[] = {{{0.235f, 0.68f, 0.185f}}, {{0.19f, 0.88f, 0.145f}}, {{0.14f, 1.04f, 0.11f}},
                                   {{0.16f, 1.22f, 0.125f}},  {{0.17f, 1.34f, 0.095f}}, {{0.11f, 1.395f, 0.07f}},
                                   {{0.045f, 1.42f, 0.045f}}};
    static const vec3s sash[] = {{{0.165f, 0.98f, 0.13f}}, {{0.15f, 1.04f, 0.12f}}, {{0.153f, 1.1f, 0.122f}}};
    sketch->tint = plan->skirt;
    if (plan->is_gentry)
        draw_drape(sketch, skirt, LENGTH_OF(skirt), 0.045f, 0);
    else
        draw_legs(sketch, plan);

    sketch->tint = plan->jacket;
    draw_drape(sketch, jacket, LENGTH_OF(jacket), 0.025f, 0);
    sketch->tint = plan->sash;
    draw_drape(sketch, sash, LENGTH_OF(sash), 0.004f, 0);
    solid_beam(sketch, xyz(0.04f, 1.02f, 0.13f), xyz(0.07f, 0.58f, 0.23f), 0.05f, 0.008f);

    // The collar crosses to the right.
    sketch->tint = linen;
    const solid_ring collar[] = {{xyz(-0.07f, 1.11f, 0.11f), 0.012f},  {xyz(0, 1.27f, 0.118f), 0.016f},
                                 {xyz(0.055f, 1.41f, 0.03f), 0.018f},  {xyz(0, 1.43f, -0.055f), 0.018f},
                                 {xyz(-0.055f, 1.41f, 0.03f), 0.018f}, {xyz(0, 1.29f, 0.105f), 0.014f}};
    solid_tube(sketch, collar, LENGTH_OF(collar), 5);
}

static void draw_hat(model_sketch *sketch)
{
    static const vec3s cone[] = {
        {{0.29f, 1.57f, 0.29f}}, {{0.17f, 1.62f, 0.17f}}, {{0.06f, 1.69f, 0.06f}}, {{0.001f, 1.75f, 0.001f}}};
    sketch->tint = straw;
    draw_drape(sketch, cone, LENGTH_OF(cone), 0.006f, 0.008f);
}

// It leans back over her shoulder.
static void draw_parasol(model_sketch *sketch, const villager_plan *plan)
{
    const int ribs = 20;
    const int rings = 5;
    const vec3s axis = unit(xyz(0.05f, 1, -0.42f));
    const vec3s across = unit(glms_vec3_cross(axis, xyz(0, 0, 1)));
    const vec3s along = glms_vec3_cross(across, axis);
    const vec3s crown = plus(plan->hands[0], times(axis, 0.92f));
    sketch->tint = plan->sash;
    for (int ring = rings; ring >= 0; ring--) {
        for (int step = 0; step <= 2 * ribs; step++) {
            vec3s turn = times(compass(-TAU * share_of(step % (2 * ribs), 2 * ribs)), 0.52f);
            float out = share_of(ring, rings) + 0.001f;
            vec3s at = times(plus(times(across, turn.x), times(along, turn.z)), out);
            at = minus(at, times(axis, out * (0.1f + 0.07f * out + (step % 2 ? 0.012f : 0))));
            sketch_point(sketch, plus(crown, at), at.x, at.z, grey((step % 2 ? 1 : 0.65f) * (ring == 1 ? 0.3f : 1)));
        }
    }
    sketch_stitch(sketch, 2 * ribs + 1, rings + 1);
    sketch->tint = times(straw, 0.4f);
    solid_rod(sketch, minus(plan->hands[0], times(axis, 0.12f)), plus(crown, times(axis, 0.06f)), 0.009f, 5);
}

static void draw_yoke(model_sketch *sketch, const villager_plan *plan)
{
    static const vec2s basket[] = {{{0, 0}}, {{0.15f, 0}}, {{0.22f, 0.14f}}, {{0.23f, 0.3f}}, {{0.21f, 0.3f}}};
    static const vec2s greens[] = {{{0.21f, 0.27f}}, {{0.14f, 0.37f}}, {{0, 0.4f}}};
    const solid_ring yoke[] = {
        {xyz(-0.13f, 1.35f, -0.8f), 0.014f}, {xyz(-0.13f, 1.42f, 0), 0.022f}, {xyz(-0.13f, 1.35f, 0.8f), 0.014f}};
    sketch->tint = straw;
    solid_tube(sketch, yoke, LENGTH_OF(yoke), 5);
    for (int end = 0; end <= 2; end += 2) {
        vec3s foot = minus(yoke[end].centre, xyz(0, 1.05f, 0));
        sketch->tint = straw;
        solid_turned(sketch, foot, basket, LENGTH_OF(basket), 12);
        for (int rope = 0; rope < 3; rope++)
            solid_rod(sketch, yoke[end].centre,
                      plus(foot, plus(times(compass(TAU * share_of(rope, 3)), 0.22f), xyz(0, 0.3f, 0))), 0.005f, 3);
        sketch->tint = end ? xyz(0.12f, 0.28f, 0.05f) : plan->sash;
        solid_turned(sketch, foot, greens, LENGTH_OF(greens), 9);
    }
}

static void draw_cape_and_pole(model_sketch *sketch, const villager_plan *plan)
{
    for (int tier = 0; tier < 3; tier++) {
        float top_y = tier == 2 ? 1.44f : 1.05f + 0.2f * (float)tier;
        float neck_m = tier == 2 ? 0.06f : 0.16f;
        const vec3s thatch[] = {xyz(0.34f, top_y - 0.3f, 0.24f), xyz(0.26f, top_y - 0.09f, 0.17f),
                                xyz(neck_m, top_y, 0.7f * neck_m)};
        sketch->tint = times(straw, 0.45f + 0.12f * (float)tier);
        draw_drape(sketch, thatch, LENGTH_OF(thatch), 0.04f, 0.13f);
    }

    vec3s way = unit(minus(plan->hands[1], plan->hands[0]));
    sketch->tint = straw;
    solid_rod(sketch, minus(plan->hands[0], times(way, 2.9f)), plus(plan->hands[1], times(way, 1.7f)), 0.018f, 6);
}

static const villager_plan plans[VILLAGER_KINDS] = {
    [LADY_IN_RED] = {{{0.6f, 0.04f, 0.04f}},
                     {{0.8f, 0.7f, 0.6f}},
                     {{0.85f, 0.16f, 0.08f}},
                     true,
                     {{{-0.12f, 1.14f, 0.25f}}, {{0.03f, 1.04f, 0.21f}}},
                     draw_parasol},
    [LADY_IN_JADE] = {{{0.7f, 0.78f, 0.72f}},
                      {{0.1f, 0.36f, 0.32f}},
                      {{0.9f, 0.68f, 0.36f}},
                      true,
                      {{{-0.12f, 1.14f, 0.25f}}, {{-0.04f, 1.07f, 0.26f}}},
                      draw_parasol},
    [SCHOLAR] = {{{0.12f, 0.2f, 0.4f}},
                 {{0.55f, 0.6f, 0.68f}},
                 {{0.03f, 0.03f, 0.05f}},
                 true,
                 {{{-0.1f, 1.16f, 0.28f}}, {{0.03f, 0.98f, -0.19f}}},
                 NULL},
    [SAILOR] = {{{0.65f, 0.62f, 0.55f}},
                {{0.04f, 0.07f, 0.15f}},
                {{0.45f, 0.06f, 0.04f}},
                false,
                {{{-0.19f, 0.98f, 0.05f}}, {{0.24f, 0.95f, 0.25f}}},
                NULL},
    [PORTER] = {{{0.08f, 0.16f, 0.3f}},
                {{0.1f, 0.08f, 0.06f}},
                {{0.8f, 0.3f, 0.04f}},
                false,
                {{{-0.14f, 1.37f, 0.32f}}, {{0.26f, 0.84f, -0.06f}}},
                draw_yoke},
    [BOATMAN] = {{{0.1f, 0.12f, 0.16f}},
                 {{0.07f, 0.06f, 0.05f}},
                 {{0.2f, 0.15f, 0.08f}},
                 false,
                 {{{-0.2f, 0.98f, 0.32f}}, {{0.1f, 1.3f, 0.34f}}},
                 draw_cape_and_pole},
};

void villagers_make(demo_stage *stage, model_prefab villagers[VILLAGER_KINDS])
{
    surface_look cloth = paint_surface(stage, &(paint_desc){paint_cloth, 128, 128, .reach_m = 0.5f},
                                       (ql_material_desc){.specular = 0.3f, .double_sided = true});
    for (int kind = 0; kind < VILLAGER_KINDS; kind++) {
        const villager_plan *plan = &plans[kind];
        model_sketch sketch = {.stage = stage};
        sketch_use(&sketch, cloth, grey(1));
        draw_head(&sketch, plan->is_gentry);
        draw_clothes(&sketch, plan);
        draw_arm(&sketch, plan, 0);
        draw_arm(&sketch, plan, 1);
        if (!plan->is_gentry)
            draw_hat(&sketch);
        if (plan->draw_gear)
            plan->draw_gear(&sketch, plan);
        villagers[kind] = sketch_finish(&sketch);
    }
}
