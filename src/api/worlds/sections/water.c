// A world file's water.
#include "api/worlds/sections/land.h"

#define FIELDS_OF ql_river_point
static const field point_fields[] = {
    FIELD(position, "Of the surface in midstream, from the water's own.", REQUIRED),
    FIELD(width_m, "Default: that of the point before, and at first 8.", ABOVE_ZERO),
};
static const record_form point_form = RECORD_FORM("river point", "A place along a river.", point_fields);
#undef FIELDS_OF

typedef struct water_entry {
    ql_water_desc desc;
    land_look look;
    const ql_vec2 *outline;
    const ql_river_point *river;
    uint32_t outline_count, river_count;
} water_entry;

static const water_entry blank_water = {.look = BLANK_LAND_LOOK};

#define FIELDS_OF water_entry
static const field water_fields[] = {
    FIELD_AS("position", desc.position, "y is its level."),
    FIELD_AS("size_m", desc.size_m, "A rectangle in x and z. With no shape, it is an endless sea.", FROM_ZERO),
    FIELD_LIST(outline, outline_count, ITEMS(ql_vec2), "Corners in x and z, from the position."),
    FIELD_LIST(river, river_count, RECORDS(ql_river_point, &point_form), "From upstream down."),
    FIELD_AS("flow_mps", desc.flow_mps, "In a river's midstream, or at a flow map's greatest.", RANGE(0, 100),
             .fallback = 1),
    FIELD_PATH("flow_map", desc.flow_map,
               "A PNG, JPEG, WebP or KTX2 file over the shape. Red is flow toward +X and green toward +Z."),
    FIELD_AS("color", desc.color, "Of deep water, as an albedo. Default: a dark blue-green.", RANGE(0, 1)),
    FIELD_AS("clarity_m", desc.clarity_m, "The depth at which a pale bed is lost from sight.", ABOVE_ZERO,
             .fallback = 8),
    FIELD_AS("foam", desc.foam, "Scales the foam on crests, shores and rapids.", FROM_ZERO, .fallback = 1),
    FIELD_AS("wind_mps", desc.wind_mps, "That raises its waves. Default: the world's.", RANGE(0, 40),
             .fallback = VARIES),
    FIELD_AS("fetch_m", desc.fetch_m, "How far that wind has blown over it. Default: by its size.", ABOVE_ZERO),
    FIELD_AS("swell_m", desc.swell_m, "The significant height of long waves from far away.", RANGE(0, 20)),
    FIELD_AS("swell_period_s", desc.swell_period_s, "Their period.", RANGE(2, 16), .fallback = 9),
    FIELD_AS("wave_scale", desc.wave_scale, "Scales all its waves. Default 1, and less where it is under 8 m wide.",
             RANGE(0, 10), .fallback = VARIES),
    FIELD_AS("choppiness", desc.choppiness, "How sharp their crests are.", RANGE(0, 2), .fallback = 1.2f),
    FIELD_OF_TYPE("object_layers", look.layers, &layers_field, "As an object's `layers`. Default: 0."),
    FIELD_AS("hidden", look.hidden, "It is not drawn."),
};
static const record_form water_form =
    RECORD_FORM("water", "A sea, lake, river, canal or puddle.", water_fields, .defaults = &blank_water);

static bool is_water(ql_world *world, uint32_t index)
{
    return object_at(&world->contents, index)->is_water;
}

static uint64_t create_water(world_loader *loader, const void *given, ql_error *error)
{
    const water_entry *entry = given;
    ql_water_desc desc = entry->desc;
    desc.outline = (desc.outline_count = entry->outline_count) > 0 ? entry->outline : NULL;
    desc.river = (desc.river_count = entry->river_count) > 0 ? entry->river : NULL;
    return land_take_look(loader->world, ql_water_create(loader->world, &desc, error), &entry->look);
}

static bool describe_water(world_saver *saver, uint32_t index, void *entry)
{
    const water_body *body = water_of(&saver->world->waters, pool_id(objects_of(saver->world), index));
    ql_water_desc desc = body->desc;
    desc.position = water_position(waters_of(saver->world), body);
    *(water_entry *)entry = (water_entry){desc,
                                          land_describe_look(saver, index, NO_INDEX),
                                          desc.outline,
                                          desc.river,
                                          desc.outline_count,
                                          desc.river_count};
    return true;
}

const world_section water_section = {"water",
                                     "Bodies of water.",
                                     &water_form,
                                     .may_be_lone = true,
                                     .items = objects_of,
                                     .holds = is_water,
                                     .create = create_water,
                                     .destroy = destroy_object,
                                     .describe = describe_water};
