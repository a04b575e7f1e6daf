// Lengths are in radii of the skull.
#include "showcase/folk/beast_head.h"

#include "showcase/folk/eye.h"
#include "showcase/kit/solids.h"

static const vec3s liner = {{0.012f, 0.009f, 0.008f}};

static vec3s on_side(vec3s point, int side)
{
    return xyz(side ? -point.x : point.x, point.y, point.z);
}

static void sculpt_skull(const beast_breed *breed, clay_model *clay, vec3s color)
{
    const beast_face *face = &breed->face;
    float fur = 0.75f * breed->face_fur;
    float tip = face->snout_radius;
    vec3s muzzle = color_or(breed->colors.muzzle, color);
    clay_add(clay, (clay_lump){xyz(0, 0, -0.2f), xyz(0, 0, 0.08f), xy(0.95f, 0.9f), 0.3f, color, 1.4f * fur,
                               .squash = xyz(0, 0.1f, 0)});
    clay_add_pair(clay, (clay_lump){xyz(0.35f, -0.36f, 0.25f), xyz(face->cheeks, -0.4f, -0.15f), xy(0.46f, 0.36f),
                                    0.25f, color, .fur = 2.6f * fur});
    clay_add_pair(
        clay, (clay_lump){xyz(0.3f, 0.32f, 0.56f), xyz(0.5f, 0.34f, 0.44f), xy(0.22f, 0.2f), 0.2f, color, .fur = fur});

    // The bridge, the upper lips and the jaw.
    clay_add(clay, (clay_lump){xyz(0, -0.16f, 0.55f), face->snout, xy(0.3f + 0.4f * tip, tip), 0.25f, color,
                               .fur = 0.7f * fur});
    clay_add_pair(clay, (clay_lump){xyz(0.2f, -0.42f, 0.6f), plus(face->snout, xyz(0.45f * tip, -0.35f * tip, -0.05f)),
                                    xy(0.3f, 0.78f * tip), 0.08f, muzzle, .fur = 0.7f * fur});
    clay_add(clay, (clay_lump){xyz(0, -0.6f, 0.3f), plus(face->snout, xyz(0, -1.1f * tip, -0.16f)),
                               xy(0.34f, 0.62f * tip), 0.06f, muzzle, .fur = fur});
    if (face->has_horns) // And so a beard.
        clay_add(clay, (clay_lump){plus(face->snout, xyz(0, -0.5f, -0.5f)), plus(face->snout, xyz(0, -1, -0.65f)),
                                   xy(0.16f, 0.08f), 0.1f, muzzle, 0.8f, .flow = xy(0, 0.1f)});
}

static void sculpt_ear(const beast_breed *breed, clay_model *clay, int side, vec3s color)
{
    const beast_face *face = &breed->face;
    vec3s root = on_side(face->ear_root, side);
    vec3s tip = on_side(face->ear_tip, side);
    const vec3s points[] = {root, blend(root, tip, 0.5f), tip};
    vec3s opening = unit(on_side(xyz(0.4f, 0, 1), side));
    clay->joint = BEAST_LEFT_EAR + side;
    for (int pass = 0; pass < 4; pass++) {
        int half = pass % 2;
        clay_lump lump = {points[half],
                          points[half + 1],
                          xy(face->ear_radii.raw[half], face->ear_radii.raw[half + 1]),
                          half ? 0.02f : 0.1f,
                          color_or(breed->colors.ears, color),
                          0.6f * breed->face_fur,
                          .squash = times(opening, 0.9f)};
        if (pass >= 2) {
            lump.from = plus(half ? lump.from : blend(root, tip, 0.25f), times(opening, 0.48f * lump.radii.x));
            lump.to = plus(half ? blend(root, tip, 0.9f) : lump.to, times(opening, 0.55f * lump.radii.y));
            lump.radii = glms_vec2_scale(lump.radii, 0.68f);
            lump.melt = 0.04f;
            lump.color = breed->colors.inner_ears;
            lump.kind = LUMP_CARVES;
        }
        clay_add(clay, lump);
    }
    clay->joint = BEAST_HEAD;
}

static void dye_pair(clay_model *clay, vec3s from, vec3s to, vec2s radii, vec3s color)
{
    if (color.x > 0)
        clay_add_pair(clay, (clay_lump){from, to, radii, 0.04f + 0.12f * radii.x, color, .kind = LUMP_DYES});
}

static vec3s skull_point(const clay_model *clay, float x, float y, float z)
{
    return clay_exit(clay, grey(0), xyz(x, y, z));
}

