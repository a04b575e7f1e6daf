// Builds a mesh's tree by the binned surface-area heuristic: Wald, "On Fast Construction of SAH-based Bounding Volume
// Hierarchies" (2007).
#include "asset/mesh_bvh.h"

#include "base/pool.h"

_Static_assert(sizeof(bvh_cluster) == BVH_CLUSTER_WORDS * sizeof(uint32_t), "clusters are found by this");

enum {
    BINS = 8,
    LEAF_TRIANGLES = 4,
    HEURISTIC_LEVELS = 12, // Deeper runs are halved, which keeps a walk within BVH_MOST_PENDING.
};

// The fourth floats let each step be one vector instruction.
typedef struct span {
    float4 min, max;
} span;

typedef struct item {
    span box;
    uint32_t word; // A cluster's BVH_UNBUILT child, or a triangle.
} item;

typedef struct item_run {
    item *items;
    uint32_t count;
    span box;
} item_run;

typedef struct builder {
    mesh_bvh *tree;
    const item *all;
    uint32_t first_triangle; // Its offset among the words; or 0, if the items are clusters.
} builder;

static const span no_span = {{{FLT_MAX, FLT_MAX, FLT_MAX}}, {{-FLT_MAX, -FLT_MAX, -FLT_MAX}}};

static const cluster_header *drawn_cluster(const asset_mesh *mesh, const cluster_bounds *bounds)
{
    size_t offset = mesh->pages[CLUSTER_PAGE(*bounds)].offset + CLUSTER_OFFSET_BYTES(*bounds);
    return (const cluster_header *)(mesh->data + offset);
}

static bvh_cluster describe_cluster(const asset_mesh *mesh, const cluster_bounds *bounds)
{
    const cluster_header *header = drawn_cluster(mesh, bounds);
    bool is_wide = header->counts >> 16U & CLUSTER_WIDE_POSITIONS;
    return (bvh_cluster){header->origin, is_wide ? 0 : header->step, header->counts & 0xFFFFU, bounds->place};
}

static void copy_cluster(const asset_mesh *mesh, const cluster_bounds *bounds, mesh_bvh *tree)
{
    const cluster_header *header = drawn_cluster(mesh, bounds);
    bvh_cluster cluster = describe_cluster(mesh, bounds);
    uint32_t triangle_count = bvh_triangle_count(&cluster);
    uint32_t position_words = bvh_cluster_words(&cluster) - BVH_CLUSTER_WORDS - triangle_count;

    uint32_t *words = tree->words + tree->word_count;
    memcpy(words, &cluster, sizeof cluster);
    memcpy(words + BVH_CLUSTER_WORDS, header + 1, triangle_count * sizeof *words);
    memcpy(words + BVH_CLUSTER_WORDS + triangle_count,
           (const uint32_t *)header + (header->positions_and_normals & 0xFFFFU), position_words * sizeof *words);
    tree->word_count += bvh_cluster_words(&cluster);
    tree->cluster_count++;
}

bool bvh_create(const asset_mesh *mesh, mesh_bvh *tree)
{
    *tree = (mesh_bvh){0};
    size_t word_count = 0;
    for (uint32_t i = 0; i < mesh->cluster_count; i++) {
        if (mesh->clusters[i].level == 0) {
            bvh_cluster cluster = describe_cluster(mesh, &mesh->clusters[i]);
            word_count += bvh_cluster_words(&cluster);
        }
    }

    tree->words = word_count < BVH_UNBUILT ? malloc((word_count + 1) * sizeof *tree->words) : NULL;
    for (uint32_t i = 0; tree->words && i < mesh->cluster_count; i++)
        if (mesh->clusters[i].level == 0)
            copy_cluster(mesh, &mesh->clusters[i], tree);
    return tree->words != NULL;
}

void bvh_free(mesh_bvh *tree)
{
    free(tree->words);
    ARRAY_FREE(tree->nodes);
    *tree = (mesh_bvh){0};
}

static span span_join(span first, span second)
{
    return (span){glms_vec4_minv(first.min, second.min), glms_vec4_maxv(first.max, second.max)};
}

static span span_at(float4 point)
{
    return (span){point, point};
}

static float span_area(span box)
{
    float4 size = glms_vec4_sub(box.max, box.min);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static item_run run_of(item *items, uint32_t count)
{
    item_run run = {items, count, no_span};
    for (uint32_t i = 0; i < count; i++)
        run.box = span_join(run.box, items[i].box);
    return run;
}

// Twice its centre.
static float4 place_of(const item *placed)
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

static uint32_t bin_of(const division *plan, const item *placed)
{
    float bin = (placed->box.min.raw[plan->axis] + placed->box.max.raw[plan->axis] - plan->least) * plan->bins_per_unit;
    return (uint32_t)MIN(bin, BINS - 1.0f);
}

static division best_cut(const item_run *run, division plan)
{
    span boxes[BINS];
    uint32_t counts[BINS] = {0};
    for (uint32_t bin = 0; bin < BINS; bin++)
        boxes[bin] = no_span;
    for (uint32_t i = 0; i < run->count; i++) {
        uint32_t bin = bin_of(&plan, &run->items[i]);
        boxes[bin] = span_join(boxes[bin], run->items[i].box);
        counts[bin]++;
    }

    span above[BINS];
    for (uint32_t bin = BINS; bin-- > 0;)
        above[bin] = bin + 1 < BINS ? span_join(boxes[bin], above[bin + 1]) : boxes[bin];

    span below = boxes[0];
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
    span places = no_span;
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
        item moved = run->items[i];
        run->items[i] = run->items[count];
        run->items[count] = moved;
        count += bin_of(&best, &moved) < best.cut;
    }
    return count;
}

