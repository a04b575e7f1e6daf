// qianli/world_file.h: loading. Entries are made as they are read, and all are destroyed again after a fault.
#include "api/worlds/catalog.h"
#include "base/spelling.h"

enum {
    MOST_DEPTH = 200
};

typedef struct named_entry {
    const world_section *section;
    const char *name;
    json_t *value;
    size_t place; // In its list, or SIZE_MAX if it stands alone.
    uint64_t id;
    bool is_begun;
} named_entry;

// Labels wait until the load is sure to succeed, since a shared model may have one already.
typedef struct given_label {
    made_thing thing;
    entry_label label;
} given_label;

bool loader_own(world_loader *loader, const world_section *section, uint64_t id, ql_error *error)
{
    loaded_file *file = loader->file;
    if ((!section->is_asset || map_set(&file->by_thing, id, 0)) && ARRAY_PUSH(file->things, (made_thing){section, id}))
        return true;

    section->destroy(loader->world, id);
    return fail_memory(error);
}

static uint64_t find_shared_in(ql_world *world, const world_section *section, uint64_t key)
{
    for (uint32_t i = 0; world->catalog && i < world->catalog->files.count; i++) {
        const loaded_file *file = world->catalog->files.items[i];
        uint32_t place = map_find(&file->by_key, key);
        if (place != NO_INDEX && section_index_of(section, world, file->shared.items[place]) != NO_INDEX)
            return file->shared.items[place];
    }
    return 0;
}

uint64_t loader_find_shared(world_loader *loader, const world_section *section, uint64_t key)
{
    uint64_t id = find_shared_in(loader->world, section, key);
    for (uint32_t i = 0; !id && i < loader->renderer->worlds.count; i++)
        id = find_shared_in(loader->renderer->worlds.items[i], section, key);
    return id;
}

// For want of memory, the thing is only made again.
uint64_t loader_share(world_loader *loader, uint64_t key, uint64_t id)
{
    loaded_file *file = loader->file;
    if (id && map_find(&file->by_key, key) == NO_INDEX && ARRAY_PUSH(file->shared, id))
        map_set(&file->by_key, key, file->shared.count - 1);
    return id;
}

void loader_warn(world_loader *loader, const char *format, ...)
{
    ql_error note;
    va_list arguments;
    va_start(arguments, format);
    fail_with_list(&note, QL_OK, format, arguments);
    va_end(arguments);
    reader_locate(&loader->reader, &note);
    log_message(&loader->renderer->log, QL_LOG_WARNING, "%s", note.message);
}

// The API's messages begin with the call's name, which means nothing in a file.
static bool forward_fault(world_loader *loader, ql_error *fault)
{
    const char *colon = strncmp(fault->message, "ql_", 3) == 0 ? strstr(fault->message, ": ") : NULL;
    if (colon)
        memmove(fault->message, colon + 2, strlen(colon + 2) + 1);
    return reader_forward(&loader->reader, fault);
}

uint64_t loader_make(world_loader *loader, const world_section *section, const void *entry, const entry_label *label)
{
    ql_error fault;
    fault.status = QL_OK;
    loader->label = label;
    uint64_t id = section->create(loader, entry, &fault);
    bool is_owned = id && section->is_asset && map_find(&loader->file->by_thing, id) != NO_INDEX;
    if (id && !is_owned)
        loader_own(loader, section, id, &fault);

    if (id && (label->name || label->extras) && !ARRAY_PUSH(loader->labels, (given_label){{section, id}, *label}))
        fail_memory(&fault);
    if (fault.status != QL_OK || !ql_renderer_check(loader->renderer, &fault))
        forward_fault(loader, &fault);
    return loader->reader.error.status == QL_OK ? id : 0;
}

uint64_t loader_read_entry(world_loader *loader, const world_section *section, json_t *value, const char *name)
{
    record_reader *reader = &loader->reader;
    const record_form *labels = section->is_asset ? &asset_label_form : &label_form;
    entry_label label = {.name = name};
    void *entry = reader_allocate(reader, 1, section->form->size);
    bool is_read = entry && read_record(reader, section->form, labels, value, entry) &&
                   read_known_keys(reader, labels, value, &label);
    return is_read ? loader_make(loader, section, entry, &label) : 0;
}

// Runs `visit` with the reader's way leading to the entry.
static void at_entry(world_loader *loader, named_entry *entry, void (*visit)(world_loader *, named_entry *))
{
    const json_step *way = loader->reader.step;
    json_step list = {.key = entry->section->key};
    json_step own = {&list, entry->section->is_asset ? entry->name : NULL, entry->place};
    loader->reader.step = entry->place == SIZE_MAX ? &list : &own;
    visit(loader, entry);
    loader->reader.step = way;
}

