// Brings an imported model into the library, in steps that are short enough to take between frames.
#pragma once

#include "scene/library.h"

enum {
    // What making one takes, apart from its data, as the bytes that could be copied in that time.
    TEXTURE_EFFORT_BYTES = 256 << 10,
    MESH_EFFORT_BYTES = 32 << 10,
    MATERIAL_EFFORT_BYTES = 8 << 10,
};

// A zeroed one is empty. Import into `model.asset`, and then make these calls in their order.
typedef struct model_arrival {
    library_model model;
    ARRAY(mesh_bvh) triangles; // For each mesh.
    uint32_t most_texture_side;
    gpu_shipment shipment;
} model_arrival;

// Makes what the CPU keeps of its meshes. For any thread.
bool arrival_prepare(model_arrival *arrival, jobs *workers, ql_error *error);

// Chooses the largest textures that keep it within `room_bytes`, and counts it in the library's total. False if none
// do.
bool arrival_fit(library *assets, model_arrival *arrival, uint64_t room_bytes, ql_error *error);

// Allocates its GPU memory ahead. It is optional, and for any thread.
void arrival_allocate(const gpu *device, model_arrival *arrival);

// Uploads for about as long as `*allowance_bytes` take to copy, and takes that from it. `sent_bytes` grows toward
// `model.bytes`.
bool arrival_upload(library *assets, model_arrival *arrival, int64_t *allowance_bytes, uint64_t *sent_bytes,
                    ql_error *error);
bool arrival_is_uploaded(const model_arrival *arrival);

// Changes places with a model of the library, whose objects must be stripped.
void arrival_swap(library *assets, model_arrival *arrival, uint32_t index);

// Both end it, at whatever step. The second is for any thread, and `installed`, which may be NULL, loses its bulk data
// with it.
void arrival_release(library *assets, model_arrival *arrival);
void arrival_free(const gpu *device, model_arrival *arrival, asset_model *installed);
