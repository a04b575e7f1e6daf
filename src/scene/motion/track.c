#include "scene/motion/track.h"

#include <stdlib.h>
#include <string.h>

uint32_t model_find_clip(const asset_model *model, const char *name)
{
    for (uint32_t i = 0; name && i < model->info.clip_count; i++)
        if (strcmp(model->info.clips[i].name, name) == 0)
            return i;

    bool is_number = !name || (name[0] && strspn(name, "0123456789") == strlen(name));
    unsigned long number = name ? strtoul(name, NULL, 10) : 0;
    return is_number && number < model->info.clip_count ? (uint32_t)number : NO_INDEX;
}

bool track_create(const ql_play_desc *desc, uint32_t source, double time_s, clip_track *made)
{
    *made = (clip_track){*desc, .source = source, .start_s = time_s, time_s, desc->start_s, desc->start_s};
    const char **texts[] = {&made->desc.clip, &made->desc.mask, &made->desc.root};
    size_t mark_bytes = desc->mark_count * sizeof(float);
    size_t bytes = mark_bytes + 1;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        bytes += *texts[i] ? strlen(*texts[i]) + 1 : 0;
    char *next = made->copies = memory_allocate(bytes);
    if (!next)
        return false;

    made->desc.marks_s = mark_bytes > 0 ? memcpy(next, desc->marks_s, mark_bytes) : NULL;
    next += mark_bytes;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        size_t size = *texts[i] ? strlen(*texts[i]) + 1 : 0;
        *texts[i] = size > 0 ? memcpy(next, *texts[i], size) : NULL;
        next += size;
    }
    return true;
}

void track_free(clip_track *track)
{
    memory_free(track->copies);
    memory_free(track->nodes);
}

static uint32_t target_of(const clip_channel *channel, const asset_model *source, const asset_model *target)
{
    const char *name = source->info.nodes[channel->node].name;
    uint32_t node = source == target ? channel->node : name[0] ? model_find_node(target, name) : QL_NO_NODE;
    if (node == QL_NO_NODE || channel->path != PATH_WEIGHTS)
        return node;

    uint32_t deformer = target->nodes[node].deformer;
    return deformer && target->deformers[deformer - 1].target_count == channel->width ? node : NO_INDEX;
}

bool track_bind(clip_track *track, const asset_model *source, const asset_model *target)
{
    if (track->bound_to[0] == source->nodes && track->bound_to[1] == target->nodes)
        return true;

    uint32_t index = track->is_stop ? NO_INDEX : model_find_clip(source, track->desc.clip);
    const asset_clip *clip = index == NO_INDEX ? NULL : &source->clips[index];
    memory_free(track->nodes);
    track->clip = NULL;
    track->root_channel = NO_INDEX;
    track->nodes = clip ? memory_allocate(((size_t)clip->channel_count + 1) * sizeof *track->nodes) : NULL;
    if (clip && !track->nodes)
        return false;

    uint32_t mask = track->desc.mask ? model_find_node(target, track->desc.mask) : QL_NO_NODE;
    uint32_t root = track->desc.root ? model_find_node(target, track->desc.root) : QL_NO_NODE;
    for (uint32_t i = 0; clip && i < clip->channel_count; i++) {
        uint32_t node = target_of(&clip->channels[i], source, target);
        bool is_masked =
            node == NO_INDEX || (track->desc.mask && (mask == QL_NO_NODE || !node_is_under(target, mask, node)));
        track->nodes[i] = is_masked ? NO_INDEX : node;
        if (!is_masked && node == root && clip->channels[i].path == PATH_TRANSLATION)
            track->root_channel = i;
    }
    track->clip = clip;
    track->duration_s = clip ? source->info.clips[index].duration_s : 0;
    track->bound_to[0] = source->nodes;
    track->bound_to[1] = target->nodes;
    return true;
}

double track_clock_s(const clip_track *track, double time_s)
{
    double clock_s = track->anchored_clip_s + (time_s - track->anchor_s) * or_default(track->desc.speed, 1);
    return track->desc.once && track->clip ? CLAMP(clock_s, 0, track->duration_s) : clock_s;
}

float track_wrapped_s(const clip_track *track, double clock_s)
{
    double duration_s = track->duration_s;
    double wrapped_s =
        track->desc.once || duration_s == 0 ? clock_s : clock_s - duration_s * floor(clock_s / duration_s);
    return (float)(track->desc.reverse ? duration_s - wrapped_s : wrapped_s);
}

float track_start_for(const clip_track *track, double time_s)
{
    float wrapped_s = track_wrapped_s(track, track_clock_s(track, time_s));
    return track->desc.reverse ? track->duration_s - wrapped_s : wrapped_s;
}

