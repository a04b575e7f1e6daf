// Lengths are in centimetres.
#include "showcase/folk/flesh.h"

#include "showcase/folk/eye.h"
#include "showcase/folk/gait.h"
#include "showcase/kit/clay.h"
#include "showcase/kit/solids.h"

static const vec3s skin = {{0.6f, 0.41f, 0.32f}};
static const vec3s lips = {{0.48f, 0.17f, 0.14f}};
static const vec3s ink = {{0.012f, 0.009f, 0.008f}};
static const vec3s eyeball = {{3, 0, 6.25f}};
static const float eyeball_radius = 1.55f;

static void add_flesh(clay_model *clay, vec3s from, vec3s to, vec2s radii, float melt)
{
    const clay_lump lump = {from, to, radii, melt, .color = skin};
    if (from.x == 0 && to.x == 0)
        clay_add(clay, lump);
    else
        clay_add_pair(clay, lump);
}

static void dye(clay_model *clay, vec3s from, vec3s to, vec2s radii, float edge, vec3s color)
{
    clay_add_pair(clay, (clay_lump){from, to, radii, edge, color, .kind = LUMP_DYES});
}

static vec3s on_face(const clay_model *clay, float x, float y)
{
    return clay_exit(clay, xyz(x, y, 4), xyz(0, 0, 1));
}

static void sculpt_skull(clay_model *clay)
{
    clay->joint = CHEST;
    add_flesh(clay, xyz(0.1f, -17.5f, -1), xyz(4, -18.5f, -1.5f), xy(5, 3.6f), 1);
    clay->joint = NECK;
    add_flesh(clay, xyz(0, -14, -1.5f), xyz(0, -7, -0.6f), xy(3.8f, 3.7f), 2);
    clay->joint = HEAD;
    add_flesh(clay, xyz(0, 2.6f, -2), xyz(0, 2.4f, 1.3f), xy(7.3f, 6.9f), 1.2f);
    add_flesh(clay, xyz(0, -1.4f, 1.4f), xyz(0, -4.5f, 3.5f), xy(6.6f, 4.7f), 1.5f);
    add_flesh(clay, xyz(3.1f, -4, 1.9f), xyz(0.4f, -7.4f, 5.6f), xy(2.8f, 1.7f), 2.2f); // The jaw.
    add_flesh(clay, xyz(3.3f, -2.2f, 4.4f), xyz(2.9f, -3, 5.3f), xy(2.4f, 2.4f), 1.6f); // The cheeks.
    clay_add_pair(clay, (clay_lump){xyz(2.5f, 0.1f, 9.3f), xyz(4.4f, 0.2f, 8.5f), xy(1.4f, 1.3f), 1.3f, skin,
                                    .kind = LUMP_CARVES});
    clay_add_pair(clay, (clay_lump){xyz(7, -0.2f, -0.9f), xyz(6.6f, -2.4f, -0.2f), xy(1.5f, 0.9f), 0.4f, skin,
                                    .squash = xyz(1.6f, 0, 0.5f)});
}

// A point of the left eye's lids, from -1 at its inner corner to 1 at the outer. `open` is 1 on the upper lid's edge.
static vec3s on_lid(float across, float open, float radius)
{
    float rise = 0.09f * across + (1 - across * across) * 0.27f * open;
    return plus(eyeball, times(unit(xyz(sinf(0.12f + 1.02f * across), rise, cosf(0.12f + 1.02f * across))), radius));
}

// The lids are a shell round the ball, with an almond cut in it.
static void sculpt_eyes(clay_model *clay)
{
    const int links = 6;
    const float shell = eyeball_radius + 0.17f;
    add_flesh(clay, eyeball, eyeball, xy(shell, shell), 0.9f);
    for (int i = 0; i < links; i++) {
        vec2s across = xy(2 * share_of(i, links) - 1, 2 * share_of(i + 1, links) - 1);
        vec2s widths = xy(0.07f + 0.37f * (1 - across.x * across.x), 0.07f + 0.37f * (1 - across.y * across.y));
        clay_add_pair(clay, (clay_lump){on_lid(across.x, 0, shell), on_lid(across.y, 0, shell), widths, 0.04f,
                                        xyz(0.4f, 0.18f, 0.14f), .kind = LUMP_CARVES});
    }
}

// Each is a thin tube, which keeps its line when the face is simplified.
static void draw_lashes_and_brows(model_sketch *sketch, const clay_model *head)
{
    enum {
        RINGS = 12
    };
    sketch_use(sketch,
               (surface_look){stage_material(sketch->stage, &(ql_material_desc){.roughness = 1, .specular = 0.1f}), 1},
               times(ink, 1.5f));
    for (int stroke = 0; stroke < 4; stroke++) {
        bool is_brow = stroke >= 2;
        solid_ring rings[RINGS];
        for (int i = 0; i < RINGS; i++) {
            float out = share_of(i, RINGS - 1);
            vec3s at = is_brow ? minus(on_face(head, 1.5f + 3.6f * out, 2 + 0.45f * sinf(3.6f * out)), xyz(0, 0, 0.08f))
                               : plus(on_lid(fminf(2.2f * out - 1, 1), 1, eyeball_radius + 0.16f),
                                      times(xyz(0.45f, 0.22f, 0), ramp(0.85f, 1, out)));
            at.x *= stroke % 2 ? -1 : 1;
            float fullness = sqrtf(fabsf(sinf(PI * powf(out, is_brow ? 0.6f : 1.5f))));
            rings[i] = (solid_ring){clay_point(head, at), (is_brow ? 0.16f : 0.17f) * fullness * head->scale};
        }
        solid_tube(sketch, rings, RINGS, 6);
    }
}

