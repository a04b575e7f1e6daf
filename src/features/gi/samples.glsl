// Where each sample's ray starts, and which way it goes.
#include "features/gi/grid.glsl"
#include "features/gi/probes.glsl"
#include "scene/rays/rays.glsl"

const float REACH_IN_SPACINGS = 3;

struct sample_start {
    ray_query ray;  // With no reach if there is no sample.
    uint own_probe; // Or NO_PROBE, on the grid.
    uint level;
};

sample_start no_start()
{
    return sample_start(ray_query(vec3(0), vec3(0, 1, 0), 0, RAY_PASSES_GLASS, 0, vec3(0)), NO_PROBE, 0);
}

sample_start start_at_probe(uint group, uint texel)
{
    gi_view_pointer history = own_history();
    uint slot = history.at[0].chosen.at[group];
    if (slot == NO_PROBE)
        return no_start();

    uint key = history.at[0].keys.at[slot] & ~KEY_IS_READY;
    uint seed = hash(hash(key) + texel);
    vec2 within =
        fract(vec2(next_random(seed), next_random(seed)) + r2_point(history.at[0].states.at[slot].update_count));
    return sample_start(ray_query(key_position(history, key), probe_direction(texel, within), ENDLESS_M,
                                  RAY_PASSES_GLASS, seed + round_number(), vec3(0)),
                        slot, key_level(key));
}

vec3 layer_normal(gpu_view view, ivec3 pixel)
{
    uint seen = layer_at(view, pixel).x;
    visible_cluster visible = ROUND.layer_clusters.at[seen >> VISIBILITY_TRIANGLE_BITS];
    cluster source = cluster_open(visible.data);
    uvec3 vertices = cluster_triangle(source, seen % CLUSTER_MAX_TRIANGLES);
    mat3 linear = placement_linear(ROUND.rays.at[0].scene.instances.at[visible.instance].placement);
    vec3 corner = cluster_position(source, vertices.x);
    return cross(normalize(linear * (cluster_position(source, vertices.y) - corner)),
                 normalize(linear * (cluster_position(source, vertices.z) - corner)));
}

// The first ray of a point also writes the point down.
sample_start start_at_point(uvec2 place, uint kind, uint ray_number)
{
    gpu_view view = ROUND.views.at[gl_WorkGroupID.z];
    if (any(greaterThanEqual(place, ROUND.size)))
        return no_start();

    ivec3 pixel = grid_pixel(view, place);
    uint index = grid_index(ivec2(place), ROUND.size);
    float depth = depth_at(view, pixel, kind);
    vec3 position = view_position(view, vec2(pixel.xy) + 0.5, max(depth, 1e-20));
    vec3 toward_eye = -normalize(view_ray(view, vec2(pixel.xy) + 0.5).direction);
    vec3 normal = toward_eye;
    if (depth > 0)
        normal =
            normalize_or(kind == GATHER_LAYER ? layer_normal(view, pixel) : solid_at(pixel).face_normal, toward_eye);
    normal = dot(normal, toward_eye) < 0 ? -normal : normal;

    if (ROUND.keeps_points != 0 && ray_number == 0)
        own_history().at[0].now[kind].points.at[index] =
            make_point(depth > 0 ? position : vec3(0), normal, 0, float(depth > 0));
    if (depth == 0)
        return no_start();

    // The way to the eye is known to be clear, which the normal's is not in a corner.
    const float rounding = 2e-5;
    float lift_m =
        min(ROUND.lift_px * pixel_width_m(view, position), 0.01 * length(position)) + rounding * length(position);
    uint number = round_number() * ROUND.ray_count + ray_number;
    uint seed = hash(hash(index) + number);
    vec3 direction = cosine_direction(normal, fract(pixel_dither(place, 0) + r2_point(number)));
    uint level = level_at(own_history(), position, next_random(seed));
    return sample_start(ray_query(position + (normal + toward_eye) * (lift_m / 2), direction, ENDLESS_M,
                                  RAY_PASSES_GLASS, seed, normal),
                        NO_PROBE, level);
}

sample_start start_sample(uint group)
{
    uint probe_groups = own_history().at[0].group_count;
    if (group < probe_groups)
        return start_at_probe(group, gl_LocalInvocationIndex);

    uint across = tiles_along(ROUND.size.x);
    uint tiles = across * tiles_along(ROUND.size.y);
    uint tile = (group - probe_groups) % tiles;
    uint turn = (group - probe_groups) / tiles;
    return start_at_point(uvec2(tile % across, tile / across) * GATHER_GROUP_SIDE + gl_LocalInvocationID.xy,
                          turn / ROUND.ray_count, turn % ROUND.ray_count);
}
