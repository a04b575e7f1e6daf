#version 460
// Lights a pixel's layers, nearest first, and lays them over the picture.
//
// Glass bends and blurs only the solid picture behind all the layers, which is looked up once: where the glass that the
// ray has passed through sends it, and as blurred as their roughness makes it.
#include "gpu/prelude.glsl"

#include "features/forward/forward.glsl"
#include "shading/air.glsl"
#include "shading/fronts.glsl"
#include "shading/fur_cover.glsl"
#include "shading/veil.glsl"

const bool has_glass = (variant & FORWARD_GLASS) != 0;

// What the layers so far make of a ray.
struct passage {
    vec3 radiance;
    vec3 passed; // The share of what is behind that reaches the eye.
    vec2 shift_px;
    float blur_px_squared;
    float metering; // Weighed by how much each layer covers.
};

// KHR_materials_transmission and KHR_materials_volume. Takes from the surface's albedo what goes through instead, and
// returns the share of the light behind that does.
vec3 pass_through_glass(gpu_view view, gpu_lighting light, inout resolved seen, lit_place place, float alpha,
                        inout passage way)
{
    // What is behind glass is taken to be this share of its own distance beyond it.
    const float usual_gap = 0.08;
    const bool is_textured = program >= MATERIAL_TEXTURED;

    gpu_material_pointer material = seen.material;
    float transmission = material.at[0].transmission *
                         material_texel(params.scene, material, SLOT_TRANSMISSION, seen.attributes, is_textured).r;
    brdf lobes = brdf_prepare(seen.point, place.toward_eye, light.reflectance_table);
    seen.point.albedo *= 1 - transmission;

    float ior = material.at[0].ior;
    float thickness_m = seen.scale * material.at[0].thickness *
                        material_texel(params.scene, material, SLOT_THICKNESS, seen.attributes, is_textured).g;
    vec4 entry = project(view.clip_from_eye, place.position);
    vec4 exit =
        project(view.clip_from_eye, place.position + refract(-place.toward_eye, lobes.normal, 1 / ior) * thickness_m);
    float weight = transmission > 0 ? alpha : 0;
    float focal_px = view.perspective > 0 ? view.focal_px : view.size.y;
    way.shift_px += weight * (exit.xy / max(exit.w, 0.1 * entry.w) - entry.xy / entry.w);
    way.blur_px_squared +=
        weight * square(square(seen.point.roughness) * saturate(2 * ior - 2) * 2 * usual_gap * focal_px);
    return transmission * lobes.diffuse * exp(-material.at[0].extinction_per_m * thickness_m);
}

// Something that stands before the glass cannot be seen through it.
vec3 seen_behind(gpu_view view, ivec3 pixel, passage way, uint nearest_depth)
{
    vec2 position_px = clamp(vec2(pixel.xy) + 0.5 + way.shift_px, vec2(0.5), view.size - 0.5);
    if (params.pixels.at[plane_place(view, ivec3(position_px, pixel.z), 0)].y > nearest_depth)
        position_px = vec2(pixel.xy) + 0.5;

    // Four taps hide a mip's texels. They and the mips' own filter each give about half of the blur.
    float blur_px = sqrt(way.blur_px_squared);
    float mip = log2(max(0.5 * blur_px, 1));
    vec3 sum = vec3(0);
    for (uint i = 0; i < 4; i++) {
        vec2 tap_px = position_px + 0.25 * blur_px * vec2(i % 2 == 0 ? -1 : 1, i < 2 ? -1 : 1);
        sum += textureLod(sampler2DArray(textures[params.backdrop], samplers[SAMPLER_CLAMP]),
                          vec3(tap_px / view.size, pixel.z), mip)
                   .rgb;
    }
    return sum / 4;
}

// Layers are found at a multisampled pixel's first sample, so a solid edge may hide some of one.
float unhidden_share(gpu_view view, ivec3 pixel, uint depth)
{
    const float leeway = 1.002;
    float share = 1;
    for (uint i = 1; i < sample_count; i++)
        share -=
            float(uintBitsToFloat(params.pixels.at[plane_place(view, pixel, i)].y) > leeway * uintBitsToFloat(depth)) /
            sample_count;
    return share;
}

