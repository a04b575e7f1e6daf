// qianli/terrain.h
#include "api/checks.h"
#include "scene/land/terrain.h"

#include <qianli/terrain.h>

#define NOT_TERRAIN "the object is not a terrain"

static terrain_land *find_terrain(ql_world *world, ql_object object, const char *function)
{
    uint32_t index =
        world ? find_or_report(world->renderer, &world->contents.objects, object.id, function, "terrain") : NO_INDEX;
    terrain_land *found = index == NO_INDEX ? NULL : terrain_of(&world->contents, index);
    if (index != NO_INDEX && !found)
        report(world->renderer, function, NOT_TERRAIN);
    return found;
}

static terrain_land *find_terrain_or_fail(ql_world *world, ql_object object, const char *function, ql_error *error)
{
    uint32_t index = find_or_fail(&world->contents.objects, object.id, function, "terrain", error);
    terrain_land *found = index == NO_INDEX ? NULL : terrain_of(&world->contents, index);
    if (index != NO_INDEX && !found)
        fail(error, QL_ERROR_ARGUMENT, "%s: " NOT_TERRAIN, function);
    return found;
}

ql_object ql_terrain_create(ql_world *world, const ql_terrain_desc *desc, ql_error *error)
{
    if (!NEED(world, error))
        return (ql_object){0};

    uint32_t index =
        terrain_add(&world->contents, desc ? desc : &(ql_terrain_desc){0}, &world->renderer->imports, error);
    if (index == NO_INDEX)
        return (ql_object){fail_within(error, "%s", __func__)};
    return (ql_object){pool_id(&world->contents.objects, index)};
}

bool ql_terrain_set_layers(ql_world *world, ql_object terrain, const ql_terrain_layer *layers, uint32_t count,
                           ql_error *error)
{
    terrain_land *found = NEED(world, error) ? find_terrain_or_fail(world, terrain, __func__, error) : NULL;
    return found && (terrain_set_layers(&world->contents, found, layers, count, &world->renderer->imports, error) ||
                     fail_within(error, "%s", __func__));
}

// `x` and `z` are brought to the bed's origin.
static const bed *find_spot(ql_world *world, ql_object object, double *x, double *z, bed_spot *spot,
                            const char *function)
{
    const terrain_land *found = find_terrain(world, object, function);
    if (!found || !(is_in_world((ql_point){*x, 0, *z}) ||
                    report(world->renderer, function, "the place is NaN, infinite or beyond 6e10 m")))
        return NULL;

    const bed *ground = found->base.ground;
    *x -= ground->origin.x;
    *z -= ground->origin.z;
    *spot = bed_spot_at(ground, *x, *z);
    return isnan(spot->height_m) ? NULL : ground;
}

bool ql_terrain_ground(ql_world *world, ql_object terrain, double x, double z, ql_ground *ground)
{
    bed_spot spot;
    const bed *found = find_spot(world, terrain, &x, &z, &spot, __func__);
    if (ground)
        *ground = (ql_ground){0};
    if (!found || !ground)
        return found != NULL;

    float weights[MOST_LAYERS];
    bed_place at = bed_locate(found, x, z, &spot, 0);
    bed_weigh_layers(found, &at, weights);
    *ground = (ql_ground){found->origin.y + spot.height_m, {spot.normal.x, spot.normal.y, spot.normal.z}, 0};
    for (uint32_t i = 1; i < found->layers.count; i++)
        ground->layer = weights[i] > weights[ground->layer] ? i : ground->layer;
    return true;
}

double ql_terrain_height(ql_world *world, ql_object terrain, double x, double z)
{
    bed_spot spot;
    const bed *found = find_spot(world, terrain, &x, &z, &spot, __func__);
    return found ? found->origin.y + spot.height_m : NAN;
}

ql_height_grid ql_terrain_grid(ql_world *world, ql_object terrain, const ql_bounds *box)
{
    const terrain_land *found = find_terrain(world, terrain, __func__);
    if (!found || !REQUIRE(world->renderer, box && is_in_world(box->min) && is_in_world(box->max),
                           "the box is NULL, NaN or beyond 6e10 m"))
        return (ql_height_grid){0};

    const landform *form = found->base.ground->form;
    ql_point low = point_minus(box->min, form->origin);
    ql_point high = point_minus(box->max, form->origin);
    ql_point first = {CLAMP(floor(low.x / form->cell_m.x), 0, form->cells.x), 0,
                      CLAMP(floor(low.z / form->cell_m.z), 0, form->cells.y)};
    ql_point last = {CLAMP(ceil(high.x / form->cell_m.x), first.x, form->cells.x), 0,
                     CLAMP(ceil(high.z / form->cell_m.z), first.z, form->cells.y)};
    return (ql_height_grid){form->origin.x + first.x * form->cell_m.x,
                            form->origin.z + first.z * form->cell_m.z,
                            form->cell_m.x,
                            form->cell_m.z,
                            (uint32_t)(last.x - first.x) + 1,
                            (uint32_t)(last.z - first.z) + 1};
}

bool ql_terrain_heights(ql_world *world, ql_object terrain, const ql_height_grid *grid, float *heights)
{
    const terrain_land *found = find_terrain(world, terrain, __func__);
    if (!found || !REQUIRE(world->renderer, grid && heights, "`grid` or `heights` is NULL") ||
        !REQUIRE(world->renderer, is_in_world((ql_point){grid->x, grid->spacing_x_m + grid->spacing_z_m, grid->z}),
                 "the grid holds a NaN, an infinity or a place beyond 6e10 m"))
        return false;

    const bed *ground = found->base.ground;
    for (uint32_t z = 0; z < grid->samples_z; z++)
        for (uint32_t x = 0; x < grid->samples_x; x++)
            *heights++ =
                (float)(ground->origin.y + bed_spot_at(ground, grid->x - ground->origin.x + x * grid->spacing_x_m,
                                                       grid->z - ground->origin.z + z * grid->spacing_z_m)
                                               .height_m);
    return true;
}

ql_edit ql_terrain_edit(ql_world *world, ql_object terrain, const ql_edit_desc *desc, ql_error *error)
{
    const terrain_land *found =
        NEED(world, error) && NEED(desc, error) ? find_terrain_or_fail(world, terrain, __func__, error) : NULL;
    if (!found)
        return (ql_edit){0};

    ql_bounds changed;
    ql_edit edit = {landform_edit(found->base.ground->form, desc, &changed, error)};
    if (!edit.id)
        return (ql_edit){fail_within(error, "%s", __func__)};
    lands_make_stale(&world->contents, found->base.ground, &changed);
    return edit;
}

void ql_terrain_undo(ql_world *world, ql_object terrain, ql_edit edit)
{
    const terrain_land *found = find_terrain(world, terrain, __func__);
    ql_bounds changed;
    if (found &&
        REQUIRE(world->renderer, landform_undo(found->base.ground->form, edit.id, &changed), "the edit is a stale id"))
        lands_make_stale(&world->contents, found->base.ground, &changed);
}
