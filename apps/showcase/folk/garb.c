#include "showcase/folk/garb.h"

#include "showcase/folk/flesh.h"
#include "showcase/folk/gait.h"
#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"
#include "showcase/kit/solids.h"

enum {
    TUBE_SIDES = 72,
    TUBE_STEPS = 6, // From one hoop to the next.
    CLOAK_COLUMNS = 51,
    CLOAK_ROWS = 40,
};

static const vec3s robe = {{0.42f, 0.66f, 0.68f}};
static const vec3s indigo = {{0.025f, 0.07f, 0.17f}};
static const vec3s crimson = {{0.36f, 0.025f, 0.02f}};
static const vec3s gold = {{0.7f, 0.42f, 0.1f}};

// A level ellipse of a garment.
typedef struct hoop {
    float y, half_width, half_depth, z;
    float folds_m;
} hoop;

// Its hoops run upward.
typedef struct garment {
    const hoop *hoops;
    int count;
    vec3s color, hem;
    int side; // Of a limb's: 0 left, 1 right.
    void (*bind)(model_sketch *sketch, vec3s point, int limbs);
    int follows; // The joint whose x it is centred on.
} garment;

static float weave_at(float u, float v)
{
    return (noise_at(u, v, (noise_layers){128, 12, 2, 430}) + noise_at(u, v, (noise_layers){12, 128, 2, 431})) / 2;
}

// A damask of curling clouds.
static paint_texel paint_damask(float u, float v)
{
    float weave = weave_at(u, v);
    float curl = ramp(0.2f, 0.6f, sinf(34 * noise_at(u, v, (noise_layers){5, 6, 1, 432})));
    return (paint_texel){.color = grey(0.66f + 0.2f * weave + 0.09f * curl),
                         .height_m = 0.0005f * weave,
                         .roughness = 0.85f - 0.25f * curl};
}

// The whole cloak, with a band of scrolls along its hem and a cord down each edge.
static paint_texel paint_cloak(float u, float v)
{
    float weave = weave_at(fraction(3 * u), fraction(3 * v));
    vec2s cell = xy(fraction(30 * u) - 0.5f, (v - 0.925f) * 19);
    float scroll = ramp(0.2f, 0.6f, sinf(34 * glms_vec2_norm(cell) - atan2f(cell.y, cell.x))) *
                   ramp(0.5f, 0.44f, glms_vec2_norm(cell));
    float rules = ramp(0.11f, 0.06f, fabsf(fabsf(cell.y) - 0.72f));
    float edge = ramp(0.486f, 0.488f, fabsf(u - 0.5f));
    vec3s wool = times(crimson, 0.6f + 0.4f * weave + 0.4f * noise_at(u, v, (noise_layers){9, 3, 4, 433}));
    float thread = fmaxf(fmaxf(scroll, rules), edge);
    return (paint_texel){
        .color = blend(wool, gold, thread), .height_m = 0.0008f * (weave + thread), .roughness = 0.9f - 0.4f * thread};
}

static paint_texel paint_wicker(float u, float v)
{
    float over = sinf(TAU * 8 * v + PI * floorf(8 * u)) * sinf(PI * fraction(8 * u));
    float strip = noise_at(u, v, (noise_layers){4, 16, 3, 434});
    return (paint_texel){.color = times(xyz(0.55f, 0.38f, 0.17f), 0.5f + 0.5f * strip + 0.25f * over),
                         .height_m = 0.0015f * over,
                         .roughness = 0.6f};
}

static hoop hoop_at(const hoop *hoops, int count, float place)
{
    int i = (int)place;
    const hoop *near[4] = {&hoops[i > 0 ? i - 1 : 0], &hoops[i], &hoops[i + 1 < count ? i + 1 : i],
                           &hoops[i + 2 < count ? i + 2 : count - 1]};

    // A Catmull-Rom spline.
    float t = fraction(place);
    const float weights[4] = {t * (t * (2 - t) - 1), t * t * (3 * t - 5) + 2, t * (t * (4 - 3 * t) + 1),
                              t * t * (t - 1)};
    hoop sum = {0};
    for (int k = 0; k < 4; k++) {
        float weight = weights[k] / 2;
        sum = (hoop){sum.y + weight * near[k]->y, sum.half_width + weight * near[k]->half_width,
                     sum.half_depth + weight * near[k]->half_depth, sum.z + weight * near[k]->z,
                     sum.folds_m + weight * near[k]->folds_m};
    }
    return sum;
}

// `turn` runs from her front, toward her left.
static vec3s hoop_point(hoop at, float turn, float out_m)
{
    return xyz((at.half_width + out_m) * sinf(TAU * turn), at.y, at.z + (at.half_depth + out_m) * cosf(TAU * turn));
}

