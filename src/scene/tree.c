// Sorts instances into the tree's leaves.
#include "scene/tree.h"

#include "base/morton.h"
#include "shading/view_shared.h"

#include <string.h>

enum {
    FEWEST_SETTLED = 32, // In a frame, of the instances that moved,
    SETTLED_SHARE = 128, // and one in this many besides.
};

// Where a key belongs: which of the tree's nodes, and which of that node's leaves.
typedef struct tree_path {
    uint32_t node_place, node, leaf_place, leaf;
} tree_path;

void tree_init(tree *space)
{
    *space = (tree){.branches.item_size = sizeof(tree_branch), .branch_table.row_size = sizeof(gpu_branch)};
}

void tree_free(tree *space, gpu *device)
{
    pool_free(&space->branches);
    table_free(&space->branch_table, device);
    ARRAY_FREE(space->links);
    ARRAY_FREE(space->stale[FOR_CULLING]);
    ARRAY_FREE(space->stale[FOR_CASTS]);
    ARRAY_FREE(space->nodes);
    ARRAY_FREE(space->node_keys);
    ARRAY_FREE(space->members);
    ARRAY_FREE(space->arrivals);
    ARRAY_FREE(space->moved);
    ARRAY_FREE(space->settling);
    gpu_buffer_destroy(device, &space->boxes);
}

void tree_clear_stale(tree *space, box_keeper keeper)
{
    for (index_list *stale = &space->stale[keeper]; stale->count > 0; stale->count--)
        space->links.items[stale->items[stale->count - 1]].is_stale[keeper] = false;
}

// What moves is kept from what stands still, so that few leaves need fitting.
static uint64_t key_of(const gpu_instance *row, const table *meshes)
{
    const gpu_mesh *mesh = table_row(meshes, row->mesh);
    const gpu_placement *placement = &row->placement;
    double centre[] = {placement->cell.x, placement->cell.y, placement->cell.z};
    for (uint32_t axis = 0; axis < 3; axis++)
        centre[axis] =
            centre[axis] * CELL_M + glms_vec4_dot(placement->cell_from_mesh[axis], glms_vec4(mesh->centre, 1));

    bool moves = (placement->flags & (INSTANCE_RESTLESS | PROGRAM_DEFORMED)) != 0;
    return (uint64_t)moves << MORTON_KEY_BITS | morton_key(centre, mesh->radius * row->scale);
}

static uint64_t *keys_of(const tree *space, uint32_t branch)
{
    return ((tree_branch *)pool_at(&space->branches, branch))->keys;
}

static const gpu_branch *read_branch(const tree *space, uint32_t branch)
{
    return table_row(&space->branch_table, branch);
}

static gpu_branch *edit_branch(tree *space, uint32_t branch)
{
    tree_make_stale(space, branch);
    return table_edit(&space->branch_table, branch);
}

static uint32_t add_branch(tree *space, uint32_t parent)
{
    uint32_t most = space->branches.slots.count + 1;
    if (!ARRAY_RESERVE(space->links, most) || !ARRAY_RESERVE(space->stale[FOR_CULLING], most) ||
        !ARRAY_RESERVE(space->stale[FOR_CASTS], most) || !table_extend(&space->branch_table, most))
        return NO_INDEX;

    uint32_t branch = pool_add(&space->branches);
    if (branch != NO_INDEX)
        space->links.items[branch].parent = parent;
    return branch;
}

// The last of some rising keys that is no greater than `key`. The first takes all that is less than the second.
static uint32_t place_among(const uint64_t *keys, uint32_t count, uint64_t key)
{
    uint32_t place = 0;
    for (; count > 1; count -= count / 2)
        place += keys[place + count / 2] <= key ? count / 2 : 0;
    return place;
}

static tree_path find_path(const tree *space, uint64_t key)
{
    tree_path path = {.node_place = place_among(space->node_keys.items, space->nodes.count, key)};
    path.node = space->nodes.items[path.node_place];
    const gpu_branch *node = read_branch(space, path.node);
    path.leaf_place = place_among(keys_of(space, path.node), node->count, key);
    path.leaf = node->children[path.leaf_place];
    return path;
}

