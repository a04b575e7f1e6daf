// A world file's terrain.
#include "scene/land/terrain.h"

#include "api/worlds/sections/land.h"

#define FIELDS_OF ql_terrain_layer
static const field layer_fields[] = {
    FIELD(material, "Its colour, normal, roughness, occlusion and parallax are used."),
    FIELD(size_m, "Of one repeat of its textures.", ABOVE_ZERO, .fallback = 4),
    FIELD(variation, "How much it also varies over hundreds of metres.", RANGE(0, 1), .fallback = 0.5f),
    FIELD(tint, "Multiplies its colour, and may be above 1.", FROM_ZERO),
    FIELD_RECORD(cover, &cover_form, "It lies over the layers before it. The first lies wherever no other does."),
};
static const record_form layer_form =
    RECORD_FORM("layer", "One of a terrain's surfaces.", layer_fields, .shorthand = "material");
#undef FIELDS_OF

typedef struct edit_entry {
    ql_edit_desc desc;
    const float *heights;
    uint32_t height_count;
    const ql_point *points;
    uint32_t point_count;
} edit_entry;

#define FIELDS_OF edit_entry
static const field edit_fields[] = {
    FIELD_AS("kind", desc.kind, "raise by height_m; level to the points' heights; or cut a hole.", REQUIRED,
             .choices = "raise|level|hole"),
    FIELD_LIST(points, point_count, ITEMS(ql_point), "A disc's centre, a path, or an area's corners.", REQUIRED),
    FIELD_AS("area", desc.area, "The points are corners."),
    FIELD_AS("radius_m", desc.radius_m, "It has its full effect this far from them.", FROM_ZERO),
    FIELD_AS("fade_m", desc.fade_m, "It has none this much farther. Default: the radius, and at least 2.", FROM_ZERO,
             .fallback = VARIES),
    FIELD_AS("height_m", desc.height_m, "To raise by."),
    FIELD_AS("bare", desc.bare, "Clears plants, and lays any layer whose cover is bare."),
    FIELD_LIST(heights, height_count, ITEMS(float), "Rows over the box round the points, in place of other heights."),
    FIELD_AS("samples_x", desc.samples_x, "The length of those rows."),
};
static const record_form edit_form = RECORD_FORM("edit", "A change to a terrain's shape.", edit_fields);
#undef FIELDS_OF

typedef struct terrain_entry {
    ql_terrain_desc desc;
    land_look look;
    const ql_terrain_layer *layers;
    uint32_t layer_count;
    const edit_entry *edits;
    uint32_t edit_count;
} terrain_entry;

static const terrain_entry blank_terrain = {.look = BLANK_LAND_LOOK};

#define FIELDS_OF terrain_entry
static const field terrain_fields[] = {
    FIELD_PATH("heights", desc.path,
               "A .png, .exr, .raw, .r16 or .r32 file; for tiles, with {x} and {z}. Default: flat."),
    FIELD_AS("tiles_x", desc.tiles_x, "Default 1."),
    FIELD_AS("tiles_z", desc.tiles_z, "Default 1."),
    FIELD_AS("samples_x", desc.samples_x, "Of a raw file that is not square."),
    FIELD_AS("samples_z", desc.samples_z, "The same."),
    FIELD_AS("position", desc.position, "Of its middle, at height 0."),
    FIELD_AS("size_m", desc.size_m, "In x and z. Default: a metre between samples.", FROM_ZERO),
    FIELD_AS("height_m", desc.height_m, "Of white, or of a float's 1. Default: values are metres."),
    FIELD_AS("spacing_m", desc.spacing_m, "Between its finest vertices, at most.", ABOVE_ZERO, .fallback = 1.5f),
    FIELD_AS("detail", desc.detail, "Adds crags and bumps between wider samples. 1 suits mountains.", FROM_ZERO),
    FIELD_LIST(layers, layer_count, RECORDS(ql_terrain_layer, &layer_form), "At most 16. Default: plain grey."),
    FIELD_LIST(edits, edit_count, RECORDS(edit_entry, &edit_form), "They apply in order."),
    LAND_LOOK_FIELDS,
};
static const record_form terrain_form =
    RECORD_FORM("terrain", "Ground from a height map.", terrain_fields, .defaults = &blank_terrain);

