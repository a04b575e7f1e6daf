// What a material's alpha mask leaves of a triangle, and turning small cut-out cards solid.
#pragma once

#include "asset/lod/piece.h"

// The share of a triangle that is not cut out.
float cutout_opacity(const piece *work, uint32_t triangle, bool is_card);

// Gives every live corner of these triangles the UV of one solid texel, whose colour is typical of them. False, with
// nothing changed, if they have no holes or no such texel.
bool cutout_fill(piece *work, const uint32_t *triangles, uint32_t count);
