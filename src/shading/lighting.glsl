// The light loop: sky, suns and lamps on one point.
#ifndef SHADING_LIGHTING_GLSL
#define SHADING_LIGHTING_GLSL

#include "shading/chief_lamp.glsl"
#include "shading/cloud_shadow.glsl"
#include "shading/lamp_grid.glsl"
#include "shading/lobes.glsl"
#include "shading/through_skin.glsl"

// Where a point is, and who is looking.
struct lit_place {
    vec3 position; // In eye space.
    vec3 toward_eye;
    float distance_m; // Along the view's axis.
    uvec2 pixel;
    uint view_index;
    vec4 sun_shares; // How much of each sun with shadows reaches it.
};

// What light_surface last found of skin: the part of its radiance that diffusion spreads is the product of these.
vec3 skin_color, skin_light;

// The share of a light behind the skin that the far side takes in. At the side, diffusion brings it round instead.
float skin_backlit(lobe_stack lobes, vec3 toward_light)
{
    return saturate(0.15 - dot(lobes.base.normal, toward_light));
}

// Notes a light, of which `share` reaches the surface and `through` comes from behind. Returns the radiance of that.
vec3 skin_soak(lobe_stack lobes, vec3 toward_light, vec3 lux, float share, vec3 through)
{
    through *= lux * skin_backlit(lobes, toward_light) / PI;
    skin_light += lux * (share * saturate(dot(lobes.base.normal, toward_light)) / PI) + through;
    return skin_color * through;
}

// Under the clouds.
vec3 sun_lux(gpu_lighting light, uint index, lit_place place)
{
    return light.suns.at[index].lux * (index == 0 ? cloud_light(light, place.view_index, place.position) : 1);
}

float sun_share(gpu_lighting light, gpu_sun sun, lit_place place)
{
    return sun.first_cascade < light.shadows.cascades_per_view ? place.sun_shares[sun.first_cascade / CASCADE_COUNT]
                                                               : 1;
}

vec3 light_from_suns(gpu_lighting light, lobe_stack lobes, lit_place place)
{
    vec3 radiance = vec3(0);
    for (uint i = 0; i < light.sun_count; i++) {
        gpu_sun sun = light.suns.at[i];
        float sine = sun.spread * inversesqrt(1 + square(sun.spread));
        if (stack_exposure(lobes, sun.toward, sine) <= 0)
            continue;

        bool has_maps = sun.first_cascade < light.shadows.cascades_per_view;
        float reaching = sun_share(light, sun, place);
        vec3 lux = sun_lux(light, i, place);
        radiance += stack_respond(lobes, sun.toward, sine) * lux * reaching;
        if (!lobes.is_skin)
            continue;

        vec3 through = vec3(0);
        if (has_maps && skin_backlit(lobes, sun.toward) > 0)
            through = sun_through_skin(
                SKIP(gpu_cascade, light.shadows.views.at[place.view_index].cascades, sun.first_cascade), place.position,
                lobes.base.normal, lobes.rich.scatter_m);
        radiance += skin_soak(lobes, sun.toward, lux, reaching, through);
    }
    return radiance;
}

// For a surface that the suns' mask was not made for.
vec4 look_up_suns(gpu_lighting light, surface point, lit_place place, bool may_be_thin)
{
    vec4 shares = vec4(1);
    for (uint sun = 0; point.receives_shadow && sun * CASCADE_COUNT < light.shadows.cascades_per_view; sun++) {
        gpu_view_shadows maps = light.shadows.views.at[place.view_index];
        vec3 side = may_be_thin ? shadowed_side(point, light.suns.at[sun].toward) : point.face_normal;
        shares[sun] = sun_shadow(light.shadows, SKIP(gpu_cascade, maps.cascades, sun * CASCADE_COUNT),
                                 shadow_point(light.shadows, maps, place.position, side, place.pixel));
    }
    return shares;
}

// The window and the cone are those that KHR_lights_punctual recommends. Light grows no stronger within the source.
vec3 light_from_lamp(gpu_seen_lamp_pointer lamp, lobe_stack lobes, vec3 position, out vec3 lux)
{
    lux = vec3(0);
    vec3 toward = lamp.at[0].position - position;
    float inverse_range_squared = lamp.at[0].inverse_range_squared;
    float distance_squared = dot(toward, toward) + 1e-20;
    float fade = 1 - square(distance_squared * inverse_range_squared);
    vec3 candela = lamp.at[0].candela;
    float radius_m = lamp.at[0].radius_m;
    if (min(fade, stack_exposure(lobes, toward, radius_m)) <= 0)
        return vec3(0);

    if (inverse_range_squared < 0)
        fade *= square(saturate(dot(lamp.at[0].cone, vec4(toward * inversesqrt(distance_squared), 1))));

    float nearness = inversesqrt(max(distance_squared, square(radius_m)));
    lux = candela * (fade * square(nearness));
    return stack_respond(lobes, toward * nearness, radius_m * nearness) * lux;
}

// Ranks the lamps that have shadows, and applies none.
const uint FILTER_SKIPPED = 4;

// Puts what rays found of a lamp in the place of its map's share.
float with_traced_share(uvec2 traced, uint index, float share)
{
    uint word = chief_index(traced.x) == index && chief_lead(traced.x) > 0 ? traced.x : traced.y;
    return chief_index(word) == index ? mix(share, chief_share(word), chief_lead(word)) : share;
}

