// A world file's decals.
#include "api/worlds/section.h"

typedef struct decal_entry {
    ql_decal_desc desc;
    ql_vec4 picture;
    double order;
} decal_entry;

#define FIELDS_OF decal_entry
#define OWN(member, ...) FIELD_AS(#member, desc.member, __VA_ARGS__)
static const field decal_fields[] = {
    OWN(material, "Gives colour, normal, roughness, metalness and emission. Its alpha is how much it covers.",
        REQUIRED),
    OWN(parent, "It moves, scales, hides and ends with this, and its box is in this one's space."),
    OWN(position, "The middle of its box."),
    OWN(direction, "In which it is projected. Default: down."),
    OWN(turn_degrees, "Counter-clockwise, from where the picture's top is toward +Y; or, on a floor, toward -Z."),
    OWN(size_m, "Default: 1 by 1.", RANGE(0.001f, 1e5)),
    OWN(depth_m, "Of the box. Default: half its shorter side.", RANGE(0.001f, 1e5)),
    FIELD(picture, "The x, y, width and height of the part of the textures that it shows. Default: 0, 0, 1, 1."),
    OWN(opacity, "Scales the material's alpha.", RANGE(0, 1), .fallback = 1),
    OWN(angle_degrees, "It has faded out on a surface that is turned this far from it.", RANGE(1, 180), .fallback = 80),
    FIELD_OF_TYPE("layers", desc.layers, &layers_field, "Of the objects that it marks. Default: all."),
    FIELD(order, "A whole number. A higher one lies on top; among equals, the later does.", RANGE(-2e9, 2e9)),
    OWN(start_s, "From when the file is loaded. It may be negative."),
    OWN(life_s, "From its start. Default: no end.", FROM_ZERO),
    OWN(fade_s, "The end of its life, over which it fades. Default: a quarter of it.", FROM_ZERO, .fallback = VARIES),
    OWN(only_parent, "It marks nothing else."),
    OWN(keeps_color, "The surface keeps its own colour, metalness and glow."),
    OWN(keeps_roughness, "The surface keeps its own roughness."),
};
static const record_form decal_form = RECORD_FORM("decal", "A material that is projected on surfaces.", decal_fields);

static pool *decals_of(ql_world *world)
{
    return &world->contents.decals.items;
}

static uint64_t create_decal(world_loader *loader, const void *entry, ql_error *error)
{
    (void)error;
    const decal_entry *given = entry;
    ql_decal_desc desc = given->desc;
    desc.picture = (ql_rect){given->picture.x, given->picture.y, given->picture.z, given->picture.w};
    desc.order = (int32_t)lrint(given->order);
    return ql_decal_create(loader->world, &desc).id;
}

static void destroy_decal(ql_world *world, uint64_t id)
{
    ql_decal_destroy(world, (ql_decal){id});
}

static bool describe_decal(world_saver *saver, uint32_t index, void *entry)
{
    const scene *world = &saver->world->contents;
    const scene_decal *decal = decal_at(&world->decals, index);
    ql_decal_desc desc = decal->desc;
    desc.material.id = pool_id(&world->assets->materials, decal->material);
    desc.start_s = (float)(desc.start_s + (decal->made_s - world->time_s));
    if (desc.life_s == 0)
        desc.start_s = decal->desc.start_s > 0 ? MAX(desc.start_s, 0) : 0;

    const ql_rect *picture = &desc.picture;
    *(decal_entry *)entry = (decal_entry){desc, {picture->x, picture->y, picture->width, picture->height}, desc.order};
    return saver_check_parent(saver, desc.parent);
}

// In the order in which they are laid.
static void save_decals(world_saver *saver)
{
    scene *world = &saver->world->contents;
    decals_sort(&world->decals);
    for (uint32_t i = 0; i < world->decals.order.count; i++) {
        uint32_t index = world->decals.order.items[i].index;
        decal_entry entry;
        if (!mount_locate(world, &decal_at(&world->decals, index)->box).is_lost && saver_describe(saver, index, &entry))
            saver_put(saver, index, &entry);
    }
}

const world_section decals_section = {"decals",
                                      "Marks on surfaces.",
                                      &decal_form,
                                      .items = decals_of,
                                      .create = create_decal,
                                      .destroy = destroy_decal,
                                      .describe = describe_decal,
                                      .save = save_decals};
