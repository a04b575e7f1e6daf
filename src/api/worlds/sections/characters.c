// The forms of what an object may have as a character.
#include "api/worlds/sections/objects.h"

#define SHARE RANGE(0, 1)
#define DATA .kind = QL_TEXTURE_DATA

#define FIELDS_OF ql_play_desc
static const field play_fields[] = {
    FIELD(clip, "Its name, or else its number. Default: the first."),
    FIELD(model, "That has the clip. Default: the object's own."),
    FIELD(layer, "Each lies over those before it.", RANGE(0, QL_ANIMATION_LAYERS - 1)),
    FIELD(speed, "0 holds it still.", FROM_ZERO, .fallback = 1),
    FIELD(reverse, "It runs backward."),
    FIELD(start_s, "Where in the clip it is when the file is loaded."),
    FIELD(once, "It holds its last pose, and does not loop."),
    FIELD(weight, "Over the layers under it.", RANGE(0, 1), .fallback = 1),
    FIELD(additive, "It adds how far it is from its own first pose."),
    FIELD(mask, "It moves only this node, and those under it."),
    FIELD(root, "A node whose travel in x and z is taken out of the pose."),
    FIELD_LIST(marks_s, mark_count, ITEMS(float), "Times in the clip that give the host events."),
};
const record_form play_form = RECORD_FORM("play", "A clip that an object plays.", play_fields, .shorthand = "clip");
#undef FIELDS_OF

#define FIELDS_OF ql_fur_desc
static const field fur_fields[] = {
    FIELD(length_m, "Default: a fortieth of the object's size.", ABOVE_ZERO),
    FIELD(thickness_m, "Of a hair at its root. Default: a 300th of its length.", ABOVE_ZERO),
    FIELD(density, "1 hides the skin.", RANGE(0, 4), .fallback = 1),
    FIELD(clumping, "How far the tips of a tuft draw together.", SHARE, .fallback = 0.5f),
    FIELD(messiness, "How far locks and hairs stray.", SHARE, .fallback = 0.3f),
    FIELD(droop, "Under its own weight.", SHARE, .fallback = 0.2f),
    FIELD(flexibility, "To the wind, and to the object's motion.", RANGE(0, 4), .fallback = 1),
    FIELD(roughness, "Of its highlights.", SHARE, .fallback = 0.45f),
    FIELD(comb, "The way that it lies, along the mesh's axes. A length of 1 lays it nearly flat."),
    FIELD(root_tint, "Multiplies the surface's colour. Default: white.", FROM_ZERO, .fallback = VARIES),
    FIELD(tip_tint, "The same.", FROM_ZERO, .fallback = VARIES),
    FIELD(only, "It grows only on the parts that have this material."),
    FIELD(length_texture, "Red.", DATA),
    FIELD(density_texture, "Red.", DATA),
    FIELD(comb_texture, "Red and green run from -1 to 1, toward larger u and smaller v.", DATA),
};
const record_form fur_form =
    RECORD_FORM("fur", "Hairs that have the colour of the surface at their roots.", fur_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_capsule
static const field capsule_fields[] = {
    FIELD(radius_m, "Round the line between its ends.", REQUIRED, ABOVE_ZERO),
    FIELD(from_node, "That one end goes with. Default: the body itself."),
    FIELD(from, "That end, in the node's space."),
    FIELD(to_node, "Default: the same."),
    FIELD(to, "The other end."),
};
static const record_form capsule_form = RECORD_FORM("capsule", "A limb that cloth cannot enter.", capsule_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_cloth_desc
static const field cloth_fields[] = {
    FIELD(only, "Only the parts that have this material are cloth."),
    FIELD_LIST(pins, pin_count, RECORDS(ql_bounds, &bounds_form), "In the mesh's space. Default: its top edge."),
    FIELD(pins_red, "Vertices whose colour is over half red are pinned."),
    FIELD(kg_per_m2, "Silk is 0.06, and felt 1.", RANGE(0.01, 100), .fallback = 0.3f),
    FIELD(stiffness, "Against bending.", SHARE, .fallback = 0.3f),
    FIELD(stretch, "The share by which it may grow.", SHARE),
    FIELD(drag, "How much the air holds it.", RANGE(0, 10), .fallback = 1),
    FIELD(body, "That the capsules belong to. Default: its parent; or itself, if it has none or has their nodes."),
    FIELD_LIST(capsules, capsule_count, RECORDS(ql_capsule, &capsule_form), "At most 32."),
    FIELD(no_ground, "It passes through what is under it."),
};
const record_form cloth_form =
    RECORD_FORM("cloth", "A mesh that hangs from its pins, and blows in the wind.", cloth_fields);
#undef FIELDS_OF
