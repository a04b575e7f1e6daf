// KHR_draco_mesh_compression. A compressed primitive has accessors of its own, which hold data once it is decoded.
#pragma once

#include "asset/gltf/primitive.h"

// Measures the primitive's Draco data, if it has some and no plain form beside it. False if it has none, or after an
// error. Its positions must have been found.
bool gltf_open_draco(gltf_reader *reader, gltf_primitive *primitive);

// The same for the same data and attributes; 0 with no Draco data.
uint64_t gltf_draco_key(const gltf_primitive *primitive);

// Gives the primitive its own accessors, once it has found all those that it needs.
void gltf_bind_draco(gltf_reader *reader, gltf_primitive *primitive);

// Whether all of the primitive is in its Draco data. If so, adds that to the key, which then needs no decoding.
bool gltf_identify_draco(const gltf_primitive *primitive, cache_key *key);

// These do nothing for a plain primitive, and the first nothing a second time. The primitive keeps any fault.
bool gltf_decode_draco(gltf_primitive *primitive);
void gltf_free_draco(gltf_primitive *primitive);

// Decodes, on all cores, the primitives that have joints or morph targets, which the reader itself measures.
void gltf_decode_deformed(gltf_reader *reader);
