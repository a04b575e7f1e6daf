// A glossy pixel's ray, which is the same whether it is marched or traced.
#include "features/reflections/texels.glsl"
#include "shading/air.glsl"
#include "shading/lobes.glsl"
#include "shading/sky_layers.glsl"

const bool has_probes = (variant & REFLECT_PROBES) != 0;

// Where it is not known, nothing hides the sky.
ambience ambience_at(gpu_lighting light, ivec3 pixel)
{
    ambience around = ambience_unpack(light.indirect != NO_INDIRECT ? words_at(light.indirect, pixel) : uvec2(0));
    around.sky_share = around.is_known ? around.sky_share : 1;
    return around;
}

vec3 face_normal_at(ivec3 pixel)
{
    return gbuffer_unpack(words_at(params.normals, pixel), words_at(params.material, pixel)).face_normal;
}

// A shading normal can send a ray into its own face, and such a ray is folded back out.
vec3 ray_direction(gpu_view view, glossy_point point, vec3 face_normal)
{
    const float kept_of_lobe = 0.92; // The rest is GGX's long tail, whose few rays would be specks.
    const float least_rise = 0.01;
    uint stride_px = shares_rays(view, point.lobe.roughness) ? 2 : params.stride_px;
    vec2 random = fract(pixel_dither(point.pixel.xy / stride_px, 7) + r2_point(params.sample_number));
    vec3 facet = visible_facet(point.lobe.normal, point.toward_eye, square(point.lobe.roughness),
                               random * vec2(kept_of_lobe, 1));
    vec3 direction = reflect(-point.toward_eye, facet);
    float rise = dot(direction, face_normal);
    return normalize(direction + face_normal * (max(abs(rise), least_rise) - rise));
}

// How much of a miss is made good by a traced ray. They are too few for a wide lobe.
float traced_share(glossy_point point)
{
    const float roughest = 0.4, fade = 0.1;
    return gpu_address(params.rays) != 0 ? saturate((roughest - point.lobe.roughness) / fade) : 0;
}

// A cube blurs the clouds, so a mirror takes the view's own wherever that shows the sky in the same direction.
vec3 with_clouds_in_view(gpu_lighting light, glossy_point point, vec3 direction, vec3 blurred)
{
    const vec2 roughest = vec2(0.06, 0.14);
    const float margin = 0.05;
    if (!has_clouds(light) || point.lobe.roughness > roughest.y)
        return blurred;

    gpu_view view = params.views.at[point.pixel.z];
    vec3 way = view_from_eye(view, direction);
    vec2 position_px = view.axis_px + way.xy / max(way.z, 1e-6) * view.focal_px;
    vec2 inside = min(position_px, view.size - position_px) / (margin * view.size.y);
    float share = saturate(min(inside.x, inside.y)) * (1 - smoothstep(roughest.x, roughest.y, point.lobe.roughness)) *
                  view.perspective;
    if (share == 0 || direction.y <= 0 ||
        texelFetch(textures[params.depth], ivec3(position_px, point.pixel.z), 0).x > 0)
        return blurred;

    gpu_air_view_pointer own = air_of_view(light, point.pixel.z);
    gpu_sky_layers layers = light.air.at[0].layers;
    cloud_sheet sheet = clouds_before(light, own, position_px, air_ray(vec3(0), direction, FAR_AWAY_M));
    vec3 clear = sky_table_texel(own.at[0].sky_table, sky_table_place(direction, light.sky.toward_sun), 0);
    clear = with_sky_layers(layers, clear, layers.white, direction, 1 / view.focal_px) * light.sky.scale;
    vec3 cloud = air_over(haze_along(light, own, air_ray(vec3(0), direction, sheet.length_m)), sheet.color);
    return mix(blurred, mix(under_gloom(light.sky, own, direction, clear), cloud, sheet.opacity), share);
}

// The whole lobe's sky, which has no noise. Its air is that along the ray's own `way`: the lobe's middle may lead into
// the ground, as it does on the back of a wave.
reflection reflected_sky(glossy_point point, vec3 way, float known)
{
    gpu_lighting light = params.lighting.at[0];
    vec3 direction = reflect(-point.toward_eye, point.lobe.normal);
    vec3 sky = sky_in_lobe(light.sky, point.lobe.normal, direction, square(point.lobe.roughness));
    sky = with_clouds_in_view(light, point, direction, sky);
    return reflection(air_over(air_to_sky(light, point.pixel.z, point.position, way), sky) * known, known, 1);
}

reflection reflected_surface(gpu_view view, glossy_point point, vec3 way, float distance_m, vec3 radiance, float known)
{
    air_ray path = air_ray(point.position, way, distance_m);
    radiance = air_over(air_along(params.lighting.at[0], point.pixel.z, path), radiance);
    return reflection(radiance * known, known, distance_m / (distance_m + point.pixel_m * eye_px(view)));
}