static void mark_face(const beast_breed *breed, clay_model *clay, vec3s eye)
{
    const beast_markings *colors = &breed->colors;
    const beast_face *face = &breed->face;
    dye_pair(clay, xyz(0.4f, -0.62f, 0.55f), xyz(face->cheeks + 0.1f, -0.58f, 0.1f), xy(0.42f, 0.46f), colors->cheeks);
    vec3s brow = skull_point(clay, 0.3f, 0.5f, 0.85f);
    dye_pair(clay, brow, plus(brow, xyz(0.08f, 0.03f, -0.03f)), xy(0.11f, 0.1f), colors->brows);
    float patch = colors->patch_radius;
    dye_pair(clay, eye, skull_point(clay, face->eye_way.x + 0.15f, face->eye_way.y - 0.1f / (patch + 0.1f), 0.85f),
             xy(0.9f * patch, patch), colors->patches);
    if (colors->muzzle.x > 0 && face->snout.z < 1.2f)
        dye_pair(clay, face->snout, minus(face->snout, xyz(0, 0.2f, 0)), xy(1.4f * face->snout_radius, 0.36f),
                 colors->muzzle);

    // A tabby's lines run up its brow, and back from its eyes.
    for (int line = 0; line < 2 && colors->stripes > 0; line++) {
        float step = (float)line;
        vec3s ink = times(colors->coat, 0.15f);
        dye_pair(clay, skull_point(clay, 0.09f + 0.17f * step, 0.45f, 0.9f),
                 skull_point(clay, 0.12f + 0.25f * step, 1, 0.3f), xy(0.05f, 0.08f), ink);
        dye_pair(clay, skull_point(clay, 0.7f, -0.3f * step, 0.7f), skull_point(clay, 1, -0.1f - 0.3f * step, 0.2f),
                 xy(0.05f, 0.08f), ink);
    }

    // The mouth runs down from the nose, and back under each lip.
    float tip = face->snout_radius;
    vec3s last = clay_exit(clay, face->snout, xyz(0, -0.2f, 1));
    const vec3s ways[] = {xyz(0, -0.9f, 0.85f), xyz(0.6f, -1, 0.3f), xyz(0.95f, -0.9f, -0.7f)};
    for (int i = 0; i < LENGTH_OF(ways); i++) {
        vec3s next = clay_exit(clay, face->snout, ways[i]);
        float radius = 0.025f + 0.04f * tip;
        clay_add_pair(clay,
                      (clay_lump){last, next, xy(radius, radius), 0.03f, times(colors->nose, 0.5f), .kind = LUMP_DYES});
        last = next;
    }
    clay_add(clay,
             (clay_lump){face->snout, face->snout, xy(2 * tip, 0), 0.2f, .fur = 0.4f * breed->face_fur, LUMP_TRIMS});
}

// `surface` is the left one's place on the skull. The ball is sunk there, under a lid that slants up and outward.
static void set_eyes(const beast_kit *kit, const beast_breed *breed, clay_model *clay, model_sketch *sketch,
                     vec3s surface)
{
    const beast_face *face = &breed->face;
    float radius = face->eye_radius;
    vec3s out = unit(face->eye_way);
    vec3s centre = minus(surface, times(out, 0.5f * radius));
    vec3s across = times(unit(xyz(out.z, face->slant, -out.x)), radius);
    vec3s lid = plus(centre, plus(xyz(0, 1.02f * radius, 0), times(out, 0.1f * radius)));
    vec3s color = clay_skin_at(clay, clay_point(clay, lid)).color;
    clay_add_pair(clay, (clay_lump){minus(lid, times(across, 0.6f)), plus(lid, times(across, 0.6f)),
                                    xy(0.4f * radius, 0.36f * radius), 0.4f * radius, color, .fur = breed->face_fur});
    clay_add_pair(
        clay, (clay_lump){surface, surface, xy(2.4f * radius, 0), radius, .fur = 0.6f * breed->face_fur, LUMP_TRIMS});
    clay_add_pair(clay, (clay_lump){surface, surface, xy(1.3f * radius, 0), 0.4f * radius, .kind = LUMP_TRIMS});
    clay_add_pair(clay, (clay_lump){minus(surface, times(across, 0.65f)), plus(surface, times(across, 0.4f)),
                                    xy(0.75f * radius, 0.85f * radius), 0.25f * radius, liner, .kind = LUMP_DYES});

    sketch_use(sketch, kit->eye, grey(1));
    for (int side = 0; side < 2; side++) {
        vec3s gaze = glms_quat_rotatev(clay->turn, on_side(plus(xyz(out.x, 0, out.z), xyz(0, 0, 0.9f)), side));
        eye_draw(sketch, &(eye_plan){clay_point(clay, on_side(centre, side)), gaze, radius * clay->scale, 1.05f,
                                     face->pupil, breed->colors.iris, liner});
    }
}

