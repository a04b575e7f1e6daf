// The working copy of one group of clusters, on which it is simplified.
//
// Triangles are joined at points, which are positions. A wedge is a set of attributes at a point: there is one where
// the surface is smooth, and several on a hard edge or a seam. Lengths are in units that make the piece about 1 across,
// and every cost is a squared length.
#pragma once

#include "asset/cluster.h"
#include "base/arena.h"
#include "base/maths.h"

#define PIECE_NONE UINT32_MAX

// The mesh, as far as it has been simplified. A piece overwrites the vertices that it alone uses.
typedef struct lod_surface {
    surface *mesh;
    const mesh_material *material;
    uint32_t *point_ids; // For each vertex; those at one position have the same.
    bool *is_shared;     // For each point id: whether several groups use it.
} lod_surface;

// Where an edge joins two kinds, the later one stays in place.
typedef enum point_kind {
    POINT_INNER,
    POINT_SEAM,
    POINT_BORDER,
    POINT_LOCKED, // Another group uses it.
} point_kind;

typedef struct piece_point {
    float3 at;
    uint32_t first_corner; // Of a list that may still hold removed triangles.
    uint32_t merged_into;  // Itself, while it lives.
    uint32_t id;           // The surface's,
    float3 original;       // and so is this position, which is exact.
    uint32_t binding;      // To joints and morph targets, for the wedges that come to it.
    float lost_area;       // By the collapses that led to it.
    uint8_t kind;
    bool has_moved;
} piece_point;

enum {
    SHADING_VALUES = 8, // The normal and colour come first.
    MEASURED_VALUES = 12,
    WEDGE_VALUES = 16,
};

// What the mesh lacks is zero.
typedef union wedge_values {
    struct {
        float3 normal;
        float unused;
        float4 color;
        float2 uvs[2];
        float4 tangent;
    };
    float raw[WEDGE_VALUES];
} wedge_values;

typedef struct piece_wedge {
    wedge_values values;
    uint32_t vertex; // The surface's.
    bool is_locked;
} piece_wedge;

typedef struct piece_corner {
    uint32_t point, wedge;
    uint32_t next; // At the same point.
} piece_corner;

typedef struct piece {
    const lod_surface *source;
    arena memory;
    float3 origin; // In the mesh's units,
    float unit;    // and so is this.

    piece_point *points;
    piece_wedge *wedges;
    piece_corner *corners; // Three a triangle.
    bool *is_removed;      // For each triangle.
    uint32_t point_count, wedge_count, triangle_count;
    uint32_t locked_count; // Of points.
    uint32_t live_count;   // Of triangles.
} piece;

// False when memory runs out. Either way, the caller frees the piece's arena.
bool piece_load(piece *work, const lod_surface *source, const cluster *const *clusters, uint32_t cluster_count);

// Overwrites the surface's vertices, and returns the indices of the live triangles. NULL when memory runs out.
const uint32_t *piece_store(piece *work);

// The corner that is `steps` further round the same triangle.
static inline uint32_t corner_after(uint32_t corner, uint32_t steps)
{
    return corner - corner % 3 + (corner + steps) % 3;
}

static inline float3 corner_position(const piece *work, uint32_t corner)
{
    return work->points[work->corners[corner].point].at;
}

static inline wedge_values *corner_values(const piece *work, uint32_t corner)
{
    return &work->wedges[work->corners[corner].wedge].values;
}

// Along the triangle's normal, and twice as long as its area.
static inline float3 triangle_cross(const piece *work, uint32_t triangle)
{
    float3 first = corner_position(work, 3 * triangle);
    return glms_vec3_cross(glms_vec3_sub(corner_position(work, 3 * triangle + 1), first),
                           glms_vec3_sub(corner_position(work, 3 * triangle + 2), first));
}

// The first corner of a live triangle in a point's list, from `corner` on.
static inline uint32_t live_corner(const piece *work, uint32_t corner)
{
    while (corner != PIECE_NONE && work->is_removed[corner / 3])
        corner = work->corners[corner].next;
    return corner;
}

#define FOR_CORNERS_AT(corner, work, point)                                                               \
    for (uint32_t corner = live_corner(work, (work)->points[point].first_corner); (corner) != PIECE_NONE; \
         (corner) = live_corner(work, (work)->corners[corner].next))

// Unlike cglm's, it takes vectors of any length; zero stays zero.
static inline float3 unit_or_zero(float3 vector)
{
    float length = glms_vec3_norm(vector);
    return length > 0 ? glms_vec3_scale(vector, 1 / length) : vector;
}
