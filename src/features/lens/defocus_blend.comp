#version 460
// Takes the blurred picture where a pixel is out of focus, or under the blur of something nearer.
#include "gpu/prelude.glsl"

#include "features/lens/confusion.glsl"

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.picture.views.at[gl_WorkGroupID.z];
    vec2 terms = confusion_terms(view);
    if (any(greaterThanEqual(pixel.xy, params.picture.size)))
        return;

    uvec2 padded_size = (params.picture.size + LENS_TILE_PX - 1) / LENS_TILE_PX * LENS_TILE_PX;
    vec4 blurred = sample_clamped(params.blurred, (vec2(pixel.xy) + 0.5) / padded_size, pixel.z);
    vec4 sharp = color_at(params.picture, pixel.xy);
    float share = max(smoothstep(0.4, 1.6, abs(confusion_px(view, terms, pixel.xy))), saturate(4 * blurred.a));

    // A bright speck's disc covers little, and would be lost with so small a share.
    float gained = luminance(blurred.rgb) / max(luminance(sharp.rgb), 1e-20) - 1;
    share = max(share, saturate(gained) * saturate(4000 * blurred.a));
    imageStore(images[params.result], pixel, vec4(mix(sharp.rgb, blurred.rgb, share), sharp.a));
}
