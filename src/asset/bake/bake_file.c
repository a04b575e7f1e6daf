#include "asset/bake/bake_file.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>
#include <zstd.h>

enum {
    FORMAT_VERSION = 1,
    SECTIONS = 6,
    MOST_FILE_BYTES = 1 << 30,
    KEY_DIGITS = 16,
};

static const char index_magic[8] = "QLBAKE\r\n", region_magic[8] = "QLREGN\r\n";
static const char region_ending[] = ".qlregion";

// A Zstandard frame for each section follows it.
typedef struct file_header {
    char magic[8];
    uint32_t version, unused;
    uint64_t checksum; // Of all that follows it.
    uint32_t counts[SECTIONS], stored_bytes[SECTIONS];
} file_header;

typedef struct region_head {
    uint64_t key;
    int3 place;
    uint32_t unused;
} region_head;

_Static_assert(sizeof(file_header) == 72 && sizeof(baked_picture) == 32 && sizeof(region_head) == 24 &&
                   sizeof(bake_head) == 104 && sizeof(baked_part) == 128 && sizeof(baked_lamp) == 32 &&
                   sizeof(region_entry) == 16 && sizeof(baked_texel) == 24,
               "these are stored");

typedef struct section {
    void *items;
    uint32_t count;
    size_t item_size;
} section;

#define SECTION_OF(array) ((section){(array).items, (array).count, sizeof *(array).items})
#define SECTION_FOR(type, most) ((section){NULL, most, sizeof(type)})
#define TAKE(array, from) ((array).items = (from).items, (array).count = (array).capacity = (from).count)

static uint64_t checksum_of(const uint8_t *file, size_t size)
{
    return XXH3_64bits(file + offsetof(file_header, counts), size - offsetof(file_header, counts));
}

static bool write_sections(const char *path, const char magic[8], const section sections[SECTIONS], ql_error *error)
{
    const int level = 6;
    size_t room = sizeof(file_header);
    for (uint32_t i = 0; i < SECTIONS; i++)
        room += ZSTD_compressBound(sections[i].count * sections[i].item_size);

    uint8_t *file = memory_allocate(room);
    file_header header = {.version = FORMAT_VERSION};
    size_t size = sizeof header;
    bool done = file != NULL;
    for (uint32_t i = 0; done && i < SECTIONS; i++) {
        size_t stored = ZSTD_compress(file + size, room - size, sections[i].items,
                                      sections[i].count * sections[i].item_size, level);
        done = !ZSTD_isError(stored);
        header.counts[i] = sections[i].count;
        header.stored_bytes[i] = (uint32_t)stored;
        size += stored;
    }
    if (done) {
        memcpy(header.magic, magic, sizeof header.magic);
        memcpy(file, &header, sizeof header);
        header.checksum = checksum_of(file, size);
        memcpy(file, &header, sizeof header);
    }
    done = done ? file_write(path, file, size, error) : fail_memory(error);
    memory_free(file);
    return done;
}

static bool fail_damaged(const char *path, ql_error *error)
{
    return fail(error, QL_ERROR_FORMAT, "%s: it is damaged", path);
}

static bool unpack_sections(const char *path, byte_buffer file, const char magic[8], section sections[SECTIONS],
                            ql_error *error)
{
    file_header header;
    if (file.size < sizeof header || memcmp(file.data, magic, sizeof header.magic) != 0)
        return fail(error, QL_ERROR_FORMAT, "%s: it is not a file of a bake", path);
    memcpy(&header, file.data, sizeof header);
    if (header.version != FORMAT_VERSION)
        return fail(error, QL_ERROR_UNSUPPORTED, "%s: it is of version %u, and this release reads up to %d", path,
                    header.version, FORMAT_VERSION);
    if (header.checksum != checksum_of(file.data, file.size))
        return fail_damaged(path, error);

    size_t offset = sizeof header;
    for (uint32_t i = 0; i < SECTIONS; i++) {
        size_t bytes = header.counts[i] * sections[i].item_size;
        size_t stored = header.stored_bytes[i];
        if (header.counts[i] > sections[i].count || stored > file.size - offset ||
            ZSTD_getFrameContentSize(file.data + offset, stored) != bytes)
            return fail_damaged(path, error);

        sections[i].count = header.counts[i];
        offset += stored;
        if (bytes == 0)
            continue;

        sections[i].items = memory_allocate(bytes);
        if (!sections[i].items)
            return fail_memory(error);
        if (ZSTD_decompress(sections[i].items, bytes, file.data + offset - stored, stored) != bytes)
            return fail_damaged(path, error);
    }
    return true;
}

// Each section's count starts as its limit. The first goes to `head`, and the caller owns the rest even after a
// failure.
static bool read_sections(const ql_files *hooks, const char *path, const char magic[8], section sections[SECTIONS],
                          void *head, ql_error *error)
{
    byte_buffer file;
    bool done =
        file_fetch(hooks, path, MOST_FILE_BYTES, &file, error) && unpack_sections(path, file, magic, sections, error);
    if (done && sections[0].items)
        memcpy(head, sections[0].items, sections[0].item_size);
    memory_free(sections[0].items);
    memory_free(file.data);
    return done;
}

