// Keeps zones, their tree and the GPU's copies of both.
#include "scene/zones.h"

#include "shading/portals_shared.h"
#include "shading/view.h"

void zones_init(zone_set *zones)
{
    *zones = (zone_set){.items.item_size = sizeof(zone),
                        .zone_table.row_size = sizeof(gpu_zone),
                        .node_table.row_size = sizeof(gpu_zone_node),
                        .epoch = 1};
}

void zones_free(zone_set *zones, gpu *device)
{
    for (uint32_t index = 0; index < zones->items.slots.count; index++)
        ARRAY_FREE(zone_at(zones, index)->links);
    pool_free(&zones->items);
    box_tree_free(&zones->space);
    table_free(&zones->zone_table, device);
    table_free(&zones->node_table, device);
}

static void write_node(zone_set *zones, uint32_t index)
{
    const box_tree_node *node = &zones->space.nodes.items[index];
    gpu_zone_node *row = table_edit(&zones->node_table, index);
    *row = (gpu_zone_node){.half_size = {{-1e30f, -1e30f, -1e30f}}, .zone = node->item};
    if (bounds_is_empty(&node->box))
        return;

    const float half_with_rounding = 0.500001f;
    split_position(bounds_centre(&node->box), &row->cell, &row->offset);
    row->half_size = glms_vec3_scale(point_offset(node->box.max, node->box.min), half_with_rounding);
}

// While the tree is due to be built, every link is as good as forgotten.
static void forget_links_near(zone_set *zones, const ql_bounds *place)
{
    for (uint32_t node = 1, near;
         !zones->space.is_due && (near = box_tree_next(&zones->space, &node, box_overlaps, place)) != NO_INDEX;)
        zone_at(zones, near)->linked_in = 0;
}

static void set_bounds(zone_set *zones, uint32_t index, const ql_bounds *bounds)
{
    forget_links_near(zones, &zones->space.items.items[index].box);
    for (uint32_t node = box_tree_set(&zones->space, index, bounds); node > 0; node /= 2)
        write_node(zones, node);
    forget_links_near(zones, bounds);
}

void zones_move(zone_set *zones, uint32_t index, const affine *world_from_cube)
{
    zone *moved = zone_at(zones, index);
    const float3 *axes = world_from_cube->linear.col;
    float3 z = axes[2];
    if (moved->is_portal) {
        float3 normal = glms_vec3_normalize(glms_vec3_cross(axes[0], axes[1]));
        z = glms_vec3_muladds(normal, copysignf(ZONE_REACH_M, glms_vec3_dot(normal, z)), z);
    }

    // An object that is scaled to nothing takes its zones out of the tree.
    const turned_box *box = &moved->box;
    bool is_sound = box_make(&moved->box, world_from_cube->translation, axes[0], axes[1], z);
    ql_bounds bounds = is_sound ? box_bounds(box) : bounds_empty();
    set_bounds(zones, index, &bounds);

    gpu_zone *row = table_edit(&zones->zone_table, index);
    *row = (gpu_zone){.rows = {box->rows[0], box->rows[1], box->rows[2]}, .is_portal = moved->is_portal};
    split_position(box->centre, &row->cell, &row->offset);
}

static bool make_room_for_one(zone_set *zones)
{
    uint32_t count = zones->items.slots.count + (zones->items.free_slots.count == 0);
    return box_tree_reserve(&zones->space, count) && table_extend(&zones->zone_table, count) &&
           table_extend(&zones->node_table, zones->space.nodes.capacity);
}

uint32_t zones_add(zone_set *zones, const zone_source *source, ql_error *error)
{
    if (zones->items.slots.count - zones->items.free_slots.count >= MOST_ZONES) {
        fail(error, QL_ERROR_LIMIT, "a world holds at most %d cells and portals", MOST_ZONES);
        return NO_INDEX;
    }
    uint32_t index = make_room_for_one(zones) ? pool_add(&zones->items) : NO_INDEX;
    if (index == NO_INDEX) {
        fail_memory(error);
        return NO_INDEX;
    }

    *zone_at(zones, index) = (zone){.is_portal = source->is_portal, .is_open = source->is_open, .next = NO_INDEX};
    zones->room_count += !source->is_portal;
    zones_move(zones, index, &source->parent_from_cube);
    return index;
}

void zones_remove(zone_set *zones, uint32_t index)
{
    ql_bounds nowhere = bounds_empty();
    set_bounds(zones, index, &nowhere);
    zones->room_count -= !zone_at(zones, index)->is_portal;
    ARRAY_FREE(zone_at(zones, index)->links);
    pool_release(&zones->items, index);
}

bool zones_add_chain(zone_set *zones, const zone_source *sources, uint32_t count, const affine *world_from_model,
                     uint32_t *first, ql_error *error)
{
    for (uint32_t i = count; i-- > 0;) {
        zone_source placed = sources[i];
        placed.parent_from_cube = affine_multiply(world_from_model, &placed.parent_from_cube);
        uint32_t index = zones_add(zones, &placed, error);
        if (index == NO_INDEX)
            return false;

        zone_at(zones, index)->is_in_model = true;
        zone_at(zones, index)->next = *first;
        *first = index;
    }
    return true;
}

void zones_remove_chain(zone_set *zones, uint32_t first)
{
    for (uint32_t at = first; at != NO_INDEX; at = zone_at(zones, at)->next)
        zones_remove(zones, at);
}

void zones_upload(zone_set *zones, graph *frame, graph_buffer uploads)
{
    if (zones->room_count == 0)
        return;

    if (zones->space.is_due) {
        box_tree_build(&zones->space);
        zones->epoch++;
        for (uint32_t node = 1; node < zones->space.nodes.count; node++)
            write_node(zones, node);
    }
    table_upload(&zones->zone_table, frame, uploads);
    table_upload(&zones->node_table, frame, uploads);
}