static void draw_garment(model_sketch *sketch, garment worn)
{
    int rows = TUBE_STEPS * (worn.count - 1) + 1;
    int limbs = worn.side * LIMB_JOINTS;
    const puppet_joint *joint = &traveller_rig.joints[worn.follows + (worn.follows ? limbs : 0)];
    vec3s top = traveller_rig.joints[worn.follows == HAND ? UPPER_ARM + limbs
                                     : worn.follows       ? THIGH + limbs
                                                          : CHEST]
                    .position;
    for (int row = 0; row < rows; row++) {
        hoop at = hoop_at(worn.hoops, worn.count, share_of(row, TUBE_STEPS));
        for (int column = 0; column <= TUBE_SIDES; column++) {
            float turn = share_of(column, TUBE_SIDES);
            float fold = noise_at(fraction(turn + (worn.follows ? 1.3f : 0.12f) * at.y), fraction(at.y),
                                  (noise_layers){worn.follows ? 9 : 17, 2, 1, 435});
            vec3s point = hoop_point(at, turn, at.folds_m * (2 * fold - 1));
            point.x += glm_lerp(joint->position.x, top.x, (at.y - joint->position.y) / (top.y - joint->position.y));
            worn.bind(sketch, point, limbs);
            sketch_point(sketch, point, turn * TAU * worn.hoops[1].half_width, -at.y,
                         row < TUBE_STEPS ? worn.hem : worn.color);
        }
    }
    sketch_stitch(sketch, TUBE_SIDES + 1, (uint32_t)rows);
}

// The skirt goes with the thighs, which share its middle.
static void bind_trunk(model_sketch *sketch, vec3s point, int limbs)
{
    (void)limbs;
    sketch_bind(sketch, PELVIS, CHEST, ramp(1, 1.2f, point.y));
    if (point.y > 0.98f)
        return;

    int legs = (int)(235 * ramp(0.98f, 0.6f, point.y));
    int left = (int)((float)legs * ramp(-0.09f, 0.09f, point.x));
    sketch->binding = (joint_binding){{PELVIS, THIGH, THIGH + LIMB_JOINTS},
                                      {(uint8_t)(255 - legs), (uint8_t)left, (uint8_t)(legs - left)}};
}

static void bind_arm(model_sketch *sketch, vec3s point, int limbs)
{
    sketch_bind(sketch, UPPER_ARM + limbs, FOREARM + limbs, ramp(1.16f, 1.02f, point.y));
}

static void bind_leg(model_sketch *sketch, vec3s point, int limbs)
{
    if (point.y > 0.3f)
        sketch_bind(sketch, THIGH + limbs, SHIN + limbs, ramp(0.56f, 0.42f, point.y));
    else
        sketch_bind(sketch, SHIN + limbs, FOOT + limbs, ramp(0.15f, 0.07f, point.y));
}

static const hoop bodice[] = {
    {1, 0.125f, 0.095f, 0, 0.002f},          {1.1f, 0.125f, 0.095f, 0.003f, 0.006f},
    {1.24f, 0.145f, 0.112f, 0.012f, 0.004f}, {1.35f, 0.16f, 0.085f, -0.005f, 0.002f},
    {1.405f, 0.115f, 0.066f, -0.014f, 0},    {1.44f, 0.052f, 0.05f, -0.016f, 0},
};

// It comes round the neck, and crosses to the other side of the sash.
static void draw_lapel(model_sketch *sketch, float side, float out_m)
{
    const int rows = 40;
    for (int row = 0; row < rows; row++) {
        float up = glm_lerp(side > 0 ? 0 : 0.47f, 1, share_of(row, rows - 1)); // The left one laps over the right.
        for (int column = 0; column < 4; column++) {
            float across = side * (share_of(column, 3) - 0.5f);
            hoop at = hoop_at(bodice, LENGTH_OF(bodice), fminf(0.6f + 4.2f * up - 0.4f * across * up, 5));
            vec3s point = hoop_point(at, side * (0.36f * up - 0.17f + 0.06f * across), column % 3 ? out_m : 0);
            bind_trunk(sketch, point, 0);
            sketch_point(sketch, point, 0.04f * across, -at.y, indigo);
        }
    }
    sketch_stitch(sketch, 4, rows);
}

