// Follows the `uri` of a buffer or image.
#pragma once

#include "asset/gltf/reader.h"

bool gltf_is_data_uri(const char *uri);

// Of a file on the disk, without reading it. UINT64_MAX for anything else.
uint64_t gltf_size_on_disk(const gltf_reader *reader, const char *uri);

// Gives bytes that live as long as the reader. A failure goes to `error` and not to the reader, since a model can do
// without an image. Only regular files that path_check_reach allows are read, and each of them once.
bool gltf_follow(gltf_reader *reader, const char *uri, byte_span *bytes, ql_error *error);
