// qianli/world_file.h: saving.
#include "api/worlds/catalog.h"
#include "asset/json_text.h"

#include <errno.h>

enum {
    MOST_WARNINGS = 20,
    NAME_SUFFIX_BYTES = 16,
};

static const thing_label *label_at(const world_saver *saver, const world_section *section, uint32_t index)
{
    return catalog_label(saver->world, section, pool_id(section->items(saver->world), index));
}

void saver_omit(world_saver *saver, const char *format, ...)
{
    if (saver->writer.file || saver->is_repeating || ++saver->omission_count > MOST_WARNINGS)
        return;

    ql_error note;
    va_list arguments;
    va_start(arguments, format);
    fail_with_list(&note, QL_ERROR_UNSUPPORTED, format, arguments);
    va_end(arguments);

    const thing_label *label = saver->section ? label_at(saver, saver->section, saver->index) : NULL;
    if (label && label->name)
        fail_within(&note, "%s \"%.200s\"", saver->section->form->name, label->name);
    else if (saver->section)
        fail_within(&note, "%s %u", saver->section->form->name, saver->index + 1);

    if (saver->omission_count == 1)
        saver->first_omission = note;
    if (saver->is_partial)
        log_message(&saver->renderer->log, QL_LOG_WARNING, "left out of the world file: %s", note.message);
}

void *saver_allocate(world_saver *saver, size_t count, size_t item_size)
{
    void *memory = arena_allocate(&saver->memory, count, item_size);
    saver->lacks_memory |= !memory;
    return memory;
}

static uint32_t name_place(const world_saver *saver, const world_section *section, uint32_t index)
{
    return map_find(&saver->names_by_thing, thing_key(section, index));
}

// A name that is taken, or made up, gets the first number after it that is free.
const char *saver_name(world_saver *saver, const world_section *section, uint32_t index)
{
    uint32_t place = name_place(saver, section, index);
    if (place != NO_INDEX)
        return saver->names.items[place];

    const thing_label *label = label_at(saver, section, index);
    bool is_named = label && label->name;
    const char *stem = is_named ? label->name : section->form->name;
    size_t size = strlen(stem) + NAME_SUFFIX_BYTES;
    char *name = saver_allocate(saver, size, 1);
    if (!name)
        return "";

    uint64_t stem_key = section_name_key(section, stem);
    uint32_t number = map_find(&saver->taken_names, stem_key);
    snprintf(name, size, "%s", stem);
    for (bool is_taken = number != NO_INDEX || !is_named; is_taken;) {
        number = number == NO_INDEX ? 1 : number + 1;
        snprintf(name, size, "%s-%u", stem, number);
        is_taken = map_find(&saver->taken_names, section_name_key(section, name)) != NO_INDEX;
    }
    if (is_named && number == 2)
        log_message(&saver->renderer->log, QL_LOG_WARNING, "several %s are named \"%s\", so the file numbers them",
                    section->key, stem);

    saver->lacks_memory |= !map_set(&saver->taken_names, section_name_key(section, name), 1) ||
                           (number != NO_INDEX && !map_set(&saver->taken_names, stem_key, number)) ||
                           !ARRAY_PUSH(saver->names, name) ||
                           !map_set(&saver->names_by_thing, thing_key(section, index), saver->names.count - 1);
    return name;
}

bool saver_is_labelled(world_saver *saver, uint32_t index)
{
    const thing_label *label = label_at(saver, saver->section, index);
    return (label && label->extras) || name_place(saver, saver->section, index) != NO_INDEX;
}

bool saver_describe(world_saver *saver, uint32_t index, void *entry)
{
    const record_form *form = saver->section->form;
    if (form->defaults)
        memcpy(entry, form->defaults, form->size);
    else
        memset(entry, 0, form->size);
    saver->index = index;
    return saver->section->describe(saver, index, entry);
}

void saver_put(world_saver *saver, uint32_t index, const void *entry)
{
    record_writer *writer = &saver->writer;
    const world_section *section = saver->section;
    if (saver->written_count++ == 0) {
        write_raw(writer, ",\n  ");
        write_text(writer, section->key);
        write_raw(writer, section->is_asset ? ": {" : ": [");
    }
    write_raw(writer, saver->written_count > 1 ? ",\n    " : "\n    ");

    const thing_label *label = index == NO_INDEX ? NULL : label_at(saver, section, index);
    bool is_named = index != NO_INDEX && (section->is_asset || name_place(saver, section, index) != NO_INDEX);
    const char *name = is_named ? saver_name(saver, section, index) : NULL;
    if (section->is_asset) {
        write_text(writer, name);
        write_raw(writer, ": ");
    }

    write_raw(writer, "{");
    writer->has_keys = false;
    write_members(writer, &label_form, &(entry_label){.name = section->is_asset ? NULL : name});
    write_members(writer, section->form, entry);
    write_members(writer, &label_form, &(entry_label){.extras = label ? label->extras : NULL});
    write_raw(writer, "}");
}

