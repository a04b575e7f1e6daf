// A header, the pieces, a directory of them in JSON, and a footer that finds the directory.
#include "asset/pack.h"

#include "asset/json_text.h"

#include <errno.h>
#include <importer_stamp.h>
#include <string.h>

enum {
    PACK_VERSION = 1,
    PIECE_ALIGNMENT = 16,
};

typedef struct pack_header {
    char magic[12];
    uint32_t version;
} pack_header;

typedef struct pack_piece {
    json_int_t offset, size, hash;
} pack_piece;

static const pack_header own_header = {"QianliPack\r\n", PACK_VERSION};

// Results are structs as they lie in memory.
static const char *own_importer(void)
{
    return sizeof(void *) == 8 ? IMPORTER_FORMAT_STAMP : IMPORTER_FORMAT_STAMP "-32";
}

static json_int_t hash_of(byte_span bytes)
{
    return (json_int_t)(XXH3_64bits(bytes.data, bytes.size) >> 11U); // What any JSON reader holds exactly.
}

static bool fail_damaged(ql_error *error)
{
    return fail(error, QL_ERROR_FORMAT, "the pack is damaged or cut off; copy or make it again");
}

// Empty if it is not within the pack.
static byte_span locate(const pack_reader *pack, pack_piece piece)
{
    size_t size = pack->contents.size;
    bool is_within = (uint64_t)piece.offset <= size && (uint64_t)piece.size <= size - (uint64_t)piece.offset;
    return is_within ? (byte_span){pack->contents.data + piece.offset, (size_t)piece.size} : (byte_span){0};
}

static pack_piece piece_from(const json_t *entry)
{
    return (pack_piece){json_integer_value(json_array_get(entry, 0)), json_integer_value(json_array_get(entry, 1)),
                        json_integer_value(json_array_get(entry, 2))};
}

static bool read_piece(const pack_reader *pack, pack_piece piece, byte_span *bytes, ql_error *error)
{
    *bytes = locate(pack, piece);
    return (bytes->data && hash_of(*bytes) == piece.hash) || fail_damaged(error);
}

bool pack_open(pack_reader *pack, byte_span file, byte_span *scene, ql_error *error)
{
    *pack = (pack_reader){.contents = file};
    pack_header header;
    pack_piece footer;
    if (!check_not_lfs_pointer(file, error))
        return false;
    if (!span_starts_with(file, "QianliPack"))
        return fail(error, QL_ERROR_FORMAT, "is not a pack; `qianli pack` makes one");
    if (file.size < sizeof header + sizeof footer || memcmp(file.data, own_header.magic, sizeof header.magic) != 0)
        return fail_damaged(error);

    memcpy(&header, file.data, sizeof header);
    memcpy(&footer, file.data + file.size - sizeof footer, sizeof footer);
    if (header.version != PACK_VERSION)
        return fail(error, QL_ERROR_UNSUPPORTED,
                    "is a pack of version %u, and this Qianli reads version %d; upgrade it", header.version,
                    PACK_VERSION);

    byte_span text;
    if (!read_piece(pack, footer, &text, error))
        return false;

    pack->directory = json_loadb((const char *)text.data, text.size, 0, NULL);
    return read_piece(pack, piece_from(json_object_get(pack->directory, "scene")), scene, error);
}

void pack_close(pack_reader *pack)
{
    json_decref(pack->directory);
    *pack = (pack_reader){0};
}

bool pack_find(const pack_reader *pack, const char *uri, byte_span *bytes, ql_error *error)
{
    const json_t *entry = json_object_get(json_object_get(pack->directory, "files"), uri);
    if (!entry)
        return fail(error, QL_ERROR_FILE, "%.300s: no such file in the pack", uri);
    return read_piece(pack, piece_from(entry), bytes, error);
}

bool pack_is_current(const pack_reader *pack)
{
    const char *maker = json_string_value(json_object_get(pack->directory, "importer"));
    return maker && strcmp(maker, own_importer()) == 0;
}

typedef struct result_reading {
    const pack_reader *pack;
    const json_t *results;
    const import_item *items;
    atomic_bool is_damaged;
} result_reading;

