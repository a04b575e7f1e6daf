// Presses footprints into a soft surface, by following the ray down through their heights.
#include "scene/weather/shelter.glsl"

const float RIM_SHARE = 0.2; // Of a print's depth.

// The prints that matter to a pixel. Places are from where its ray meets the untouched surface.
struct tread {
    gpu_weather_pointer weather;
    ivec3 cell;
    vec3 offset;
    uint bucket;
    uint slots; // A bit for each in the bucket.
    float widest_m;
};

gpu_print print_in(tread ground, uint slot)
{
    uint number = ground.weather.at[0].buckets.at[(ground.bucket * BUCKET_PRINTS + slot) / 2] >> slot % 2 * 16 & 0xffff;
    gpu_print found = ground.weather.at[0].prints.at[max(number, 1) - 1];
    found.heel = vec3(found.cell - ground.cell) * CELL_M + (found.heel - ground.offset);
    float left = saturate(1 - (ground.weather.at[0].print_clock_s - found.start_s) / ground.weather.at[0].print_life_s);
    found.weight *= number > 0 ? left : 0;
    found.radius_m *= 1.2 - 0.2 * left;
    return found;
}

float share_along(gpu_print pressed, vec2 place)
{
    return saturate(dot(place - pressed.heel.xz, pressed.step.xz) / (dot(pressed.step.xz, pressed.step.xz) + 1e-12));
}

tread tread_at(gpu_weather_pointer weather, ivec3 cell, vec3 offset, float slant_m, float pixel_m)
{
    const float furthest_m = 0.3, faintest_px = 0.3;
    uvec2 square_m = uvec2(cell.xz * int(CELL_M) + ivec2(floor(offset.xz)));
    tread ground = tread(weather, cell, offset, print_bucket(square_m.x, square_m.y), 0, 0);
    for (uint slot = 0; slot < BUCKET_PRINTS; slot++) {
        if (weather.at[0].buckets.at[(ground.bucket * BUCKET_PRINTS + slot) / 2] == 0)
            break;

        gpu_print pressed = print_in(ground, slot);
        vec3 nearest = pressed.heel + pressed.step * share_along(pressed, vec2(0));
        bool matters = pressed.weight > 0 && abs(nearest.y) < furthest_m + pressed.radius_m &&
                       pressed.radius_m > faintest_px * pixel_m &&
                       length(nearest.xz) < PRINT_RIM_RADII * pressed.radius_m + slant_m;
        ground.slots |= uint(matters) << slot;
        ground.widest_m = max(ground.widest_m, matters ? pressed.radius_m : 0);
    }
    return ground;
}

// How deep one print is at a place, and how high its rim. Each is from 0 to 1.
vec2 print_shape(gpu_print pressed, vec2 place)
{
    float along = share_along(pressed, place);
    vec2 away = (place - pressed.heel.xz - pressed.step.xz * along) / pressed.radius_m;
    vec2 own = (place - pressed.heel.xz) / pressed.radius_m + pressed.seed;
    float crumbs = sin(2.9 * own.x + 1.7 * sin(2.3 * own.y)) * sin(3.1 * own.y + 1.5 * sin(1.9 * own.x));

    float radii = length(away);
    float floor_depth = 1;
    if (pressed.shape == PRINT_BOOT) {
        radii /= 0.82 + 0.2 * smoothstep(0.2, 0.7, along);
        floor_depth = 0.96 - 0.25 * saturate(1 - square(6 * along - 1.9)) + 0.04 * sin(30 * along);
    }
    radii += 0.06 * crumbs + 0.08 * sin(0.9 * own.x + 1.1 * own.y);
    float rim = smoothstep(0.9, 1.5, radii) * square(1 - smoothstep(1.1, PRINT_RIM_RADII / 1.2, radii));
    return pressed.weight * vec2(floor_depth * (1 - smoothstep(0.6, 1.3, radii)), rim * (1.05 + 0.15 * crumbs));
}

// As a share of the softness. A later print flattens an earlier one's rim.
float tread_height(tread ground, vec2 place)
{
    vec2 most = vec2(0);
    for (uint slots = ground.slots; slots != 0; slots &= slots - 1)
        most = max(most, print_shape(print_in(ground, findLSB(slots)), place));
    return RIM_SHARE * most.y * saturate(1 - 2 * most.x) - most.x;
}

struct dent {
    float height_m;
    vec2 slope;
    float sunlit; // The share of the sun that its own walls let in.
};

// Where the ray meets the trodden surface. One loop serves the search, the slope and the shadow, so that heights are
// compiled once.
dent find_dent(gpu_weather_pointer weather, ivec3 cell, vec3 offset, vec3 normal, vec3 toward_eye, float softness_m,
               float pixel_m)
{
    const uint search_steps = 12, sun_steps = 3;
    float facing = max(dot(toward_eye, normal), 0.01);
    tread ground = tread_at(weather, cell, offset, min(softness_m / facing, PRINT_SLANT_M) + softness_m, pixel_m);
    dent found = dent(0, vec2(0), 1);
    if (ground.slots == 0)
        return found;

    // A narrow hole's walls fall in, and it is seen into no further than the search can follow.
    const float deepest_radii = 1.7, longest_radii = 4;
    softness_m = min(softness_m, deepest_radii * ground.widest_m);
    vec2 slant = -toward_eye.xz *
                 min(softness_m / facing, min(longest_radii * ground.widest_m, PRINT_SLANT_M)); // For a whole depth.
    vec3 sun = weather.at[0].toward_sun;
    float apart_m = max(pixel_m, 0.004);
    float stride = (1 + RIM_SHARE) / (search_steps - 1);
    float height = RIM_SHARE;
    float last_gap = 0;
    float ground_height = 0;
    for (uint i = 0; i < search_steps + 3 + sun_steps; i++) {
        uint later = i - search_steps;
        float rise = (RIM_SHARE - height) * (float(later) - 2) / (sun_steps + 0.5);
        vec2 aside = i <= search_steps ? vec2(0)
                     : later < 3       ? vec2(2 - later, later - 1) * apart_m
                                       : sun.xz * min(rise / max(sun.y, 0.05), rise + 1) * softness_m;
        float here = tread_height(ground, aside - slant * height);
        if (i < search_steps) {
            float gap = height - here;
            bool has_met = gap <= 0 || i + 1 == search_steps;
            height += has_met ? stride * saturate(gap / min(gap - last_gap, -1e-6)) : -stride;
            last_gap = gap;
            i = has_met ? search_steps - 1 : i;
        } else if (later == 0) {
            ground_height = here;
        } else if (later < 3) {
            found.slope += vec2(2 - later, later - 1) * (here - ground_height) * softness_m / apart_m;
        } else {
            found.sunlit = min(found.sunlit, saturate(1 - 7 * (here - ground_height - rise)));
        }
    }
    found.height_m = ground_height * softness_m;
    return found;
}
