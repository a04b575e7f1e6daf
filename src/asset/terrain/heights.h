// A terrain's samples, in tiles that are read when they are first needed and dropped when room is short.
//
// Each tile also has an overview, of every fourth sample. That is cached, so that distant tiles are not
// read.
#pragma once

#include "asset/import.h"
#include "asset/terrain/height_file.h"

#include <qianli/terrain.h>

#define OVERVIEW_SHIFT 2U

typedef struct height_map height_map;

// From the descriptor's `path` or `heights`. NULL on failure.
height_map *heights_open(const ql_terrain_desc *desc, const importer *tools, ql_error *error);
void heights_close(height_map *map);

// In samples.
uint2 heights_size(const height_map *map);

// Columns or rows of samples, which do not fall.
typedef struct sample_lines {
    const uint32_t *items;
    uint32_t count;
} sample_lines;

// The samples where they cross, row by row; NaN where a tile is missing. For any thread.
void heights_read(height_map *map, sample_lines columns, sample_lines rows, bool overview_will_do, float *metres);

// Logs each tile that has failed since the last call.
void heights_report(height_map *map, const logger *log);

uint64_t heights_bytes(const height_map *map);

// Tiles are dropped to keep within this, beside the one that was last read.
void heights_limit(height_map *map, uint64_t bytes);
