// The light that reaches a pixel's surface from all round, and its form in an image: three 16-bit mantissas, their
// exponent, and the sky's share.
#ifndef SHADING_INDIRECT_GLSL
#define SHADING_INDIRECT_GLSL

#include "shading/common.glsl"

struct ambience {
    bool is_known;   // Otherwise nothing hides the sky.
    vec3 diffuse;    // The radiance of a white matt surface.
    float sky_share; // Of the sky's light, that reaches it.
};

const int AMBIENCE_EXPONENT_BIAS = 128;

uvec2 ambience_pack(vec3 diffuse, float sky_share)
{
    int exponent = int(ceil(log2(clamp(largest(diffuse), 1e-30, 1e30))));
    vec3 mantissas = ldexp(diffuse, ivec3(-exponent));
    uint rest = uint(saturate(sky_share) * 255 + 0.5) << 16 | uint(exponent + AMBIENCE_EXPONENT_BIAS) << 24;
    return uvec2(packUnorm2x16(mantissas.rg), packUnorm2x16(vec2(mantissas.b, 0)) | rest);
}

// As a bake stores it.
vec3 baked_light_unpack(uint word)
{
    return unpackUnorm4x8(word).rgb * exp2(float(word >> 24) - 128);
}

// Zero is none.
ambience ambience_unpack(uvec2 words)
{
    vec3 mantissas = vec3(unpackUnorm2x16(words.x), unpackUnorm2x16(words.y).x);
    int exponent = max(int(words.y >> 24) - AMBIENCE_EXPONENT_BIAS, -120);
    return ambience(words.y != 0, ldexp(mantissas, ivec3(exponent)), (words.y >> 16 & 255) / 255.0);
}

#endif
