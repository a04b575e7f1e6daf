// Small maths that many shaders need.
#ifndef SHADING_COMMON_GLSL
#define SHADING_COMMON_GLSL

const float PI = 3.14159265358979;
const float LARGEST_HALF = 65000;
const float MID_GREY = 0.18;

float saturate(float value)
{
    return clamp(value, 0, 1);
}

float square(float value)
{
    return value * value;
}

float largest(vec3 value)
{
    return max(value.x, max(value.y, value.z));
}

float luminance(vec3 color)
{
    return dot(color, vec3(0.2126, 0.7152, 0.0722)); // Rec. 709.
}

float schlick_weight(float cosine)
{
    float away = saturate(1 - cosine);
    return square(square(away)) * away;
}

// For what spreads or remembers a picture's light, so that one bad pixel stays one. Drivers differ in what min and max
// make of a NaN, and may assume that there is none, so the bits are tested.
vec4 finite_or_zero(vec4 color)
{
    const uint exponent = 0x7f800000;
    return mix(color, vec4(0), equal(floatBitsToUint(color) & exponent, uvec4(exponent)));
}

// The weight of an exposed sample in a pixel's mean. Light is kept exactly up to four times white; above that samples
// weigh less, or one glint would turn its whole pixel white.
float glint_weight(vec3 exposed)
{
    return 1 / max(largest(exposed) / 4, 1);
}

vec3 normalize_or(vec3 direction, vec3 fallback)
{
    float length_squared = dot(direction, direction);
    return length_squared > 1e-37 ? direction * inversesqrt(length_squared) : fallback;
}

vec2 turned(vec2 direction, float turns)
{
    return direction * cos(2 * PI * turns) + vec2(-direction.y, direction.x) * sin(2 * PI * turns);
}

vec3 srgb_from_linear(vec3 color)
{
    return mix(1.055 * pow(color, vec3(1 / 2.4)) - 0.055, color * 12.92, lessThan(color, vec3(0.0031308)));
}

// Cigolle et al. 2014, "A Survey of Efficient Representations for Independent Unit Vectors".
vec2 octahedral_from_direction(vec3 direction)
{
    direction /= abs(direction.x) + abs(direction.y) + abs(direction.z);
    vec2 signs = mix(vec2(-1), vec2(1), greaterThanEqual(direction.xy, vec2(0)));
    return direction.z >= 0 ? direction.xy : (1 - abs(direction.yx)) * signs;
}

vec3 direction_from_octahedral(vec2 folded)
{
    float z = 1 - abs(folded.x) - abs(folded.y);
    float fold = max(-z, 0);
    return normalize(vec3(folded + mix(vec2(fold), vec2(-fold), greaterThanEqual(folded, vec2(0))), z));
}

// A frame whose z is `normal`. Duff et al. 2017, "Building an Orthonormal Basis, Revisited".
mat3 frame_around(vec3 normal)
{
    float side = normal.z >= 0 ? 1 : -1;
    float a = -1 / (side + normal.z);
    float b = normal.x * normal.y * a;
    return mat3(1 + side * square(normal.x) * a, side * b, -side * normal.x, b, side + square(normal.y) * a, -normal.y,
                normal);
}

vec2 hammersley(uint index, uint count)
{
    return vec2((index + 0.5) / count, bitfieldReverse(index) / 4294967296.0);
}

// Jimenez 2014's interleaved gradient noise, whose values are spread evenly over any 3 x 3 pixels.
float gradient_noise(vec2 pixel)
{
    return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}

// Wellons's "lowbias32" integer hash.
uint hash(uint value)
{
    value = (value ^ value >> 16) * 0x7feb352du;
    value = (value ^ value >> 15) * 0x846ca68bu;
    return value ^ value >> 16;
}

#endif
