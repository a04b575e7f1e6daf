#version 460
// Visibility to G-buffer. The first pass covers the picture: it finishes sky and plain surfaces, and lists each tile
// that holds a costlier material program. Each of those then runs on its own tiles only.
#include "gpu/prelude.glsl"

#include "scene/seen_surface.glsl"
#include "features/resolve/resolve_shared.h"
#include "shading/list.glsl"

#include "features/resolve/outputs.glsl"

layout(local_size_x = MATERIAL_TILE_PX, local_size_y = MATERIAL_TILE_PX) in;
PARAMETERS(resolve_params);

const bool is_aov = variant >= RESOLVE_AOV;
const bool covers_picture = variant == MATERIAL_PLAIN || is_aov;

shared uint programs_in_tile;

// The sky is infinitely far, so only turning moves it.
vec2 sky_velocity_px(gpu_view view, vec2 position_px)
{
    vec4 direction = vec4(view_ray(view, position_px).direction, 0);
    mat4 now = mat4(view.clip_from_eye[0], view.clip_from_eye[1], view.clip_from_eye[2], view.clip_from_eye[3]);
    mat4 last = mat4(view.last_clip_from_eye[0], view.last_clip_from_eye[1], view.last_clip_from_eye[2],
                     view.last_clip_from_eye[3]);
    return view.perspective > 0 ? velocity_px(direction * now, direction * last) : vec2(0);
}

void write_sky(ivec3 pixel, vec2 velocity)
{
    if (is_aov) {
        imageStore(images[params.outputs.aov], pixel,
                   vec4(params.outputs.shown == SHOW_VELOCITY ? velocity : vec2(0), 0, 0));
        return;
    }
    imageStore(images[params.outputs.depth], pixel, vec4(0));
    imageStore(images[params.outputs.velocity], pixel, velocity.xyxy);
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
    uint program = material_program(visible);
    uint listed = 1 << program & params.listed_programs;
    if (is_shaded(visible)) // Its shader's own pass resolves it, but what is rich is also lit by these lists.
        return program == MATERIAL_RICH ? listed : 0;
    if (covers_picture ? listed != 0 : program != variant % MATERIAL_PLANTS)
        return listed;

    hit found = seen_hit(params.scene, view, visible, seen, position_px, params.footprint_px, variant % RESOLVE_AOV);
    write_surface(params.outputs, is_aov, view, pixel,
                  resolve_hit(params.scene, view, visible, seen, found, variant % RESOLVE_AOV));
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

    for (uint program = MATERIAL_TEXTURED; program < MATERIAL_LISTS; program++) {
        if (gl_LocalInvocationIndex == 0 && (programs_in_tile >> program & 1) != 0) {
            gpu_list_pointer list = SKIP(gpu_list, params.tiles, program);
            uvec2_pointer(list.at[0].items).at[list_append(list, 1)] = uvec2(tile.x | tile.y << 16, tile.z);
        }
    }
}

void main()
{
    uvec3 tile = gl_WorkGroupID;
    if (!covers_picture && !list_tile_at(SKIP(gpu_list, params.tiles, variant % MATERIAL_PLANTS), tile))
        return;

    gpu_view view = params.views.at[tile.z];
    ivec3 pixel = ivec3(tile.xy * MATERIAL_TILE_PX + gl_LocalInvocationID.xy, tile.z);
    uint programs = all(lessThan(pixel.xy, view.size)) ? handle_pixel(view, pixel) : 0;
    if (variant == MATERIAL_PLAIN && params.listed_programs != 0)
        list_tile(tile, programs);
}
