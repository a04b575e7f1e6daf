// qianli/animation.h
#include "api/checks.h"
#include "base/spelling.h"

static const char *fault_of(const ql_play_desc *desc)
{
    if (desc->layer >= QL_ANIMATION_LAYERS)
        return "there are 16 layers, from 0";
    if (desc->mark_count > QL_MOST_CLIP_MARKS || (desc->mark_count > 0 && !desc->marks_s))
        return "`marks_s` is NULL, or has over 64";
    bool is_finite = isfinite(desc->fade_s + desc->speed + desc->start_s + desc->weight) &&
                     are_finite(desc->marks_s, desc->mark_count * sizeof(float));
    return is_finite ? NULL : "a number is NaN or infinite";
}

// A model that is still loading has no nodes, and takes any name.
static bool check_names(ql_world *world, const ql_play_desc *desc, const asset_model *source, const asset_model *target)
{
    ql_error error = {0};
    if (source->info.node_count > 0 && model_find_clip(source, desc->clip) == NO_INDEX) {
        word_search search = {.typed = desc->clip ? desc->clip : ""};
        for (uint32_t i = 0; i < source->info.clip_count; i++)
            word_try(&search, source->info.clips[i].name);
        if (source->info.clip_count == 0)
            fail(&error, QL_ERROR_ARGUMENT, "ql_object_play: the model has no animations");
        else
            fail(&error, QL_ERROR_ARGUMENT,
                 "ql_object_play: the model has no clip \"%.200s\"; the nearest of its %u is \"%.200s\"", search.typed,
                 source->info.clip_count, search.nearest);
    }

    const char *nodes[] = {desc->mask, desc->root};
    for (size_t i = 0; i < COUNT_OF(nodes) && error.status == QL_OK; i++)
        if (nodes[i] && target->info.node_count > 0 && model_find_node(target, nodes[i]) == QL_NO_NODE)
            fail(&error, QL_ERROR_ARGUMENT, "ql_object_play: the object has no node named \"%.200s\"", nodes[i]);
    if (error.status != QL_OK)
        keep_fault(world->renderer, &error);
    return error.status == QL_OK;
}

// NULL if the object has none.
static object_motion *find_motion(ql_world *world, ql_object object, const char *function)
{
    uint32_t index;
    const object_rig *rig = find_placed(world, object, &index, function)
                                ? object_rig_of(&world->contents, object_at(&world->contents, index))
                                : NULL;
    return rig ? rig->motion : NULL;
}

void ql_object_play(ql_world *world, ql_object object, const ql_play_desc *desc)
{
    uint32_t index;
    desc = desc ? desc : &(ql_play_desc){0};
    const asset_model *model = find_placed(world, object, &index, __func__);
    if (!model || !REQUIRE(world->renderer, !fault_of(desc), fault_of(desc)))
        return;

    library *assets = &world->renderer->assets;
    uint32_t source = desc->model.id ? FIND(world->renderer, &assets->models, desc->model, "model") : NO_INDEX;
    if ((desc->model.id && source == NO_INDEX) ||
        !check_names(world, desc, source == NO_INDEX ? model : &library_model_at(assets, source)->asset, model))
        return;

    // A streamed model that nothing places is never read.
    if (source != NO_INDEX && library_model_at(assets, source)->is_streamed)
        ql_model_wait(world->renderer, desc->model, NULL);
    object_motion *motion = motion_of(&world->contents, index);
    (void)REQUIRE_MEMORY(world->renderer, motion && motion_play(&world->contents, motion, desc, source, false));
}

void ql_object_stop(ql_world *world, ql_object object, uint32_t layer, float fade_s)
{
    const ql_play_desc desc = {.layer = layer, .fade_s = fade_s};
    object_motion *motion = find_motion(world, object, __func__);
    if (motion && REQUIRE(world->renderer, !fault_of(&desc), fault_of(&desc)))
        (void)REQUIRE_MEMORY(world->renderer, motion_play(&world->contents, motion, &desc, NO_INDEX, true));
}

float ql_object_clip_time(ql_world *world, ql_object object, uint32_t layer)
{
    const object_motion *motion = find_motion(world, object, __func__);
    if (motion)
        scene_pose_object(&world->contents, motion->object);
    const clip_track *track = motion_track(motion, layer);
    return track ? track_wrapped_s(track, track_clock_s(track, world->contents.time_s)) : -1;
}

ql_vec3 ql_object_take_root_motion(ql_world *world, ql_object object)
{
    object_motion *motion = find_motion(world, object, __func__);
    if (!motion)
        return (ql_vec3){0};

    pose_with_carriers(&world->contents, motion->object);
    float3 travel = glms_mat3_mulv(object_placement(&world->contents, motion->object).linear, motion->travel);
    motion->travel = GLMS_VEC3_ZERO;
    return (ql_vec3){travel.x, travel.y, travel.z};
}

void ql_object_set_morph(ql_world *world, ql_object object, uint32_t node, uint32_t target, float weight)
{
    uint32_t index = find_with_node(world, object, node, __func__);
    if (index == NO_INDEX)
        return;

    const asset_model *model = &object_model(&world->contents, object_at(&world->contents, index))->asset;
    uint32_t deformer = model->nodes[node].deformer;
    if (!REQUIRE(world->renderer, deformer && target < model->deformers[deformer - 1].target_count,
                 "the node's mesh has no such morph target") ||
        !REQUIRE(world->renderer, !isinf(weight), "the weight is infinite"))
        return;

    object_motion *motion = motion_of(&world->contents, index);
    (void)REQUIRE_MEMORY(world->renderer,
                         motion && motion_set_morph(motion, model_mark_node(model, node), target, weight));
}

void ql_object_keep_volume(ql_world *world, ql_object object, bool keeps)
{
    uint32_t index;
    if (!find_placed(world, object, &index, __func__))
        return;

    object_motion *motion = motion_of(&world->contents, index);
    if (REQUIRE_MEMORY(world->renderer, motion) && motion->keeps_volume != keeps)
        motion_keep_volume(motion, keeps);
}

bool ql_world_next_clip_event(ql_world *world, ql_clip_event *event)
{
    return world && REQUIRE(world->renderer, event, "`event` is NULL") &&
           motion_next_event(&world->contents.motion, event);
}
