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
const float FINE_STEPS = 64; // Within a bin, so that exposure moves smoothly.
const vec2 COUNTED_SHARES = vec2(0.25, 0.92);

// A bright sky would otherwise turn what stands before it into a silhouette, and a dark one would burn it out.
const uint SURFACE_WEIGHT = 16;
const float BRIGHT_SKY_WEIGHT = 4;
const float SPARED_SKY_WEIGHT = 10;
const float DARK_SKY_WEIGHT = 1;
const vec2 DARK_SKY_STOPS = vec2(1, 3); // Under the surfaces' mean: where its weight starts to fall, and where it ends.

const uint DEEPEST_BINS = 16; // Shadows count as at most four stops under the top share, so highlights survive.

// The eye does not adapt in full. Of cd/m²: where the picture starts to darken, and where it is night.
const vec2 DUSK_STOPS = vec2(10, -4);

// Each has the sky's samples, and then the surfaces'.
shared uint counts[2][BINS];
shared uint fine_counts[2][BINS];

shared uint surface_count;
shared uint surface_steps;
shared uint weights[BINS];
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
        float bin =
            (log2(luminance(color.rgb) / exposure * (is_surface ? color.a : params.sky_factor)) - DARKEST_STOP) *
            BINS_PER_STOP;
        if (bin >= 0 && color.a >= 0) { // An unlit surface says nothing of the light.
            uint whole = uint(min(bin, BINS - 1));
            atomicAdd(counts[uint(is_surface)][whole], 1);
            atomicAdd(fine_counts[uint(is_surface)][whole], uint(saturate(bin - whole) * FINE_STEPS + 0.5));
        }
    }
}

// Weighs one bin's samples, and returns their mean step.
uint weigh_bin(uint bin)
{
    uint first_step = bin * uint(FINE_STEPS);
    if (counts[1][bin] > 0) {
        atomicAdd(surface_count, counts[1][bin]);
        atomicAdd(surface_steps, counts[1][bin] * first_step + fine_counts[1][bin]);
    }
    barrier();

    float stops_under = (float(surface_steps) / max(surface_count, 1) - first_step) / (FINE_STEPS * BINS_PER_STOP);
    float darkness = smoothstep(DARK_SKY_STOPS.x, DARK_SKY_STOPS.y, stops_under);
    vec2 sample_weights = vec2(
        mix(params.spares_sky != 0 ? SPARED_SKY_WEIGHT : BRIGHT_SKY_WEIGHT, DARK_SKY_WEIGHT, darkness), SURFACE_WEIGHT);
    float weight = dot(sample_weights, vec2(counts[0][bin], counts[1][bin]));
    weights[bin] = uint(weight);
    if (weight > 0)
        atomicAdd(weight_of_blocks[bin / 16], uint(weight));
    return first_step + uint(dot(sample_weights, vec2(fine_counts[0][bin], fine_counts[1][bin])) / max(weight, 1));
}

// Adds the part of one bin that lies between the counted shares.
void count_bin(uint bin, uint mean_step)
{
    uint below = 0;
    uint total = 0;
    for (uint i = 0; i < 16; i++) {
        total += weight_of_blocks[i];
        below += (i < bin / 16 ? weight_of_blocks[i] : 0) + (i < bin % 16 ? weights[bin / 16 * 16 + i] : 0);
    }

    uvec2 span = uvec2(floor(COUNTED_SHARES.x * total), ceil(COUNTED_SHARES.y * total));
    uint weight = clamp(below + weights[bin], span.x, span.y) - clamp(below, span.x, span.y);
    if (weight > 0)
        atomicMax(top_step, mean_step);
    barrier();

    if (weight > 0) {
        uint deepest = DEEPEST_BINS * uint(FINE_STEPS);
        atomicAdd(counted_weight, weight);
        atomicAdd(counted_steps, weight * (max(mean_step + deepest, top_step) - deepest));
    }
}

// It goes on growing from moonlight to starlight.
float night_share(float stop)
{
    return smoothstep(-DUSK_STOPS.x, -DUSK_STOPS.y, -stop) + 0.3 * smoothstep(7, 13, -stop);
}

void main()
{
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    bool is_exposed = params.is_exposed != 0;
    if (!is_exposed && view.is_cut == 0)
        return;

    uint thread = gl_LocalInvocationIndex;
    float used = is_exposed ? view.exposure.at[0].next : 1;
    counts[0][thread] = counts[1][thread] = fine_counts[0][thread] = fine_counts[1][thread] = 0;
    surface_count = surface_steps = 0;
    weight_of_blocks[thread % 16] = counted_weight = counted_steps = top_step = 0;
    barrier();
    if (params.manual == 0)
        count_samples(used);
    barrier();
    uint mean_step = weigh_bin(thread);
    barrier();
    count_bin(thread, mean_step);
    barrier();
    if (thread != 0)
        return;

    // A black frame may only be underexposed, so its exposure opens by 20 stops a second, as far as moonlight needs.
    float next = used;
    if (params.manual > 0) {
        next = params.manual * params.compensation;
    } else if (counted_weight > 0) {
        float stop = float(counted_steps) / counted_weight / (FINE_STEPS * BINS_PER_STOP) + DARKEST_STOP;
        float wanted = MID_GREY * exp2(-stop - params.night_ev * night_share(stop)) * params.compensation;
        next = used * pow(wanted / used, view.is_cut == 0 ? 1 - exp(-view.elapsed_s / params.adaptation_s) : 1);
    } else if (is_exposed) {
        next = max(used, min(used * exp2(20 * view.elapsed_s), MID_GREY / 0.01));
    }
    view.exposure.at[0].used = is_exposed ? used : next;
    view.exposure.at[0].next = next;
}
