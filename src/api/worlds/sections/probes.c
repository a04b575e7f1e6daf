// A world file's reflection probes.
#include "api/worlds/section.h"

#define FIELDS_OF ql_probe_desc
static const field probe_fields[] = {
    FIELD(centre, "Of its volume."),
    FIELD(size_m, "Makes the volume a box.", ABOVE_ZERO),
    FIELD(rotation, "Of the box."),
    FIELD(radius_m, "With no size_m, the volume is a sphere. Default 10.", ABOVE_ZERO),
    FIELD(blend_m, "It fades out over this distance outside the volume.", FROM_ZERO, .fallback = 1),
    FIELD(capture_offset_m, "From the centre to where it looks from, along the volume's axes."),
    FIELD_OF_TYPE("layers", layers, &layers_field, "Of the objects that it shows. Default: all."),
    FIELD(manual, "It does not follow changes until it is recaptured."),
};
static const record_form probe_form =
    RECORD_FORM("probe", "A picture of the surroundings, for reflections.", probe_fields);

static pool *probes_of(ql_world *world)
{
    return &world->probes.placed.shapes;
}

static uint64_t create_probe(world_loader *loader, const void *entry, ql_error *error)
{
    (void)error;
    return ql_probe_create(loader->world, entry).id;
}

static void destroy_probe(ql_world *world, uint64_t id)
{
    ql_probe_destroy(world, (ql_probe){id});
}

static bool describe_probe(world_saver *saver, uint32_t index, void *entry)
{
    *(ql_probe_desc *)entry = placed_probe_at(&saver->world->probes.placed, index)->desc;
    return true;
}

const world_section probes_section = {"probes",
                                      "Reflection probes.",
                                      &probe_form,
                                      .items = probes_of,
                                      .create = create_probe,
                                      .destroy = destroy_probe,
                                      .describe = describe_probe};
