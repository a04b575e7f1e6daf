#version 460
// Lights solid surfaces. A multisampled pixel shades each triangle that it holds once, and weighs it by its samples.
// Alpha masks were tested at each sample, so their edges have coverage too.
#include "gpu/prelude.glsl"

#include "features/forward/forward.glsl"
#include "shading/list.glsl"

const bool is_listed = (variant & FORWARD_LISTED) != 0;

// Of the last sample that was shaded. The distance is 0 unless it was skin.
vec3 skin_scatter_m;
float skin_distance_m;

vec4 shade_sample(gpu_lighting light, ivec3 pixel, pixel_sample taken, uint number, bool fills_pixel, out uint chief)
{
    gpu_view view = params.views.at[number * params.view_count + pixel.z];
    vec2 position_px = vec2(pixel.xy) + 0.5 + (is_multisampled && fills_pixel ? FIRST_SAMPLE_TO_CENTRE_PX : vec2(0));
    chief = 0;
    skin_distance_m = 0;
    if (number > 0)
        light.gloss.roughest = 0; // A pixel reflects as its first sample does.
    gloss_clear(light.gloss, pixel);
    if (taken.seen.y == 0)
        return vec4(sky_at(light, view, position_px), 0);

    resolved seen = resolve_sample(view, pixel, number, taken, position_px);
    lit_place place = place_of(view, pixel, position_px, seen.distance_m);
    if (is_multisampled && number > 0)
        place.sun_shares = look_up_suns(light, seen.point, place, has_other_models);
    else if (light.shadows.cascades_per_view > 0 && seen.point.receives_shadow)
        place.sun_shares = texelFetch(textures[params.sun_mask], pixel, 0);

    vec3 radiance = light_forward(light, seen.point, place, chief);
    if (has_skin && !is_unlit(seen.point) && seen.point.rich.scatter_m != vec3(0)) {
        skin_scatter_m = seen.point.rich.scatter_m;
        skin_distance_m = seen.distance_m;
    }
    return vec4(radiance, is_unlit(seen.point) ? -1 : metering_factor(seen.point, radiance));
}

void main()
{
    uvec3 tile = gl_WorkGroupID;
    if (is_listed && !list_tile_at(gpu_list_pointer(params.extra), tile))
        return;

    gpu_view view = params.views.at[tile.z];
    ivec3 pixel = ivec3(tile.xy * MATERIAL_TILE_PX + gl_LocalInvocationID.xy, tile.z);
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    plane_stack planes = plane_stack(params.pixels, params.clusters, uvec3(view.size, params.view_count));
    bool is_rich = material_program(sample_at(planes, pixel, 0).visible) == MATERIAL_RICH;
    if (is_listed ? !is_rich : is_rich && (variant & FORWARD_SKIPS_RICH) != 0)
        return;

    gpu_lighting light = open_lighting();
    float exposure = params.is_exposed != 0 ? view.exposure.at[0].next : 0;
    const uint all_samples = (1u << sample_count) - 1u;
    vec4 sum = vec4(0);
    float total = 0;
    float unlit = 0;
    uint chief;
    uint left = all_samples;
    vec4 skin_lights = vec4(0);
    vec3 skin_colors = vec3(0);
    float nearest_skin_m = 1e30;
    do {
        uint number = is_multisampled ? findLSB(left) : 0;
        pixel_sample taken = sample_at(planes, pixel, number);
        uint alike = samples_like(planes, pixel, taken, sample_count);
        vec4 color = shade_sample(light, pixel, taken, number, alike == all_samples, chief);
        color.rgb = exposed(color.rgb, exposure);
        chief = alike == all_samples ? chief : 0;
        left &= ~alike;

        // Samples of an exposed picture are averaged much as they will be shown, or a bright one would leave a step.
        float weight = bitCount(alike) / (exposure > 0 && is_multisampled ? 1 + luminance(color.rgb) : 1);
        sum += color * weight;
        total += weight;
        if (has_skin && skin_distance_m > 0) {
            skin_lights += vec4(exposed(skin_light, exposure), 1) * weight;
            skin_colors += skin_color * weight;
            nearest_skin_m = min(nearest_skin_m, skin_distance_m);
        }
        unlit += has_other_models && color.a < 0 ? weight : 0;
    } while (is_multisampled && left != 0);

    imageStore(images[params.color], pixel, vec4(sum.rgb, unlit > 0 ? -unlit : sum.a) / total);
    if (has_skin && skin_lights.w > 0)
        params.extras.at[0].skin.at[plane_place(view, pixel, 0)] =
            skin_pixel(pack_emission(skin_lights.rgb / skin_lights.w + 1e-9), nearest_skin_m,
                       pack_emission(skin_colors / total + 1e-9), pack_emission(skin_scatter_m));
    if (params.chiefs != NO_IMAGE)
        imageStore(uint_images[params.chiefs], pixel, uvec4(chief));
}
