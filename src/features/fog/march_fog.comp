#version 460
// The cheap way to light fog: a few steps along the ray of one pixel in each tile, offset by blue noise. Tiles take
// their nearest and their farthest depth in turn, so that both sides of an edge have rays of their own.
#include "gpu/prelude.glsl"

#include "features/fog/fog_light.glsl"
#include "features/fog/fog_medium.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

const uint STEPS = 12;

// The pixel with that depth, and the distance that it sees to.
vec3 line_of_tile(gpu_view view, uvec3 tile)
{
    uvec2 bits = texelFetch(uint_textures[params.tiles], ivec3(tile), 0).xy;
    uint place = bits[(tile.x + tile.y) % 2] & AIR_TILE_PLACES;
    uvec2 pixel = min(tile.xy * AIR_TILE_PX + uvec2(place % AIR_TILE_PX, place / AIR_TILE_PX), view.size - 1);
    return vec3(pixel + 0.5, distance_seen(view, tile.z, pixel));
}

void main()
{
    uvec2 tile = gl_GlobalInvocationID.xy;
    uint view_index = gl_WorkGroupID.z;
    if (any(greaterThanEqual(tile, params.size)))
        return;

    gpu_view view = params.views.at[view_index];
    gpu_lighting light = params.lighting.at[0];
    gpu_fog_slicing slicing = air_of_view(light, view_index).at[0].slicing;
    vec3 line = line_of_tile(view, gl_GlobalInvocationID);
    float reach_m = min(0.995 * line.z, slicing.reach_m);
    float slices = fog_slice_at(slicing, reach_m);
    air_ray way = air_ray_of_pixel(view, line.xy, 1);
    uvec2 volumes = volumes_near(params.members.at[view_index], way, vec2(0, reach_m));
    vec2 random = fract(pixel_dither(tile, 5) + r2_point(params.sample_number));

    vec4 sum = vec4(0);
    vec3 in_volumes = vec3(0, reach_m, 0);
    for (uint i = 0; i < STEPS; i++) {
        vec2 span_m = vec2(fog_slice_m(slicing, slices * sqrt(float(i) / STEPS)),
                           fog_slice_m(slicing, slices * sqrt(float(i + 1) / STEPS)));
        fog_medium medium = medium_along(light, view_index, volumes, way, span_m, 0.5);
        if (medium.depth == 0)
            continue;

        vec2 filled_m = medium.volume_depth > medium.depth / 2 ? medium.volume_span_m : span_m;
        fog_stretch stretch = fog_stretch(line.xy, view_index, way, filled_m, mix(filled_m.x, filled_m.y, random.x));
        sum = add_behind(sum, lit_medium(medium, light_in_fog(light, view, stretch, random), view.exposure.at[0].next));
        in_volumes = vec3(in_volumes.x + medium.volume_depth, min(in_volumes.y, medium.volume_span_m.x),
                          max(in_volumes.z, medium.volume_span_m.y));
    }
    imageStore(images[params.result], ivec3(tile, 2 * view_index), sum);
    imageStore(images[params.result], ivec3(tile, 2 * view_index + 1),
               vec4(reach_m / slicing.reach_m, min(in_volumes.x, 30), in_volumes.yz / slicing.reach_m));
}
