// Keeps normals on the outer side of their triangles.
#pragma once

#include "asset/lod/piece.h"

// For each corner, whether its normal faces the way that its triangle does. NULL when memory runs out.
const bool *facing_note(piece *work);

// Gives a wedge of its own, turned outward, to each corner that did so and no longer does. False when memory runs out.
bool facing_restore(piece *work, const bool *did_face);
