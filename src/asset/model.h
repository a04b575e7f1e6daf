// A model on the CPU, ready for upload: what a glTF file becomes.
#pragma once

#include "asset/clip.h"
#include "asset/import.h"
#include "asset/material.h"
#include "asset/mesh.h"
#include "asset/texture.h"
#include "asset/zone.h"
#include "base/arena.h"
#include "base/maths.h"

#include <qianli/light.h>
#include <qianli/model.h>

typedef struct shadow_use {
    bool casts, receives;
} shadow_use;

// One placement of a mesh. Nodes that share a mesh, and EXT_mesh_gpu_instancing, give parts with the same `mesh`.
typedef struct model_part {
    affine model_from_mesh;
    uint32_t mesh;     // Never an empty one.
    uint32_t material; // The file's index; one past its last for a primitive with none.
    uint32_t node;     // The file's index.
    shadow_use shadows;
    uint32_t variants; // Where its material for each variant starts in `variant_materials`, plus one; or 0.
    uint32_t deformer; // Plus one; or 0. A skinned part is placed by its chief joint, and not by its node.
    bool is_at_node;   // It is not one of many instances.
} model_part;

typedef struct model_node {
    affine model_from_node;
    uint32_t place, end; // In `node_order`: its own, and that after the last node under it.
    uint32_t deformer;   // Plus one; or 0.
} model_node;

typedef struct asset_model {
    ql_model_info info; // Counts the arrays below. First, so that its address is the model's.
    asset_mesh *meshes;
    asset_texture *textures;
    asset_material *materials;
    model_part *parts; // info.instance_count of them.
    model_node *nodes;
    uint32_t *node_order; // The scene's nodes, each followed by those under it.
    uint32_t *variant_materials;
    asset_clip *clips;
    node_pose *rest_poses; // Of the nodes.
    model_deformer *deformers;
    float *rest_weights;                                      // Of all their morph targets.
    uint32_t placed_node_count, deformer_count, weight_count; // The first is the length of `node_order`.
    zone_source *zones;                                       // Its cells and portals, in the file's order.
    arena memory;                                             // Holds these arrays and all that `info` points to.
} asset_model;

// Zeroed, it asks for nothing.
typedef struct model_options {
    float light_scale, emission_scale; // As in ql_load_desc.
    struct file_watch *watch;          // Takes each file that is looked for.
    struct pack_writer *packer;        // Takes each file and each result.
} model_options;

// Reads a .gltf, .glb or .qlpack file. Errors begin with the path. On failure the model is empty.
bool model_import(const char *path, const importer *tools, model_options options, asset_model *model, ql_error *error);

// Frees the meshes' and textures' data, once it is on the GPU, and keeps the rest.
void model_free_bulk(asset_model *model);
void model_free(asset_model *model);
