#version 460
// Lights each tuft at its root, its middle and its tip, which share each look-up of a shadow.
#include "gpu/prelude.glsl"

#include "features/fur/tuft.glsl"
#include "shading/air.glsl"
#include "shading/lighting.glsl"

layout(local_size_x = TUFTS_IN_A_GROUP) in;

// Its points are the columns.
struct lit_tuft {
    mat3 directions, albedos;
    vec3 buried; // The optical depth of the coat above each.
    float roughness;
    lobe_stack white;
};

// For each lux.
mat3 tuft_respond(lit_tuft own, vec3 toward_light, float sine)
{
    const float tilt = 0.05;
    mat3 radiances;
    [[unroll]] for (uint i = 0; i < LIT_POINTS; i++)
    {
        brdf base = own.white.base;
        base.diffuse *= own.albedos[i];
        radiances[i] = fibre_respond(fibre_point(1, own.directions[i], own.roughness, tilt, own.buried[i] / 2), base,
                                     own.white.toward_eye, toward_light, sine);
    }
    return radiances;
}

mat3 tinted(mat3 radiances, vec3 tint)
{
    return matrixCompMult(radiances, mat3(tint, tint, tint));
}

mat3 light_from_around(gpu_lighting light, lit_tuft own, surface point, lit_place place)
{
    ambience around =
        ambience_unpack(light.indirect != NO_INDIRECT
                            ? texelFetch(uint_textures[light.indirect], ivec3(place.pixel, place.view_index), 0).xy
                            : uvec2(0));
    probed_place no_probes = probed_place(gpu_probe_view_pointer(0ul), place.view_index, place.position, point.normal);
    mat3 radiances;
    [[unroll]] for (uint i = 0; i < LIT_POINTS; i++)
    {
        lobe_stack lobes = own.white;
        lobes.base.diffuse *= own.albedos[i];
        point.occlusion = exp(-1.5 * own.buried[i]);
        gloss sharpest;
        radiances[i] = stack_in_surroundings(lobes, light.sky, no_probes, around, point, 0, sharpest);
    }
    return radiances;
}

void add_suns(gpu_lighting light, lit_tuft own, surface point, lit_place place, inout mat3 radiances)
{
    place.sun_shares = look_up_suns(light, point, place, false);
    for (uint i = 0; i < light.sun_count; i++) {
        gpu_sun sun = light.suns.at[i];
        vec3 lux = sun_lux(light, i, place) * sun_share(light, sun, place);
        if (lux != vec3(0))
            radiances += tinted(tuft_respond(own, sun.toward, sun.spread * inversesqrt(1 + square(sun.spread))), lux);
    }
}

void add_lamps(gpu_lighting light, lit_tuft own, surface point, lit_place place, inout mat3 radiances)
{
    const bool has_shadows = (variant & FUR_LAMP_SHADOWS) != 0;
    gpu_view_shadows shadows;
    shaded_point shaded;
    if (has_shadows) {
        shadows = light.shadows.views.at[place.view_index];
        shaded = shadow_point(light.shadows, shadows, place.position, point.face_normal, place.pixel);
    }

    own.white.is_thin = true; // Light from behind counts too.
    gpu_seen_lamp_pointer lamps = grid_lamps(light.grid, place.view_index);
    strip_cell cell = grid_cell(light.grid, place.view_index, place.pixel, place.distance_m);
    FOR_EACH_IN_CELL (index, light.grid, cell) {
        gpu_seen_lamp_pointer lamp = SKIP(gpu_seen_lamp, lamps, index);
        vec3 lux;
        light_from_lamp(lamp, own.white, place.position, lux);
        if (lux == vec3(0))
            continue;

        vec3 toward = lamp.at[0].position - place.position;
        toward /= max(length(toward), lamp.at[0].radius_m + 1e-10);
        float sine = min(lamp.at[0].radius_m / distance(lamp.at[0].position, place.position), 1);
        mat3 given = tinted(tuft_respond(own, toward, sine), lux);
        float strength = luminance(given * vec3(1));
        if (has_shadows && point.receives_shadow && lamp.at[0].shadow != NO_SHADOW && strength > 0)
            given *= lamp_shadow(light.shadows, SKIP(gpu_lamp_shadow, shadows.lamps, lamp.at[0].shadow), shaded,
                                 strength / (strength + luminance(radiances * vec3(1))));
        radiances += given;
    }
}