static bool is_terrain(ql_world *world, uint32_t index)
{
    return terrain_of(&world->contents, index) != NULL;
}

static bool apply_edit(ql_world *world, ql_object ground, const edit_entry *entry, ql_error *error)
{
    ql_edit_desc desc = entry->desc;
    desc.points = entry->points;
    desc.point_count = entry->point_count;
    desc.heights = entry->height_count > 0 ? entry->heights : NULL;
    desc.samples_z = entry->height_count / MAX(desc.samples_x, 1);
    if (desc.samples_x * desc.samples_z != entry->height_count)
        return fail(error, QL_ERROR_FORMAT, "its %u heights are not whole rows of samples_x", entry->height_count);

    ql_bounds changed;
    bed *own = terrain_of(&world->contents, pool_find(&world->contents.objects, ground.id))->base.ground;
    bool done = landform_edit(own->form, &desc, &changed, error) != 0;
    lands_make_stale(&world->contents, own, &changed);
    return done;
}

static uint64_t create_terrain(world_loader *loader, const void *given, ql_error *error)
{
    const terrain_entry *entry = given;
    ql_terrain_desc desc = entry->desc;
    desc.layers = entry->layers;
    desc.layer_count = entry->layer_count;
    ql_object ground = ql_terrain_create(loader->world, &desc, error);
    for (uint32_t i = 0; ground.id && i < entry->edit_count && error->status == QL_OK; i++)
        if (!apply_edit(loader->world, ground, &entry->edits[i], error))
            fail_within(error, "edits[%u]", i);
    return land_take_look(loader->world, ground, &entry->look);
}

static const edit_entry *describe_edits(world_saver *saver, const landform *form)
{
    edit_entry *entries = saver_allocate(saver, form->edits.all.count + 1, sizeof *entries);
    for (uint32_t i = 0, count = 0; entries && i < form->edits.all.count; i++) {
        if (edit_is_gap(&form->edits.all.items[i]))
            continue;

        const ql_edit_desc *desc = &form->edits.all.items[i].desc;
        entries[count] = (edit_entry){*desc, desc->heights, desc->heights ? desc->samples_x * desc->samples_z : 0,
                                      desc->points, desc->point_count};
        entries[count++].desc.samples_x = desc->heights ? desc->samples_x : 0;
    }
    return entries;
}

bool terrain_can_be_saved(ql_world *world, uint32_t index)
{
    const terrain_land *own = terrain_of(&world->contents, index);
    return !own->desc.function && (own->desc.path || !own->base.ground->form->samples);
}

static bool describe_terrain(world_saver *saver, uint32_t index, void *entry)
{
    const terrain_land *own = terrain_of(&saver->world->contents, index);
    const bed *ground = own->base.ground;
    if (!terrain_can_be_saved(saver->world, index)) {
        saver_omit(saver, "its heights are from memory or from a function");
        return false;
    }

    ql_terrain_layer *layers = saver_allocate(saver, MOST_LAYERS, sizeof *layers);
    for (uint32_t i = 0; layers && i < ground->layers.count; i++) {
        layers[i] = ground->layers.descs[i];
        layers[i].cover = land_describe_cover(saver, &ground->layers.covers[i]);
        if (layers[i].material.id)
            layers[i].material.id = pool_id(&saver->renderer->assets.materials, ground->layers.materials[i]);
    }
    const edit_entry *edits = describe_edits(saver, ground->form);
    *(terrain_entry *)entry = (terrain_entry){own->desc, land_describe_look(saver, index, NO_INDEX),
                                              layers,    ground->layers.count,
                                              edits,     ground->form->edits.all.count - ground->form->edits.gap_count};
    return layers && edits;
}

const world_section terrain_section = {"terrain",
                                       "Ground from height maps.",
                                       &terrain_form,
                                       .may_be_lone = true,
                                       .items = objects_of,
                                       .holds = is_terrain,
                                       .create = create_terrain,
                                       .destroy = destroy_object,
                                       .describe = describe_terrain};
