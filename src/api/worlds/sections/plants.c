// A world file's scattering and grass.
#include "api/worlds/sections/land.h"
#include "scene/land/grass.h"
#include "scene/land/scatter.h"

static bool read_ground(record_reader *reader, const field *row, json_t *value, void *member)
{
    world_loader *loader = (world_loader *)reader;
    const char *name = json_string_value(value);
    if (!name)
        return reader_expected(reader, row, value);
    *(uint64_t *)member = loader_named(
        loader, loader_has_name(loader, &objects_section, name) ? &objects_section : &terrain_section, name);
    return *(uint64_t *)member != 0;
}

static void write_ground(record_writer *writer, const field *row, const void *member)
{
    (void)row;
    world_saver *saver = (world_saver *)writer;
    uint32_t index = pool_find(objects_of(saver->world), *(const uint64_t *)member);
    write_text(writer,
               saver_name(saver,
                          object_at(&saver->world->contents, index)->is_land ? &terrain_section : &objects_section,
                          index));
}

static const field_type ground_field = {sizeof(ql_object),
                                        "{'title': 'a name from terrain or objects', 'type': 'string'}", read_ground,
                                        .write = write_ground};

#define GROUND_FIELDS                                                                                      \
    FIELD_OF_TYPE("ground", desc.ground, &ground_field, "What it grows on. Default: the newest terrain."), \
        FIELD_OF_TYPE("cover", desc.cover, &record_field, "Default: everywhere.", .form = &cover_form),    \
        FIELD_AS("seed", desc.seed, "Another gives other places and other patches.")

static bool find_ground(world_loader *loader, ql_object *ground, ql_error *error)
{
    const scene *contents = &loader->world->contents;
    for (uint32_t i = contents->lands.items.count; !ground->id && i-- > 0;) {
        ql_object tried = {pool_id(&contents->objects, contents->lands.items.items[i]->object)};
        *ground = section_index_of(&terrain_section, loader->world, tried.id) == NO_INDEX ? *ground : tried;
    }
    return ground->id ||
           fail(error, QL_ERROR_FORMAT, "there is no terrain, so it needs \"ground\", the name of an object");
}

// False, with a note, if its ground is gone or cannot be saved.
static bool describe_ground(world_saver *saver, const planted_land *plants, ql_object *ground, land_look *look)
{
    const landform *form = plants->base.ground->form;
    uint32_t index = pool_find(objects_of(saver->world), ground->id);
    if (index == NO_INDEX || (form && !terrain_can_be_saved(saver->world, index))) {
        saver_omit(saver, "its ground is gone, or cannot be saved");
        return false;
    }
    *look = land_describe_look(saver, plants->base.object, index);
    return true;
}

#define FIELDS_OF ql_scatter_kind
static const field kind_fields[] = {
    FIELD(model, "With its foot at its origin."),
    FIELD_AS("shape", mesh, "In place of a model."),
    FIELD(material, "Default: the model's own."),
    FIELD(weight, "How often it is chosen, beside the others.", FROM_ZERO, .fallback = 1),
    FIELD(scale, "Of its size.", ABOVE_ZERO, .fallback = 1),
};
static const record_form kind_form = RECORD_FORM("kind", "One thing to scatter.", kind_fields, .shorthand = "model");
#undef FIELDS_OF

typedef struct scatter_entry {
    ql_scatter_desc desc;
    land_look look;
    const ql_scatter_kind *kinds;
    uint32_t kind_count;
} scatter_entry;

static const scatter_entry blank_scatter = {.look = BLANK_LAND_LOOK};

#define FIELDS_OF scatter_entry
static const field scatter_fields[] = {
    FIELD_LIST(kinds, kind_count, RECORDS(ql_scatter_kind, &kind_form), "One is chosen for each place.", REQUIRED),
    GROUND_FIELDS,
    FIELD_AS("spacing_m", desc.spacing_m, "Between neighbours, where the cover is whole.", ABOVE_ZERO, .fallback = 8),
    FIELD_AS("scale_spread", desc.scale_spread, "Sizes vary by this share either way.", RANGE(0, 1), .fallback = 0.25f),
    FIELD_AS("align", desc.align, "From 0, upright, to 1, square to the ground.", RANGE(0, 1)),
    FIELD_AS("sink_m", desc.sink_m, "Into the ground."),
    FIELD_AS("flexibility", desc.flexibility,
             "In the wind. Default: 1 for a kind that has a cutout, and 0 for any other.", RANGE(0, 3),
             .fallback = VARIES),
    FIELD_AS("translucency", desc.translucency, "Is given to cutouts that have none.", RANGE(0, 1)),
    FIELD_AS("distance_m", desc.distance_m, "Default: as far as they can be seen.", ABOVE_ZERO),
    LAND_LOOK_FIELDS,
};
static const record_form scatter_form =
    RECORD_FORM("scatter", "Trees, rocks or plants, sown by rules.", scatter_fields, .defaults = &blank_scatter);