// Adds to `radiance`. `has_shadows` is a constant of the program, so that it pays nothing if no lamp has any.
vec3 light_from_lamps(gpu_lighting light, lobe_stack lobes, surface point, lit_place place, bool has_shadows,
                      vec3 radiance, inout lamp_contest contest)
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

    uvec2 traced = uvec2(0);
    if (has_shadows && light.shadows.method == FILTER_TRACED)
        traced = texelFetch(uint_textures[light.traced_lamps], ivec3(place.pixel, place.view_index), 0).xy;

    gpu_seen_lamp_pointer lamps = grid_lamps(grid, place.view_index);
    strip_cell cell = grid_cell(grid, place.view_index, place.pixel, place.distance_m);
    FOR_EACH_IN_CELL (index, grid, cell) {
        gpu_seen_lamp_pointer lamp = SKIP(gpu_seen_lamp, lamps, index);
        vec3 lux;
        vec3 given = light_from_lamp(lamp, lobes, place.position, lux);
        bool has_map = has_shadows && point.receives_shadow && lamp.at[0].shadow != NO_SHADOW;
        float share = 1;
        if (has_map && given != vec3(0)) {
            if (lobes.is_thin)
                shaded.face_normal = shadowed_side(point, lamp.at[0].position - place.position);
            if (light.shadows.method != FILTER_SKIPPED)
                share = lamp_shadow(light.shadows, SKIP(gpu_lamp_shadow, shadows.lamps, lamp.at[0].shadow), shaded,
                                    luminance(given) / luminance(given + radiance));
            if (light.shadows.method == FILTER_TRACED)
                share = with_traced_share(traced, index, share);
            given *= share;
            contest_enter(contest, index, share, luminance(given));
        }
        radiance += given;

        if (lobes.is_skin && lux != vec3(0)) {
            vec3 toward = normalize_or(lamp.at[0].position - place.position, lobes.base.normal);
            vec3 through = vec3(0);
            if (has_map && skin_backlit(lobes, toward) > 0)
                through = lamp_through_skin(SKIP(gpu_lamp_shadow, shadows.lamps, lamp.at[0].shadow), shaded,
                                            lobes.base.normal, lobes.rich.scatter_m);
            radiance += skin_soak(lobes, toward, lux, share, through);
        }
    }
    return radiance;
}

// In cd/m². `chief` is as chief_lamp.glsl has it; a rich surface has none, since the G-buffer cannot tell how much
// a lamp gave it. `served` is one of the LOBES constants.
vec3 light_surface_in(gpu_lighting light, surface point, lit_place place, ambience around, bool has_lamp_shadows,
                      uint served, out uint chief)
{
    lobe_stack lobes = stack_prepare(point, place.toward_eye, light.reflectance_table, served);
    gloss sharpest;
    probed_place probed = probed_place(light.probes, place.view_index, place.position, point.face_normal);
    vec3 radiance =
        stack_in_surroundings(lobes, light.sky, probed, around, point, light.gloss.roughest_replaced, sharpest);
    gloss_store(light.gloss, ivec3(place.pixel, place.view_index), sharpest);
    if (lobes.is_skin) {
        skin_color = lobes.base.diffuse * lobes.under_all;
        skin_light = (around.is_known ? around.diffuse : sky_ambient(light.sky, lobes.base.normal)) * point.occlusion;
    }
    radiance += light_from_suns(light, lobes, place);

    lamp_contest contest = NO_CONTEST;
    radiance = light_from_lamps(light, lobes, point, place, has_lamp_shadows, radiance, contest);
    chief = served >= LOBES_RICH && point.is_rich ? 0 : contest_chief(contest, luminance(radiance));
    return radiance;
}

// The same, in its pixel's own light from all round.
vec3 light_surface(gpu_lighting light, surface point, lit_place place, bool has_lamp_shadows, uint served,
                   out uint chief)
{
    uvec2 around = uvec2(0);
    if (light.indirect != NO_INDIRECT)
        around = texelFetch(uint_textures[light.indirect], ivec3(place.pixel, place.view_index), 0).xy;
    return light_surface_in(light, point, place, ambience_unpack(around), has_lamp_shadows, served, chief);
}

// Its colour in cd/m²; or, for a display, the radiance that the exposure turns to its colour.
vec3 unlit_radiance(gpu_lighting light, gpu_view view, surface point)
{
    return point.albedo / (light.is_for_display != 0 ? view.exposure.at[0].next : 1);
}

// A lit picture's alpha is 0 for sky, and a surface's metering factor; or minus the share of the pixel that is unlit.
//
// A meter that reads reflected light turns snow grey and coal pale. This takes the reading half way, in stops, to that
// of a grey card in the same light.
float metering_factor(surface point, vec3 radiance)
{
    float reflected =
        clamp(luminance((point.albedo + point.transmitted) * (1 - point.reflectance) + point.reflectance), 0.02, 1);
    return mix(sqrt(MID_GREY / reflected), 1, luminance(point.emission) / max(luminance(radiance), 1e-30));
}

vec3 sky_at(gpu_lighting light, gpu_view view, vec2 position_px)
{
    return sky_seen(light.sky, normalize(view_ray(view, position_px).direction),
                    view.perspective > 0 ? 1 / view.focal_px : 1e-3);
}

// `exposure` is 0 for a picture in cd/m² and whole floats.
vec3 exposed(vec3 radiance, float exposure)
{
    return exposure > 0 ? min(radiance * exposure, LARGEST_HALF) : min(radiance, 1e30);
}

#endif
