// Builds by splitting along the longest axis, and refits.
#include "base/box_tree.h"

enum {
    LEAST_ASTRAY = 64 // Fewer slow a walk too little to be worth a build.
};

bool box_overlaps(const void *bounds, const ql_bounds *box)
{
    const ql_bounds *other = bounds;
    return box->min.x <= other->max.x && box->min.y <= other->max.y && box->min.z <= other->max.z &&
           other->min.x <= box->max.x && other->min.y <= box->max.y && other->min.z <= box->max.z;
}

static uint32_t leaves_for(uint32_t count)
{
    uint32_t leaves = 1;
    while (leaves < count)
        leaves *= 2;
    return leaves;
}

bool box_tree_reserve(box_tree *tree, uint32_t count)
{
    if (!ARRAY_RESERVE(tree->items, count) || !ARRAY_RESERVE(tree->nodes, 2 * (size_t)leaves_for(count)))
        return false;

    while (tree->items.count < count)
        tree->items.items[tree->items.count++] = (box_tree_item){bounds_empty(), bounds_empty(), 0};
    return true;
}

static void refit(box_tree *tree, uint32_t index)
{
    box_tree_node *nodes = tree->nodes.items;
    nodes[index].box = nodes[2 * index].box;
    bounds_add(&nodes[index].box, &nodes[2 * index + 1].box);
}

uint32_t box_tree_set(box_tree *tree, uint32_t item, const ql_bounds *box)
{
    box_tree_item *entry = &tree->items.items[item];
    bool is_present = !bounds_is_empty(box);
    bool was_at_home = !bounds_is_empty(&entry->home);
    if (is_present && (was_at_home ? !box_overlaps(&entry->home, box) : bounds_is_empty(&entry->box))) {
        entry->home = bounds_empty();
        tree->astray_count++;
    }
    entry->box = *box;
    if (is_present && !entry->leaf && tree->used_leaves < tree->first_leaf)
        entry->leaf = tree->first_leaf + tree->used_leaves++;

    tree->is_due |= (is_present && !entry->leaf) || tree->astray_count > LEAST_ASTRAY + sqrt(tree->used_leaves);
    if (tree->is_due || !entry->leaf)
        return 0;

    tree->nodes.items[entry->leaf] = (box_tree_node){*box, item};
    for (uint32_t node = entry->leaf / 2; node > 0; node /= 2)
        refit(tree, node);
    return entry->leaf;
}

static double place_along(const box_tree_node *leaf, int axis)
{
    const ql_bounds *box = &leaf->box;
    return axis == 0 ? box->min.x + box->max.x : axis == 1 ? box->min.y + box->max.y : box->min.z + box->max.z;
}

static int longest_axis(const box_tree_node *leaves, uint32_t count)
{
    ql_bounds all = bounds_empty();
    for (uint32_t i = 0; i < count; i++)
        bounds_add(&all, &(ql_bounds){leaves[i].box.min, leaves[i].box.min});

    float3 size = point_offset(all.max, all.min);
    return size.x >= MAX(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
}

// Puts the `wanted` least first: Hoare's selection.
static void select_least(box_tree_node *leaves, int64_t count, int64_t wanted, int axis)
{
    for (int64_t low = 0, high = count - 1; low < high;) {
        double pivot = place_along(&leaves[low + (high - low) / 2], axis);
        int64_t left = low;
        int64_t right = high;
        while (left <= right) {
            while (place_along(&leaves[left], axis) < pivot)
                left++;
            while (place_along(&leaves[right], axis) > pivot)
                right--;
            if (left <= right) {
                box_tree_node held = leaves[left];
                leaves[left++] = leaves[right];
                leaves[right--] = held;
            }
        }
        low = right < wanted ? left : low;
        high = wanted < left ? right : high;
    }
}

static void arrange(box_tree_node *leaves, uint32_t count)
{
    if (count <= 2)
        return;

    uint32_t half = leaves_for(count) / 2;
    select_least(leaves, count, half, longest_axis(leaves, count));
    arrange(leaves, half);
    arrange(leaves + half, count - half);
}

void box_tree_build(box_tree *tree)
{
    tree->first_leaf = leaves_for(tree->items.count);
    tree->nodes.count = 2 * tree->first_leaf;
    tree->used_leaves = tree->astray_count = 0;
    tree->is_due = false;

    box_tree_node *leaves = tree->nodes.items + tree->first_leaf;
    for (uint32_t i = 0; i < tree->items.count; i++) {
        box_tree_item *entry = &tree->items.items[i];
        *entry = (box_tree_item){entry->box, entry->box, 0};
        if (!bounds_is_empty(&entry->box))
            leaves[tree->used_leaves++] = (box_tree_node){entry->box, i};
    }

    arrange(leaves, tree->used_leaves);
    for (uint32_t i = 0; i < tree->first_leaf; i++) {
        if (i < tree->used_leaves)
            tree->items.items[leaves[i].item].leaf = tree->first_leaf + i;
        else
            leaves[i].box = bounds_empty();
    }
    for (uint32_t node = tree->first_leaf - 1; node > 0; node--)
        refit(tree, node);
}

void box_tree_free(box_tree *tree)
{
    ARRAY_FREE(tree->items);
    ARRAY_FREE(tree->nodes);
}

uint32_t box_tree_next(const box_tree *tree, uint32_t *node, box_test test, const void *context)
{
    while (*node != 0 && *node < tree->nodes.count) {
        const box_tree_node *at = &tree->nodes.items[*node];
        bool passes = !bounds_is_empty(&at->box) && test(context, &at->box);
        if (passes && *node < tree->first_leaf) {
            *node *= 2;
            continue;
        }

        // On to the right, after climbing out of every subtree that this node ends.
        uint32_t next = (*node + 1) >> __builtin_ctz(*node + 1);
        *node = next == 1 ? 0 : next;
        if (passes)
            return at->item;
    }
    return NO_INDEX;
}
