#version 460
// One group a tile: its mips of colour and confusion, from half size down, and its widest blur in front of the focus.
#include "gpu/prelude.glsl"

#include "features/lens/confusion.glsl"

shared vec4 texels[8][8];
shared uint nearest_px;

// The mean colour, with the circle of the brightest: a highlight must keep its own, whatever lies round it.
vec4 merge(vec4 parts[4])
{
    vec3 sum = vec3(0);
    vec2 brightest = vec2(-1, 0);
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        sum += parts[i].rgb;
        brightest = largest(parts[i].rgb) > brightest.x ? vec2(largest(parts[i].rgb), parts[i].a) : brightest;
    }
    return vec4(sum / 4, brightest.y);
}

// Leaves out what is blurred in front of the texel's own surface, since that would show as a sharp dark line.
vec3 mean_behind(vec4 parts[4], float radius_px)
{
    vec4 sum = vec4(0);
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        float in_front_px = min(radius_px - parts[i].a, abs(parts[i].a));
        sum += vec4(parts[i].rgb, 1) * saturate(2 - in_front_px / 2);
    }
    return sum.rgb / sum.a;
}

void main()
{
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    ivec2 local = ivec2(gl_LocalInvocationID.xy);
    gpu_view view = params.picture.views.at[gl_WorkGroupID.z];
    vec2 terms = confusion_terms(view);
    nearest_px = 0;

    vec4 parts[4];
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        ivec2 pixel = 2 * texel.xy + ivec2(i % 2, i / 2);
        parts[i] = vec4(color_at(params.picture, pixel).rgb, confusion_px(view, terms, pixel));
    }
    vec4 merged = merge(parts);
    merged.rgb = mean_behind(parts, merged.a);
    texels[local.y][local.x] = merged;
    imageStore(images[params.halved], texel, merged);
    barrier();
    if (merged.a < 0)
        atomicMax(nearest_px, floatBitsToUint(-merged.a));

    [[unroll]] for (int mip = 1; mip < DEFOCUS_MIPS; mip++)
    {
        if (((local.x | local.y) & (1 << mip) - 1) == 0) {
            [[unroll]] for (int i = 0; i < 4; i++)
            {
                parts[i] = texels[local.y + (i / 2 << mip - 1)][local.x + (i % 2 << mip - 1)];
            }
            texels[local.y][local.x] = merge(parts);
            imageStore(images[params.halved + mip], ivec3(texel.xy >> mip, texel.z), texels[local.y][local.x]);
        }
        barrier();
    }
    if (gl_LocalInvocationIndex == 0)
        imageStore(images[params.tiles], ivec3(gl_WorkGroupID), vec4(uintBitsToFloat(nearest_px), 0, 0, 0));
}
