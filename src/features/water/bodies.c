#include "features/water/bodies.h"

#include <string.h>
#include <xxhash.h>

enum {
    MOST_SHAPE_POINTS = 4096,
};

static const float largest_m = 1e6f;

static const char *fault_of_style(const ql_water_desc *desc)
{
    if (!isfinite(desc->color.r + desc->color.g + desc->color.b + desc->clarity_m + desc->foam + desc->wind_mps +
                  desc->fetch_m + desc->swell_m + desc->swell_period_s + desc->wave_scale + desc->choppiness +
                  desc->flow_mps))
        return "a number is NaN or infinite";
    if (MIN(desc->color.r, MIN(desc->color.g, desc->color.b)) < 0 ||
        MAX(desc->color.r, MAX(desc->color.g, desc->color.b)) > 1)
        return "each channel of `color` must be from 0 to 1";
    if (desc->wind_mps > 40 || desc->swell_m > 20 || desc->choppiness > 2 || desc->wave_scale > 10)
        return "`wind_mps` may be at most 40, `swell_m` 20, `choppiness` 2 and `wave_scale` 10";
    if (desc->flow_mps > 100 || desc->foam > 100)
        return "`flow_mps` and `foam` may be at most 100";
    if (desc->swell_period_s != 0 && (desc->swell_period_s < 2 || desc->swell_period_s > 16))
        return "`swell_period_s` must be from 2 to 16";
    return desc->clarity_m < 0 || desc->fetch_m < 0 ? "`clarity_m` or `fetch_m` is negative" : NULL;
}

static bool are_points_in_range(const ql_water_desc *desc)
{
    bool fits = true;
    for (uint32_t i = 0; desc->outline && i < desc->outline_count; i++)
        fits &= fabsf(desc->outline[i].x) + fabsf(desc->outline[i].y) <= largest_m;
    for (const ql_river_point *point = desc->river; point && point < desc->river + desc->river_count; point++)
        fits &= glms_vec3_norm(float3_from(point->position)) + point->width_m <= largest_m && point->width_m >= 0;
    return fits;
}

static const char *fault_of_shape(const ql_water_desc *desc)
{
    bool has_size = desc->size_m.x != 0 || desc->size_m.y != 0;
    int shapes = has_size + (desc->outline != NULL) + (desc->river != NULL);
    if (shapes > 1)
        return "give only one of `size_m`, `outline` and `river`";
    if (has_size && !(desc->size_m.x > 0 && desc->size_m.y > 0 && desc->size_m.x + desc->size_m.y <= 2 * largest_m))
        return "each side of `size_m` must be above 0, and at most 1,000 km";
    if (desc->outline ? desc->outline_count < 3 || desc->outline_count > MOST_SHAPE_POINTS : desc->outline_count > 0)
        return "an outline needs from 3 to 4,096 corners";
    if (desc->river ? desc->river_count < 2 || desc->river_count > MOST_SHAPE_POINTS : desc->river_count > 0)
        return "a river needs from 2 to 4,096 points";
    if (shapes == 0 && desc->flow_map)
        return "a sea has no shape to lay `flow_map` over; give `size_m`";
    return are_points_in_range(desc) ? NULL
                                     : "a point is NaN, has a negative width, or lies over 1,000 km from the position";
}

static void free_body(water_body *body, gpu *device)
{
    memory_free(body->copies[0]);
    memory_free(body->copies[1]);
    chart_free(&body->shape);
    gpu_buffer_destroy(device, &body->chart_memory);
    ARRAY_FREE(body->rings);
}

static void *copy_of(const void *source, size_t bytes)
{
    void *copy = source ? memory_allocate(bytes) : NULL;
    return copy ? memcpy(copy, source, bytes) : NULL;
}

static bool copy_arrays(water_body *body)
{
    ql_water_desc given = body->desc;
    body->copies[0] = given.river ? copy_of(given.river, given.river_count * sizeof *given.river)
                                  : copy_of(given.outline, given.outline_count * sizeof *given.outline);
    body->copies[1] = copy_of(given.flow_map, given.flow_map ? strlen(given.flow_map) + 1 : 0);
    body->desc.river = given.river ? body->copies[0] : NULL;
    body->desc.outline = given.outline ? body->copies[0] : NULL;
    body->desc.flow_map = body->copies[1];
    return (body->copies[0] || (!given.river && !given.outline)) && (body->copies[1] || !given.flow_map);
}

