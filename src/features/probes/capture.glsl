// What every pass of a capture starts from.
#include "features/probes/capture_shared.h"
#include "shading/probe_maps.glsl"
#include "shading/sky.glsl"

PARAMETERS(capture_params);

captured_hit hit_pack(vec3 light, vec3 albedo, vec3 normal, float nearness)
{
    return captured_hit(pack_emission(max(light, 1e-30)), packUnorm4x8(vec4(sqrt(albedo), 0)),
                        packSnorm2x16(octahedral_from_direction(normal)), min(nearness, LARGEST_HALF));
}

vec3 hit_albedo(captured_hit hit)
{
    vec3 root = unpackUnorm4x8(hit.albedo).rgb;
    return root * root;
}

vec3 hit_normal(captured_hit hit)
{
    return direction_from_octahedral(unpackSnorm2x16(hit.normal));
}

uvec2 patch_texel(uint side, uint number)
{
    return (uvec2(number % PATCHES_ACROSS, number / PATCHES_ACROSS) * 2 + 1) * side / (2 * PATCHES_ACROSS);
}

captured_hit hit_at(probe_capture capture, uvec2 texel)
{
    return capture.hits.at[texel.y * capture.side + texel.x];
}

// The last level of means, which is no coarser than the patches.
uint last_mean_level(uint side)
{
    return min(findMSB(side / PATCHES_ACROSS), MOST_MEAN_LEVELS);
}
