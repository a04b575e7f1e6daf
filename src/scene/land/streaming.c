// Walks a land's quadtree for the eyes. A region's `need` is above 1 where its children should be shown.
#include "scene/land/regions.h"

enum {
    URGENT_SHARE = 8,           // So many times as much is done in a frame while the picture is far too coarse.
    INSTANCES_PER_FRAME = 1024, // That come or go.
    PATIENT_BUILDS = 256,
    CAST_FRAMES = 300, // For which what a cast built is kept.
};

static const float building_need = 0.85f;
static const float dropping_need = 0.75f;
static const float merging_need = 0.95f;
static const float urgent_need = 2;
static const float blend_per_frame = 0.1f;
static const double slack_share = 0.02; // Of a region's distance: how far the eyes may go before it is looked at.

typedef struct region_job {
    land_region *wanted;
    float priority;
    region_content *content;
} region_job;

typedef struct region_batch {
    const land *owner;
    jobs *workers;
    task building;
    ARRAY(region_job) jobs;
} region_batch;

typedef struct walk {
    scene *world;
    land *owner;
    const region_turn *turn;
    region_batch *next; // NULL while the last is still being built.
    int64_t allowance;
    bool has_failed;
    ql_error *error;
} walk;

static void build_job(void *context, uint32_t index)
{
    region_batch *batch = context;
    region_job *job = &batch->jobs.items[index];
    job->content = batch->owner->kind->build(batch->owner, job->wanted->key);
}

static void free_batch(region_batch *batch)
{
    if (batch)
        ARRAY_FREE(batch->jobs);
    memory_free(batch);
}

bool regions_finish_builds(scene *world, land *owner, ql_error *error)
{
    region_batch *batch = owner->batch;
    if (!batch)
        return true;

    bool done = true;
    jobs_wait(batch->workers, &batch->building);
    for (uint32_t i = 0; i < batch->jobs.count; i++) {
        if (!batch->jobs.items[i].content)
            build_job(batch, i); // Memory was short in an earlier frame, which is no fault of this one.
        done &= region_take(world, owner, batch->jobs.items[i].wanted, batch->jobs.items[i].content, error);
    }
    free_batch(batch);
    owner->batch = NULL;
    owner->has_stale_batch = false;
    return done;
}

// Equals go by their places, so that a still does not depend on how qsort breaks ties.
static int compare_priority(const void *first, const void *second)
{
    const region_job *a = first;
    const region_job *b = second;
    if (a->priority != b->priority)
        return a->priority > b->priority ? -1 : 1;
    uint2 places[] = {a->wanted->key.place, b->wanted->key.place};
    return places[0].x != places[1].x ? (places[0].x < places[1].x ? -1 : 1)
                                      : (places[0].y > places[1].y) - (places[0].y < places[1].y);
}

static void start_builds(land *owner, region_batch *batch, const region_turn *turn)
{
    qsort(batch->jobs.items, batch->jobs.count, sizeof(region_job), compare_priority);
    uint32_t most = owner->kind->builds_per_frame * (batch->jobs.items[0].priority > urgent_need ? URGENT_SHARE : 1);
    batch->jobs.count = MIN(batch->jobs.count, turn->is_patient ? PATIENT_BUILDS : most);
    for (uint32_t i = 0; i < batch->jobs.count; i++) {
        land_region *wanted = batch->jobs.items[i].wanted;
        owner->has_stale_batch |= wanted->content != NULL;
        wanted->is_stale = false;
    }

    batch->owner = owner;
    batch->workers = turn->workers;
    batch->building = (task){.function = build_job, .context = batch, .count = batch->jobs.count};
    jobs_start(batch->workers, &batch->building);
    owner->batch = batch;
}

static void request(walk *work, land_region *wanted, float priority)
{
    if (work->next && !ARRAY_PUSH(work->next->jobs, (region_job){wanted, priority, NULL}))
        work->has_failed = !fail_memory(work->error);
}

// Moves a shown region's blend toward what its nearness calls for. False once it is there.
static bool ease(walk *work, land_region *shown, float pixel_m)
{
    if (shown->part == NO_INDEX)
        return false;

    float nearness = MIN(shown->coarse_m / pixel_m, 4);
    float wanted = shown == &work->owner->root ? 0 : CLAMP(1 - (nearness - 1) / work->owner->blend_span, 0, 1);
    float step = work->turn->is_patient ? 1 : blend_per_frame;
    shown->blend = CLAMP(wanted, shown->blend - step, shown->blend + step);

    table *parts = &work->world->lands.part_table;
    const gpu_land_part *old = table_row(parts, shown->part);
    if (old->blend != shown->blend || old->nearness != nearness) {
        gpu_land_part *part = table_edit(parts, shown->part);
        part->blend = shown->blend;
        part->nearness = nearness;
    }
    return shown->blend != wanted;
}

// Asks for the children that are missing. True if none is.
static bool has_children(walk *work, land_region *parent, float priority)
{
    if (!region_open(work->owner, parent)) {
        work->has_failed = !fail_memory(work->error);
        return false;
    }

    bool has_all = true;
    for (land_region *child = parent->children; child < parent->children + 4; child++) {
        if (!child->content && !child->is_outside) {
            has_all = false;
            if (work->turn->has_room)
                request(work, child, priority);
        }
    }
    return has_all;
}

