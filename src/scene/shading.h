// Materials that have users' shaders, and those shaders in a frame.
#pragma once

#include "scene/library.h"

struct scene;
struct scene_frame;

// A shader whose materials are drawn in this frame.
typedef struct shown_shader {
    uint32_t index;
    const gpu_shader *resolve;
    uint32_t variant;
} shown_shader;

// All zero if the material has no shader.
static inline const gpu_shader_inputs *material_shading(const library *assets, uint32_t material)
{
    static const gpu_shader_inputs none;
    return material < assets->shading_table.count ? table_row(&assets->shading_table, material) : &none;
}

// Fills in what follows from the shader's present text: `instance_flags` and `padding`.
void shading_derive(const library *assets, gpu_shader_inputs *inputs);

// The table has the row. NULL takes the shader away. Unless the flags and the padding stay as they are, the material's
// instances are withdrawn.
void library_set_shading(library *assets, uint32_t material, const gpu_shader_inputs *inputs);

// Lists the shaders whose pipelines are ready, and returns the address of a word for each on the shelf: 1 if it is.
gpu_address scene_show_shaders(const struct scene *world, graph *frame, struct scene_frame *drawn);
