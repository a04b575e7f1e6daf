// A frame's turn at streaming: file what has moved, see what is needed, let go of the rest, and fetch the most urgent.
#include "frame/stream/streamed.h"

enum {
    FRAMES_BETWEEN_SWEEPS = 8,
    SWEPT_IN_A_FRAME = 4096,       // Regions. Four times as many while something near is awaited.
    LEAST_WOKEN_IN_A_FRAME = 1024, // Instances. Waking one takes about a fifth of a microsecond.
    WOKEN_PER_MS = 512,
    FILED_PER_WOKEN = 4,
    MOST_IMPORTS = 4, // At once. More would only delay the most urgent.
    MOST_DELIVERIES = 8,
    MOST_BULK_BYTES = 1 << 30,
};

static void begin_sweep(ql_renderer *renderer)
{
    model_streams *streams = &renderer->streams;
    streams->is_sweeping = true;
    streams->was_stale = streams->is_stale;
    streams->is_stale = streams->has_moved = false;
    streams->frames_since_sweep = 0;
    for (uint32_t w = 0; w < renderer->worlds.count; w++)
        renderer->worlds.items[w]->regions.swept_count = 0;

    for (uint32_t i = 0; i < streams->models.count; i++) {
        streamed_model *model = streams->models.items[i];
        bool is_pinned = library_model_at(&renderer->assets, model->load->model)->pins > 0;
        model->next_is_needed = is_pinned;
        model->next_px = is_pinned ? STREAM_FULL_SCREEN_PX : 0;
        model->next_px_per_unit = model->next_px / MAX(2 * model->radius, 1e-9f);
        model->next_least_px = is_pinned ? 0 : INFINITY;
        for (uint32_t k = 0; k < model->stock.piece_count; k++)
            model->stock.pieces[k].next_px = 0;
    }
}

// After a leap, and for a still, a whole sweep is made at once.
static void look_around(ql_renderer *renderer, bool is_exact)
{
    model_streams *streams = &renderer->streams;
    eye_change change = EYES_SAME;
    for (uint32_t w = 0; w < renderer->worlds.count; w++) {
        ql_world *world = renderer->worlds.items[w];
        eye_change own = world->regions.items.slots.count > 0 ? eyes_update(&world->regions.seen, world) : EYES_SAME;
        change = MAX(change, own);
    }

    uint64_t fixed_bytes = renderer->assets.model_bytes - streams->bytes;
    streams->has_moved |= change != EYES_SAME;
    streams->is_stale |= fixed_bytes != streams->fixed_bytes || renderer->assets.has_new_pins;
    renderer->assets.has_new_pins = false;
    streams->fixed_bytes = fixed_bytes;
    bool is_due = streams->is_stale || (streams->has_moved && ++streams->frames_since_sweep >= FRAMES_BETWEEN_SWEEPS);
    bool hurries =
        change == EYES_LEAPT ||
        (is_exact && (!streams->was_exact || streams->is_sweeping || streams->is_stale || streams->has_moved));
    if (hurries || (is_due && !streams->is_sweeping)) {
        begin_sweep(renderer);
        streams->was_exact = is_exact;
    }
    if (!streams->is_sweeping)
        return;

    int64_t allowance = hurries ? INT64_MAX : SWEPT_IN_A_FRAME * (streams->urgent_sweeps > 0 ? 4 : 1);
    for (uint32_t w = 0; w < renderer->worlds.count; w++)
        if (!regions_sweep(renderer->worlds.items[w], is_exact, &allowance))
            return;
    streams->is_sweeping = false;
    streams->urgent_sweeps -= streams->urgent_sweeps > 0;
    streams->has_spare = true;
    budget_grant(renderer, is_exact);
}

// False if a delivery is in the way.
static bool drop_spare(streamed_model *model)
{
    bool is_sending = model->delivery.items.count > 0;
    if (is_sending && !model->is_needed)
        delivery_cancel(model);
    else if (is_sending)
        return false;

    for (stream_piece *piece = model->stock.pieces; piece < model->stock.pieces + model->stock.piece_count; piece++)
        if (piece->level > 0 && piece->granted_level == 0)
            piece_drop(model, piece);
    return true;
}

static bool is_idle(const streamed_model *model)
{
    return model->delivery.phase == DELIVERY_IDLE && !load_is_under_way(model->load);
}

static bool is_whole(const model_stock *stock)
{
    for (uint32_t i = 0; i < stock->piece_count; i++)
        if (stock->pieces[i].level < stock->pieces[i].top_level)
            return false;
    return true;
}

// The one that matters most keeps its bulk however large that is, since a level would have to be read again and again.
void stream_trim_bulk(ql_renderer *renderer)
{
    const model_streams *streams = &renderer->streams;
    for (;;) {
        uint64_t bytes = 0;
        uint32_t count = 0;
        streamed_model *least = NULL;
        for (uint32_t i = 0; i < streams->models.count; i++) {
            streamed_model *model = streams->models.items[i];
            bytes += model->stock.bulk.bytes;
            count += model->stock.bulk.meshes != NULL;
            if (model->stock.bulk.meshes && model->urgency == 0 && is_idle(model) && (!least || model->px < least->px))
                least = model;
        }
        if (bytes <= MOST_BULK_BYTES || count < 2 || !least)
            return;
        delivery_shed_bulk(least);
    }
}

