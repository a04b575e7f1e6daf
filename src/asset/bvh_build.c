// By the binned surface-area heuristic: Wald, "On Fast Construction of SAH-based Bounding Volume Hierarchies" (2007).
#include "asset/bvh_build.h"

#include "base/pool.h"

enum {
    BINS = 8,
    LEAF_ITEMS = 4,
    HEURISTIC_LEVELS = 12, // Deeper runs are halved, which keeps a walk within BVH_MOST_PENDING.
};

typedef struct item_run {
    bvh_item *items;
    uint32_t count;
    bvh_span box;
} item_run;

typedef struct builder {
    bvh_nodes *nodes;
    const bvh_item *all;
    bvh_leaf_maker make_leaf;
    void *context;
} builder;

static float span_area(bvh_span box)
{
    float4 size = glms_vec4_sub(box.max, box.min);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static item_run run_of(bvh_item *items, uint32_t count)
{
    item_run run = {items, count, span_empty()};
    for (uint32_t i = 0; i < count; i++)
        run.box = span_join(run.box, items[i].box);
    return run;
}

// Twice its centre.
static float4 place_of(const bvh_item *placed)
{
    return glms_vec4_add(placed->box.min, placed->box.max);
}

// Items are sorted into bins along one axis, and those in the bins below `cut` go first.
typedef struct division {
    int axis;
    float least, bins_per_unit;
    uint32_t cut;
    float cost;
} division;

static uint32_t bin_of(const division *plan, const bvh_item *placed)
{
    float bin = (placed->box.min.raw[plan->axis] + placed->box.max.raw[plan->axis] - plan->least) * plan->bins_per_unit;
    return (uint32_t)MIN(bin, BINS - 1.0f);
}

static division best_cut(const item_run *run, division plan)
{
    bvh_span boxes[BINS];
    uint32_t counts[BINS] = {0};
    for (uint32_t bin = 0; bin < BINS; bin++)
        boxes[bin] = span_empty();
    for (uint32_t i = 0; i < run->count; i++) {
        uint32_t bin = bin_of(&plan, &run->items[i]);
        boxes[bin] = span_join(boxes[bin], run->items[i].box);
        counts[bin]++;
    }

    bvh_span above[BINS];
    for (uint32_t bin = BINS; bin-- > 0;)
        above[bin] = bin + 1 < BINS ? span_join(boxes[bin], above[bin + 1]) : boxes[bin];

    bvh_span below = boxes[0];
    for (uint32_t cut = 1, count = counts[0]; cut < BINS && count < run->count; count += counts[cut++]) {
        float cost = span_area(below) * (float)count + span_area(above[cut]) * (float)(run->count - count);
        if (cost < plan.cost) {
            plan.cost = cost;
            plan.cut = cut;
        }
        below = span_join(below, boxes[cut]);
    }
    return plan;
}

// Reorders the run, and returns how many of its items make the first part.
static uint32_t divide(const item_run *run)
{
    bvh_span places = span_empty();
    for (uint32_t i = 0; i < run->count; i++)
        places = span_join(places, span_at(place_of(&run->items[i])));

    division best = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        division plan = {axis, places.min.raw[axis], BINS / (places.max.raw[axis] - places.min.raw[axis]), 0, INFINITY};
        plan = isfinite(plan.bins_per_unit) ? best_cut(run, plan) : plan;
        best = plan.cost < best.cost ? plan : best;
    }
    if (best.cut == 0)
        return run->count / 2;

    uint32_t count = 0;
    for (uint32_t i = 0; i < run->count; i++) {
        bvh_item moved = run->items[i];
        run->items[i] = run->items[count];
        run->items[count] = moved;
        count += bin_of(&best, &moved) < best.cut;
    }
    return count;
}

static bool is_leaf(const builder *work, const item_run *run)
{
    return run->count <= (work->make_leaf ? LEAF_ITEMS : 1);
}

