#include "scene/decals/decals.h"

#include "base/box.h"
#include "scene/scene.h"
#include "shading/view.h"

#include <stdlib.h>
#include <string.h>

extern const gpu_shader shader_decal_strips;

enum {
    ORDER_ROOM = 4, // Entries for each decal: its own, one that has lapsed, and as many again to sort in.
};

void decals_init(decal_set *decals)
{
    *decals = (decal_set){.items.item_size = sizeof(scene_decal),
                          .rows.row_size = sizeof(gpu_decal),
                          .laid.row_size = sizeof(laid_decal)};
}

void decals_free(scene *world)
{
    decal_set *decals = &world->decals;
    gpu *device = world->assets->device;
    for (uint32_t i = 0; i < decals->items.slots.count; i++)
        if (pool_is_live(&decals->items, i))
            library_release_material(world->assets, decal_at(decals, i)->material);

    pool_free(&decals->items);
    table_free(&decals->rows, device);
    table_free(&decals->laid, device);
    ARRAY_FREE(decals->order);
    ARRAY_FREE(decals->restless);
    gpu_buffer_destroy(device, &decals->masks);
    gpu_buffer_destroy(device, &decals->indices);
}

static uint32_t span_of(double low_m, double high_m)
{
    const double rounding_m = 0.01;
    double first = floor((low_m - rounding_m) / DECAL_STRIP_M);
    double count = floor((high_m + rounding_m) / DECAL_STRIP_M) - first + 1;
    return (uint32_t)(int64_t)first % DECAL_STRIPS | (uint32_t)MIN(count, DECAL_STRIPS) << 16U;
}

static double age_of(const scene *world, const scene_decal *decal)
{
    return world->time_s - decal->made_s - decal->desc.start_s;
}

static float opacity_of(const scene *world, const scene_decal *decal)
{
    const ql_decal_desc *desc = &decal->desc;
    double age_s = age_of(world, decal);
    double fade_s = MAX(or_default(desc->fade_s, desc->life_s / 4), FLT_MIN);
    double left = desc->life_s > 0 ? CLAMP((desc->life_s - age_s) / fade_s, 0, 1) : 1;
    return desc->start_s > 0 && age_s < 0 ? 0 : (float)left * or_default(desc->opacity, 1);
}

// It fades over the last quarter of the angle.
static float2 facing_of(const ql_decal_desc *desc)
{
    float degrees = or_default(desc->angle_degrees, 80);
    float gone = cosf(glm_rad(degrees));
    float steepness = 1 / MAX(cosf(glm_rad(0.75f * degrees)) - gone, 1e-4f);
    return degrees >= 180 ? (float2){{0, 1}} : (float2){{steepness, -gone * steepness}};
}

static void place_decal(scene *world, uint32_t index, const mounted *place)
{
    decal_set *decals = &world->decals;
    scene_decal *decal = decal_at(decals, index);
    const ql_decal_desc *desc = &decal->desc;
    const ql_rect *picture = &desc->picture;
    gpu_decal row = {.material = decal->material,
                     .opacity = opacity_of(world, decal),
                     .layers = desc->layers ? desc->layers : QL_ALL_LAYERS,
                     .object_number = desc->only_parent ? place->object + 1 : 0,
                     .flags = (desc->keeps_color ? DECAL_KEEPS_COLOR : 0) |
                              (desc->keeps_roughness ? DECAL_KEEPS_ROUGHNESS : 0),
                     .picture = {{picture->x, picture->y, picture->width != 0 ? picture->width : 1,
                                  picture->height != 0 ? picture->height : 1}},
                     .facing = facing_of(desc)};

    turned_box box;
    uint3 spans = {0};
    const affine *cube = &place->world_from_own;
    if (!place->is_hidden && row.opacity > 0 &&
        box_make(&box, cube->translation, cube->linear.col[0], cube->linear.col[1], cube->linear.col[2])) {
        split_position(box.centre, &row.cell, &row.offset);
        memcpy(row.rows, box.rows, sizeof row.rows);
        ql_bounds bounds = box_bounds(&box);
        spans = (uint3){span_of(bounds.min.x, bounds.max.x), span_of(bounds.min.y, bounds.max.y),
                        span_of(bounds.min.z, bounds.max.z)};
    }

    decals->is_stale |= memcmp(&spans, &decal->spans, sizeof spans) != 0;
    decal->spans = spans;
    if (memcmp((const char *)&row, table_row(&decals->rows, index), sizeof row) != 0)
        *(gpu_decal *)table_edit(&decals->rows, index) = row;
}