static void draw_nose(const beast_breed *breed, const clay_model *head, model_sketch *sketch)
{
    float radius = breed->face.nose_radius;
    vec3s color = breed->colors.nose;
    vec3s tip = clay_exit(head, breed->face.snout, xyz(0, 0.3f, 1));
    clay_model nose = {clay_point(head, tip), head->turn, radius * head->scale, .joint = BEAST_HEAD};
    clay_add(&nose, (clay_lump){xyz(-0.45f, 0.1f, -0.25f), xyz(0.45f, 0.1f, -0.25f), xy(0.56f, 0.56f), .color = color});
    clay_add(&nose, (clay_lump){xyz(0, 0.1f, -0.3f), xyz(0, -0.55f, -0.1f), xy(0.62f, 0.28f), 0.3f, .color = color});
    clay_add_pair(&nose, (clay_lump){xyz(0.42f, -0.05f, 0.3f), xyz(0.8f, 0.05f, 0.1f), xy(0.22f, 0.1f), 0.1f,
                                     times(color, 0.1f), .kind = LUMP_CARVES});
    clay_draw(&nose, sketch, 0.12f * nose.scale);
}

static void draw_whiskers(const beast_face *face, const clay_model *clay, model_sketch *sketch)
{
    const int count = 6;
    for (int i = 0; i < 2 * count; i++) {
        float fan = share_of(i / 2, count - 1);
        vec3s root = plus(face->snout, xyz(face->snout_radius, -0.03f - 0.1f * fan, -0.05f));
        solid_ring rings[6];
        for (int ring = 0; ring < LENGTH_OF(rings); ring++) {
            float out = share_of(ring, LENGTH_OF(rings) - 1);
            vec3s way = xyz(1, 0.25f - 0.5f * fan - 0.25f * out, 0.25f * sinf(9 * fan) - 0.15f * out);
            rings[ring] = (solid_ring){clay_point(clay, on_side(plus(root, times(way, out * face->whiskers)), i % 2)),
                                       0.00022f * (1.2f - out)};
        }
        solid_tube(sketch, rings, LENGTH_OF(rings), 3);
    }
}

static void draw_horns(const clay_model *clay, model_sketch *sketch)
{
    const vec3s path[] = {xyz(0.32f, 0.6f, 0.1f), xyz(0.4f, 1.9f, 0), xyz(0.7f, 2.5f, -0.9f), xyz(1.3f, 2.2f, -1.8f)};
    for (int side = 0; side < 2; side++) {
        solid_ring rings[48];
        for (int ring = 0; ring < LENGTH_OF(rings); ring++) {
            float along = share_of(ring, LENGTH_OF(rings) - 1);
            float ridge = ring % 3 ? 1 : 1.12f;
            rings[ring] = (solid_ring){clay_point(clay, on_side(curve_at(path, along), side)),
                                       0.26f * clay->scale * ridge * powf(1 - along, 0.7f)};
        }
        solid_tube(sketch, rings, LENGTH_OF(rings), 12);
    }
}

void beast_head_sculpt(const beast_kit *kit, const beast_breed *breed, clay_model *clay, model_sketch *sketch)
{
    const beast_face *face = &breed->face;
    vec3s color = color_or(breed->colors.face, breed->colors.coat);
    clay->joint = BEAST_HEAD;
    clay->crown = clay_point(clay, plus(face->snout, xyz(0, 0, face->snout_radius)));
    sketch_bind(sketch, BEAST_HEAD, BEAST_HEAD, 0);
    sculpt_skull(breed, clay, color);

    vec3s eye = clay_exit(clay, grey(0), face->eye_way);
    mark_face(breed, clay, eye);
    sculpt_ear(breed, clay, 0, color);
    sculpt_ear(breed, clay, 1, color);
    set_eyes(kit, breed, clay, sketch, eye);

    sketch_use(sketch, kit->horn, grey(1));
    draw_nose(breed, clay, sketch);
    sketch->tint = face->has_horns ? xyz(0.2f, 0.15f, 0.1f) : grey(0.7f);
    if (face->whiskers > 0)
        draw_whiskers(face, clay, sketch);
    if (face->has_horns)
        draw_horns(clay, sketch);
}
