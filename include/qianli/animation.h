// Animation: playing a model's clips on an object. docs/animation.md is the guide.
//
// Clips run on the world's clock. The calls of qianli/node.h read a playing object's joints, override them, and attach
// to them.
#ifndef QIANLI_ANIMATION_H
#define QIANLI_ANIMATION_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    QL_ANIMATION_LAYERS = 16,
    QL_MOST_CLIP_MARKS = 64,
};

// Text and arrays are copied.
typedef struct ql_play_desc {
    const char *clip; // Its name, or else its number. Default: the first.
    ql_model model;   // That has the clip, whose nodes are matched by name. Default: the object's own.
    uint32_t layer;   // Each lies over those before it.
    float fade_s;     // From what the layer was playing.
    float speed;      // Default 1. QL_NONE holds it still.
    bool reverse;
    float start_s;    // In the clip.
    bool once;        // It holds its last pose, and does not loop.
    float weight;     // From 0 to 1. Default 1.
    bool additive;    // It adds how far it is from its own first pose.
    const char *mask; // It moves only the node of this name, and those under it.

    // A node whose travel in x and z is taken out of the pose, for ql_object_take_root_motion.
    const char *root;

    const float *marks_s; // Times in the clip, which give events.
    uint32_t mark_count;
} ql_play_desc;

// If the layer is already playing that clip, this changes only its speed, direction and weight, so it may be called in
// every frame. A model that is still loading takes any name, and plays once it is there. NULL is the defaults.
QL_API void ql_object_play(ql_world *world, ql_object object, const ql_play_desc *desc);

// The layer fades to those under it, or to the model's rest.
QL_API void ql_object_stop(ql_world *world, ql_object object, uint32_t layer, float fade_s);

// The time in a layer's clip; or -1, if it plays none.
QL_API float ql_object_clip_time(ql_world *world, ql_object object, uint32_t layer);

// How far the clips' roots have travelled since the last call, in the world. The host moves the object by that, if it
// can.
QL_API ql_vec3 ql_object_take_root_motion(ql_world *world, ql_object object);

// Overrides the weight of one of a node's morph targets. NaN gives it back to the clips.
QL_API void ql_object_set_morph(ql_world *world, ql_object object, uint32_t node, uint32_t target, float weight);

// Blends joints as dual quaternions, so that a bent or twisted limb keeps its volume. By default they blend as glTF
// says.
QL_API void ql_object_keep_volume(ql_world *world, ql_object object, bool keeps);

#define QL_CLIP_END UINT32_MAX

typedef struct ql_clip_event {
    ql_object object;
    uint32_t layer;
    uint32_t mark; // Among the descriptor's; or QL_CLIP_END, each time that the clip ends.
} ql_clip_event;

// Gives the oldest event that the host has not heard; false if there is none. They arise when objects are posed, as by
// a frame. Only the newest 65,536 are kept.
QL_API bool ql_world_next_clip_event(ql_world *world, ql_clip_event *event);

#ifdef __cplusplus
}
#endif

#endif
