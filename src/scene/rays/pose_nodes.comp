#version 460
// Fits a tree's boxes to its posed triangles. A group takes one tree. Only the merging of boxes goes in rounds, since
// each must wait for the last: triangles are read, and nodes packed, by all threads at once.
#include "gpu/prelude.glsl"

#include "scene/rays/rays_shared.h"

layout(local_size_x = POSING_THREADS) in;
PARAMETERS(posing_params);

layout(buffer_reference, scalar, buffer_reference_align = 16) writeonly buffer posed_nodes
{
    bvh_node at[];
};

layout(buffer_reference, scalar, buffer_reference_align = 16) coherent buffer posed_boxes
{
    posed_box at[];
};

const uint NEVER = ~0u;

const mat2x3 NO_BOX = mat2x3(vec3(1e30), vec3(-1e30)); // A box's corners are the columns.

shared uint root_round;

bvh_node_pointer rest;
ray_triangle_pointer triangles;
posed_boxes boxes;

mat2x3 joined(mat2x3 first, mat2x3 second)
{
    return mat2x3(min(first[0], second[0]), max(first[1], second[1]));
}

bool is_node(uint child)
{
    return child != 0 && child < BVH_LEAF;
}

// Empty unless the child is a leaf.
mat2x3 leaf_box(uint child)
{
    mat2x3 box = NO_BOX;
    for (uint index = child - BVH_LEAF, last = uint(child < BVH_LEAF); last == 0; index++) {
        ray_triangle triangle = triangles.at[index];
        last = triangle.vertices & BVH_LAST_IN_LEAF;
        box = joined(box, mat2x3(triangle.corner + min(min(triangle.first_edge, triangle.second_edge), 0),
                                 triangle.corner + max(max(triangle.first_edge, triangle.second_edge), 0)));
    }
    return box;
}

void box_leaves(uint index)
{
    mat2x3 box = NO_BOX;
    [[unroll]] for (uint i = 0; i < BVH_WIDTH; i++) box = joined(box, leaf_box(rest.at[index].children[i]));
    boxes.at[index] = posed_box(box[0], NEVER, box[1], 0);
}

// If its children were all done in earlier rounds.
void merge_children(uint index, uint round)
{
    posed_box own = boxes.at[index];
    if (own.round != NEVER)
        return;

    mat2x3 box = mat2x3(own.low, own.high);
    uint latest = 0;
    [[unroll]] for (uint i = 0; i < BVH_WIDTH; i++)
    {
        // With no branch, the four are fetched together.
        uint child = rest.at[index].children[i];
        posed_box under = boxes.at[is_node(child) ? child : index];
        box = joined(box, mat2x3(under.low, under.high));
        latest = max(latest, is_node(child) ? under.round : 0);
    }
    if (latest >= round)
        return;

    boxes.at[index] = posed_box(box[0], round, box[1], 0);
    if (index == 0)
        root_round = round;
}

bvh_node fitted(uint index)
{
    bvh_node node = rest.at[index];
    node.origin = boxes.at[index].low;
    node.step = (boxes.at[index].high - node.origin) / 255 + 1e-30;
    uvec3 low = uvec3(0);
    uvec3 high = uvec3(0);
    [[unroll]] for (uint i = 0; i < BVH_WIDTH; i++)
    {
        uint child = node.children[i];
        posed_box under = boxes.at[is_node(child) ? child : index];
        mat2x3 box = child < BVH_LEAF ? mat2x3(under.low, under.high) : leaf_box(child);
        low |= uvec3(min((box[0] - node.origin) / node.step, 255)) << 8 * i;
        high |= uvec3(min((box[1] - node.origin) / node.step + 1, 255)) << 8 * i;
    }
    node.low = uint[](low.x, low.y, low.z);
    node.high = uint[](high.x, high.y, high.z);
    return node;
}

void main()
{
    shape_posing shape = params.shapes.at[gl_WorkGroupID.y];
    rest = bvh_node_pointer(shape.rest);
    triangles = ray_triangle_pointer(SKIP(bvh_node, shape.posed, shape.node_count));
    boxes = posed_boxes(SKIP(ray_triangle, triangles, shape.triangle_count));
    for (uint index = gl_LocalInvocationIndex; index < shape.node_count; index += POSING_THREADS)
        box_leaves(index);
    if (gl_LocalInvocationIndex == 0)
        root_round = NEVER;

    for (uint round = 1;; round++) {
        groupMemoryBarrier();
        barrier();
        if (root_round < round)
            break;

        for (uint index = gl_LocalInvocationIndex; index < shape.node_count; index += POSING_THREADS)
            merge_children(index, round);
    }

    for (uint index = gl_LocalInvocationIndex; index < shape.node_count; index += POSING_THREADS)
        posed_nodes(shape.posed).at[index] = fitted(index);
}
