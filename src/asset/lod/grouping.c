// Groups clusters by rounds of heavy-edge matching: Karypis and Kumar, "A Fast and High Quality Multilevel Scheme for
// Partitioning Irregular Graphs" (1998).
//
// Links are weighted by shared points. A border that was locked at the last level has the most, so it is the first to
// fall inside a group. What is linked to nothing is matched with a neighbour on a Morton curve.
#include "asset/lod/grouping.h"

#include <float.h>
#include <stdlib.h>

enum {
    MORTON_BITS = 10,
    CURVE_NEIGHBOURS = 3,
    MOST_ROUNDS = 24,
};

typedef struct group {
    uint32_t parent; // Itself, for the member that stands for a group.
    uint32_t triangle_count;
    float3 centre;
    uint32_t matched_round, linked_round; // The last in which it was merged, and in which it had a link to use.
} group;

typedef struct matcher {
    grouping *task;
    group *groups;
    uint64_t *curve; // A Morton code above a member's number.
    uint32_t curve_count;
    group_link *offers;
    uint32_t offer_count;
    uint32_t round;
} matcher;

static uint32_t find_group(const matcher *work, uint32_t member)
{
    while (work->groups[member].parent != member)
        member = work->groups[member].parent;
    return member;
}

static int compare_keys(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first;
    uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static int compare_members(const void *first, const void *second)
{
    const uint32_t *a = ((const group_link *)first)->members;
    const uint32_t *b = ((const group_link *)second)->members;
    int which = a[0] == b[0];
    return (a[which] > b[which]) - (a[which] < b[which]);
}

static int compare_weights(const void *first, const void *second)
{
    float a = ((const group_link *)first)->weight;
    float b = ((const group_link *)second)->weight;
    return a != b ? (a < b) - (a > b) : compare_members(first, second);
}

static void lay_curve(matcher *work)
{
    const grouping *task = work->task;
    float3 min = {{FLT_MAX, FLT_MAX, FLT_MAX}};
    float3 max = glms_vec3_negate(min);
    for (uint32_t i = 0; i < task->member_count; i++) {
        min = glms_vec3_minv(min, task->members[i].centre);
        max = glms_vec3_maxv(max, task->members[i].centre);
    }
    float size = fmaxf(glms_vec3_max(glms_vec3_sub(max, min)), FLT_MIN);

    for (uint32_t i = 0; i < task->member_count; i++) {
        uint64_t code = 0;
        for (uint32_t axis = 0; axis < 3; axis++) {
            float share = (task->members[i].centre.raw[axis] - min.raw[axis]) / size;
            uint64_t cell = (uint64_t)(share * ((1u << MORTON_BITS) - 1));
            for (uint32_t bit = 0; bit < MORTON_BITS; bit++)
                code |= (cell >> bit & 1u) << (3 * bit + axis);
        }
        if (task->members[i].triangle_count > 0)
            work->curve[work->curve_count++] = code << 32u | i;
    }
    qsort(work->curve, work->curve_count, sizeof *work->curve, compare_keys);
}

static bool may_merge(const matcher *work, uint32_t first, uint32_t second)
{
    uint64_t usual = work->task->usual_triangles;
    uint64_t a = work->groups[first].triangle_count;
    uint64_t b = work->groups[second].triangle_count;
    return first != second && MIN(a, b) > 0 && MIN(a, b) <= usual / 2 && a + b <= usual * 3 / 2;
}

// Leaves one link for each pair of groups that may still merge.
static void gather_links(const matcher *work)
{
    grouping *task = work->task;
    uint32_t count = 0;
    for (uint32_t i = 0; i < task->link_count; i++) {
        uint32_t a = find_group(work, task->links[i].members[0]);
        uint32_t b = find_group(work, task->links[i].members[1]);
        if (may_merge(work, a, b))
            task->links[count++] = (group_link){{MIN(a, b), MAX(a, b)}, task->links[i].weight};
    }
    qsort(task->links, count, sizeof *task->links, compare_members);

    task->link_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (task->link_count > 0 && compare_members(&task->links[task->link_count - 1], &task->links[i]) == 0)
            task->links[task->link_count - 1].weight += task->links[i].weight;
        else
            task->links[task->link_count++] = task->links[i];
    }
}

