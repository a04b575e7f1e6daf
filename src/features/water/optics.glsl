// Light in water.
#include "features/water/waves.glsl"
#include "shading/sky.glsl"

// Light on its way down is mostly scattered onward, so it fades at about this share of the rate that an image does.
const float DOWNWARD_SHARE = 0.5;

// What leaves water spreads over a wider angle.
const float LEAVING_SHARE = 1 / (WATER_IOR * WATER_IOR);

// Of what lies that deep and is seen from above. The first centimetres only make it look wet.
vec3 bed_dimming(gpu_water_pointer water, float depth_m)
{
    const float wet_share = 0.8;
    return exp(-DOWNWARD_SHARE * water.at[0].extinction_per_m * depth_m) *
           mix(wet_share, LEAVING_SHARE, saturate(depth_m / 0.15));
}

// The light from all round on the water in this part of the picture, and the share of the sky that is open to it.
vec4 ambience_near(gpu_view view, ivec3 pixel)
{
    return sample_clamped(params.ambience, (vec2(pixel.xy) + 0.5) / view.size, pixel.z);
}

vec3 refracted_toward(vec3 toward_sun)
{
    vec2 level = toward_sun.xz / WATER_IOR;
    return vec3(level.x, sqrt(1 - dot(level, level)), level.y);
}

// How much brighter the waves make light that crossed the surface at a local place. `lever_m` is how far a slope of 1
// would have moved it since. Each cascade's picture is for the lever at which it is sharpest: contrast grows evenly up
// to that, and then blurs away.
float caustics_at(gpu_water_pointer water, vec2 local_m, float lever_m, float width_m)
{
    const float boldness = 2.2; // Banks and boats add waves that the spectrum lacks.
    float gain = 1;
    gpu_texture pictures = water.at[0].waves.caustics;
    for (uint layer = 0; layer < CAUSTIC_CASCADES && pictures != 0; layer++) {
        uint cascade = WAVE_CASCADES - CAUSTIC_CASCADES + layer;
        float shift_m = boldness * lever_m * water.at[0].wave_scale * sqrt(water.at[0].waves.slope_variances[cascade]);
        float focus = shift_m / (CAUSTIC_SHIFT_TEXELS * wave_texel_m(cascade));
        float mip = log2(max(width_m * CAUSTIC_TEXELS / tile_width_m(cascade), max(focus, 0.7 / (focus + 0.25))));
        float contrast = min(focus, 1 / (focus + 1e-6)) * saturate(CAUSTIC_MIPS - mip);
        if (contrast > 0.02 && cascade >= water.at[0].waves.first)
            gain *= mix(1, sample_tiled(pictures, tile_place(water, cascade, local_m), layer, mip).x, contrast);
    }
    return gain;
}

// The sun on what lies at a place under water.
float caustics_below(gpu_water_pointer water, vec3 position, float depth_m, vec3 toward_sun, float width_m)
{
    vec3 way_up = refracted_toward(toward_sun);
    float path_m = depth_m / way_up.y;
    return caustics_at(water, local_place(water, position + way_up * path_m), path_m * (1 - 1 / WATER_IOR), width_m);
}

// The radiance of endless water just under its surface, looking one way. `shafts` scales the sun's part.
vec3 glow_of_water(gpu_lighting light, gpu_water_pointer water, vec4 ambience, vec3 direction, float shafts)
{
    const float forwardness = 0.6;
    vec3 lit = ambience.rgb;
    for (uint i = 0; i < light.sun_count; i++) {
        gpu_sun sun = light.suns.at[i];
        float spread = 1 + square(forwardness) - 2 * forwardness * dot(direction, refracted_toward(sun.toward));
        float phase = mix(1, (1 - square(forwardness)) / (spread * sqrt(spread)), 0.6);
        lit += sun.lux * (saturate(sun.toward.y) / PI * square(ambience.a) * phase * shafts);
    }
    return water.at[0].color * lit * (1 + DOWNWARD_SHARE) / LEAVING_SHARE;
}
