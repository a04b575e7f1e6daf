// What a world remembers for its files: the names and extras of its things, and what each file made.
#pragma once

#include "api/worlds/section.h"

enum {
    WORLD_VERSION = 1
};

typedef struct thing_label {
    const world_section *section;
    uint64_t id; // Stale once the thing has ended. The next thing in its slot takes the label over.
    char *name, *extras;
    uint32_t older_namesake;
} thing_label;

typedef struct made_thing {
    const world_section *section;
    uint64_t id;
} made_thing;

typedef struct loaded_file {
    char *path;
    char *extras;
    ARRAY(made_thing) things;
    index_map by_thing;     // The ids of the assets among those.
    index_map by_key;       // Into `shared`.
    ARRAY(uint64_t) shared; // Ids that other files may hold too.
    uint32_t gap_count;     // Of entries that lost something for want of their model.
} loaded_file;

typedef struct world_catalog {
    ARRAY(thing_label) labels;
    index_map labels_by_thing, newest_by_name;
    ARRAY(loaded_file *) files;
} world_catalog;

// Made on first use. NULL when memory runs out.
world_catalog *catalog_of(ql_world *world);

// Just before the world ends.
void catalog_free(ql_world *world);

uint64_t thing_key(const world_section *section, uint64_t id);
uint64_t section_name_key(const world_section *section, const char *name);

// NULL if it has none.
const thing_label *catalog_label(const ql_world *world, const world_section *section, uint64_t id);
bool catalog_set_label(ql_world *world, const world_section *section, uint64_t id, entry_label label);
uint64_t catalog_find(ql_world *world, const world_section *section, const char *name);

// Whether one of the files made it.
bool catalog_holds_asset(const world_catalog *catalog, uint64_t id);

// Destroys what it made, but for what other files hold, in any world; and takes it out of the catalog.
void catalog_drop_file(ql_world *world, loaded_file *file);

// The keys of the file's root, other than its sections.
typedef struct world_header {
    const char *schema;
    uint32_t version;
    const char *extras;
} world_header;

extern const record_form header_form;