// A border grows as the root of a group's size, so this favours no size. Offers along the curve weigh less than any.
static void make_offers(matcher *work)
{
    work->offer_count = 0;
    for (uint32_t i = 0; i < work->task->link_count; i++) {
        group_link offer = work->task->links[i];
        group *a = &work->groups[offer.members[0]];
        group *b = &work->groups[offer.members[1]];
        a->linked_round = b->linked_round = work->round;
        offer.weight *= 1 / sqrtf((float)a->triangle_count) + 1 / sqrtf((float)b->triangle_count);
        work->offers[work->offer_count++] = offer;
    }

    uint32_t kept = 0;
    for (uint32_t i = 0; i < work->curve_count; i++)
        if (work->groups[(uint32_t)work->curve[i]].parent == (uint32_t)work->curve[i])
            work->curve[kept++] = work->curve[i];
    work->curve_count = kept;

    for (uint32_t i = 0; i < kept; i++)
        for (uint32_t j = i + 1; j < kept && j <= i + CURVE_NEIGHBOURS; j++) {
            group_link offer = {.members = {(uint32_t)work->curve[i], (uint32_t)work->curve[j]}};
            const group *a = &work->groups[offer.members[0]];
            const group *b = &work->groups[offer.members[1]];
            offer.weight = -glms_vec3_distance(a->centre, b->centre);
            if (MIN(a->linked_round, b->linked_round) < work->round &&
                may_merge(work, offer.members[0], offer.members[1]))
                work->offers[work->offer_count++] = offer;
        }
    qsort(work->offers, work->offer_count, sizeof *work->offers, compare_weights);
}

static void take_offers(const matcher *work)
{
    for (uint32_t i = 0; i < work->offer_count; i++) {
        group *a = &work->groups[work->offers[i].members[0]];
        group *b = &work->groups[work->offers[i].members[1]];
        if (a->matched_round == work->round || b->matched_round == work->round)
            continue;

        a->matched_round = b->matched_round = work->round;
        a->triangle_count += b->triangle_count;
        a->centre = glms_vec3_lerp(a->centre, b->centre, (float)b->triangle_count / (float)a->triangle_count);
        b->parent = a->parent;
    }
}

static void list_groups(matcher *work)
{
    grouping *task = work->task;
    uint32_t count = 0;
    for (uint32_t i = 0; i < task->member_count; i++)
        if (task->members[i].triangle_count > 0)
            work->curve[count++] = (uint64_t)find_group(work, i) << 32u | i;
    qsort(work->curve, count, sizeof *work->curve, compare_keys);

    task->group_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || work->curve[i] >> 32u != work->curve[i - 1] >> 32u)
            task->starts[task->group_count++] = i;
        task->order[i] = (uint32_t)work->curve[i];
    }
    task->starts[task->group_count] = count;
}

bool grouping_run(grouping *groups, arena *memory)
{
    size_t count = groups->member_count;
    matcher work = {.task = groups,
                    .groups = ARENA_NEW(memory, group, count),
                    .curve = ARENA_NEW(memory, uint64_t, count),
                    .offers = ARENA_NEW(memory, group_link, groups->link_count + CURVE_NEIGHBOURS * count)};
    groups->order = ARENA_NEW(memory, uint32_t, count);
    groups->starts = ARENA_NEW(memory, uint32_t, count + 1);
    if (!work.groups || !work.curve || !work.offers || !groups->order || !groups->starts)
        return false;

    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += groups->members[i].triangle_count;
    bool is_one_group = total <= (uint64_t)groups->usual_triangles * 2;
    for (uint32_t i = 0; i < count; i++)
        work.groups[i] = (group){.parent = is_one_group ? 0 : i,
                                 .triangle_count = groups->members[i].triangle_count,
                                 .centre = groups->members[i].centre};

    if (!is_one_group)
        lay_curve(&work);
    for (work.round = 1; !is_one_group && work.round <= MOST_ROUNDS; work.round++) {
        gather_links(&work);
        make_offers(&work);
        if (work.offer_count == 0)
            break;
        take_offers(&work);
    }
    list_groups(&work);
    return true;
}
