// qianli/plants.h
#include "api/checks.h"
#include "scene/land/grass.h"
#include "scene/land/scatter.h"
#include "scene/land/terrain.h"

#include <qianli/plants.h>

static ql_object made_or_named(ql_world *world, uint32_t index, const char *function, ql_error *error)
{
    if (index == NO_INDEX)
        return (ql_object){fail_within(error, "%s", function)};
    return (ql_object){pool_id(&world->contents.objects, index)};
}

// Returns how many of the objects under `root` have a streamed model.
static uint32_t pin_streamed(scene *contents, uint32_t root, int change)
{
    uint32_t count = 0;
    for (uint32_t at = root; at != NO_INDEX; at = object_next_within(contents, root, at)) {
        const scene_object *object = object_at(contents, at);
        if (object->model != NO_INDEX && object_model(contents, object)->is_streamed) {
            scene_keep_object(contents, at);
            library_pin_model(contents->assets, object->model, change);
            count++;
        }
    }
    return count;
}

// Plants copy their ground's triangles, so all of those must be there for a moment.
static bool load_ground(ql_world *world, uint32_t root, ql_error *error)
{
    scene *contents = &world->contents;
    for (uint32_t at = root; at != NO_INDEX; at = object_next_within(contents, root, at)) {
        uint32_t model = object_at(contents, at)->model;
        if (model != NO_INDEX &&
            !ql_model_wait(world->renderer, (ql_model){pool_id(&contents->assets->models, model)}, error))
            return false;
    }
    if (pin_streamed(contents, root, 1) > 0) {
        loader_finish_all(world->renderer);
        pin_streamed(contents, root, -1);
    }
    return true;
}

static uint32_t find_ground(ql_world *world, ql_object ground, float sum_of_numbers, const char *function,
                            ql_error *error)
{
    if (!isfinite(sum_of_numbers)) {
        fail(error, QL_ERROR_ARGUMENT, "%s: a number is NaN or infinite", function);
        return NO_INDEX;
    }
    uint32_t root = find_or_fail(&world->contents.objects, ground.id, function, "ground", error);
    return root != NO_INDEX && load_ground(world, root, error) ? root : NO_INDEX;
}

ql_object ql_scatter_create(ql_world *world, const ql_scatter_desc *desc, ql_error *error)
{
    if (!NEED(world, error) || !NEED(desc, error))
        return (ql_object){0};

    float sum = desc->spacing_m + desc->scale_spread + desc->align + desc->sink_m + desc->flexibility +
                desc->translucency + desc->distance_m;
    uint32_t ground = find_ground(world, desc->ground, sum, __func__, error);
    if (ground == NO_INDEX)
        return (ql_object){0};
    return made_or_named(world, scatter_add(&world->contents, desc, ground, &world->renderer->imports, error), __func__,
                         error);
}

uint32_t ql_scatter_list(ql_world *world, ql_object scatter, const ql_bounds *box, ql_scattered *items,
                         uint32_t capacity)
{
    const double most_spacings = 4096;
    uint32_t index = FIND_OBJECT(world, scatter);
    if (index == NO_INDEX)
        return 0;

    const land *found = object_at(&world->contents, index)->is_land ? land_of(&world->contents, index) : NULL;
    if (!REQUIRE(world->renderer, found && found->kind == &scatter_kind, "the object is not from ql_scatter_create") ||
        !REQUIRE(world->renderer, box && (items || capacity == 0), "`box` or `items` is NULL"))
        return 0;

    const scatter_land *sown = (const scatter_land *)found;
    double widest_m = most_spacings * sown->spacing_m;
    bool fits = is_in_world(box->min) && box->max.x - box->min.x <= widest_m && box->max.z - box->min.z <= widest_m;
    return REQUIRE(world->renderer, fits, "the box is NaN, or spans over 4,096 spacings")
               ? scatter_list(sown, box, items, capacity)
               : 0;
}

ql_object ql_grass_create(ql_world *world, const ql_grass_desc *desc, ql_error *error)
{
    if (!NEED(world, error) || !NEED(desc, error))
        return (ql_object){0};

    float sum = desc->blades_per_m2 + desc->height_m + desc->width_m + desc->clumping + desc->lean + desc->flexibility;
    uint32_t ground = find_ground(world, desc->ground, IS_FINITE(desc->color) && IS_FINITE(desc->dry_color) ? sum : NAN,
                                  __func__, error);
    if (ground == NO_INDEX)
        return (ql_object){0};
    return made_or_named(world, grass_add(&world->contents, desc, ground, &world->renderer->imports, error), __func__,
                         error);
}

void ql_object_part_plants(ql_world *world, ql_object object, float radius_m)
{
    uint32_t index = FIND_OBJECT(world, object);
    if (index != NO_INDEX && REQUIRE(world->renderer, isfinite(radius_m), "the radius is NaN or infinite"))
        (void)REQUIRE_MEMORY(world->renderer, wind_set_pusher(&world->contents, index, MAX(radius_m, 0)));
}

ql_land_stats ql_world_land_stats(ql_world *world)
{
    if (!world)
        return (ql_land_stats){0};

    const scene *contents = &world->contents;
    ql_land_stats stats = {.coarseness = contents->lands.coarseness, .is_settled = !contents->lands.is_short};
    uint64_t bytes = lands_bytes(&contents->lands);
    for (uint32_t i = 0; i < contents->lands.items.count; i++) {
        const land *each = contents->lands.items.items[i];
        stats.is_settled &= each->is_settled || object_at(contents, each->object)->is_unseen;
        if (each->kind == &scatter_kind) {
            stats.scattered += each->instance_count;
        } else if (each->kind == &grass_kind) {
            stats.blades += grass_blade_count(contents, (const lawn *)each);
        } else {
            stats.patches += each->instance_count;
            bytes += each->ground->form->samples ? heights_bytes(each->ground->form->samples) : 0;
        }
    }
    stats.memory_mb = (double)bytes / (1 << 20);
    return stats;
}
