// A terrain's edits in the order in which they were made, with a grid that finds those near a place.
#pragma once

#include "asset/terrain/earthwork.h"
#include "base/map.h"

enum {
    MOST_WALKED_CELLS = 32
};

// A zeroed one is empty.
typedef struct edit_list {
    ARRAY(earthwork) all;    // With rising ids.
    uint32_t gap_count;      // Of those, the ones that were removed from the grid. Walks pass over them.
    index_list next_in_cell; // Rings, for the edits that are in the grid. The newer ones are not yet.
    index_map newest_by_cell;
    uint32_t levels; // A bit for each size of cell that is in use.
} edit_list;

static inline bool edit_is_gap(const earthwork *edit)
{
    return !edit->outline;
}

// NO_INDEX if it has no such edit.
uint32_t edit_list_find(const edit_list *list, uint64_t id);

// Takes the edit over. False when memory runs out.
bool edit_list_add(edit_list *list, const earthwork *edit);
void edit_list_remove(edit_list *list, uint32_t index);
void edit_list_free(edit_list *list);

typedef struct edit_walk {
    const edit_list *list;
    ql_bounds area;
    uint32_t heads[MOST_WALKED_CELLS], head_count;
    uint32_t scanned; // When the cells are done, it goes on from here.
} edit_walk;

// Gives each edit that touches the area, oldest first; and then NULL.
edit_walk edits_touching(const edit_list *list, const ql_bounds *area);
const earthwork *edit_walk_next(edit_walk *walk);
