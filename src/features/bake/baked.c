// Opens and closes a world's sets, and judges them.
#include "features/bake/baked.h"

#include <string.h>

static void close_set(baked_set *set, gpu *device)
{
    if (!set)
        return;
    shelf_free(&set->shelf, device);
    match_free(&set->match, device);
    bake_index_free(&set->index);
    memory_free(set);
}

static void close_sets(world_bake *bake, gpu *device)
{
    for (; bake->set_count > 0; bake->set_count--)
        close_set(bake->sets[bake->set_count - 1], device);
}

bool bake_start_over(world_bake *bake, const scene *world, ql_error *error)
{
    close_sets(bake, world->assets->device);
    bake->verdict = (ql_error){0};
    bake->is_used = bake->is_judged = false;
    return contents_expect(&bake->expected, world) || fail_memory(error);
}

void bake_free(world_bake *bake, gpu *device)
{
    close_sets(bake, device);
    contents_forget(&bake->expected);
}

static bake_place place_of(const baked_set *set, const bake_turn *turn)
{
    return (bake_place){turn->hooks, set->folder, set->name};
}

// Takes it from among those that are open, if it is.
static baked_set *open_set(world_bake *bake, const bake_turn *turn, const char *name)
{
    for (uint32_t i = 0; i < bake->set_count; i++) {
        baked_set *set = bake->sets[i];
        if (strcmp(set->name, name) == 0) {
            bake->sets[i] = bake->sets[--bake->set_count];
            return set;
        }
    }

    baked_set *set = memory_zeroed(1, sizeof *set);
    if (!set)
        return NULL;
    snprintf(set->name, sizeof set->name, "%s", name);
    path_settle(turn->hooks, turn->settings->folder, set->folder);
    bake_place place = place_of(set, turn);
    if (turn->settings->folder[0])
        bake_index_read(&place, &set->index, &set->fault);
    else
        fail(&set->fault, QL_ERROR_FILE, "bake.folder is not set");
    return set;
}

void bake_follow_scene(graph *frame, world_bake *bake, const bake_turn *turn)
{
    set_blend blend = {0};
    if (turn->is_wanted && !bake->is_being_made) {
        set_blend_parse(turn->settings->sets, &blend, NULL);
        scene_apply_moves(turn->world);
    }

    baked_set *sets[MOST_BLENDED_SETS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < blend.count; i++) {
        baked_set *set = open_set(bake, turn, blend.names[i]);
        if (set && match_update(&set->match, &set->index, turn->world, &bake->expected)) {
            set->weight = blend.weights[i];
            sets[count++] = set;
        } else {
            close_set(set, graph_device(frame));
            graph_fail(frame, QL_ERROR_MEMORY, "out of memory");
        }
    }

    close_sets(bake, graph_device(frame));
    for (; bake->set_count < count; bake->set_count++)
        bake->sets[bake->set_count] = sets[bake->set_count];
}

// Between two sets the light is neither's, so only a set that is alone must have its own.
static bool check_set(baked_set *set, const world_bake *bake, const scene *world, const baked_daylight *outdoors,
                      ql_error *error)
{
    bool is_alone = set->weight == 1;
    set->has_its_lamps &= is_alone;
    if (set->weight == 0)
        return true;
    if (!error_forward(&set->fault, error) || !error_forward(&set->shelf.fault, error))
        return fail_within(error, "the bake cannot be read");

    bool agrees = match_check(&set->match, &set->index, world, error) &&
                  (!is_alone || daylight_check(&set->index.head.daylight, outdoors, error));
    if (agrees && is_alone && !set->has_its_lamps)
        agrees = set->has_its_lamps = lamps_check(&set->index, world, &bake->expected, error);
    return agrees || fail_within(error, "%.200s: the set \"%s\" is stale", set->folder, set->name);
}

static void describe_set(graph *frame, baked_set *set, const baked_daylight *outdoors, graph_buffer uploads)
{
    const float same_sun_cosine = 0.9994f; // 2 degrees.
    const bake_head *head = &set->index.head;
    bool has_this_sun = glms_vec3_dot(head->daylight.toward_sun, outdoors->toward_sun) >= same_sun_cosine;
    set->drawn = (gpu_baked_set){.lightmaps = table_upload(&set->match.rows, frame, uploads),
                                 .texels_per_m = set->fault.status == QL_OK ? 1 / head->texel_m : 0,
                                 .weight = set->weight,
                                 .sun_weight = has_this_sun ? set->weight : 0};
    shelf_describe(frame, &set->shelf, &set->index, &set->drawn);
}

void bake_judge(graph *frame, world_bake *bake, const bake_turn *turn, const baked_daylight *outdoors,
                graph_buffer uploads)
{
    if (turn->eye_count == 0 || bake->set_count == 0)
        return;

    ql_error verdict = {0};
    for (uint32_t i = 0; i < bake->set_count; i++) {
        baked_set *set = bake->sets[i];
        bake_place place = place_of(set, turn);
        shelf_update(frame, &set->shelf,
                     &(shelf_turn){&place, &set->index, turn->workers, turn->eyes, turn->eye_count,
                                   ((uint64_t)turn->settings->budget_mb << 20U) / bake->set_count, turn->reach_m});
        describe_set(frame, set, outdoors, uploads);
        if (verdict.status == QL_OK)
            check_set(set, bake, turn->world, outdoors, &verdict);
    }

    uint32_t remedy = turn->settings->stale;
    if (verdict.status != QL_OK && remedy == STALE_FAIL)
        graph_fail(frame, verdict.status, "%s. Bake the scene again", verdict.message);
    else if (verdict.status != QL_OK && bake->verdict.status == QL_OK)
        log_message(turn->log, QL_LOG_WARNING, "%s. %s until the scene is baked again", verdict.message,
                    remedy == STALE_KEEP ? "The light is wrong" : "Dynamic light stands in");
    bake->verdict = verdict;
    bake->is_judged = true;
    bake->is_used = verdict.status == QL_OK || remedy != STALE_DYNAMIC;
}
