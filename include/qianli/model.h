// Models: glTF files, loaded once and placed any number of times.
#ifndef QIANLI_MODEL_H
#define QIANLI_MODEL_H

#include <qianli/light.h>
#include <qianli/renderer.h>
#include <qianli/view.h>

#ifdef __cplusplus
extern "C" {
#endif

// Loads a .gltf, .glb or .qlpack file's default scene. Returns the zero id on failure. What the file asks for and does
// not get is logged as a warning, and listed in its ql_model_info. qianli/loading.h has more ways to load.
QL_API ql_model ql_model_load(ql_renderer *renderer, const char *path, ql_error *error);

// The same from the bytes of a .glb or .gltf file, which are not kept. It can refer to no other file, and cannot be
// reloaded, or saved in a world file.
QL_API ql_model ql_model_create(ql_renderer *renderer, const void *bytes, size_t size, ql_error *error);

// Ends the id. The model itself lives until the last object that uses it is gone.
QL_API void ql_model_destroy(ql_renderer *renderer, ql_model model);

// Below, an absent name is "". `extras` are the file's own, as JSON text, and "" if it has none.
typedef struct ql_model_node {
    const char *name;
    const char *extras, *mesh_extras;
    uint32_t parent;  // Or QL_NO_NODE.
    bool is_in_scene; // Otherwise it is not drawn, and has no transforms.
    bool has_mesh;
    ql_transform transform;       // From its parent,
    ql_transform model_transform; // and in the model's space.
} ql_model_node;

typedef struct ql_model_light {
    const char *name;
    uint32_t node;
    ql_light_desc light; // In the model's space.
} ql_model_light;

typedef struct ql_model_material_info {
    const char *name, *extras;
} ql_model_material_info;

typedef struct ql_model_camera {
    const char *name;      // The camera's; "" if it has none.
    const char *node_name; // That of the node which holds it.
    ql_camera camera;      // In the model's space.
    uint32_t node;
} ql_model_camera;

typedef struct ql_model_portal {
    const char *name; // Its node's, for ql_object_portal.
    bool closed;      // At first.
} ql_model_portal;

typedef struct ql_model_clip {
    const char *name;
    float duration_s;
} ql_model_clip;

typedef struct ql_model_info {
    uint32_t node_count;
    uint32_t mesh_count;     // Distinct primitives.
    uint32_t instance_count; // Placements of them.
    uint32_t material_count;
    uint32_t texture_count;
    uint32_t light_count;
    uint32_t cluster_count;
    uint64_t triangle_count;        // In the distinct primitives.
    uint64_t placed_triangle_count; // In all placements.
    uint64_t geometry_bytes, texture_bytes;
    ql_bounds bounds;
    uint32_t camera_count;
    const ql_model_camera *cameras;
    uint32_t extension_count;
    const char *const *extensions; // Those that the file says it uses.
    uint32_t warning_count;
    const char *const *warnings;
    uint32_t cell_count, portal_count;
    const ql_model_portal *portals;
    const ql_model_node *nodes;              // In the file's order,
    const ql_model_material_info *materials; // as these are. One more is last, if a primitive has none.
    const ql_model_light *lights;            // Those that give no light are left out.
    uint32_t variant_count;
    const char *const *variants; // The names of its KHR_materials_variants.
    const char *extras;          // The scene's.
    uint32_t clip_count;
    const ql_model_clip *clips; // Its animations.

    // Above 0, all its emission is too dim to see under its sun, or the default one. An `emission_scale` of this would
    // show it.
    float wanted_emission_scale;
} ql_model_info;

// Owned by the model. NULL for a stale id.
QL_API const ql_model_info *ql_model_describe(ql_renderer *renderer, ql_model model);

// Reads and checks a file as ql_model_load does, with no renderer or device. NULL on failure. The caller frees it.
// `desc`, which may be NULL, gives the cache and the progress function; textures are compressed only if it says ON.
QL_API ql_model_info *ql_model_inspect(const char *path, const ql_renderer_desc *desc, ql_error *error);
QL_API void ql_model_info_free(ql_model_info *info);

#ifdef __cplusplus
}
#endif

#endif