// Turning round keeps the pose.
void track_retime(clip_track *track, const ql_play_desc *desc, double time_s)
{
    if (desc->speed != track->desc.speed || desc->reverse != track->desc.reverse) {
        track->anchored_clip_s = track_clock_s(track, time_s);
        track->anchor_s = time_s;
    }
    if (desc->reverse != track->desc.reverse)
        track->heard_clip_s = track->anchored_clip_s = track->duration_s - track->anchored_clip_s;
    track->desc.speed = desc->speed;
    track->desc.reverse = desc->reverse;
    track->desc.weight = desc->weight;
}

float track_fade(const clip_track *track, double time_s)
{
    return track->desc.fade_s > 0 ? glm_smooth((float)CLAMP((time_s - track->start_s) / track->desc.fade_s, 0, 1)) : 1;
}

static affine parent_placement(const asset_model *model, uint32_t node)
{
    uint32_t parent = model->info.nodes[node].parent;
    return parent == QL_NO_NODE ? affine_identity() : model->nodes[parent].model_from_node;
}

// From the clip's start, in the model's space and in x and z alone.
static float3 root_offset(const clip_track *track, const asset_model *target, float time_s)
{
    float3 places[2];
    for (int i = 0; i < 2; i++)
        channel_sample(&track->clip->channels[track->root_channel], (float)i * time_s, &(key_place){0}, places[i].raw);
    float3 offset = glms_mat3_mulv(parent_placement(target, track->nodes[track->root_channel]).linear,
                                   glms_vec3_sub(places[1], places[0]));
    offset.y = 0;
    return offset;
}

float3 track_travel(const clip_track *track, const asset_model *target, double from_s, double to_s)
{
    if (!track->clip || track->root_channel == NO_INDEX || track->duration_s == 0)
        return GLMS_VEC3_ZERO;

    double loops = track->desc.once ? 0 : floor(to_s / track->duration_s) - floor(from_s / track->duration_s);
    float3 within = glms_vec3_sub(root_offset(track, target, track_wrapped_s(track, to_s)),
                                  root_offset(track, target, track_wrapped_s(track, from_s)));
    return glms_vec3_muladds(root_offset(track, target, track->duration_s),
                             (float)(track->desc.reverse ? -loops : loops), within);
}

static void pin_root(const clip_track *track, const asset_model *target, float time_s, float *position)
{
    affine placement = parent_placement(target, track->nodes[track->root_channel]);
    affine inverse = {0};
    affine_invert(&placement, &inverse);
    glm_vec3_sub(position, glms_mat3_mulv(inverse.linear, root_offset(track, target, time_s)).raw, position);
}

static float4 rotation_at(const float *values)
{
    return (float4){{values[0], values[1], values[2], values[3]}};
}

// Turns a sample into what the pose would be with its change from the clip's start added.
static void add_change(const clip_channel *channel, const float *posed, float *values)
{
    float first[MOST_MORPH_TARGETS];
    channel_sample(channel, 0, &(key_place){0}, first);
    if (channel->path == PATH_ROTATION) {
        versor change;
        glm_quat_conjugate(first, first);
        glm_quat_mul(first, values, change);
        glm_quat_mul(rotation_at(posed).raw, change, values);
        return;
    }
    for (uint32_t i = 0; i < channel->width; i++)
        values[i] = channel->path == PATH_SCALE && first[i] != 0 ? posed[i] * values[i] / first[i]
                                                                 : posed[i] + values[i] - first[i];
}

static float *values_in(model_pose pose, const asset_model *model, uint32_t node, channel_path path)
{
    if (path == PATH_WEIGHTS)
        return pose.weights + model->deformers[model->nodes[node].deformer - 1].first_weight;
    node_pose *own = &pose.nodes[node];
    return path == PATH_TRANSLATION ? own->position.raw : path == PATH_ROTATION ? own->rotation.raw : own->scale.raw;
}

void track_apply(const clip_track *track, const asset_model *target, double time_s, model_pose pose, bool *are_driven)
{
    float weight = MIN(or_default(track->desc.weight, 1), 1);
    float clip_s = track_wrapped_s(track, track_clock_s(track, time_s));
    bool replaces = weight == 1 && !track->desc.additive;
    key_place place = {0};
    for (uint32_t i = 0; track->clip && weight > 0 && i < track->clip->channel_count; i++) {
        const clip_channel *channel = &track->clip->channels[i];
        if (track->nodes[i] == NO_INDEX)
            continue;

        float *posed = values_in(pose, target, track->nodes[i], channel->path);
        float sampled[MOST_MORPH_TARGETS];
        float *values = replaces ? posed : sampled;
        are_driven[track->nodes[i]] |= channel->path != PATH_WEIGHTS;
        channel_sample(channel, clip_s, &place, values);
        if (i == track->root_channel)
            pin_root(track, target, clip_s, values);
        if (track->desc.additive)
            add_change(channel, posed, values);

        if (!replaces && channel->path == PATH_ROTATION)
            pose.nodes[track->nodes[i]].rotation = rotation_blend(rotation_at(posed), rotation_at(values), weight);
        for (uint32_t k = 0; !replaces && channel->path != PATH_ROTATION && k < channel->width; k++)
            posed[k] += weight * (values[k] - posed[k]);
    }
}