void main()
{
    const float least_passed = 1e-4;
    const float least_unlit = 0.01;
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    uvec2_pointer layers = uvec2_pointer(params.extra);
    uint nearest_depth = all(lessThan(pixel.xy, view.size)) ? layers.at[plane_place(view, pixel, 0)].y : 0;
    if (nearest_depth == 0)
        return;

    forward_extras extras = params.extras.at[0];
    gpu_lighting light = open_lighting();
    light.gloss.roughest = 0;
    vec2 position_px = vec2(pixel.xy) + 0.5;
    passage way = passage(vec3(0), vec3(1), vec2(0), 0, 0);
    vec4 veil = extras.veil != NO_IMAGE ? texelFetch(textures[extras.veil], pixel, 0) : vec4(0);
    uint fur = extras.fur != NO_IMAGE ? texelFetch(uint_textures[extras.fur], pixel, 0).x : 0;
    float uncovered = 1;
    float unlit = 0;
    for (uint layer = 0; layer < params.layer_count && largest(way.passed) > least_passed; layer++) {
        uvec2 fragment = layers.at[plane_place(view, pixel, layer)];
        if (fragment.y == 0)
            break;

        pixel_sample taken = pixel_sample(fragment, params.clusters.at[fragment.x >> VISIBILITY_TRIANGLE_BITS]);
        resolved seen = resolve_sample(view, pixel, sample_count + layer, taken, position_px);
        float alpha = (seen.material.at[0].flags & MATERIAL_BLENDED) != 0 ? saturate(seen.base_color.a) : 1;
        if (layer + 1 == params.layer_count)
            alpha =
                1 - (1 - alpha) * exp(-float(layers.at[plane_place(view, pixel, layer + 1)].x) / OPTICAL_DEPTH_STEPS);
        alpha *= unhidden_share(view, pixel, fragment.y) * fur_cover_passed(fur, uintBitsToFloat(fragment.y));

        // What is behind holds all of its own water, so a layer fades into that.
        vec3 unveiled = veil_passed(veil, seen.distance_m);
        alpha *= largest(unveiled);

        lit_place place = place_of(view, pixel, position_px, seen.distance_m);
        vec3 through = has_glass ? pass_through_glass(view, light, seen, place, alpha, way) : vec3(0);
        place.sun_shares = look_up_suns(light, seen.point, place, has_other_models);
        uint chief;
        vec3 radiance = light_forward(light, seen.point, place, chief) * unveiled / max(largest(unveiled), 1e-9);

        // What is behind holds all of its own air, so a layer adds back the share of the air before it that it hides.
        air_path air = air_to(light, view, gl_WorkGroupID.z, position_px, seen.distance_m);
        way.radiance += way.passed * alpha * (air.passed * radiance + air.scattered * (1 - through));
        way.passed *= 1 - alpha + alpha * through;
        if (gpu_address(extras.fronts) != 0)
            extras.fronts.at[plane_place(view, pixel, layer)] = front_pack(front(way.radiance, way.passed));

        // A pixel moves and is focused as the layer that takes it past half covered.
        float covered = uncovered * alpha * (1 - luminance(through));
        if (uncovered >= 0.5 && uncovered - covered < 0.5) {
            imageStore(images[extras.velocity], pixel, seen.velocity_px.xyxy);
            imageStore(images[extras.depth], pixel, vec4(depth_from_distance(view, seen.distance_m)));
        }
        way.metering += covered * metering_factor(seen.point, radiance);
        unlit += is_unlit(seen.point) ? covered : 0;
        uncovered -= covered;
    }

    vec4 behind = texelFetch(textures[params.color], pixel, 0);
    if (has_glass && (way.shift_px != vec2(0) || way.blur_px_squared > 0))
        behind.rgb = seen_behind(view, pixel, way, nearest_depth);

    float exposure = params.is_exposed != 0 ? view.exposure.at[0].next : 0;
    vec3 color = exposed(way.radiance, exposure) + way.passed * behind.rgb;
    bool is_sky = behind.a == 0 && uncovered > 0.5;
    float metering = is_sky ? 0 : way.metering + uncovered * (behind.a > 0 ? behind.a : 1);
    unlit += uncovered * max(-behind.a, 0);
    metering = unlit > least_unlit ? -unlit : metering;
    imageStore(images[params.color], pixel, vec4(exposure > 0 ? min(color, LARGEST_HALF) : color, metering));
}
