// Objects: the models and meshes that are placed in a world. docs/scene.md is the guide.
//
// Given a stale id or a bad value, a call changes nothing, gives zero, and leaves a fault for ql_renderer_check.
#ifndef QIANLI_OBJECT_H
#define QIANLI_OBJECT_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    QL_OBJECT_PARAMETERS = 4
};

typedef struct ql_object_desc {
    ql_model model;       // A model, with its lights, cells and portals;
    ql_mesh mesh;         // or a mesh;
    bool empty;           // or nothing, to be a parent.
    ql_material material; // Default: the model's own, or plain light grey.
    ql_object parent;
    ql_transform transform; // From the parent.
    uint32_t layers;        // A mask, for views and casts. Default 1.
    ql_user user;
    bool hidden;
    bool no_shadow;       // Casts none.
    bool ignores_shadows; // Receives none.
} ql_object_desc;

// Returns the zero id on failure.
QL_API ql_object ql_object_create(ql_world *world, const ql_object_desc *desc);

// Its descendants go with it. Accepts the zero id.
QL_API void ql_object_destroy(ql_world *world, ql_object object);

// Whether the id is still good. This is no fault either way.
QL_API bool ql_object_exists(ql_world *world, ql_object object);

// The zero id unless it is a model.
QL_API ql_model ql_object_model(ql_world *world, ql_object object);

// Places.

// From its parent; or in the world, if it has none. Setting the transform that it already has costs next to nothing.
QL_API ql_transform ql_object_transform(ql_world *world, ql_object object);
QL_API void ql_object_set_transform(ql_world *world, ql_object object, const ql_transform *transform);
QL_API void ql_object_set_position(ql_world *world, ql_object object, ql_point position);

// In the world, whatever its parents are. A turned child of an unevenly scaled parent is drawn sheared, which a
// ql_transform cannot hold: these two then use the nearest rotation and scale.
QL_API ql_transform ql_object_world_transform(ql_world *world, ql_object object);
QL_API void ql_object_set_world_transform(ql_world *world, ql_object object, const ql_transform *transform);

// A box in the world round the object and its descendants, hidden or not.
QL_API ql_bounds ql_object_bounds(ql_world *world, ql_object object);

// Parents. A child moves, hides and ends with its parent, and takes nothing else from it.

typedef enum ql_keep {
    QL_KEEP_LOCAL, // Its transform stays, and now counts from the new parent.
    QL_KEEP_WORLD, // It stays where it is.
} ql_keep;

// The zero id is no parent. An object cannot be its own ancestor.
QL_API void ql_object_set_parent(ql_world *world, ql_object object, ql_object parent, ql_keep keep);

// Each gives the zero id where there is none. The newest child comes first.
QL_API ql_object ql_object_parent(ql_world *world, ql_object object);
QL_API ql_object ql_object_first_child(ql_world *world, ql_object object);
QL_API ql_object ql_object_next_sibling(ql_world *world, ql_object object);

// Looks.

// A hidden object is not drawn or hit, casts no shadow, and its lights, cells and portals are off; so are its
// descendants'. It is cheap to toggle, and when shown again has no motion blur from where it was.
QL_API void ql_object_set_hidden(ql_world *world, ql_object object, bool hidden);

// True also if an ancestor is hidden.
QL_API bool ql_object_is_hidden(ql_world *world, ql_object object);

// A view or a cast takes the objects that share a layer with it. Here 0 is no layer. Lights shine in every view.
QL_API void ql_object_set_layers(ql_world *world, ql_object object, uint32_t layers);
QL_API uint32_t ql_object_layers(ql_world *world, ql_object object);

// Replaces `no_shadow` and `ignores_shadows`. A part of a model that its file opts out stays so.
QL_API void ql_object_set_shadows(ql_world *world, ql_object object, bool casts, bool receives);

// For every part of it. The zero id brings back the default.
QL_API void ql_object_set_material(ql_world *world, ql_object object, ql_material material);

// Multiplies the base colour of its materials. It starts at 1, 1, 1, and here zero is black.
QL_API void ql_object_set_tint(ql_world *world, ql_object object, ql_rgb tint);
QL_API ql_rgb ql_object_tint(ql_world *world, ql_object object);

// Adds an even glow to its materials' own, in cd/m². A white wall in the sun is about 25,000. Unlit materials have
// none.
QL_API void ql_object_set_emission(ql_world *world, ql_object object, ql_rgb emission);
QL_API ql_rgb ql_object_emission(ql_world *world, ql_object object);

typedef struct ql_outline {
    ql_rgba color; // sRGB. All zero is white, and alpha 0 is 1.
    float width;   // In points. Default 2; at most 32.
    float hidden;  // How strongly it shows where something is in front of it, from 0 to 1. Default: not at all.
} ql_outline;

// A line round the object in every finished picture, until it is given NULL. Relatives that have the same outline share
// one line.
QL_API void ql_object_set_outline(ql_world *world, ql_object object, const ql_outline *outline);

// Values for custom shaders, which start at zero. `index` is below QL_OBJECT_PARAMETERS.
QL_API void ql_object_set_parameter(ql_world *world, ql_object object, uint32_t index, ql_vec4 value);
QL_API ql_vec4 ql_object_parameter(ql_world *world, ql_object object, uint32_t index);

// Names.

QL_API void ql_object_set_user(ql_world *world, ql_object object, ql_user user);
QL_API ql_user ql_object_user(ql_world *world, ql_object object);

// The object's value in QL_AOV_ID pictures, from 1 up; and the object that has such a value now, or the zero id.
QL_API uint32_t ql_object_number(ql_world *world, ql_object object);
QL_API ql_object ql_object_from_number(ql_world *world, uint32_t number);

// In bulk. Each array has `count` items.

// Makes all or none: a copy of `desc` at each of `transforms`. `objects` takes their ids, and may be NULL.
QL_API bool ql_objects_create(ql_world *world, const ql_object_desc *desc, const ql_transform *transforms,
                              uint32_t count, ql_object *objects);

// These three report a bad item and go on with the rest.
QL_API void ql_objects_set_transforms(ql_world *world, const ql_object *objects, const ql_transform *transforms,
                                      uint32_t count);
QL_API void ql_objects_set_positions(ql_world *world, const ql_object *objects, const ql_point *positions,
                                     uint32_t count);

// Parents and their children may be listed in any order.
QL_API void ql_objects_destroy(ql_world *world, const ql_object *objects, uint32_t count);

#ifdef __cplusplus
}
#endif

#endif