static void insert_at(uint64_t *keys, uint32_t *items, uint32_t *count, uint32_t place, uint64_t key, uint32_t item)
{
    memmove(keys + place + 1, keys + place, (*count - place) * sizeof *keys);
    memmove(items + place + 1, items + place, (*count - place) * sizeof *items);
    keys[place] = key;
    items[place] = item;
    (*count)++;
}

static void remove_item(uint64_t *keys, uint32_t *items, uint32_t *count, uint32_t item)
{
    uint32_t place = 0;
    while (items[place] != item)
        place++;
    (*count)--;
    memmove(keys + place, keys + place + 1, (*count - place) * sizeof *keys);
    memmove(items + place, items + place + 1, (*count - place) * sizeof *items);
}

static void sort_children(uint64_t *keys, uint32_t *children)
{
    for (uint32_t sorted = 1; sorted < BRANCH_WIDTH;) {
        uint32_t place = place_among(keys, sorted, keys[sorted]);
        insert_at(keys, children, &sorted, place + (keys[place] <= keys[sorted]), keys[sorted], children[sorted]);
    }
}

// Moves a full branch's later children to an empty one. It is cut near the middle, between the two keys that part in
// the highest bit, which is where an octree would cut it.
static const gpu_branch *divide(tree *space, uint32_t full, uint32_t empty)
{
    uint64_t *keys = keys_of(space, full);
    uint32_t cut = BRANCH_WIDTH / 2;
    for (uint32_t i = BRANCH_WIDTH / 4; i <= BRANCH_WIDTH * 3 / 4; i++)
        if ((keys[i] ^ keys[i - 1]) > (keys[cut] ^ keys[cut - 1]))
            cut = i;

    gpu_branch *from = edit_branch(space, full);
    gpu_branch *to = edit_branch(space, empty);
    from->count = cut;
    to->count = BRANCH_WIDTH - cut;
    memcpy(to->children, from->children + cut, to->count * sizeof *to->children);
    memcpy(keys_of(space, empty), keys + cut, to->count * sizeof *keys);
    return to;
}

static uint32_t add_node(tree *space)
{
    uint32_t most = space->nodes.count + 1;
    bool has_room = ARRAY_RESERVE(space->nodes, most) && ARRAY_RESERVE(space->node_keys, most);
    return has_room ? add_branch(space, NO_INDEX) : NO_INDEX;
}

static bool split_node(tree *space, tree_path path)
{
    uint32_t node = add_node(space);
    if (node == NO_INDEX)
        return false;

    const gpu_branch *later = divide(space, path.node, node);
    for (uint32_t i = 0; i < later->count; i++)
        space->links.items[later->children[i]].parent = node;
    insert_at(space->node_keys.items, space->nodes.items, &space->nodes.count, path.node_place + 1,
              keys_of(space, node)[0], node);
    return true;
}

static void add_child(tree *space, uint32_t branch, uint32_t place, uint64_t key, uint32_t child)
{
    gpu_branch *row = edit_branch(space, branch);
    insert_at(keys_of(space, branch), row->children, &row->count, place, key, child);
}

static bool split_leaf(tree *space, tree_path path)
{
    uint32_t leaf = add_branch(space, path.node);
    if (leaf == NO_INDEX)
        return false;

    sort_children(keys_of(space, path.leaf), edit_branch(space, path.leaf)->children);
    const gpu_branch *later = divide(space, path.leaf, leaf);
    for (uint32_t i = 0; i < later->count; i++)
        space->members.items[later->children[i]].leaf = leaf;
    add_child(space, path.node, path.leaf_place + 1, keys_of(space, leaf)[0], leaf);
    return true;
}

static bool plant(tree *space)
{
    uint32_t node = add_node(space);
    uint32_t leaf = node == NO_INDEX ? NO_INDEX : add_branch(space, node);
    if (leaf == NO_INDEX)
        return false;

    add_child(space, node, 0, 0, leaf);
    insert_at(space->node_keys.items, space->nodes.items, &space->nodes.count, 0, 0, node);
    return true;
}