static void sculpt_features(clay_model *clay)
{
    add_flesh(clay, xyz(0, 0, 7.6f), xyz(0, -2.9f, 8.9f), xy(0.45f, 0.78f), 1);
    add_flesh(clay, xyz(0.4f, -3, 8.5f), xyz(0.9f, -3.25f, 8.1f), xy(0.55f, 0.55f), 0.4f);
    dye(clay, xyz(0.55f, -3.8f, 8.7f), xyz(0.8f, -3.8f, 8.4f), xy(0.18f, 0.18f), 0.12f, times(lips, 0.4f));
    dye(clay, xyz(3.8f, -2.7f, 7.5f), xyz(4.8f, -2.1f, 6.4f), xy(1, 1), 1.9f, xyz(0.66f, 0.33f, 0.27f));

    dye(clay, xyz(2.2f, 0.7f, 7.8f), xyz(4.3f, 0.8f, 7.1f), xy(0.45f, 0.55f), 0.8f,
        xyz(0.42f, 0.23f, 0.18f)); // The lids.

    clay_add_pair(
        clay, (clay_lump){xyz(0.4f, -5.1f, 8.12f), xyz(2.1f, -4.85f, 7.6f), xy(0.42f, 0.14f), 0.16f, .color = lips});
    clay_add_pair(clay,
                  (clay_lump){xyz(0.1f, -5.8f, 7.95f), xyz(1.85f, -5.15f, 7.6f), xy(0.5f, 0.2f), 0.12f, .color = lips});
    dye(clay, on_face(clay, 0, -5.45f), on_face(clay, 1.2f, -5.3f), xy(0.1f, 0.1f), 0.16f, times(lips, 0.25f));
    dye(clay, on_face(clay, 1.2f, -5.3f), on_face(clay, 2.15f, -4.8f), xy(0.1f, 0.06f), 0.16f, times(lips, 0.25f));

    // The scalp, under the cards.
    dye(clay, xyz(0, 8, -0.4f), xyz(0, 0, -5), xy(8.6f, 8.2f), 0.4f, ink);
}

// It hangs from the wrist, with its palm to the thigh.
static void draw_hand(model_sketch *sketch, int side)
{
    float inward = side ? 1 : -1;
    clay_model clay = {.joint = FOREARM + side * LIMB_JOINTS};
    clay_enter(&clay, traveller_rig.joints[HAND + side * LIMB_JOINTS].position, grey(0), 0.01f);
    clay_add(&clay,
             (clay_lump){xyz(0.5f * inward, 7, 0), grey(0), xy(2.9f, 2.4f), .color = skin, .squash = xyz(0.3f, 0, 0)});
    clay.joint++;
    clay_add(&clay,
             (clay_lump){xyz(0, -2.5f, 0), xyz(0, -5.8f, 0), xy(2.9f, 3.5f), 1, skin, .squash = xyz(1.5f, 0, 0)});

    // The thumb is last.
    const float lengths[] = {5.8f, 7.2f, 7.8f, 7, 6.2f};
    for (int finger = 0; finger < LENGTH_OF(lengths); finger++) {
        bool is_thumb = finger == 4;
        vec3s knuckle = is_thumb ? xyz(0.8f * inward, -3, 2.2f) : xyz(0, -7.8f, 1.75f * (float)finger - 2.6f);
        for (int bone = 0; bone < 3; bone++) {
            float curl = 0.2f + (0.42f - 0.06f * (float)finger) * (float)bone;
            vec3s way = xyz(inward * sinf(curl), -cosf(curl), is_thumb ? 0.7f - 0.3f * (float)bone : 0);
            vec3s next = plus(knuckle, times(way, lengths[finger] / 3));
            float radius = (is_thumb ? 1.15f : 0.86f) - 0.09f * (float)bone;
            clay_add(&clay, (clay_lump){knuckle, next, xy(radius, radius - 0.09f), bone ? 0.05f : 0.5f, .color = skin});
            knuckle = next;
        }
    }
    clay_draw(&clay, sketch, 0.003f);
}

void flesh_draw(model_sketch *sketch)
{
    const ql_material_desc living = {.roughness = 0.5f, .ior = 1.4f, .subsurface.strength = 1};
    sketch_use(sketch, (surface_look){stage_material(sketch->stage, &living), 1}, grey(1));
    draw_hand(sketch, 0);
    draw_hand(sketch, 1);

    clay_model head = {0};
    clay_enter(&head, xyz(0, EYE_LEVEL_M, 0), grey(0), HEAD_CM);
    sculpt_skull(&head);
    sculpt_eyes(&head);
    sculpt_features(&head);
    clay_draw(&head, sketch, 0.0018f);

    sketch_bind(sketch, HEAD, HEAD, 0);
    draw_lashes_and_brows(sketch, &head);
    sketch_use(sketch, eye_look(sketch->stage), grey(1));
    for (int side = -1; side <= 1; side += 2)
        eye_draw(sketch, &(eye_plan){clay_point(&head, xyz((float)side * eyeball.x, eyeball.y, eyeball.z)),
                                     xyz(-0.08f, -0.1f, 1), eyeball_radius * head.scale, 0.53f, 0.45f,
                                     xyz(0.06f, 0.025f, 0.01f), xyz(0.6f, 0.55f, 0.5f)});
}
