#version 460
// Adds a frame's gathered light to the mean of the earlier ones. A group of points judges together whether the light
// has changed.
#include "gpu/prelude.glsl"

#include "features/gi/grid.glsl"
#include "shading/sky.glsl"

// Each is a difference, its variance, an alarm, and 1 for a point that has a past.
shared vec4 changes[GATHER_GROUP_SIDE * GATHER_GROUP_SIDE];
shared float means[GATHER_GROUP_SIDE * GATHER_GROUP_SIDE];
shared float row_means[GATHER_GROUP_SIDE];
shared vec4 row_sums[GATHER_GROUP_SIDE];
shared float row_peaks[GATHER_GROUP_SIDE]; // The greatest differences.

struct past {
    gathered_light light;
    float frames, drift, variance;
};

past look_back(gpu_view view, gather_point point, ivec3 pixel)
{
    gi_view_pointer history = own_history();
    gather_grid last = history.at[0].last[params.kind];
    vec4 clip = project(view.last_clip_from_eye, point.position);
    vec2 by_camera_px = vec2(pixel.xy) + 0.5 - (clip.xy / clip.w + vec2(view.size / 2));
    vec2 moved_px = params.kind == GATHER_LAYER ? by_camera_px : texelFetch(textures[ROUND.velocity], pixel, 0).xy;

    // The last grid may have had another size.
    vec2 place =
        (vec2(gl_GlobalInvocationID.xy) + 0.5 - moved_px / ROUND.stride_px) * vec2(last.size) / vec2(ROUND.size) - 0.5;
    past sum = past(NO_LIGHT, 0, 0, 0);
    if (point_frames(point) == 0 || last.size.x == 0 || clip.w <= 0 ||
        any(greaterThan(abs(place + 0.5 - last.size / 2.0), last.size / 2.0)))
        return sum;

    float leeway_m = (ROUND.stride_px + 2 * distance(moved_px, by_camera_px)) * pixel_width_m(view, point.position);
    float total = 0;
    for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(floor(place)) + ivec2(i % 2, i / 2);
        uint index = grid_index(corner, last.size);
        gather_point earlier = last.points.at[index];
        vec2 nearness = 1 - abs(place - corner);
        float weight = (nearness.x * nearness.y + 1e-4) *
                       likeness(earlier, point.position + history.at[0].eye_step, point_normal(point), leeway_m);
        light_add(sum.light, last.light.at[index], weight);
        sum.frames += point_frames(earlier) * weight;
        sum.drift += point_drift(earlier) * weight;
        sum.variance += uintBitsToFloat(last.variances.at[index]) * weight;
        total += weight;
    }

    const float trusted = 0.25;
    total = max(total, 1e-30);
    return past(light_scaled(sum.light, 1 / total), sum.frames / max(total, trusted), sum.drift / total,
                sum.variance / total);
}

void main()
{
    gpu_view view = ROUND.views.at[gl_WorkGroupID.z];
    bool is_inside = all(lessThan(gl_GlobalInvocationID.xy, ROUND.size));
    uint index = grid_index(ivec2(gl_GlobalInvocationID.xy), ROUND.size);
    gather_grid grid = own_grid();
    gather_point point = grid.points.at[index];
    point.packed = is_inside ? point.packed : 0;
    gathered_light new = params.source.at[view_start() + index];
    past old = look_back(view, point, grid_pixel(view, gl_GlobalInvocationID.xy));

    float sky = luminance(sky_ambient(ROUND.lighting.at[0].sky, point_normal(point)));
    float difference = luminance(new.bounced - old.light.bounced) +
                       sky * (new.sky - new.sky_weight *old.light.sky / max(old.light.sky_weight, 1e-9));
    // A change that is slight is not worth the noise of starting again, however sure it is.
    const float least_deviation = 0.3;
    float mean_light = luminance(old.light.bounced) + sky * old.light.sky;
    bool has_past = old.frames >= 1;
    changes[gl_LocalInvocationIndex] = has_past
                                           ? vec4(difference, max(old.variance, square(least_deviation * mean_light)),
                                                  point_drift(point) / MOST_DRIFT, 1)
                                           : vec4(0);
    means[gl_LocalInvocationIndex] = has_past ? mean_light : 0;
    barrier();

    if (gl_LocalInvocationIndex < GATHER_GROUP_SIDE) {
        vec4 sums = vec4(0);
        float peak = 0;
        float row_mean = 0;
        for (uint i = gl_LocalInvocationIndex; i < changes.length(); i += GATHER_GROUP_SIDE) {
            sums += changes[i];
            row_mean += means[i];
            peak = max(peak, changes[i].x);
        }
        row_means[gl_LocalInvocationIndex] = row_mean;
        row_peaks[gl_LocalInvocationIndex] = peak;
        row_sums[gl_LocalInvocationIndex] = sums;
    }
    barrier();

    vec4 sums = vec4(0);
    float peak = 0;
    float old_light = 0;
    for (uint i = 0; i < GATHER_GROUP_SIDE; i++) {
        sums += row_sums[i];
        old_light += row_means[i];
        peak = max(peak, row_peaks[i]);
    }

    // One ray that meets something very bright is no proof of a change. This holds its t to 2, however bright it is.
    sums.y += square(peak / 2);

    // Nor may it outweigh all the group's other light by more than this, or it would leave a blotch for seconds.
    const float most_groups = 4;
    float most_difference = most_groups * max(2 * old_light + sums.x - peak, 0);
    if (has_past && difference > most_difference) {
        float kept = saturate(1 - (difference - most_difference) / max(luminance(new.bounced), 1e-30));
        new.bounced *= kept;
        new.lean *= kept;
        difference = most_difference;
    }

    float drift = next_drift(old.drift, student_t(sums.xy));
    // Probes pool more evidence than points can. A few of them are always mistaken.
    float probes_alarm = 0.5 * smoothstep(0.08, 0.6, sums.z / max(sums.w, 1));
    float frames = next_age(old.frames, max(drift_alarm(drift), probes_alarm), MOST_FRAMES);
    gathered_light mean = light_scaled(old.light, 1 - 1 / frames);
    light_add(mean, new, 1 / frames);

    const float variance_frames = 24;
    float variance = has_past ? mix(old.variance, square(difference), 1 / variance_frames)
                              : square(luminance(new.bounced) + sky * new.sky);
    if (is_inside) {
        grid.light.at[index] = params.result.at[view_start() + index] = mean;
        grid.variances.at[index] = floatBitsToUint(min(variance, 1e30));
    }
    if (point_frames(point) > 0)
        grid.points.at[index] = make_point(point.position, point_normal(point), drift, frames);
}
