// Decodes PNG, JPEG, WebP and KTX2. The bytes say which it is; names and MIME types are often wrong.
#pragma once

#include "base/system.h"

typedef struct byte_span {
    const uint8_t *data;
    size_t size;
} byte_span;

typedef struct decoded_image {
    uint32_t width, height;
    uint8_t *pixels; // RGBA, from memory_allocate.
} decoded_image;

bool span_starts_with(byte_span bytes, const char *prefix);

// False, with an error that says so, if the bytes are Git LFS's stand-in for a file.
bool check_not_lfs_pointer(byte_span bytes, ql_error *error);

// Reads only the width and height, and checks them against the limit. Other formats are QL_ERROR_UNSUPPORTED.
bool image_measure(byte_span bytes, decoded_image *image, ql_error *error);

// On failure there are no pixels.
bool image_decode(byte_span bytes, decoded_image *image, ql_error *error);

typedef struct grey_image {
    uint32_t width, height;
    uint16_t *values; // From memory_allocate.
    uint16_t white;   // 255 or 65,535.
} grey_image;

// A PNG's first channel, with all its bits. On failure there are no values.
bool image_decode_grey(byte_span bytes, uint32_t most_side, grey_image *image, ql_error *error);
