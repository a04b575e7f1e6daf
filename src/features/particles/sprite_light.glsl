// The light that a sprite scatters to the eye.
#include "shading/air.glsl"
#include "shading/gbuffer.glsl"
#include "shading/lamp_grid.glsl"
#include "shading/mid_air.glsl"

// The points at which a sprite is lit: its middle, a ribbon's ends, or a large quad's corners.
struct lit_points {
    uint count;
    mat4x3 positions, normals; // In eye space.
    vec3 middle, toward_eye;
    float radius_m;
};

// Radiance for each lux, as of a ball of mist: light wraps round it, and comes through it toward an eye behind.
float response(vec3 normal, vec3 toward_light, vec3 toward_eye)
{
    return (0.5 + 0.3 * dot(normal, toward_light) +
            0.5 * square(square(square(saturate(-dot(toward_eye, toward_light)))))) /
           PI;
}

vec3 ambient_on(gpu_lighting light, emitter_turn_pointer turn, vec3 normal)
{
    vec4 above = turn.at[0].ambient.at[0];
    if (params.has_ambient == 0 || above.w == 0)
        return mix(sky_ambient(light.sky, vec3(0, -1, 0)), sky_ambient(light.sky, vec3(0, 1, 0)), 0.5 + 0.4 * normal.y);
    return mix(turn.at[0].ambient.at[1].rgb, above.rgb, 0.5 + 0.4 * normal.y);
}

// A lamp is taken to be as wide as the sprite, which would otherwise flash as it passed through one.
void add_lamps(gpu_lighting light, lit_points points, uvec2 pixel, float distance_m, inout mat4x3 radiances)
{
    uint view_index = gl_WorkGroupID.z;
    gpu_seen_lamp_pointer lamps = grid_lamps(light.grid, view_index);
    strip_cell cell = grid_cell(light.grid, view_index, pixel, distance_m);
    FOR_EACH_IN_CELL (index, light.grid, cell) {
        gpu_seen_lamp_pointer lamp = SKIP(gpu_seen_lamp, lamps, index);
        float fade = lamp_fade(lamp, points.middle);
        for (uint i = 0; fade > 0 && i < points.count; i++) {
            vec3 toward = lamp.at[0].position - points.positions[i];
            float nearness = inversesqrt(dot(toward, toward) + square(max(lamp.at[0].radius_m, points.radius_m)));
            radiances[i] += lamp.at[0].candela *
                            (fade * lamp_in_air(light, view_index, lamp, points.positions[i]) * square(nearness) *
                             response(points.normals[i], toward * nearness, points.toward_eye));
        }
    }
}

// Of white. The first sun's light is kept apart, and a large sprite looks its shadow up in each pixel.
struct sprite_light {
    mat4x3 radiances;
    vec3 sunlight;
    vec4 sun_shares;
};

sprite_light light_sprite(gpu_lighting light, emitter_turn_pointer turn, lit_points points, uvec2 pixel,
                          float distance_m, bool is_large)
{
    const float most_response = 1.2 / PI;
    uint view_index = gl_WorkGroupID.z;
    sprite_light lit = sprite_light(mat4x3(0), vec3(0), vec4(0));
    for (uint i = 0; i < points.count; i++) {
        lit.radiances[i] = ambient_on(light, turn, points.normals[i]);
        for (uint number = 0; number < light.sun_count; number++) {
            gpu_sun sun = light.suns.at[number];
            float share = response(points.normals[i], sun.toward, points.toward_eye);
            if (number > 0 || !is_large)
                share *= sun_in_air(light, view_index, sun, points.positions[i]);
            if (number > 0)
                lit.radiances[i] += sun.lux * share;
            else
                lit.sun_shares[i] = share / most_response;
        }
    }

    if (light.sun_count > 0)
        lit.sunlight = light.suns.at[0].lux * (most_response * cloud_light(light, view_index, points.middle));
    if (light.grid.mask_words > 0)
        add_lamps(light, points, pixel, distance_m, lit.radiances);
    return lit;
}
