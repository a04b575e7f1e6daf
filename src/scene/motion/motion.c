// An object's tracks, and bringing the scene into step with its pose.
#include "scene/scene.h"

#include <string.h>

enum {
    MOST_EVENTS = 65536,
    MOST_FADING_TRACKS = 8, // In a layer.
    MOST_EVENT_LOOPS = 16,  // That one step gives events for.
    OBJECTS_IN_A_JOB = 16,
};

static object_rig *rig_of(const scene *world, const object_motion *motion)
{
    return object_rig_of(world, object_at(world, motion->object));
}

static void list_stirred(object_motion *motion)
{
    motion_set *set = motion->set;
    if (motion->stirred_number == 0) {
        set->stirred.items[set->stirred.count++] = motion;
        motion->stirred_number = set->stirred.count;
    }
}

void motion_stir(object_motion *motion)
{
    motion->is_stale = true;
    list_stirred(motion);
}

object_motion *motion_of(scene *world, uint32_t object)
{
    object_rig *rig = rig_give(world, object);
    if (!rig || rig->motion)
        return rig ? rig->motion : NULL;

    object_motion *made = memory_zeroed(1, sizeof *made);
    if (!made || !ARRAY_RESERVE(world->motion.stirred, world->motion.all.count + 1) ||
        !ARRAY_PUSH(world->motion.all, made)) {
        memory_free(made);
        return NULL;
    }

    made->set = &world->motion;
    made->object = object;
    made->place = world->motion.all.count - 1;
    rig->motion = made;
    const scene_object *owner = object_at(world, object);
    bool is_dressed = !owner->is_dormant && object_model(world, owner)->is_loaded;
    return !is_dressed || motion_dress(world, rig) ? made : NULL;
}

static void drop_track(scene *world, object_motion *motion, uint32_t index)
{
    clip_track *track = &motion->tracks.items[index];
    if (track->source != NO_INDEX)
        library_release_model(world->assets, track->source);
    track_free(track);
    memmove(track, track + 1, (--motion->tracks.count - index) * sizeof *track);
}

const clip_track *motion_track(const object_motion *motion, uint32_t layer)
{
    for (uint32_t i = motion ? motion->tracks.count : 0; i-- > 0;)
        if (motion->tracks.items[i].desc.layer == layer)
            return motion->tracks.items[i].is_stop ? NULL : &motion->tracks.items[i];
    return NULL;
}

static bool is_same_text(const char *first, const char *second)
{
    return first && second ? strcmp(first, second) == 0 : first == second;
}

bool motion_play(scene *world, object_motion *motion, const ql_play_desc *desc, uint32_t source, bool is_stop)
{
    clip_track *newest = (clip_track *)motion_track(motion, desc->layer);
    if (is_stop ? !newest : newest && newest->source == source && is_same_text(newest->desc.clip, desc->clip)) {
        if (newest && (desc->speed != newest->desc.speed || desc->weight != newest->desc.weight ||
                       desc->reverse != newest->desc.reverse)) {
            track_retime(newest, desc, world->time_s);
            motion_stir(motion);
        }
        return true;
    }

    clip_track made;
    if (!ARRAY_RESERVE(motion->tracks, motion->tracks.count + 1) || !track_create(desc, source, world->time_s, &made))
        return false;
    made.is_stop = is_stop;
    if (source != NO_INDEX)
        pool_retain(&world->assets->models, source);

    clip_track *tracks = motion->tracks.items;
    uint32_t end = 0;
    while (end < motion->tracks.count && tracks[end].desc.layer <= desc->layer)
        end++;
    memmove(tracks + end + 1, tracks + end, (motion->tracks.count++ - end) * sizeof made);
    tracks[end] = made;
    if (end >= MOST_FADING_TRACKS && tracks[end - MOST_FADING_TRACKS].desc.layer == desc->layer)
        drop_track(world, motion, end - MOST_FADING_TRACKS);
    motion_stir(motion);
    return true;
}

bool motion_set_morph(object_motion *motion, node_mark mark, uint32_t target, float weight)
{
    motion_stir(motion);
    for (uint32_t i = motion->morphs.count; i-- > 0;) {
        const morph_edit *old = &motion->morphs.items[i];
        if (old->mark.key == mark.key && old->mark.node == mark.node && old->target == target)
            ARRAY_SWAP_REMOVE(motion->morphs, i);
    }
    return isnan(weight) || ARRAY_PUSH(motion->morphs, (morph_edit){mark, target, weight});
}

