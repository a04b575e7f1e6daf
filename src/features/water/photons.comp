#version 460
// Sends an even grid of light through a cascade's slopes, and adds up where it lands.
#include "gpu/prelude.glsl"

#include "features/water/tiles.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(wave_mips_params);

// A cubic B-spline in four taps (Sigg and Hadwiger 2005). Light follows curvature, which bilinear slopes have in steps.
vec2 smooth_slope(vec2 uv, uint layer)
{
    vec2 corner = floor(uv * WAVE_TEXELS - 0.5);
    vec2 t = uv * WAVE_TEXELS - 0.5 - corner;
    vec2 s = 1 - t;
    vec2 after = (t * t * t + 4 - 6 * s * s + 3 * s * s * s) / 6;
    vec2 low = (corner + 0.5 - s * s * s / (6 - 6 * after)) / WAVE_TEXELS;
    vec2 high = (corner + 1.5 + t * t * t / (6 * after)) / WAVE_TEXELS;
    gpu_texture slopes = params.waves.slopes;
    return mix(mix(sample_tiled(slopes, low, layer, 0), sample_tiled(slopes, vec2(high.x, low.y), layer, 0), after.x),
               mix(sample_tiled(slopes, vec2(low.x, high.y), layer, 0), sample_tiled(slopes, high, layer, 0), after.x),
               after.y)
        .xy;
}

void main()
{
    uint cascade = WAVE_CASCADES - CAUSTIC_CASCADES + gl_WorkGroupID.z;
    if (cascade < params.waves.first)
        return;

    vec2 uv = (gl_GlobalInvocationID.xy + 0.5) / PHOTON_SIDE;
    vec2 slope = smooth_slope(uv, cascade - params.waves.first) * tile_axes(cascade);
    uv += slope * inversesqrt(params.waves.slope_variances[cascade] + 1e-12) * (CAUSTIC_SHIFT_TEXELS / WAVE_TEXELS);

    vec2 place = uv * CAUSTIC_TEXELS - 0.5;
    for (uint i = 0; i < 4; i++) {
        vec2 corner = floor(place) + vec2(i % 2, i / 2);
        vec2 shares = 1 - abs(place - corner);
        uvec2 texel = uvec2(ivec2(corner)) % CAUSTIC_TEXELS;
        atomicAdd(params.photons.at[(gl_WorkGroupID.z * CAUSTIC_TEXELS + texel.y) * CAUSTIC_TEXELS + texel.x],
                  uint(shares.x * shares.y * PHOTON_STEPS + 0.5));
    }
}
