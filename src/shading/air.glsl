// The look-up of haze, fog and clouds. Whatever is drawn at a distance calls air_to, and then air_over.
#ifndef SHADING_AIR_GLSL
#define SHADING_AIR_GLSL

#include "shading/open_air.glsl"
#include "shading/view.glsl"

air_ray air_ray_of_pixel(gpu_view view, vec2 position_px, float distance_m)
{
    ray sight = view_ray(view, position_px);
    float stretch = length(sight.direction);
    return air_ray(sight.origin, sight.direction / stretch, max(distance_m, 0) * stretch);
}

float fog_slice_m(gpu_fog_slicing slicing, float slice)
{
    return slicing.knee_m * (exp2(slice * slicing.octaves) - 1);
}

float fog_slice_at(gpu_fog_slicing slicing, float distance_m)
{
    return log2(1 + distance_m / slicing.knee_m) / slicing.octaves;
}

// The colour that the fog would have were it opaque, and its optical depth.
vec4 read_froxels(gpu_lit_fog fog, gpu_fog_slicing slicing, uint view_index, vec2 position_px, float distance_m)
{
    uint slice = min(uint(fog_slice_at(slicing, distance_m)), FOG_SLICES - 1);
    vec2 sides_m = vec2(fog_slice_m(slicing, slice), fog_slice_m(slicing, slice + 1));
    float within = saturate((distance_m - sides_m.x) / (sides_m.y - sides_m.x));

    vec2 uv = position_px / (fog.size * fog.texel_px);
    vec4 near = slice > 0 ? sample_clamped(fog.texels, uv, view_index * FOG_SLICES + slice - 1) : vec4(0);
    vec4 far = sample_clamped(fog.texels, uv, view_index * FOG_SLICES + slice);
    vec4 both = mix(near, far, within);
    return vec4(both.rgb / max(mix(opacity_of(near.a), opacity_of(far.a), within), 1e-7), both.a);
}

// The same from the four marched texels round a pixel, of which those that went as far as it count the most. The depth
// is of volumes alone. `reached` is a share of the reach.
vec4 read_march(gpu_lit_fog fog, uint view_index, vec2 position_px, float reached)
{
    vec2 place = position_px / fog.texel_px - 0.5;
    vec4 scattered = vec4(0);
    vec2 depth = vec2(0);
    for (int i = 0; i < 4; i++) {
        vec2 corner = floor(place) + vec2(i & 1, i >> 1);
        ivec2 last = ivec2(fog.size) - 1;
        ivec2 texel =
            max(last - abs(last - abs(ivec2(corner))), 0); // Mirrored, so that an edge has both kinds of ray too.
        vec4 light = texelFetch(textures[fog.texels], ivec3(texel, 2 * view_index), 0);
        vec4 spans = texelFetch(textures[fog.texels], ivec3(texel, 2 * view_index + 1), 0);
        vec2 shares = mix(vec2(0.05), 1.05 - abs(place - corner), equal(vec2(texel), corner));
        float weight = shares.x * shares.y / square(0.05 + abs(spans.x - reached) / max(min(spans.x, reached), 1e-6));
        scattered += vec4(light.rgb, opacity_of(light.a)) * weight;
        depth += vec2(spans.y * saturate((reached - spans.z) / max(spans.w - spans.z, 1e-6)), 1) * weight;
    }
    return vec4(scattered.rgb / max(scattered.a, 1e-30), depth.x / depth.y);
}