#undef FIELDS_OF

static bool is_scatter(ql_world *world, uint32_t index)
{
    return land_is_of_kind(world, index, &scatter_kind);
}

static uint64_t create_scatter(world_loader *loader, const void *given, ql_error *error)
{
    const scatter_entry *entry = given;
    ql_scatter_desc desc = entry->desc;
    desc.kinds = entry->kinds;
    desc.kind_count = entry->kind_count;
    return find_ground(loader, &desc.ground, error)
               ? land_take_look(loader->world, ql_scatter_create(loader->world, &desc, error), &entry->look)
               : 0;
}

static bool describe_scatter(world_saver *saver, uint32_t index, void *given)
{
    const library *assets = &saver->renderer->assets;
    const scatter_land *sown = (const scatter_land *)land_of(&saver->world->contents, index);
    ql_scatter_kind *kinds = saver_allocate(saver, sown->kinds.count, sizeof *kinds);
    for (uint32_t i = 0; kinds && i < sown->kinds.count; i++) {
        const species *kind = &sown->kinds.items[i];
        kinds[i] = (ql_scatter_kind){{pool_id(&assets->models, kind->model)},
                                     {pool_id(&assets->meshes, kind->mesh)},
                                     {pool_id(&assets->materials, kind->material)},
                                     kind->desc.weight,
                                     .scale = kind->desc.scale};
    }

    scatter_entry *entry = given;
    *entry = (scatter_entry){sown->desc, .kinds = kinds, sown->kinds.count};
    entry->desc.cover = land_describe_cover(saver, &sown->planted.where);
    return kinds && describe_ground(saver, &sown->planted, &entry->desc.ground, &entry->look);
}

const world_section scatter_section = {"scatter",
                                       "Models that are sown over terrain or objects.",
                                       &scatter_form,
                                       .may_be_lone = true,
                                       .items = objects_of,
                                       .holds = is_scatter,
                                       .create = create_scatter,
                                       .destroy = destroy_object,
                                       .describe = describe_scatter};

typedef struct grass_entry {
    ql_grass_desc desc;
    land_look look;
} grass_entry;

static const grass_entry blank_grass = {.look = BLANK_LAND_LOOK};

#define FIELDS_OF grass_entry
static const field grass_fields[] = {
    GROUND_FIELDS,
    FIELD_AS("blades_per_m2", desc.blades_per_m2, "Near the eye.", RANGE(0.1, 10000), .fallback = 400),
    FIELD_AS("height_m", desc.height_m, "The mean.", RANGE(0.01, 10), .fallback = 0.4f),
    FIELD_AS("width_m", desc.width_m, "At a blade's foot.", RANGE(0.0005, 0.5), .fallback = 0.008f),
    FIELD_AS("clumping", desc.clumping, "How much it grows in tufts.", RANGE(0, 1), .fallback = 0.6f),
    FIELD_AS("lean", desc.lean, "How far blades arch.", RANGE(0, 1), .fallback = 0.4f),
    FIELD_AS("flexibility", desc.flexibility, "In the wind.", RANGE(0, 3), .fallback = 1),
    FIELD_AS("color", desc.color, "Default: a spring green.", RANGE(0, 1)),
    FIELD_AS("dry_color", desc.dry_color, "Of its drier patches and its tips. Default: a yellower color.", RANGE(0, 1)),
    LAND_LOOK_FIELDS,
};
static const record_form grass_form = RECORD_FORM("grass", "Blades of grass.", grass_fields, .defaults = &blank_grass);

static bool is_grass(ql_world *world, uint32_t index)
{
    return land_is_of_kind(world, index, &grass_kind);
}

static uint64_t create_grass(world_loader *loader, const void *given, ql_error *error)
{
    const grass_entry *entry = given;
    ql_grass_desc desc = entry->desc;
    return find_ground(loader, &desc.ground, error)
               ? land_take_look(loader->world, ql_grass_create(loader->world, &desc, error), &entry->look)
               : 0;
}

static bool describe_grass(world_saver *saver, uint32_t index, void *given)
{
    const lawn *grass = (const lawn *)land_of(&saver->world->contents, index);
    grass_entry *entry = given;
    entry->desc = grass->desc;
    entry->desc.cover = land_describe_cover(saver, &grass->planted.where);
    return describe_ground(saver, &grass->planted, &entry->desc.ground, &entry->look);
}

const world_section grass_section = {"grass",
                                     "Grass on terrain or objects.",
                                     &grass_form,
                                     .may_be_lone = true,
                                     .items = objects_of,
                                     .holds = is_grass,
                                     .create = create_grass,
                                     .destroy = destroy_object,
                                     .describe = describe_grass};
