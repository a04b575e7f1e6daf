#version 460
// Marches each texel's ray through the pyramid of nearest depths, and lists those that miss. Uludag, "Hi-Z Screen-Space
// Cone-Traced Reflections" (2014).
#include "gpu/prelude.glsl"

#include "features/reflections/lobe_rays.glsl"
#include "features/reflections/nearest.glsl"

// A ray is a straight line in pixels and depth. It is measured in pixels along its longer axis.
struct screen_ray {
    vec3 start, step;
    float edge_px; // Where it leaves the picture,
    float end_px;  // or else reaches infinity or the near plane.
};

screen_ray project_ray(gpu_view view, glossy_point point, vec3 direction)
{
    const float least = 1e-6;
    vec4 clip = project(view.clip_from_eye, point.position);
    vec4 heading = direction * mat4x3(view.clip_from_eye[0].xyz, view.clip_from_eye[1].xyz, view.clip_from_eye[2].xyz,
                                      view.clip_from_eye[3].xyz);
    vec3 step = heading.xyz - clip.xyz * (heading.w / clip.w);
    step /= max(max(abs(step.x), abs(step.y)), least);
    step.xy = mix(step.xy, vec2(least), lessThan(abs(step.xy), vec2(least)));

    vec3 start = vec3(vec2(point.pixel.xy) + 0.5, point.depth);
    vec3 exits = abs(mix(vec3(0), vec3(view.size, 1), greaterThan(step, vec3(0))) - start) / max(abs(step), 1e-30);
    float edge_px = min(exits.x, exits.y);
    return screen_ray(start, step, edge_px, min(edge_px, exits.z));
}

// Trust fades toward the picture's edge, so that no seam shows where something else takes over.
float trust_at(gpu_view view, screen_ray line, float along_px)
{
    const float widest_fade = 0.06;
    return saturate((line.edge_px - along_px) / min(widest_fade * view.size.y, along_px / 2));
}

// How far the image of a pixel has moved, if the point is on a flat mirror. Motion along the view's axis is not known.
vec2 image_slide_px(gpu_view view, glossy_point point, ivec3 pixel, vec3 position)
{
    vec2 own_px = texelFetch(textures[params.velocity], pixel, 0).xy - passing_px(view, position);
    vec3 moved = (view.right * own_px.x + view.down * own_px.y) * view_spread(view, dot(view.forward, position));
    vec3 image = point.position - point.toward_eye * distance(position, point.position);
    return view_from_eye(view, reflect(moved, point.lobe.normal)).xy / view_spread(view, dot(view.forward, image));
}

reflection read_picture(gpu_view view, glossy_point point, vec3 way, ivec3 pixel, float depth, float known,
                        out vec2 slide_px)
{
    // A glint that few of a wide lobe's rays find would be shown as specks. The limit is in whites.
    const float brightest_times_alpha = 4;
    vec3 radiance = finite_or_zero(texelFetch(textures[params.color], pixel, 0)).rgb / picture_exposure(view);
    if (params.lighting.at[0].is_for_display != 0)
        radiance /=
            max(largest(radiance) * view.exposure.at[0].next * square(point.lobe.roughness) / brightest_times_alpha, 1);

    vec3 position = view_position(view, vec2(pixel.xy) + 0.5, depth);
    slide_px = params.is_temporal != 0 ? image_slide_px(view, point, pixel, position) : vec2(0);
    return reflected_surface(view, point, way, distance(position, point.position), radiance, known);
}

const uint PASSES = 0, HITS = 1, IS_HIDDEN = 2;

// In the widths of a pixel at `depth`.
float behind_px(gpu_view view, float depth, float other_depth)
{
    float distance_m = distance_from_depth(view, depth);
    float other_m = distance_from_depth(view, max(other_depth, 1e-20));
    return (other_m - distance_m) * view.focal_px / view_spread(view, distance_m);
}

// For a ray that gets behind a pixel's depth. A pixel is as thick as its own slope makes it, unless the ray comes in
// over an outline. A face that looks the ray's own way cannot stop it, which keeps it from the surface that it left.
uint meet_pixel(gpu_view view, ivec3 pixel, float depth, float ray_depth, screen_ray line, vec3 direction)
{
    const float thinnest_px = 1.5, least_facing = 0.1;
    float ray_px = behind_px(view, depth, ray_depth);
    if (ray_px > thinnest_px * (1 + 1 / least_facing))
        return IS_HIDDEN;

    vec3 normal = face_normal_at(pixel);
    if (ray_px > thinnest_px) {
        float facing = abs(dot(normal, normalize(view_ray(view, vec2(pixel.xy) + 0.5).direction)));
        ivec2 before = clamp(pixel.xy - ivec2(round(line.step.xy)), ivec2(0), ivec2(view.size) - 1);
        float before_px = behind_px(view, depth, texelFetch(textures[params.depth], ivec3(before, pixel.z), 0).x);
        if (max(ray_px, before_px / 2) > thinnest_px * (1 + 1 / max(facing, least_facing)))
            return IS_HIDDEN;
    }
    return dot(normal, direction) < 0 ? HITS : PASSES;
}

