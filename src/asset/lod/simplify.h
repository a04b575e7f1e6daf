// Simplifies one piece.
#pragma once

#include "asset/lod/coverage.h"
#include "asset/lod/piece.h"

// What the mesh covered when it first fitted in one piece.
typedef struct mesh_outline {
    coverage_views views;
    coverage seen;
    float unit; // Of its lengths; 0 until it is measured.
} mesh_outline;

typedef struct simplify_request {
    uint32_t triangle_count;
    float error;           // That the piece has already, in the mesh's units.
    mesh_outline *outline; // NULL unless the piece is all of the mesh.
} simplify_request;

// Gets as near to the count as it can, and gives the result's error, which is above the request's. False when memory
// runs out.
bool piece_simplify(piece *work, const simplify_request *request, float *error);
