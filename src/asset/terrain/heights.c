#include "asset/terrain/heights.h"

#include "base/array.h"
#include "base/maths.h"

#include <string.h>

enum {
    MOST_TILES = 1 << 16,
    MOST_TILES_TRIED = 64, // For the first, which gives their size.
};

#define ONLY_OVERVIEW (1ULL << 62U) // Added to the time of a tile that has no samples.

typedef struct height_tile {
    pthread_mutex_t lock;
    float *samples, *overview;
    bool has_failed;
    atomic_uint_fast64_t used; // When it was last read; 0 while it holds nothing.
} height_tile;

struct height_map {
    char pattern[PATH_BYTES];
    height_reading how;
    cache *store;
    uint2 tiles, tile_size;
    uint2 pitch; // Tiles of an odd size share their edges.
    atomic_uint_fast64_t clock, bytes, limit_bytes;

    pthread_mutex_t faults_lock;
    ARRAY(ql_error) faults;
    height_tile items[];
};

static uint32_t tile_count(const height_map *map)
{
    return map->tiles.x * map->tiles.y;
}

static size_t tile_bytes(const height_map *map)
{
    return (size_t)map->tile_size.x * map->tile_size.y * sizeof(float);
}

static uint32_t overview_side(uint32_t side)
{
    return ((side - 1) >> OVERVIEW_SHIFT) + 1;
}

static size_t overview_bytes(const height_map *map)
{
    return (size_t)overview_side(map->tile_size.x) * overview_side(map->tile_size.y) * sizeof(float);
}

static void tile_path(const height_map *map, uint32_t index, char path[PATH_BYTES])
{
    const size_t most_digits = 8;
    size_t length = 0;
    for (const char *next = map->pattern; *next && length + most_digits < PATH_BYTES; next++) {
        bool is_column = strncmp(next, "{x}", 3) == 0;
        if (is_column || strncmp(next, "{z}", 3) == 0) {
            length += (size_t)snprintf(path + length, most_digits, "%u",
                                       (uint16_t)(is_column ? index % map->tiles.x : index / map->tiles.x));
            next += 2;
        } else {
            path[length++] = *next;
        }
    }
    path[length] = 0;
}

// 0 for a file that the host's hooks give, since nothing tells when that changes.
static uint64_t overview_key(const height_map *map, const char *path)
{
    char resolved[PATH_BYTES];
    if (map->how.files.read || !cache_is_on(map->store) || !path_resolve(path, resolved))
        return 0;

    path_status status = path_describe(resolved);
    const double facts[] = {(double)status.size, map->how.height_m, map->tile_size.x, map->tile_size.y};
    return XXH3_64bits_withSeed(resolved, strlen(resolved), XXH3_64bits_withSeed(facts, sizeof facts, status.modified));
}

static void make_overview(height_map *map, height_tile *tile, const char *path)
{
    float *next = tile->overview = memory_allocate(overview_bytes(map));
    for (size_t z = 0; next && z < map->tile_size.y; z += 1U << OVERVIEW_SHIFT)
        for (size_t x = 0; x < map->tile_size.x; x += 1U << OVERVIEW_SHIFT)
            *next++ = tile->samples[z * map->tile_size.x + x];

    uint64_t key = next ? overview_key(map, path) : 0;
    if (key)
        cache_write(map->store, "heights", key, tile->overview, overview_bytes(map));
    map->bytes += next ? overview_bytes(map) : 0;
}

static bool recall_overview(height_map *map, height_tile *tile, const char *path)
{
    uint64_t key = overview_key(map, path);
    byte_buffer cached = {0};
    if (!key || !cache_read(map->store, "heights", key, &cached) || cached.size != overview_bytes(map)) {
        memory_free(cached.data);
        return false;
    }
    tile->overview = (float *)cached.data;
    map->bytes += cached.size;
    return true;
}

static void keep_samples(height_map *map, height_tile *tile, float *samples, const char *path)
{
    tile->samples = samples;
    tile->used = ++map->clock;
    map->bytes += tile_bytes(map);
    if (tile_count(map) > 1 && !tile->overview)
        make_overview(map, tile, path);
}

