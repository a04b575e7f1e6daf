// Decodes one of the file's images, once, and builds a texture for each way in which it is used.
#include "asset/gltf/images.h"

#include "asset/texture_import.h"

#include <string.h>

enum {
    PLACEHOLDER_SQUARE = 8
};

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

    texture_source source = {PLACEHOLDER_SIZE, PLACEHOLDER_SIZE, (const uint8_t *)pixels, kind, .alpha_cutoff = 0.5f};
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

static bool cuts_holes(const gltf_image *image)
{
    return image->alpha.least < image->alpha.most;
}

// NULL if the image is not used in this way.
static asset_texture *texture_of(const gltf_image *image, ql_texture_kind kind)
{
    return image->textures[kind] == GLTF_NONE ? NULL : &image->reader->model->textures[image->textures[kind]];
}

static uint32_t count_uses(const gltf_image *image)
{
    uint32_t count = 0;
    for (ql_texture_kind kind = 0; kind <= QL_TEXTURE_DATA; kind++)
        count += texture_of(image, kind) != NULL;
    return count;
}

// All but the pixels and their size.
static texture_source describe_use(const gltf_image *image, ql_texture_kind kind)
{
    return (texture_source){.kind = kind,
                            .alpha_cutoff = image->alpha_cutoff,
                            .compresses = image->reader->tools->compresses_textures && !image->is_exact};
}

static bool identify(void *subject, cache_key *key)
{
    const gltf_image *image = subject;
    if (image->fault->status != QL_OK)
        return false;

    *key = cache_key_add(*key, image->bytes.data, image->bytes.size);
    for (ql_texture_kind kind = 0; kind <= QL_TEXTURE_DATA; kind++) {
        texture_source use = describe_use(image, kind);
        if (texture_of(image, kind))
            texture_identify_use(&use, key);
    }
    return true;
}

static bool build(void *subject, const importer *tools, progress *meter)
{
    gltf_image *image = subject;
    decoded_image decoded = {0};
    if (image->fault->status == QL_OK && !image_decode(image->bytes, &decoded, image->fault) && image->external_uri)
        fail_within(image->fault, "%.300s", image->external_uri);

    bool cut_out = decoded.pixels && texture_of(image, QL_TEXTURE_CUTOUT);
    image->alpha = cut_out ? measure_alpha(&decoded) : (alpha_range){1, 1};
    if (cuts_holes(image)) {
        image->swatch = swatch_create(decoded.pixels, decoded.width, decoded.height);
        if (!image->swatch)
            fail_memory(image->fault);
    }
    for (ql_texture_kind kind = 0; kind <= QL_TEXTURE_DATA; kind++) {
        asset_texture *texture = texture_of(image, kind);
        if (!texture)
            continue;

        texture_source source = describe_use(image, kind);
        source.width = decoded.width;
        source.height = decoded.height;
        source.pixels = decoded.pixels;
        source.meter = meter;
        source.meter_share = 1.0 / count_uses(image);

        // An image with one alpha throughout has no holes to keep, and if it is all clear its colours are still wanted.
        if (kind == QL_TEXTURE_CUTOUT && !cuts_holes(image))
            source.kind = QL_TEXTURE_COLOR;

        if (decoded.pixels)
            texture_build(&source, tools->pool, texture, image->fault);
        else
            build_placeholder(kind, texture, image->fault);
    }
    memory_free(decoded.pixels);
    return image->fault->status == QL_OK;
}

static void pass(cache_stream *stream, void *subject)
{
    gltf_image *image = subject;
    cache_pass(stream, &image->alpha, sizeof image->alpha);
    if (cuts_holes(image))
        image->swatch = cache_pass_array(stream, image->swatch, sizeof *image->swatch);
    for (ql_texture_kind kind = 0; kind <= QL_TEXTURE_DATA; kind++)
        if (texture_of(image, kind))
            texture_pass(stream, texture_of(image, kind));
}

static void discard(void *subject)
{
    gltf_image *image = subject;
    memory_free(image->swatch);
    image->swatch = NULL;
    for (ql_texture_kind kind = 0; kind <= QL_TEXTURE_DATA; kind++)
        if (texture_of(image, kind))
            texture_free(texture_of(image, kind));
}

import_item gltf_image_item(const gltf_reader *reader, uint32_t index)
{
    static const import_recipe recipe = {identify, build, pass, discard};
    gltf_image *image = &reader->image_states[index];
    image->reader = reader;
    bool compresses = describe_use(image, QL_TEXTURE_COLOR).compresses;
    return (import_item){&recipe, image,
                         .cost_us = count_uses(image) * texture_cost_us(image->texel_count, compresses)};
}