bool bake_name_is_valid(const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
    return length > 0 && length < BAKE_NAME_BYTES && !name[length];
}

static bool name_file(const bake_place *place, const char *ending, char path[PATH_BYTES], ql_error *error)
{
    return snprintf(path, PATH_BYTES, "%s/%s%s", place->folder, place->set, ending) < PATH_BYTES ||
           fail(error, QL_ERROR_FILE, "%.200s: the path is too long", place->folder);
}

static bool name_region(const bake_place *place, uint64_t key, int3 at, char path[PATH_BYTES], ql_error *error)
{
    char ending[80];
    snprintf(ending, sizeof ending, ".%016" PRIx64 ".%d_%d_%d%s", key, at.x, at.y, at.z, region_ending);
    return name_file(place, ending, path, error);
}

// Also ends the parts' names.
static bool index_is_sound(bake_index *index)
{
    const double farthest_m = 1e11;
    const bake_head *head = &index->head;
    bool is_sound = head->texel_m >= 1e-9f && head->texel_m <= 1e9f &&
                    fabs(head->origin.x) + fabs(head->origin.y) + fabs(head->origin.z) < 3 * farthest_m;
    for (uint32_t i = 0; i < index->parts.count; i++) {
        baked_part *part = &index->parts.items[i];
        part->name[sizeof part->name - 1] = '\0';
        is_sound &= part->level <= BAKE_LEVELS && part->uv_scale >= 0 && part->uv_scale <= UINT16_MAX;
    }
    for (uint32_t i = 0; i < index->regions.count; i++) {
        int3 at = index->regions.items[i].place;
        is_sound &= MIN(at.x, MIN(at.y, at.z)) >= 0 && MAX(at.x, MAX(at.y, at.z)) < FARTHEST_REGION;
    }
    return is_sound;
}

bool bake_index_read(const bake_place *place, bake_index *index, ql_error *error)
{
    char path[PATH_BYTES];
    section sections[SECTIONS] = {SECTION_FOR(bake_head, 1), SECTION_FOR(baked_part, MOST_BAKED_PARTS),
                                  SECTION_FOR(baked_lamp, MOST_BAKED_PARTS),
                                  SECTION_FOR(region_entry, MOST_BAKED_REGIONS)};
    *index = (bake_index){0};
    bool done = name_file(place, ".qlset", path, error) &&
                read_sections(place->hooks, path, index_magic, sections, &index->head, error);
    TAKE(index->parts, sections[1]);
    TAKE(index->lamps, sections[2]);
    TAKE(index->regions, sections[3]);
    done = done && (index_is_sound(index) || fail_damaged(path, error));
    if (!done)
        bake_index_free(index);
    return done;
}

bool bake_index_write(const bake_place *place, const bake_index *index, ql_error *error)
{
    char path[PATH_BYTES];
    bake_head head = index->head;
    const section sections[SECTIONS] = {
        {&head, 1, sizeof head}, SECTION_OF(index->parts), SECTION_OF(index->lamps), SECTION_OF(index->regions)};
    return name_file(place, ".qlset", path, error) && write_sections(path, index_magic, sections, error);
}

bool bake_prepare_folder(const bake_place *place, ql_error *error)
{
    if (!folder_make(place->folder, 0777))
        return fail(error, QL_ERROR_FILE, "%.300s: cannot make this folder: %s", place->folder, strerror(errno));

    char path[PATH_BYTES];
    file_draft trial = {0};
    if (!name_file(place, ".qlset", path, error) || !draft_begin_replacing(&trial, path, error))
        return false;
    draft_end(&trial, false);
    return true;
}

static bool light_is_sound(uint32_t light)
{
    const uint32_t brightest_exponent = 128 + 64;
    return light >> 24U <= brightest_exponent;
}

static bool pictures_are_sound(const baked_region *region)
{
    const uint32_t infinity_bits = 0x7f800000;
    uint64_t total = 0;
    bool are_sound = true;
    for (uint32_t i = 0; i < region->pictures.count; i++) {
        uint64_t side = region->pictures.items[i].side;
        are_sound &= side > 0 && side <= UINT16_MAX;
        total += side * side;
    }
    for (uint32_t i = 0; i < region->picture_texels.count; i++)
        are_sound &=
            light_is_sound(region->picture_texels.items[i].x) && region->picture_texels.items[i].y < infinity_bits;
    return are_sound && total == region->picture_texels.count;
}

static bool region_is_sound(const baked_region *region)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < region->counts.count; i++)
        total += region->counts.items[i];

    bool is_sound = region->counts.count == region->tiles.count * COLUMNS_IN_A_TILE && total == region->texels.count;
    for (uint32_t i = 0; i < region->texels.count; i++)
        is_sound &= fabsf(region->texels.items[i].height) < UINT16_MAX && light_is_sound(region->texels.items[i].light);
    return is_sound && pictures_are_sound(region);
}

