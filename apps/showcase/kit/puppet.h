// Skinned and animated models: a sketch, a skeleton and clips, handed to the renderer as a .glb in memory.
#ifndef SHOWCASE_KIT_PUPPET_H
#define SHOWCASE_KIT_PUPPET_H

#include "showcase/kit/sketch.h"

enum {
    MOST_PUPPET_JOINTS = 24
};

// At rest none is turned. The first is the root.
typedef struct puppet_joint {
    const char *name;
    int parent;
    vec3s position; // In the model's space.
} puppet_joint;

// All zero is its rest.
typedef struct joint_pose {
    vec3s degrees; // As for turn_of.
    vec3s shift;
    float swell;
} joint_pose;

// A loop. `pose` is given a phase from 0 to 1, and zeroed poses.
typedef struct puppet_clip {
    const char *name;
    float duration_s;
    void (*pose)(const void *subject, float phase, joint_pose *poses);
    const void *subject;
} puppet_clip;

typedef struct puppet_rig {
    const puppet_joint *joints;
    int joint_count;
    const puppet_clip *clips;
    int clip_count;
} puppet_rig;

// Frees what the sketch holds. The model's materials are numbered in the order that the sketch first used them.
ql_model puppet_finish(model_sketch *sketch, const puppet_rig *rig);

// It plays its first clip. The zero id if the stage has failed.
ql_object puppet_place(demo_stage *stage, ql_model model, placement where, float start_s);

#endif