static bool is_leaf(const builder *work, const item_run *run)
{
    return run->count <= (work->first_triangle ? LEAF_TRIANGLES : 1);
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
    if (!work->first_triangle)
        return run->items[0].word;

    uint32_t before = (uint32_t)(run->items - work->all);
    for (uint32_t i = 0; i < run->count; i++)
        work->tree->words[work->first_triangle + before + i] =
            run->items[i].word | (before + i) << 24U | (i + 1 == run->count ? BVH_LAST_IN_LEAF : 0);
    return BVH_LEAF | (work->first_triangle + before);
}

static void quantise(bvh_node *node, uint32_t child, span box)
{
    for (int axis = 0; axis < 3; axis++) {
        float low = (box.min.raw[axis] - node->origin.raw[axis]) / node->step.raw[axis];
        float high = (box.max.raw[axis] - node->origin.raw[axis]) / node->step.raw[axis];
        node->low[axis] |= (uint32_t)MIN(low, 255) << 8 * child;
        node->high[axis] |= (uint32_t)MIN(high + 1, 255) << 8 * child;
    }
}

// The tree has room for all its nodes. Returns its index.
static uint32_t add_node(const builder *work, item_run run, uint32_t level)
{
    uint32_t index = work->tree->nodes.count++;
    float3 size = glms_vec3(glms_vec4_sub(run.box.max, run.box.min));
    bvh_node node = {.origin = glms_vec3(run.box.min), .step = glms_vec3_adds(glms_vec3_divs(size, 255), FLT_MIN)};

    item_run parts[BVH_WIDTH];
    uint32_t count = share_out(work, run, level, parts);
    for (uint32_t i = 0; i < count; i++) {
        quantise(&node, i, parts[i].box);
        node.children[i] = is_leaf(work, &parts[i]) ? add_leaf(work, &parts[i]) : add_node(work, parts[i], level + 1);
    }
    work->tree->nodes.items[index] = node;
    return index;
}

// Returns the root of the new nodes; or NO_INDEX.
static uint32_t build(mesh_bvh *tree, item *items, uint32_t count, uint32_t first_triangle)
{
    if (!ARRAY_RESERVE(tree->nodes, (size_t)tree->nodes.count + count))
        return NO_INDEX;
    return add_node(&(builder){tree, items, first_triangle}, run_of(items, count), 0);
}

static span vertex_span(const bvh_cluster *cluster, uint32_t vertex)
{
    return span_at(glms_vec4(bvh_position(cluster, vertex), 0));
}

bool bvh_plant(mesh_bvh *tree)
{
    if (tree->nodes.count > 0 || tree->cluster_count == 0)
        return true;

    item *items = calloc(tree->cluster_count, sizeof *items);
    for (uint32_t i = 0, offset = 0; items && i < tree->cluster_count; i++) {
        const bvh_cluster *cluster = bvh_cluster_at(tree, offset);
        items[i] = (item){no_span, BVH_UNBUILT | offset};
        for (uint32_t vertex = 0; vertex < bvh_vertex_count(cluster); vertex++)
            items[i].box = span_join(items[i].box, vertex_span(cluster, vertex));
        offset += bvh_cluster_words(cluster);
    }

    bool is_built = items && build(tree, items, tree->cluster_count, 0) != NO_INDEX;
    free(items);
    return is_built;
}

bool bvh_open(mesh_bvh *tree, uint32_t node, uint32_t child)
{
    uint32_t offset = BVH_OFFSET(tree->nodes.items[node].children[child]);
    const bvh_cluster *cluster = bvh_cluster_at(tree, offset);
    item items[CLUSTER_MAX_TRIANGLES] = {0};
    for (uint32_t i = 0; i < bvh_triangle_count(cluster); i++) {
        items[i] = (item){no_span, bvh_triangles(cluster)[i]};
        for (uint32_t corner = 0; corner < 3; corner++)
            items[i].box = span_join(items[i].box, vertex_span(cluster, bvh_corner(items[i].word, corner)));
    }

    uint32_t root = build(tree, items, bvh_triangle_count(cluster), offset + BVH_CLUSTER_WORDS);
    if (root != NO_INDEX)
        tree->nodes.items[node].children[child] = root;
    return root != NO_INDEX;
}
