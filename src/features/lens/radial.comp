#version 460
// One pass of radial blur. Each pass spans a step of the next, so that three of six taps make 216 evenly spaced ones.
#include "gpu/prelude.glsl"

#include "features/lens/picture.glsl"

PARAMETERS(radial_params);

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(pixel.xy, params.size)))
        return;

    vec2 outward = (vec2(pixel.xy) + 0.5) / params.size - params.centre_uv;
    outward *= pow(params.step, params.jitter * gradient_noise(vec2(pixel.xy)));
    vec4 sum = vec4(0);
    [[unroll]] for (int i = 0; i < RADIAL_TAPS; i++)
    {
        sum += finite_or_zero(sample_clamped(params.color, params.centre_uv + outward, pixel.z));
        outward *= params.step;
    }
    imageStore(images[params.result], pixel, sum / RADIAL_TAPS);
}
