// The waves at a place.
#include "features/water/tiles.glsl"
#include "shading/raindrops.glsl"

vec2 unbent_tile_place(gpu_water_pointer water, uint cascade, vec2 local_m)
{
    return water.at[0].tile_origins[cascade] + local_m * tile_axes(cascade) / tile_width_m(cascade);
}

vec2 tile_place(gpu_water_pointer water, uint cascade, vec2 local_m)
{
    vec2 place = unbent_tile_place(water, cascade, local_m);
    return place + vec2(tile_warp(place.y), tile_warp(place.x));
}

// With none of the waves that a mesh of such cells would miss.
vec3 displacement_m(gpu_water_pointer water, vec2 rest_m, float cell_m)
{
    vec3 sum = vec3(0);
    uint first = water.at[0].waves.first;
    for (uint cascade = first; cascade < SHAPING_CASCADES; cascade++) {
        float mip = log2(cell_m / wave_texel_m(cascade));
        if (mip >= WAVE_MIPS)
            break;
        sum += saturate(WAVE_MIPS - mip) *
               sample_tiled(water.at[0].waves.shapes, tile_place(water, cascade, rest_m), cascade - first, mip).xyz;
    }
    return sum * water.at[0].wave_scale * vec3(water.at[0].choppiness, 1, water.at[0].choppiness);
}

// Whether the eye looks out from inside the first of its view's waters. At the surface that differs over the lens.
bool is_lens_wet(gpu_view view, ivec3 pixel, water_pixel top)
{
    if (params.waters.at[pixel.z].count == 0)
        return false;

    gpu_water_pointer water = water_at(pixel.z, 0);
    uint side = water.at[0].eye_side;
    if (side != EYE_AT_SURFACE || top.is_there)
        return side == EYE_UNDER || (side == EYE_AT_SURFACE && top.is_underside);

    vec3 lens = view_position(view, vec2(pixel.xy) + 0.5, 1);
    vec3 moved_m = vec3(0);
    for (uint i = 0; i < 5; i++)
        moved_m = displacement_m(water, local_place(water, lens) - moved_m.xz, 1e-3);
    return lens.y + water.at[0].eye_m.y < chart_at(water, local_place(water, lens)).x + moved_m.y;
}

// Two random numbers for a cell of a lattice that has `density` cells to a tile.
vec2 lattice_random(vec2 cell, float density)
{
    uvec2 wrapped = uvec2(ivec2(cell)) % uint(density * TILE_PERIOD);
    return unpackUnorm2x16(hash(wrapped.x | wrapped.y << 16));
}

// From 0 to 1. `density` is a power of two.
float lattice_noise(vec2 tile_place, float density)
{
    vec2 corner = floor(tile_place * density);
    vec2 share = smoothstep(0, 1, tile_place * density - corner);
    return mix(mix(lattice_random(corner, density).x, lattice_random(corner + vec2(1, 0), density).x, share.x),
               mix(lattice_random(corner + vec2(0, 1), density).x, lattice_random(corner + 1, density).x, share.x),
               share.y);
}

// Gusts roughen the water in patches that run with the wind. It scales the shortest waves.
float gustiness(gpu_water_pointer water, vec2 local_m, float width_m)
{
    vec2 place = unbent_tile_place(water, 1, local_m) - water.at[0].gust_drift;
    float fine = mix(lattice_noise(place, 32), 0.5, saturate(width_m / 20));
    float coarse = mix(lattice_noise(place, 8), 0.5, saturate(width_m / 80));
    return mix(0.45, 1.3, smoothstep(0.25, 0.7, 0.55 * coarse + 0.45 * fine));
}

struct ruffling {
    vec2 slope;
    float seen_variance, lost_variance; // Of the slopes, some of which are too fine to be seen.
    float compression;
    float broken;    // The most compression lately, of the waves that break,
    float sharpness; // and how much of those is seen.
};

// A current carries the waves a little way, twice over, and each copy starts again while the other is shown: Vlachos,
// "Water Flow in Portal 2" (2010). Their weights keep the variance of the sum.
struct drift {
    vec2 offsets_m[2];
    vec2 weights;
};

drift drift_at(gpu_water_pointer water, vec2 local_m, vec2 flow_mps)
{
    const float period_s = 2;
    const vec2 apart_m = vec2(11.3, 7.9);
    if (water.at[0].chart.flows == 0)
        return drift(vec2[](vec2(0), vec2(0)), vec2(1, 0));

    float phase = fract(water.at[0].seconds / period_s + lattice_noise(unbent_tile_place(water, 3, local_m), 4));
    return drift(
        vec2[]((0.5 - phase) * period_s * flow_mps, (0.5 - fract(phase + 0.5)) * period_s * flow_mps + apart_m),
        abs(vec2(sin(PI * phase), cos(PI * phase))));
}

