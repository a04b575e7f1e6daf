// Walks a mesh's tree with a sweep, nearest child first.
#include "asset/mesh_bvh.h"
#include "base/points.h"

typedef struct mesh_walk {
    mesh_bvh *tree;
    sweep *path;
    ql_point axes[3], origin; // The mesh's, in the sweep's space.
    bool is_mirrored, two_sided;
    box_probe probe;
} mesh_walk;

typedef struct pending_child {
    uint32_t node, child;
    float entry;
} pending_child;

static void place_mesh(mesh_walk *walk, const affine *world_from_mesh)
{
    for (int axis = 0; axis < 3; axis++) {
        float3 column = world_from_mesh->linear.col[axis];
        walk->axes[axis] = sweep_from_world(walk->path, (ql_point){column.x, column.y, column.z});
    }
    walk->origin = sweep_from_world(walk->path, point_minus(world_from_mesh->translation, walk->path->origin));
    walk->is_mirrored = glms_mat3_det(world_from_mesh->linear) < 0;
}

// A flattened mesh has no such line, and gets one that is wide enough to meet every box.
static sweep_line line_in_mesh(const mesh_walk *walk)
{
    const double flattest = 1e-9;
    const ql_point *axes = walk->axes;
    ql_point rows[] = {point_cross(axes[1], axes[2]), point_cross(axes[2], axes[0]), point_cross(axes[0], axes[1])};
    double volume = point_dot(axes[0], rows[0]);
    double box_squared = point_dot(axes[0], axes[0]) * point_dot(axes[1], axes[1]) * point_dot(axes[2], axes[2]);
    if (volume * volume <= flattest * flattest * box_squared)
        return (sweep_line){.units_per_m = {1, 1, 1}, .reach = {1e30, 1e30, 1e30}};

    ql_point origin = {point_dot(rows[0], walk->origin), point_dot(rows[1], walk->origin),
                       point_dot(rows[2], walk->origin)};
    ql_point reach = {point_length(rows[0]), point_length(rows[1]), point_length(rows[2])};
    return (sweep_line){point_scale(origin, -1 / volume),
                        point_scale((ql_point){rows[0].z, rows[1].z, rows[2].z}, 1 / volume),
                        point_scale(reach, walk->path->radius_m / fabs(volume))};
}

static ql_point corner_in_sweep(const mesh_walk *walk, const bvh_cluster *cluster, uint32_t triangle, uint32_t corner)
{
    float3 position = bvh_position(cluster, bvh_corner(triangle, corner));
    ql_point sum = point_step(walk->origin, walk->axes[0], position.x);
    return point_step(point_step(sum, walk->axes[1], position.y), walk->axes[2], position.z);
}

static bool meets_leaf(const mesh_walk *walk, uint32_t offset)
{
    const uint32_t *triangle = walk->tree->full.words + offset;
    const bvh_cluster *cluster =
        bvh_cluster_at(walk->tree, offset - BVH_TRIANGLES_BEFORE(*triangle) - BVH_CLUSTER_WORDS);
    bool is_met = false;
    do {
        const ql_point corners[] = {corner_in_sweep(walk, cluster, *triangle, 0),
                                    corner_in_sweep(walk, cluster, *triangle, 1 + walk->is_mirrored),
                                    corner_in_sweep(walk, cluster, *triangle, 2 - walk->is_mirrored)};
        is_met |= sweep_triangle(walk->path, corners, walk->two_sided);
    } while (!(*triangle++ & BVH_LAST_IN_LEAF));
    return is_met;
}

static void unpack_planes(const bvh_node *node, int axis, uint32_t steps, float planes[BVH_WIDTH])
{
    // Each byte is masked where it lies, and scaled back, since SSE2 cannot shift lanes by different amounts.
    static const int32_t masks[] = {0xFF, 0xFF00, 0xFF0000, 0x7F800000};
    static const float scales[] = {1, 0x1p-8f, 0x1p-16f, 0x1p-23f};
    const int32_t words[] = {(int32_t)steps, (int32_t)steps, (int32_t)steps, (int32_t)(steps >> 1U)};
#pragma GCC unroll 1
    for (uint32_t i = 0; i < BVH_WIDTH; i++)
        planes[i] = node->origin.raw[axis] + (float)(words[i] & masks[i]) * scales[i] * node->step.raw[axis];
}

// Stacks the children that the sweep enters, with the nearest on top. Returns how many.
static uint32_t stack_children(const mesh_walk *walk, uint32_t index, pending_child *stack)
{
    const bvh_node *node = &walk->tree->nodes.items[index];
    box_quad boxes;
    for (int axis = 0; axis < 3; axis++) {
        unpack_planes(node, axis, node->low[axis], boxes.low[axis]);
        unpack_planes(node, axis, node->high[axis], boxes.high[axis]);
    }
    float entries[BVH_WIDTH];
    probe_quad(&walk->probe, walk->path, &boxes, entries);

    uint32_t count = 0;
    for (uint32_t child = 0; child < BVH_WIDTH && node->children[child]; child++) {
        if (entries[child] == INFINITY)
            continue;

        uint32_t place = count++;
        for (; place > 0 && stack[place - 1].entry < entries[child]; place--)
            stack[place] = stack[place - 1];
        stack[place] = (pending_child){index, child, entries[child]};
    }
    return count;
}

bvh_outcome bvh_cast(mesh_bvh *tree, const affine *world_from_mesh, bool two_sided, sweep *path)
{
    if (!bvh_plant(tree))
        return BVH_OUT_OF_MEMORY;
    if (tree->nodes.count == 0)
        return BVH_MISSED;

    mesh_walk walk = {.tree = tree, .path = path, .two_sided = two_sided};
    place_mesh(&walk, world_from_mesh);
    sweep_line line = line_in_mesh(&walk);
    float3 half_size = glms_vec3_scale(tree->nodes.items[0].step, 127.5f);
    walk.probe = probe_boxes(&line, glms_vec3_add(tree->nodes.items[0].origin, half_size), glms_vec3_norm(half_size));

    bool is_met = false;
    pending_child stack[BVH_MOST_PENDING];
    for (uint32_t count = stack_children(&walk, 0, stack); count > 0;) {
        pending_child next = stack[--count];
        if (!probe_reaches(&walk.probe, path, next.entry))
            continue;
        if (tree->nodes.items[next.node].children[next.child] & BVH_UNBUILT && !bvh_open(tree, next.node, next.child))
            return BVH_OUT_OF_MEMORY;

        uint32_t child = tree->nodes.items[next.node].children[next.child];
        if (child & BVH_LEAF)
            is_met |= meets_leaf(&walk, BVH_OFFSET(child));
        else
            count += stack_children(&walk, child, stack + count);
    }
    return is_met ? BVH_MET : BVH_MISSED;
}
