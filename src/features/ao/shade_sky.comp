#version 460
// Where there is no bounce light: averages the horizons round each pixel, and works out the sky's light that is left.
#include "gpu/prelude.glsl"

#include "features/ao/ao_shared.h"
#include "shading/gbuffer.glsl"
#include "shading/indirect.glsl"
#include "shading/sky.glsl"
#include "shading/view.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(ao_params);

// Over 4 x 4 texels, where they lie in the pixel's plane.
vec4 mean_openness(gpu_view view, ivec3 pixel, vec3 position, vec3 face_normal)
{
    float leeway_m = 2 * params.stride_px * view_spread(view, dot(view.forward, position)) / view.focal_px;
    vec4 sum = vec4(127, 127, 127, 255) / 255 * 1e-4;
    float total = 1e-4;
    for (int i = 0; i < 16; i++) {
        ivec2 texel =
            clamp((pixel.xy + 1) / int(params.stride_px) + ivec2(i % 4, i / 4) - 2, ivec2(0), ivec2(params.size) - 1);
        ivec2 source = texel * int(params.stride_px);
        float depth = texelFetch(textures[params.depth], ivec3(source, pixel.z), 0).x;
        float off_plane =
            dot(view_position(view, vec2(source) + 0.5, max(depth, 1e-20)) - position, face_normal) / leeway_m;
        float weight = depth > 0 ? saturate(1 - abs(off_plane)) : 0;
        sum += texelFetch(textures[params.horizons], ivec3(texel, pixel.z), 0) * weight;
        total += weight;
    }
    return vec4((sum.xyz / total * 255 - 127) / 127, sum.w / total);
}

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[pixel.z];
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    uvec2 words = uvec2(0);
    float depth = texelFetch(textures[params.depth], pixel, 0).x;
    if (depth > 0) {
        surface point = gbuffer_unpack(texelFetch(uint_textures[params.normals], pixel, 0).xy,
                                       texelFetch(uint_textures[params.material], pixel, 0).xy);
        vec4 open = mean_openness(view, pixel, view_position(view, vec2(pixel.xy) + 0.5, depth), point.face_normal);

        // What hides the sky is taken to be of the surface's own colour, and as well lit.
        const float bend = 2;
        vec3 reflected = min(point.albedo + point.reflectance, 1);
        vec3 ambient = sky_ambient(params.lighting.at[0].sky, normalize(point.normal + bend * open.xyz));
        words = ambience_pack(ambient * open.w / (1 - reflected * (1 - open.w) + 1e-6), open.w);
    }
    imageStore(uint_images[params.result], pixel, words.xyxy);
}
