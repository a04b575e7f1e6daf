// A world file's trails.
#include "api/worlds/sections/objects.h"

#define FIELDS_OF ql_print_desc
static const field print_fields[] = {
    FIELD(shape, "Default: boot. A furrow is unbroken.", .choices = "boot|oval|furrow"),
    FIELD(width_m, "Of each.", RANGE(0.01, 4), .fallback = 0.12f),
    FIELD(length_m, "Default: 2.5 widths for a boot, and 1.3 for an oval.", RANGE(0.01, 4)),
    FIELD(stride_m, "From one to the next. Default: 2.3 lengths.", RANGE(0.01, 100)),
    FIELD(weight, "The share of the ground's softness that they sink by.", RANGE(0.01, 1), .fallback = 1),
};
const record_form prints_form = RECORD_FORM("prints", "Footprints, in snow or a soft material.", print_fields);
#undef FIELDS_OF

#define FIELDS_OF ql_trail_desc
static const field trail_fields[] = {
    FIELD_LIST(points, point_count, ITEMS(ql_point), "On the ground, or within 30 cm of it.", REQUIRED),
    FIELD_RECORD(prints, &prints_form, "Default: a walker's boots."),
};
static const record_form trail_form = RECORD_FORM("trail", "Prints that do not fill in.", trail_fields);

static pool *trails_of(ql_world *world)
{
    return &world->weather.prints.trails;
}

static uint64_t create_trail(world_loader *loader, const void *entry, ql_error *error)
{
    return ql_trail_create(loader->world, entry, error).id;
}

static void destroy_trail(ql_world *world, uint64_t id)
{
    ql_trail_destroy(world, (ql_trail){id});
}

static bool describe_trail(world_saver *saver, uint32_t index, void *entry)
{
    *(ql_trail_desc *)entry = ((const trail *)pool_at(trails_of(saver->world), index))->desc;
    return true;
}

const world_section trails_section = {"trails",
                                      "Footprints and furrows.",
                                      &trail_form,
                                      .items = trails_of,
                                      .create = create_trail,
                                      .destroy = destroy_trail,
                                      .describe = describe_trail};