static void make_entry(world_loader *loader, named_entry *entry)
{
    entry->is_begun = true;
    loader->depth++;
    entry->id = loader_read_entry(loader, entry->section, entry->value, entry->name);
    loader->depth--;
}

bool loader_has_name(const world_loader *loader, const world_section *section, const char *name)
{
    return map_find(&loader->by_name, section_name_key(section, name)) != NO_INDEX;
}

static bool refuse_name(world_loader *loader, const world_section *section, const char *name)
{
    word_search search = {.typed = name};
    for (uint32_t i = 0; i < loader->entries.count; i++)
        if (loader->entries.items[i].section == section)
            word_try(&search, loader->entries.items[i].name);
    if (!search.nearest)
        return reader_fail(&loader->reader, "nothing in \"%s\" has a name, so there is no \"%.200s\"", section->key,
                           name);
    return reader_fail(&loader->reader, "there is no \"%.200s\" in \"%s\"; the nearest is \"%.200s\"", name,
                       section->key, search.nearest);
}

uint64_t loader_named(world_loader *loader, const world_section *section, const char *name)
{
    uint32_t index = map_find(&loader->by_name, section_name_key(section, name));
    if (index == NO_INDEX)
        return refuse_name(loader, section, name);

    named_entry *entry = &loader->entries.items[index];
    if (entry->is_begun && !entry->id)
        return reader_fail(&loader->reader, "\"%.200s\" leads back here, in a circle", name);
    if (!entry->id && loader->depth >= MOST_DEPTH)
        return reader_fail(&loader->reader, "over %d entries each name a later one; put parents first", MOST_DEPTH);

    if (!entry->id)
        at_entry(loader, entry, make_entry);
    return entry->id;
}

static void note_name(world_loader *loader, named_entry *entry)
{
    if (!entry->name)
        return;

    if (loader_has_name(loader, entry->section, entry->name))
        reader_fail(&loader->reader, "an earlier entry is also named \"%.200s\"", entry->name);
    else if (!map_set(&loader->by_name, section_name_key(entry->section, entry->name), loader->entries.count) ||
             !ARRAY_PUSH(loader->entries, *entry))
        reader_forward(&loader->reader, &(ql_error){QL_ERROR_MEMORY, "out of memory"});
}

static void load_entry(world_loader *loader, named_entry *entry)
{
    if (entry->name)
        loader_named(loader, entry->section, entry->name);
    else
        make_entry(loader, entry);
}

static void refuse_list(world_loader *loader, named_entry *entry)
{
    reader_fail(&loader->reader, entry->section->is_asset ? "it takes entries by name, as in {\"name\": {...}}"
                                                          : "it takes a list of entries, as in [{...}, {...}]");
}

static bool visit_section(world_loader *loader, const world_section *section,
                          void (*visit)(world_loader *, named_entry *))
{
    json_t *all = json_object_get(loader->reader.source.root, section->key);
    bool is_lone = section->may_be_lone && json_is_object(all);
    if (!all || json_is_null(all))
        return true;
    if (!is_lone && json_typeof(all) != (section->is_asset ? JSON_OBJECT : JSON_ARRAY))
        at_entry(loader, &(named_entry){section, .place = SIZE_MAX}, refuse_list);

    void *member = json_object_iter(all);
    size_t count = is_lone ? 1 : json_object_size(all) + json_array_size(all);
    for (size_t i = 0; i < count && loader->reader.error.status == QL_OK; i++) {
        named_entry entry = {section, .value = is_lone ? all : json_array_get(all, i), .place = is_lone ? SIZE_MAX : i};
        entry.name = json_string_value(json_object_get(entry.value, "name"));
        if (section->is_asset) {
            entry.name = json_object_iter_key(member);
            entry.value = json_object_iter_value(member);
            member = json_object_iter_next(all, member);
        }
        entry.name = entry.name && entry.name[0] ? entry.name : NULL;
        at_entry(loader, &entry, visit);
    }
    return loader->reader.error.status == QL_OK;
}

static bool read_header(world_loader *loader)
{
    record_reader *reader = &loader->reader;
    json_t *root = reader->source.root;
    double version = json_number_value(json_object_get(root, "version"));
    if (version > WORLD_VERSION)
        return fail(&reader->error, QL_ERROR_UNSUPPORTED,
                    "%s: it is of version %g, and Qianli %s reads world files up to version %d; use a newer Qianli",
                    reader->path, version, ql_version(), WORLD_VERSION);
    if (json_is_object(root) && !json_object_get(root, "version"))
        return reader_fail(reader, "a world file needs \"version\": %d", WORLD_VERSION);

    field *keys = reader_allocate(reader, world_section_count + 1, sizeof *keys);
    for (uint32_t i = 0; keys && i <= world_section_count; i++)
        keys[i].key = i < world_section_count ? world_sections[i]->key : "settings";

    world_header header = {0};
    if (!keys ||
        !read_record(reader, &header_form, &(record_form){.fields = keys, world_section_count + 1}, root, &header))
        return false;
    loader->file->extras = header.extras ? memory_copy_text(header.extras) : NULL;
    return loader->file->extras || !header.extras || fail_memory(&reader->error);
}

