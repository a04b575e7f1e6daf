// Copies of full-detail triangles, for a physics or navigation library.
#ifndef QIANLI_TRIANGLES_H
#define QIANLI_TRIANGLES_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

// Triangles that meet share their vertices. Front faces wind counter-clockwise. Their order is not the file's.
typedef struct ql_triangles {
    uint32_t vertex_count, triangle_count;
    ql_vec3 *positions;
    uint32_t *indices;   // Three for each triangle.
    uint32_t *materials; // One for each triangle: its index among the model's, or 0 in a mesh.
} ql_triangles;

// Those of a node and of all that is under it, in the node's own space; or, with QL_NO_NODE, all in the model's. The
// caller frees them. After a failure there are none.
QL_API bool ql_model_triangles(ql_renderer *renderer, ql_model model, uint32_t node, ql_triangles *triangles,
                               ql_error *error);
QL_API bool ql_mesh_triangles(ql_renderer *renderer, ql_mesh mesh, ql_triangles *triangles, ql_error *error);

// Accepts NULL.
QL_API void ql_triangles_free(ql_triangles *triangles);

#ifdef __cplusplus
}
#endif

#endif
