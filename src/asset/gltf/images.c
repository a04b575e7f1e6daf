// Textures, samplers and images. An image gives one texture for each way in which it is used.
#include "asset/gltf/images.h"

#include "asset/gltf/buffer.h"
#include "asset/gltf/document.h"
#include "asset/gltf/reference.h"

#include <xxhash.h>

enum {
    GL_NEAREST = 9728,
    GL_LINEAR = 9729,
    GL_NEAREST_MIPMAP_NEAREST = 9984,
    GL_LINEAR_MIPMAP_NEAREST = 9985,
    GL_NEAREST_MIPMAP_LINEAR = 9986,
    GL_CLAMP_TO_EDGE = 33071,
    GL_MIRRORED_REPEAT = 33648,

    BYTES_PER_TEXEL = 6, // With mips.
};

static texture_wrap read_wrap(gltf_reader *reader, const json_t *sampler, const char *key)
{
    uint32_t wrap = gltf_whole(reader, sampler, key, 0);
    if (wrap == GL_CLAMP_TO_EDGE)
        return WRAP_CLAMP;
    return wrap == GL_MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
}

static texture_sampler read_sampler(gltf_reader *reader, const json_t *sampler)
{
    uint32_t minify = gltf_whole(reader, sampler, "minFilter", 0);
    texture_sampler result = {
        .magnify_nearest = gltf_whole(reader, sampler, "magFilter", 0) == GL_NEAREST,
        .minify_nearest =
            minify == GL_NEAREST || minify == GL_NEAREST_MIPMAP_NEAREST || minify == GL_NEAREST_MIPMAP_LINEAR,
    };
    result.wrap_u = read_wrap(reader, sampler, "wrapS");
    result.wrap_v = read_wrap(reader, sampler, "wrapT");
    if (minify == GL_NEAREST || minify == GL_LINEAR)
        result.mips = MIPS_NONE;
    if (minify == GL_NEAREST_MIPMAP_NEAREST || minify == GL_LINEAR_MIPMAP_NEAREST)
        result.mips = MIPS_NEAREST;
    return result;
}

// A model can do without a file beside it, or a format that it does not insist on. Damage to itself is an error.
static bool placeholder_will_do(const gltf_image *image)
{
    ql_status status = image->fault->status;
    return status == QL_ERROR_UNSUPPORTED ||
           (image->external_uri && (status == QL_ERROR_FILE || status == QL_ERROR_FORMAT));
}

static void open_image(gltf_reader *reader, const json_t *object, gltf_image *image)
{
    image->fault = GLTF_SCRATCH(reader, ql_error, 1);
    if (!image->fault)
        return;
    for (int kind = 0; kind < TEXTURE_KIND_COUNT; kind++)
        image->textures[kind] = GLTF_NONE;

    const char *uri = gltf_text(reader, object, "uri", NULL);
    image->external_uri = uri && !gltf_is_data_uri(uri) ? uri : NULL;
    if (!uri)
        image->bytes = gltf_view_bytes(reader, gltf_required_index(reader, object, "bufferView", &reader->views));

    decoded_image size = {0};
    if (gltf_ok(reader) && (!uri || gltf_follow(reader, uri, &image->bytes, image->fault)) &&
        !image_measure(image->bytes, &size, image->fault) && image->external_uri)
        fail_within(image->fault, "%.300s", uri);
    if (image->fault->status != QL_OK && !placeholder_will_do(image))
        gltf_fail(reader, image->fault->status, AT(object, NULL), "%s", image->fault->message);
    image->key = (uint32_t)XXH3_64bits(image->bytes.data, image->bytes.size);
    image->texel_count = MAX((uint64_t)size.width * size.height, (uint64_t)PLACEHOLDER_SIZE * PLACEHOLDER_SIZE);
}

static bool opens(gltf_reader *reader, uint32_t source)
{
    if (source == GLTF_NONE)
        return false;

    gltf_image *image = &reader->image_states[source];
    if (!image->fault)
        open_image(reader, gltf_item(&reader->images, source), image);
    return image->fault && image->fault->status == QL_OK;
}

// A WebP comes before its fallback, which may be only a thumbnail. A KTX2 image comes after, as it is mostly Basis.
static uint32_t choose_source(gltf_reader *reader, const json_t *texture)
{
    const char *ktx = "KHR_texture_basisu";
    const json_t *holders[] = {gltf_extension(reader, texture, "EXT_texture_webp"), texture,
                               gltf_extension(reader, texture, ktx)};
    uint32_t first = GLTF_NONE;
    for (size_t i = 0; i < COUNT_OF(holders); i++) {
        uint32_t source = gltf_index(reader, holders[i], "source", &reader->images);
        if (opens(reader, source))
            return source;
        first = first == GLTF_NONE ? source : first;
    }

    const ql_error *fault = first == GLTF_NONE ? NULL : reader->image_states[first].fault;
    if (!fault)
        gltf_warn(reader, AT(texture, NULL), "has no image, and is left out");
    else if (fault->status == QL_ERROR_UNSUPPORTED && holders[2] && gltf_requires(reader, ktx))
        gltf_fail(reader, fault->status, AT(texture, NULL), "has no fallback for %s: %s", ktx, fault->message);
    return first;
}

const gltf_image *gltf_want_texture(gltf_reader *reader, uint32_t texture, ql_texture_kind kind, float alpha_cutoff,
                                    texture_use *use)
{
    const json_t *object = gltf_item(&reader->textures, texture);
    uint32_t source = choose_source(reader, object);
    if (source == GLTF_NONE || !gltf_ok(reader))
        return NULL;

    gltf_image *image = &reader->image_states[source];
    image->is_wanted = true;
    if (image->textures[kind] == GLTF_NONE) {
        gltf_spend(reader, AT(gltf_item(&reader->images, source), NULL), image->texel_count * BYTES_PER_TEXEL);
        image->textures[kind] = reader->model->info.texture_count++;
        if (kind == QL_TEXTURE_CUTOUT)
            image->alpha_cutoff = alpha_cutoff;
    }

    use->present = true;
    use->image_key = image->key;
    use->texture = image->textures[kind];
    use->sampler =
        read_sampler(reader, gltf_item(&reader->samplers, gltf_index(reader, object, "sampler", &reader->samplers)));
    image->is_exact |= use->sampler.magnify_nearest;
    return image;
}

void gltf_report_images(gltf_reader *reader)
{
    for (uint32_t i = 0; i < reader->images.count; i++) {
        const gltf_image *image = &reader->image_states[i];
        if (!image->is_wanted || image->fault->status == QL_OK)
            continue;

        gltf_place place = {gltf_item(&reader->images, i), NULL};
        if (placeholder_will_do(image) && !reader->options.packer)
            gltf_warn(reader, place, "%s; a placeholder is shown", image->fault->message);
        else
            gltf_fail(reader, image->fault->status, place, "%s", image->fault->message);
    }
}
