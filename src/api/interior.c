// qianli/interior.h
#include "api/checks.h"

#include <qianli/interior.h>
#include <string.h>

#define LARGEST_SIDE_M 1e6f
#define BOX_OF(desc) ((ql_transform){(desc)->centre, (desc)->rotation, (desc)->size_m})

static bool make_source(ql_world *world, zone_source *source, ql_transform box, const char *function)
{
    ql_vec3 size = box.scale;
    if (!is_in_world(box.position) || !IS_FINITE(box.rotation) || !IS_FINITE(size))
        return report(world->renderer, function, "the box holds a NaN, an infinity or a place beyond 6e10 m");
    if (size.x <= 0 || size.y <= 0 || size.z < 0 || (size.z == 0 && !source->is_portal))
        return report(world->renderer, function, "`size_m` must be above 0; only a portal's z may be 0");
    if (glms_vec3_max(float3_from(size)) > LARGEST_SIDE_M)
        return report(world->renderer, function, "`size_m` is over the limit of 1,000 km");

    box.scale = (ql_vec3){size.x / 2, size.y / 2, size.z / 2};
    source->parent_from_cube = affine_from_transform(&box);
    return true;
}

static bool read_cell(ql_world *world, const ql_cell_desc *desc, zone_source *source, const char *function)
{
    *source = (zone_source){0};
    if (!desc)
        return report(world->renderer, function, "`desc` is NULL");
    return make_source(world, source, BOX_OF(desc), function);
}

static bool read_portal(ql_world *world, const ql_portal_desc *desc, zone_source *source, const char *function)
{
    *source = (zone_source){.is_portal = true, .is_open = desc && !desc->closed};
    if (!desc)
        return report(world->renderer, function, "`desc` is NULL");
    return make_source(world, source, BOX_OF(desc), function);
}

static uint64_t add_zone(ql_world *world, const zone_source *source, ql_transform given)
{
    ql_error error;
    uint32_t index = zones_add(&world->contents.zones, source, &error);
    if (index == NO_INDEX)
        keep_fault(world->renderer, &error);
    else
        zone_at(&world->contents.zones, index)->given = given;
    return pool_id(&world->contents.zones.items, index);
}

static uint32_t find_zone(ql_world *world, uint64_t id, bool is_portal, const char *function)
{
    if (!world)
        return NO_INDEX;

    const zone_set *zones = &world->contents.zones;
    uint32_t index = find_or_report(world->renderer, &zones->items, id, function, is_portal ? "portal" : "cell");
    if (index == NO_INDEX || zone_at(zones, index)->is_portal == is_portal)
        return index;

    report(world->renderer, function, is_portal ? "the id is a cell's" : "the id is a portal's");
    return NO_INDEX;
}

static uint32_t find_own_zone(ql_world *world, uint64_t id, bool is_portal, const char *function)
{
    uint32_t index = find_zone(world, id, is_portal, function);
    if (index == NO_INDEX || !zone_at(&world->contents.zones, index)->is_in_model)
        return index;

    report(world->renderer, function, "the portal is part of a model; move or destroy its object");
    return NO_INDEX;
}

ql_cell ql_cell_create(ql_world *world, const ql_cell_desc *desc)
{
    zone_source source;
    return (ql_cell){world && read_cell(world, desc, &source, __func__) ? add_zone(world, &source, BOX_OF(desc)) : 0};
}

void ql_cell_update(ql_world *world, ql_cell cell, const ql_cell_desc *desc)
{
    zone_source source;
    uint32_t index = find_own_zone(world, cell.id, false, __func__);
    if (index != NO_INDEX && read_cell(world, desc, &source, __func__)) {
        zones_move(&world->contents.zones, index, &source.parent_from_cube);
        zone_at(&world->contents.zones, index)->given = BOX_OF(desc);
    }
}

void ql_cell_destroy(ql_world *world, ql_cell cell)
{
    uint32_t index = cell.id ? find_own_zone(world, cell.id, false, __func__) : NO_INDEX;
    if (index != NO_INDEX)
        zones_remove(&world->contents.zones, index);
}

ql_portal ql_portal_create(ql_world *world, const ql_portal_desc *desc)
{
    zone_source source;
    return (ql_portal){world && read_portal(world, desc, &source, __func__) ? add_zone(world, &source, BOX_OF(desc))
                                                                            : 0};
}

void ql_portal_update(ql_world *world, ql_portal portal, const ql_portal_desc *desc)
{
    zone_source source;
    uint32_t index = find_own_zone(world, portal.id, true, __func__);
    if (index != NO_INDEX && read_portal(world, desc, &source, __func__)) {
        zones_move(&world->contents.zones, index, &source.parent_from_cube);
        zone_at(&world->contents.zones, index)->given = BOX_OF(desc);
        zone_at(&world->contents.zones, index)->is_open = source.is_open;
    }
}

void ql_portal_destroy(ql_world *world, ql_portal portal)
{
    uint32_t index = portal.id ? find_own_zone(world, portal.id, true, __func__) : NO_INDEX;
    if (index != NO_INDEX)
        zones_remove(&world->contents.zones, index);
}

void ql_portal_set_open(ql_world *world, ql_portal portal, bool open)
{
    uint32_t index = find_zone(world, portal.id, true, __func__);
    if (index != NO_INDEX)
        zone_at(&world->contents.zones, index)->is_open = open;
}

bool ql_portal_is_open(ql_world *world, ql_portal portal)
{
    uint32_t index = find_zone(world, portal.id, true, __func__);
    return index != NO_INDEX && zone_at(&world->contents.zones, index)->is_open;
}

ql_portal ql_object_portal(ql_world *world, ql_object object, const char *name)
{
    uint32_t index = FIND_OBJECT(world, object);
    if (index == NO_INDEX || !REQUIRE(world->renderer, name, "`name` is NULL"))
        return (ql_portal){0};

    scene_keep_object(&world->contents, index);
    const zone_set *zones = &world->contents.zones;
    const scene_object *owner = pool_at(&world->contents.objects, index);
    for (uint32_t at = owner->first_zone, i = 0; at != NO_INDEX; at = zone_at(zones, at)->next, i++) {
        const zone_source *source = &library_model_at(world->contents.assets, owner->model)->asset.zones[i];
        if (source->is_portal && strcmp(source->name, name) == 0)
            return (ql_portal){pool_id(&zones->items, at)};
    }

    ql_error error;
    fail(&error, QL_ERROR_ARGUMENT, "ql_object_portal: the object has no portal named \"%.200s\"", name);
    keep_fault(world->renderer, &error);
    return (ql_portal){0};
}
