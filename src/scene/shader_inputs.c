// What users' shaders are given, and the references that it holds.
#include "scene/library.h"

#include <qianli/shader.h>

_Static_assert(SHADER_PARAMETERS == QL_SHADER_PARAMETERS && SHADER_TEXTURES == QL_SHADER_TEXTURES, "as in the API");

void shader_inputs_retain(library *assets, const gpu_shader_inputs *inputs)
{
    pool_retain(&assets->shelf.shaders, inputs->shader);
    for (uint32_t i = 0; i < SHADER_TEXTURES; i++)
        if (inputs->maps[i].x != NO_TEXTURE)
            pool_retain(&assets->textures, inputs->maps[i].x);
}

void shader_inputs_release(library *assets, const gpu_shader_inputs *inputs)
{
    shaders_release(&assets->shelf, inputs->shader);
    for (uint32_t i = 0; i < SHADER_TEXTURES; i++)
        if (inputs->maps[i].x != NO_TEXTURE)
            library_release_texture(assets, inputs->maps[i].x);
}