// An asset is saved if it is used, or has a label.
static void save_each(world_saver *saver)
{
    const world_section *section = saver->section;
    const pool *items = section->items(saver->world);
    void *entry = saver_allocate(saver, 1, section->form->size);
    for (uint32_t index = 0; entry && index < items->slots.count; index++) {
        if (section_index_of(section, saver->world, pool_id(items, index)) != NO_INDEX &&
            (!section->is_asset || saver_is_labelled(saver, index)) && saver_describe(saver, index, entry))
            saver_put(saver, index, entry);
    }
}

static void save_section(world_saver *saver, const world_section *section)
{
    saver->section = section;
    saver->written_count = 0;
    (section->save ? section->save : save_each)(saver);
    write_raw(&saver->writer, saver->written_count == 0 ? "" : section->is_asset ? "\n  }" : "\n  ]");
    saver->section = NULL;
}

// Given names are reserved before any is made up. Assets come last, when all that use them are known.
static void rehearse(world_saver *saver)
{
    const world_catalog *catalog = saver->world->catalog;
    for (uint32_t i = 0; i < catalog->labels.count; i++) {
        const thing_label *label = &catalog->labels.items[i];
        uint32_t index = section_index_of(label->section, saver->world, label->id);
        if (label->name && index != NO_INDEX)
            saver_name(saver, label->section, index);
    }
    for (uint32_t i = 0; i < catalog->files.count; i++)
        if (catalog->files.items[i]->gap_count > 0)
            saver_omit(saver, "%s sets nodes or variants of a model that failed to load",
                       catalog->files.items[i]->path);

    settings_save(saver);
    for (uint32_t i = world_section_count; i-- > 0;)
        save_section(saver, world_sections[i]);
}

// Where several files have a key, the latest wins.
static void write_extras(world_saver *saver)
{
    const world_catalog *catalog = saver->world->catalog;
    const char *only = NULL;
    uint32_t count = 0;
    json_t *all = json_object();
    for (uint32_t i = 0; i < catalog->files.count; i++) {
        const char *extras = catalog->files.items[i]->extras;
        only = extras ? extras : only;
        count += extras != NULL;
        saver->lacks_memory |= extras && json_object_update_new(all, json_loads(extras, 0, NULL)) != 0;
    }

    char *merged = count > 1 ? json_text(all, 0) : NULL;
    saver->lacks_memory |= count > 1 && !merged;
    if (only) {
        write_raw(&saver->writer, ",\n  \"extras\": ");
        write_raw(&saver->writer, merged ? merged : only);
    }
    memory_free(merged);
    json_decref(all);
}

static bool check_saver(const world_saver *saver, const char *path, ql_error *error)
{
    if (saver->lacks_memory)
        return fail_memory(error);
    if (saver->writer.fault)
        return fail(error, QL_ERROR_UNSUPPORTED, "%s: not saved: %s", path, saver->writer.fault);
    if (saver->omission_count > 0 && !saver->is_partial)
        return fail(
            error, QL_ERROR_UNSUPPORTED,
            "%s: not saved: %s. Things that a world file cannot hold: %u. Save with `partial` to leave them out", path,
            saver->first_omission.message, saver->omission_count);
    return true;
}

static bool write_file(world_saver *saver, const char *path, ql_error *error)
{
    file_draft draft;
    if (!draft_begin_replacing(&draft, path, error))
        return false;

    saver->writer.file = draft.file;
    fprintf(draft.file, "{\n  \"version\": %d", WORLD_VERSION);
    write_extras(saver);
    settings_save(saver);
    for (uint32_t i = 0; i < world_section_count; i++)
        save_section(saver, world_sections[i]);
    fputs("\n}\n", draft.file);

    bool is_sound = check_saver(saver, path, error);
    return draft_end(&draft, is_sound && !ferror(draft.file)) ||
           (is_sound && fail(error, QL_ERROR_FILE, "%s: cannot write: %s", path, strerror(errno)));
}

bool ql_world_save(ql_world *world, const char *path, const ql_save_desc *desc, ql_error *error)
{
    if (!NEED(world, error) || !NEED(path, error))
        return false;
    if (!catalog_of(world))
        return fail_memory(error);

    world_saver saver = {.world = world, .renderer = world->renderer, .is_partial = desc && desc->partial};
    record_writer *writer = &saver.writer;
    writer->files = &world->renderer->imports.files;
    path_settle(writer->files, path, writer->folder);
    writer->folder[path_folder_length(writer->folder)] = '\0';

    rehearse(&saver);
    bool is_saved = check_saver(&saver, path, error) && write_file(&saver, path, error);
    if (is_saved && saver.omission_count > MOST_WARNINGS)
        log_message(&saver.renderer->log, QL_LOG_WARNING, "left out of the world file: %u more things",
                    saver.omission_count - MOST_WARNINGS);

    arena_free(&saver.memory);
    map_free(&saver.names_by_thing);
    map_free(&saver.taken_names);
    ARRAY_FREE(saver.names);
    return is_saved;
}
