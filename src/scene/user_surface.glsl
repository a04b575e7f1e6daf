// The call to a material's surface function. Only templates include this.
// Names that start with `ql_` are public: docs/shaders.md describes them.

struct ql_surface {
    vec3 base_color;
    float alpha;
    vec3 normal;
    float roughness;
    float metallic;
    float occlusion;
    vec3 emission;

    vec3 position, position_dx, position_dy;
    vec3 mesh_position;
    mat4x3 world_from_mesh;
    vec3 vertex_normal, tangent, bitangent;
    vec3 toward_eye;
    vec2 uv, uv_dx, uv_dy;
    vec2 uv2;
    vec4 vertex_color;
    float time_s;
};

void ql_shade_surface(inout ql_surface point);

vec3 ql_normal_from_map(ql_surface point, vec4 texel, float scale)
{
    surface_input frame;
    frame.tangent = point.tangent;
    frame.bitangent = point.bitangent;
    frame.normal = point.vertex_normal;
    return bumped_normal(frame, texel, scale);
}

void shader_paint(hit found, surface_input point, vec4 vertex_color, inout material_values values)
{
    shader_moment moment = found.instance.shaded_now;
    vec3 from_origin = found.now * found.weights - pose_point(found.instance.now, vec3(0));
    mat2x3 edges = mat2x3(found.now[1] - found.now[0], found.now[2] - found.now[0]);
    varying_uv uv = point.uvs[0];
    ql_surface painted =
        ql_surface(values.base_color.rgb, values.base_color.a, values.normal, values.roughness, values.metallic,
                   values.occlusion, values.emission, moment.world_from_mesh[3] + from_origin,
                   edges * found.weights_across.yz, edges * found.weights_down.yz, found.rest * found.weights,
                   moment.world_from_mesh, point.normal, point.tangent, point.bitangent, point.toward_eye, uv.value,
                   uv.across, uv.down, point.uvs[1].value, vertex_color, moment.time_s);

    shader_uv_gradients = mat2(uv.across, uv.down);
    ql_shade_surface(painted);

    const float brightest = 1e11; // The G-buffer holds a little more.
    vec3 finish = sane(vec3(painted.roughness, painted.metallic, painted.occlusion), 1);
    values.base_color = vec4(sane(painted.base_color, 1), sane(vec3(painted.alpha), 1).x);
    values.normal = any(isinf(painted.normal)) ? point.normal : normalize_or(painted.normal, point.normal);
    values.roughness = finish.x;
    values.metallic = finish.y;
    values.occlusion = finish.z;
    values.emission = sane(painted.emission, brightest);
}