static int lower_first(const void *first, const void *second)
{
    const ordered_decal *one = first, *other = second;
    if (one->order != other->order)
        return one->order < other->order ? -1 : 1;
    return (one->turn > other->turn) - (one->turn < other->turn);
}

// The newcomers are sorted apart, in the list's spare half, and merged in from the top.
void decals_sort(decal_set *decals)
{
    ordered_decal *order = decals->order.items;
    if (!order)
        return;

    ordered_decal *newcomers = order + decals->order.count;
    uint32_t old_count = 0, new_count = 0;
    for (uint32_t i = 0; i < decals->order.count; i++)
        if (decal_at(decals, order[i].index)->turn == order[i].turn)
            *(i < decals->sorted_count ? &order[old_count++] : &newcomers[new_count++]) = order[i];
    qsort(newcomers, new_count, sizeof *newcomers, lower_first);

    decals->order.count = decals->sorted_count = old_count + new_count;
    for (uint32_t place = decals->order.count; new_count > 0;) {
        bool is_old = old_count > 0 && lower_first(&order[old_count - 1], &newcomers[new_count - 1]) > 0;
        order[--place] = is_old ? order[--old_count] : newcomers[--new_count];
    }
}

static void join_order(decal_set *decals, uint32_t index)
{
    scene_decal *decal = decal_at(decals, index);
    decal->turn = ++decals->last_turn;
    if (decals->order.count >= decals->order.capacity / 2)
        decals_sort(decals);
    decals->order.items[decals->order.count++] = (ordered_decal){decal->desc.order, index, decal->turn};
    decals->is_stale = true;
}

static void leave_restless(decal_set *decals, uint32_t index)
{
    uint32_t place = decal_at(decals, index)->restless_place;
    ARRAY_SWAP_REMOVE(decals->restless, place);
    decal_at(decals, decals->restless.items[place])->restless_place = place;
}

static bool is_restless(const ql_decal_desc *desc)
{
    return desc->parent.id != 0 || desc->start_s > 0 || desc->life_s > 0;
}

static void take_source(scene *world, uint32_t index, const scene_decal *source)
{
    decal_set *decals = &world->decals;
    scene_decal *decal = decal_at(decals, index);
    if (is_restless(&source->desc) && !is_restless(&decal->desc)) {
        decal->restless_place = decals->restless.count++;
        decals->restless.items[decal->restless_place] = index;
    } else if (!is_restless(&source->desc) && is_restless(&decal->desc)) {
        leave_restless(decals, index);
    }

    decal->desc = source->desc;
    decal->box = source->box;
    decal->material = source->material;
    pool_retain(&world->assets->materials, decal->material);
    mounted place = mount_locate(world, &decal->box);
    place_decal(world, index, &place);
}

uint32_t decal_add(scene *world, const scene_decal *source, ql_error *error)
{
    decal_set *decals = &world->decals;
    uint32_t count = decal_count(decals) + 1;
    bool has_room = count <= MOST_DECALS || fail(error, QL_ERROR_LIMIT, "a world holds at most %d decals", MOST_DECALS);
    has_room = has_room && ((ARRAY_RESERVE(decals->order, ORDER_ROOM * count) &&
                             ARRAY_RESERVE(decals->restless, count) && table_extend(&decals->laid, count)) ||
                            fail_memory(error));
    uint32_t index = has_room ? pool_add_with_row(&decals->items, &decals->rows, error) : NO_INDEX;
    if (index != NO_INDEX) {
        decal_at(decals, index)->made_s = world->time_s;
        take_source(world, index, source);
        join_order(decals, index);
    }
    return index;
}

