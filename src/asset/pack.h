// Packs: a model's own files and the results of importing them, in one file. docs/loading.md gives the format.
//
// The results serve only the importer that made them. Any other imports the files again, so a pack never goes out of
// date.
#pragma once

#include "asset/image.h"
#include "asset/import.h"
#include "base/maths.h"

#include <jansson.h>

#define PACK_ENDING ".qlpack"
#define PACK_MAX_BYTES ((size_t)MIN(SIZE_MAX / 2, 16ULL << 30U))

// A zeroed one is no pack.
typedef struct pack_reader {
    byte_span contents; // Borrowed.
    json_t *directory;
} pack_reader;

// `scene` takes the glTF file. The caller closes the reader, also after a failure. Errors do not name the pack.
bool pack_open(pack_reader *pack, byte_span file, byte_span *scene, ql_error *error);
void pack_close(pack_reader *pack);

// The file that a URI of the scene stood for.
bool pack_find(const pack_reader *pack, const char *uri, byte_span *bytes, ql_error *error);

// Whether this importer made it.
bool pack_is_current(const pack_reader *pack);

// Gives the items their results, if the pack has ones that suit `tools`; `is_read` says whether. For a new pack, they
// must be compressed just as `tools` would.
bool pack_read_results(const pack_reader *pack, const importer *tools, const import_item *items, uint32_t count,
                       bool is_for_pack, bool *is_read, ql_error *error);

// It keeps its first failure for pack_end.
typedef struct pack_writer {
    file_draft draft;
    uint64_t size;
    json_t *directory;
    int cause; // An errno, or 0.
} pack_writer;

bool pack_begin(pack_writer *pack, const char *path, const importer *tools, ql_error *error);

// NULL stands for the scene itself.
void pack_add_file(pack_writer *pack, const char *uri, byte_span bytes);

// In the items' order.
void pack_add_result(pack_writer *pack, const import_item *item);

// A pack that is not complete is deleted, with no error.
bool pack_end(pack_writer *pack, bool is_complete, ql_error *error);
