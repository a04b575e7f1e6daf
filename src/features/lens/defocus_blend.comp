#version 460
// Takes the blurred picture where a pixel is out of focus, or under the blur of something nearer.
#include "gpu/prelude.glsl"

#include "features/lens/confusion.glsl"

// Bilinear, but for a sharp subject's texels, which would fringe the blurred background beside it.
vec4 enlarge(ivec3 pixel, float radius_px)
{
    uvec2 half_size = (params.picture.size + LENS_TILE_PX - 1) / LENS_TILE_PX * (LENS_TILE_PX / 2);
    vec2 place = (vec2(pixel.xy) + 0.5) / 2;
    vec4 radii_px = textureGather(sampler2DArray(textures[params.halved], samplers[SAMPLER_CLAMP]),
                                  vec3(place / half_size, pixel.z), 3)
                        .wzxy;
    vec4 likeness = clamp(4 * (abs(radii_px) + 0.5) / max(radius_px, 1) - 1, 1e-3, 1);
    if (likeness == vec4(1))
        return sample_clamped(params.blurred, place / half_size, pixel.z);

    vec4 sum = vec4(0);
    float total = 0;
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        ivec2 texel = ivec2(floor(place - 0.5)) + ivec2(i % 2, i / 2);
        vec2 shares = 1 - abs(vec2(texel) + 0.5 - place);
        float weight = shares.x * shares.y * likeness[i];
        sum += texelFetch(textures[params.blurred], texel_within(texel, half_size), 0) * weight;
        total += weight;
    }
    return sum / total;
}

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.picture.views.at[gl_WorkGroupID.z];
    vec2 terms = confusion_terms(view);
    if (any(greaterThanEqual(pixel.xy, params.picture.size)))
        return;

    float radius_px = confusion_px(view, terms, pixel.xy);
    vec4 blurred = enlarge(pixel, radius_px);
    vec4 sharp = color_at(params.picture, pixel.xy);
    float share = max(smoothstep(0.4, 1.6, abs(radius_px)), saturate(4 * blurred.a));

    // A bright speck's disc covers little, and would be lost with so small a share.
    float gained = luminance(blurred.rgb) / max(luminance(sharp.rgb), 1e-20) - 1;
    share = max(share, saturate(gained) * saturate(4000 * blurred.a));
    imageStore(images[params.result], pixel, vec4(mix(sharp.rgb, blurred.rgb, share), sharp.a));
}
