// Triangle meshes made from memory.
#ifndef QIANLI_MESH_H
#define QIANLI_MESH_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

// The arrays are copied. Front faces wind counter-clockwise.
typedef struct ql_mesh_desc {
    uint32_t vertex_count;
    const ql_vec3 *positions;
    const ql_vec3 *normals;  // Default: flat faces.
    const ql_vec4 *tangents; // Default: generated, if there are normals and UVs. w is the bitangent's sign.
    const ql_vec2 *uvs;      // 0, 0 is a texture's top left corner.
    const ql_rgba *colors;   // Multiplies the base colour.
    uint32_t index_count;
    const uint32_t *indices; // Default: every three vertices are a triangle.
    bool no_cache;           // For a mesh that will not be seen again, which would only crowd the cache.

    // The material that the mesh will be drawn with, or one with the same holes and sides. Give it for foliage, whose
    // distant levels of detail are fitted to what it leaves solid. It is not kept, and objects still name their own.
    ql_material material;

    // For a mesh that changes in every frame. It has no levels of detail, is never cached, and gets no tangents, so
    // that a normal map follows each triangle's UVs. It may be empty.
    bool dynamic;
} ql_mesh_desc;

// Returns the zero id on failure.
QL_API ql_mesh ql_mesh_create(ql_renderer *renderer, const ql_mesh_desc *desc, ql_error *error);

// Replaces all of the mesh, in every object that uses it. A dynamic one is quickest while its indices stay the same.
// After a failure the mesh is as it was.
QL_API bool ql_mesh_update(ql_renderer *renderer, ql_mesh mesh, const ql_mesh_desc *desc, ql_error *error);

// Ends the id. The mesh itself lives until the last object that uses it is gone.
QL_API void ql_mesh_destroy(ql_renderer *renderer, ql_mesh mesh);

#ifdef __cplusplus
}
#endif

#endif
