// An edit lies in one cell: that of its least corner, in the finest grid whose cells are as wide as it is.
#include "asset/terrain/edit_list.h"

#include <string.h>

enum {
    LEVELS = 16,
    FRESH_EDITS = 16, // Stay out of the grid, so that undoing them costs nothing.
};

static double cell_width_m(uint32_t level)
{
    return ldexp(16, 2 * (int)level);
}

// Far places share the outermost cells.
static uint32_t cell_along(double place_m, uint32_t level)
{
    const double most = 1 << 24;
    return (uint32_t)(fmin(fmax(floor(place_m / cell_width_m(level)), -most), most) + most);
}

static uint64_t cell_key(uint32_t x, uint32_t z, uint32_t level)
{
    return (uint64_t)(level + 1) << 56U | (uint64_t)z << 28U | x;
}

static bool join_grid(edit_list *list, uint32_t index)
{
    ql_bounds area = earthwork_area(&list->all.items[index]);
    uint32_t level = 0;
    while (level + 1 < LEVELS && 1.01 * MAX(area.max.x - area.min.x, area.max.z - area.min.z) > cell_width_m(level))
        level++;

    uint64_t key = cell_key(cell_along(area.min.x, level), cell_along(area.min.z, level), level);
    uint32_t newest = map_find(&list->newest_by_cell, key);
    if (!ARRAY_RESERVE(list->next_in_cell, index + 1) || !map_set(&list->newest_by_cell, key, index))
        return false;

    uint32_t *next = list->next_in_cell.items;
    next[list->next_in_cell.count++] = newest == NO_INDEX ? index : next[newest];
    if (newest != NO_INDEX)
        next[newest] = index;
    list->levels |= 1U << level;
    return true;
}

// Those that there is no memory for stay fresh.
static bool fill_grid(edit_list *list)
{
    while (list->next_in_cell.count + FRESH_EDITS <= list->all.count)
        if (!join_grid(list, list->next_in_cell.count))
            return false;
    return true;
}

bool edit_list_add(edit_list *list, const earthwork *edit)
{
    return fill_grid(list) && ARRAY_PUSH(list->all, *edit);
}

static int compare_id(const void *id, const void *edit)
{
    uint64_t wanted = *(const uint64_t *)id, own = ((const earthwork *)edit)->id;
    return (wanted > own) - (wanted < own);
}

uint32_t edit_list_find(const edit_list *list, uint64_t id)
{
    const earthwork *found =
        list->all.count > 0 ? bsearch(&id, list->all.items, list->all.count, sizeof *found, compare_id) : NULL;
    return found && !edit_is_gap(found) ? (uint32_t)(found - list->all.items) : NO_INDEX;
}

static void drop_grid(edit_list *list)
{
    ARRAY_FREE(list->next_in_cell);
    map_free(&list->newest_by_cell);
    list->levels = 0;
}

static void close_gaps(edit_list *list)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->all.count; i++)
        if (!edit_is_gap(&list->all.items[i]))
            list->all.items[kept++] = list->all.items[i];
    list->all.count = kept;
    list->gap_count = 0;
    drop_grid(list);
    fill_grid(list);
}

void edit_list_remove(edit_list *list, uint32_t index)
{
    earthwork *edit = &list->all.items[index];
    earthwork_free(edit);
    if (index >= list->next_in_cell.count) {
        memmove(edit, edit + 1, (--list->all.count - index) * sizeof *edit);
        return;
    }

    *edit = (earthwork){.id = edit->id};
    if (++list->gap_count > list->all.count / 2)
        close_gaps(list);
}

void edit_list_free(edit_list *list)
{
    for (uint32_t i = 0; i < list->all.count; i++)
        earthwork_free(&list->all.items[i]);
    ARRAY_FREE(list->all);
    drop_grid(list);
}

// False if the area is so large that it is quicker to look at every edit.
static bool find_cells(edit_walk *walk, uint32_t level)
{
    const edit_list *list = walk->list;
    const ql_bounds *area = &walk->area;
    uint2 first = {cell_along(area->min.x - cell_width_m(level), level),
                   cell_along(area->min.z - cell_width_m(level), level)};
    uint2 last = {cell_along(area->max.x, level), cell_along(area->max.z, level)};
    if (level + 1 == LEVELS || (uint64_t)(last.x - first.x + 1) * (last.y - first.y + 1) > list->all.count / 8)
        return false;

    for (uint32_t z = first.y; z <= last.y; z++) {
        for (uint32_t x = first.x; x <= last.x; x++) {
            uint32_t newest = map_find(&list->newest_by_cell, cell_key(x, z, level));
            if (newest == NO_INDEX)
                continue;
            if (walk->head_count == MOST_WALKED_CELLS)
                return false;
            walk->heads[walk->head_count++] = list->next_in_cell.items[newest];
        }
    }
    return true;
}

edit_walk edits_touching(const edit_list *list, const ql_bounds *area)
{
    edit_walk walk = {list, *area, .scanned = list->next_in_cell.count};
    for (uint32_t levels = list->levels; levels != 0; levels &= levels - 1)
        if (!find_cells(&walk, (uint32_t)__builtin_ctz(levels)))
            return (edit_walk){list, .area = *area};
    return walk;
}

static uint32_t take_oldest(edit_walk *walk)
{
    uint32_t *oldest = walk->heads;
    for (uint32_t *head = oldest + 1; head < walk->heads + walk->head_count; head++)
        oldest = *head < *oldest ? head : oldest;

    uint32_t index = *oldest;
    uint32_t next = walk->list->next_in_cell.items[index];
    *oldest = next > index ? next : walk->heads[--walk->head_count];
    return index;
}

const earthwork *edit_walk_next(edit_walk *walk)
{
    while (walk->head_count > 0 || walk->scanned < walk->list->all.count) {
        const earthwork *edit = &walk->list->all.items[walk->head_count > 0 ? take_oldest(walk) : walk->scanned++];
        if (!edit_is_gap(edit) && earthwork_touches(edit, &walk->area))
            return edit;
    }
    return NULL;
}
