// Textures, samplers and images. Each image is decoded once, and gives one texture for each way in which it is used.
#include "asset/gltf/images.h"

#include "asset/gltf/buffer.h"
#include "asset/gltf/document.h"
#include "asset/gltf/reference.h"

#include <string.h>

enum {
    GL_NEAREST = 9728,
    GL_LINEAR = 9729,
    GL_NEAREST_MIPMAP_NEAREST = 9984,
    GL_LINEAR_MIPMAP_NEAREST = 9985,
    GL_NEAREST_MIPMAP_LINEAR = 9986,
    GL_CLAMP_TO_EDGE = 33071,
    GL_MIRRORED_REPEAT = 33648,

    BYTES_PER_TEXEL = 6, // With mips.
    PLACEHOLDER_SIZE = 64,
    PLACEHOLDER_SQUARE = 8,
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
           (image->external && (status == QL_ERROR_FILE || status == QL_ERROR_FORMAT));
}

static void open_image(gltf_reader *reader, const json_t *object, gltf_image *image)
{
    image->fault = GLTF_SCRATCH(reader, ql_error, 1);
    if (!image->fault)
        return;
    for (int kind = 0; kind < TEXTURE_KIND_COUNT; kind++)
        image->textures[kind] = GLTF_NONE;

    const char *uri = gltf_text(reader, object, "uri", NULL);
    image->external = uri && !gltf_is_data_uri(uri);
    if (!uri)
        image->bytes = gltf_view_bytes(reader, gltf_required_index(reader, object, "bufferView", &reader->views));

    decoded_image size = {0};
    if (gltf_ok(reader) && (!uri || gltf_follow(reader, uri, &image->bytes, image->fault)) &&
        !image_measure(image->bytes, &size, image->fault) && image->external)
        fail_within(image->fault, "%.300s", uri);
    if (image->fault->status != QL_OK && !placeholder_will_do(image))
        gltf_fail(reader, image->fault->status, AT(object, NULL), "%s", image->fault->message);
    image->texel_count = MAX((uint64_t)size.width * size.height, (uint64_t)PLACEHOLDER_SIZE * PLACEHOLDER_SIZE);
}

