// Ranks lamps by the light that they give the view. A shadow fades as its lamp nears the last place, so that none pops.
#include "features/shadows/lamp_choice.h"

enum {
    FEWEST_SCANNED = 256, // In a frame.
    MOST_SCANNED = 2048,
    SCAN_FRAMES = 8,
    MORE_IN_A_STILL = 8,
};

static const float unseen_weight = 0.1f; // A lamp out of view keeps its shadow if it can, for when the camera turns.
static const float fading_share = 0.2f;  // Of the places, the last.
static const float fade_per_frame = 0.08f;

typedef struct ranking {
    const scene *world;
    const shadowed_view *view;
    const gpu_view *camera;
    lamp_history *history;
    uint32_t held; // How many lamps it had before this frame's scan. They are in order.
    float bar;     // The score that another must beat.
} ranking;

uint32_t lamp_limit(const shadows_job *job, uint32_t atlas_px)
{
    uint32_t units = (atlas_px / ATLAS_UNIT_PX) * (atlas_px / ATLAS_UNIT_PX);
    uint32_t wanted = job->settings->lamps * (job->is_still ? MORE_IN_A_STILL : 1);
    return MIN(MIN(wanted, MOST_SHADOWED_LAMPS), units / 2 / CUBE_FACES);
}

float lamp_reach_m(const scene *world, const ql_light_desc *lamp)
{
    if (lamp->range_m > 0)
        return lamp->range_m;
    return glms_vec3_norm(point_offset(lamp->position, bounds_centre(&world->bounds))) + bounds_radius(&world->bounds);
}

// 0 if it casts no shadow.
static float score_of(const ranking *rank, uint32_t index)
{
    const ql_light_desc *lamp = &scene_light_at(rank->world, index)->desc;
    if (!pool_is_live(&rank->world->lights, index) || lamp->kind == QL_LIGHT_SUN || lamp->no_shadow)
        return 0;

    float3 position = point_offset(lamp->position, rank->view->shape->position);
    float reach_m = lamp_reach_m(rank->world, lamp);
    float weight = 1;
    for (int i = 0; i < VIEW_PLANES; i++)
        if (glms_vec4_dot(rank->camera->planes[i], glms_vec4(position, 1)) < -reach_m)
            weight = unseen_weight;
    return weight * luminance(light_strength(lamp)) / MAX(glms_vec3_norm2(position) + reach_m * reach_m / 64, 1e-30f);
}

static int by_light(const void *first, const void *second)
{
    uint32_t a = ((const shadowed_lamp *)first)->light;
    uint32_t b = ((const shadowed_lamp *)second)->light;
    return (a > b) - (a < b);
}

static int by_falling_score(const void *first, const void *second)
{
    float a = *(const float *)first;
    float b = *(const float *)second;
    return (a < b) - (a > b);
}

// The scores between which shadows fade. Both are 0 if there is room for all.
typedef struct fade_band {
    float last, full;
} fade_band;

static fade_band find_band(float *scores, uint32_t count, uint32_t limit)
{
    if (count < limit)
        return (fade_band){0, 0};
    qsort(scores, count, sizeof *scores, by_falling_score);
    return (fade_band){scores[limit - 1], scores[limit - 1 - (uint32_t)(fading_share * (float)limit)]};
}

static bool is_new_to(const ranking *rank, uint32_t index)
{
    return rank->held == 0 || !bsearch(&(shadowed_lamp){.light = index}, rank->history->lamps.items, rank->held,
                                       sizeof(shadowed_lamp), by_light);
}

void lamp_give_back(lamp_history *history, shadowed_lamp *lamp)
{
    for (uint32_t face = 0; lamp->size > 0 && face < lamp->face_count; face++)
        atlas_give_back(&history->space, lamp->blocks[face], lamp->size);
    lamp->size = 0;
}

// Drops those whose score has been set to 0.
static void drop_lamps(lamp_history *history)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < history->lamps.count; i++) {
        shadowed_lamp *lamp = &history->lamps.items[i];
        if (lamp->score > 0) {
            if (kept++ != i)
                history->lamps.items[kept - 1] = *lamp;
        } else {
            lamp_give_back(history, lamp);
            history->free_slots.items[history->free_slots.count++] = lamp->slot;
        }
    }
    history->lamps.count = kept;
}

typedef struct candidate {
    uint32_t light;
    float score;
} candidate;

typedef ARRAY(candidate) candidate_list;

static bool consider(const ranking *rank, uint32_t index, candidate_list *found)
{
    float score = score_of(rank, index);
    return !(score > rank->bar) || !is_new_to(rank, index) || ARRAY_PUSH(*found, (candidate){index, score});
}

