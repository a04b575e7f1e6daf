#version 460
// Lights the surface, lays it over what shows through it, and puts it in the G-buffer.
//
// The light that water scatters back is given to the surface as its albedo, so that suns, lamps and their shadows
// apply.
#include "gpu/prelude.glsl"

#include "features/water/water_layer.glsl"
#include "shading/lighting.glsl"

#include "features/water/optics.glsl"

#include "features/water/foam.glsl"

const bool is_for_paths = (variant & WATER_FOR_PATHS) != 0;
const float WATER_REFLECTANCE = 0.0204; // Head on, by its index.
const float FOAM_ALBEDO = 0.8;

vec4 bed_at(ivec2 pixel)
{
    return texelFetch(textures[params.beds], ivec3(pixel, gl_WorkGroupID.z), 0);
}

// Where the picture shows a point, drawn back toward the pixel if that is far: the picture has only what a straight ray
// meets, and a long way round an obstacle would tear.
vec2 shown_near(gpu_view view, vec2 own_px, vec3 position)
{
    const float furthest = 0.06;  // Of the picture's height,
    const float edge_share = 0.3; // and of the way to its edge.
    vec4 clip = project(view.clip_from_eye, position);
    vec2 shift_px = clip.xy / max(clip.w, 1e-6) + vec2(view.size / 2) - own_px;
    vec2 edge_px = mix(own_px - 0.5, view.size - 0.5 - own_px, greaterThan(shift_px, vec2(0)));
    vec2 room_px = min(edge_share * edge_px, furthest * view.size.y) + 1e-3;
    return own_px + shift_px * inversesqrt(sqrt(1 + square(square(length(shift_px / room_px)))));
}

// What a bent ray meets, and how deep. It cannot be something that stands before the water.
vec4 look_through(gpu_view view, ivec3 pixel, water_pixel top, vec3 bent)
{
    vec2 own_px = vec2(pixel.xy) + 0.5;
    vec2 found_px = own_px;
    float depth_m = bed_at(pixel.xy).a;
    float sight_m = 6 / -largest(-top.water.at[0].extinction_per_m);
    float share = 1;
    for (uint i = 0; i < 3; i++) {
        vec2 tried_px = mix(
            own_px, shown_near(view, own_px, top.position + bent * (min(depth_m, sight_m) / max(-bent.y, 0.1))), share);
        float tried_m = bed_at(ivec2(tried_px)).a;
        share *= tried_m < 0 ? 0.4 : 1;
        found_px = tried_m < 0 ? found_px : tried_px;
        depth_m = tried_m < 0 ? depth_m : min(tried_m, mix(depth_m, tried_m, 0.5));
    }

    vec4 depths_m = textureGather(sampler2DArray(textures[params.beds], samplers[SAMPLER_CLAMP]),
                                  vec3(found_px / view.size, pixel.z), 3);
    float least_m = min(min(depths_m.x, depths_m.y), min(depths_m.z, depths_m.w));
    bool is_even = least_m >= 0 && max(largest(depths_m.xyz), depths_m.w) < 1.5 * least_m + 0.1;
    return is_even ? sample_clamped(params.beds, found_px / view.size, pixel.z) : bed_at(ivec2(found_px));
}

surface surface_of(wavy_point waves, vec3 albedo, float foam)
{
    const float foam_roughness = 0.7;
    surface point;
    point.albedo = mix(albedo, vec3(FOAM_ALBEDO), foam);
    point.transmitted = point.emission = vec3(0);
    point.reflectance = vec3(WATER_REFLECTANCE);
    point.grazing_reflectance = 1 - foam;
    point.roughness = mix(sqrt(sqrt(0.7 * waves.waves.lost_variance)), foam_roughness, foam);
    point.is_mirror = false;
    point.occlusion = 1;
    point.normal = waves.normal;
    point.face_normal = waves.level_normal;
    point.model = MODEL_STANDARD;
    point.role = ROLE_CASTS_NONE;
    point.receives_shadow = true;
    point.is_rich = false;
    return point;
}

