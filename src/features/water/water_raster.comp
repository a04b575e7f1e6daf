#version 460
// Shapes a block of the mesh, and draws it.
//
// Edges are tested in homogeneous coordinates about each pixel (Olano and Greer 1997), so no triangle needs clipping,
// and two that share an edge work out exactly opposite values for it.
#include "gpu/prelude.glsl"

#include "features/water/water_layer.glsl"

#include "features/water/waves.glsl"

const uint SIDE = BLOCK_CELLS + 1;
const uint THREADS = BLOCK_CELLS * BLOCK_CELLS;
const int LARGEST_SMALL_PX = 400; // The whole group draws a triangle whose box has more.

struct vertex {
    vec4 clip;
    vec2 rest_m, carried_steps;
    float inside_m;
};

shared vertex vertices[SIDE * SIDE];
shared uint large_triangles[2 * THREADS];
shared uint large_count;

struct block {
    gpu_view view;
    uint view_index, index;
    gpu_water_pointer water;
    float cell_m;
};

float wanted_cell_m(gpu_water_pointer water, vec2 local_m)
{
    precise float distance_m = length(vec3(local_m - water.at[0].eye_m.xz, water.at[0].clearance_m));
    return min(water.at[0].cell_m + water.at[0].cell_per_m * distance_m, water.at[0].widest_cell_m);
}

// Odd vertices slide onto their even neighbours before the next level takes over. All that follows depends on the place
// alone, so two patches give the same vertex where they meet.
vertex shape_vertex(block own, vec2 corner_m, uvec2 cell)
{
    const vec2 morphing = vec2(1.65, 1.95);
    vec2 rest_m = corner_m + cell * own.cell_m;
    float morph = saturate((wanted_cell_m(own.water, rest_m) / own.cell_m - morphing.x) / (morphing.y - morphing.x));
    rest_m -= cell % 2 * (morph * own.cell_m);

    vec4 chart = chart_at(own.water, rest_m);
    vec3 moved_m = displacement_m(own.water, rest_m, wanted_cell_m(own.water, rest_m));
    vec3 position = vec3(rest_m.x, chart.x, rest_m.y) - own.water.at[0].eye_m + moved_m;
    return vertex(project(own.view.clip_from_eye, position), rest_m, moved_m.xz / carry_step_m(own.water), chart.w);
}

struct triangle {
    vertex a, b, c;
    ivec2 first, last; // Its box of pixels.
};

// Adds what lies beyond the near plane of the edge's start, and of the edge.
void bound_edge(vec4 from, vec4 to, inout vec2 low, inout vec2 high)
{
    vec2 beyond = vec2(from.w - from.z, to.w - to.z);
    vec4 crossing = mix(from, to, beyond.x / (beyond.x - beyond.y));
    if (beyond.x >= 0) {
        low = min(low, from.xy / from.w);
        high = max(high, from.xy / from.w);
    }
    if ((beyond.x < 0) != (beyond.y < 0)) {
        low = min(low, crossing.xy / crossing.w - 1);
        high = max(high, crossing.xy / crossing.w + 1);
    }
}

// False if it covers no pixel.
bool open_triangle(block own, uint number, out triangle made)
{
    const float rounding_px = 0.01;
    uint corner = number / 2 / BLOCK_CELLS * SIDE + number / 2 % BLOCK_CELLS;
    made.a = vertices[corner];
    made.b = vertices[corner + (number % 2 == 0 ? SIDE : SIDE + 1)];
    made.c = vertices[corner + (number % 2 == 0 ? SIDE + 1 : 1)];

    vec2 low = vec2(1e9);
    vec2 high = vec2(-1e9);
    bound_edge(made.a.clip, made.b.clip, low, high);
    bound_edge(made.b.clip, made.c.clip, low, high);
    bound_edge(made.c.clip, made.a.clip, low, high);
    vec2 anchor_px = vec2(own.view.size / 2) - 0.5;
    made.first = ivec2(ceil(clamp(low + anchor_px - rounding_px, vec2(0), own.view.size)));
    made.last = ivec2(floor(clamp(high + anchor_px + rounding_px, vec2(-1), own.view.size - 1)));

    vec3 insides_m = vec3(made.a.inside_m, made.b.inside_m, made.c.inside_m);
    return all(lessThanEqual(made.first, made.last)) && largest(insides_m) > -3 * own.cell_m &&
           largest(-insides_m) < -OFF_THE_CHART_M;
}

