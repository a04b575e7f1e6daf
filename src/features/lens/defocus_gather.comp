#version 460
// Depth of field at half size, by gathering what each texel round this one scatters: Jimenez 2014, "Next Generation
// Post Processing in Call of Duty: Advanced Warfare". Every texel of a mip is read, so discs are solid and have no
// noise.
//
// What is nearer than this texel spreads over it by its own circle. The rest is seen through this texel's circle, which
// keeps a blurred background off a sharp subject, and fills in behind the soft edge of a blurred foreground.
#include "gpu/prelude.glsl"

#include "features/lens/confusion.glsl"

const bool is_gaussian = variant == DEFOCUS_GAUSSIAN;
const bool has_blades = variant >= 3;
const float SHARP_PX = 1; // The radius that a texel has of itself.

// The radius of the smallest aperture that holds a point.
float aperture_distance(vec2 offset)
{
    if (!has_blades)
        return length(offset);

    float apothem = 0;
    [[unroll]] for (uint i = 0; i < variant; i++)
    {
        float angle = 2 * PI * i / max(variant, 1);
        apothem = max(apothem, dot(offset, vec2(sin(angle), cos(angle))));
    }
    return apothem / cos(PI / max(variant, 3));
}

// The share of a texel's light that falls on each square pixel at a distance.
float scattered(float distance_px, float radius_px, float texel_px)
{
    float sides = max(variant, 3);
    float area = (has_blades ? sides / 2 * sin(2 * PI / sides) : PI) * square(radius_px);
    float inside = saturate((radius_px - distance_px) / texel_px + 0.5);
    if (is_gaussian)
        inside *= 2.313 * exp(-2 * square(distance_px / radius_px)); // Cut off at two deviations, and rescaled.
    return inside / area;
}

// Alpha is the share that nearer surfaces cover.
vec4 gather(vec4 centre, float radius_px)
{
    int mip = clamp(int(ceil(log2(radius_px / (2 * params.reach_texels)))), 0, DEFOCUS_MIPS - 1);
    float texel_px = 2 << mip;
    vec2 place = (2 * vec2(gl_GlobalInvocationID.xy) + 1) / texel_px - 0.5;
    float reach = radius_px / texel_px + 0.5;
    uvec2 size = (params.picture.size + (2 << mip) - 1) >> mip + 1;
    float own_px = max(abs(centre.a), SHARP_PX);
    float per_layer = 1 / (1.5 + 0.15 * own_px);

    vec4 front = vec4(0);
    vec4 back = vec4(centre.rgb, 1) * 1e-9;
    for (float y = ceil(place.y - reach); y < place.y + reach; y++) {
        float half_row = sqrt(max(square(reach) - square(y - place.y), 0));
        for (float x = ceil(place.x - half_row); x < place.x + half_row; x++) {
            vec4 tap = texelFetch(textures[params.halved], texel_within(ivec2(x, y), size), mip);
            vec2 offset_px = (vec2(x, y) - place) * texel_px;
            float is_front = saturate((centre.a - tap.a) * per_layer - 1);
            float tap_px = max(abs(tap.a), SHARP_PX);

            // The aperture's image turns over at the focus. A circle much smaller than this mip's texels covers none.
            float distance_px = aperture_distance(offset_px * ((is_front > 0.5 ? tap.a : centre.a) < 0 ? -1 : 1));
            float is_resolved = saturate(2 * tap_px / texel_px - 1);
            front += vec4(tap.rgb, 1) * is_front * is_resolved * scattered(distance_px, tap_px, texel_px);
            back += vec4(tap.rgb, 1) * (1 - is_front) * scattered(distance_px, own_px, texel_px);
        }
    }

    float cover = saturate(front.a * square(texel_px));
    vec3 behind = mix(centre.rgb, back.rgb / back.a, saturate(2 * own_px / texel_px - 1));
    return vec4(mix(behind, front.rgb / max(front.a, 1e-20), cover), cover);
}

void main()
{
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    vec4 centre = texelFetch(textures[params.halved], texel, 0);
    float radius_px = max(abs(centre.a), texelFetch(textures[params.tiles], ivec3(gl_WorkGroupID), 0).x);
    imageStore(images[params.blurred], texel, radius_px > SHARP_PX ? gather(centre, radius_px) : vec4(centre.rgb, 0));
}