static void read_result(void *context, uint32_t index)
{
    result_reading *reading = context;
    const import_item *item = &reading->items[index];
    byte_span bytes = locate(reading->pack, piece_from(json_array_get(reading->results, index)));
    if (!cache_entry_decode(bytes.data, bytes.size, item->recipe->pass, item->subject)) {
        item->recipe->discard(item->subject);
        reading->is_damaged = true;
    }
}

bool pack_read_results(const pack_reader *pack, const importer *tools, const import_item *items, uint32_t count,
                       bool is_for_pack, bool *is_read, ql_error *error)
{
    bool has_blocks = json_is_true(json_object_get(pack->directory, "compressed"));
    *is_read = pack_is_current(pack) &&
               (is_for_pack ? has_blocks == tools->compresses_textures : !(has_blocks && tools->refuses_blocks));
    result_reading reading = {pack, json_object_get(pack->directory, "results"), items, false};
    if (*is_read)
        jobs_for(tools->pool, count, read_result, &reading);
    return !reading.is_damaged || fail_damaged(error);
}

static void note(pack_writer *pack, bool succeeded, int cause)
{
    if (!succeeded && !pack->cause)
        pack->cause = cause ? cause : EIO;
}

static void write_bytes(pack_writer *pack, const void *data, size_t size)
{
    bool written = fwrite(data, 1, size, pack->draft.file) == size;
    note(pack, written, errno);
    pack->size += size;
}

static pack_piece write_piece(pack_writer *pack, byte_span bytes)
{
    static const uint8_t zeros[PIECE_ALIGNMENT];
    write_bytes(pack, zeros, align_up(pack->size, PIECE_ALIGNMENT) - pack->size);

    pack_piece piece = {(json_int_t)pack->size, (json_int_t)bytes.size, hash_of(bytes)};
    write_bytes(pack, bytes.data, bytes.size);
    return piece;
}

bool pack_begin(pack_writer *pack, const char *path, const importer *tools, ql_error *error)
{
    *pack = (pack_writer){0};
    if (!path_has_ending(path, PACK_ENDING))
        return fail(error, QL_ERROR_ARGUMENT, "%s: a pack's name ends in " PACK_ENDING, path);
    if (!draft_begin_replacing(&pack->draft, path, error))
        return false;

    pack->directory = json_pack("{ss sb s{} s[]}", "importer", own_importer(), "compressed", tools->compresses_textures,
                                "files", "results");
    write_bytes(pack, &own_header, sizeof own_header);
    return true;
}

void pack_add_file(pack_writer *pack, const char *uri, byte_span bytes)
{
    json_t *owner = uri ? json_object_get(pack->directory, "files") : pack->directory;
    const char *key = uri ? uri : "scene";
    if (json_object_get(owner, key))
        return;

    pack_piece piece = write_piece(pack, bytes);
    note(pack, json_object_set_new(owner, key, json_pack("[III]", piece.offset, piece.size, piece.hash)) == 0, ENOMEM);
}

void pack_add_result(pack_writer *pack, const import_item *item)
{
    uint64_t size = cache_entry_append(pack->draft.file, item->recipe->pass, item->subject);
    note(pack, size > 0, errno);
    json_t *entry = json_pack("[II]", (json_int_t)pack->size, (json_int_t)size);
    pack->size += size;
    note(pack, json_array_append_new(json_object_get(pack->directory, "results"), entry) == 0, ENOMEM);
}

static void write_directory(pack_writer *pack)
{
    char *text = json_text(pack->directory, JSON_COMPACT);
    note(pack, text != NULL, ENOMEM);
    if (text) {
        pack_piece footer = write_piece(pack, (byte_span){(uint8_t *)text, strlen(text)});
        write_bytes(pack, &footer, sizeof footer);
    }
    note(pack, pack->size <= PACK_MAX_BYTES, EFBIG);
    memory_free(text);
}

bool pack_end(pack_writer *pack, bool is_complete, ql_error *error)
{
    write_directory(pack);
    json_decref(pack->directory);

    bool is_saved = draft_end(&pack->draft, is_complete && !pack->cause);
    note(pack, is_saved, errno);
    return is_saved ||
           (is_complete && fail(error, QL_ERROR_FILE, "%s: cannot write: %s", pack->draft.path, strerror(pack->cause)));
}
