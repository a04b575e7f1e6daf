// Finds where a pixel's ray meets its triangle, and the attributes there with their exact screen-space derivatives.
// Burns and Hunt 2013, "The Visibility Buffer"; the derivatives are Igehy 1999, "Tracing Ray Differentials".
#include "scene/rich_material.glsl"
#include "scene/vertex.glsl"

struct hit {
    cluster source;
    posed_instance instance;
    uvec3 vertices;
    mat3 rest, now, last; // The triangle's corners.
    vec3 weights, weights_across, weights_down;
    mat3 weights_from_step;
    vec3 toward_eye;
    vec3 winding_normal; // Not of unit length.
    bool sees_winding_side;
    float distance_m;
};

// Fills in the triangle, and leaves the place on it.
hit hit_open(cluster source, posed_instance instance, uvec3 vertices)
{
    hit found;
    found.source = source;
    found.instance = instance;
    found.vertices = vertices;
    placed_vertex placed[3] = triangle_place(instance, source, vertices);
    found.rest = mat3(placed[0].rest, placed[1].rest, placed[2].rest);
    found.now = mat3(placed[0].now, placed[1].now, placed[2].now);
    found.last = mat3(placed[0].last, placed[1].last, placed[2].last);

    // Edges are scaled to about one, so that neither a tiny model nor a vast one leaves a float's range.
    float scale = 1 / max(largest(max(abs(found.now[1] - found.now[0]), abs(found.now[2] - found.now[0]))), 1e-30);
    vec3 first_edge = (found.now[1] - found.now[0]) * scale;
    vec3 second_edge = (found.now[2] - found.now[0]) * scale;
    vec3 normal = cross(first_edge, second_edge);
    found.winding_normal = normal;

    // Takes a step in the triangle's plane to the change in its corners' weights.
    vec3 toward_second = cross(second_edge, normal);
    vec3 toward_third = cross(normal, first_edge);
    found.weights_from_step = transpose(mat3(-toward_second - toward_third, toward_second, toward_third)) *
                              (scale / max(dot(normal, normal), 1e-30));
    return found;
}

hit find_hit(cluster source, posed_instance instance, uvec3 vertices, gpu_view view, vec2 position_px,
             float footprint_px)
{
    hit found = hit_open(source, instance, vertices);
    vec3 normal = found.winding_normal;
    mat3 weights_from_step = found.weights_from_step;

    ray sight = view_ray(view, position_px);
    float approach = dot(sight.direction, normal);
    found.sees_winding_side = approach < 0;
    approach = abs(approach) > 1e-20 ? approach : 1e-20;
    found.distance_m = dot(found.now[0] - sight.origin, normal) / approach;
    found.toward_eye = -normalize(sight.direction);

    // Corners were snapped for the rasteriser, so the ray can pass just outside the true triangle.
    vec3 position = sight.origin + sight.direction * found.distance_m;
    vec3 weights = clamp(vec3(1, 0, 0) + weights_from_step * (position - found.now[0]), 1e-20, 2);
    found.weights = weights / (weights.x + weights.y + weights.z);

    float step_m = view_spread(view, found.distance_m) / view.focal_px * footprint_px;
    found.weights_across =
        weights_from_step * (view.right - sight.direction * (dot(view.right, normal) / approach)) * step_m;
    found.weights_down =
        weights_from_step * (view.down - sight.direction * (dot(view.down, normal) / approach)) * step_m;
    return found;
}

// In id pictures: of its object, its node and its material.
uvec3 hit_numbers(hit found, gpu_instance instance, gpu_material_pointer material)
{
    uint node_number = found.instance.is_skinned ? found.instance.skin.node_number : instance.node_number;
    return uvec3(instance.object_number, (instance.placement.flags & INSTANCE_LAND) != 0 ? 1 : node_number,
                 material.at[0].number);
}

mat3x2 corner_uvs(hit found, uint set)
{
    return mat3x2(cluster_uv(found.source, set, found.vertices.x), cluster_uv(found.source, set, found.vertices.y),
                  cluster_uv(found.source, set, found.vertices.z));
}

// Relative to the first corner, so that large UVs do not swamp the derivatives.
varying_uv hit_uv(hit found, uint set)
{
    mat3x2 uvs = corner_uvs(found, set);
    mat2 edges = mat2(uvs[1] - uvs[0], uvs[2] - uvs[0]);
    return varying_uv(uvs[0] + edges * found.weights.yz, edges * found.weights_across.yz,
                      edges * found.weights_down.yz);
}

mat3x2 hit_uv_from_step(hit found, uint set)
{
    mat3x2 uvs = corner_uvs(found, set);
    return mat3x2(vec2(0), uvs[1] - uvs[0], uvs[2] - uvs[0]) * found.weights_from_step;
}

