// Changes the library's meshes, materials and textures, and has every world that uses them follow.
#pragma once

#include "frame/state.h"

// After a failure the mesh is as it was.
bool edit_mesh(ql_renderer *renderer, uint32_t index, const asset_mesh *mesh, ql_error *error);

// The material's texture numbers are the library's.
void edit_material(ql_renderer *renderer, uint32_t index, const asset_material *material);

// Gives a material a user's shader and its inputs, or none. False when memory runs out.
bool edit_shading(ql_renderer *renderer, uint32_t index, const gpu_shader_inputs *inputs, bool has_new_text);

// After a change to a texture's texels; and to its sampler, if it is `resampled`.
void follow_texture(ql_renderer *renderer, uint32_t index, bool resampled);

// For streaming, which changes how much of a thing is there but not the thing. Both take over what they are given.
void swap_mesh(ql_renderer *renderer, uint32_t index, const made_mesh *made);
void swap_texture(ql_renderer *renderer, const library_model *model, uint32_t texture, gpu_bitmap *bitmap);
