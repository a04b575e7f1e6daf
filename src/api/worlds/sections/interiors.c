// A world file's cells and portals.
#include "api/worlds/section.h"

#define FIELDS_OF ql_cell_desc
static const field cell_fields[] = {
    FIELD(centre, "Of the box."),
    FIELD(size_m, "Its faces lie inside the room's walls, floor and ceiling.", REQUIRED, ABOVE_ZERO),
    FIELD(rotation, "Of the box."),
};
static const record_form cell_form = RECORD_FORM("cell", "A box that is seen into only through portals.", cell_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_portal_desc
static const field portal_fields[] = {
    FIELD(centre, "Of the rectangle."),
    FIELD(size_m, "Width, height, and the depth of a thick wall or 0.", REQUIRED, FROM_ZERO),
    FIELD(rotation, "Unturned, it faces along Z."),
    FIELD(closed, "It hides what is beyond it."),
};
static const record_form portal_form = RECORD_FORM("portal", "An opening between cells.", portal_fields);

static pool *zones_of(ql_world *world)
{
    return &world->contents.zones.items;
}

static bool is_own_cell(ql_world *world, uint32_t index)
{
    const zone *found = zone_at(&world->contents.zones, index);
    return !found->is_in_model && !found->is_portal;
}

static bool is_own_portal(ql_world *world, uint32_t index)
{
    const zone *found = zone_at(&world->contents.zones, index);
    return !found->is_in_model && found->is_portal;
}

static uint64_t create_cell(world_loader *loader, const void *entry, ql_error *error)
{
    (void)error;
    return ql_cell_create(loader->world, entry).id;
}

static uint64_t create_portal(world_loader *loader, const void *entry, ql_error *error)
{
    (void)error;
    return ql_portal_create(loader->world, entry).id;
}

static void destroy_cell(ql_world *world, uint64_t id)
{
    ql_cell_destroy(world, (ql_cell){id});
}

static void destroy_portal(ql_world *world, uint64_t id)
{
    ql_portal_destroy(world, (ql_portal){id});
}

static bool describe_cell(world_saver *saver, uint32_t index, void *entry)
{
    ql_transform box = zone_at(&saver->world->contents.zones, index)->given;
    *(ql_cell_desc *)entry = (ql_cell_desc){box.position, box.scale, box.rotation};
    return true;
}

static bool describe_portal(world_saver *saver, uint32_t index, void *entry)
{
    const zone *found = zone_at(&saver->world->contents.zones, index);
    *(ql_portal_desc *)entry =
        (ql_portal_desc){found->given.position, found->given.scale, found->given.rotation, !found->is_open};
    return true;
}

const world_section cells_section = {"cells",
                                     "Rooms, other than those inside models.",
                                     &cell_form,
                                     .items = zones_of,
                                     .holds = is_own_cell,
                                     .create = create_cell,
                                     .destroy = destroy_cell,
                                     .describe = describe_cell};

const world_section portals_section = {"portals",
                                       "The openings between them.",
                                       &portal_form,
                                       .items = zones_of,
                                       .holds = is_own_portal,
                                       .create = create_portal,
                                       .destroy = destroy_portal,
                                       .describe = describe_portal};