// Light that enters the back of a wave leaves by its thin crest.
float crest_glow(water_pixel top, wavy_point waves, vec3 toward_eye)
{
    float height_m = top.position.y + top.water.at[0].eye_m.y - waves.chart.x;
    float typical_m = top.water.at[0].waves.height_m * top.water.at[0].wave_scale;
    float facing = saturate(5 * dot(waves.normal.xz, toward_eye.xz) + 0.3);
    return 1 + 2 * facing * saturate(0.2 + 0.4 * height_m / (typical_m + 0.1)) * saturate(3 * typical_m);
}

// Returns its radiance, and the share of the light from below that its reflection leaves.
vec4 light_water(gpu_view view, gpu_lighting light, ivec3 pixel, water_pixel top, surface point, vec3 toward_eye)
{
    lit_place place = lit_place(top.position, toward_eye, top.distance_m, pixel.xy, pixel.z, vec4(1));
    place.sun_shares = look_up_suns(light, point, place, false);
    vec4 around = ambience_near(view, pixel);
    uint chief;
    vec3 radiance = light_surface_in(light, point, place, ambience(true, around.rgb, around.a),
                                     (variant & WATER_LAMP_SHADOWS) != 0, LOBES_STANDARD, chief);
    return vec4(radiance, 1 - largest(brdf_prepare(point, toward_eye, light.reflectance_table).specular));
}

// What the underside mirrors, in cd/m²: the glow of the depths, and the bed if the picture shows that.
vec3 depths_mirrored(gpu_view view, gpu_lighting light, ivec3 pixel, water_pixel top, vec3 way)
{
    vec3 extinction = top.water.at[0].extinction_per_m;
    float thinning = 1 - DOWNWARD_SHARE * way.y;
    vec3 glow = glow_of_water(light, top.water, ambience_near(view, pixel), way, 1) / thinning;
    if (is_for_paths || way.y > -0.01)
        return glow;

    // The bed is taken to be level about where the last guess led.
    float length_m = (1 + max(top.position.y, 0) * 1.5) / -way.y;
    vec2 shown_px;
    for (uint i = 0; i < 3; i++) {
        vec4 clip = project(view.clip_from_eye, top.position + way * length_m);
        shown_px = clamp(clip.xy / max(clip.w, 1e-3) + vec2(view.size / 2), vec2(0.5), view.size - 0.5);
        float depth = solid_depth(view, ivec3(shown_px, pixel.z));
        if (depth == 0 || bed_at(ivec2(shown_px)).a >= 0)
            return glow;
        length_m = (top.position.y - view_position(view, shown_px, depth).y) / -way.y;
    }

    vec2 inside = min(shown_px, view.size - shown_px) / (0.1 * view.size.y);
    vec3 passed = exp(-extinction * max(length_m, 0));
    vec3 found =
        bed_at(ivec2(shown_px)).rgb / picture_exposure(view) * passed + glow * (1 - pow(passed + 1e-9, vec3(thinning)));
    return mix(glow, found, saturate(min(inside.x, inside.y)));
}

// From below, the world above is squeezed into a window, and outside that the surface mirrors the depths. What it
// mirrors is given to it as emission. Returns the share of the light above that gets through.
float turn_to_underside(gpu_view view, gpu_lighting light, ivec3 pixel, water_pixel top, vec3 toward_eye, float foam,
                        inout surface point)
{
    float mirrored = 0;
    for (float turn = -1; turn <= 1; turn++)
        mirrored += dielectric_reflectance(
                        saturate(dot(point.normal, toward_eye) + turn * (square(point.roughness) + 0.02)), WATER_IOR) /
                    3;

    vec3 depths = depths_mirrored(view, light, pixel, top, reflect(-toward_eye, point.normal));
    point.emission = mix(depths * mirrored, ambience_near(view, pixel).rgb, foam) + 1e-20;
    point.albedo = point.reflectance = vec3(0);
    point.grazing_reflectance = 0;
    return (1 - mirrored) * (1 - foam) / LEAVING_SHARE;
}