// The caller holds the tile's lock.
static void load_tile(height_map *map, uint32_t index, bool overview_will_do)
{
    height_tile *tile = &map->items[index];
    char path[PATH_BYTES];
    tile_path(map, index, path);
    if (overview_will_do && recall_overview(map, tile, path))
        return;

    ql_error fault;
    height_image image;
    if (height_file_read(path, &map->how, &image, &fault)) {
        if (image.size.x == map->tile_size.x && image.size.y == map->tile_size.y) {
            keep_samples(map, tile, image.metres, path);
            return;
        }
        memory_free(image.metres);
        fail(&fault, QL_ERROR_FORMAT, "%s: it has %u x %u samples, and the first tile %u x %u", path, image.size.x,
             image.size.y, map->tile_size.x, map->tile_size.y);
    }

    tile->has_failed = true;
    pthread_mutex_lock(&map->faults_lock);
    (void)ARRAY_PUSH(map->faults, fault);
    pthread_mutex_unlock(&map->faults_lock);
}

// Drops the tiles that have gone longest unread. One that is in use stops it, until the next time.
static void make_room(height_map *map, const height_tile *newest)
{
    while (map->bytes > map->limit_bytes) {
        height_tile *oldest = NULL;
        for (height_tile *tile = map->items; tile < map->items + tile_count(map); tile++)
            if (tile != newest && tile->used > 0 && (!oldest || tile->used < oldest->used))
                oldest = tile;
        if (!oldest || pthread_mutex_trylock(&oldest->lock) != 0)
            return;

        // The overview goes only when no tile has samples to give up.
        float **dropped = oldest->samples ? &oldest->samples : &oldest->overview;
        map->bytes -= oldest->samples ? tile_bytes(map) : oldest->overview ? overview_bytes(map) : 0;
        memory_free(*dropped);
        *dropped = NULL;
        oldest->used = oldest->overview ? ONLY_OVERVIEW + map->clock : 0;
        pthread_mutex_unlock(&oldest->lock);
    }
}

static bool open_first_tile(height_map *map, ql_error *error)
{
    char path[PATH_BYTES];
    for (uint32_t index = 0; index < MIN(tile_count(map), MOST_TILES_TRIED); index++) {
        height_image image;
        tile_path(map, index, path);
        if (height_file_read(path, &map->how, &image, index == 0 ? error : NULL)) {
            map->tile_size = image.size;
            keep_samples(map, &map->items[index], image.metres, path);
            return true;
        }
    }
    return false;
}

static bool copy_samples(height_map *map, const ql_terrain_desc *desc, ql_error *error)
{
    if (!height_check_size(desc->samples_x, desc->samples_z, error))
        return false;

    map->tile_size = (uint2){desc->samples_x, desc->samples_z};
    height_image image = {map->tile_size, memory_allocate(tile_bytes(map))};
    if (!image.metres)
        return fail_memory(error);
    memcpy(image.metres, desc->heights, tile_bytes(map));
    heights_scale(&image, desc->height_m != 0 ? desc->height_m : 1);
    keep_samples(map, map->items, image.metres, "");
    return true;
}

static bool check_tiles(const char *path, uint2 tiles, ql_error *error)
{
    if ((uint64_t)tiles.x * tiles.y > MOST_TILES)
        return fail(error, QL_ERROR_LIMIT, "a terrain has at most %d tiles", MOST_TILES);
    if ((tiles.x > 1 && !strstr(path, "{x}")) || (tiles.y > 1 && !strstr(path, "{z}")))
        return fail(error, QL_ERROR_ARGUMENT, "the path of a terrain in tiles needs {x} and {z}");
    return strlen(path) < PATH_BYTES / 2 || fail(error, QL_ERROR_LIMIT, "the path is too long");
}

height_map *heights_open(const ql_terrain_desc *desc, const importer *tools, ql_error *error)
{
    uint2 tiles = {MAX(desc->tiles_x, 1), MAX(desc->tiles_z, 1)};
    if (!check_tiles(desc->path ? desc->path : "", tiles, error))
        return NULL;
    height_map *map = memory_zeroed(1, sizeof *map + (size_t)tiles.x * tiles.y * sizeof(height_tile));
    if (!map) {
        fail_memory(error);
        return NULL;
    }

    snprintf(map->pattern, sizeof map->pattern, "%s", desc->path ? desc->path : "");
    map->how = (height_reading){tools->files, {desc->samples_x, desc->samples_z}, desc->height_m};
    map->store = tools->store;
    map->tiles = tiles;
    map->limit_bytes = UINT64_MAX;
    pthread_mutex_init(&map->faults_lock, NULL);
    for (uint32_t i = 0; i < tile_count(map); i++)
        pthread_mutex_init(&map->items[i].lock, NULL);

    ql_error fault;
    if (!(desc->path ? open_first_tile(map, &fault) : copy_samples(map, desc, &fault))) {
        error_forward(&fault, error);
        heights_close(map);
        return NULL;
    }
    if (!map->how.files.read)
        path_anchor(map->pattern);
    map->pitch = (uint2){map->tile_size.x & ~1U, map->tile_size.y & ~1U};
    return map;
}

