// libdraco, for C.
#pragma once

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "asset/image.h"

// One attribute to take from a mesh.
typedef struct draco_request {
    uint32_t id;     // Its unique id.
    uint32_t width;  // Numbers in an element, from 1 to 4.
    bool normalized; // Whole numbers are shares of their type's largest.
    float *values;   // The answer, from memory_allocate: an element for each vertex.
} draco_request;

typedef struct draco_mesh {
    uint32_t vertex_count, triangle_count; // A point cloud has no triangles.
    uint32_t *indices;                     // From memory_allocate.
} draco_mesh;

// Reads only the counts that the data claims. Decoding adds vertices where attributes have seams.
bool draco_measure(byte_span bytes, draco_mesh *mesh, ql_error *error);

// The caller frees the indices and the values, even on failure.
bool draco_decode(byte_span bytes, draco_request *requests, uint32_t request_count, draco_mesh *mesh, ql_error *error);

#ifdef __cplusplus
}
#endif
