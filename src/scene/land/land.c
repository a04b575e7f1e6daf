// A world's lands, and their budget.
#include "scene/land/regions.h"
#include "scene/land/terrain.h"

#include <string.h>

void lands_init(land_set *lands)
{
    *lands =
        (land_set){.parts.item_size = 1, .part_table.row_size = sizeof(gpu_land_part), .travel.m = 1, .coarseness = 1};
}

void lands_free(land_set *lands, gpu *device)
{
    ARRAY_FREE(lands->items);
    ARRAY_FREE(lands->eyes);
    ROSTER_FREE(lands->wind.pushers);
    pool_free(&lands->parts);
    table_free(&lands->part_table, device);
}

land *land_add(scene *world, const land_kind *kind, size_t size, bed *ground, uint32_t parent, ql_error *error)
{
    land_set *lands = &world->lands;
    land *added = memory_zeroed(1, size);
    const object_source source = {NO_INDEX, NO_INDEX, NO_INDEX, .shadows = {true, true}, .parent_number = parent + 1};
    uint32_t object = (added && ARRAY_RESERVE(lands->items, lands->items.count + 1)) || fail_memory(error)
                          ? scene_add_object(world, &source, error)
                          : NO_INDEX;
    if (object == NO_INDEX) {
        memory_free(added);
        bed_release(ground, world->assets);
        return NULL;
    }

    *added = (land){kind, object, ground, .root.part = NO_INDEX};
    object_at(world, object)->is_land = true;
    return lands->items.items[lands->items.count++] = added;
}

planted_land *land_add_plants(scene *world, const land_kind *kind, size_t size, const planting *how, ql_error *error)
{
    const terrain_land *under = terrain_of(world, how->ground_object);
    bed *ground = under ? under->base.ground : bed_of_object(world, how->ground_object, error);
    if (under)
        ground->references++;
    planted_land *added =
        ground ? (planted_land *)land_add(world, kind, size, ground, how->ground_object, error) : NULL;
    if (!added)
        return NULL;

    object_at(world, added->base.object)->shadows.casts = !how->no_shadow;
    const cover_site where = {world->assets, how->tools, ground->origin.y, ground->range_m, how->seed + MOST_LAYERS,
                              NULL,          0};
    bool has_layers = under ? how->cover->layers >> ground->layers.count == 0 : how->cover->layers == 0;
    if ((has_layers || fail(error, QL_ERROR_ARGUMENT, "its cover names a layer that the ground lacks")) &&
        (!under || !how->cover->mask.vertex_colors ||
         fail(error, QL_ERROR_ARGUMENT, "terrain has no vertex colours; give a picture")) &&
        cover_create(how->cover, &where, &added->where, error))
        return added;

    scene_remove_object(world, added->base.object);
    return NULL;
}

static uint32_t place_of(const scene *world, uint32_t object)
{
    uint32_t place = 0;
    while (world->lands.items.items[place]->object != object)
        place++;
    return place;
}

land *land_of(const scene *world, uint32_t object)
{
    return world->lands.items.items[place_of(world, object)];
}

void lands_forget_object(scene *world, uint32_t object)
{
    wind_set_pusher(world, object, 0);
    if (!object_at(world, object)->is_land)
        return;

    land_set *lands = &world->lands;
    uint32_t place = place_of(world, object);
    land *ended = lands->items.items[place];
    regions_free(world, ended);
    ended->kind->empty(world, ended);
    bed_release(ended->ground, world->assets);
    memory_free(ended);
    memmove(lands->items.items + place, lands->items.items + place + 1,
            (--lands->items.count - place) * sizeof(land *));
    object_at(world, object)->is_land = false;
}

static void visit_region(scene *world, const land_region *top, instance_visitor visit, void *context)
{
    for (uint32_t i = 0; i < top->instances.count; i++)
        visit(world, top->instances.items[i], context);
    for (uint32_t i = 0; top->is_split && i < 4; i++)
        visit_region(world, &top->children[i], visit, context);
}

void land_visit_instances(scene *world, const land *owner, instance_visitor visit, void *context)
{
    visit_region(world, &owner->root, visit, context);
}

void lands_make_stale(scene *world, const bed *ground, const ql_bounds *area)
{
    for (uint32_t i = 0; i < world->lands.items.count; i++) {
        land *each = world->lands.items.items[i];
        if (each->ground == ground) {
            regions_make_stale(each, &each->root, area);
            squares_withdraw(world, each, area);
        }
    }
}

void lands_finish_builds(scene *world, const bed *ground)
{
    for (uint32_t i = 0; i < world->lands.items.count; i++)
        if (world->lands.items.items[i]->ground == ground)
            regions_finish_builds(world, world->lands.items.items[i], NULL);
}

uint64_t lands_bytes(const land_set *lands)
{
    const uint64_t instance_bytes = 256; // Its rows on the CPU and the GPU, and its share of the trees.
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < lands->items.count; i++)
        bytes += lands->items.items[i]->bytes + lands->items.items[i]->instance_count * instance_bytes;
    return bytes;
}