// The front face's tangent frame: the mesh's own, or else that of the triangle's UVs.
void hit_tangents(hit found, mat3x4 tangents, uint uv_set, mat3 jacobian, float mirror, inout surface_input point)
{
    vec3 along_u;
    float side;
    if (cluster_has_tangents(found.source)) {
        vec4 tangent = tangents * found.weights;
        along_u = jacobian * tangent.xyz;
        side = tangent.w;
    } else {
        mat3x2 uvs = corner_uvs(found, uv_set);
        mat2 edges = mat2(uvs[1] - uvs[0], uvs[2] - uvs[0]);
        side = -sign(determinant(edges)); // A normal map's up is toward smaller v.
        along_u = ((found.now[2] - found.now[0]) * edges[0].y - (found.now[1] - found.now[0]) * edges[1].y) * side;
    }
    point.tangent = normalize_or(along_u - point.normal * dot(along_u, point.normal), frame_around(point.normal)[0]);
    point.bitangent = cross(point.normal, point.tangent) * (side < 0 ? -mirror : mirror);
}

surface_input hit_attributes(hit found, uint instance_flags, gpu_material_pointer material, bool is_textured)
{
    surface_input point;
    uvec3 vertices = found.vertices;
    float mirror = (instance_flags & INSTANCE_MIRRORED) != 0 ? -1 : 1;
    point.face_normal = normalize_or(found.winding_normal, vec3(0, 1, 0)) * mirror;
    point.normal = point.face_normal;
    point.normal_spread = 0;
    point.toward_eye = found.toward_eye;

    mat3 jacobian = vertex_jacobian(found.instance, found.rest * found.weights);
#ifdef AS_TEMPLATE
    jacobian +=
        pose_linear(found.instance.now) *
        shader_offset_gradient(found.source, vertices, found.weights, found.instance.shaded_now, found.instance.reach);
#endif
    jacobian /= max(largest(abs(jacobian[0]) + abs(jacobian[1]) + abs(jacobian[2])), 1e-30);
    uint tangent_set = material.at[0].tangent_set;
#ifdef AS_TEMPLATE
    is_textured = true; // A user's function is given UVs and tangents, whatever the material needs.
    tangent_set = tangent_set == NO_TANGENTS ? 0 : tangent_set;
#endif
    bool needs_tangents = is_textured && tangent_set != NO_TANGENTS;
    mat3 normals = mat3(0);
    mat3x4 tangents = mat3x4(0);
    [[unroll]] for (int i = 0; i < 3; i++)
    {
        if (cluster_has_normals(found.source))
            normals[i] = cluster_normal(found.source, vertices[i]);
        if (needs_tangents && cluster_has_tangents(found.source))
            tangents[i] = cluster_tangent(found.source, vertices[i]);
    }
    if (found.instance.is_skinned)
        skin_directions(found.instance.skin, found.source, vertices, found.rest, normals, tangents);

    if (cluster_has_normals(found.source)) {
        mat3 cofactors =
            mat3(cross(jacobian[1], jacobian[2]), cross(jacobian[2], jacobian[0]), cross(jacobian[0], jacobian[1]));
        vec3 normal = cofactors * (normals * found.weights);
        vec3 across = cofactors * (normals * found.weights_across);
        vec3 down = cofactors * (normals * found.weights_down);
        point.normal = normalize_or(normal * mirror, point.face_normal);
        point.normal_spread = (dot(across, across) + dot(down, down)) / max(dot(normal, normal), 1e-30);

        // Toward an outline the normal turns fast, but one way only. Blur by all of that would leave a bright rim.
        point.normal_spread *= abs(dot(point.normal, point.toward_eye));
    }

    point.color = vec4(1);
    if (cluster_has_colors(found.source))
        point.color = mat3x4(cluster_color(found.source, vertices.x), cluster_color(found.source, vertices.y),
                             cluster_color(found.source, vertices.z)) *
                      found.weights;

    point.tangent = point.bitangent = vec3(0);
    if (is_textured) {
        point.uvs = varying_uv[](hit_uv(found, 0), hit_uv(found, 1));
        point.uv_from_step = mat3x2[](hit_uv_from_step(found, 0), hit_uv_from_step(found, 1));
        if (tangent_set != NO_TANGENTS)
            hit_tangents(found, tangents, tangent_set, jacobian, mirror, point);
    }

    // Only a double-sided surface shows its back; on any other, a ray that says so merely grazed it.
    bool sees_back = found.sees_winding_side != mirror > 0 && (instance_flags & INSTANCE_DOUBLE_SIDED) != 0;
    float side = sees_back ? -1 : 1;
    point.face_normal *= side;
    point.normal *= side;
    point.tangent *= side;
    point.bitangent *= side;
    return point;
}
