// The rings that rain leaves on water.
#ifndef SHADING_RAINDROPS_GLSL
#define SHADING_RAINDROPS_GLSL

#include "shading/noise.glsl"

// A slope in x and z, which repeats every 64 m. Each square of each of three lattices has one drop at a time.
vec2 raindrop_slope(vec2 place_m, float seconds, float rain, float pixel_m)
{
    const float squares_per_m = 4, drops_per_s = 1.5, widest_pixel_m = 0.035;
    vec2 slope = vec2(0);
    for (int layer = 0; layer < 3 && pixel_m < widest_pixel_m; layer++) {
        vec2 place = place_m * squares_per_m + layer * vec2(0.37, 0.61);
        ivec3 square_place = ivec3(floor(place), layer);
        float time = seconds * drops_per_s + unit_from_bits(lattice_hash(square_place, 256, 0));
        vec3 random = units_from_bits(lattice_hash(square_place, 256, uint(int(floor(time))) + 1));
        vec2 away = fract(place) - 0.35 - 0.3 * random.xy;
        float age = fract(time);
        float behind = (length(away) - 0.3 * age) / 0.06;
        if (random.z < rain)
            slope += away / (length(away) + 0.01) * sin(PI * behind) * saturate(1 - square(behind / 2 + 0.3)) *
                     square(1 - age);
    }
    return 0.6 * slope * saturate(2 - 2 * pixel_m / widest_pixel_m);
}

#endif
