// A streamed model's meshes and textures on the CPU, divided into pieces that come and go on the GPU.
#pragma once

#include "asset/model.h"
#include "base/array.h"

enum {
    COARSEST_SIDE = 16, // Of the mips that never leave. Each level doubles it.
    PIECE_LEVELS = 11,
};

// Where a model is, and how far its presence is felt. It is all that must be known of one that is far away.
typedef struct model_extent {
    ql_bounds bounds;
    double light_reach_m; // From the middle of the bounds.
} model_extent;

// A texture, or a run of meshes. At level 0 a mesh has only its bounds, and at level 1 all of itself.
typedef struct stream_piece {
    bool is_texture;
    uint32_t first, count;
    uint32_t top_level, level, granted_level;
    uint64_t bytes[PIECE_LEVELS]; // Beyond level 0's.
    float diameter;               // Of the largest part that it is in, in the model's units.
    float px;                     // How large that looks.
    float next_px;                // The same, as far as the present sweep has got.
} stream_piece;

// Parts of one mesh and material that lie close together.
typedef struct part_cluster {
    ql_bounds box;
    float diameter; // Of the largest.
    uint32_t mesh, material;
} part_cluster;

// The data, which is freed when it is not needed and imported again when it is.
typedef struct stock_bulk {
    asset_mesh *meshes;
    asset_texture *textures;
    uint32_t mesh_count, texture_count;
    uint64_t bytes;
} stock_bulk;

// A zeroed one is empty.
typedef struct model_stock {
    stock_bulk bulk;
    uint64_t fingerprint; // The same for two imports whose bulk fits the same pieces.
    model_extent extent;

    // One with many meshes, such as a level, has a piece for each. Any other's meshes are all the first piece.
    bool is_split;
    stream_piece *pieces; // Its textures' are last.
    uint32_t piece_count, mesh_piece_count;
    ARRAY(part_cluster) clusters; // Only if it is split.

    asset_mesh *husks; // These two are level 0.
    asset_texture *coarsest;
    arena memory;
} model_stock;

// Takes the bulk out of an imported model, and leaves it at level 0. For any thread.
bool stock_take(model_stock *stock, asset_model *model);

// The textures that a material of the model uses look at least this large.
void stock_note_material(model_stock *stock, const asset_material *material, float px);

void bulk_free(stock_bulk *bulk);
void stock_free(model_stock *stock);
