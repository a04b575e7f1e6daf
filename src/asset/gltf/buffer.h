// Buffers and buffer views, read and decompressed when they are first needed.
#pragma once

#include "asset/gltf/reader.h"

// Bytes that live as long as the reader. Empty for GLTF_NONE, and after an error.
byte_span gltf_view_bytes(gltf_reader *reader, uint32_t view);

// `size` bytes of `whole`, from the byteOffset of `object`. Empty, with an error that blames `size_key`, if they are
// not all there.
byte_span gltf_slice(gltf_reader *reader, const json_t *object, const char *size_key, uint64_t size, byte_span whole);
