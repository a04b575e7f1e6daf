#version 460
// A thread takes a triangle at a time. It drops it if it faces away or covers no pixel's centre, draws it if it is
// small, and otherwise lists it as large. Karis, Stubbe and Wihlidal 2021, "A Deep Dive into Nanite Virtualized
// Geometry"; edge functions from Pineda 1988.
//
// A group takes one cluster, whose vertices it transforms together; or, as VARIANT_PIECES, pieces of many small
// clusters, and then each thread transforms its own corners. A group has fewer threads than a cluster has vertices,
// since posing the instance costs each thread more than a vertex does, and more clusters can then wait for memory at
// once.
#include "gpu/prelude.glsl"

#include "features/geometry/raster.glsl"

#include "features/geometry/fragment.glsl"
#include "shading/list.glsl"

layout(local_size_x = SMALL_THREADS) in;

const bool takes_pieces = (variant & VARIANT_PIECES) != 0;

#ifdef AS_TEMPLATE
const uint bin = BIN_USER;
#else
const uint bin = variant % RASTER_PROGRAMS;
#endif

shared vec4 cluster_corners[CLUSTER_MAX_VERTICES];

struct triangle {
    uvec3 vertices;
    mat3x4 corners;
    uint id;
};

// The corners run clockwise on the screen, and `area` is twice the triangle's, in square subpixels.
void draw_small(target to, visible_cluster visible, triangle drawn, ivec2 a, ivec2 b, ivec2 c, int area, ivec4 box)
{
    // Each edge function is the weight of the corner opposite, times the area.
    ivec2 start = box.xy * SUBPIXELS;
    ivec3 edge_x = ivec3(c.x - b.x, a.x - c.x, b.x - a.x);
    ivec3 edge_y = ivec3(c.y - b.y, a.y - c.y, b.y - a.y);
    ivec3 bias = ivec3(edge_bias(c - b), edge_bias(a - c), edge_bias(b - a));
    ivec3 row = edge_x * (start.y - ivec3(b.y, c.y, a.y)) - edge_y * (start.x - ivec3(b.x, c.x, a.x)) + bias;
    ivec3 across = -edge_y * SUBPIXELS;
    ivec3 down = edge_x * SUBPIXELS;

    float first_depth = drawn.corners[0].z;
    vec2 depth_steps = (vec2(drawn.corners[1].z, drawn.corners[2].z) - first_depth) / area;
    target_claim(to, box);

    cutout mask;
    mat3x4 mask_corners;
    if (is_masked) {
        gpu_material_pointer material = cutout_material(visible);
        mask = cutout_open(visible, drawn.id);
        [[unroll]] for (int i = 0; i < 3; i++) mask_corners[i] =
            cutout_corner(visible, material, drawn.id, drawn.vertices[i], drawn.corners[i]) / area;
    }

    for (int y = box.y; y <= box.w; y++, row += down) {
        ivec3 edges = row;
        for (int x = box.x; x <= box.z; x++, edges += across) {
            if ((edges.x | edges.y | edges.z) < 0)
                continue;

            vec3 weights = vec3(edges - bias);
            float depth = first_depth + dot(weights.yz, depth_steps);
            draw_fragment(to, fragment(ivec2(x, y), depth, drawn.id, DRAWN_BY_THREAD), mask,
                          mask_corners * mat3(weights, across, down), 1);
        }
    }
}

// Front faces wind counter-clockwise, so with y down their area is negative.
bool is_drawn_side(uint flags, bool has_positive_area)
{
    return is_depth_only || (flags & INSTANCE_DOUBLE_SIDED) != 0 ||
           has_positive_area == ((flags & INSTANCE_MIRRORED) != 0);
}

// For a triangle that must be clipped. Its side is the sign of a determinant: Olano and Greer 1997.
bool may_be_seen(target to, uint flags, vec4 a, vec4 b, vec4 c)
{
    vec3 w = vec3(a.w, b.w, c.w);
    vec3 x = vec3(a.x, b.x, c.x);
    vec3 y = vec3(a.y, b.y, c.y);
    vec2 limit = vec2(to.size) / 2 + 1;
    bool is_outside = all(greaterThan(vec3(a.z, b.z, c.z), w)) || all(greaterThan(x, limit.x * w)) ||
                      all(greaterThan(-x, limit.x * w)) || all(greaterThan(y, limit.y * w)) ||
                      all(greaterThan(-y, limit.y * w));
    float side = dot(a.xyw, cross(b.xyw - a.xyw, c.xyw - a.xyw));
    return !is_outside && abs(side) > 0 && is_drawn_side(flags, side > 0);
}

