// A world file's fog volumes and sky layers.
#include "api/worlds/section.h"

#define FIELDS_OF ql_fog_desc
static const field fog_fields[] = {
    FIELD(centre, "Of its box."),
    FIELD(size_m, "Default: 10 each way.", ABOVE_ZERO),
    FIELD(rotation, "Of the box."),
    FIELD(round, "It is the ellipsoid that fits in the box."),
    FIELD(density, "Extinction per metre where it is thickest.", RANGE(0, 10000), .fallback = 0.1f),
    FIELD(color, "The share of light that it scatters. Default: white.", .fallback = VARIES),
    FIELD(emission, "Its own radiance in cd/m², were it opaque."),
    FIELD(softness, "The share of the way to its middle over which it thickens.", RANGE(0, 1), .fallback = 0.5f),
    FIELD(height_falloff, "It thins by a factor of e in 1 / this metres above its floor.", RANGE(0, 10000)),
    FIELD(wisps, "How uneven it is. Wisps drift with the wind.", RANGE(0, 1)),
    FIELD(wisp_m, "Their width. Default: an eighth of its longest side.", ABOVE_ZERO),
};
static const record_form fog_form = RECORD_FORM("fog volume", "A box or an ellipsoid of fog.", fog_fields);
#undef FIELDS_OF

static pool *fog_of(ql_world *world)
{
    return &world->fog_volumes;
}

static uint64_t create_fog(world_loader *loader, const void *entry, ql_error *error)
{
    (void)error;
    return ql_fog_create(loader->world, entry).id;
}

static void destroy_fog(ql_world *world, uint64_t id)
{
    ql_fog_destroy(world, (ql_fog){id});
}

static bool describe_fog(world_saver *saver, uint32_t index, void *entry)
{
    *(ql_fog_desc *)entry = *(const ql_fog_desc *)pool_at(&saver->world->fog_volumes, index);
    return true;
}

const world_section fog_section = {"fog",
                                   "Fog volumes. Height fog is in the settings.",
                                   &fog_form,
                                   .items = fog_of,
                                   .create = create_fog,
                                   .destroy = destroy_fog,
                                   .describe = describe_fog};

#define FIELDS_OF ql_sky_layer_desc
static const field layer_fields[] = {
    FIELD(texture, "Its alpha is its opacity.", REQUIRED),
    FIELD(kind, "Default: a band round the horizon. A ceiling tiles a sheet overhead, and a sprite is one picture.",
          .choices = "band|ceiling|sprite"),
    FIELD(tint, "Default: white and opaque.", .fallback = VARIES),
    FIELD(additive, "It adds its light, and hides nothing."),
    FIELD(bearing_degrees, "Of its middle: 0 is -Z, and 90 is +X."),
    FIELD(elevation_degrees, "Of the middle of a band or a sprite.", RANGE(-90, 90)),
    FIELD(height_degrees, "Of a band or a sprite; of one tile of a ceiling, overhead. Default 30.", RANGE(0, 180)),
    FIELD(repeats, "Of a band, round the horizon. Default 1."),
    FIELD(scroll_per_s, "In the picture's widths and heights."),
    FIELD(order, "A higher one is laid later."),
};
static const record_form layer_form = RECORD_FORM("sky layer", "A picture that is laid over the sky.", layer_fields);

static pool *layers_of(ql_world *world)
{
    return &world->sky.layers;
}

static uint64_t create_layer(world_loader *loader, const void *entry, ql_error *error)
{
    (void)error;
    return ql_sky_layer_create(loader->world, entry).id;
}

static void destroy_layer(ql_world *world, uint64_t id)
{
    ql_sky_layer_destroy(world, (ql_sky_layer){id});
}

static bool describe_layer(world_saver *saver, uint32_t index, void *entry)
{
    const sky_layer *layer = pool_at(&saver->world->sky.layers, index);
    ql_sky_layer_desc *desc = entry;
    *desc = layer->desc;
    desc->texture.id = pool_id(&saver->renderer->assets.textures, layer->texture);
    return true;
}

const world_section sky_layers_section = {"sky_layers",
                                          "Pictures over the sky.",
                                          &layer_form,
                                          .items = layers_of,
                                          .create = create_layer,
                                          .destroy = destroy_layer,
                                          .describe = describe_layer};
