// A world file's lights.
#include "api/worlds/section.h"

#define FIELDS_OF ql_light_desc
static const field light_fields[] = {
    FIELD(kind, "Default: point. A world with no lights has a sun, and a sun replaces that.",
          .choices = "point|spot|sun"),
    FIELD(position, "Of a point or a spot."),
    FIELD(direction, "The way that the light of a spot or a sun travels. Default: down."),
    FIELD(color, "Default: white.", .fallback = VARIES),
    FIELD(intensity, "Candela, default 100; for a sun lux, default 100,000.", FROM_ZERO, .fallback = VARIES),
    FIELD(range_m, "Where it has faded to nothing. Default: as far as it can be seen.", FROM_ZERO),
    FIELD(inner_cone_degrees, "A spot has its full strength within this angle of its axis.", RANGE(0, 180)),
    FIELD(outer_cone_degrees, "A spot gives no light beyond this angle.", RANGE(0, 180), .fallback = 45),
    FIELD(no_shadow, "It casts none."),
    FIELD(source_radius_m, "The size of a lamp, which softens its shadows.", FROM_ZERO, .fallback = VARIES),
    FIELD(source_radius_degrees, "The size of a sun.", RANGE(0, 45), .fallback = 0.266f),
    FIELD(temperature_k, "Tints it as a black body.", RANGE(1000, 40000)),
};
static const record_form light_form = RECORD_FORM("light", "A lamp or a sun.", light_fields);

static pool *lights_of(ql_world *world)
{
    return &world->contents.lights;
}

static bool is_own_light(ql_world *world, uint32_t index)
{
    return !scene_light_at(&world->contents, index)->is_in_model;
}

static uint64_t create_light(world_loader *loader, const void *entry, ql_error *error)
{
    (void)error;
    return ql_light_create(loader->world, entry).id;
}

static void destroy_light(ql_world *world, uint64_t id)
{
    ql_light_destroy(world, (ql_light){id});
}

static bool describe_light(world_saver *saver, uint32_t index, void *entry)
{
    *(ql_light_desc *)entry = scene_light_at(&saver->world->contents, index)->given;
    return true;
}

const world_section lights_section = {"lights",
                                      "Lights, other than those inside models.",
                                      &light_form,
                                      .items = lights_of,
                                      .holds = is_own_light,
                                      .create = create_light,
                                      .destroy = destroy_light,
                                      .describe = describe_light};