// The last step's palettes are of the other kind, and so are forgotten.
void motion_keep_volume(object_motion *motion, bool keeps)
{
    motion->keeps_volume = keeps;
    motion_stir(motion);
    for (uint32_t i = 0; motion->model && i < motion->model->deformer_count; i++) {
        motion->deformers[i].has_changed = true;
        motion->deformers[i].first_rows[0] = motion->deformers[i].first_rows[1] = 0;
    }
}

static bool allocate_pose(object_motion *motion, const asset_model *model)
{
    arena *memory = &motion->memory;
    size_t count = model->info.node_count;
    model_pose *poses[] = {&motion->pose, &motion->spares[0], &motion->spares[1]};
    bool has_room = true;
    for (size_t i = 0; i < COUNT_OF(poses); i++) {
        *poses[i] = (model_pose){ARENA_NEW(memory, node_pose, count), ARENA_NEW(memory, float, model->weight_count)};
        has_room &= poses[i]->nodes && poses[i]->weights;
    }
    motion->model_from_nodes = ARENA_NEW(memory, joint_matrix, count);
    motion->are_driven = ARENA_NEW(memory, bool, count);
    motion->have_moved = ARENA_NEW(memory, bool, count);
    motion->deformers = ARENA_NEW(memory, posed_deformer, model->deformer_count);
    if (!has_room || !motion->model_from_nodes || !motion->are_driven || !motion->have_moved || !motion->deformers)
        return false;

    for (uint32_t i = 0; i < model->deformer_count; i++) {
        uint32_t rows = 3 * model->deformers[i].joint_count + divide_up(model->deformers[i].target_count, 4);
        motion->deformers[i] = (posed_deformer){ARENA_NEW(memory, float4, rows), rows, .has_changed = true};
        has_room &= motion->deformers[i].palette != NULL;
    }
    for (size_t i = 0; i < count; i++)
        motion->model_from_nodes[i] = joint_from_affine(&model->nodes[i].model_from_node);
    return has_room;
}

bool motion_dress(scene *world, object_rig *rig)
{
    object_motion *motion = rig->motion;
    const asset_model *model = &object_model(world, object_at(world, motion->object))->asset;
    if (motion->model || model->info.node_count == 0)
        return true;
    if (!rig_open_nodes(world, motion->object) || !allocate_pose(motion, model)) {
        arena_free(&motion->memory);
        return false;
    }

    motion->model = model;
    motion_stir(motion);
    for (uint32_t part = 0; part < model->info.instance_count && rig->instances[part] != NO_INDEX; part++) {
        if (!model->parts[part].deformer)
            continue;

        scene_skin *skin = skin_give(world, rig->instances[part]);
        if (!skin)
            return false;
        skin->owner = motion;
        skin->part = part;
    }
    scene_pose_object(world, motion->object);
    return true;
}

// Its instances are about to be removed.
void motion_strip(scene *world, object_rig *rig)
{
    object_motion *motion = rig->motion;
    for (uint32_t at = object_at(world, motion->object)->first_instance; at != NO_INDEX; at = *next_instance(world, at))
        if (instance_at(world, at)->placement.flags & INSTANCE_SKINNED)
            skin_at(&world->motion, instance_at(world, at)->node_number)->owner = NULL;
    for (uint32_t i = 0; i < motion->tracks.count; i++)
        motion->tracks.items[i].bound_to[1] = motion->tracks.items[i].clip = NULL;
    arena_free(&motion->memory);
    motion->model = NULL;
}

static void free_motion(object_motion *motion)
{
    ARRAY_FREE(motion->tracks);
    ARRAY_FREE(motion->morphs);
    memory_free(motion);
}

void motion_remove(scene *world, object_motion *motion)
{
    while (motion->tracks.count > 0)
        drop_track(world, motion, motion->tracks.count - 1);

    motion_set *set = &world->motion;
    set->all.items[set->all.count - 1]->place = motion->place;
    ARRAY_SWAP_REMOVE(set->all, motion->place);
    if (motion->stirred_number > 0) {
        set->stirred.items[set->stirred.count - 1]->stirred_number = motion->stirred_number;
        ARRAY_SWAP_REMOVE(set->stirred, motion->stirred_number - 1);
    }
    free_motion(motion);
}

