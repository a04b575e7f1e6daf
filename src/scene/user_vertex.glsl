// What a material's shader can read, and the call to its vertex function. Only templates include this.
// Names that start with `ql_` are public: docs/shaders.md describes them.
#include "scene/shader_inputs.glsl"

struct ql_vertex {
    vec3 mesh_position;
    vec3 mesh_normal;
    vec3 position;
    mat4x3 world_from_mesh;
    vec2 uv, uv2;
    vec4 vertex_color;
    float time_s;
};

vec3 ql_move_vertex(ql_vertex point);

const uint QL_BASE_COLOR_TEXTURE = SHADER_TEXTURES + SLOT_BASE_COLOR;
const uint QL_METALLIC_ROUGHNESS_TEXTURE = SHADER_TEXTURES + SLOT_METALLIC_ROUGHNESS;
const uint QL_NORMAL_TEXTURE = SHADER_TEXTURES + SLOT_NORMAL;
const uint QL_OCCLUSION_TEXTURE = SHADER_TEXTURES + SLOT_OCCLUSION;
const uint QL_EMISSION_TEXTURE = SHADER_TEXTURES + SLOT_EMISSION;

// What the user's functions are being called for.
gpu_scene shader_scene;
gpu_instance shader_instance;
mat2 shader_uv_gradients;

void shader_open(gpu_scene scene, gpu_instance instance)
{
    shader_scene = scene;
    shader_instance = instance;
    shader_inputs = material_shading(scene, instance.material);
}

vec4 ql_object_parameter(uint index)
{
    return object_parameter(shader_scene, shader_instance, min(index, OBJECT_PARAMETERS - 1));
}

vec4 ql_sample(uint index, vec2 uv, vec2 uv_dx, vec2 uv_dy)
{
    gpu_material_pointer material = SKIP(gpu_material, shader_scene.materials, shader_instance.material);
    gpu_texture_use use = shader_texture(index);
    if (index >= QL_BASE_COLOR_TEXTURE && index <= QL_EMISSION_TEXTURE &&
        material_has(material, index - SHADER_TEXTURES))
        use = material.at[0].maps[index - SHADER_TEXTURES];
    return shader_texel(shader_scene, use, varying_uv(uv, uv_dx, uv_dy));
}

vec4 ql_sample(uint index, vec2 uv)
{
    return ql_sample(index, uv, shader_uv_gradients[0], shader_uv_gradients[1]);
}

// An instance at one moment, in the world and not in a view, so that no camera's place changes what a shader is given.
struct shader_moment {
    mat4x3 world_from_mesh;
    float time_s;
};

shader_moment moment_of(gpu_placement placement, vec2 time_s)
{
    vec4 rows[3] = placement.cell_from_mesh;
    mat4x3 world_from_mesh = transpose(mat3x4(rows[0], rows[1], rows[2]));
    world_from_mesh[3] += vec3(placement.cell) * CELL_M;
    return shader_moment(world_from_mesh, time_s.x + time_s.y);
}

// What the mesh stores for a vertex.
struct vertex_values {
    vec3 position, normal;
    vec4 uvs, color;
};

vertex_values vertex_read(cluster source, uint vertex)
{
    return vertex_values(cluster_position(source, vertex),
                         cluster_has_normals(source) ? cluster_normal(source, vertex) : vec3(0),
                         vec4(cluster_uv(source, 0, vertex), cluster_uv(source, 1, vertex)),
                         cluster_has_colors(source) ? cluster_color(source, vertex) : vec4(1));
}

// Never longer than `reach`, which the bounds allow for.
vec3 shader_offset(vertex_values at, shader_moment moment, float reach)
{
    shader_uv_gradients = mat2(0);
    vec3 offset = ql_move_vertex(ql_vertex(at.position, at.normal, moment.world_from_mesh * vec4(at.position, 1),
                                           moment.world_from_mesh, at.uvs.xy, at.uvs.zw, at.color, moment.time_s));
    offset = mix(offset, vec3(0), notEqual(uvec3(isnan(offset)) | uvec3(isinf(offset)), uvec3(0)));
    return offset * min(reach / max(length(offset), 1e-20), 1);
}

vertex_values vertex_between(vertex_values a, vertex_values b, vertex_values c, vec3 weights)
{
    return vertex_values(mat3(a.position, b.position, c.position) * weights,
                         normalize_or(mat3(a.normal, b.normal, c.normal) * weights, vec3(0)),
                         mat3x4(a.uvs, b.uvs, c.uvs) * weights, mat3x4(a.color, b.color, c.color) * weights);
}

// The offset's derivative by the place in the mesh, within a triangle's plane. It is taken from central differences
// along two edges, so it is right whichever of its inputs the function goes by.
mat3 shader_offset_gradient(cluster source, uvec3 vertices, vec3 weights, shader_moment moment, float reach)
{
    const float span = 0.25; // Of an edge.
    vertex_values a = vertex_read(source, vertices.x);
    vertex_values b = vertex_read(source, vertices.y);
    vertex_values c = vertex_read(source, vertices.z);
    vec3 normal = cross(b.position - a.position, c.position - a.position);
    mat2x3 shares_from_step = mat2x3(cross(c.position - a.position, normal), cross(normal, b.position - a.position)) /
                              max(dot(normal, normal), 1e-37);

    mat3 gradient = mat3(0);
    [[unroll]] for (int edge = 0; edge < 2; edge++)
    {
        vec3 half_step = vec3(-1, 1 - edge, edge) * (span / 2);
        vec3 change = shader_offset(vertex_between(a, b, c, weights + half_step), moment, reach) -
                      shader_offset(vertex_between(a, b, c, weights - half_step), moment, reach);
        gradient += outerProduct(change / span, shares_from_step[edge]);
    }
    return gradient;
}
