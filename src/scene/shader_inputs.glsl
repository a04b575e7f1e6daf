// What every user's shader can read. Names that start with `ql_` are public: docs/shaders.md describes them.
#ifndef SCENE_SHADER_INPUTS_GLSL
#define SCENE_SHADER_INPUTS_GLSL

#include "scene/material.glsl"
#include "scene/shaders_shared.h"

// Set before a user's function is called.
gpu_shader_inputs_pointer shader_inputs;

vec4 ql_parameter(uint index)
{
    return shader_inputs.at[0].parameters[min(index, SHADER_PARAMETERS - 1)];
}

// Its entry is NO_TEXTURE if there is none.
gpu_texture_use shader_texture(uint index)
{
    uvec2 map = index < SHADER_TEXTURES ? shader_inputs.at[0].maps[index] : uvec2(NO_TEXTURE, 0);
    return gpu_texture_use(vec3(1, 0, 0), map.x, vec3(0, 1, 0), map.y << 1);
}

vec4 shader_texel(gpu_scene scene, gpu_texture_use use, varying_uv uv)
{
    return use.entry == NO_TEXTURE ? vec4(1) : texel_at(scene, use, transform_uv(use, uv));
}

// A shader's mistake must not spread through history, bloom and the meter.
vec3 sane(vec3 value, float most)
{
    return mix(clamp(value, 0, most), vec3(0), isnan(value));
}

#endif