void heights_close(height_map *map)
{
    if (!map)
        return;

    for (height_tile *tile = map->items; tile < map->items + tile_count(map); tile++) {
        pthread_mutex_destroy(&tile->lock);
        memory_free(tile->samples);
        memory_free(tile->overview);
    }
    pthread_mutex_destroy(&map->faults_lock);
    ARRAY_FREE(map->faults);
    memory_free(map);
}

uint2 heights_size(const height_map *map)
{
    return (uint2){(map->tiles.x - 1) * map->pitch.x + map->tile_size.x,
                   (map->tiles.y - 1) * map->pitch.y + map->tile_size.y};
}

// The lines from `first` on that lie in one tile.
typedef struct tile_run {
    const uint32_t *lines;
    uint32_t first, end, tile, start;
} tile_run;

static tile_run run_from(sample_lines lines, uint32_t first, uint32_t pitch, uint32_t tiles)
{
    uint32_t tile = MIN(lines.items[first] / pitch, tiles - 1);
    uint32_t end = first;
    while (end < lines.count && (tile + 1 == tiles || lines.items[end] < (tile + 1) * pitch))
        end++;
    return (tile_run){lines.items, first, end, tile, tile * pitch};
}

static void read_tile(height_map *map, tile_run columns, tile_run rows, bool is_overview, size_t stride, float *metres)
{
    uint32_t index = rows.tile * map->tiles.x + columns.tile;
    height_tile *tile = &map->items[index];
    pthread_mutex_lock(&tile->lock);
    bool loads = !(is_overview ? tile->overview : tile->samples) && !tile->samples && !tile->has_failed;
    if (loads)
        load_tile(map, index, is_overview);
    if (tile->samples ? !is_overview : tile->overview != NULL)
        tile->used = (tile->samples ? 0 : ONLY_OVERVIEW) + ++map->clock;

    const float *source = is_overview ? tile->overview : tile->samples;
    uint32_t shift = is_overview ? OVERVIEW_SHIFT : 0;
    size_t width = is_overview ? overview_side(map->tile_size.x) : map->tile_size.x;
    for (uint32_t z = rows.first; z < rows.end; z++) {
        size_t row = ((rows.lines[z] - rows.start) >> shift) * width;
        for (uint32_t x = columns.first; x < columns.end; x++)
            metres[z * stride + x] = source ? source[row + ((columns.lines[x] - columns.start) >> shift)] : NAN;
    }
    pthread_mutex_unlock(&tile->lock);
    if (loads)
        make_room(map, tile);
}

void heights_read(height_map *map, sample_lines columns, sample_lines rows, bool overview_will_do, float *metres)
{
    for (tile_run down = {0}; down.end < rows.count;) {
        down = run_from(rows, down.end, map->pitch.y, map->tiles.y);
        for (tile_run across = {0}; across.end < columns.count;) {
            across = run_from(columns, across.end, map->pitch.x, map->tiles.x);
            read_tile(map, across, down, overview_will_do && tile_count(map) > 1, columns.count, metres);
        }
    }
}

void heights_report(height_map *map, const logger *log)
{
    for (bool has_more = true; has_more;) {
        ql_error fault;
        pthread_mutex_lock(&map->faults_lock);
        has_more = map->faults.count > 0;
        if (has_more)
            fault = map->faults.items[--map->faults.count];
        pthread_mutex_unlock(&map->faults_lock);
        if (has_more)
            log_message(log, QL_LOG_ERROR, "%s; this tile of the terrain is left out", fault.message);
    }
}

uint64_t heights_bytes(const height_map *map)
{
    return map->bytes;
}

void heights_limit(height_map *map, uint64_t bytes)
{
    map->limit_bytes = bytes;
}