bool baked_region_read(const bake_place *place, uint64_t key, int3 at, baked_region *region, ql_error *error)
{
    char path[PATH_BYTES];
    region_head head = {0};
    section sections[] = {SECTION_FOR(region_head, 1),
                          SECTION_FOR(uint2, MOST_REGION_TEXELS),
                          SECTION_FOR(uint16_t, MOST_REGION_TEXELS * COLUMNS_IN_A_TILE),
                          SECTION_FOR(baked_texel, MOST_REGION_TEXELS),
                          SECTION_FOR(baked_picture, MOST_REGION_PICTURES),
                          SECTION_FOR(uint2, MOST_PICTURE_TEXELS)};
    bool done = name_region(place, key, at, path, error) &&
                read_sections(place->hooks, path, region_magic, sections, &head, error);
    TAKE(region->tiles, sections[1]);
    TAKE(region->counts, sections[2]);
    TAKE(region->texels, sections[3]);
    TAKE(region->pictures, sections[4]);
    TAKE(region->picture_texels, sections[5]);
    done = done && ((head.key == key && memcmp(&head.place, &at, sizeof at) == 0 && region_is_sound(region)) ||
                    fail_damaged(path, error));
    if (!done)
        baked_region_free(region);
    return done;
}

bool baked_region_write(const bake_place *place, uint64_t key, int3 at, const baked_region *region, ql_error *error)
{
    char path[PATH_BYTES];
    region_head head = {key, at, 0};
    const section sections[] = {{&head, 1, sizeof head},      SECTION_OF(region->tiles),
                                SECTION_OF(region->counts),   SECTION_OF(region->texels),
                                SECTION_OF(region->pictures), SECTION_OF(region->picture_texels)};
    return name_region(place, key, at, path, error) && write_sections(path, region_magic, sections, error);
}

typedef struct sweeping {
    const bake_place *place;
    uint64_t key;
} sweeping;

// A young draft may be another shard's.
static void delete_if_other(void *context, const char *name, uint64_t size, double age_s)
{
    const double abandoned_s = 3600;
    const sweeping *kept = context;
    size_t length = strlen(kept->place->set);
    (void)size;
    if (strncmp(name, kept->place->set, length) != 0 || name[length] != '.')
        return;

    const char *key = name + length + 1;
    if (strspn(key, "0123456789abcdef") != KEY_DIGITS || key[KEY_DIGITS] != '.')
        return;
    const char *ending = key + KEY_DIGITS + 1 + strspn(key + KEY_DIGITS + 1, "0123456789_");
    if (strncmp(ending, region_ending, strlen(region_ending)) != 0)
        return;

    char path[PATH_BYTES];
    const char *rest = ending + strlen(region_ending);
    bool is_spent = rest[0] ? is_draft_ending(rest) && age_s > abandoned_s : strtoull(key, NULL, 16) != kept->key;
    if (is_spent && name_file(kept->place, name + length, path, NULL))
        file_delete(path);
}

void bake_delete_others(const bake_place *place, uint64_t key)
{
    folder_list(place->folder, delete_if_other, &(sweeping){place, key});
}

void bake_index_free(bake_index *index)
{
    ARRAY_FREE(index->parts);
    ARRAY_FREE(index->lamps);
    ARRAY_FREE(index->regions);
}

void baked_region_free(baked_region *region)
{
    ARRAY_FREE(region->tiles);
    ARRAY_FREE(region->counts);
    ARRAY_FREE(region->texels);
    ARRAY_FREE(region->pictures);
    ARRAY_FREE(region->picture_texels);
}

region_layout baked_region_layout(const baked_region *region)
{
    region_layout layout = {.slot_count = power_of_two_from(2 * region->tiles.count)};
    layout.columns_at = layout.slot_count * sizeof(tile_slot);
    layout.texels_at = layout.columns_at + (region->counts.count + 4) * sizeof(uint32_t);
    layout.pictures_at = layout.texels_at + region->texels.count * sizeof(baked_texel);
    layout.bytes = layout.pictures_at + region->picture_texels.count * sizeof(uint2);
    return layout;
}

bool baked_region_lay_out(const baked_region *region, void *memory)
{
    region_layout layout = baked_region_layout(region);
    tile_slot *slots = memory;
    for (uint32_t i = 0; i < region->tiles.count; i++) {
        uint2 tile = region->tiles.items[i];
        uint32_t slot = bake_hash(tile.x, tile.y);
        for (uint32_t tries = 1; slots[slot % layout.slot_count].first_column; slot++)
            if (++tries > MOST_TILE_PROBES)
                return false;
        slots[slot % layout.slot_count] = (tile_slot){tile.x, tile.y, i * COLUMNS_IN_A_TILE + 1, 0};
    }

    uint32_t *starts = (uint32_t *)(slots + layout.slot_count);
    for (uint32_t i = 0; i < region->counts.count; i++)
        starts[i + 1] = starts[i] + region->counts.items[i];
    if (region->texels.count > 0)
        memcpy((char *)memory + layout.texels_at, region->texels.items, layout.pictures_at - layout.texels_at);
    if (region->picture_texels.count > 0)
        memcpy((char *)memory + layout.pictures_at, region->picture_texels.items, layout.bytes - layout.pictures_at);
    return true;
}