// A cord is knotted round the sash, and its ends hang down to tassels.
static void draw_cord(model_sketch *sketch)
{
    enum {
        RINGS = 33
    };
    const hoop waist = {1.05f, 0.135f, 0.107f, .z = 0};
    sketch->tint = times(crimson, 1.5f);
    for (int strand = 0; strand < 3; strand++) {
        solid_ring rings[RINGS];
        for (int i = 0; i < RINGS; i++) {
            float along = share_of(i, RINGS - 1);
            hoop skirt = {waist.y - (0.2f + 0.07f * (float)strand) * along, 0.135f + 0.075f * along,
                          0.112f + 0.06f * sqrtf(along), .z = 0};
            rings[i] = (solid_ring){strand ? hoop_point(skirt, 0.07f + 0.018f * (float)strand * along, 0)
                                           : hoop_point(waist, along, 0.002f),
                                    strand && along > 0.75f ? 0.014f * along : 0.005f};
        }
        sketch_bind(sketch, PELVIS, PELVIS, 0);
        solid_tube(sketch, rings, RINGS, 8);
    }
}

static void draw_robe(model_sketch *sketch)
{
    static const hoop skirt[] = {
        {0.3f, 0.25f, 0.2f, 0, 0.036f},         {0.36f, 0.243f, 0.193f, 0, 0.035f}, {0.65f, 0.205f, 0.155f, 0, 0.03f},
        {0.9f, 0.168f, 0.122f, -0.005f, 0.02f}, {1.02f, 0.125f, 0.095f, 0, 0.003f},
    };
    static const hoop sash[] = {
        {0.99f, 0.13f, 0.1f, 0, 0},          {1.003f, 0.139f, 0.109f, 0, 0}, {1.05f, 0.133f, 0.105f, 0, 0.002f},
        {1.095f, 0.136f, 0.107f, 0.003f, 0}, {1.105f, 0.12f, 0.09f, 0, 0},
    };
    static const hoop sleeve[] = {
        {0.875f, 0.052f, 0.085f, -0.05f, 0.006f}, {0.925f, 0.056f, 0.085f, -0.045f, 0.009f},
        {1.08f, 0.053f, 0.064f, -0.02f, 0.01f},   {1.25f, 0.048f, 0.054f, -0.01f, 0.006f},
        {1.35f, 0.042f, 0.048f, -0.01f, 0},       {1.385f, 0, 0, -0.01f, 0},
    };
    static const hoop trouser[] = {
        {0.24f, 0.04f, 0.044f, 0, 0},
        {0.3f, 0.06f, 0.064f, 0, 0.01f},
        {0.48f, 0.062f, 0.066f, 0, 0.008f},
        {0.85f, 0.06f, 0.07f, 0, 0},
    };
    static const hoop boot[] = {
        {0, 0.042f, 0.118f, 0.052f, 0},   {0.02f, 0.045f, 0.122f, 0.054f, 0},       {0.055f, 0.04f, 0.1f, 0.038f, 0},
        {0.1f, 0.035f, 0.05f, 0, 0.003f}, {0.18f, 0.042f, 0.048f, -0.004f, 0.003f}, {0.27f, 0.05f, 0.056f, -0.004f, 0},
    };

    draw_garment(sketch, (garment){bodice, LENGTH_OF(bodice), robe, robe, .bind = bind_trunk});
    draw_garment(sketch, (garment){skirt, LENGTH_OF(skirt), robe, indigo, .bind = bind_trunk});
    draw_garment(sketch, (garment){sash, LENGTH_OF(sash), indigo, gold, .bind = bind_trunk});
    for (int side = 0; side < 2; side++) {
        draw_lapel(sketch, side ? -1 : 1, side ? 0.007f : 0.011f);
        draw_garment(sketch, (garment){sleeve, LENGTH_OF(sleeve), robe, indigo, side, bind_arm, HAND});
        draw_garment(sketch, (garment){trouser, LENGTH_OF(trouser), indigo, indigo, side, bind_leg, FOOT});
        draw_garment(sketch, (garment){boot, LENGTH_OF(boot), grey(0.02f), grey(0.5f), side, bind_leg, FOOT});
    }
}

// It is cut full and pleated, so that it falls into folds. Its rows are evenly spaced below the shoulders.
static void draw_cloak(model_sketch *sketch)
{
    static const hoop outline[] = {
        {0.2f, 0.46f, 0.4f, -0.04f, 0.03f},       {0.4f, 0.43f, 0.365f, -0.04f, 0.028f},
        {0.6f, 0.4f, 0.33f, -0.035f, 0.025f},     {0.8f, 0.365f, 0.285f, -0.03f, 0.02f},
        {1, 0.33f, 0.235f, -0.02f, 0.016f},       {1.19f, 0.285f, 0.18f, -0.01f, 0.011f},
        {1.36f, 0.226f, 0.118f, -0.008f, 0.005f}, {1.452f, 0.062f, 0.06f, -0.016f, 0},
    };
    sketch_bind(sketch, CHEST, CHEST, 0);
    for (int row = 0; row < CLOAK_ROWS; row++) {
        float up = share_of(row, CLOAK_ROWS - 1);
        hoop at = hoop_at(outline, LENGTH_OF(outline), up * (LENGTH_OF(outline) - 1));
        at.y += 0.014f * sinf(PI * ramp(0.84f, 1, up));
        float opening = 0.03f + 0.135f * ramp(1.05f, 0.62f, up);
        for (int column = 0; column < CLOAK_COLUMNS; column++) {
            float u = share_of(column, CLOAK_COLUMNS - 1);
            float pleat = cosf(TAU * 9 * u + 1.5f * sinf(TAU * 2 * u));
            sketch_point(sketch, hoop_point(at, glm_lerp(opening, 1 - opening, u), at.folds_m * pleat), u, 1 - up,
                         grey(1));
        }
    }
    sketch_stitch(sketch, CLOAK_COLUMNS, CLOAK_ROWS);
}

