#version 460
// Tiled deferred lighting. A group lies within one tile of the lamp grid, so its threads read the same masks and lamps.
#include "gpu/prelude.glsl"

#include "features/deferred/deferred_shared.h"
#include "shading/lighting.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(shade_params);

const bool has_other_models = (variant & SHADE_OTHER_MODELS) != 0;

vec4 shade_pixel(gpu_view view, gpu_lighting light, ivec3 pixel, out uint chief)
{
    chief = 0;
    gloss_clear(light.gloss, pixel);
    ray sight = view_ray(view, vec2(pixel.xy) + 0.5);
    vec3 direction = normalize(sight.direction);
    float depth = texelFetch(textures[params.depth], pixel, 0).x;
    if (depth == 0)
        return vec4(sky_at(light, view, vec2(pixel.xy) + 0.5), 0);

    surface point = gbuffer_unpack(texelFetch(uint_textures[params.normals], pixel, 0).xy,
                                   texelFetch(uint_textures[params.material], pixel, 0).xy, has_other_models);
    if (has_other_models && point.model == MODEL_UNLIT)
        return vec4(unlit_radiance(light, view, point), -1);

    float distance_m = distance_from_depth(view, depth);
    bool has_sun_mask = light.shadows.cascades_per_view > 0 && point.receives_shadow;
    vec4 sun_shares = has_sun_mask ? texelFetch(textures[params.sun_mask], pixel, 0) : vec4(1);
    lit_place place =
        lit_place(sight.origin + sight.direction * distance_m, -direction, distance_m, pixel.xy, pixel.z, sun_shares);
    vec3 radiance = light_surface(light, point, place, (variant & SHADE_LAMP_SHADOWS) != 0,
                                  has_other_models ? LOBES_THIN : LOBES_STANDARD, chief);
    return vec4(radiance, metering_factor(point, radiance));
}

void main()
{
    uvec2 texel = gl_GlobalInvocationID.xy;
    uint view_index = gl_WorkGroupID.z;
    gpu_view view = params.views.at[view_index];
    gpu_lighting light = params.lighting.at[0];
    light.shadows.method = variant >> SHADE_FILTER_SHIFT;
    if ((variant & SHADE_PROBES) == 0)
        light.probes = gpu_probe_view_pointer(0ul);
    float exposure = params.is_exposed != 0 ? view.exposure.at[0].next : 0;
    if (any(greaterThanEqual(texel, params.size)))
        return;

    uint chief;
    vec4 color = shade_pixel(view, light, ivec3((vec2(texel) + 0.5) * params.stride_px, view_index), chief);
    color.rgb = exposed(color.rgb, exposure);
    imageStore(images[params.result], ivec3(texel, view_index), color);
    if ((variant & SHADE_CHIEFS) != 0)
        imageStore(uint_images[params.chiefs], ivec3(texel, view_index), uvec4(chief));
}
