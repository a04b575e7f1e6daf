// The table's own list of changed rows says which nodes must be fitted again.
#include "scene/rays/rays_shared.h"
#include "scene/scene.h"
#include "shading/view.h"

static const lamp_node no_lamps = {{{FLT_MAX, FLT_MAX, FLT_MAX}}, 0, {{-FLT_MAX, -FLT_MAX, -FLT_MAX}}, 0};

static uint32_t lamp_in_place(const scene *world, uint32_t place)
{
    return ((const uint2 *)table_row(&world->sorted_lamps.places, place))->x;
}

static void make_stale(lamp_tree *lamps, uint32_t place)
{
    for (uint32_t node = lamps->first_leaf + place / LAMPS_IN_A_LEAF; node > 0 && !lamps->nodes.is_changed.items[node];
         node /= 2)
        table_edit(&lamps->nodes, node);
}

void lamp_tree_note_changes(scene *world)
{
    lamp_tree *lamps = &world->lamp_sampler;
    const table *order = &world->sorted_lamps.places;
    if (lamps->used_frame + 1 != world->frame_count || order->count > lamps->first_leaf * LAMPS_IN_A_LEAF)
        lamps->used_frame = 0;
    if (!lamps->used_frame)
        return;

    for (uint32_t i = 0; i < order->changed.count; i++) {
        uint32_t place = order->changed.items[i];
        lamps->places.items[lamp_in_place(world, place)] = place;
        make_stale(lamps, place);
    }
    for (uint32_t i = 0; i < world->lamp_table.changed.count; i++)
        make_stale(lamps, lamps->places.items[world->lamp_table.changed.items[i]]);
}

static lamp_node join(lamp_node first, lamp_node second)
{
    return (lamp_node){glms_vec3_minv(first.low, second.low), first.candela + second.candela,
                       glms_vec3_maxv(first.high, second.high), MAX(first.range_m, second.range_m)};
}

static lamp_node fit_leaf(const scene *world, uint32_t leaf)
{
    const float endless_m = 1e15f;
    int3 cell = world->lamp_sampler.cell;
    lamp_node fitted = no_lamps;
    for (uint32_t place = leaf * LAMPS_IN_A_LEAF;
         place < MIN((leaf + 1) * LAMPS_IN_A_LEAF, world->sorted_lamps.places.count); place++) {
        const gpu_lamp *lamp = table_row(&world->lamp_table, lamp_in_place(world, place));
        float3 cells = {
            {(float)(lamp->cell.x - cell.x), (float)(lamp->cell.y - cell.y), (float)(lamp->cell.z - cell.z)}};
        float3 position = glms_vec3_add(glms_vec3_scale(cells, CELL_M), lamp->offset);
        if (luminance(lamp->candela) > 0)
            fitted = join(fitted, (lamp_node){position, luminance(lamp->candela), position,
                                              or_default(lamp->range_m, endless_m)});
    }
    return fitted;
}

static lamp_node refit(scene *world, uint32_t node)
{
    lamp_tree *lamps = &world->lamp_sampler;
    if (!lamps->nodes.is_changed.items[node])
        return *(const lamp_node *)table_row(&lamps->nodes, node);

    lamp_node fitted = node >= lamps->first_leaf ? fit_leaf(world, node - lamps->first_leaf)
                                                 : join(refit(world, 2 * node), refit(world, 2 * node + 1));
    return *(lamp_node *)table_edit(&lamps->nodes, node) = fitted;
}

static bool start_afresh(scene *world, int3 cell)
{
    lamp_tree *lamps = &world->lamp_sampler;
    uint32_t count = world->sorted_lamps.places.count;
    lamps->cell = cell;
    lamps->nodes.row_size = sizeof(lamp_node);
    for (lamps->first_leaf = 1; lamps->first_leaf * LAMPS_IN_A_LEAF < count;)
        lamps->first_leaf *= 2;
    if (!table_extend(&lamps->nodes, 2 * lamps->first_leaf) ||
        !ARRAY_RESERVE(lamps->places, lamps->first_leaf * LAMPS_IN_A_LEAF))
        return false;

    for (uint32_t place = 0; place < count; place++)
        lamps->places.items[lamp_in_place(world, place)] = place;
    for (uint32_t node = 1; node < 2 * lamps->first_leaf; node++)
        table_edit(&lamps->nodes, node);
    return true;
}

gpu_address lamp_tree_update(scene *world, ql_point eye, graph *frame, graph_buffer uploads)
{
    const int32_t precise_cells = 256;
    lamp_tree *lamps = &world->lamp_sampler;
    int3 cell = {cell_of(eye.x), cell_of(eye.y), cell_of(eye.z)};
    bool is_far = MAX(labs((long)cell.x - lamps->cell.x),
                      MAX(labs((long)cell.y - lamps->cell.y), labs((long)cell.z - lamps->cell.z))) > precise_cells;
    if ((!lamps->used_frame || is_far) && !start_afresh(world, cell)) {
        lamps->used_frame = 0;
        graph_fail(frame, QL_ERROR_MEMORY, "out of memory");
        return 0;
    }

    lamps->used_frame = world->frame_count;
    refit(world, 1);
    return table_upload(&lamps->nodes, frame, uploads);
}

void lamp_tree_free(lamp_tree *lamps, gpu *device)
{
    table_free(&lamps->nodes, device);
    ARRAY_FREE(lamps->places);
}
