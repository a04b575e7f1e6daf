// qianli/world_file.h: names, extras and lists.
#include "api/worlds/catalog.h"

static const world_section *find_section(ql_world *world, const char *key, const char *function)
{
    if (!world || (!key && !report(world->renderer, function, "`section` is NULL")))
        return NULL;

    ql_error error;
    const world_section *section = section_find(key, &error);
    if (!section)
        report(world->renderer, function, error.message);
    return section;
}

// Its label is zeroed if it has none.
static const world_section *find_thing(ql_world *world, const char *key, uint64_t id, entry_label *label,
                                       const char *function)
{
    *label = (entry_label){0};
    const world_section *section = find_section(world, key, function);
    if (!section || (section_index_of(section, world, id) == NO_INDEX &&
                     !report(world->renderer, function, "the id is zero, stale, or not of that section")))
        return NULL;

    const thing_label *found = catalog_label(world, section, id);
    if (found)
        *label = (entry_label){found->name, found->extras};
    return section;
}

uint64_t ql_world_find(ql_world *world, const char *section, const char *name)
{
    const world_section *found = find_section(world, section, __func__);
    return found && REQUIRE(world->renderer, name, "`name` is NULL") ? catalog_find(world, found, name) : 0;
}

ql_object ql_world_find_object(ql_world *world, const char *name)
{
    return (ql_object){
        world && REQUIRE(world->renderer, name, "`name` is NULL") ? catalog_find(world, &objects_section, name) : 0};
}

static bool is_known(const ql_world *world, const world_section *section, uint64_t id)
{
    return world->catalog && (catalog_holds_asset(world->catalog, id) || catalog_label(world, section, id));
}

uint32_t ql_world_list(ql_world *world, const char *section, uint64_t *ids, uint32_t capacity)
{
    const world_section *found = find_section(world, section, __func__);
    if (!found || !REQUIRE(world->renderer, ids || capacity == 0, "`ids` is NULL"))
        return 0;

    const pool *items = found->items(world);
    uint32_t count = 0;
    for (uint32_t index = 0; index < items->slots.count; index++) {
        uint64_t id = pool_id(items, index);
        if (section_index_of(found, world, id) == NO_INDEX || (found->is_asset && !is_known(world, found, id)))
            continue;
        if (count < capacity)
            ids[count] = id;
        count++;
    }
    return count;
}

const char *ql_world_name(ql_world *world, const char *section, uint64_t id)
{
    entry_label label;
    find_thing(world, section, id, &label, __func__);
    return label.name ? label.name : "";
}

const char *ql_world_extras(ql_world *world, const char *section, uint64_t id)
{
    entry_label label;
    find_thing(world, section, id, &label, __func__);
    return label.extras ? label.extras : "";
}

void ql_world_set_name(ql_world *world, const char *section, uint64_t id, const char *name)
{
    entry_label label;
    const world_section *found = find_thing(world, section, id, &label, __func__);
    json_t *checked = json_string(name ? name : "");
    if (found && REQUIRE(world->renderer, checked, "the name is not UTF-8") &&
        !catalog_set_label(world, found, id, (entry_label){name, label.extras}))
        report_memory(world->renderer, __func__);
    json_decref(checked);
}

void ql_world_set_extras(ql_world *world, const char *section, uint64_t id, const char *extras)
{
    entry_label label;
    const world_section *found = find_thing(world, section, id, &label, __func__);
    json_t *checked = json_loads(extras && extras[0] ? extras : "{}", JSON_REJECT_DUPLICATES, NULL);
    if (found && REQUIRE(world->renderer, json_is_object(checked), "the extras are not a JSON object") &&
        !catalog_set_label(world, found, id, (entry_label){label.name, extras}))
        report_memory(world->renderer, __func__);
    json_decref(checked);
}
