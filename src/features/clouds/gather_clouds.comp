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

// Nothing in it is multiplied by the opacity, so that each part can be bounded apart from that.
struct kept_cloud {
    float opacity;
    vec3 color;
    vec4 spans;
};

kept_cloud hold_within_traced(kept_cloud kept, ivec2 nearest, uint layer)
{
    kept_cloud least = kept_cloud(1, vec3(LARGEST_HALF), vec4(LARGEST_HALF));
    kept_cloud greatest = kept_cloud(0, vec3(0), vec4(0));
    [[unroll]] for (int i = 0; i < 9; i++)
    {
        ivec2 texel = clamp(nearest + ivec2(i % 3, i / 3) - 1, ivec2(0), ivec2(params.size) - 1);
        vec4 light = texelFetch(textures[params.traced], ivec3(texel, layer), 0);
        least.opacity = min(least.opacity, light.a);
        if (light.a > 0) {
            vec3 color = light.rgb / light.a;
            vec4 spans = texelFetch(textures[params.traced], ivec3(texel, layer + 1), 0) / light.a;
            least = kept_cloud(least.opacity, min(least.color, color), min(least.spans, spans));
            greatest =
                kept_cloud(max(greatest.opacity, light.a), max(greatest.color, color), max(greatest.spans, spans));
        }
    }
    return kept_cloud(clamp(kept.opacity, least.opacity, greatest.opacity),
                      min(max(kept.color, least.color), greatest.color),
                      min(max(kept.spans, least.spans), greatest.spans));
}

kept_cloud read_history(gpu_texture last, vec2 place, vec2 size)
{
    vec4 light = sample_sharply(last, place, size);
    float smooth_opacity = sample_clamped(last, place / size, 0).a;
    return kept_cloud(light.a, light.rgb / max(light.a, 1e-6),
                      sample_clamped(last, place / size, 1) / max(smooth_opacity, 1e-6));
}

vec2 motion_px(gpu_view view, vec3 position, vec3 blown)
{
    return velocity_px(project(view.clip_from_eye, position), project(view.last_clip_from_eye, position - blown));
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

    // Opacity, and that times the distance, of what was traced round about. Nothing is kept where that is clear.
    vec2 around = vec2(light.a, spans.x);
    for (int i = 0; i < 4 && light.a < 0.5; i++) {
        vec2 uv = (round(traced_place) + vec2(i % 2, i / 2)) / params.size;
        float opacity = sample_clamped(params.traced, uv, layer).a;
        around += opacity > 0 ? vec2(opacity, sample_clamped(params.traced, uv, layer + 1).x) : vec2(0);
    }

    if (around.x > 0 && history.last != NO_IMAGE) {
        air_ray way = air_ray_of_pixel(view, position_px, 0);
        vec3 blown = vec3(history.blown_m.x, 0, history.blown_m.y);
        vec3 position = way.origin + way.direction * (1000 * around.y / around.x);
        vec2 moved = motion_px(view, position, blown) / texel_px;
        vec2 place = texel + 0.5 - moved;
        if (all(greaterThan(place, vec2(0))) && all(lessThan(place, size))) {
            // A cloud is not all at one distance, so the faster its depths slide over one another, the less is kept.
            float sliding =
                distance(moved, motion_px(view, position + way.direction * length(position), blown) / texel_px);
            ivec2 nearest = ivec2(round(traced_place));
            float renewed = distance(traced_place, nearest) < 0.1 ? history.renewed : 0.005;
            renewed = mix(renewed, 1, min(0.25 * sliding, 0.7));
            kept_cloud kept = hold_within_traced(read_history(history.last, place, size), nearest, layer);
            light = mix(vec4(kept.color, 1) * kept.opacity, light, renewed);
            spans = mix(kept.spans * kept.opacity, spans, renewed);
        }
    }
    imageStore(images[history.result], ivec3(texel, 0), light);
    imageStore(images[history.result], ivec3(texel, 1), spans);
}