// The key's leaf, once it has room. NO_INDEX when memory runs out.
static uint32_t make_room(tree *space, uint64_t key)
{
    bool has_grown = space->nodes.count > 0 || plant(space);
    while (has_grown) {
        tree_path path = find_path(space, key);
        if (read_branch(space, path.leaf)->count < BRANCH_WIDTH)
            return path.leaf;
        has_grown =
            read_branch(space, path.node)->count < BRANCH_WIDTH ? split_leaf(space, path) : split_node(space, path);
    }
    return NO_INDEX;
}

// True if that left the branch empty, and so freed it.
static bool remove_child(tree *space, uint32_t branch, uint32_t child)
{
    gpu_branch *row = edit_branch(space, branch);
    remove_item(keys_of(space, branch), row->children, &row->count, child);
    return row->count == 0 && pool_release(&space->branches, branch);
}

void tree_remove(tree *space, uint32_t instance)
{
    tree_member *member = &space->members.items[instance];
    if (!member->is_placed)
        return;

    member->is_placed = false;
    uint32_t node = space->links.items[member->leaf].parent;
    if (remove_child(space, member->leaf, instance) && remove_child(space, node, member->leaf))
        remove_item(space->node_keys.items, space->nodes.items, &space->nodes.count, node);
}

bool tree_add(tree *space, uint32_t instance)
{
    uint32_t count = instance + 1;
    if (!ARRAY_RESERVE(space->members, count) || !ARRAY_RESERVE(space->moved, count) ||
        !ARRAY_RESERVE(space->settling, count))
        return false;

    tree_member *member = &space->members.items[instance];
    member->is_arriving = member->is_arriving || ARRAY_PUSH(space->arrivals, instance);
    return member->is_arriving;
}

static bool place(tree *space, uint32_t instance, const table *instances, const table *meshes)
{
    const gpu_instance *row = table_row(instances, instance);
    tree_member *member = &space->members.items[instance];
    if (!(row->placement.flags & INSTANCE_ALIVE))
        return true;

    uint64_t key = key_of(row, meshes);
    if (member->is_placed && find_path(space, key).leaf == member->leaf) {
        const gpu_branch *leaf = read_branch(space, member->leaf);
        for (uint32_t i = 0; i < leaf->count; i++)
            if (leaf->children[i] == instance)
                keys_of(space, member->leaf)[i] = key;
        return true;
    }

    // The leaf that it leaves is another, so the one that has room stays.
    uint32_t leaf = make_room(space, key);
    if (leaf == NO_INDEX)
        return false;
    tree_remove(space, instance);
    add_child(space, leaf, read_branch(space, leaf)->count, key, instance);
    member->leaf = leaf;
    member->is_placed = true;
    return true;
}

bool tree_place_arrivals(tree *space, const table *instances, const table *meshes)
{
    for (index_list *waiting = &space->arrivals; waiting->count > 0; waiting->count--) {
        uint32_t instance = waiting->items[waiting->count - 1];
        if (!place(space, instance, instances, meshes))
            return false;
        space->members.items[instance].is_arriving = false;
    }
    return true;
}

bool tree_sort(tree *space, const table *instances, const table *meshes)
{
    if (!tree_place_arrivals(space, instances, meshes))
        return false;

    // All that had moved are settled before any that moved since, so none waits for ever.
    if (space->settling.count == 0) {
        index_list empty = space->settling;
        space->settling = space->moved;
        space->moved = empty;
    }
    uint32_t budget = FEWEST_SETTLED + (space->settling.count + space->moved.count) / SETTLED_SHARE;
    for (; budget > 0 && space->settling.count > 0; budget--) {
        uint32_t instance = space->settling.items[--space->settling.count];
        space->members.items[instance].has_moved = false;
        if (!place(space, instance, instances, meshes))
            return false;
    }
    return true;
}
