// Items are cached in bundles. A costly item is a bundle by itself. Cheap ones share a bundle, which ends after an item
// with a chance in proportion to its cost, drawn from its own key. So adding, removing or editing an item leaves the
// other bundles as they were: content-defined chunking, as in Muthitacharoen et al., "LBFS" (2001).
#include "asset/import.h"

#include "base/arena.h"
#include "base/maths.h"

#include <importer_stamp.h>
#include <meshoptimizer.h>
#include <stdlib.h>

enum {
    BUNDLE_US = 100000,     // The mean cost of a shared bundle, and the least of an item that has its own.
    LEAST_CACHED_US = 4000, // Cheaper work is not worth a file.
    REPORT_EVERY_MS = 50,
};

typedef struct item_state {
    import_item item;
    bool has_key;
    cache_key key;
    progress meter;
} item_state;

typedef struct bundle {
    const importer *tools;
    item_state **members;
    uint32_t count;
    uint64_t cost_us;
    cache_key key;
    bool is_cached;
    atomic_bool is_spoilt; // A member's result must not be saved.
} bundle;

typedef struct import_work {
    const importer *tools;
    item_state *states;
    uint32_t count;
    uint32_t early_count; // They come first.
    uint64_t cost_us;
    item_state **members; // Of every bundle, one after another.
    uint32_t member_count;
    bundle *bundles;
    uint32_t bundle_count;
    progress meter;
} import_work;

static bool is_cancelled(const importer *tools)
{
    return tools->is_cancelled && *tools->is_cancelled;
}

static void identify_item(void *context, uint32_t index)
{
    item_state *state = &((import_work *)context)->states[index];
    state->has_key = state->item.recipe->identify(state->item.subject, &state->key);
}

static bundle *begin_bundle(import_work *work)
{
    bundle *added = &work->bundles[work->bundle_count++];
    added->tools = work->tools;
    added->members = &work->members[work->member_count];
    added->key = cache_key_add((cache_key){.low64 = MESHOPTIMIZER_VERSION}, IMPORTER_STAMP, sizeof IMPORTER_STAMP);
    return added;
}

// The bundle is the newest one.
static void add_member(import_work *work, bundle *newest, item_state *state)
{
    work->members[work->member_count++] = state;
    newest->count++;
    newest->cost_us += state->item.cost_us;
    newest->key = cache_key_add(newest->key, &state->key, sizeof state->key);
    newest->is_cached = state->has_key && newest->cost_us >= LEAST_CACHED_US;
}

static bool shares_a_bundle(const item_state *state)
{
    return state->has_key && state->item.cost_us < BUNDLE_US;
}

static int compare_costliest_first(const void *first, const void *second)
{
    uint64_t first_us = ((const bundle *)first)->cost_us;
    uint64_t second_us = ((const bundle *)second)->cost_us;
    return (first_us < second_us) - (first_us > second_us);
}

static void form_bundles(import_work *work)
{
    bundle *open = NULL;
    for (item_state *state = work->states; state < work->states + work->count; state++) {
        if (!shares_a_bundle(state))
            continue;

        open = open ? open : begin_bundle(work);
        add_member(work, open, state);
        if (open->is_cached && state->key.low64 % BUNDLE_US < state->item.cost_us)
            open = NULL;
    }
    for (item_state *state = work->states; state < work->states + work->count; state++)
        if (!shares_a_bundle(state))
            add_member(work, begin_bundle(work), state);

    // A long job that started last would leave the other cores idle.
    qsort(work->bundles, work->bundle_count, sizeof(bundle), compare_costliest_first);
}

static void pass_bundle(cache_stream *stream, void *context)
{
    const bundle *group = context;
    for (uint32_t i = 0; i < group->count; i++)
        group->members[i]->item.recipe->pass(stream, group->members[i]->item.subject);
}

static bool load_bundle(bundle *group)
{
    bool is_loaded = cache_load(group->tools->store, "import", group->key, pass_bundle, group);
    for (uint32_t i = 0; i < group->count; i++) {
        item_state *state = group->members[i];
        if (is_loaded)
            progress_add(&state->meter, 1);
        else
            state->item.recipe->discard(state->item.subject);
    }
    return is_loaded;
}

static void build_member(void *context, uint32_t index)
{
    bundle *group = context;
    item_state *state = group->members[index];
    if (is_cancelled(group->tools) || !state->item.recipe->build(state->item.subject, group->tools, &state->meter))
        group->is_spoilt = true;
    progress_add(&state->meter, 1);
}

static void make_bundle(void *context, uint32_t index)
{
    bundle *group = &((import_work *)context)->bundles[index];
    if (is_cancelled(group->tools) || (group->is_cached && load_bundle(group)))
        return;

    jobs_for(group->tools->pool, group->count, build_member, group);
    if (group->is_cached && !group->is_spoilt)
        cache_save(group->tools->store, "import", group->key, pass_bundle, group);
}

static void make_run(const import_work *all, uint32_t first, uint32_t end)
{
    import_work work = {all->tools, all->states + first, end - first, .members = all->members + first,
                        .bundles = all->bundles + first};
    if (cache_is_on(work.tools->store) && all->cost_us >= LEAST_CACHED_US)
        jobs_for(work.tools->pool, work.count, identify_item, &work);
    form_bundles(&work);
    jobs_for(work.tools->pool, work.bundle_count, make_bundle, &work);
}

static void make_all(void *context, uint32_t index)
{
    (void)index;
    const import_work *work = context;
    make_run(work, 0, work->early_count);
    make_run(work, work->early_count, work->count);
}

// The caller's thread only reports, so that the host's function is called there, and on time.
static void make_and_report(import_work *work, const char *name)
{
    const importer *tools = work->tools;
    const float nearly_done = 0.999f; // 1 is kept for the last report.
    double start_ms = system_clock_ms();
    task all = {.function = make_all, .context = work, .count = 1};
    jobs_start(tools->pool, &all);

    for (bool is_done = false; !is_done;) {
        is_done = jobs_watch(tools->pool, &all, REPORT_EVERY_MS);
        ql_progress state = {name, is_done ? 1 : fminf((float)progress_share(&work->meter), nearly_done),
                             (system_clock_ms() - start_ms) / 1000};
        tools->report(tools->report_user, &state);
    }
}

bool import_run(const importer *tools, const char *name, const import_item *items, uint32_t count)
{
    arena memory = {0};
    import_work work = {.tools = tools,
                        .states = ARENA_NEW(&memory, item_state, count),
                        .count = count,
                        .members = ARENA_NEW(&memory, item_state *, count),
                        .bundles = ARENA_NEW(&memory, bundle, count),
                        .meter = {.larger = tools->meter, .weight = 1}};
    bool has_memory = work.states && work.members && work.bundles;
    for (uint32_t i = 0; i < count; i++) {
        work.early_count += !items[i].is_late;
        work.cost_us += items[i].cost_us;
    }
    uint32_t next[2] = {0, work.early_count};
    for (uint32_t i = 0; has_memory && i < count; i++)
        work.states[next[items[i].is_late]++] = (item_state){
            items[i], .meter = {.larger = &work.meter, .weight = (double)items[i].cost_us / (double)work.cost_us}};

    if (has_memory && tools->report && work.cost_us >= LEAST_CACHED_US)
        make_and_report(&work, name);
    else if (has_memory)
        make_all(&work, 0);
    arena_free(&memory);
    return has_memory && !is_cancelled(tools);
}