near_fog near_fog_to(gpu_lighting light, gpu_view view, uint view_index, vec2 position_px, float distance_m)
{
    gpu_lit_fog fog = light.air.at[0].lit_fog;
    if (ONLY_HAZE || fog.method == SHAFTS_OFF)
        return NO_NEAR_FOG;

    gpu_air_view_pointer own = air_of_view(light, view_index);
    gpu_fog_slicing slicing = own.at[0].slicing;
    distance_m = clamp(distance_m, 0, slicing.reach_m);
    air_ray way = air_ray_of_pixel(view, position_px, distance_m);
    float depth = height_fog_depth(light.air.at[0].fog, own.at[0].eye.y + way.origin.y, way.direction.y, way.length_m);

    // Height fog alone takes its depth from the pixel's own ray, which is exact.
    vec4 found;
    if (fog.method == SHAFTS_FROXELS) {
        found = read_froxels(fog, slicing, view_index, position_px, distance_m);
        depth = fog.has_volumes != 0 ? found.a : depth;
    } else {
        found = read_march(fog, view_index, position_px, distance_m / slicing.reach_m);
        depth += found.a;
    }
    return near_fog(found.rgb / view.exposure.at[0].next, depth, way.length_m);
}

// The clouds that lie before a distance, as one sheet.
struct cloud_sheet {
    vec3 color;
    float opacity;
    float length_m; // From the eye.
};

cloud_sheet clouds_before(gpu_lighting light, gpu_air_view_pointer own, vec2 position_px, air_ray way)
{
    const cloud_sheet none = cloud_sheet(vec3(0), 0, 0);
    if (ONLY_HAZE || own.at[0].cloud_uv_per_px.x == 0)
        return none;

    float below_m = light.air.at[0].clouds.base_m - own.at[0].eye.y - way.origin.y;
    float above_m = -below_m - light.air.at[0].clouds.thickness_m;
    float toward = way.direction.y * (below_m > 0 ? 1 : -1);
    float entry_m = max(max(below_m, above_m), 0) / max(toward, 1e-6);
    if (way.length_m <= min(entry_m, FAR_AWAY_M / 2))
        return none;

    vec2 uv = position_px * own.at[0].cloud_uv_per_px;
    vec4 whole = sample_clamped(own.at[0].clouds, uv, own.at[0].first_cloud_layer);
    if (whole.a < 1e-3)
        return none;

    vec4 spans = sample_clamped(own.at[0].clouds, uv, own.at[0].first_cloud_layer + 1);
    vec3 lengths_m = spans.xyz * (1000 / whole.a);
    float to_knee = saturate((way.length_m - entry_m) / max(lengths_m.y - entry_m, 1));
    float to_end = saturate((way.length_m - lengths_m.y) / max(lengths_m.z - lengths_m.y, 1));
    return cloud_sheet(whole.rgb * light.sky.scale / whole.a, saturate(mix(spans.w * to_knee, whole.a, to_end)),
                       min(lengths_m.x, way.length_m));
}

// From the eye to what a view shows at `position_px`, `distance_m` along its axis. FAR_AWAY_M is the sky.
air_path air_to(gpu_lighting light, gpu_view view, uint view_index, vec2 position_px, float distance_m,
                out float cloud_opacity)
{
    cloud_opacity = 0;
    if (!has_air(light))
        return CLEAR_PATH;

    air_ray way = air_ray_of_pixel(view, position_px, distance_m);
    cloud_sheet sheet = clouds_before(light, air_of_view(light, view_index), position_px, way);
    cloud_opacity = sheet.opacity;

    // A ray ends either on the point or on the clouds. The two share a loop, so that the look-up is compiled once.
    air_path sum = air_path(vec3(0), vec3(0));
    for (uint end = sheet.opacity < 1 ? 0 : 1; end < (sheet.opacity > 0 ? 2 : 1); end++) {
        air_ray part = air_ray(way.origin, way.direction, end == 0 ? way.length_m : sheet.length_m);
        near_fog near =
            near_fog_to(light, view, view_index, position_px, part.length_m * dot(way.direction, view.forward));
        air_path path = air_along(light, view_index, part, near);
        sum.scattered += end == 0 ? path.scattered * (1 - sheet.opacity) : air_over(path, sheet.color) * sheet.opacity;
        sum.passed += end == 0 ? path.passed * (1 - sheet.opacity) : vec3(0);
    }
    return sum;
}

air_path air_to(gpu_lighting light, gpu_view view, uint view_index, vec2 position_px, float distance_m)
{
    float cloud_opacity;
    return air_to(light, view, view_index, position_px, distance_m, cloud_opacity);
}

#endif