static bool upload_chart(water_body *body, gpu *device, ql_error *error)
{
    chart *shape = &body->shape;
    uint64_t point_bytes = shape->points.count * sizeof(float4);
    uint64_t tile_bytes = sizeof(uint32_t) * shape->layout.tile_counts.x * shape->layout.tile_counts.y;
    if (shape->tiles && !(gpu_buffer_create(device, GPU_MEMORY_DEVICE, point_bytes + tile_bytes, &body->chart_memory) &&
                          gpu_upload(device, &body->chart_memory, 0, shape->points.items, point_bytes) &&
                          gpu_upload(device, &body->chart_memory, point_bytes, shape->tiles, tile_bytes)))
        return gpu_check(device, error) && fail_memory(error);

    shape->layout.points = body->chart_memory.address;
    shape->layout.tiles = body->chart_memory.address + point_bytes;
    return true;
}

static void free_ended(water_world world)
{
    water_set *waters = world.waters;
    for (uint32_t i = waters->bodies.count; i-- > 0;) {
        if (pool_find(&world.contents->objects, waters->bodies.items[i].object) == NO_INDEX) {
            free_body(&waters->bodies.items[i], world.contents->assets->device);
            ARRAY_SWAP_REMOVE(waters->bodies, i);
        }
    }
}

uint32_t water_add(water_world world, const ql_water_desc *desc, const importer *tools, ql_error *error)
{
    water_set *waters = world.waters;
    free_ended(world);
    const char *fault = fault_of_shape(desc) ? fault_of_shape(desc) : fault_of_style(desc);
    if (fault || waters->bodies.count == MOST_WATERS) {
        fail(error, fault ? QL_ERROR_ARGUMENT : QL_ERROR_LIMIT, "%s",
             fault ? fault : "a world holds at most 4,096 waters");
        return NO_INDEX;
    }

    water_body body = {.desc = *desc};
    decoded_image flows = {0};
    gpu *device = world.contents->assets->device;
    bool is_made =
        ((copy_arrays(&body) && ARRAY_RESERVE(waters->bodies, waters->bodies.count + 1)) || fail_memory(error)) &&
        (!desc->flow_map || image_load(tools, desc->flow_map, &flows, error)) &&
        chart_create(desc, desc->flow_map ? &flows : NULL, &body.shape, error) && upload_chart(&body, device, error);
    memory_free(flows.pixels);

    const object_source source = {NO_INDEX, NO_INDEX, NO_INDEX, {.position = desc->position}, .shadows = {true, true}};
    uint32_t object = is_made ? scene_add_object(world.contents, &source, error) : NO_INDEX;
    if (object == NO_INDEX) {
        free_body(&body, device);
        return NO_INDEX;
    }

    object_at(world.contents, object)->is_water = true;
    body.object = pool_id(&world.contents->objects, object);
    waters->bodies.items[waters->bodies.count++] = body;
    return object;
}

bool water_restyle(water_set *waters, water_body *body, const ql_water_desc *desc, ql_error *error)
{
    const char *fault = fault_of_style(desc);
    if (fault)
        return fail(error, QL_ERROR_ARGUMENT, "%s", fault);

    size_t first = offsetof(ql_water_desc, color);
    memcpy((char *)&body->desc + first, (const char *)desc + first, sizeof *desc - first);
    waters->edit_count++;
    return true;
}

water_body *water_of(const water_set *waters, uint64_t object)
{
    for (water_body *body = waters->bodies.items; body < waters->bodies.items + waters->bodies.count; body++)
        if (body->object == object)
            return body;
    return NULL;
}

ql_point water_position(water_world world, const water_body *body)
{
    return object_placement(world.contents, pool_find(&world.contents->objects, body->object)).translation;
}

// Waves come back from the banks, so a small water has longer ones than its width would give. A current makes its own.
static sea_cause cause_of(const water_body *body, const wind_settings *wind)
{
    const float least_fetch_m = 100;
    const float open_fetch_m = 200000;
    const float wind_per_flow = 1.5f;
    const ql_water_desc *desc = &body->desc;
    float stirring_mps = body->shape.layout.flows ? MIN(wind_per_flow * or_default(desc->flow_mps, 1), 10) : 0;
    return (sea_cause){hypotf(or_default(desc->wind_mps, wind->speed_mps), stirring_mps), wind->direction_degrees,
                       or_default(desc->fetch_m, CLAMP(2 * body->shape.width_m, least_fetch_m, open_fetch_m)),
                       MAX(desc->swell_m, 0), or_default(desc->swell_period_s, 9)};
}

static bool are_alike(const sea_cause *first, const sea_cause *second)
{
    return first->wind_mps == second->wind_mps && first->wind_degrees == second->wind_degrees &&
           first->fetch_m == second->fetch_m && first->swell_m == second->swell_m &&
           first->swell_period_s == second->swell_period_s;
}