// Names come first, since any entry may use one; and settings last, since only they cannot be destroyed again.
static bool read_file(world_loader *loader)
{
    bool is_sound = reader_open(&loader->reader) && read_header(loader);
    json_t *settings = json_object_get(loader->reader.source.root, "settings");
    is_sound = is_sound && settings_load(loader, settings, false);
    for (uint32_t i = 0; is_sound && i < world_section_count; i++)
        is_sound = visit_section(loader, world_sections[i], note_name);
    for (uint32_t i = 0; is_sound && i < world_section_count; i++)
        is_sound = visit_section(loader, world_sections[i], load_entry);
    return is_sound && settings_load(loader, settings, true);
}

// What the API would log and keep as the host's faults are here the file's.
static bool read_quietly(world_loader *loader)
{
    ql_renderer *renderer = loader->renderer;
    ql_error kept = renderer->kept;
    renderer->kept.status = QL_OK;
    renderer->is_quiet = true;
    bool is_read = read_file(loader);
    renderer->is_quiet = false;
    renderer->kept = kept;
    return is_read;
}

static loaded_file *find_file(const ql_world *world, const char *settled)
{
    for (uint32_t i = 0; world->catalog && i < world->catalog->files.count; i++)
        if (strcmp(world->catalog->files.items[i]->path, settled) == 0)
            return world->catalog->files.items[i];
    return NULL;
}

static loaded_file *add_file(ql_world *world, const char *settled)
{
    loaded_file *file = catalog_of(world) ? memory_zeroed(1, sizeof *file) : NULL;
    char *path = memory_copy_text(settled);
    if (file && path && ARRAY_PUSH(world->catalog->files, file)) {
        file->path = path;
        return file;
    }
    memory_free(file);
    memory_free(path);
    return NULL;
}

static void wait_for_models(ql_world *world, const loaded_file *file)
{
    for (const made_thing *thing = file->things.items; thing < file->things.items + file->things.count; thing++)
        if (thing->section == &models_section &&
            !library_model_at(&world->renderer->assets, pool_find(&world->renderer->assets.models, thing->id))
                 ->is_streamed)
            ql_model_wait(world->renderer, (ql_model){thing->id}, NULL);
}

static bool load(ql_world *world, const char *text, const char *path, const ql_load_desc *desc, ql_error *error)
{
    char settled[PATH_BYTES];
    path_settle(&world->renderer->imports.files, path, settled);
    loaded_file *old = find_file(world, settled);
    ql_renderer *renderer = world->renderer;
    world_loader loader = {{path, .files = &renderer->imports.files, .text = text},
                           world,
                           renderer,
                           desc ? *desc : (ql_load_desc){0},
                           .file = add_file(world, settled)};
    if (!loader.file)
        return fail_memory(error);

    bool is_read = read_quietly(&loader);
    for (const given_label *at = loader.labels.items; is_read && at < loader.labels.items + loader.labels.count; at++)
        if (!catalog_set_label(world, at->thing.section, at->thing.id, at->label))
            report_memory(renderer, __func__);

    reader_close(&loader.reader);
    ARRAY_FREE(loader.labels);
    map_free(&loader.by_name);
    ARRAY_FREE(loader.entries);
    if (!is_read || old)
        catalog_drop_file(world, is_read ? old : loader.file);
    if (is_read && !loader.options.background)
        wait_for_models(world, loader.file);
    return error_forward(&loader.reader.error, error);
}

bool ql_world_load(ql_world *world, const char *path, const ql_load_desc *desc, ql_error *error)
{
    return NEED(world, error) && NEED(path, error) && load(world, NULL, path, desc, error);
}

bool ql_world_load_text(ql_world *world, const char *text, const char *path, const ql_load_desc *desc, ql_error *error)
{
    return NEED(world, error) && NEED(text, error) && NEED(path, error) && load(world, text, path, desc, error);
}

void ql_world_unload(ql_world *world, const char *path)
{
    if (!world || !REQUIRE(world->renderer, path, "`path` is NULL"))
        return;

    char settled[PATH_BYTES];
    path_settle(&world->renderer->imports.files, path, settled);
    loaded_file *file = find_file(world, settled);
    if (REQUIRE(world->renderer, file, "the world has not loaded that file"))
        catalog_drop_file(world, file);
}
