#version 460
// One group a view: a histogram of log luminance, whose mean, without its shadows and highlights, is exposed to
// mid-grey. The histogram holds whole numbers, so the result does not depend on the order of threads.
#include "gpu/prelude.glsl"

#include "features/exposure/exposure_shared.h"
#include "shading/common.glsl"

layout(local_size_x = METER_THREADS) in;
PARAMETERS(meter_params);

const uint BINS = METER_THREADS;
const float DARKEST_STOP = -24; // Of cd/m²; anything darker is not counted.
const float BINS_PER_STOP = 4;
const float FINE_STEPS = 64;   // Within a bin, so that exposure moves smoothly.
const uint SURFACE_WEIGHT = 4; // Against 1 for sky, which would otherwise turn what stands before it into a silhouette.
const vec2 COUNTED_SHARES = vec2(0.25, 0.92);

const uint DEEPEST_BINS = 16; // Shadows count as at most four stops under the top share, so highlights survive.

shared uint weights[BINS];
shared uint fine_sums[BINS];
shared uint weight_of_blocks[BINS / 16];
shared uint counted_weight;
shared uint counted_steps;
shared uint top_step;

void count_samples(float exposure)
{
    for (uint i = gl_LocalInvocationIndex; i < params.grid.x * params.grid.y; i += METER_THREADS) {
        vec2 place = (vec2(i % params.grid.x, i / params.grid.x) + 0.5) * params.stride_px;
        vec4 color = texelFetch(textures[params.color], ivec3(place, gl_WorkGroupID.z), 0);
        bool is_surface = color.a > 0;
        float bin = (log2(luminance(color.rgb) / exposure * (is_surface ? color.a : 1)) - DARKEST_STOP) * BINS_PER_STOP;
        if (bin >= 0 && color.a >= 0) { // An unlit surface says nothing of the light.
            uint whole = uint(min(bin, BINS - 1));
            uint weight = is_surface ? SURFACE_WEIGHT : 1;
            atomicAdd(weights[whole], weight);
            atomicAdd(fine_sums[whole], weight * uint(saturate(bin - whole) * FINE_STEPS + 0.5));
            atomicAdd(weight_of_blocks[whole / 16], weight);
        }
    }
}

// Adds the part of one bin that lies between the counted shares.
void count_bin(uint bin)
{
    uint below = 0;
    uint total = 0;
    for (uint i = 0; i < 16; i++) {
        total += weight_of_blocks[i];
        below += (i < bin / 16 ? weight_of_blocks[i] : 0) + (i < bin % 16 ? weights[bin / 16 * 16 + i] : 0);
    }

    uvec2 span = uvec2(floor(COUNTED_SHARES.x * total), ceil(COUNTED_SHARES.y * total));
    uint weight = clamp(below + weights[bin], span.x, span.y) - clamp(below, span.x, span.y);
    uint mean_step = bin * uint(FINE_STEPS) + fine_sums[bin] / max(weights[bin], 1);
    if (weight > 0)
        atomicMax(top_step, mean_step);
    barrier();

    if (weight > 0) {
        uint deepest = DEEPEST_BINS * uint(FINE_STEPS);
        atomicAdd(counted_weight, weight);
        atomicAdd(counted_steps, weight * (max(mean_step + deepest, top_step) - deepest));
    }
}

void main()
{
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    bool is_exposed = params.is_exposed != 0;
    if (!is_exposed && view.is_cut == 0)
        return;

    uint thread = gl_LocalInvocationIndex;
    float used = is_exposed ? view.exposure.at[0].next : 1;
    weights[thread] = fine_sums[thread] = 0;
    weight_of_blocks[thread % 16] = counted_weight = counted_steps = top_step = 0;
    barrier();
    if (params.manual == 0)
        count_samples(used);
    barrier();
    count_bin(thread);
    barrier();
    if (thread != 0)
        return;

    // A black frame may only be underexposed, so its exposure opens by 20 stops a second, as far as moonlight needs.
    float next = used;
    if (params.manual > 0) {
        next = params.manual * params.compensation;
    } else if (counted_weight > 0) {
        float stop = float(counted_steps) / counted_weight / (FINE_STEPS * BINS_PER_STOP) + DARKEST_STOP;
        float wanted = MID_GREY * exp2(-stop) * params.compensation;
        next = used * pow(wanted / used, view.is_cut == 0 ? 1 - exp(-view.elapsed_s / params.adaptation_s) : 1);
    } else if (is_exposed) {
        next = max(used, min(used * exp2(20 * view.elapsed_s), MID_GREY / 0.01));
    }
    view.exposure.at[0].used = is_exposed ? used : next;
    view.exposure.at[0].next = next;
}