// Exposed. Only the sky is bent as far as it should be.
vec3 seen_above(gpu_view view, gpu_lighting light, ivec3 pixel, water_pixel top, surface point, vec3 toward_eye)
{
    const float wobble_m = 1;
    vec4 shown = bed_at(
        ivec2(shown_near(view, vec2(pixel.xy) + 0.5, top.position + (point.face_normal - point.normal) * wobble_m)));
    if (shown.a > 0)
        return shown.rgb;

    vec3 bent = refract(-toward_eye, point.normal, WATER_IOR);
    bent = normalize_or(bent, normalize(vec3(-toward_eye.x, 1e-3, -toward_eye.z)));
    bent.y = abs(bent.y);
    return sky_seen(light.sky, bent, max(2 * square(point.roughness), 0.03)) * picture_exposure(view);
}

void store_surface(gpu_view view, ivec3 pixel, water_pixel top, wavy_point waves, surface point)
{
    uvec2 normals, material;
    gbuffer_pack(point, normals, material);
    imageStore(images[params.depth], pixel, vec4(top.depth));
    imageStore(uint_images[params.normals], pixel, normals.xyxy);
    imageStore(uint_images[params.material], pixel, material.xyxy);
    imageStore(images[params.velocity], pixel, water_velocity_px(view, top, waves).xyxy);
}

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    water_pixel top = water_of_pixel(view, pixel);
    if (!top.is_there) {
        if (is_for_paths)
            imageStore(images[params.color], pixel, vec4(0));
        return;
    }

    gpu_lighting light = params.lighting.at[0];
    light.shadows.method = (variant & WATER_VARIANCE) != 0 ? FILTER_VARIANCE : FILTER_PCF;
    if ((variant & WATER_PROBES) == 0)
        light.probes = gpu_probe_view_pointer(0ul);
    gloss_clear(light.gloss, pixel);

    vec3 toward_eye = -normalize(view_ray(view, vec2(pixel.xy) + 0.5).direction);
    wavy_point waves = wavy_point_at(view, top, toward_eye);
    float depth_m = top.is_underside ? BOTTOMLESS_M : depth_below_m(view, pixel, top);
    float foam = foam_at(top, waves, depth_m);
    surface point = surface_of(waves, vec3(0), foam);

    vec3 passed;
    vec3 behind = vec3(0);
    if (top.is_underside) {
        passed = vec3(turn_to_underside(view, light, pixel, top, toward_eye, foam, point));
        behind = is_for_paths ? behind : seen_above(view, light, pixel, top, point, toward_eye);
    } else {
        vec3 bent =
            refract(-toward_eye, normalize(waves.normal + toward_eye * saturate(-dot(waves.normal, toward_eye))),
                    1 / WATER_IOR);
        vec4 bed = is_for_paths ? vec4(bed_dimming(top.water, depth_m), depth_m) : look_through(view, pixel, top, bent);
        vec3 optical_depth = top.water.at[0].extinction_per_m * bed.a;
        passed = exp(-optical_depth / max(-bent.y, 0.3));
        point.albedo += (1 - foam) * crest_glow(top, waves, toward_eye) * top.water.at[0].color *
                        (1 - passed * exp(-DOWNWARD_SHARE * optical_depth));
        passed *= (1 - foam) * (is_for_paths ? bed.rgb : vec3(1));
        behind = bed.rgb;
    }

    store_surface(view, pixel, top, waves, point);
    if (is_for_paths) {
        imageStore(images[params.color], pixel, vec4(passed, top.is_underside ? WATER_IOR : 1 / WATER_IOR));
        return;
    }

    // Waves that are too small to be seen change nothing.
    if (params.restless != NO_WATER_IMAGE) {
        float seen_slope = sqrt(waves.waves.seen_variance) + distance(waves.normal, waves.level_normal);
        imageStore(images[params.restless], pixel, vec4(saturate(12 * seen_slope)));
    }

    vec4 lit = top.is_underside ? vec4(point.emission, 1) : light_water(view, light, pixel, top, point, toward_eye);
    vec3 color = lit.rgb * picture_exposure(view) + behind * passed * lit.a;
    imageStore(images[params.color], pixel, vec4(min(color, params.is_exposed != 0 ? LARGEST_HALF : 1e30), 1));
}
