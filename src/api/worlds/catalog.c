#include "api/worlds/catalog.h"

world_catalog *catalog_of(ql_world *world)
{
    if (!world->catalog)
        world->catalog = memory_zeroed(1, sizeof *world->catalog);
    return world->catalog;
}

// It is the same for every id of one slot.
uint64_t thing_key(const world_section *section, uint64_t id)
{
    return name_key(section->key) << 32U | (uint32_t)id;
}

uint64_t section_name_key(const world_section *section, const char *name)
{
    return name_key(name) + 3 * name_key(section->key);
}

const thing_label *catalog_label(const ql_world *world, const world_section *section, uint64_t id)
{
    const world_catalog *catalog = world->catalog;
    uint32_t index = catalog ? map_find(&catalog->labels_by_thing, thing_key(section, id)) : NO_INDEX;
    return index != NO_INDEX && catalog->labels.items[index].id == id ? &catalog->labels.items[index] : NULL;
}

static void forget_name(world_catalog *catalog, uint32_t index)
{
    thing_label *labels = catalog->labels.items;
    if (!labels[index].name)
        return;

    uint64_t key = section_name_key(labels[index].section, labels[index].name);
    uint32_t newest = map_find(&catalog->newest_by_name, key);
    uint32_t *link = &newest;
    while (*link != index)
        link = &labels[*link].older_namesake;
    *link = labels[index].older_namesake;

    if (newest == NO_INDEX)
        map_remove(&catalog->newest_by_name, key);
    else
        map_set(&catalog->newest_by_name, key, newest);
    memory_free(labels[index].name);
    labels[index].name = NULL;
}

static uint32_t place_for(world_catalog *catalog, const world_section *section, uint64_t id)
{
    uint32_t index = map_find(&catalog->labels_by_thing, thing_key(section, id));
    if (index != NO_INDEX)
        return index;

    index = catalog->labels.count;
    bool has_room = ARRAY_PUSH(catalog->labels, (thing_label){.section = section}) &&
                    map_set(&catalog->labels_by_thing, thing_key(section, id), index);
    return has_room ? index : NO_INDEX;
}

static bool copy_text(const char *text, char **copy)
{
    *copy = text && text[0] ? memory_copy_text(text) : NULL;
    return *copy || !text || !text[0];
}

bool catalog_set_label(ql_world *world, const world_section *section, uint64_t id, entry_label label)
{
    world_catalog *catalog = catalog_of(world);
    uint32_t index = catalog ? place_for(catalog, section, id) : NO_INDEX;
    thing_label made = {.section = section, .id = id};
    bool has_room = index != NO_INDEX && copy_text(label.name, &made.name) && copy_text(label.extras, &made.extras);
    if (has_room)
        forget_name(catalog, index);
    if (has_room && made.name) {
        made.older_namesake = map_find(&catalog->newest_by_name, section_name_key(section, made.name));
        has_room = map_set(&catalog->newest_by_name, section_name_key(section, made.name), index);
    }
    if (!has_room) {
        memory_free(made.name);
        memory_free(made.extras);
        return false;
    }

    memory_free(catalog->labels.items[index].extras);
    catalog->labels.items[index] = made;
    return true;
}

uint64_t catalog_find(ql_world *world, const world_section *section, const char *name)
{
    const world_catalog *catalog = world->catalog;
    uint32_t at = catalog ? map_find(&catalog->newest_by_name, section_name_key(section, name)) : NO_INDEX;
    for (; at != NO_INDEX; at = catalog->labels.items[at].older_namesake)
        if (section_index_of(section, world, catalog->labels.items[at].id) != NO_INDEX)
            return catalog->labels.items[at].id;
    return 0;
}

bool catalog_holds_asset(const world_catalog *catalog, uint64_t id)
{
    for (uint32_t i = 0; i < catalog->files.count; i++)
        if (map_find(&catalog->files.items[i]->by_thing, id) != NO_INDEX)
            return true;
    return false;
}

// A world that is being destroyed is no longer among the renderer's.
static bool is_held(const ql_world *world, uint64_t id)
{
    bool is_found = catalog_holds_asset(world->catalog, id);
    for (uint32_t i = 0; !is_found && i < world->renderer->worlds.count; i++) {
        const world_catalog *other = world->renderer->worlds.items[i]->catalog;
        is_found = other && catalog_holds_asset(other, id);
    }
    return is_found;
}

static void drop_file(ql_world *world, loaded_file *file, bool assets_only)
{
    world_catalog *catalog = world->catalog;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < catalog->files.count; i++)
        if (catalog->files.items[i] != file)
            catalog->files.items[kept++] = catalog->files.items[i];
    catalog->files.count = kept;

    for (uint32_t i = file->things.count; i-- > 0;) {
        made_thing thing = file->things.items[i];
        bool stays = thing.section->is_asset ? is_held(world, thing.id) : assets_only;
        if (!stays && section_index_of(thing.section, world, thing.id) != NO_INDEX)
            thing.section->destroy(world, thing.id);
    }
    ARRAY_FREE(file->things);
    ARRAY_FREE(file->shared);
    map_free(&file->by_key);
    map_free(&file->by_thing);
    memory_free(file->path);
    memory_free(file->extras);
    memory_free(file);
}

void catalog_drop_file(ql_world *world, loaded_file *file)
{
    drop_file(world, file, false);
}

void catalog_free(ql_world *world)
{
    world_catalog *catalog = world->catalog;
    if (!catalog)
        return;

    while (catalog->files.count > 0)
        drop_file(world, catalog->files.items[catalog->files.count - 1], true);
    for (uint32_t i = 0; i < catalog->labels.count; i++) {
        memory_free(catalog->labels.items[i].name);
        memory_free(catalog->labels.items[i].extras);
    }
    ARRAY_FREE(catalog->labels);
    ARRAY_FREE(catalog->files);
    map_free(&catalog->labels_by_thing);
    map_free(&catalog->newest_by_name);
    memory_free(catalog);
}
