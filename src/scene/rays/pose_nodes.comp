#version 460
// Fits a tree's boxes to its posed triangles. A group takes one tree, and each round fits the nodes whose children are
// all done.
#include "gpu/prelude.glsl"

#include "scene/rays/rays_shared.h"

layout(local_size_x = POSING_THREADS) in;
PARAMETERS(posing_params);

layout(buffer_reference, scalar, buffer_reference_align = 16) coherent buffer posed_nodes
{
    bvh_node at[];
};

// The round in which each node was fitted.
layout(buffer_reference, scalar, buffer_reference_align = 4) coherent buffer node_rounds
{
    uint at[];
};

const uint NEVER = ~0u;

shared uint root_round;

// Its corners are the columns.
mat2x3 child_box(posed_nodes nodes, ray_triangle_pointer triangles, uint child)
{
    if (child < BVH_LEAF)
        return mat2x3(nodes.at[child].origin, nodes.at[child].origin + 255 * nodes.at[child].step);

    mat2x3 box = mat2x3(vec3(1e30), vec3(-1e30));
    for (uint index = child - BVH_LEAF, last = 0; last == 0; index++) {
        ray_triangle triangle = triangles.at[index];
        last = triangle.vertices & BVH_LAST_IN_LEAF;
        box[0] = min(box[0], triangle.corner + min(min(triangle.first_edge, triangle.second_edge), 0));
        box[1] = max(box[1], triangle.corner + max(max(triangle.first_edge, triangle.second_edge), 0));
    }
    return box;
}

bvh_node fitted(bvh_node node, posed_nodes nodes, ray_triangle_pointer triangles)
{
    mat2x3 boxes[BVH_WIDTH];
    mat2x3 whole = mat2x3(vec3(1e30), vec3(-1e30));
    [[unroll]] for (uint i = 0; i < BVH_WIDTH; i++)
    {
        boxes[i] = node.children[i] != 0 ? child_box(nodes, triangles, node.children[i]) : whole;
        whole = mat2x3(min(whole[0], boxes[i][0]), max(whole[1], boxes[i][1]));
    }

    node.origin = whole[0];
    node.step = (whole[1] - whole[0]) / 255 + 1e-30;
    uvec3 low = uvec3(0);
    uvec3 high = uvec3(0);
    [[unroll]] for (uint i = 0; i < BVH_WIDTH; i++)
    {
        low |= uvec3(min((boxes[i][0] - node.origin) / node.step, 255)) << 8 * i;
        high |= uvec3(min((boxes[i][1] - node.origin) / node.step + 1, 255)) << 8 * i;
    }
    node.low = uint[](low.x, low.y, low.z);
    node.high = uint[](high.x, high.y, high.z);
    return node;
}

void main()
{
    shape_posing shape = params.shapes.at[gl_WorkGroupID.y];
    posed_nodes nodes = posed_nodes(shape.posed);
    ray_triangle_pointer triangles = ray_triangle_pointer(SKIP(bvh_node, shape.posed, shape.node_count));
    node_rounds rounds = node_rounds(SKIP(ray_triangle, triangles, shape.triangle_count));
    for (uint index = gl_LocalInvocationIndex; index < shape.node_count; index += POSING_THREADS)
        rounds.at[index] = NEVER;
    if (gl_LocalInvocationIndex == 0)
        root_round = NEVER;

    for (uint round = 0;; round++) {
        groupMemoryBarrier();
        barrier();
        if (root_round < round)
            break;

        for (uint index = gl_LocalInvocationIndex; index < shape.node_count; index += POSING_THREADS) {
            if (rounds.at[index] != NEVER)
                continue;

            bvh_node node = bvh_node_pointer(shape.rest).at[index];
            bool is_ready = true;
            [[unroll]] for (uint i = 0; i < BVH_WIDTH; i++)
            {
                is_ready = is_ready && (node.children[i] == 0 || node.children[i] >= BVH_LEAF ||
                                        rounds.at[node.children[i]] < round);
            }
            if (is_ready) {
                nodes.at[index] = fitted(node, nodes, triangles);
                rounds.at[index] = round;
                if (index == 0)
                    root_round = round;
            }
        }
    }
}
