// What ties a primitive's vertices to joints and morph targets.
#pragma once

#include "asset/gltf/accessor.h"

enum {
    MOST_JOINT_SETS = 8,
};

typedef struct gltf_target {
    const gltf_accessor *positions, *normals; // Either may be NULL.
} gltf_target;

typedef struct gltf_bindings {
    const gltf_accessor *joints[MOST_JOINT_SETS], *weights[MOST_JOINT_SETS];
    gltf_target *targets;
    uint32_t set_count, target_count;
} gltf_bindings;

// Checks them. `primitive` is its JSON.
void gltf_find_bindings(gltf_reader *reader, const json_t *primitive, const gltf_accessor *positions,
                        gltf_bindings *found);

// The same for the same accessors.
uint64_t gltf_bindings_key(const gltf_bindings *bindings);

// Writes four of each for each set. The weights sum to one, and a joint with none is 0.
void gltf_read_influences(const gltf_bindings *bindings, uint32_t vertex, uint32_t *joints, float *weights);

// Zero where it is absent or not finite.
float3 gltf_read_offset(const gltf_accessor *accessor, uint32_t vertex);

// Of these vertices or, with none given, the first `count`. False when memory runs out.
bool gltf_read_bindings(const gltf_bindings *bindings, const uint32_t *vertices, uint32_t count, arena *memory,
                        mesh_bindings *read);
