#version 460
// Gathers light at each point of the grid, with rays that go only as far as probes are too coarse for.
#include "gpu/prelude.glsl"

#include "features/gi/grid.glsl"

#include "features/gi/bounce.glsl"

const float REACH_IN_SPACINGS = 3;

vec3 layer_normal(gpu_view view, ivec3 pixel)
{
    uint seen = layer_at(view, pixel).x;
    visible_cluster visible = params.layer_clusters.at[seen >> VISIBILITY_TRIANGLE_BITS];
    cluster source = cluster_open(visible.data);
    uvec3 vertices = cluster_triangle(source, seen % CLUSTER_MAX_TRIANGLES);
    mat3 linear = placement_linear(params.rays.at[0].scene.instances.at[visible.instance].placement);
    vec3 corner = cluster_position(source, vertices.x);
    return cross(normalize(linear * (cluster_position(source, vertices.y) - corner)),
                 normalize(linear * (cluster_position(source, vertices.z) - corner)));
}

// The sky is weighed by how bright it is that way, beside its mean.
gathered_light weigh_ray(ray_light found, vec3 direction, vec3 normal, gpu_sky sky)
{
    const float least_cosine = 0.3;
    vec3 bounced = found.first + found.later;
    vec3 whole_sky = sky_ambient(sky, normal);
    vec3 own_sky = sky_along(sky, direction);
    float sky_weight = luminance(whole_sky) > 0 ? luminance(own_sky) / luminance(whole_sky) : 1;
    vec3 sideways = direction - normal * dot(direction, normal);
    return gathered_light(bounced + found.sky * (own_sky - whole_sky * sky_weight), found.sky * sky_weight,
                          luminance(bounced) * sideways / max(dot(direction, normal), least_cosine), sky_weight, 0, 0);
}

void main()
{
    uvec2 place = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(place, params.size)))
        return;

    gpu_view view = params.views.at[gl_WorkGroupID.z];
    ivec3 pixel = grid_pixel(view, place);
    uint index = grid_index(ivec2(place), params.size);
    bool keeps = gpu_address(params.result) != 0;
    float depth = depth_at(view, pixel);
    if (depth == 0) {
        if (keeps) {
            own_grid().points.at[index] = gather_point(vec3(0), 0);
            params.result.at[view_start() + index] = NO_LIGHT;
        }
        return;
    }

    vec3 position = view_position(view, vec2(pixel.xy) + 0.5, depth);
    vec3 toward_eye = -normalize(view_ray(view, vec2(pixel.xy) + 0.5).direction);
    vec3 normal =
        normalize_or(params.kind == GATHER_LAYER ? layer_normal(view, pixel) : solid_at(pixel).face_normal, toward_eye);
    normal = dot(normal, toward_eye) < 0 ? -normal : normal;

    // The way to the eye is known to be clear, which the normal's is not in a corner.
    const float rounding = 2e-5;
    float lift_m =
        min(params.lift_px * pixel_width_m(view, position), 0.01 * length(position)) + rounding * length(position);
    vec3 origin = position + (normal + toward_eye) * (lift_m / 2);

    bouncer path = bouncer_open(gl_WorkGroupID.z, 0);
    vec2 dither = pixel_dither(place, 0);
    uint seed = hash(hash(index) + path.round);
    gathered_light sum = NO_LIGHT;
    float alarm = 0;
    for (uint i = 0; i < params.ray_count; i++) {
        vec3 direction = cosine_direction(normal, fract(dither + r2_point(path.round * params.ray_count + i)));
        uint level = level_at(path.history, position, next_random(seed));
        float reach_m = REACH_IN_SPACINGS * path.history.at[0].levels[level].spacing_m;
        ray_light found =
            light_along(path, ray_query(origin, direction, reach_m, RAY_PASSES_GLASS, seed, normal), level, seed);
        light_add(sum, weigh_ray(found, direction, normal, path.light.sky), 1.0 / params.ray_count);
        alarm += found.alarm / params.ray_count;
    }

    if (keeps) {
        sum.open = openness_at(view, pixel);
        own_grid().points.at[index] = make_point(position, normal, alarm * MOST_DRIFT, 1);
        params.result.at[view_start() + index] = sum;
    }
}
