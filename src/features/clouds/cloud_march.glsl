// Marches a ray through the clouds, and lights them.
#include "features/clouds/cloud_field.glsl"
#include "shading/open_air.glsl"

const float FARTHEST_CLOUD_M = 160000;

struct cloud_ray {
    vec3 origin, direction;
    float knee_m, reach_m; // The nearest and the farthest surface that it serves.
    float detail;
    vec2 random;
};

// As gpu_air_view.clouds has it.
struct cloud_texel {
    vec4 light, spans;
};

// The optical depth toward the light, from samples ever further apart.
float depth_to_light(gpu_clouds clouds, vec3 place, float random)
{
    const uint steps = 4;
    const float growth = 3.2;
    float span_m = clouds.layer.thickness_m / 50;
    float gone_m = 0;
    float depth = 0;
    for (uint i = 0; i < steps; i++) {
        vec3 sampled = place + clouds.toward_light * (gone_m + span_m * mix(0.3, 0.7, random));
        depth += span_m * cloud_extinction(clouds, sampled, cloud_depth(clouds, sampled, i < 2 ? 2 : 1));
        gone_m += span_m;
        span_m *= growth;
    }
    return depth;
}

// What does not change along a ray.
struct cloud_lighting {
    vec3 sky, ground;
    vec2 phases; // Of light that was scattered once, and a few times.
};

cloud_lighting open_cloud_lighting(gpu_clouds clouds, vec3 direction)
{
    float cosine = dot(direction, clouds.toward_light);
    vec3 ground = sky_table_texel(clouds.sky.backdrop, vec2(0.25, 0.9), 0) * (1 - 0.7 * clouds.layer.cover);

    // The more clouds there are, the more of their light is one another's, and not the blue sky's.
    vec3 sky = sky_table_texel(clouds.sky.backdrop, vec2(0.25, 0.22), 0);
    return cloud_lighting(
        mix(sky, vec3(luminance(sky)), 0.75 * square(clouds.layer.cover)), ground,
        vec2(mix(scatter_phase(cosine, 0.82), scatter_phase(cosine, -0.2), 0.4), scatter_phase(cosine, 0.45)));
}

// Most of a cloud's light has been scattered many times. That part fades slowly with depth, as diffusion has it, and is
// weak at the very edge, from which it escapes.
vec3 light_cloud(gpu_clouds clouds, cloud_lighting around, vec3 place, float depth, float random)
{
    float shade = depth_to_light(clouds, place, random);
    float height = saturate(place.y / clouds.layer.thickness_m);
    float diffused = (0.2 * exp(-0.2 * shade) + 0.06 / (1 + 0.07 * shade)) * mix(1, 0.75, exp(-shade));
    float direct = around.phases.x * exp(-shade) + 0.55 * around.phases.y * exp(-0.3 * shade);

    vec3 overhead = place + vec3(0, 0.1 * clouds.layer.thickness_m, 0);
    float open = 1 / (1 + 9 * max(cloud_depth(clouds, overhead, 1) + 0.03, 0));
    return mix(clouds.lux[0], clouds.lux[1], height) * (direct + diffused * mix(0.55, 1, open)) +
           around.sky * mix(0.3, 1.0, open) + around.ground * (0.35 * (1 - height));
}

// Where a ray is within the layer.
vec2 span_in_layer(gpu_clouds clouds, cloud_ray ray)
{
    vec2 sides_m = (vec2(0, clouds.layer.thickness_m) - ray.origin.y) / (ray.direction.y != 0 ? ray.direction.y : 1e-9);
    return vec2(max(min(sides_m.x, sides_m.y), 0), min(max(sides_m.x, sides_m.y), min(ray.reach_m, FARTHEST_CLOUD_M)));
}

cloud_texel march_clouds(gpu_clouds clouds, cloud_ray ray)
{
    const float least_passed = 0.02;
    vec2 span_m = span_in_layer(clouds, ray);
    if (span_m.x >= span_m.y)
        return cloud_texel(vec4(0), vec4(0));

    cloud_lighting around = open_cloud_lighting(clouds, ray.direction);
    float thickness_m = clouds.layer.thickness_m;
    float longest_leap =
        min(mix(0.08, 0.25, clouds.type) / (abs(ray.direction.y) + 1e-3), 1); // Clouds are flatter than wide.
    vec3 radiance = vec3(0);
    float passed = 1;
    float distance_sum = 0, knee_opacity = 0;
    vec2 hits_m = vec2(FAR_AWAY_M, 0);
    float gone_m = span_m.x;
    uint most_steps = uint(128 * ray.detail);
    for (uint i = 0; i < most_steps && gone_m < span_m.y && passed > least_passed; i++) {
        // Steps grow with distance, and toward the last so that the ray gets through.
        float step_m = (thickness_m / 90 + 0.005 * gone_m) * (1 + 6 * square(float(i) / most_steps)) / ray.detail;
        step_m = min(step_m, span_m.y - gone_m);
        vec3 place = ray.origin + ray.direction * (gone_m + step_m * ray.random.x);
        float depth = cloud_depth(clouds, place, gone_m < 5 * thickness_m ? 3 : 2);
        if (depth > 0) {
            float stopped = passed * opacity_of(cloud_extinction(clouds, place, depth) * step_m);
            radiance += stopped * light_cloud(clouds, around, place, depth, fract(ray.random.y + 0.618 * i));
            distance_sum += stopped * (gone_m + step_m / 2);
            knee_opacity += stopped * saturate((ray.knee_m - gone_m) / step_m);
            hits_m = vec2(min(hits_m.x, gone_m), gone_m + step_m);
            passed -= stopped;
        }

        // Far from any cloud, the depth says how far it is safe to leap.
        gone_m += max(step_m, min(-depth - 0.1, longest_leap) * mix(0.3, 0.7, ray.random.x) * thickness_m) + 1e-3;
    }

    float opacity = 1 - passed;
    float boost = passed > least_passed ? 1 / (1 - least_passed) : 1 / opacity;

    // The far ones melt away, as the Earth's curve would hide them.
    boost *= 1 - smoothstep(0.15, 0.9, distance_sum / max(opacity, 1e-6) / FARTHEST_CLOUD_M);
    float knee_m = min(max(ray.knee_m < hits_m.y ? ray.knee_m : 0, hits_m.x), hits_m.y);
    knee_opacity = ray.knee_m < hits_m.y ? knee_opacity : 0;
    return cloud_texel(vec4(radiance, opacity) * boost,
                       vec4(vec3(distance_sum, knee_m * opacity, hits_m.y * opacity) / 1000, knee_opacity) * boost);
}