// A view's sky and clouds are images of its own, whose index must be the same throughout a subgroup. Tufts of several
// views may share one, so each view takes a turn.
air_path air_to_tuft(gpu_lighting light, gpu_view view, lit_place place)
{
    air_path air;
    for (bool is_done = false; !is_done;) {
        uint view_index = subgroupBroadcastFirst(place.view_index);
        is_done = view_index == place.view_index;
        if (is_done)
            air = air_to(light, view, view_index, vec2(place.pixel) + 0.5, place.distance_m);
    }
    return air;
}

mat3 light_tuft(fur_tuft grown, fur_patch part, gpu_view view, uvec2 pixel, lit_tuft own)
{
    gpu_lighting light = params.lighting.at[0];
    light.shadows.method = (variant & FUR_VARIANCE) != 0 ? FILTER_VARIANCE : FILTER_PCF;

    surface point = gbuffer_unpack(uvec2(0), uvec2(0));
    point.normal = point.face_normal = tuft_normal(grown);
    point.albedo = vec3(1);
    point.roughness = 1;
    point.reflectance = vec3(FIBRE_REFLECTANCE / 4);
    point.grazing_reflectance = 0.1;
    point.receives_shadow = (params.scene.instances.at[part.instance].placement.flags & INSTANCE_IGNORES_SHADOWS) == 0;

    vec3 position = grown.root + (grown.to_middle + grown.to_tip) / 2;
    vec3 toward_eye = view.perspective > 0 ? -normalize(position) : -view.forward;
    lit_place place = lit_place(position, toward_eye, dot(position, view.forward), pixel, part.view, vec4(1));
    own.white = stack_prepare(point, toward_eye, light.reflectance_table, LOBES_STANDARD);
    mat3 radiances = light_from_around(light, own, point, place);
    add_suns(light, own, point, place, radiances);
    if (light.grid.mask_words > 0)
        add_lamps(light, own, point, place, radiances);

    air_path air = air_to_tuft(light, view, place);
    return mat3(air_over(air, radiances[0]), air_over(air, radiances[1]), air_over(air, radiances[2])) *
           view.exposure.at[0].next;
}

void main()
{
    uint index = list_group() * TUFTS_IN_A_GROUP + gl_LocalInvocationIndex;
    if (index >= list_length(params.grown))
        return;

    fur_tuft grown = params.tufts.at[index];
    fur_patch part = params.patches.at[grown.part];
    gpu_view view = params.views.at[part.view];
    uvec2 pixel = uvec2(grown.skin_pixel & 0xffff, grown.skin_pixel >> 16);
    lit_tuft own;
    own.roughness = part.coat.at[0].roughness;
    mat3 colors;
    [[unroll]] for (uint i = 0; i < LIT_POINTS; i++)
    {
        float along = float(i) / (LIT_POINTS - 1);
        vec3 tint = mix(part.coat.at[0].root_tint, part.coat.at[0].tip_tint, along);
        own.directions[i] = normalize(mix(grown.to_middle, grown.to_tip - grown.to_middle, along));
        own.albedos[i] = min(tuft_color(grown.colors[0]) * tint, 1);
        own.buried[i] = sqrt(part.coat.at[0].density) * pow(1 - along, 1.5);
        colors[i] = tint * exp(-1.5 * own.buried[i]);
    }

    if ((variant & FUR_TRACED) != 0)
        colors = tinted(colors, texelFetch(textures[params.color], ivec3(pixel, part.view), 0).rgb *
                                    (params.is_exposed != 0 ? 1 : view.exposure.at[0].next));
    else
        colors = light_tuft(grown, part, view, pixel, own);
    [[unroll]] for (uint i = 0; i < LIT_POINTS; i++) params.tufts.at[index].colors[i] = tuft_color_pack(colors[i]);
}