// Drops the tracks that later ones have hidden, and binds the rest. Returns whether the object must be posed.
static bool prepare(scene *world, object_motion *motion)
{
    if (!motion->model || (!motion->is_stale && (motion->tracks.count == 0 || motion->time_s == world->time_s)))
        return false;

    for (uint32_t i = motion->tracks.count; i-- > 1;) {
        const clip_track *track = &motion->tracks.items[i];
        if (track[-1].desc.layer == track->desc.layer && track_fade(track, world->time_s) == 1)
            drop_track(world, motion, i - 1);
    }
    for (uint32_t i = motion->tracks.count; i-- > 0;) {
        clip_track *track = &motion->tracks.items[i];
        const asset_model *source =
            track->source == NO_INDEX ? motion->model : &library_model_at(world->assets, track->source)->asset;
        world->lacks_memory |= !track_bind(track, source, motion->model);
        if (track->is_stop && track_fade(track, world->time_s) == 1)
            drop_track(world, motion, i);
    }
    return true;
}

static void post_event(motion_set *set, ql_clip_event event)
{
    set->first_event += set->events.count - set->first_event == MOST_EVENTS;
    if (set->first_event > set->events.count / 2) {
        set->events.count -= set->first_event;
        memmove(set->events.items, set->events.items + set->first_event, set->events.count * sizeof event);
        set->first_event = 0;
    }
    (void)ARRAY_PUSH(set->events, event);
}

// A mark is passed when the clock leaves it, so one at the start is heard, and the end when the clock reaches it.
static void post_events(scene *world, uint32_t object, const clip_track *track, double from_s, double to_s)
{
    double duration_s = track->duration_s;
    ql_clip_event event = {{pool_id(&world->objects, object)}, .layer = track->desc.layer};
    double last = floor(to_s / duration_s);
    for (int back = (int)MIN(last - floor(from_s / duration_s), MOST_EVENT_LOOPS); back >= 0; back--) {
        double start_s = (last - back) * duration_s;
        for (event.mark = 0; event.mark < track->desc.mark_count; event.mark++) {
            float mark_s = track->desc.marks_s[event.mark];
            double at_s = start_s + (track->desc.reverse ? duration_s - mark_s : mark_s);
            if (mark_s <= duration_s && at_s >= from_s && at_s < to_s)
                post_event(&world->motion, event);
        }
        event.mark = QL_CLIP_END;
        if (back > 0)
            post_event(&world->motion, event);
    }
}

// Each track's root motion counts by as much of it as shows.
static void follow_clocks(scene *world, object_motion *motion)
{
    float showing = 1;
    for (uint32_t i = motion->tracks.count; i-- > 0;) {
        clip_track *track = &motion->tracks.items[i];
        bool is_newest = i + 1 == motion->tracks.count || track[1].desc.layer != track->desc.layer;
        double clock_s = track_clock_s(track, world->time_s);
        float fade = track_fade(track, world->time_s);
        showing = is_newest ? 1 : showing;
        if (track->clip && track->duration_s > 0 && clock_s > track->heard_clip_s) {
            if (is_newest)
                post_events(world, motion->object, track, track->heard_clip_s, clock_s);
            motion->travel =
                glms_vec3_muladds(track_travel(track, motion->model, track->heard_clip_s, clock_s),
                                  showing * fade * MIN(or_default(track->desc.weight, 1), 1), motion->travel);
        }
        track->heard_clip_s = clock_s;
        showing *= 1 - fade;
    }
}

static void follow_pose(scene *world, object_motion *motion)
{
    const asset_model *model = motion->model;
    const object_rig *rig = rig_of(world, motion);
    affine placement = object_placement(world, motion->object);
    for (uint32_t i = 0; i < model->info.instance_count && rig->instances[i] != NO_INDEX; i++) {
        const model_part *part = &model->parts[i];
        posed_deformer *deformer = part->deformer ? &motion->deformers[part->deformer - 1] : NULL;
        if (!motion->have_moved[part->node] && !(deformer && deformer->has_changed))
            continue;

        scene_begin_change(world);
        const gpu_instance *row = instance_at(world, rig->instances[i]);
        if (deformer && deformer->has_changed && row->placement.flags & INSTANCE_SKINNED) {
            skin_at(&world->motion, row->node_number)->padding = deformer->padding;
            skin_at(&world->motion, row->node_number)->has_triangles = false;
            deformer->changed_step = world->step;
            world->motion.has_new_palettes = true;
        }
        affine world_from_mesh = part_placement(&placement, rig, part);
        instance_pose(world, rig->instances[i], &world_from_mesh);
        world->bounds_are_loose = true;
    }
    for (posed_deformer *at = motion->deformers; at && at < motion->deformers + model->deformer_count; at++)
        at->has_changed = false;

    if (memchr(motion->have_moved, true, model->info.node_count))
        rig_carry(world, motion->object);
    follow_clocks(world, motion);
    motion->time_s = world->time_s;
    motion->is_stale = false;
}

