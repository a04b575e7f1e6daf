// The triangles of one level of a patch of terrain, and the cutting of holes in them.
#pragma once

#include "asset/terrain/earthwork.h"
#include "base/array.h"

typedef struct sheet_vertex {
    float3 position;
    float bare;
} sheet_vertex;

typedef struct sheet {
    ql_point centre; // That positions are measured from.
    float longest_edge_m;
    ARRAY(sheet_vertex) vertices;
    ARRAY(uint3) triangles;
} sheet;

// Splits triangles along the hole's outline, leaving no vertex on another's edge, and drops those inside. It is a
// hole_visitor for a sheet. False when memory runs out.
bool sheet_cut(const earthwork *hole, void *cut_sheet);