static sea_state *find_sea(water_world world, sea_cause cause)
{
    for (uint32_t i = 0; i < world.waters->seas.count; i++)
        if (are_alike(&world.waters->seas.items[i]->waves.cause, &cause))
            return world.waters->seas.items[i];
    return NULL;
}

// Between frames, none is held by anything but a body.
static void free_unused_seas(water_world world)
{
    water_set *waters = world.waters;
    for (uint32_t i = 0; i < waters->bodies.count; i++) {
        sea_state *sea = find_sea(world, sea_cause_rounded(cause_of(&waters->bodies.items[i], world.wind)));
        if (sea)
            sea->is_used = true;
    }
    for (uint32_t i = waters->seas.count; i-- > 0;) {
        sea_state *sea = waters->seas.items[i];
        if (sea->is_used) {
            sea->is_used = false;
        } else {
            sea_state_free(sea, world.contents->assets->device);
            ARRAY_SWAP_REMOVE(waters->seas, i);
        }
    }
}

sea_state *water_sea(water_world world, const water_body *body)
{
    sea_cause cause = sea_cause_rounded(cause_of(body, world.wind));
    sea_state *sea = find_sea(world, cause);
    if (sea)
        return sea;

    free_unused_seas(world);
    sea = memory_zeroed(1, sizeof *sea);
    if (!sea || !ARRAY_PUSH(world.waters->seas, sea)) {
        memory_free(sea);
        return NULL;
    }
    spectrum_make(&sea->waves, cause);
    return sea;
}

float water_wave_scale(const water_body *body)
{
    const float open_width_m = 8;
    return or_default(body->desc.wave_scale, MIN(body->shape.width_m / open_width_m, 1));
}

float water_choppiness(const water_body *body)
{
    return or_default(body->desc.choppiness, 1.2f);
}

// Waves carry water sideways, so this seeks the place of rest of what is now there.
float water_height_m(water_world world, const water_body *body, double x_m, double z_m)
{
    const uint32_t most_steps = 12;
    const float near_enough_m = 0.004f;
    float4 point = chart_at(&body->shape, x_m, z_m);
    sea_state *sea = point.w >= 0 ? water_sea(world, body) : NULL;
    if (!sea)
        return NAN;

    float3 moved_m = GLMS_VEC3_ZERO;
    float sideways = water_choppiness(body) * water_wave_scale(body);
    for (uint32_t step = 0; step < most_steps; step++) {
        float3 last_m = moved_m;
        moved_m = spectrum_displacement_m(&sea->waves, world.contents->time_s, x_m - sideways * moved_m.x,
                                          z_m - sideways * moved_m.z);
        if (!(sideways * hypotf(moved_m.x - last_m.x, moved_m.z - last_m.z) > near_enough_m))
            break;
    }
    return point.x + water_wave_scale(body) * moved_m.y;
}

uint64_t waters_survey(water_world world, ql_bounds *bounds)
{
    const water_set *waters = world.waters;
    uint64_t signature = 0;
    for (const water_body *body = waters->bodies.items; body < waters->bodies.items + waters->bodies.count; body++) {
        uint32_t object = pool_find(&world.contents->objects, body->object);
        if (object == NO_INDEX || object_at(world.contents, object)->is_unseen)
            continue;

        const chart *shape = &body->shape;
        ql_point at = water_position(world, body);
        float2 low_m = shape->layout.corner_m;
        float2 high_m = glms_vec2_add(low_m, shape->layout.size_m);
        const ql_bounds box = {{at.x + low_m.x, at.y + shape->low_m, at.z + low_m.y},
                               {at.x + high_m.x, at.y + shape->high_m, at.z + high_m.y}};
        bounds_add(bounds, &box);
        signature += XXH3_64bits_withSeed(&box, sizeof box, body->object);
    }
    return signature;
}

void waters_update(water_world world)
{
    water_set *waters = world.waters;
    free_ended(world);
    free_unused_seas(world);
    for (uint32_t i = 0; i < waters->seas.count; i++)
        memset(waters->seas.items[i]->images, 0, sizeof waters->seas.items[i]->images);
    for (uint32_t i = 0; i < waters->bodies.count; i++)
        rings_expire(&waters->bodies.items[i].rings, world.contents->time_s);
    waters_follow_stirrers(world);
}

void waters_free(water_set *waters, gpu *device)
{
    for (uint32_t i = 0; i < waters->bodies.count; i++)
        free_body(&waters->bodies.items[i], device);
    for (uint32_t i = 0; i < waters->seas.count; i++)
        sea_state_free(waters->seas.items[i], device);
    ARRAY_FREE(waters->bodies);
    ARRAY_FREE(waters->seas);
    ROSTER_FREE(waters->stirrers);
}
