// The sections of a world file. Each is one file in sections/, and is listed in sections.c.
#pragma once

#include "api/checks.h"
#include "base/map.h"
#include "records/reader.h"
#include "records/writer.h"

#include <qianli/qianli.h>

typedef struct world_loader world_loader;
typedef struct world_saver world_saver;

typedef struct world_section {
    const char *key, *help;
    const record_form *form; // Of one entry. Each may also have a name and extras, which are no concern of the section.
    bool is_asset;           // The entries are keyed by their names, and what they make belongs to the renderer.
    bool may_be_lone;        // One entry may stand in place of the list.

    // The pool that its ids are of; and whether an item there is the section's, unless all are.
    pool *(*items)(ql_world *world);
    bool (*holds)(ql_world *world, uint32_t index);

    // Returns the id, or 0. It fills `error`, or leaves a fault as the API's calls do.
    uint64_t (*create)(world_loader *loader, const void *entry, ql_error *error);
    void (*destroy)(ql_world *world, uint64_t id);

    // Fills an entry that starts with its defaults. False leaves it out, which needs a saver_omit.
    bool (*describe)(world_saver *saver, uint32_t index, void *entry);

    // Optional: calls saver_put for each entry, in place of a pass through the pool.
    void (*save)(world_saver *saver);
} world_section;

// In the order in which they are loaded and saved. An entry that another names is loaded when that one needs it.
extern const world_section *const world_sections[];
extern const uint32_t world_section_count;

extern const world_section models_section, materials_section, objects_section;

// For the sections whose entries are objects.
pool *objects_of(ql_world *world);
void destroy_object(ql_world *world, uint64_t id);

// These two have no key in the file: their entries stand where they are used.
extern const world_section textures_section, shapes_section;

// NULL, with an error that offers the nearest, if there is none.
const world_section *section_find(const char *key, ql_error *error);

// NO_INDEX unless the id is good, and the section's.
uint32_t section_index_of(const world_section *section, ql_world *world, uint64_t id);

// What every entry may have.
typedef struct entry_label {
    const char *name, *extras;
} entry_label;

extern const record_form label_form, asset_label_form;

// Loading.

struct world_loader {
    record_reader reader; // First, so that a field's reader is its loader.
    ql_world *world;
    ql_renderer *renderer;
    ql_load_desc options;
    const entry_label *label; // Of the entry that is being made.

    struct loaded_file *file;
    index_map by_name; // Into `entries`.
    ARRAY(struct named_entry) entries;
    ARRAY(struct given_label) labels;
    uint32_t depth;
};

// The file owns what an entry's `create` returns. This gives it more. After a failure the thing is destroyed.
bool loader_own(world_loader *loader, const world_section *section, uint64_t id, ql_error *error);

// What a file of this world has made with that key, or 0; and the call that makes a thing known by one.
uint64_t loader_find_shared(world_loader *loader, const world_section *section, uint64_t key);
uint64_t loader_share(world_loader *loader, uint64_t key, uint64_t id);

// Logs it, with the file, the line and the key.
PRINTF_LIKE(2) void loader_warn(world_loader *loader, const char *format, ...);

// The id of the entry of that name, which is made now if it has not been. 0, with a fault, if there is none.
uint64_t loader_named(world_loader *loader, const world_section *section, const char *name);
bool loader_has_name(const world_loader *loader, const world_section *section, const char *name);

// These make an entry that stands where it is used: from its JSON, or from its struct.
uint64_t loader_read_entry(world_loader *loader, const world_section *section, json_t *value, const char *name);
uint64_t loader_make(world_loader *loader, const world_section *section, const void *entry, const entry_label *label);

// Saving. Everything is visited twice: a rehearsal finds what is referred to and what cannot be saved.

struct world_saver {
    record_writer writer; // First, as the reader is.
    ql_world *world;
    ql_renderer *renderer;
    arena memory; // For the lists that entries point to.

    const world_section *section;
    uint32_t index, written_count;
    index_map names_by_thing, taken_names;
    ARRAY(const char *) names;
    bool is_partial, is_repeating, lacks_memory;
    uint32_t omission_count;
    ql_error first_omission;
};

// Says that something about the entry that is being described cannot be saved.
PRINTF_LIKE(2) void saver_omit(world_saver *saver, const char *format, ...);

// False, with an omission, if it is land or water: "parent" takes only a name from "objects".
bool saver_check_parent(world_saver *saver, ql_object parent);

// Zeroed. NULL when memory runs out, which fails the save.
void *saver_allocate(world_saver *saver, size_t count, size_t item_size);

// The thing's name in the file, which is made up if it has none.
const char *saver_name(world_saver *saver, const world_section *section, uint32_t index);

// Whether it has a name or extras, or something has referred to it.
bool saver_is_labelled(world_saver *saver, uint32_t index);

// Runs the section's `describe`; and writes an entry, with the label of that index unless it is NO_INDEX.
bool saver_describe(world_saver *saver, uint32_t index, void *entry);
void saver_put(world_saver *saver, uint32_t index, const void *entry);

// The settings are no list, so they have calls of their own.
bool settings_load(world_loader *loader, json_t *settings, bool applies);
void settings_save(world_saver *saver);
json_t *settings_schema(void);
