// Bounding volumes, and the pixels that they may cover.
#ifndef SHADING_VOLUME_GLSL
#define SHADING_VOLUME_GLSL

#include "shading/view.glsl"

const float VOLUME_ROUNDING = 1e-6; // Of a coordinate's size: several times what a few float operations can lose.

// The part of a sphere that lies in a box with the same centre. The box may be turned and sheared.
struct volume {
    vec3 centre;
    mat3 half_axes;
    float radius;
};

// Where a volume lies in a picture.
struct footprint {
    ivec4 pixels;  // The first and last whose centres it may cover.
    float nearest; // No depth in it is greater. 0 past an orthographic view's far plane.
};

volume sphere_volume(vec3 centre, float radius)
{
    return volume(centre, mat3(radius), radius);
}

volume box_volume(vec3 centre, vec3 half_size)
{
    return volume(centre, mat3(half_size.x, 0, 0, 0, half_size.y, 0, 0, 0, half_size.z), length(half_size));
}

// The most that a dot product with `direction` changes from the centre to any point of the volume.
float volume_reach(volume bounds, vec3 direction)
{
    float by_box = dot(abs(direction * bounds.half_axes), vec3(1));
    float rounding = VOLUME_ROUNDING * dot(abs(direction), abs(bounds.centre) + bounds.radius);
    return min(by_box, bounds.radius * length(direction)) + rounding;
}

// The distances along a line between which it is in a box round the origin. Kay and Kajiya 1986.
vec2 box_span(vec3 start, vec3 direction, vec3 half_size)
{
    direction = mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20)));
    vec3 middle = -start / direction;
    vec3 reach = half_size / abs(direction);
    return vec2(largest(middle - reach), -largest(-middle - reach));
}

bool footprint_is_empty(footprint place)
{
    return place.pixels.x > place.pixels.z || place.pixels.y > place.pixels.w;
}

// `rows` take the volume's space to clip space.
footprint volume_footprint(volume bounds, vec4 rows[4], uvec2 size)
{
    const footprint nowhere = footprint(ivec4(0, 0, -1, -1), 0);
    const float snapping_px = 1.0 / 64;

    vec4 clip = project(rows, bounds.centre);
    vec4 beyond_near = rows[3] - rows[2];
    float inside_near = apply_row(beyond_near, bounds.centre);
    float near_reach = volume_reach(bounds, beyond_near.xyz);
    if (inside_near < -near_reach)
        return nowhere;

    // What crosses the near plane may be anywhere, unless it lies wholly to one side of the view.
    if (inside_near <= near_reach) {
        bool is_beside = false;
        [[unroll]] for (int side = 0; side < 4; side++)
        {
            vec4 plane = (size[side / 2] / 2 + 2) * rows[3] + (side % 2 == 0 ? 1 : -1) * rows[side / 2];
            is_beside = is_beside || apply_row(plane, bounds.centre) < -volume_reach(bounds, plane.xyz);
        }
        return is_beside ? nowhere : footprint(ivec4(0, 0, size - 1), 2);
    }

    // A point's offset from the centre's place is linear in the point, but for a division by its own w.
    float least_w = max(clip.w - volume_reach(bounds, rows[3].xyz), 1e-30);
    vec2 middle = clip.xy / clip.w;
    vec2 reach = vec2(volume_reach(bounds, rows[0].xyz - middle.x * rows[3].xyz),
                      volume_reach(bounds, rows[1].xyz - middle.y * rows[3].xyz));
    reach = reach / least_w + snapping_px;
    middle += vec2(size >> 1) - 0.5;

    float nearest = (clip.z + volume_reach(bounds, rows[2].xyz)) / least_w;
    vec4 pixels =
        vec4(clamp(ceil(middle - reach), vec2(0), vec2(size)), clamp(floor(middle + reach), vec2(-1), size - 1.0));
    return footprint(ivec4(pixels), max(nearest, 0));
}

#endif
