#version 460
// Builds the clouds at twice the width that they are traced at, over several frames. The last frame's are followed by
// their distance and the wind, and are held within what has just been traced round them, so that nothing smears.
#include "gpu/prelude.glsl"

#include "features/clouds/clouds_shared.h"
#include "shading/air.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(cloud_view_params);

// Catmull and Rom's spline in five taps. A bilinear one would blur more with each frame.
vec4 sample_sharply(gpu_texture source, vec2 place, vec2 size)
{
    vec2 centre = floor(place - 0.5) + 0.5;
    vec2 f = place - centre;
    vec2 before = f * (-0.5 + f * (1 - 0.5 * f));
    vec2 after = f * f * (0.5 * f - 0.5);
    vec2 inner = 1 - before - after;
    vec2 middle = centre + f * (0.5 + f * (2 - 1.5 * f)) / inner;

    vec2 taps[] = {middle, vec2(centre.x - 1, middle.y), vec2(centre.x + 2, middle.y), vec2(middle.x, centre.y - 1),
                   vec2(middle.x, centre.y + 2)};
    float weights[] = {inner.x * inner.y, before.x * inner.y, after.x * inner.y, inner.x * before.y, inner.x * after.y};
    vec4 sum = vec4(0);
    float total = 0;
    [[unroll]] for (int i = 0; i < 5; i++)
    {
        sum += sample_clamped(source, taps[i] / size, 0) * weights[i];
        total += weights[i];
    }
    return sum / total;
}

vec4 hold_within_traced(vec4 value, ivec2 nearest, uint layer)
{
    vec4 least = vec4(LARGEST_HALF), greatest = vec4(0);
    [[unroll]] for (int i = 0; i < 9; i++)
    {
        ivec2 texel = clamp(nearest + ivec2(i % 3, i / 3) - 1, ivec2(0), ivec2(params.size) - 1);
        vec4 own = texelFetch(textures[params.traced], ivec3(texel, layer), 0);
        least = min(least, own);
        greatest = max(greatest, own);
    }
    return clamp(value, least, greatest);
}

void main()
{
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 size = 2 * params.size;
    if (any(greaterThanEqual(texel, size)))
        return;

    gpu_view view = params.views.at[gl_WorkGroupID.z];
    cloud_history history = params.histories.at[gl_WorkGroupID.z];
    uint layer = 2 * gl_WorkGroupID.z;
    float texel_px = params.stride_px / 2;
    vec2 position_px = (texel + 0.5) * texel_px;
    vec2 traced_place = (position_px - params.first_px) / params.stride_px;
    vec4 light = sample_clamped(params.traced, (traced_place + 0.5) / params.size, layer);
    vec4 spans = sample_clamped(params.traced, (traced_place + 0.5) / params.size, layer + 1);

    // Nothing is kept where there is no cloud within two traced texels.
    vec2 other_uv = (round(traced_place) + 0.5) / params.size;
    float near_opacity = light.a;
    [[unroll]] for (int i = 0; i < 4; i++) near_opacity +=
        sample_clamped(params.traced, other_uv + (vec2(i % 2, i / 2) - 0.5) / params.size, layer).a;

    if (near_opacity > 0 && history.last != NO_IMAGE) {
        const float usual_m = 5000;
        air_ray way = air_ray_of_pixel(view, position_px, 0);
        vec3 position = way.origin + way.direction * (light.a > 1e-3 ? 1000 * spans.x / light.a : usual_m);
        vec2 moved =
            velocity_px(project(view.clip_from_eye, position),
                        project(view.last_clip_from_eye, position - vec3(history.blown_m.x, 0, history.blown_m.y))) /
            texel_px;
        vec2 place = texel + 0.5 - moved;
        if (all(greaterThan(place, vec2(0))) && all(lessThan(place, size))) {
            ivec2 nearest = ivec2(round(traced_place));
            float renewed = distance(traced_place, nearest) < 0.1 ? 0.2 : 0.02;
            light = mix(hold_within_traced(sample_sharply(history.last, place, size), nearest, layer), light, renewed);
            spans = mix(hold_within_traced(sample_clamped(history.last, place / size, 1), nearest, layer + 1), spans,
                        renewed);
        }
    }
    imageStore(images[history.result], ivec3(texel, 0), light);
    imageStore(images[history.result], ivec3(texel, 1), spans);
}
