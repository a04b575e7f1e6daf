// Decodes one file of heights.
#pragma once

#include "base/shared.h"
#include "base/system.h"

enum {
    MOST_HEIGHT_SIDE = 16385
};

typedef struct height_reading {
    ql_files files;
    uint2 raw_size; // Zero for a square.
    float height_m; // Of white, or of a float's 1. With 0, values are metres.
} height_reading;

typedef struct height_image {
    uint2 size;
    float *metres; // From memory_allocate. NaN is a hole.
} height_image;

bool height_check_size(uint64_t width, uint64_t depth, ql_error *error);

// Scales values to metres, and turns what is no height into a hole.
void heights_scale(height_image *image, float scale);

// Errors name the path. On failure there are no samples.
bool height_file_read(const char *path, const height_reading *how, height_image *image, ql_error *error);