static bool may_change(const walk *work, bool is_urgent)
{
    return work->turn->is_patient || work->allowance > (is_urgent ? (1 - URGENT_SHARE) * INSTANCES_PER_FRAME : 0);
}

static bool may_split(const walk *work, const land_region *parent, float need)
{
    bool is_ready = true;
    for (uint32_t i = 0; i < 4 && need < urgent_need && !work->turn->is_patient; i++) {
        const land_region *child = &parent->children[i];
        is_ready &= parent->blend == 0 && (child->is_outside || !work->owner->kind->is_ready ||
                                           work->owner->kind->is_ready(work->world, child->content));
    }
    return is_ready && may_change(work, need >= urgent_need);
}

static void show(walk *work, land_region *shown, float blend)
{
    shown->blend = work->owner->blend_span > 0 ? blend : 0;
    work->has_failed |= !region_show(work->world, work->owner, shown, work->error);
    work->allowance -= shown->instances.count;
}

static void hide(walk *work, land_region *shown)
{
    work->allowance -= shown->instances.count;
    region_hide(work->world, work->owner, shown);
}

static void split(walk *work, land_region *parent)
{
    hide(work, parent);
    parent->is_split = true;
    for (land_region *child = parent->children; child < parent->children + 4; child++)
        if (!child->is_outside)
            show(work, child, 1);
}

// False if it must be tried again soon.
static bool try_merging(walk *work, land_region *parent, float need)
{
    bool is_hasty = work->turn->is_patient || work->turn->is_short || need < 1 / urgent_need;
    for (const land_region *child = parent->children; child < parent->children + 4; child++)
        if (child->is_split || (!is_hasty && child->part != NO_INDEX && child->blend < 1))
            return true; // That child comes due when it can change.
    if (!may_change(work, is_hasty))
        return false;

    for (land_region *child = parent->children; child < parent->children + 4; child++)
        hide(work, child);
    parent->is_split = false;
    show(work, parent, 0);
    return false;
}

static bool is_kept_for_casts(const walk *work, const land_region *parent)
{
    return parent->cast_frame > 0 && work->world->frame_count < parent->cast_frame + CAST_FRAMES &&
           !work->turn->is_short;
}

// Returns the travel at which it is next due, which is 0 m while it has work under way.
static eye_travel visit(walk *work, land_region *at, bool is_forced)
{
    const region_turn *turn = work->turn;
    if (!at->content || (!is_forced && at->due.m > turn->travel.m && at->due.radians > turn->travel.radians))
        return at->content ? at->due : (eye_travel){INFINITY, INFINITY};

    box_sight sight = eyes_see(turn->eyes, &at->box, work->owner->finest_per_m);
    float need = at->key.level > 0 ? at->fine_m / sight.pixel_m : 0;
    bool is_busy = ease(work, at, sight.pixel_m) || at->is_stale;
    if (at->is_stale)
        request(work, at, FLT_MAX);

    if (need > (turn->is_patient ? 1 : building_need)) {
        float priority =
            MIN(need, 1e6f) * (sight.is_ahead || need < urgent_need ? 1 : 0.25f) + (sight.is_ahead ? 0.1f : 0);
        bool has_all = has_children(work, at, MAX(priority, MIN(need, urgent_need + 0.01f)));
        bool splits = at->is_shown && need > 1;
        if (has_all && splits && may_split(work, at, need)) {
            split(work, at);
            is_forced = true;
        }
        is_busy |= has_all ? splits && !at->is_split : turn->has_room;
    } else if (at->children && !at->is_split && need < (turn->is_patient || turn->is_short ? 1 : dropping_need)) {
        if (work->next && !is_kept_for_casts(work, at))
            region_close(work->world, work->owner, at);
        is_busy |= !work->next;
    }

    at->due = (eye_travel){turn->travel.m + slack_share * sight.distance_m + 1e-6,
                           turn->travel.radians + sight.slack_radians};
    for (uint32_t i = 0; at->children && i < 4; i++) {
        eye_travel due = visit(work, &at->children[i], is_forced);
        at->due = (eye_travel){MIN(at->due.m, due.m), MIN(at->due.radians, due.radians)};
    }
    if (at->is_split && need <= (turn->is_patient ? 1 : merging_need))
        is_busy |= !try_merging(work, at, need);
    at->due.m = is_busy ? 0 : at->due.m;
    return at->due;
}

bool regions_stream(scene *world, land *owner, const region_turn *turn, ql_error *error)
{
    bool is_done = owner->batch && (turn->is_patient || jobs_done(owner->batch->workers, &owner->batch->building));
    if (is_done && !regions_finish_builds(world, owner, error))
        return false;

    walk work = {world, owner, turn, owner->batch ? NULL : memory_zeroed(1, sizeof(region_batch)), INSTANCES_PER_FRAME,
                 false, error};
    if (!owner->batch && !work.next)
        return fail_memory(error);
    if (!owner->root.content)
        request(&work, &owner->root, FLT_MAX);
    owner->is_settled =
        visit(&work, &owner->root, turn->looks_at_all || owner->has_changed).m > 0 && owner->root.content;
    owner->has_changed = work.has_failed;

    if (work.next && work.next->jobs.count > 0)
        start_builds(owner, work.next, turn);
    else
        free_batch(work.next);
    owner->is_settled &= !owner->batch;
    return !work.has_failed;
}
