// Reads animations.
#include "asset/gltf/accessor.h"
#include "asset/gltf/labels.h"
#include "asset/gltf/motion.h"
#include "asset/nodes.h"

#include <string.h>

// `decoded` has an entry for each accessor, so that none is kept twice. NULL after an error.
static float *decode(gltf_reader *reader, const gltf_accessor *accessor, float **decoded)
{
    const float largest = 1e15f;
    float **kept = &decoded[accessor - reader->accessor_forms];
    size_t count = (size_t)accessor->count * accessor->width;
    if (*kept || !gltf_spend(reader, AT(accessor->object, "count"), count * sizeof(float)))
        return *kept;

    *kept = gltf_allocate(reader, &reader->model->memory, count, sizeof(float));
    for (uint32_t i = 0; *kept && i < accessor->count; i++)
        gltf_read_floats(accessor, i, *kept + (size_t)i * accessor->width);
    for (size_t i = 0; *kept && i < count && gltf_ok(reader); i++)
        if (!(fabsf((*kept)[i]) <= largest))
            GLTF_MALFORMED(reader, AT(accessor->object, NULL), "element %zu is not finite, or is past 1e15",
                           i / accessor->width);
    return gltf_ok(reader) ? *kept : NULL;
}

// The count, if it is not among them.
static uint32_t find_word(const char *word, const char *const *words, uint32_t count)
{
    uint32_t place = 0;
    while (place < count && strcmp(word, words[place]) != 0)
        place++;
    return place;
}

static bool read_keys(gltf_reader *reader, const json_t *sampler, float **decoded, clip_channel *channel)
{
    static const char *const curves[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    channel->curve = find_word(gltf_text(reader, sampler, "interpolation", curves[0]), curves, COUNT_OF(curves));
    if (channel->curve == COUNT_OF(curves))
        return GLTF_MALFORMED(reader, AT(sampler, "interpolation"), "must be LINEAR, STEP or CUBICSPLINE");

    uint32_t width = channel->path == PATH_WEIGHTS ? 1 : channel->width;
    gltf_require(reader, sampler, "input");
    gltf_require(reader, sampler, "output");
    const gltf_accessor *input = gltf_find_accessor(reader, AT(sampler, "input"), 1, 1);
    const gltf_accessor *output = gltf_find_accessor(reader, AT(sampler, "output"), width, width);
    if (!input || !output || input->count == 0)
        return false;

    uint64_t needed = (uint64_t)input->count * (channel->curve == CURVE_CUBIC ? 3 : 1) * (channel->width / width);
    if (output->count < needed)
        return GLTF_MALFORMED(reader, AT(sampler, "output"), "has %u elements, but its keys need %llu", output->count,
                              (unsigned long long)needed);

    bool is_checked = decoded[input - reader->accessor_forms] != NULL;
    channel->key_count = input->count;
    channel->times_s = decode(reader, input, decoded);
    channel->values = decode(reader, output, decoded);
    for (uint32_t i = 1; !is_checked && channel->times_s && i < input->count; i++)
        if (channel->times_s[i] < channel->times_s[i - 1])
            return GLTF_MALFORMED(reader, AT(sampler, "input"), "key %u is earlier than the one before it", i);
    return channel->times_s && channel->values;
}

// False if it moves nothing in the scene.
static bool read_channel(gltf_reader *reader, const json_t *object, const gltf_list *samplers, float **decoded,
                         clip_channel *channel)
{
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    const asset_model *model = reader->model;
    gltf_require(reader, object, "target");
    const json_t *target = gltf_object(reader, object, "target");
    const json_t *sampler = gltf_item(samplers, gltf_required_index(reader, object, "sampler", samplers));
    channel->node = gltf_index(reader, target, "node", &reader->nodes);
    channel->path = find_word(gltf_text(reader, target, "path", ""), paths, COUNT_OF(paths));
    if (channel->path == COUNT_OF(paths))
        gltf_warn(reader, AT(target, "path"),
                  "is not translation, rotation, scale or weights, so the channel is left out");
    if (channel->path == COUNT_OF(paths) || !sampler || !model_has_node(model, channel->node))
        return false;

    uint32_t deformer = model->nodes[channel->node].deformer;
    channel->width = channel->path == PATH_ROTATION ? 4 : 3;
    if (channel->path == PATH_WEIGHTS)
        channel->width = deformer ? model->deformers[deformer - 1].target_count : 0;
    return channel->width > 0 && read_keys(reader, sampler, decoded, channel);
}

static void read_rest_poses(gltf_reader *reader)
{
    asset_model *model = reader->model;
    model->rest_poses = gltf_allocate(reader, &model->memory, reader->nodes.count, sizeof(node_pose));
    for (uint32_t i = 0; model->rest_poses && i < reader->nodes.count; i++) {
        ql_transform rest = model->info.nodes[i].transform;
        model->rest_poses[i] = (node_pose){
            point_offset(rest.position, (ql_point){0}),
            glms_vec4_normalize((float4){{rest.rotation.x, rest.rotation.y, rest.rotation.z, rest.rotation.w}}),
            float3_from(rest.scale)};
    }
}

void gltf_read_clips(gltf_reader *reader)
{
    asset_model *model = reader->model;
    uint32_t count = reader->animations.count;
    read_rest_poses(reader);
    ql_model_clip *described = gltf_allocate(reader, &model->memory, count, sizeof *described);
    model->clips = gltf_allocate(reader, &model->memory, count, sizeof *model->clips);
    float **decoded = count > 0 ? GLTF_SCRATCH(reader, float *, reader->accessors.count) : NULL;
    model->info.clips = described;
    for (uint32_t i = 0; described && model->clips && decoded && i < count; i++) {
        const json_t *animation = gltf_item(&reader->animations, i);
        gltf_list listed = gltf_read_list(reader, animation, "channels");
        gltf_list samplers = gltf_read_list(reader, animation, "samplers");
        clip_channel *channels = gltf_allocate(reader, &model->memory, listed.count, sizeof *channels);
        model->clips[i].channels = channels;
        described[model->info.clip_count++].name = gltf_keep_name(reader, animation);
        for (uint32_t k = 0; channels && k < listed.count && gltf_ok(reader); k++) {
            clip_channel *channel = &channels[model->clips[i].channel_count];
            if (read_channel(reader, gltf_item(&listed, k), &samplers, decoded, channel)) {
                described[i].duration_s = fmaxf(described[i].duration_s, channel->times_s[channel->key_count - 1]);
                model->clips[i].channel_count++;
            }
        }
    }
}
