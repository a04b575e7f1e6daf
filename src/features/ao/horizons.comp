#version 460
// Ambient occlusion from the horizons in two slices through each pixel: Jimenez et al., "Practical Real-Time Strategies
// for Accurate Indirect Occlusion" (2016). It stores how the open directions lean, and in alpha their share.
#include "gpu/prelude.glsl"

#include "features/ao/ao_shared.h"
#include "shading/gbuffer.glsl"
#include "shading/random.glsl"
#include "shading/view.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(ao_params);

const uint SLICES = 2;
const uint STEPS = 3;

struct centre {
    ivec3 pixel;
    vec3 position, normal, toward_eye;
    float radius_m, radius_px;
};

// The cosine, from the way to the eye, of the highest thing on one side. What lies in the surface's own plane counts
// for nothing.
float find_horizon(gpu_view view, centre at, vec2 direction, float phase, float lowest)
{
    const float least_rise = 0.08;
    float highest = lowest;
    [[unroll]] for (uint step = 0; step < STEPS; step++)
    {
        float along_px = 1 + (at.radius_px - 1) * square((step + phase) / STEPS);
        ivec2 pixel = clamp(at.pixel.xy + ivec2(round(direction * along_px)), ivec2(0), ivec2(view.size) - 1);
        float depth = texelFetch(textures[params.depth], ivec3(pixel, at.pixel.z), 0).x;
        vec3 apart = view_position(view, vec2(pixel) + 0.5, max(depth, 1e-20)) - at.position;
        float distance_m = length(apart) + 1e-20;
        float weight = dot(apart, at.normal) > least_rise * distance_m && depth > 0
                           ? saturate(3 - 2 * distance_m / at.radius_m)
                           : 0;
        highest = max(highest, mix(lowest, dot(apart, at.toward_eye) / distance_m, weight));
    }
    return highest;
}

// The cosine-weighted share of a slice from the eye's direction out to an angle. `tilt` is the normal's.
float open_arc(float angle, float tilt)
{
    return (cos(tilt) + 2 * angle * sin(tilt) - cos(2 * angle - tilt)) / 4;
}

vec4 find_openness(gpu_view view, centre at, vec2 random)
{
    vec4 lost = vec4(0);
    float whole = 0;
    for (uint slice = 0; slice < SLICES; slice++) {
        float turn = PI * (slice + random.x) / SLICES;
        vec2 direction = vec2(cos(turn), sin(turn));
        vec3 across = view.right * direction.x + view.down * direction.y;
        across = normalize(across - at.toward_eye * dot(across, at.toward_eye));
        vec2 in_slice = vec2(dot(at.normal, across), max(dot(at.normal, at.toward_eye), 1e-4));
        float tilt = atan(in_slice.x, in_slice.y);

        [[unroll]] for (int side = -1; side <= 1; side += 2)
        {
            float lowest = tilt + side * PI / 2;
            float cosine = find_horizon(view, at, direction * side, fract(random.y + 0.618 * slice), cos(lowest));
            float arc = length(in_slice) * open_arc(lowest, tilt);
            whole += arc;
            if (cosine > cos(lowest))
                lost += vec4(across * side, 1) * (arc - length(in_slice) * open_arc(side * acos(min(cosine, 1)), tilt));
        }
    }
    return vec4(-lost.xyz, whole - lost.w) / whole;
}

void main()
{
    uvec2 texel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(texel, params.size)))
        return;

    gpu_view view = params.views.at[gl_WorkGroupID.z];
    centre at;
    at.pixel = ivec3(texel * params.stride_px, gl_WorkGroupID.z);
    float depth = texelFetch(textures[params.depth], at.pixel, 0).x;
    vec4 open = vec4(0, 0, 0, 1);
    if (depth > 0) {
        at.position = view_position(view, vec2(at.pixel.xy) + 0.5, depth);
        at.toward_eye = -normalize(view_ray(view, vec2(at.pixel.xy) + 0.5).direction);
        at.normal = gbuffer_unpack(texelFetch(uint_textures[params.normals], at.pixel, 0).xy,
                                   texelFetch(uint_textures[params.material], at.pixel, 0).xy)
                        .face_normal;
        float pixel_m = view_spread(view, distance_from_depth(view, depth)) / view.focal_px;
        at.radius_px = min(params.radius_m / pixel_m, params.most_radius_px);
        at.radius_m = at.radius_px * pixel_m;

        // The pattern repeats over as many texels as are averaged afterwards.
        uint side = params.stride_px > 1 ? 4 : 2;
        if (at.radius_px > 1)
            open = find_openness(view, at, fract(pixel_dither(texel % side, 0) + r2_point(params.frame)));
    }

    // 127 is no lean.
    imageStore(images[params.result], ivec3(texel, at.pixel.z), vec4((open.xyz * 127 + 127) / 255, open.w));
}