// On a GPU a subgroup waits for its slowest thread, so a wider triangle is better left to a group of its own. With too
// few clusters to fill the device, as in most frames of cached shadows, the whole pass waits for that thread.
uint widest_for_a_thread()
{
    const uint few_clusters = 4096;
    bool is_idle = (is_depth_only || is_layered) && list_length(list_at(LIST_CLUSTERS + bin)) < few_clusters;
    uint widest = is_idle ? 12 : is_masked ? 16 : 24;
    return is_cpu_device ? LARGEST_SMALL_PX : is_layered ? widest / 2 : widest; // A layer waits for its atomics.
}

// True if the triangle is left for the large rasteriser.
bool take_triangle(visible_cluster visible, triangle taken)
{
    uint flags = VISIBLE_FLAGS(visible);
    target to = target_of(VISIBLE_VIEW(visible), flags);
    vec4 first = taken.corners[0];
    vec4 second = taken.corners[1];
    vec4 third = taken.corners[2];
    if (first.w != 1 || second.w != 1 || third.w != 1)
        return may_be_seen(to, flags, first, second, third);

    ivec2 a = corner_subpixels(first, to.size);
    ivec2 b = corner_subpixels(second, to.size);
    ivec2 c = corner_subpixels(third, to.size);
    ivec2 low = min(a, min(b, c));
    ivec2 high = max(a, max(b, c));
    ivec4 box = pixels_within(low, high, to.size);
    if (!target_wants(to, box))
        return false;

    int64_t area = int64_t(b.x - a.x) * (c.y - a.y) - int64_t(b.y - a.y) * (c.x - a.x);
    if (area == 0 || !is_drawn_side(flags, area > 0))
        return false;
    if (max(high.x - low.x, high.y - low.y) > min(params.small_px, widest_for_a_thread()) * SUBPIXELS)
        return true;

    bool is_clockwise = area > 0;
    if (!is_clockwise)
        taken = triangle(taken.vertices.xzy, mat3x4(first, third, second), taken.id);
    draw_small(to, visible, taken, a, is_clockwise ? b : c, is_clockwise ? c : b, abs(int(area)), box);
    return false;
}

void draw_or_list(visible_cluster visible, triangle taken)
{
    if (!take_triangle(visible, taken))
        return;

    gpu_list_pointer list = large_list();
    uint place = list_append(list, 1);
    if (place < list.at[0].capacity)
        large_triangle_pointer(list.at[0].items).at[place] = large_triangle(
            vec4[](taken.corners[0], taken.corners[1], taken.corners[2]), taken.id, visible.bits, uvec2(0));
}

vec4 corner_of(gpu_view view, placed_vertex vertex)
{
    return corner_from_clip(project(view.clip_from_eye, vertex.now));
}

posed_instance pose_for(visible_cluster visible, gpu_view view)
{
    posed_instance instance =
        instance_pose(params.scene, params.scene.instances.at[visible.instance], view, material_programs);
    if (is_depth_only && (VISIBLE_FLAGS(visible) & INSTANCE_RESTLESS) == 0)
        instance_put_at_rest(instance);
    instance.region.is_caster = is_depth_only;
    instance.is_grass = instance.is_grass && !is_masked; // It never is, so those programs can be without it.
    return instance;
}

void main()
{
    const uint kind = takes_pieces ? LIST_PIECES : LIST_CLUSTERS;
    uint thread = gl_LocalInvocationIndex;
    uint place = takes_pieces ? list_group() * PIECES_PER_GROUP + thread / PIECE_TRIANGLES : list_group();
    gpu_list_pointer slots = bin == BIN_USER
                                 ? SKIP(gpu_list, params.user_lists, takes_pieces ? USER_PIECES : USER_CLUSTERS)
                                 : list_at(kind + bin);
    if (place >= list_length(slots))
        return;

    uint slot = bin == BIN_USER ? uint_pointer(slots.at[0].items).at[place] : slot_of(kind, bin, place);
    visible_cluster visible = params.clusters.at[slot];
    gpu_view view = params.views.at[VISIBLE_VIEW(visible)];
    cluster source = cluster_open(visible.data);
    posed_instance instance = pose_for(visible, view);
    if (!takes_pieces) {
        for (uint vertex = thread; vertex < cluster_vertex_count(source); vertex += SMALL_THREADS)
            cluster_corners[vertex] = corner_of(view, vertex_place(instance, source, vertex));
        barrier();
    }

    uint number = takes_pieces ? VISIBLE_PIECE(visible) * PIECE_TRIANGLES + thread % PIECE_TRIANGLES : thread;
    for (; number < cluster_triangle_count(source); number += SMALL_THREADS) {
        triangle taken;
        taken.vertices = cluster_triangle(source, number);
        taken.id = slot << VISIBILITY_TRIANGLE_BITS | number;
        placed_vertex placed[3];
        if (takes_pieces)
            placed = triangle_place(instance, source, taken.vertices);
        [[unroll]] for (int i = 0; i < 3; i++) taken.corners[i] =
            takes_pieces ? corner_of(view, placed[i]) : cluster_corners[taken.vertices[i]];
        draw_or_list(visible, taken);
        if (takes_pieces)
            return;
    }
}