// A ray that goes behind something may have hit what cannot be seen. It is left to the tracer if there is one, and
// otherwise goes on in growing strides.
reflection march(gpu_view view, glossy_point point, inout vec2 slide_px)
{
    const float nudge_px = 0.01;

    // What a wide lobe would find so far off is a blur, which probes give as well.
    uint most_steps = uint(mix(96, 40, smoothstep(0.25, 0.4, point.lobe.roughness)));
    vec3 direction = ray_direction(view, point, face_normal_at(point.pixel));
    screen_ray line = project_ray(view, point, direction);
    vec2 far_side = vec2(greaterThan(line.step.xy, vec2(0)));
    vec2 per_px = 1 / line.step.xy;
    bool stops_when_hidden = traced_share(point) == 1;

    float along_px = 0.5 + nudge_px;
    float stride_px = 0;
    uint level = 0;
    for (uint steps = 0; steps < most_steps && along_px < line.end_px; steps++) {
        vec3 here = line.start + line.step * along_px;
        uvec2 cell = min(uvec2(max(here.xy, 0)), view.size - 1) >> level;
        float depth = uintBitsToFloat(params.pyramid.at[nearest_place(view.size, point.pixel.z, level, cell)]);
        vec2 exits = ((cell + far_side) * (1u << level) - line.start.xy) * per_px;
        float exit_px = clamp(min(exits.x, exits.y), along_px, line.end_px);
        float exit_depth = max(line.start.z + line.step.z * exit_px, 0);

        if (min(here.z, exit_depth) >= depth || depth == 0) {
            along_px = exit_px + nudge_px;
            level = min(level + 1, NEAREST_LEVELS - 1);
        } else if (level > 0) {
            along_px += here.z > depth ? (depth - here.z) / line.step.z : 0;
            level--;
        } else {
            ivec3 pixel = ivec3(cell, point.pixel.z);
            uint outcome = meet_pixel(view, pixel, depth, max(here.z, exit_depth), line, direction);
            if (outcome == HITS)
                return read_picture(view, point, direction, pixel, depth, trust_at(view, line, along_px), slide_px);
            if (outcome == IS_HIDDEN && stops_when_hidden)
                return NO_REFLECTION;

            stride_px += outcome == IS_HIDDEN ? view.size.y / 2000.0 : 0;
            along_px = exit_px + nudge_px + (outcome == IS_HIDDEN ? stride_px : 0);
        }
    }

    // A ray that starts by running straight away from the eye has been tested against nothing.
    bool reaches_sky = along_px >= line.end_px && line.step.z < 0 && stride_px == 0 && line.end_px > 1;
    return reaches_sky ? reflected_sky(point, direction, trust_at(view, line, line.end_px)) : NO_REFLECTION;
}

// Any glossy pixel of the texel will do, so none is left without a ray. Samples take them in turn.
bool choose_pixel(gpu_view view, ivec3 texel, out ivec3 pixel)
{
    for (uint i = 0; i < own_side_px() * own_side_px(); i++) {
        uint turn = i + params.sample_number;
        pixel = ivec3(texel.xy * params.stride_px + (uvec2(turn, turn + turn / 2) & own_side_px() - 1), texel.z);
        if (is_glossy(view, pixel))
            return true;
    }
    return false;
}

shared uint best_ranks[MISS_LEVELS][REFLECTION_TILE * REFLECTION_TILE];

// In threads.
uint square_shift(uint level)
{
    return max(level, own_level) - own_level;
}

uint own_square(uint level)
{
    uvec2 square_place = gl_LocalInvocationID.xy >> square_shift(level);
    return square_place.y * REFLECTION_TILE + square_place.x;
}

// Least for the texels nearest to the middle of their square, and different for each.
uint own_rank(uint level)
{
    int side = 1 << square_shift(level);
    ivec2 off_centre = 2 * (ivec2(gl_LocalInvocationID.xy) & side - 1) + 1 - side;
    return uint(off_centre.x * off_centre.x + off_centre.y * off_centre.y) << 8 | gl_LocalInvocationIndex;
}

void list_miss(bool is_miss, ivec3 pixel)
{
    for (uint level = 0; level < MISS_LEVELS; level++)
        best_ranks[level][gl_LocalInvocationIndex] = ~0u;
    barrier();
    for (uint level = 0; level < MISS_LEVELS && is_miss; level++)
        atomicMin(best_ranks[level][own_square(level)], own_rank(level));
    barrier();

    for (uint level = 0; level < MISS_LEVELS; level++) {
        bool is_chosen = is_miss && best_ranks[level][own_square(level)] == own_rank(level);
        gpu_list_pointer list = miss_list(pixel.z, level);
        uint place = list_append(list, uint(is_chosen));
        if (is_chosen && place < list.at[0].capacity)
            uint_pointer(list.at[0].items).at[place] = pixel.x | pixel.y << 16;
    }
}

void main()
{
    ivec3 texel;
    if (!own_texel(texel))
        return;

    gpu_view view = params.views.at[texel.z];
    bool is_miss = false;
    ivec3 pixel;
    if (choose_pixel(view, texel, pixel)) {
        glossy_point point = point_at(view, pixel);
        vec2 slide_px = vec2(0);
        reflection seen = march(view, point, slide_px);
        if (params.is_temporal != 0)
            store_own_texels(params.slides, texel, uvec2(packHalf2x16(slide_px)));
        store_reflection(params.found, texel, seen, pixel.xy);
        is_miss = seen.known < 1 && traced_share(point) > 0;
    } else {
        store_own_texels(params.found, texel, uvec2(0));
    }

    if (gpu_address(params.rays) == 0)
        return;
    store_own_texels(params.traced, texel, uvec2(0));
    list_miss(is_miss, pixel);
}
