// The first include of every shader: extensions, bindless resources and parameters.
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require

#include "base/shared.h"
#include "gpu/bindless_shared.h"

// The graph's images are arrays with a layer for each view, or cubes. Materials' textures are plain.
layout(binding = BINDING_TEXTURES) uniform texture2D plain_textures[];
layout(binding = BINDING_TEXTURES) uniform texture2DArray textures[];
layout(binding = BINDING_TEXTURES) uniform utexture2DArray uint_textures[];
layout(binding = BINDING_TEXTURES) uniform textureCube cube_textures[];
layout(binding = BINDING_IMAGES) uniform writeonly image2DArray images[];
layout(binding = BINDING_IMAGES) uniform writeonly uimage2DArray uint_images[];
layout(binding = BINDING_IMAGES, r32ui) uniform uimage2DArray atomic_images[];
layout(binding = BINDING_SAMPLERS) uniform sampler samplers[];

// The pipeline's variant: bits whose meaning is the shader's own.
layout(constant_id = 0) const uint variant = 0;
layout(constant_id = 1) const bool is_cpu_device = false;
layout(constant_id = 2) const bool first_switch = false; // GPU_VARIANT_SWITCHES, which `variant` is without.
layout(constant_id = 3) const bool second_switch = false;

// clang-format off
#define PARAMETERS(type) layout(push_constant, scalar) uniform parameter_block { type params; }
// clang-format on

vec4 sample_clamped(gpu_texture source, vec2 uv, uint layer)
{
    return textureLod(sampler2DArray(textures[source], samplers[SAMPLER_CLAMP]), vec3(uv, layer), 0);
}

vec4 sample_cube(gpu_texture source, vec3 direction, float mip)
{
    return textureLod(samplerCube(cube_textures[source], samplers[SAMPLER_CLAMP]), direction, mip);
}
