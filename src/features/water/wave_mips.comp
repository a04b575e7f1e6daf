#version 460
// Fills all four mips of the waves, or of their caustics.
#include "gpu/prelude.glsl"

#include "features/water/tiles.glsl"

const uint SIDE = 8;

layout(local_size_x = SIDE, local_size_y = SIDE) in;
PARAMETERS(wave_mips_params);

shared vec4 texels[SIDE][SIDE];

void store_mips(gpu_image target, vec4 value)
{
    uvec2 own = gl_LocalInvocationID.xy;
    for (uint mip = 0; mip < WAVE_MIPS; mip++) {
        uvec2 far = own + (1u << mip) / 2;
        if (((own.x | own.y) & (1u << mip) - 1) == 0) {
            if (mip > 0)
                value = (value + texels[own.y][far.x] + texels[far.y][own.x] + texels[far.y][far.x]) / 4;
            texels[own.y][own.x] = value;
            imageStore(images[target + mip], ivec3(gl_GlobalInvocationID.xy >> mip, gl_WorkGroupID.z), value);
        }
        barrier();
    }
}

// Foam stays where a crest has broken. That crest has since run downwind, so looking there recalls it with no history,
// and a still has the same foam as a run of frames.
float compression_lately(vec2 uv, uint layer, float now)
{
    const uint steps = 8;
    const float step_texels = 0.8, fading = 0.16;
    uint cascade = params.waves.first + layer;
    vec2 stride = params.heading * tile_axes(cascade) * step_texels / WAVE_TEXELS;
    float loss = fading * sqrt(params.waves.slope_variances[cascade]);
    for (uint i = 1; i <= steps && cascade < BREAKING_CASCADES; i++)
        now = max(now, sample_tiled(params.waves.slopes, uv + i * stride, layer, 0).z - i * loss);
    return now;
}

void main()
{
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    if (variant == MIPS_OF_CAUSTICS) {
        uint count = params.photons.at[(texel.z * CAUSTIC_TEXELS + texel.y) * CAUSTIC_TEXELS + texel.x];
        store_mips(params.caustics, vec4(count / (PHOTON_STEPS * square(PHOTON_SIDE / CAUSTIC_TEXELS))));
        return;
    }

    vec4 slopes = texelFetch(textures[params.waves.slopes], texel, 0);
    slopes.w = compression_lately((texel.xy + 0.5) / WAVE_TEXELS, texel.z, slopes.z);
    store_mips(params.slopes, slopes);
    store_mips(params.shapes, texelFetch(textures[params.waves.shapes], texel, 0));
}
