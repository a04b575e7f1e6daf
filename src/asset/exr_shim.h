// OpenEXR's C++ API, for C. Its own C APIs lack either DWA compression or 32-bit floats.
#pragma once

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "asset/image.h"

typedef struct float_image {
    uint32_t width, height;
    float *values; // RGB, top row first; from memory_allocate.
} float_image;

// Reads the R, G and B channels, or the only one there is as grey. The caller frees the values, even on failure.
bool exr_decode(byte_span bytes, float_image *image, ql_error *error);

typedef struct exr_channel {
    const char *name;
    const float *values; // Top row first; or NULL for zeros.
    uint32_t stride;     // Floats from one pixel to the next.
} exr_channel;

// Stores 32-bit floats. The caller frees the file, even on failure.
bool exr_encode(const exr_channel *channels, uint32_t count, uint32_t width, uint32_t height, byte_buffer *file,
                ql_error *error);

#ifdef __cplusplus
}
#endif