static void let_go(ql_renderer *renderer)
{
    model_streams *streams = &renderer->streams;
    bool has_spare = false;
    for (uint32_t i = 0; i < streams->models.count; i++) {
        streamed_model *model = streams->models.items[i];
        has_spare |= !drop_spare(model);
        bool is_settled = model->urgency == 0 && !streams->is_stale && !streams->is_sweeping;
        bool is_spent = model->stock.bulk.meshes && is_settled &&
                        (!model->is_needed || (is_whole(&model->stock) && !streams->is_short));
        if (is_spent && is_idle(model))
            delivery_shed_bulk(model);
        else
            has_spare |= is_spent;
    }
    streams->has_spare = has_spare;
    stream_trim_bulk(renderer);
}

static int compare_most_urgent_first(const void *first, const void *second)
{
    const streamed_model *a = *(streamed_model *const *)first;
    const streamed_model *b = *(streamed_model *const *)second;
    if (a->urgency != b->urgency)
        return (a->urgency < b->urgency) - (a->urgency > b->urgency);
    return (a->load->model > b->load->model) - (a->load->model < b->load->model);
}

static void fetch(ql_renderer *renderer)
{
    model_streams *streams = &renderer->streams;
    streamed_model **models = streams->models.items;
    uint32_t imports = 0;
    uint32_t deliveries = 0;
    uint32_t waiting = 0;
    streams->has_work = false;
    for (uint32_t i = 0; i < streams->models.count; i++) {
        streamed_model *model = models[i];
        if (model->urgency > 0 && model->px >= STREAM_FAR_PX && !model->has_failed)
            streams->urgent_sweeps = 2; // The present one, and the one that will find it loaded.
        streams->has_work |= (model->urgency > 0 && !model->has_failed) || !is_idle(model);
        imports += load_is_under_way(model->load);
        deliveries += model->delivery.items.count > 0;
        if (model->urgency > 0 && !model->has_failed && model->delivery.items.count == 0 &&
            !load_is_under_way(model->load)) {
            models[i] = models[waiting];
            models[waiting++] = model;
        }
    }
    qsort((void *)models, waiting, sizeof(streamed_model *), compare_most_urgent_first);

    streams->busy_count = imports + deliveries;
    for (uint32_t i = 0; i < waiting; i++) {
        streamed_model *model = models[i];
        bool has_bulk = model->stock.bulk.meshes != NULL;
        if (model->delivery.phase != DELIVERY_IDLE || (!has_bulk && model->load->phase != LOAD_IDLE)) {
            streams->busy_count++;
        } else if (has_bulk && deliveries < MOST_DELIVERIES && delivery_begin(model)) {
            deliveries++;
            streams->busy_count++;
        } else if (!has_bulk && imports < MOST_IMPORTS) {
            loader_fetch(model->load);
            imports++;
            streams->busy_count++;
        }
    }
}

// Meshes leave after their objects have, which is cheaper, unless others may be waiting for the room.
static void take_turn(ql_renderer *renderer, bool is_exact, int64_t woken, int64_t *allowance_bytes)
{
    model_streams *streams = &renderer->streams;
    bool is_behind = false;
    for (uint32_t w = 0; w < renderer->worlds.count; w++) {
        regions_refile(renderer->worlds.items[w], woken * FILED_PER_WOKEN);
        is_behind |= renderer->worlds.items[w]->contents.unfiled.count > 0;
    }
    look_around(renderer, is_exact);

    for (uint32_t i = 0; streams->has_work && i < streams->models.count; i++) {
        streamed_model *model = streams->models.items[i];
        bool was_sending = model->delivery.items.count > 0;
        delivery_advance(model, allowance_bytes);
        streams->has_spare |= was_sending && model->delivery.items.count == 0;
    }

    bool is_unsettled = false;
    for (uint32_t w = 0; w < renderer->worlds.count; w++)
        is_unsettled |= regions_settle(renderer->worlds.items[w], &woken);
    if (streams->has_spare && (!is_unsettled || renderer->loader.budget_bytes > 0))
        let_go(renderer);
    if (streams->has_work)
        fetch(renderer);
    streams->is_behind = is_behind || is_unsettled || streams->busy_count > 0 || streams->is_stale ||
                         (streams->is_sweeping && streams->was_stale);
    if (streams->has_orphans)
        stream_forget_dropped(renderer);
}

void stream_advance(ql_renderer *renderer, double elapsed_ms, int64_t *allowance_bytes)
{
    if (renderer->streams.models.count > 0)
        take_turn(renderer, false, LEAST_WOKEN_IN_A_FRAME + (int64_t)(elapsed_ms * WOKEN_PER_MS), allowance_bytes);
}

// Returns the bytes of bulk that are then held.
static uint64_t wait_for_fetches(model_streams *streams)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < streams->models.count; i++) {
        load_finish(streams->models.items[i]->load);
        delivery_finish(streams->models.items[i]);
        bytes += streams->models.items[i]->stock.bulk.bytes;
    }
    return bytes;
}

// A sweep may cost more than a small model does, so all that one has found is fetched before the next.
void stream_finish(ql_renderer *renderer)
{
    model_streams *streams = &renderer->streams;
    while (streams->models.count > 0) {
        take_turn(renderer, true, INT32_MAX, &(int64_t){INT64_MAX});
        if (!streams->is_behind)
            return;

        while (wait_for_fetches(streams) < MOST_BULK_BYTES / 2 && streams->busy_count > 0)
            fetch(renderer);
        streams->has_spare = true;
    }
}
