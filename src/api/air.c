// qianli/air.h
#include "api/checks.h"

#define FIND_FOG(world, fog) ((world) ? FIND((world)->renderer, &(world)->fog_volumes, fog, "fog volume") : NO_INDEX)
#define FIND_LAYER(world, layer) \
    ((world) ? FIND((world)->renderer, &(world)->sky.layers, layer, "sky layer") : NO_INDEX)

static const ql_fog_desc default_fog;

// NO_INDEX, with the fault kept, on failure.
static uint32_t add_item(ql_world *world, pool *items, size_t item_size, uint32_t most, const char *function)
{
    if (items->slots.count - items->free_slots.count >= most) {
        ql_error error;
        fail(&error, QL_ERROR_LIMIT, "%s: a world holds at most %u", function, most);
        keep_fault(world->renderer, &error);
        return NO_INDEX;
    }

    items->item_size = item_size;
    uint32_t index = pool_add(items);
    if (index == NO_INDEX)
        report_memory(world->renderer, function);
    return index;
}

static bool check_fog(ql_world *world, const ql_fog_desc *desc, const char *function)
{
    const float numbers[] = {desc->density, desc->softness, desc->height_falloff, desc->wisps, desc->wisp_m};
    if (!is_in_world(desc->centre) || !IS_FINITE(desc->size_m) || !IS_FINITE(desc->rotation) ||
        !IS_FINITE(desc->color) || !IS_FINITE(desc->emission) || !IS_FINITE(numbers))
        return report(world->renderer, function, "the volume holds a NaN, an infinity or a place beyond 6e10 m");

    float3 size_m = float3_from(desc->size_m);
    if (!glms_vec3_eq(size_m, 0) && (glms_vec3_min(size_m) < 1e-3f || glms_vec3_max(size_m) > 1e6f))
        return report(world->renderer, function, "each side of `size_m` must be from 1 mm to 1,000 km");
    if (desc->density > 1e4f || desc->height_falloff < 0 || desc->height_falloff > 1e4f)
        return report(world->renderer, function, "`density` and `height_falloff` must be from 0 to 10,000 per metre");
    return (desc->wisps >= 0 && desc->wisps <= 1 && (desc->wisp_m == 0 || desc->wisp_m >= 1e-3f)) ||
           report(world->renderer, function, "`wisps` must be from 0 to 1, and `wisp_m` at least 1 mm");
}

static void set_fog(ql_world *world, uint32_t index, const ql_fog_desc *desc)
{
    *(ql_fog_desc *)pool_at(&world->fog_volumes, index) = *desc;
    world->fog_edits++;
}

ql_fog ql_fog_create(ql_world *world, const ql_fog_desc *desc)
{
    desc = desc ? desc : &default_fog;
    uint32_t index = world && check_fog(world, desc, __func__)
                         ? add_item(world, &world->fog_volumes, sizeof *desc, MOST_FOG_VOLUMES, __func__)
                         : NO_INDEX;
    if (index == NO_INDEX)
        return (ql_fog){0};
    set_fog(world, index, desc);
    return (ql_fog){pool_id(&world->fog_volumes, index)};
}

void ql_fog_update(ql_world *world, ql_fog fog, const ql_fog_desc *desc)
{
    desc = desc ? desc : &default_fog;
    uint32_t index = FIND_FOG(world, fog);
    if (index != NO_INDEX && check_fog(world, desc, __func__))
        set_fog(world, index, desc);
}

void ql_fog_destroy(ql_world *world, ql_fog fog)
{
    uint32_t index = fog.id ? FIND_FOG(world, fog) : NO_INDEX;
    if (index == NO_INDEX)
        return;
    pool_release(&world->fog_volumes, index);
    world->fog_edits++;
}

// Its texture's index; or NO_INDEX, with the fault kept.
static uint32_t check_layer(ql_world *world, const ql_sky_layer_desc *desc, const char *function)
{
    const char *fault = NULL;
    if (!desc)
        fault = "`desc` is NULL";
    else if (!IS_FINITE(desc->tint) || !IS_FINITE(desc->bearing_degrees) || !IS_FINITE(desc->scroll_per_s))
        fault = "the layer holds a NaN or an infinity";
    else if ((uint32_t)desc->kind > QL_SKY_SPRITE)
        fault = "`kind` is not a ql_sky_layer_kind";
    else if (!(fabsf(desc->elevation_degrees) <= 90 && desc->height_degrees >= 0 && desc->height_degrees <= 180))
        fault = "`elevation_degrees` must be from -90 to 90, and `height_degrees` from 0 to 180";
    if (!fault)
        return find_or_report(world->renderer, &world->renderer->assets.textures, desc->texture.id, function,
                              "texture");

    report(world->renderer, function, fault);
    return NO_INDEX;
}

static void set_layer(ql_world *world, uint32_t index, const ql_sky_layer_desc *desc, uint32_t texture)
{
    pool_retain(&world->renderer->assets.textures, texture);
    *(sky_layer *)pool_at(&world->sky.layers, index) = (sky_layer){*desc, texture};
}

static uint32_t texture_of(const ql_world *world, uint32_t index)
{
    return ((const sky_layer *)pool_at(&world->sky.layers, index))->texture;
}

ql_sky_layer ql_sky_layer_create(ql_world *world, const ql_sky_layer_desc *desc)
{
    uint32_t texture = world ? check_layer(world, desc, __func__) : NO_INDEX;
    uint32_t index = texture != NO_INDEX
                         ? add_item(world, &world->sky.layers, sizeof(sky_layer), MOST_SKY_LAYERS, __func__)
                         : NO_INDEX;
    if (index == NO_INDEX)
        return (ql_sky_layer){0};
    set_layer(world, index, desc, texture);
    return (ql_sky_layer){pool_id(&world->sky.layers, index)};
}

void ql_sky_layer_update(ql_world *world, ql_sky_layer layer, const ql_sky_layer_desc *desc)
{
    uint32_t index = FIND_LAYER(world, layer);
    uint32_t texture = index != NO_INDEX ? check_layer(world, desc, __func__) : NO_INDEX;
    if (texture == NO_INDEX)
        return;

    uint32_t before = texture_of(world, index);
    set_layer(world, index, desc, texture);
    library_release_texture(&world->renderer->assets, before);
}

void ql_sky_layer_destroy(ql_world *world, ql_sky_layer layer)
{
    uint32_t index = layer.id ? FIND_LAYER(world, layer) : NO_INDEX;
    if (index == NO_INDEX)
        return;
    library_release_texture(&world->renderer->assets, texture_of(world, index));
    pool_release(&world->sky.layers, index);
}
