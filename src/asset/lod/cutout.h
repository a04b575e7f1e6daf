// What a material's alpha mask leaves of a triangle, and turning small cut-out cards solid.
#pragma once

#include "asset/lod/coverage.h"
#include "asset/lod/piece.h"

// The smallest like triangle that holds what is solid of this one, and the share of it that is.
veil cutout_veil(const piece *work, uint32_t triangle, bool is_card);

// Gives every corner of these triangles the UV of one solid texel, whose colour is typical of them. Does nothing
// if they have no holes or no such texel.
void cutout_fill(piece *work, const uint32_t *triangles, uint32_t count);
