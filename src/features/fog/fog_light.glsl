// The light that a stretch of fog sends to the eye.
#include "features/fog/columns.glsl"
#include "shading/lamp_grid.glsl"
#include "shading/mid_air.glsl"

// Part of one pixel's ray.
struct fog_stretch {
    vec2 position_px;
    uint view_index;
    air_ray way;    // Its length is that of a metre along the view's axis.
    vec2 span_m;    // Along the axis,
    float tested_m; // and where in that its shadows are looked up.
};

vec3 suns_in_fog(gpu_lighting light, gpu_height_fog fog, fog_stretch stretch, vec3 position)
{
    vec3 radiance = vec3(0);
    for (uint i = 0; i < light.sun_count; i++) {
        gpu_sun sun = light.suns.at[i];
        float share = i == 0 ? cloud_light(light, stretch.view_index, position) : 1;
        share *= sun_in_air(light, stretch.view_index, sun, position);
        radiance += sun.lux * (share * fog_phase(fog, dot(stretch.way.direction, sun.toward)));
    }
    return radiance;
}

// The inverse square is averaged along the stretch in closed form, since one sample of it would flicker. The lamp is
// taken to be as wide as half a column.
vec3 lamp_in_fog(gpu_lighting light, gpu_height_fog fog, fog_stretch stretch, vec3 position, float column_m,
                 gpu_seen_lamp_pointer lamp)
{
    float fade = lamp_fade(lamp, position);
    if (fade <= 0)
        return vec3(0);

    fade *= lamp_in_air(light, stretch.view_index, lamp, position);
    vec3 toward = lamp.at[0].position - position;
    float distance_squared = dot(toward, toward);
    float ahead_m = dot(toward, stretch.way.direction);
    float aside_m = sqrt(max(distance_squared - square(ahead_m), 0) + square(max(lamp.at[0].radius_m, column_m / 2)));
    vec2 ends = ((stretch.span_m - stretch.tested_m) * stretch.way.length_m - ahead_m) / aside_m;
    float width = max(ends.y - ends.x, 1e-4);
    float mean = atan(width, 1 + ends.x * ends.y) / (width * square(aside_m));
    vec2 cosines = -ends * inversesqrt(1 + ends * ends);
    return lamp.at[0].candela * (fade * mean * fog_phase(fog, (cosines.x + cosines.y) / 2));
}

// The radiance of opaque white fog, pre-exposed. `random` blurs the coarse grid of ambient light.
vec3 light_in_fog(gpu_lighting light, gpu_view view, fog_stretch stretch, vec2 random)
{
    gpu_height_fog fog = light.air.at[0].fog;
    vec3 position = stretch.way.origin + stretch.way.direction * (stretch.way.length_m * stretch.tested_m);
    vec3 radiance = suns_in_fog(light, fog, stretch, position);
    if ((variant & FOG_LAMPS) != 0) {
        float column_m = params.column_px * view_spread(view, stretch.tested_m) / view.focal_px;
        gpu_seen_lamp_pointer lamps = grid_lamps(light.grid, stretch.view_index);
        strip_cell cell = grid_cell(light.grid, stretch.view_index, uvec2(stretch.position_px), stretch.tested_m);
        FOR_EACH_IN_CELL (index, light.grid, cell)
            radiance += lamp_in_fog(light, fog, stretch, position, column_m, SKIP(gpu_seen_lamp, lamps, index));
    }

    float exposure = view.exposure.at[0].next;
    gpu_texture ambient = params.members.at[stretch.view_index].ambient;
    if (ambient == NO_IMAGE)
        return min((radiance + open_ambient(light.sky)) * exposure, LARGEST_HALF);

    float slice = fog_slice_at(air_of_view(light, stretch.view_index).at[0].slicing, stretch.tested_m);
    vec2 uv = stretch.position_px / (params.size * params.column_px) +
              2 * (random - 0.5) / vec2(AMBIENT_COLUMNS, AMBIENT_ROWS);
    return min(radiance * exposure +
                   sample_layers(ambient, vec3(uv, slice * AMBIENT_SLICES / FOG_SLICES), AMBIENT_SLICES).rgb,
               LARGEST_HALF);
}
