// The insides of models: their nodes, lights, cameras, materials and variants. docs/scene.md is the guide.
//
// Nodes, lights, cameras and materials are numbered as in ql_model_info. A reload may number them anew. Given a stale
// id or a bad value, a call changes nothing, and leaves a fault for ql_renderer_check.
#ifndef QIANLI_NODE_H
#define QIANLI_NODE_H

#include <qianli/model.h>
#include <qianli/object.h>

#ifdef __cplusplus
extern "C" {
#endif

// The first of that name in the model's scene; or QL_NO_NODE, which is no fault.
QL_API uint32_t ql_model_find_node(ql_renderer *renderer, ql_model model, const char *name);
QL_API uint32_t ql_object_find_node(ql_world *world, ql_object object, const char *name);

// The model owns it, and all its objects share it. The second gives the zero id if none has that name.
QL_API ql_material ql_model_material(ql_renderer *renderer, ql_model model, uint32_t index);
QL_API ql_material ql_model_find_material(ql_renderer *renderer, ql_model model, const char *name);

// From the node's parent, in this object alone. All that is under the node follows. NULL brings back the file's.
QL_API void ql_object_set_node_transform(ql_world *world, ql_object object, uint32_t node,
                                         const ql_transform *transform);
QL_API ql_transform ql_object_node_transform(ql_world *world, ql_object object, uint32_t node);

// Where the node is in the world now.
QL_API ql_transform ql_object_node_world_transform(ql_world *world, ql_object object, uint32_t node);

// As ql_object_set_hidden, for a node and all that is under it.
QL_API void ql_object_set_node_hidden(ql_world *world, ql_object object, uint32_t node, bool hidden);

// True also if one of the node's ancestors is hidden.
QL_API bool ql_object_is_node_hidden(ql_world *world, ql_object object, uint32_t node);

// As ql_object_set_parent, but the object moves and hides with one of the parent's nodes.
QL_API void ql_object_attach(ql_world *world, ql_object object, ql_object parent, uint32_t node, ql_keep keep);

// Dresses the object in one of its model's KHR_materials_variants. NULL brings back the default.
QL_API void ql_object_set_variant(ql_world *world, ql_object object, const char *name);

// The object owns it, until its model is reloaded. ql_light_update changes all but its position and direction.
QL_API ql_light ql_object_light(ql_world *world, ql_object object, uint32_t index);

// Where the camera is in the world now. A streamed object that plays a clip then stays loaded.
QL_API ql_camera ql_object_camera(ql_world *world, ql_object object, uint32_t index);

#ifdef __cplusplus
}
#endif

#endif