// For a sample `width_m` wide.
ruffling ruffling_at(gpu_water_pointer water, vec2 rest_m, drift carried, float width_m)
{
    // A cascade's waves span these mips: the first loses none of them, and the last all.
    const vec2 spanned_mips = vec2(0.2, 2.7);
    ruffling sum = ruffling(vec2(0), 0, 0, 0, 0, 0);
    uint first = water.at[0].waves.first;
    float gust = first < WAVE_CASCADES ? gustiness(water, rest_m, width_m) : 0;
    for (uint cascade = first; cascade < WAVE_CASCADES; cascade++) {
        float scale = water.at[0].wave_scale * (cascade < BREAKING_CASCADES ? 1 : gust);
        float mip = log2(width_m / wave_texel_m(cascade));
        float lost = saturate((mip - spanned_mips.x) / (spanned_mips.y - spanned_mips.x));
        float variance = square(scale) * water.at[0].waves.slope_variances[cascade];
        sum.seen_variance += variance * (1 - lost);
        sum.lost_variance += variance * lost;
        if (mip >= WAVE_MIPS)
            continue;

        vec4 texel = vec4(0);
        for (uint i = 0; i < 2 && (i == 0 || carried.weights.y > 0); i++)
            texel += (i == 0 ? carried.weights.x : carried.weights.y) *
                     sample_tiled(
                         water.at[0].waves.slopes,
                         tile_place(water, cascade, rest_m + (i == 0 ? carried.offsets_m[0] : carried.offsets_m[1])),
                         cascade - first, mip);
        texel *= scale * saturate(WAVE_MIPS - mip);
        sum.slope += texel.xy;
        sum.compression += texel.z;
        if (cascade < BREAKING_CASCADES) {
            sum.broken += texel.w;
            sum.sharpness += water.at[0].waves.slope_variances[cascade] * (1 - lost);
        }
    }
    sum.sharpness /= square(water.at[0].waves.compression) + 1e-12;
    sum.slope /= max(1 - water.at[0].choppiness * sum.compression, 0.4);
    return sum;
}

// Cauchy and Poisson's rings: at each radius, the wave whose group has just come so far.
vec2 ring_slope(gpu_ring ring, vec2 local_m, float width_m)
{
    vec2 away_m = local_m - ring.centre_m;
    float radius_m = length(away_m) + 0.2 * ring.source_m;
    if (radius_m > ring.reach_m)
        return vec2(0);

    float phase = GRAVITY_MPS2 * square(ring.age_s) / (4 * radius_m);
    float number = phase / radius_m;
    float size = number * ring.source_m;
    float strength =
        size / (1 + square(size) * (0.06 + 0.004 * size)) * inversesqrt(1 + square(radius_m / ring.source_m));
    return away_m / radius_m *
           (ring.slope * strength * sin(phase) * saturate(3 - 3 * radius_m / ring.reach_m) *
            saturate(2 - number * width_m));
}

vec2 rings_slope(gpu_water_pointer water, vec2 local_m, float width_m)
{
    vec2 sum = vec2(0);
    uint words = water.at[0].ring_words;
    uvec2 square_place = uvec2(ivec2(floor(local_m / RING_SQUARE_M))) % RING_SQUARES;
    for (uint word = 0; word < words; word++) {
        uint bits = water.at[0].ring_masks.at[(square_place.y * RING_SQUARES + square_place.x) * words + word];
        for (; bits != 0; bits &= bits - 1)
            sum += ring_slope(water.at[0].rings.at[32 * word + findLSB(bits)], local_m, width_m);
    }
    return sum * inversesqrt(1 + 4 * dot(sum, sum));
}

struct wavy_point {
    vec4 chart;
    drift carried;
    ruffling waves;
    vec3 normal, level_normal;
    float width_m;
};

// A sample is long where it is seen at a slant. Its width here lies between the two, and anti-aliasing does the rest.
wavy_point wavy_point_at(gpu_view view, water_pixel top, vec3 toward_eye)
{
    const float least_rise = 0.02, lengthening = 0.55;
    wavy_point point;
    point.width_m = params.footprint_px * view_spread(view, top.distance_m) / view.focal_px *
                    pow(max(abs(toward_eye.y), least_rise), -lengthening);
    point.chart = chart_at(top.water, top.rest_m);
    point.carried = drift_at(top.water, top.rest_m, point.chart.yz);
    point.waves = ruffling_at(top.water, top.rest_m, point.carried, point.width_m);

    vec2 tilt = vec2(0);
    if (top.water.at[0].chart.flows != 0) {
        float step_m = top.water.at[0].chart.cell_m;
        tilt = (vec2(chart_at(top.water, top.rest_m + vec2(step_m, 0)).x,
                     chart_at(top.water, top.rest_m + vec2(0, step_m)).x) -
                point.chart.x) /
               step_m;
    }
    vec2 slope = tilt + point.waves.slope + rings_slope(top.water, local_place(top.water, top.position), point.width_m);
    if (params.rain > 0) {
        const float rain_variance = 0.004;
        slope +=
            raindrop_slope(local_place(top.water, top.position), top.water.at[0].seconds, params.rain, point.width_m);
        point.waves.lost_variance += params.rain * rain_variance * saturate(point.width_m / 0.04);
    }
    float side = top.is_underside ? -1 : 1;
    point.normal = side * normalize(vec3(-slope.x, 1, -slope.y));
    point.level_normal = side * normalize(vec3(-tilt.x, 1, -tilt.y));
    return point;
}

// Waves stay about where they are, and a current does not.
vec2 water_velocity_px(gpu_view view, water_pixel top, wavy_point point)
{
    vec3 moved_m = vec3(point.chart.y, 0, point.chart.z) * view.elapsed_s;
    return velocity_px(project(view.clip_from_eye, top.position),
                       project(view.last_clip_from_eye, top.position - moved_m));
}
