// Colour look-up tables from .cube files, kept on the GPU by their paths.
#pragma once

#include "base/array.h"
#include "features/film/film_shared.h"
#include "gpu/gpu.h"

// Either part may be absent. The curves come first.
typedef struct lut {
    char *path;
    gpu_lut curves, cube;
    gpu_buffer entries;
} lut;

typedef ARRAY(lut) lut_shelf;

// Reads the file, in place of any table from the same path. An empty path is no table. On failure nothing changes.
bool lut_load(lut_shelf *shelf, const char *path, const ql_files *files, gpu *device, ql_error *error);

// NULL if there is none.
const lut *lut_find(const lut_shelf *shelf, const char *path);
void lut_shelf_free(lut_shelf *shelf, gpu *device);
