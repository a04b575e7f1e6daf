// How much of a sun one mesh's distance field lets through. The nearest miss along a ray gives the penumbra: Wright
// 2015, "Dynamic Occlusion with Signed Distance Fields". These fields have no sign, so they serve open meshes too.
#include "asset/field_shared.h"
#include "shading/volume.glsl"

// An instance's field. Lengths in it are in its steps, from its first point.
struct placed_field {
    mat3 field_from_eye;
    vec3 centre; // In eye space.
    float radius_m;
    mesh_field_pointer field;
    float opacity;
};

struct sun_ray {
    vec3 start, toward;
    vec3 normal; // Of the surface that it leaves.
    float spread;
    float gap_m; // By which that surface may be off.
};

// A sheet between two points is half a step from both, so only a shell as thick as this has no holes.
const float FIELD_SHELL = 0.56;

// The distance and the haze.
vec2 field_point(mesh_field field, uint index)
{
    vec2 roots = unpackUnorm4x8(field.points.at[index / 2] >> index % 2 * 16).xy;
    return roots * roots;
}

vec2 field_at(mesh_field field, vec3 place)
{
    vec3 inside = clamp(place, vec3(0), vec3(field.size - 1));
    uvec3 cell = min(uvec3(inside), field.size - 2);
    vec3 blend = inside - cell;
    vec2 rows[4];
    [[unroll]] for (uint row = 0; row < 4; row++)
    {
        uint first = cell.x + field.size.x * (cell.y + row % 2 + field.size.y * (cell.z + row / 2));
        rows[row] = mix(field_point(field, first), field_point(field, first + 1), blend.x);
    }

    vec2 found = mix(mix(rows[0], rows[1], blend.y), mix(rows[2], rows[3], blend.y), blend.z);
    float outside = distance(place, inside);
    return vec2(found.x * FIELD_MOST_DISTANCE + outside, found.y * FIELD_MOST_HAZE * saturate(1 - outside));
}

float box_distance(vec3 point, vec3 half_size)
{
    return length(max(abs(point) - half_size, 0));
}

float field_light(placed_field placed, sun_ray ray)
{
    const float least_height = 0.85;  // Over the ray's own surface, at which the field is read.
    const float least_penumbra = 0.2; // It hides the grid.
    const float least_stride = 0.5;
    const float dark = 0.01;

    mesh_field field = placed.field.at[0];
    vec3 middle = vec3(field.size - 1) / 2;
    vec3 start = placed.field_from_eye * (ray.start + ray.gap_m * ray.normal - placed.centre);
    float steps_per_m = length(placed.field_from_eye * ray.toward);
    vec3 toward = placed.field_from_eye * ray.toward / steps_per_m;
    vec3 up = normalize(ray.normal * inverse(placed.field_from_eye));
    float rise = max(dot(toward, up), 0);

    // In a stretched field, the sun's cone is taken to be round, with a section of the right area.
    float spread = ray.spread * sqrt(abs(determinant(placed.field_from_eye)) / steps_per_m) / steps_per_m;
    float radius = length(field.half_size);
    float cone = spread * (length(start) + radius);
    vec2 span = box_span(start, toward, field.half_size + min(cone, radius) + 1);

    // The box is exact where the field is not: it trims the shell and the haze from a ray that misses it.
    vec2 in_box = box_span(start, toward, field.half_size);
    bool meets_box = max(in_box.x, 0) <= in_box.y;

    // A ray that starts inside a shell, as on a coarse hillside, is not stopped until it has come out.
    bool is_buried = box_distance(start, field.half_size) == 0;
    float widest_clearance = box_distance(start, field.half_size);
    float light = 1;
    float optical_depth = 0;
    for (float along = max(span.x, 0); along < span.y && light > dark && optical_depth < -log(dark);) {
        vec3 point = start + along * toward;
        float height = max(along * rise, least_height);
        vec2 found = field_at(field, middle + point + (height - along * rise) * up);
        float clearance = max(found.x - FIELD_SHELL, meets_box ? 0 : box_distance(point, field.half_size));
        is_buried = is_buried && found.x < FIELD_SHELL + least_penumbra;

        // The surface that the ray left, and any other that it only moves away from, must not count as a near miss.
        widest_clearance = max(widest_clearance, clearance);
        float penumbra = min(clamp(spread * along, least_penumbra, radius),
                             min(0.7 * (height - FIELD_SHELL), 0.5 * widest_clearance));
        if (!is_buried && penumbra > 0)
            light = min(light, clearance / penumbra);

        // The sweeps that made the field overstate a distance by up to an eighth.
        float stride = max(0.8 * clearance, least_stride);
        stride =
            field.has_haze != 0 && meets_box ? min(stride, max(box_distance(point, field.half_size + 1), 1)) : stride;
        optical_depth += meets_box ? found.y * stride : 0;
        along += stride;
    }

    // A caster that looks smaller than the sun hides only a part of it.
    float hidden = 1 - smoothstep(dark, 1, light) * saturate((exp(-optical_depth) - dark) / (1 - dark));
    return 1 - placed.opacity * hidden * saturate(square(radius / max(cone, radius)));
}
