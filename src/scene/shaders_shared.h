// What a user's shader is given by its material or its pass.
#ifndef SCENE_SHADERS_SHARED_H
#define SCENE_SHADERS_SHARED_H

#include "base/shared.h"

#define MOST_SHADERS 1024u
#define SHADER_PARAMETERS 8u
#define SHADER_TEXTURES 4u
#define NO_TEXTURE (~0u)

GPU_STRUCT(gpu_shader_inputs)
{
    float4 parameters[SHADER_PARAMETERS];
    uint2 maps[SHADER_TEXTURES]; // An entry in the table of textures, or NO_TEXTURE; and a sampler.
    uint shader;                 // Its index on the shelf.

    // The rest is a material's.
    uint instance_flags; // That it adds to the material's own. Zero if there is no shader.
    float reach;
    float padding; // `reach` if the shader moves vertices, and otherwise zero.
    float2 bend;   // As wave_bend gives it.
    uint2 unused;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_shader_inputs, 16);

#endif