// A frame looks at the newest lamps and at a share of the rest; a cut looks at all.
static bool scan(const ranking *rank, candidate_list *found)
{
    const scene *world = rank->world;
    uint32_t total = world->lights.slots.count;
    uint32_t count = rank->view->is_cut ? total : MIN(total, CLAMP(total / SCAN_FRAMES, FEWEST_SCANNED, MOST_SCANNED));
    uint32_t first = rank->history->next_scanned % total;
    rank->history->next_scanned = first + count;

    bool has_room = true;
    for (uint32_t i = 0; i < count && has_room; i++)
        has_room = consider(rank, first + i < total ? first + i : first + i - total, found);
    for (uint32_t i = 0; i < MIN(world->lights_added, NEWEST_LIGHTS) && has_room; i++) {
        uint32_t index = world->newest_lights[i];
        bool is_repeat = (index + total - first) % total < count;
        for (uint32_t earlier = 0; earlier < i; earlier++)
            is_repeat |= world->newest_lights[earlier] == index;
        has_room = is_repeat || consider(rank, index, found);
    }
    return has_room;
}

static float strength_for(float score, fade_band band)
{
    return score >= band.full ? 1 : score <= band.last ? 0 : (score - band.last) / (band.full - band.last);
}

static void fade_and_admit(const ranking *rank, const candidate_list *found, fade_band band)
{
    lamp_history *history = rank->history;
    float step = rank->view->is_cut ? 1 : fade_per_frame;
    for (shadowed_lamp *lamp = history->lamps.items; lamp < history->lamps.items + history->lamps.count; lamp++) {
        lamp->strength = CLAMP(strength_for(lamp->score, band), lamp->strength - step, lamp->strength + step);
        if (lamp->strength == 0 && lamp->score < band.last)
            lamp->score = 0;
    }
    drop_lamps(history);

    // A lamp that has only just been lit has no earlier look to fade from.
    uint32_t held = history->lamps.count;
    for (uint32_t i = 0; i < found->count && history->free_slots.count > 0; i++) {
        candidate new = found->items[i];
        uint32_t first_frame = scene_light_at(rank->world, new.light)->first_frame;
        bool is_sudden = rank->view->is_cut || band.last == 0 || first_frame == rank->world->frame_count;
        if (new.score >= band.last)
            history->lamps.items[history->lamps.count++] =
                (shadowed_lamp){new.light, first_frame, history->free_slots.items[--history->free_slots.count],
                                new.score, .strength = is_sudden ? strength_for(new.score, band) : 0};
    }
    if (history->lamps.count > held)
        qsort(history->lamps.items, history->lamps.count, sizeof(shadowed_lamp), by_light);
}

// There are slots for those that are fading out too.
static bool make_room(lamp_history *history, uint32_t lamp_count, uint32_t limit, uint32_t atlas_px)
{
    if (history->space.size != atlas_px) {
        for (uint32_t i = 0; i < history->lamps.count; i++)
            history->lamps.items[i].size = 0;
        if (!atlas_reset(&history->space, atlas_px))
            return false;
    }

    uint32_t slots = MIN(power_of_two_from(MAX(lamp_count, 8)), limit + limit / 4 + 1);
    if (!ARRAY_RESERVE(history->lamps, slots) || !ARRAY_RESERVE(history->free_slots, slots))
        return false;
    while (history->slot_count < slots)
        history->free_slots.items[history->free_slots.count++] = history->slot_count++;
    return true;
}

bool lamps_choose(const shadows_job *job, const shadowed_view *view, const gpu_view *camera, uint32_t atlas_px)
{
    const scene *world = job->world;
    lamp_history *history = &view->history->lamps;
    uint32_t limit = lamp_limit(job, atlas_px);
    if (!make_room(history, world->casting_lamp_count, limit, atlas_px))
        return false;

    ranking rank = {world, view, camera, .history = history};
    for (shadowed_lamp *lamp = history->lamps.items; lamp < history->lamps.items + history->lamps.count; lamp++)
        lamp->score =
            scene_light_at(world, lamp->light)->first_frame == lamp->first_frame ? score_of(&rank, lamp->light) : 0;
    drop_lamps(history);

    bool is_crowded = world->casting_lamp_count > limit;
    rank.held = history->lamps.count;
    rank.bar = is_crowded && rank.held >= limit ? INFINITY : 0;
    for (uint32_t i = 0; i < rank.held; i++)
        rank.bar = MIN(rank.bar, history->lamps.items[i].score);

    candidate_list found = {0};
    bool done = rank.held == world->casting_lamp_count || scan(&rank, &found);
    float *scores = done ? memory_zeroed(rank.held + found.count + 1, sizeof *scores) : NULL;
    for (uint32_t i = 0; scores && i < rank.held + found.count; i++)
        scores[i] = i < rank.held ? history->lamps.items[i].score : found.items[i - rank.held].score;
    if (scores)
        fade_and_admit(&rank, &found,
                       is_crowded ? find_band(scores, rank.held + found.count, limit) : (fade_band){0, 0});

    done = scores != NULL;
    memory_free(scores);
    ARRAY_FREE(found);
    return done;
}

void lamp_history_free(lamp_history *history)
{
    ARRAY_FREE(history->lamps);
    ARRAY_FREE(history->free_slots);
    ARRAY_FREE(history->space.taken);
    *history = (lamp_history){0};
}
