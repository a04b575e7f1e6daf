#version 460
// Visibility to G-buffer. The first pass covers the picture: it finishes sky and plain surfaces, and lists each tile
// that holds a costlier material program. Each of those then runs on its own tiles only.
#include "gpu/prelude.glsl"

#include "features/resolve/attributes.glsl"
#include "features/resolve/resolve_shared.h"
#include "shading/list.glsl"

layout(local_size_x = RESOLVE_TILE_PX, local_size_y = RESOLVE_TILE_PX) in;
PARAMETERS(resolve_params);

const bool is_textured = variant >= MATERIAL_TEXTURED;
const bool is_deformed = variant >= MATERIAL_DEFORMED;
const bool covers_picture = variant == MATERIAL_PLAIN || variant == RESOLVE_AOV;

shared uint programs_in_tile;

struct resolved {
    surface point;
    vec3 base_color;
    float distance_m;
    vec2 velocity_px;
    uvec3 numbers; // Object, node and material.
};

vec2 velocity_px(vec4 clip, vec4 last_clip)
{
    const float behind_the_eye = 1e-6;
    vec2 moved = clip.xy / clip.w - last_clip.xy / max(last_clip.w, behind_the_eye * clip.w);
    return clamp(moved, -LARGEST_HALF, LARGEST_HALF);
}

// The sky is infinitely far, so only turning moves it.
vec2 sky_velocity_px(gpu_view view, vec2 position_px)
{
    vec4 direction = vec4(view_ray(view, position_px).direction, 0);
    mat4 now = mat4(view.clip_from_eye[0], view.clip_from_eye[1], view.clip_from_eye[2], view.clip_from_eye[3]);
    mat4 last = mat4(view.last_clip_from_eye[0], view.last_clip_from_eye[1], view.last_clip_from_eye[2],
                     view.last_clip_from_eye[3]);
    return view.perspective > 0 ? velocity_px(direction * now, direction * last) : vec2(0);
}

uint shadow_role(uint instance_flags)
{
    if ((instance_flags & INSTANCE_CASTS_SHADOW) == 0)
        return ROLE_CASTS_NONE;
    return (instance_flags & INSTANCE_GLOWS) != 0 ? ROLE_MAY_BE_SHADE : ROLE_CASTS;
}

resolved resolve_pixel(gpu_view view, vec2 position_px, uvec2 seen, visible_cluster visible)
{
    gpu_instance instance = params.scene.instances.at[visible.instance];
    gpu_material_pointer material = SKIP(gpu_material, params.scene.materials, instance.material);
    hit found = find_hit(cluster_open(visible.data), instance_pose(params.scene, instance, view, is_deformed),
                         seen.x % CLUSTER_MAX_TRIANGLES, view, position_px, params.footprint_px);

    resolved result;
    surface_input attributes = hit_attributes(found, instance.placement.flags, material, is_textured);
    result.point = material_surface(params.scene, material, attributes, is_textured, result.base_color);
    result.point.role = shadow_role(instance.placement.flags);
    result.point.receives_shadow = (instance.placement.flags & INSTANCE_IGNORES_SHADOWS) == 0;
    result.velocity_px = velocity_px(project(view.clip_from_eye, found.now * found.weights),
                                     project(view.last_clip_from_eye, found.last * found.weights));
    result.numbers = uvec3(instance.object_number, instance.node_number, material.at[0].number);

    // The ray's own distance is free of snapping and clipping, but is wild where it grazes a triangle.
    float drawn_m = distance_from_depth(view, uintBitsToFloat(seen.y));
    result.distance_m = abs(found.distance_m - drawn_m) < 0.01 * abs(drawn_m) ? found.distance_m : drawn_m;
    return result;
}

vec3 aov_value(resolved result)
{
    switch (params.shown) {
    case SHOW_DEPTH:
        return vec3(result.distance_m);
    case SHOW_NORMAL:
        return result.point.normal;
    case SHOW_ALBEDO:
        return result.base_color;
    case SHOW_VELOCITY:
        return vec3(result.velocity_px, 0);
    default:
        return vec3(result.numbers[params.shown - SHOW_OBJECT]);
    }
}

void write_surface(gpu_view view, ivec3 pixel, resolved result)
{
    if (variant == RESOLVE_AOV) {
        imageStore(images[params.aov], pixel, vec4(aov_value(result), 0));
        return;
    }

    uvec2 normals, material;
    gbuffer_pack(result.point, normals, material);
    imageStore(images[params.depth], pixel, vec4(max(depth_from_distance(view, result.distance_m), 1e-30)));
    imageStore(uint_images[params.normals], pixel, normals.xyxy);
    imageStore(uint_images[params.material], pixel, material.xyxy);
    imageStore(images[params.velocity], pixel, result.velocity_px.xyxy);
}

void write_sky(ivec3 pixel, vec2 velocity)
{
    if (variant == RESOLVE_AOV) {
        imageStore(images[params.aov], pixel, vec4(params.shown == SHOW_VELOCITY ? velocity : vec2(0), 0, 0));
        return;
    }
    imageStore(images[params.depth], pixel, vec4(0));
    imageStore(images[params.velocity], pixel, velocity.xyxy);
}

// Returns the bit of the program that must handle the pixel, if that is another pass's.
uint handle_pixel(gpu_view view, ivec3 pixel)
{
    uvec2 seen = unpackUint2x32(params.pixels.at[(pixel.z * view.size.y + pixel.y) * view.size.x + pixel.x]);
    vec2 position_px = vec2(pixel.xy) + 0.5;
    if (seen.y == 0) {
        if (covers_picture)
            write_sky(pixel, sky_velocity_px(view, position_px));
        return 0;
    }

    visible_cluster visible = params.clusters.at[seen.x >> VISIBILITY_TRIANGLE_BITS];
    uint program = VISIBLE_FLAGS(visible) >> INSTANCE_MATERIAL_SHIFT & 3;
    uint listed = 1 << program & params.listed_programs;
    if (covers_picture ? listed != 0 : program != variant)
        return listed;

    write_surface(view, pixel, resolve_pixel(view, position_px, seen, visible));
    return 0;
}

void list_tile(uvec3 tile, uint programs)
{
    if (gl_LocalInvocationIndex == 0)
        programs_in_tile = 0;
    barrier();
    programs = subgroupOr(programs);
    if (subgroupElect())
        atomicOr(programs_in_tile, programs);
    barrier();

    for (uint program = MATERIAL_TEXTURED; program < MATERIAL_PROGRAMS; program++) {
        if (gl_LocalInvocationIndex == 0 && (programs_in_tile >> program & 1) != 0) {
            gpu_list_pointer list = SKIP(gpu_list, params.tiles, program);
            uvec2_pointer(list.at[0].items).at[list_append(list, 1)] = uvec2(tile.x | tile.y << 16, tile.z);
        }
    }
}

void main()
{
    uvec3 tile = gl_WorkGroupID;
    if (!covers_picture) {
        gpu_list_pointer list = SKIP(gpu_list, params.tiles, variant);
        if (list_group() >= list_length(list))
            return;
        uvec2 item = uvec2_pointer(list.at[0].items).at[list_group()];
        tile = uvec3(item.x & 0xffff, item.x >> 16, item.y);
    }

    gpu_view view = params.views.at[tile.z];
    ivec3 pixel = ivec3(tile.xy * RESOLVE_TILE_PX + gl_LocalInvocationID.xy, tile.z);
    uint programs = all(lessThan(pixel.xy, view.size)) ? handle_pixel(view, pixel) : 0;
    if (variant == MATERIAL_PLAIN && params.listed_programs != 0)
        list_tile(tile, programs);
}