static void report_no_source(gltf_reader *reader, const json_t *texture)
{
    static const char *const extensions[] = {"EXT_texture_webp", "KHR_texture_basisu"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (gltf_extension(reader, texture, extensions[i]) && gltf_requires(reader, extensions[i]))
            gltf_fail(reader, QL_ERROR_UNSUPPORTED, AT(texture, NULL),
                      "needs %s, which is not supported; export the model with PNG or JPEG images", extensions[i]);
    gltf_warn(reader, AT(texture, NULL), "has no PNG or JPEG image, and is left out");
}

const gltf_image *gltf_want_texture(gltf_reader *reader, uint32_t texture, ql_texture_kind kind, float alpha_cutoff,
                                    texture_use *use)
{
    const json_t *object = gltf_item(&reader->textures, texture);
    uint32_t source = gltf_index(reader, object, "source", &reader->images);
    if (source == GLTF_NONE) {
        report_no_source(reader, object);
        return NULL;
    }

    gltf_image *image = &reader->image_states[source];
    if (!image->fault)
        open_image(reader, gltf_item(&reader->images, source), image);
    if (!gltf_ok(reader))
        return NULL;

    if (image->textures[kind] == GLTF_NONE) {
        gltf_spend(reader, AT(gltf_item(&reader->images, source), NULL), image->texel_count * BYTES_PER_TEXEL);
        image->textures[kind] = reader->model->info.texture_count++;
        if (kind == QL_TEXTURE_CUTOUT)
            image->alpha_cutoff = alpha_cutoff;
    }

    use->present = true;
    use->texture = image->textures[kind];
    use->sampler =
        read_sampler(reader, gltf_item(&reader->samplers, gltf_index(reader, object, "sampler", &reader->samplers)));
    return image;
}

// Magenta checks for a colour, which nobody takes for the real thing; and no effect for the rest.
static bool build_placeholder(ql_texture_kind kind, asset_texture *texture, ql_error *error)
{
    static const uint8_t colors[TEXTURE_KIND_COUNT][2][4] = {
        [QL_TEXTURE_COLOR] = {{255, 0, 255, 255}, {96, 0, 96, 255}},
        [QL_TEXTURE_CUTOUT] = {{255, 0, 255, 255}, {96, 0, 96, 255}},
        [QL_TEXTURE_NORMAL] = {{128, 128, 255, 255}, {128, 128, 255, 255}},
        [QL_TEXTURE_DATA] = {{255, 255, 255, 255}, {255, 255, 255, 255}},
    };
    uint8_t pixels[PLACEHOLDER_SIZE][PLACEHOLDER_SIZE][4];
    for (int y = 0; y < PLACEHOLDER_SIZE; y++)
        for (int x = 0; x < PLACEHOLDER_SIZE; x++)
            memcpy(pixels[y][x], colors[kind][(x / PLACEHOLDER_SQUARE + y / PLACEHOLDER_SQUARE) % 2], 4);

    texture_source source = {PLACEHOLDER_SIZE, PLACEHOLDER_SIZE, (const uint8_t *)pixels, kind, 0.5f};
    return texture_build(&source, NULL, texture, error);
}

static alpha_range measure_alpha(const decoded_image *decoded)
{
    uint8_t least = 255;
    uint8_t most = 0;
    for (size_t i = 0; i < (size_t)decoded->width * decoded->height; i++) {
        least = MIN(least, decoded->pixels[4 * i + 3]);
        most = MAX(most, decoded->pixels[4 * i + 3]);
    }
    return (alpha_range){(float)least / 255, (float)most / 255};
}

void gltf_build_image(void *context, uint32_t index)
{
    const gltf_reader *reader = context;
    gltf_image *image = &reader->image_states[index];
    if (!image->fault)
        return;

    decoded_image decoded = {0};
    if (image->fault->status == QL_OK && !image_decode(image->bytes, &decoded, image->fault) && image->external)
        fail_within(image->fault, "%.300s",
                    json_string_value(json_object_get(gltf_item(&reader->images, index), "uri")));

    bool cut_out = decoded.pixels && image->textures[QL_TEXTURE_CUTOUT] != GLTF_NONE;
    image->alpha = cut_out ? measure_alpha(&decoded) : (alpha_range){1, 1};
    for (ql_texture_kind kind = 0; kind <= QL_TEXTURE_DATA; kind++) {
        if (image->textures[kind] == GLTF_NONE)
            continue;

        // An image with one alpha throughout has no holes to keep, and if it is all clear its colours are still wanted.
        texture_source source = {decoded.width, decoded.height, decoded.pixels, kind, image->alpha_cutoff};
        if (kind == QL_TEXTURE_CUTOUT && image->alpha.least == image->alpha.most)
            source.kind = QL_TEXTURE_COLOR;

        asset_texture *texture = &reader->model->textures[image->textures[kind]];
        if (decoded.pixels)
            texture_build(&source, reader->pool, texture, image->fault);
        else
            build_placeholder(kind, texture, image->fault);
    }
    free(decoded.pixels);
}

void gltf_report_images(gltf_reader *reader)
{
    for (uint32_t i = 0; i < reader->images.count; i++) {
        const gltf_image *image = &reader->image_states[i];
        if (!image->fault || image->fault->status == QL_OK)
            continue;

        gltf_place place = {gltf_item(&reader->images, i), NULL};
        if (placeholder_will_do(image))
            gltf_warn(reader, place, "%s; a placeholder is shown", image->fault->message);
        else
            gltf_fail(reader, image->fault->status, place, "%s", image->fault->message);
    }
}