void decal_set_source(scene *world, uint32_t index, const scene_decal *source)
{
    decal_set *decals = &world->decals;
    const scene_decal before = *decal_at(decals, index);
    take_source(world, index, source);
    library_release_material(world->assets, before.material);
    if (source->desc.order != before.desc.order)
        join_order(decals, index);
}

void decal_remove(scene *world, uint32_t index)
{
    decal_set *decals = &world->decals;
    scene_decal *decal = decal_at(decals, index);
    if (is_restless(&decal->desc))
        leave_restless(decals, index);
    library_release_material(world->assets, decal->material);
    decal->turn = 0;
    pool_release(&decals->items, index);
    decals->is_stale = true;
}

static void follow_restless(scene *world)
{
    decal_set *decals = &world->decals;
    for (uint32_t i = decals->restless.count; i-- > 0;) {
        uint32_t index = decals->restless.items[i];
        const scene_decal *decal = decal_at(decals, index);
        mounted place = mount_locate(world, &decal->box);
        if (place.is_lost || (decal->desc.life_s > 0 && age_of(world, decal) >= decal->desc.life_s))
            decal_remove(world, index);
        else if (place.object != NO_INDEX ||
                 opacity_of(world, decal) != ((const gpu_decal *)table_row(&decals->rows, index))->opacity)
            place_decal(world, index, &place);
    }
}

static void list_laid(decal_set *decals)
{
    decals_sort(decals);
    for (uint32_t i = 0; i < decals->order.count; i++) {
        uint32_t index = decals->order.items[i].index;
        const laid_decal laid = {decal_at(decals, index)->spans, index};
        if (memcmp(&laid, table_row(&decals->laid, i), sizeof laid) != 0)
            *(laid_decal *)table_edit(&decals->laid, i) = laid;
    }
}

static void fit_strips(graph *frame, gpu_buffer *strips, uint32_t words)
{
    uint64_t bytes = sizeof(uint32_t) * 3 * DECAL_STRIPS * words;
    if (strips->size >= bytes)
        return;
    gpu_buffer_destroy(graph_device(frame), strips);
    if (!gpu_buffer_create(graph_device(frame), GPU_MEMORY_DEVICE, bytes + bytes / 2, strips))
        graph_fail(frame, QL_ERROR_MEMORY, "the device has no memory for the decals");
}

gpu_address decals_upload(scene *world, graph *frame, graph_buffer uploads)
{
    decal_set *decals = &world->decals;
    follow_restless(world);
    world->edit_count += decals->is_stale + decals->rows.changed.count;
    bool must_bin = decals->is_stale || decals->failures != graph_failures(frame);
    decals->is_stale = false;
    decals->failures = graph_failures(frame);
    if (must_bin)
        list_laid(decals);

    gpu_decals grid = {.mask_words = divide_up(decals->order.count, 32), .count = decals->order.count};
    grid.rows = table_upload(&decals->rows, frame, uploads);
    grid.laid = table_upload(&decals->laid, frame, uploads);
    if (grid.count == 0)
        return 0;

    grid.top_words = divide_up(grid.mask_words, 32 * 32);
    grid.index_words = grid.top_words + divide_up(grid.mask_words, 32);
    fit_strips(frame, &decals->masks, grid.mask_words);
    fit_strips(frame, &decals->indices, grid.index_words);
    grid.masks = decals->masks.address;
    grid.indices = decals->indices.address;
    if (must_bin) {
        graph_buffer indices = graph_buffer_import(frame, &decals->indices);
        graph_clear_buffer(frame, indices, decals->indices.size);
        graph_pass *pass = graph_compute(frame, &shader_decal_strips);
        graph_write_buffer(pass, indices);
        graph_write_buffer(pass, uploads);
        graph_dispatch(pass, (uint3){DECAL_STRIPS, grid.mask_words, 3}, &grid, sizeof grid);
    }
    return graph_constants(frame, &grid, sizeof grid);
}
