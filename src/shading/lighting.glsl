// The light loop: sky, suns and lamps on one point.
#ifndef SHADING_LIGHTING_GLSL
#define SHADING_LIGHTING_GLSL

#include "shading/brdf.glsl"
#include "shading/lamp_grid.glsl"
#include "shading/shadow.glsl"
#include "shading/sky.glsl"

// Where a point is, and who is looking.
struct lit_place {
    vec3 position; // In eye space.
    vec3 toward_eye;
    float distance_m; // Along the view's axis.
    uvec2 pixel;
    uint view_index;
    vec4 sun_shares; // How much of each sun with shadows reaches it.
};

vec3 light_from_sky(gpu_sky sky, brdf lobes, surface point)
{
    // A rough lobe leans from the mirror direction toward the normal, and baked occlusion hides less of a sharp one.
    // Both fits are from Lagarde and de Rousiers 2014, "Moving Frostbite to Physically Based Rendering".
    float smoothness = 1 - lobes.alpha;
    vec3 mirrored = reflect(-lobes.toward_eye, lobes.normal);
    vec3 dominant = mix(lobes.normal, mirrored, smoothness * (sqrt(smoothness) + lobes.alpha));
    float open = saturate(pow(lobes.facing + point.occlusion, exp2(-16 * lobes.alpha - 1)) - 1 + point.occlusion);

    return lobes.diffuse * sky_ambient(sky, lobes.normal) * point.occlusion +
           lobes.specular * sky_reflection(sky, dominant, point.roughness) * open;
}

vec3 light_from_suns(gpu_lighting light, brdf lobes, lit_place place)
{
    vec3 radiance = vec3(0);
    for (uint i = 0; i < light.sun_count; i++) {
        gpu_sun sun = light.suns.at[i];
        if (dot(lobes.normal, sun.toward) <= 0)
            continue;

        float reaching = sun.first_cascade < light.shadows.cascades_per_view
                             ? place.sun_shares[sun.first_cascade / CASCADE_COUNT]
                             : 1;
        radiance += brdf_respond(lobes, sun.toward) * sun.lux * reaching;
    }
    return radiance;
}

// The window and the cone are those that KHR_lights_punctual recommends.
vec3 light_from_lamp(gpu_seen_lamp_pointer lamp, brdf lobes, vec3 position)
{
    vec3 toward = lamp.at[0].position - position;
    float distance_squared = max(dot(toward, toward), 1e-12);
    float window = 1 - square(distance_squared * lamp.at[0].inverse_range_squared);
    if (window <= 0 || dot(toward, lobes.normal) <= 0)
        return vec3(0);

    toward *= inversesqrt(distance_squared);
    float cone = saturate(lamp.at[0].cone_offset - dot(toward, lamp.at[0].direction) * lamp.at[0].cone_scale);
    return brdf_respond(lobes, toward) * lamp.at[0].candela * (window * square(cone) / distance_squared);
}

// Adds to `radiance`. `has_shadows` is a constant of the program, so that it pays nothing if no lamp has any.
vec3 light_from_lamps(gpu_lighting light, brdf lobes, surface point, lit_place place, bool has_shadows, vec3 radiance)
{
    gpu_lamp_grid grid = light.grid;
    if (grid.mask_words == 0)
        return radiance;

    gpu_view_shadows shadows;
    shaded_point shaded;
    if (has_shadows) {
        shadows = light.shadows.views.at[place.view_index];
        shaded = shadow_point(light.shadows, shadows, place.position, point.face_normal, place.pixel);
    }

    gpu_seen_lamp_pointer lamps = grid_lamps(grid, place.view_index);
    uint_pointer tile = grid_tile(grid, place.view_index, place.pixel / LAMP_TILE_PX);
    uint_pointer slice = grid_strip(grid, place.view_index, grid_slice(grid, place.view_index, place.distance_m));
    for (uint summary = 0; summary < grid.summary_words; summary++) {
        for (uint words = tile.at[summary]; words != 0; words &= words - 1) {
            uint word = summary * 32 + findLSB(words);
            for (uint bits = tile.at[grid.summary_words + word] & slice.at[word]; bits != 0; bits &= bits - 1) {
                gpu_seen_lamp_pointer lamp = SKIP(gpu_seen_lamp, lamps, word * 32 + findLSB(bits));
                vec3 unshadowed = light_from_lamp(lamp, lobes, place.position);
                if (has_shadows && lamp.at[0].shadow != NO_SHADOW && unshadowed != vec3(0))
                    unshadowed *= lamp_shadow(light.shadows, SKIP(gpu_lamp_shadow, shadows.lamps, lamp.at[0].shadow),
                                              shaded, luminance(unshadowed) / luminance(unshadowed + radiance));
                radiance += unshadowed;
            }
        }
    }
    return radiance;
}

// In cd/m².
vec3 light_surface(gpu_lighting light, surface point, lit_place place, bool has_lamp_shadows)
{
    brdf lobes = brdf_prepare(point, place.toward_eye, light.reflectance_table);
    vec3 radiance = point.emission + light_from_sky(light.sky, lobes, point) + light_from_suns(light, lobes, place);
    return light_from_lamps(light, lobes, point, place, has_lamp_shadows, radiance);
}

#endif