// Divides the largest part again and again. Returns how many there are.
static uint32_t share_out(const builder *work, item_run run, uint32_t level, item_run parts[BVH_WIDTH])
{
    parts[0] = run;
    uint32_t count = 1;
    for (; count < BVH_WIDTH; count++) {
        item_run *largest = NULL;
        for (item_run *part = parts; part < parts + count; part++)
            if (!is_leaf(work, part) && (!largest || span_area(part->box) > span_area(largest->box)))
                largest = part;
        if (!largest)
            break;

        uint32_t first_count = level < HEURISTIC_LEVELS ? divide(largest) : largest->count / 2;
        parts[count] = run_of(largest->items + first_count, largest->count - first_count);
        *largest = run_of(largest->items, first_count);
    }
    return count;
}

static uint32_t add_leaf(const builder *work, const item_run *run)
{
    if (!work->make_leaf)
        return run->items[0].word;
    return work->make_leaf(work->context, work->all, (uint32_t)(run->items - work->all), run->count);
}

static void quantise(bvh_node *node, uint32_t child, bvh_span box)
{
    for (int axis = 0; axis < 3; axis++) {
        float low = (box.min.raw[axis] - node->origin.raw[axis]) / node->step.raw[axis];
        float high = (box.max.raw[axis] - node->origin.raw[axis]) / node->step.raw[axis];
        node->low[axis] |= (uint32_t)MIN(low, 255) << 8 * child;
        node->high[axis] |= (uint32_t)MIN(high + 1, 255) << 8 * child;
    }
}

static bvh_node empty_node(bvh_span box)
{
    float3 size = glms_vec3(glms_vec4_sub(box.max, box.min));
    return (bvh_node){.origin = glms_vec3(box.min), .step = glms_vec3_adds(glms_vec3_divs(size, 255), FLT_MIN)};
}

// The tree has room for all its nodes. Returns its index.
static uint32_t add_node(const builder *work, item_run run, uint32_t level)
{
    uint32_t index = work->nodes->count++;
    bvh_node node = empty_node(run.box);

    item_run parts[BVH_WIDTH];
    uint32_t count = share_out(work, run, level, parts);
    for (uint32_t i = 0; i < count; i++) {
        quantise(&node, i, parts[i].box);
        node.children[i] = is_leaf(work, &parts[i]) ? add_leaf(work, &parts[i]) : add_node(work, parts[i], level + 1);
    }
    work->nodes->items[index] = node;
    return index;
}

uint32_t bvh_build(bvh_nodes *nodes, bvh_item *items, uint32_t count, bvh_leaf_maker make_leaf, void *context)
{
    if (!ARRAY_RESERVE(*nodes, (size_t)nodes->count + count))
        return NO_INDEX;
    return add_node(&(builder){nodes, items, make_leaf, context}, run_of(items, count), 0);
}

// Returns the node's box.
static bvh_span refit_node(const bvh_node *pattern, uint32_t index, const bvh_item *items, bvh_node *fitted)
{
    const uint32_t *children = pattern[index].children;
    bvh_span boxes[BVH_WIDTH];
    bvh_span whole = span_empty();
    uint32_t count = 0;
    for (; count < BVH_WIDTH && children[count] != 0; count++) {
        uint32_t child = children[count];
        boxes[count] = child & BVH_LEAF ? items[BVH_OFFSET(child)].box : refit_node(pattern, child, items, fitted);
        whole = span_join(whole, boxes[count]);
    }

    fitted[index] = empty_node(whole);
    for (uint32_t i = 0; i < count; i++) {
        quantise(&fitted[index], i, boxes[i]);
        fitted[index].children[i] = children[i] & BVH_LEAF ? items[BVH_OFFSET(children[i])].word : children[i];
    }
    return whole;
}

void bvh_refit(const bvh_nodes *pattern, const bvh_item *items, bvh_node *fitted)
{
    refit_node(pattern->items, 0, items, fitted);
}