void scene_pose_object(scene *world, uint32_t object)
{
    const object_rig *rig = object_rig_of(world, object_at(world, object));
    if (rig && rig->motion && prepare(world, rig->motion)) {
        scene_apply_moves(world);
        motion_pose(rig->motion, rig, world->time_s);
        follow_pose(world, rig->motion);
        list_stirred(rig->motion); // The clock may go back to the time that the others have.
    }
}

static void pose_some(void *context, uint32_t job)
{
    const scene *world = context;
    for (uint32_t i = job * OBJECTS_IN_A_JOB; i < MIN((job + 1) * OBJECTS_IN_A_JOB, world->motion.due.count); i++)
        motion_pose(world->motion.due.items[i], rig_of(world, world->motion.due.items[i]), world->time_s);
}

// GCC drops any call to a function that only prefetches.
#define PREFETCHER __attribute__((always_inline)) static inline void

PREFETCHER prefetch_bytes(const void *start, size_t size)
{
    const size_t line_bytes = 64;
    for (size_t offset = 0; start && offset < size + line_bytes - 1; offset += line_bytes)
        __builtin_prefetch((const char *)start + MIN(offset, size - 1));
}

// Each object's parts lie apart, and other threads had them last. Unasked for, they take most of a walk's time.
PREFETCHER prefetch_ahead(object_motion *const *motions, uint32_t place, uint32_t count)
{
    const uint32_t ahead = 4;
    prefetch_bytes(motions[MIN(place + 2 * ahead, count - 1)], sizeof(object_motion));
    const object_motion *soon = motions[MIN(place + ahead, count - 1)];
    prefetch_bytes(soon->tracks.items, sizeof(clip_track));
    if (soon->model) {
        prefetch_bytes(soon->deformers, sizeof(posed_deformer));
        __builtin_prefetch(soon->have_moved);
    }
}

PREFETCHER prefetch_instances(const scene *world, uint32_t place)
{
    const motion_set *set = &world->motion;
    const uint32_t last = set->due.count - 1, most_parts = 8;
    __builtin_prefetch(rig_of(world, set->due.items[MIN(place + 3, last)])->instances);
    const object_motion *next = set->due.items[MIN(place + 1, last)];
    const uint32_t *instances = rig_of(world, next)->instances;
    for (uint32_t i = 0; i < MIN(next->model->info.instance_count, most_parts) && instances[i] != NO_INDEX; i++)
        table_prefetch(&world->instance_table, instances[i]);
}

void scene_pose_all(scene *world, jobs *workers)
{
    motion_set *set = &world->motion;
    bool is_same_time = set->time_s == world->time_s;
    object_motion *const *motions = is_same_time ? set->stirred.items : set->all.items;
    uint32_t count = is_same_time ? set->stirred.count : set->all.count;

    set->time_s = world->time_s;
    set->stirred.count = set->due.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        prefetch_ahead(motions, i, count);
        motions[i]->stirred_number = 0;
        if (prepare(world, motions[i]) && !ARRAY_PUSH(set->due, motions[i]))
            world->lacks_memory = true;
    }
    if (set->due.count == 0)
        return;

    scene_apply_moves(world);
    jobs_for(set->due.count > OBJECTS_IN_A_JOB ? workers : NULL, divide_up(set->due.count, OBJECTS_IN_A_JOB), pose_some,
             world);
    for (uint32_t i = 0; i < set->due.count; i++) {
        prefetch_ahead(set->due.items, i, set->due.count);
        prefetch_instances(world, i);
        follow_pose(world, set->due.items[i]);
    }
}

bool motion_next_event(motion_set *set, ql_clip_event *event)
{
    if (set->first_event == set->events.count)
        return false;
    *event = set->events.items[set->first_event++];
    return true;
}

void motion_set_free(motion_set *set, gpu *device)
{
    ARRAY_FREE(set->all);
    ARRAY_FREE(set->due);
    ARRAY_FREE(set->stirred);
    ARRAY_FREE(set->events);
    ARRAY_FREE(set->rows);
    pool_free(&set->skins);
    gpu_buffer_destroy(device, &set->palettes[0]);
    gpu_buffer_destroy(device, &set->palettes[1]);
    for (ray_detail detail = 0; detail < RAY_DETAILS; detail++)
        gpu_buffer_destroy(device, &set->shapes[detail]);
}
