// What a material's alpha mask leaves of a triangle, and turning small cut-out cards solid.
#pragma once

#include "asset/lod/coverage.h"
#include "asset/lod/piece.h"

// The weights of a triangle's corners for a sample. Any run of numbers is spread evenly over it.
float3 cutout_weights(uint32_t number);

// The mask's texel at one of the mesh's UVs, and its centre in the texture.
const uint8_t *cutout_texel(const mesh_material *material, float2 uv, float2 *centre);

// The smallest like triangle that holds what is solid of this one, and the share of it that is.
veil cutout_veil(const piece *work, uint32_t triangle, bool is_card);

// Gives every corner of these triangles the UV of one solid texel, whose colour is typical of them. Does nothing
// if they have no holes or no such texel.
void cutout_fill(piece *work, const uint32_t *triangles, uint32_t count);
