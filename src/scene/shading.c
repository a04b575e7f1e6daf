// What users' shaders are given, and what they mean for their materials' instances.
#include "scene/scene.h"

#include <qianli/shader.h>

#include <string.h>

_Static_assert(SHADER_PARAMETERS == QL_SHADER_PARAMETERS && SHADER_TEXTURES == QL_SHADER_TEXTURES &&
                   MOST_SHADERS == QL_MOST_SHADERS,
               "as in the API");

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

// Holes that follow the time, moving vertices or a view's texture keep a shadow out of the cache.
void shading_derive(const library *assets, gpu_shader_inputs *inputs)
{
    uint32_t traits = shader_traits(&assets->shelf, inputs->shader);
    bool may_change = traits & (SHADER_READS_TIME | SHADER_MOVES);
    for (uint32_t i = 0; i < SHADER_TEXTURES; i++)
        may_change |= inputs->maps[i].x != NO_TEXTURE &&
                      ((const library_texture *)pool_at(&assets->textures, inputs->maps[i].x))->is_drawn;

    inputs->padding = traits & SHADER_MOVES ? inputs->reach : 0;
    inputs->instance_flags = INSTANCE_SHADED;
    if (traits & SHADER_MOVES)
        inputs->instance_flags |= INSTANCE_USER_RASTER | PROGRAM_DEFORMED;
    if (traits & SHADER_CUTS)
        inputs->instance_flags |=
            INSTANCE_USER_RASTER | PROGRAM_MASKED | (may_change ? PROGRAM_DEFORMED | INSTANCE_ALWAYS_STIRS : 0);
}

void library_set_shading(library *assets, uint32_t material, const gpu_shader_inputs *inputs)
{
    gpu_shader_inputs old = *material_shading(assets, material);
    if (!inputs && old.instance_flags == 0)
        return;

    *(gpu_shader_inputs *)table_edit(&assets->shading_table, material) = inputs ? *inputs : (gpu_shader_inputs){0};
    if (inputs)
        shader_inputs_retain(assets, inputs);
    if (old.instance_flags != 0)
        shader_inputs_release(assets, &old);
}

gpu_address scene_show_shaders(const scene *world, graph *frame, scene_frame *drawn)
{
    if (world->lacks_memory)
        graph_fail(frame, QL_ERROR_MEMORY, "memory ran out while the world was changed; make the world again");
    if (world->census.shaded == 0 || world->lacks_memory)
        return 0;

    const shader_shelf *shelf = &world->assets->shelf;
    uint32_t count = world->shaded.count;
    uint32_t *are_shown;
    gpu_address address = graph_constants_mapped(frame, count * sizeof *are_shown, (void **)&are_shown);
    shown_shader *shown = graph_scratch(frame, count, sizeof *shown);
    for (uint32_t index = 0; are_shown && shown && index < count; index++) {
        const scene_census *census = &world->shaded.items[index].all;
        uint32_t variant = costliest_program(census, MATERIAL_RICH) | land_programs(census) | surface_variant(world);
        const gpu_shader *resolve =
            census->total > 0 ? shader_use_any(frame, shelf, index, shelf->surface_template, &variant) : NULL;
        are_shown[index] = resolve != NULL;
        if (resolve)
            shown[drawn->shader_count++] = (shown_shader){index, resolve, variant};
    }
    drawn->shaders = shown;
    return address;
}