// Notes how far the eyes have gone, and returns whether they have changed in any other way.
static bool follow_eyes(land_set *lands, const land_turn *turn)
{
    const double longest_m = 1e7; // The count of travel keeps its digits.
    eye_travel moved =
        eyes_travel((eye_list){turn->eyes, turn->eye_count}, (eye_list){lands->eyes.items, lands->eyes.count});
    lands->travel.m += moved.m < longest_m ? moved.m : 0;
    lands->travel.radians += moved.radians;
    lands->eyes.count = ARRAY_RESERVE(lands->eyes, turn->eye_count) ? turn->eye_count : 0;
    for (uint32_t i = 0; i < lands->eyes.count; i++)
        lands->eyes.items[i] = turn->eyes[i];
    return moved.m >= longest_m || (moved.m + moved.radians > 0 && graph_is_patient(turn->frame));
}

static void set_coarseness(land_set *lands, float coarseness)
{
    for (uint32_t i = 0; coarseness != lands->coarseness && i < lands->items.count; i++)
        lands->items.items[i]->has_changed = true;
    lands->coarseness = coarseness;
}

// Detail is given up before the budget is reached, since what is being built must still fit. True if it was.
static bool keep_to_budget(scene *world, double used_share, bool is_patient)
{
    const float coarsest = 1000;
    const uint32_t settling_frames = 12;
    land_set *lands = &world->lands;
    lands->is_short = used_share > 0.85 && lands->coarseness < coarsest;
    if (lands->is_short && (is_patient || world->frame_count - lands->coarsened_frame > settling_frames)) {
        // Memory goes about as the square of the detail.
        set_coarseness(lands, lands->coarseness * (float)MIN(sqrt(used_share / 0.78), 2));
        lands->coarsened_frame = world->frame_count;
    } else if (used_share < 0.65 && !is_patient) {
        set_coarseness(lands, MAX(lands->coarseness / 1.005f, 1));
    }
    return lands->is_short;
}

// A quarter of the budget is for tiles of heights. False while any land has work under way.
static bool stream_all(scene *world, const land_turn *turn, const bool *are_streamed, region_turn each, ql_error *error)
{
    land_set *lands = &world->lands;
    double room_bytes = 0.75 * ((uint64_t)turn->settings->budget_mb << 20U);
    bool is_settled = !keep_to_budget(world, (double)lands_bytes(lands) / room_bytes, each.is_patient);
    for (uint32_t i = 0; i < turn->eye_count && i < lands->eyes.count; i++)
        turn->eyes[i] = land_eye_coarsened(lands->eyes.items[i], lands->coarseness);

    for (uint32_t i = 0; i < lands->items.count && error->status == QL_OK; i++) {
        each.is_short = lands->is_short;
        each.has_room = (double)lands_bytes(lands) < 0.9 * room_bytes;
        if (are_streamed[i] && regions_stream(world, lands->items.items[i], &each, error))
            is_settled &= lands->items.items[i]->is_settled;
    }
    return is_settled;
}

void lands_update(scene *world, const land_turn *turn)
{
    land_set *lands = &world->lands;
    bool *are_streamed = turn->eye_count > 0 ? graph_scratch(turn->frame, lands->items.count, sizeof(bool)) : NULL;
    if (!are_streamed)
        return;

    for (uint32_t i = 0; i < lands->items.count; i++) {
        land *each = lands->items.items[i];
        bool may_stream = !each->kind->begin_frame || each->kind->begin_frame(world, each, turn->frame);
        are_streamed[i] = may_stream && !object_at(world, each->object)->is_unseen;
        each->has_changed |= !are_streamed[i] || graph_is_patient(turn->frame) != lands->was_patient;
        if (each->ground->form && each->ground->form->samples)
            heights_limit(each->ground->form->samples, (uint64_t)turn->settings->budget_mb << 18U);
    }

    bool has_new_eyes = follow_eyes(lands, turn);
    region_turn each = {{turn->eyes, turn->eye_count},
                        lands->travel,
                        has_new_eyes,
                        graph_is_patient(turn->frame),
                        .workers = turn->workers};
    if (turn->is_still && has_new_eyes)
        set_coarseness(lands, 1);
    lands->was_patient = each.is_patient;
    ql_error fault = {0};
    while (!stream_all(world, turn, are_streamed, each, &fault) && each.is_patient && fault.status == QL_OK)
        each.looks_at_all = false;
    if (fault.status != QL_OK)
        graph_fail(turn->frame, fault.status, "%s", fault.message);

    for (land **owner = lands->items.items; owner < lands->items.items + lands->items.count; owner++) {
        (*owner)->squares.due_m = has_new_eyes ? 0 : (*owner)->squares.due_m;
        if (!squares_follow(world, *owner, each.eyes, turn->settings->regions_m))
            graph_fail(turn->frame, QL_ERROR_MEMORY, "out of memory");
        if ((*owner)->kind->end_frame)
            (*owner)->kind->end_frame(world, *owner, turn->frame, turn->uploads);
        if ((*owner)->ground->form && (*owner)->ground->form->samples)
            heights_report((*owner)->ground->form->samples, turn->log);
    }
}