float edge_weight(vec2 from, vec2 to)
{
    precise float weight = from.x * to.y - from.y * to.x;
    return weight;
}

float furthest_solid_depth(gpu_view view, ivec3 pixel)
{
    float depth = solid_depth(view, pixel);
    for (int i = 1; i < params.sample_count; i++)
        depth = min(depth, solid_depth(view, pixel + ivec3(0, 0, i * params.view_count)));
    return depth;
}

void draw_pixel(block own, triangle drawn, ivec2 pixel)
{
    vec2 centre = vec2(pixel - ivec2(own.view.size / 2)) + 0.5;
    precise vec2 a = drawn.a.clip.xy - centre * drawn.a.clip.w;
    precise vec2 b = drawn.b.clip.xy - centre * drawn.b.clip.w;
    precise vec2 c = drawn.c.clip.xy - centre * drawn.c.clip.w;
    vec3 weights = vec3(edge_weight(b, c), edge_weight(c, a), edge_weight(a, b));
    bool is_underside = largest(weights) > 0;
    if (is_underside == largest(-weights) > 0)
        return;

    weights /= weights.x + weights.y + weights.z;
    vec2 along = mat3x2(drawn.a.clip.zw, drawn.b.clip.zw, drawn.c.clip.zw) * weights;
    float depth = along.x / along.y;
    ivec3 place = ivec3(pixel, own.view_index);
    if (along.y <= 0 || depth > 1 || depth <= furthest_solid_depth(own.view, place) ||
        own.water.at[0].eye_side == (is_underside ? EYE_OUTSIDE : EYE_UNDER))
        return;

    bool is_near_edge = min(drawn.a.inside_m, min(drawn.b.inside_m, drawn.c.inside_m)) < 3 * own.cell_m;
    if (is_near_edge && chart_at(own.water, mat3x2(drawn.a.rest_m, drawn.b.rest_m, drawn.c.rest_m) * weights).w < 0)
        return;

    vec2 carried = mat3x2(drawn.a.carried_steps, drawn.b.carried_steps, drawn.c.carried_steps) * weights;
    atomicMax(params.layer.at[layer_place(own.view, place)], layer_pack(depth, own.index, is_underside, carried));
}

void draw_box(block own, triangle drawn, ivec2 offset, int stride)
{
    for (ivec2 pixel = drawn.first + offset; pixel.y <= drawn.last.y && drawn.first.x + offset.x <= drawn.last.x;) {
        draw_pixel(own, drawn, pixel);
        pixel = pixel.x + stride <= drawn.last.x ? pixel + ivec2(stride, 0)
                                                 : ivec2(drawn.first.x + offset.x, pixel.y + stride);
    }
}

void main()
{
    water_patch square_drawn = params.patches.at[gl_WorkGroupID.z];
    uint view_index = square_drawn.owner / MOST_WATERS;
    uint index = square_drawn.owner % MOST_WATERS;
    block own = block(params.views.at[view_index], view_index, index, water_at(view_index, index), square_drawn.cell_m);
    if (gl_LocalInvocationIndex == 0)
        large_count = 0;
    for (uint i = gl_LocalInvocationIndex; i < SIDE * SIDE; i += THREADS)
        vertices[i] =
            shape_vertex(own, square_drawn.corner_m, gl_WorkGroupID.xy * BLOCK_CELLS + uvec2(i % SIDE, i / SIDE));
    barrier();

    triangle drawn;
    for (uint number = 2 * gl_LocalInvocationIndex; number < 2 * gl_LocalInvocationIndex + 2; number++) {
        if (!open_triangle(own, number, drawn))
            continue;

        ivec2 size = drawn.last - drawn.first + 1;
        if (size.x * size.y > LARGEST_SMALL_PX)
            large_triangles[atomicAdd(large_count, 1)] = number;
        else
            draw_box(own, drawn, ivec2(0), 1);
    }
    barrier();

    for (uint i = 0; i < large_count; i++)
        if (open_triangle(own, large_triangles[i], drawn))
            draw_box(own, drawn, ivec2(gl_LocalInvocationID.xy), int(BLOCK_CELLS));
}
