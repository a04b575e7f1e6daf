// What the weather does to a surface: wets it, lays puddles and snow on it, and shows the prints in it.
#include "scene/weather/prints.glsl"
#include "shading/raindrops.glsl"
#include "shading/surface.glsl"

struct exposed_place {
    ivec3 cell;
    vec3 offset;
    vec3 smooth_normal, toward_eye;
    float pixel_m;
    float softness_m;
};

// From 0 to 1, of lumps `width_m` wide, which is a power of two. Those that a pixel would not resolve are left out.
float weather_noise(exposed_place place, float width_m)
{
    const int period_cells = 16;
    float seen = saturate(2 - 4 * place.pixel_m / width_m);
    vec3 in_period_m = vec3(place.cell & period_cells - 1) * CELL_M + place.offset;
    return seen > 0 ? mix(0.5, value_noise(in_period_m / width_m, uint(period_cells * CELL_M / width_m), 3), seen)
                    : 0.5;
}

vec3 tilted(vec3 normal, vec2 slope)
{
    return normalize(normal - vec3(slope.x, 0, slope.y) * normal.y);
}

// Water in its pores darkens a rough surface, and a film over it shines: Lagarde, "Water drop 3b" (2013).
void wet(gpu_weather_pointer weather, exposed_place place, float open, float patches, float dent_m, inout surface point)
{
    float wetness = weather.at[0].wetness * open * saturate(1.2 + 2 * point.face_normal.y) *
                    mix(0.7, 1, saturate(point.face_normal.y));
    float level = saturate((place.smooth_normal.y - 0.985) / 0.012);
    float fullness = weather.at[0].puddles * open * level;
    float bumps = 0.25 * (1 - point.normal.y) + 0.1 * (point.occlusion - 1);
    float depth = point.model == MODEL_THIN ? -1 : mix(0.12, 0.62, fullness) - patches - bumps - 4 * dent_m;
    float puddle = fullness > 0 ? saturate(depth / 0.025) : 0;
    wetness = max(wetness, fullness > 0 ? saturate(1 + depth / 0.08) * saturate(8 * fullness) : 0);

    float porosity = saturate(2.5 * point.roughness - 0.75);
    point.albedo *= mix(1, mix(0.85, 0.45, porosity), wetness) * (1 - 0.2 * puddle);
    point.roughness = mix(mix(point.roughness, min(point.roughness, 0.22 + 0.2 * porosity), wetness), 0.03, puddle);
    point.grazing_reflectance = mix(point.grazing_reflectance, 1, max(puddle, wetness * point.grazing_reflectance));
    point.reflectance = mix(point.reflectance, max(point.reflectance, 0.02), puddle);
    point.normal = normalize(mix(point.normal, vec3(0, 1, 0), puddle));
    if (weather.at[0].rain > 0 && point.face_normal.y > 0.7)
        point.normal = tilted(point.normal, raindrop_slope(place.offset.xz, weather.at[0].seconds,
                                                           weather.at[0].rain * open, place.pixel_m) *
                                                mix(0.3, 1, puddle));
}

// Thin snow lies first in hollows, and on what is level.
float snow_share(gpu_weather_pointer weather, exposed_place place, float open, float patches, surface point)
{
    float hold = snow_hold(mix(place.smooth_normal.y, point.normal.y, 0.5));
    float edge = 0.06 + 0.3 * saturate(place.pixel_m);
    float ragged = 0.7 * patches + 0.3 * weather_noise(place, 0.0625);
    return saturate((weather.at[0].snow * open * hold * (1 + edge) - 0.85 * ragged) / edge) *
           saturate(10 * hold * open);
}

void lay_snow(exposed_place place, float share, inout surface point)
{
    vec2 drifts = vec2(0);
    for (uint i = 0; i < 6; i++) {
        vec2 bumps = i < 2   ? vec2(1, 0.25)
                     : i < 4 ? vec2(0.125, 0.14)
                             : vec2(0.0078125, 0.25); // Their width and slope.
        exposed_place other = place;
        other.offset.y += 7 * i;
        drifts[i % 2] += bumps.y * (weather_noise(other, bumps.x) - 0.5);
    }

    point.albedo = mix(point.albedo, SNOW_ALBEDO, share);
    point.transmitted *= 1 - share;
    point.emission *= 1 - 0.9 * share;
    point.reflectance = mix(point.reflectance, vec3(0.02), share);
    point.grazing_reflectance = mix(point.grazing_reflectance, 0.5, share);
    point.roughness = mix(point.roughness, 0.65, share);
    point.is_mirror = point.is_mirror && share == 0;
    point.occlusion = mix(point.occlusion, 1, share);
    point.normal = normalize(mix(point.normal, tilted(place.smooth_normal, drifts), 0.92 * share));
    point.rich.coat *= 1 - share;
    point.rich.sheen *= 1 - share;
    point.rich.anisotropy *= 1 - share;
    point.rich.relief.depth *= 1 - share;
}

// A wall that hides the sun is stood for by turning the normal from it, which every pipeline then obeys.
void show_dent(gpu_weather_pointer weather, dent found, float softness_m, inout surface point)
{
    vec3 sun = weather.at[0].toward_sun;
    point.normal = tilted(point.normal, found.slope);
    point.normal = normalize(point.normal - sun * (0.98 * saturate(dot(point.normal, sun)) * (1 - found.sunlit)));
    point.occlusion *= 1 + 0.4 * min(found.height_m / softness_m, 0) * saturate(softness_m / 0.05);
}

struct weathering {
    float snow;
    float rise_m; // Of a print, along the normal.
};

weathering weather_surface(gpu_weather_pointer weather, exposed_place place, uint instance_flags, inout surface point)
{
    weathering done = weathering(0, 0);
    if (point.model == MODEL_UNLIT || (instance_flags & INSTANCE_SHEDS_WEATHER) != 0)
        return done;

    float open = 0;
    float patches = 0;
    if (weather.at[0].shelter_count > 0) {
        for (float width_m = 4, weight = 0.55; width_m > 0.2; width_m /= 4, weight = 0.05 + 0.45 * weight)
            patches += weight * (weather_noise(place, width_m) - 0.5);
        patches += 0.5;

        // Wind carries it under a beam or a twig, and leaves less beside anything broad.
        vec2 opens =
            openness(shelter_at(weather, place.cell, place.offset, point.face_normal), point.face_normal, 9 * patches);
        open = max(opens.x * mix(0.3, 1, opens.y), smoothstep(0.63, 0.8, opens.y));
    }
    done.snow = weather.at[0].snow > 0 ? snow_share(weather, place, open, patches, point) : 0;
    float softness_m = max(place.softness_m, done.snow * weather.at[0].snow_depth_m * weather.at[0].snow * open);

    dent found = dent(0, vec2(0), 1);
    bool is_trodden = gpu_address(weather.at[0].prints) != 0 && softness_m > 0 && point.face_normal.y > 0.5 &&
                      point.model != MODEL_THIN;
    if (is_trodden)
        found = find_dent(weather, place.cell, place.offset, point.face_normal, place.toward_eye, softness_m,
                          place.pixel_m);
    if (done.snow > 0)
        lay_snow(place, done.snow, point);
    found.sunlit = mix(found.sunlit, 1, 0.3 * done.snow); // Light comes through snow, and off its far wall.
    if (is_trodden)
        show_dent(weather, found, softness_m, point);
    if (weather.at[0].wetness + weather.at[0].puddles > 0 && done.snow < 1)
        wet(weather, place, open * (1 - done.snow), patches, found.height_m, point);
    done.rise_m = found.height_m;
    return done;
}
