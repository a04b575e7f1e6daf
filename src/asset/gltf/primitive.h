// Primitives: checked on the reader's thread, then built in parallel.
#pragma once

#include "asset/gltf/bindings.h"
#include "asset/gltf/materials.h"

typedef enum gltf_mode {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_STRIP,
    MODE_FAN,
} gltf_mode;

typedef enum gltf_stream {
    STREAM_POSITIONS,
    STREAM_NORMALS,
    STREAM_TANGENTS,
    STREAM_UVS_0,
    STREAM_UVS_1,
    STREAM_COLORS,
    STREAM_INDICES,
    STREAM_COUNT,
} gltf_stream;

// Geometry to build. The file's primitives that would build the same share one.
typedef struct gltf_primitive {
    const json_t *object;
    const gltf_accessor *streams[STREAM_COUNT]; // NULL where absent, or of no use to the material.
    gltf_bindings bindings;
    struct gltf_draco *draco; // NULL unless it is compressed.
    gltf_mode mode;
    uint32_t tangent_uv_set; // NO_TANGENTS if its material needs none.
    uint32_t triangle_count;
    const asset_material *material; // The first that it is used with; the others cover as much.
    const gltf_image *mask;         // The image that cuts it out, or NULL.

    // What building it gives.
    asset_mesh mesh;
    alpha_range vertex_alpha;
    ql_error fault;
} gltf_primitive;

typedef struct gltf_piece {
    uint32_t primitive; // Among the reader's.
    uint32_t material;
    uint32_t variants; // As in model_part.
} gltf_piece;

// The pieces of one of the file's meshes that have triangles.
typedef struct gltf_mesh {
    gltf_piece *pieces; // NULL until it is used.
    uint32_t piece_count;
} gltf_mesh;

// Checks a mesh and asks for its primitives and materials, if that is not yet done.
const gltf_mesh *gltf_use_mesh(gltf_reader *reader, uint32_t index);

// The accessor whose count is that of its listed vertices.
const gltf_accessor *gltf_counted_stream(const gltf_primitive *primitive);

// Gives the reader the first fault that any primitive has kept.
void gltf_report_primitives(gltf_reader *reader);

// The work of building it.
import_item gltf_primitive_item(gltf_primitive *primitive);
