// Reads the largest mip of a KTX2 file, from texels or BC blocks, which may be deflated with zstd or zlib.
#pragma once

#include "asset/image.h"

#define KTX_MAGIC "\xabKTX"

// Checks the header, and gives the size that it claims. Basis Universal, among others, is QL_ERROR_UNSUPPORTED.
bool ktx_measure(byte_span file, uint32_t *width, uint32_t *height, ql_error *error);

// Fills the pixels of an image of that size.
bool ktx_decode(byte_span file, const decoded_image *image, ql_error *error);
