// A glossy pixel's ray, which is the same whether it is marched or traced.
#include "features/reflections/texels.glsl"
#include "shading/open_air.glsl"
#include "shading/lobes.glsl"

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
vec3 ray_direction(glossy_point point, vec3 face_normal)
{
    const float kept_of_lobe = 0.92; // The rest is GGX's long tail, whose few rays would be specks.
    const float least_rise = 0.01;
    vec2 random = fract(pixel_dither(point.pixel.xy / params.stride_px, 7) + r2_point(params.sample_number));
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

// The whole lobe's sky, which has no noise.
reflection reflected_sky(glossy_point point, float known)
{
    gpu_lighting light = params.lighting.at[0];
    vec3 direction = reflect(-point.toward_eye, point.lobe.normal);
    vec3 sky = sky_in_lobe(light.sky, point.lobe.normal, direction, square(point.lobe.roughness));
    return reflection(air_over(air_to_sky(light, point.pixel.z, point.position, direction), sky) * known, known, 1);
}

reflection reflected_surface(gpu_view view, glossy_point point, vec3 radiance, float distance_m, float known)
{
    air_ray way = air_ray(point.position, reflect(-point.toward_eye, point.lobe.normal), distance_m);
    radiance = air_over(air_along(params.lighting.at[0], point.pixel.z, way), radiance);
    return reflection(radiance * known, known, distance_m / (distance_m + point.pixel_m * eye_px(view)));
}
