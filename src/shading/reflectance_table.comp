#version 460
// How much of the light from all round GGX reflects, split into the shares that the head-on and the grazing
// reflectance scale. Karis 2013, "Real Shading in Unreal Engine 4". Across: the square root of the cosine to the eye.
// Down: roughness. The third channel is how much a white sheen reflects.
#include "gpu/prelude.glsl"

#include "shading/brdf.glsl"
#include "shading/reflectance_table_shared.h"
#include "shading/sheen.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(reflectance_table_params);

// Light comes evenly from the half of the sky on one side of the eye, which the other half mirrors.
float sheen_share(float facing, float alpha)
{
    const uint samples = 256;
    vec3 toward_eye = vec3(sqrt(1 - square(facing)), 0, facing);
    float sum = 0;
    for (uint i = 0; i < samples; i++) {
        vec2 random = hammersley(i, samples);
        float lit = square(random.x); // A narrow lobe lies at the horizon, so most samples go there.
        vec3 toward_light = vec3(sqrt(1 - square(lit)) * vec2(cos(PI * random.y), sin(PI * random.y)), lit);
        sum += 2 * random.x * sheen_respond(facing, lit, normalize(toward_eye + toward_light).z, alpha);
    }
    return sum * 2 * PI / samples;
}

void main()
{
    uint layer = gl_WorkGroupID.z;
    vec2 place = vec2(gl_GlobalInvocationID.xy) / (REFLECTANCE_TABLE_SIZE - 1);
    float facing = max(square(place.x), 1e-3);
    vec2 alphas = ggx_alphas(ggx_alpha(place.y), float(layer / REFLECTANCE_BEARINGS) / (REFLECTANCE_STRENGTHS - 1));
    float along = float(layer % REFLECTANCE_BEARINGS) / (REFLECTANCE_BEARINGS - 1); // The bearing's cosine.
    vec3 toward_eye = vec3(sqrt(1 - square(facing)) * vec2(along, sqrt(1 - square(along))), facing);
    float eye_masking = 2 * facing / (facing + ggx_masked(toward_eye, alphas));

    uint samples = layer == 0 ? 1024 : 128;
    vec2 shares = vec2(0);
    for (uint i = 0; i < samples; i++) {
        vec3 halfway = visible_facet(toward_eye, alphas, hammersley(i, samples));
        vec3 toward_light = reflect(-toward_eye, halfway);
        toward_light.z = max(toward_light.z, 0);
        float weight = 4 * facing * toward_light.z / (ggx_obscurity(toward_eye, toward_light, alphas) * eye_masking);
        float grazing = schlick_weight(dot(toward_eye, halfway));
        shares += weight * vec2(1 - grazing, grazing);
    }
    float sheen = layer == 0 ? sheen_share(facing, sheen_alpha(place.y)) : 0;
    imageStore(images[params.table], ivec3(gl_GlobalInvocationID), vec4(shares / samples, sheen, 0));
}
