// A mesh between its source and its clusters: checked, repaired, welded and on the position grid.
#pragma once

#include "asset/mesh.h"

#define SURFACE_MAX_COORDINATE 1e15f // Squared lengths must fit a float.

enum {
    SURFACE_MAX_VERTICES = 1 << 28,
    SURFACE_MAX_INDICES = 3 << 28,
};

// Owns its arrays. All but the positions and indices may be NULL. Some vertices may be unused.
typedef struct surface {
    uint32_t vertex_count;
    float3 *positions; // Multiples of `step`.
    float3 *normals;   // Unit.
    float4 *tangents;  // Unit, and w is 1 or -1; or all zero where surface_fill_tangents has yet to find one.
    float2 *uvs[2];
    float4 *colors;
    uint32_t *bindings;
    uint32_t index_count;
    uint32_t *indices;  // surface_prepare leaves no triangle degenerate.
    const float3 *past; // Borrowed: where a dynamic mesh's vertices were.
    float step;
    float3 min, max; // Of the vertices in use.
} surface;

// The caller frees the surface, whether or not this succeeds.
bool surface_prepare(const mesh_source *source, surface *mesh, ql_error *error);
void surface_free(surface *mesh);

// The same, but that the indices are left as they are: nothing is welded or dropped, and no tangents are generated.
bool surface_prepare_as_given(const mesh_source *source, surface *mesh, ql_error *error);

// The nearest position on the grid.
float3 surface_snap(const surface *mesh, float3 position);

// Appends a copy of each of these vertices. False when memory runs out.
bool surface_copy_vertices(surface *mesh, const uint32_t *originals, uint32_t count);

// Gives a tangent to every vertex in use that lacks one, and splits vertices where UVs mirror. The surface has normals
// and a tangent array. False when memory runs out.
bool surface_fill_tangents(surface *mesh, uint32_t uv_set);