// A roll of pelt, which lies round her neck and meets on her breast.
static void draw_collar(model_sketch *sketch)
{
    enum {
        RINGS = 41,
        SIDES = 12
    };
    sketch_bind(sketch, CHEST, CHEST, 0);
    solid_ring rings[RINGS];
    for (int i = 0; i < RINGS; i++) {
        float angle = TAU * glm_lerp(0.005f, 0.995f, share_of(i, RINGS - 1));
        float ahead = powf(0.5f + 0.5f * cosf(angle), 2);
        vec3s centre =
            xyz(0.092f * sinf(angle), 1.447f - 0.045f * ahead, 0.078f * cosf(angle) - 0.014f + 0.022f * ahead);
        rings[i] = (solid_ring){centre, 0.03f * powf(fabsf(sinf(PI * share_of(i, RINGS - 1))), 0.3f)};
    }
    solid_tube(sketch, rings, RINGS, SIDES);
}

// A shallow cone on ribs, tipped back from her face.
static void draw_hat(model_sketch *sketch)
{
    static const vec2s outline[] = {{{0, 0.118f}},       {{0.1f, 0.066f}},   {{0.255f, -0.004f}}, {{0.262f, -0.008f}},
                                    {{0.268f, -0.002f}}, {{0.262f, 0.006f}}, {{0.255f, 0.004f}},  {{0.1f, 0.074f}},
                                    {{0.02f, 0.124f}},   {{0, 0.14f}}};
    const int ribs = 20;
    uint32_t first = sketch->layer->vertex_count;
    sketch_bind(sketch, HEAD, HEAD, 0);
    solid_turned(sketch, grey(0), outline, LENGTH_OF(outline), 3 * ribs);
    sketch->tint = grey(0.5f);
    for (int rib = 0; rib < 2 * ribs; rib++) {
        vec3s out = compass(TAU * share_of(rib / 2, ribs));
        float lift_m = rib % 2 ? 0.005f : -0.005f;
        solid_rod(sketch, plus(times(out, 0.1f), xyz(0, 0.07f + lift_m, 0)), plus(times(out, 0.26f), xyz(0, lift_m, 0)),
                  0.002f, 4);
    }

    versors tip = turn_of(xyz(-17, 0, 3));
    for (sketch_vertex *vertex = sketch->layer->vertices + first;
         vertex < sketch->layer->vertices + sketch->layer->vertex_count; vertex++) {
        vertex->position = plus(glms_quat_rotatev(tip, vertex->position), xyz(0, EYE_LEVEL_M + 0.05f, 0.002f));
        vertex->normal = glms_quat_rotatev(tip, vertex->normal);
    }
}

void garb_draw(model_sketch *sketch)
{
    demo_stage *stage = sketch->stage;
    const ql_material_desc wool = {.double_sided = true, .specular = 0.3f, .sheen.color = {0.2f, 0.04f, 0.03f}};
    const ql_material_desc silk = {.double_sided = true, .sheen.color = {0.05f, 0.05f, 0.06f}};
    surface_look cloak = paint_surface(stage, &(paint_desc){paint_cloak, 1024, 1024, 1.6f, .clamp = true}, wool);
    sketch_use(sketch, (surface_look){cloak.material, 1}, grey(1));
    draw_cloak(sketch);

    sketch_use(sketch, (surface_look){stage_material(stage, &(ql_material_desc){.roughness = 1}), 1},
               xyz(0.8f, 0.76f, 0.68f));
    draw_collar(sketch);

    sketch_use(sketch, paint_surface(stage, &(paint_desc){paint_damask, 256, 256, .reach_m = 0.25f}, silk), grey(1));
    draw_robe(sketch);
    draw_cord(sketch);

    sketch_use(sketch,
               paint_surface(stage, &(paint_desc){paint_wicker, 128, 128, .reach_m = 0.1f}, (ql_material_desc){0}),
               grey(1));
    draw_hat(sketch);
}
