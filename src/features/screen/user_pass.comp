#version 460
// The template of a user's full-screen pass. Names that start with `ql_` are public: docs/shaders.md describes them.
#include "gpu/prelude.glsl"

#include "features/screen/screen_shared.h"
#include "scene/shader_inputs.glsl"
#include "shading/view.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(screen_params);

struct ql_pixel {
    vec3 color;
    vec2 uv;
    vec2 size;
    vec3 eye;
    float white;
    float time_s;
};

vec3 ql_shade_pixel(ql_pixel pixel);

gpu_view own_view()
{
    return params.views.at[gl_WorkGroupID.z];
}

bool is_display()
{
    return (params.flags & SCREEN_IS_DISPLAY) != 0;
}

// What the picture's values have been multiplied by.
float stored_scale()
{
    return (params.flags & SCREEN_IS_EXPOSED) != 0 ? own_view().exposure.at[0].next : 1;
}

// The G-buffer is jittered, and a finished picture is not.
vec2 drawn_px(vec2 uv)
{
    gpu_view view = own_view();
    return is_display() ? view.axis_px + (uv - 0.5) * view.size : uv * view.size;
}

ivec3 drawn_texel(vec2 uv)
{
    return ivec3(clamp(ivec2(drawn_px(uv)), ivec2(0), ivec2(own_view().size) - 1), gl_WorkGroupID.z);
}

// The solid surface's word of the visibility buffer. The G-buffer holds no surface where that is zero.
uvec2 seen_at(vec2 uv)
{
    ivec3 texel = drawn_texel(uv);
    uvec2 size = own_view().size;
    return params.pixels.at[(texel.z * size.y + texel.y) * size.x + texel.x];
}

surface surface_at(vec2 uv)
{
    return gbuffer_unpack(texelFetch(uint_textures[params.normals], drawn_texel(uv), 0).xy,
                          texelFetch(uint_textures[params.material], drawn_texel(uv), 0).xy);
}

vec3 ql_color(vec2 uv)
{
    return sample_clamped(params.color, uv, gl_WorkGroupID.z).rgb / stored_scale();
}

float ql_depth(vec2 uv)
{
    float depth = texelFetch(textures[params.depth], drawn_texel(uv), 0).x;
    return depth > 0 ? distance_from_depth(own_view(), depth) : 0;
}

vec3 ql_position(vec2 uv)
{
    const float sky_m = 1e6;
    float depth_m = ql_depth(uv);
    ray sight = view_ray(own_view(), vec2(drawn_texel(uv).xy) + 0.5);
    return world_from_eye(own_view(), sight.origin + sight.direction * (depth_m != 0 ? depth_m : sky_m));
}

vec3 ql_normal(vec2 uv)
{
    return seen_at(uv).y != 0 ? surface_at(uv).normal : vec3(0);
}

vec3 ql_albedo(vec2 uv)
{
    return seen_at(uv).y != 0 ? surface_at(uv).albedo : vec3(0);
}

vec3 ql_reflectance(vec2 uv)
{
    return seen_at(uv).y != 0 ? surface_at(uv).reflectance : vec3(0);
}

float ql_roughness(vec2 uv)
{
    return seen_at(uv).y != 0 ? surface_at(uv).roughness : 0;
}

vec2 ql_velocity(vec2 uv)
{
    return texelFetch(textures[params.velocity], drawn_texel(uv), 0).xy / own_view().size;
}

uint ql_object(vec2 uv)
{
    uvec2 seen = seen_at(uv);
    if (seen.y == 0)
        return 0;
    return params.scene.instances.at[params.clusters.at[seen.x >> VISIBILITY_TRIANGLE_BITS].instance].object_number;
}

vec4 ql_sample(uint index, vec2 uv, vec2 uv_dx, vec2 uv_dy)
{
    return shader_texel(params.scene, shader_texture(index), varying_uv(uv, uv_dx, uv_dy));
}

vec4 ql_sample(uint index, vec2 uv)
{
    return ql_sample(index, uv, vec2(1.0 / params.size.x, 0), vec2(0, 1.0 / params.size.y));
}

void main()
{
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    bool writes_picture = (params.flags & SCREEN_WRITES_PICTURES) != 0;
    gpu_image result = writes_picture ? params.pictures.at[gl_WorkGroupID.z] : params.result;
    if (any(greaterThanEqual(texel.xy, params.size)))
        return;

    shader_inputs = params.inputs;
    vec4 stored = texelFetch(textures[params.color], texel, 0);
    vec3 color = ql_shade_pixel(ql_pixel(stored.rgb / stored_scale(), (vec2(texel.xy) + 0.5) / params.size,
                                         vec2(params.size), world_from_eye(own_view(), vec3(0)),
                                         is_display() ? 1 : 1 / own_view().exposure.at[0].next,
                                         params.scene.time_s.x + params.scene.time_s.y));

    float most = is_display() ? 1 : (params.flags & SCREEN_IS_EXPOSED) != 0 ? LARGEST_HALF : 1e30;
    imageStore(images[result], ivec3(texel.xy, writes_picture ? 0 : texel.z),
               vec4(sane(color * stored_scale(), most), stored.a));
}

#ifndef AS_TEMPLATE
vec3 ql_shade_pixel(ql_pixel pixel)
{
    return pixel.color;
}
#endif
