#version 460
// How much of the light from all round GGX reflects, split into the shares that the head-on and the grazing
// reflectance scale. Karis 2013, "Real Shading in Unreal Engine 4". Across: the square root of the cosine to the eye.
// Down: roughness.
#include "gpu/prelude.glsl"

#include "shading/brdf.glsl"
#include "shading/reflectance_table_shared.h"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(reflectance_table_params);

const uint SAMPLES = 1024;

// Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps".
vec3 sample_visible_normal(vec2 random, vec3 toward_eye, float alpha)
{
    vec3 stretched = normalize(vec3(toward_eye.xy * alpha, toward_eye.z));
    float height = mix(1, -stretched.z, random.x);
    float angle = 2 * PI * random.y;
    vec3 halfway = vec3(sqrt(saturate(1 - square(height))) * vec2(cos(angle), sin(angle)), height) + stretched;
    return normalize(vec3(halfway.xy * alpha, halfway.z));
}

void main()
{
    vec2 place = vec2(gl_GlobalInvocationID.xy) / (REFLECTANCE_TABLE_SIZE - 1);
    float facing = max(square(place.x), 1e-3);
    float alpha = ggx_alpha(place.y);
    vec3 toward_eye = vec3(sqrt(1 - square(facing)), 0, facing);
    float eye_masking = 2 * facing / (facing + sqrt(mix(square(facing), 1, square(alpha))));

    vec2 shares = vec2(0);
    for (uint i = 0; i < SAMPLES; i++) {
        vec3 halfway = sample_visible_normal(hammersley(i, SAMPLES), toward_eye, alpha);
        float lit = max(reflect(-toward_eye, halfway).z, 0);
        float weight = 4 * facing * lit / (ggx_obscurity(facing, lit, alpha) * eye_masking);
        float grazing = schlick_weight(dot(toward_eye, halfway));
        shares += weight * vec2(1 - grazing, grazing);
    }
    imageStore(images[params.table], ivec3(gl_GlobalInvocationID), vec4(shares / SAMPLES, 0, 0));
}
