// Sorts the passes into stretches, whose passes run side by side with no barrier between them.
//
// Each strand keeps its order. A pass is ready once the uses that it conflicts with lie in earlier stretches. Slow
// passes wait until nothing else is ready, so that they meet in one stretch and the frame waits for them once.
#include "graph/internal.h"

typedef struct scheduler {
    graph_pass *heads[GRAPH_STRANDS];
    graph_pass **end; // Of the sorted passes.
    uint32_t stretch;
} scheduler;

// A pass that uses a resource in two ways writes it. Only one of those uses is kept.
static void merge_uses(graph_pass *pass)
{
    for (resource_use **link = &pass->uses; *link;) {
        resource_use *use = *link;
        graph_resource *resource = use->resource;
        if (resource->last_user == pass) {
            resource->last_use->kind = resource->last_use->kind == use->kind ? use->kind : ACCESS_WRITE;
            *link = use->next;
            continue;
        }
        resource->last_user = pass;
        resource->last_use = use;
        link = &use->next;
    }
}

// A run of reads, or of combinations, waits only for what came before the run.
static void count_uses(graph_pass *pass)
{
    for (resource_use *use = pass->uses; use; use = use->next) {
        graph_resource *resource = use->resource;
        if (use->kind == ACCESS_WRITE || use->kind != resource->run_kind)
            resource->uses_before_run = resource->use_count;
        resource->run_kind = use->kind;
        use->awaited = resource->uses_before_run;
        use->is_birth =
            resource->use_count++ == 0 && resource->is_transient && resource->desc.kind != GPU_BITMAP_ATTACHMENT;
    }
}

// An image is born in a barrier, so a pass that needs that leads its strand's part of a stretch.
static bool is_ready(const graph_pass *pass, bool leads)
{
    for (const resource_use *use = pass->uses; use; use = use->next)
        if (use->resource->finished_uses < use->awaited || (use->is_birth && !leads))
            return false;
    return true;
}

static uint64_t width_of(const graph_pass *pass)
{
    return pass->kind == PASS_DISPATCH ? (uint64_t)pass->groups.x * pass->groups.y * pass->groups.z : UINT64_MAX;
}

// A wide pass keeps those behind it from starting, so the narrowest goes first. Returns GRAPH_STRANDS if none can.
static uint32_t next_strand(const scheduler *state, uint32_t taken, bool takes_slow)
{
    uint32_t best = GRAPH_STRANDS;
    for (uint32_t strand = 0; strand < GRAPH_STRANDS; strand++) {
        const graph_pass *pass = state->heads[strand];
        if (pass && !(taken >> strand & 1U) && (takes_slow || !pass->is_slow) && is_ready(pass, true) &&
            (best == GRAPH_STRANDS || width_of(pass) < width_of(state->heads[best])))
            best = strand;
    }
    return best;
}

static bool fill_stretch(scheduler *state, bool takes_slow)
{
    graph_pass **start = state->end;
    uint32_t taken = 0;
    for (uint32_t strand; (strand = next_strand(state, taken, takes_slow)) < GRAPH_STRANDS; taken |= 1U << strand) {
        graph_pass *pass = state->heads[strand];
        do {
            pass->stretch = state->stretch + 1;
            *state->end = pass;
            state->end = &pass->next;
            pass = pass->next_in_strand;
        } while (pass && (takes_slow || !pass->is_slow) && is_ready(pass, false));
        state->heads[strand] = pass;
    }

    *state->end = NULL;
    state->stretch += taken != 0;
    for (const graph_pass *pass = *start; pass; pass = pass->next) {
        for (const resource_use *use = pass->uses; use; use = use->next) {
            use->resource->finished_uses++;
            use->resource->last_stretch = state->stretch;
        }
    }
    return taken != 0;
}

// Deals passes out to their strands as far as the next join, and returns the pass after that.
static graph_pass *deal(scheduler *state, graph_pass *first)
{
    graph_pass *tails[GRAPH_STRANDS] = {0};
    graph_pass *pass = first;
    for (; pass && pass->joins == first->joins; pass = pass->next) {
        merge_uses(pass);
        count_uses(pass);
        *(tails[pass->strand] ? &tails[pass->strand]->next_in_strand : &state->heads[pass->strand]) = pass;
        tails[pass->strand] = pass;
    }
    return pass;
}

void schedule_passes(graph *frame)
{
    scheduler state = {.end = &frame->first_pass};
    for (graph_pass *rest = frame->first_pass; rest;) {
        rest = deal(&state, rest);
        for (bool has_taken = true; has_taken;)
            has_taken = fill_stretch(&state, false) || fill_stretch(&state, true);
    }
}
