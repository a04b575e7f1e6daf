#version 460
// Traces the clouds for a grid of a view's pixels. A ray serves all the pixels round it, so it goes as far as the
// farthest of those, and notes what it has met by the nearest.
#include "gpu/prelude.glsl"

#include "features/clouds/cloud_march.glsl"
#include "shading/air.glsl"
#include "shading/random.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(cloud_view_params);

// The farthest and the nearest.
vec2 depths_round(vec2 position_px)
{
    ivec2 last = textureSize(uint_textures[params.tiles], 0).xy - 1;
    uvec2 bits = uvec2(~0u, 0);
    [[unroll]] for (int i = 0; i < 9; i++)
    {
        ivec2 tile = clamp(ivec2(position_px / AIR_TILE_PX) + ivec2(i % 3, i / 3) - 1, ivec2(0), last);
        uvec2 own = texelFetch(uint_textures[params.tiles], ivec3(tile, gl_WorkGroupID.z), 0).xy;
        bits = uvec2(min(bits.x, own.x), max(bits.y, own.y));
    }
    return uintBitsToFloat(bits & ~AIR_TILE_PLACES);
}

void main()
{
    uvec2 texel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(texel, params.size)))
        return;

    gpu_view view = params.views.at[gl_WorkGroupID.z];
    gpu_clouds clouds = params.clouds.at[0];
    vec2 position_px = texel * params.stride_px + params.first_px;
    air_ray way = air_ray_of_pixel(view, position_px, 1);
    vec2 depths = depths_round(position_px);
    vec2 lengths_m;
    for (int i = 0; i < 2; i++)
        lengths_m[i] = depths[i] > 0 ? distance_from_depth(view, depths[i]) * way.length_m : FAR_AWAY_M;

    vec3 origin = cloud_place(clouds.layer, world_from_eye(view, way.origin));
    vec2 random = fract(pixel_dither(texel, 9) +
                        vec2(unit_from_bits(params.sample_number * 0x9e3779b9u), r2_point(params.sample_number).x));
    cloud_texel found =
        march_clouds(clouds, cloud_ray(origin, way.direction, lengths_m.y, lengths_m.x, params.detail, random));
    imageStore(images[params.traced], ivec3(texel, 2 * gl_WorkGroupID.z), found.light);
    imageStore(images[params.traced], ivec3(texel, 2 * gl_WorkGroupID.z + 1), found.spans);
}
