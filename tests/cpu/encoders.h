// Makes files with the libraries that have only a C++ interface. The bytes last until the program ends.
#pragma once

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "base/system.h"

// Its unique id is its place in the list, and the first is the positions.
typedef struct draco_stream {
    uint8_t width;
    const float *floats; // Either of these.
    const uint8_t *bytes;
} draco_stream;

typedef struct draco_source {
    const draco_stream *streams;
    uint32_t stream_count, vertex_count;
    const uint16_t *indices; // NULL for a point cloud.
    uint32_t triangle_count;
    bool keeps_order; // Of the vertices, as morph targets need.
} draco_source;

byte_buffer test_draco(const draco_source *source);

enum {
    EXR_COMPRESSIONS = 10
};

// RGB in 32-bit floats or else halves, in rows or else tiles.
byte_buffer test_exr(const float *values, uint32_t width, uint32_t height, int compression, bool has_floats,
                     bool is_tiled);

#ifdef __cplusplus
}
#endif
