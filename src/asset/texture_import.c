// Textures in the cache.
#include "asset/texture_import.h"

#include "asset/mips.h"
#include "asset/texture_blocks.h"

typedef struct lone_texture {
    texture_source source;
    asset_texture *texture;
    ql_error fault;
} lone_texture;

uint64_t texture_cost_us(uint64_t texel_count, bool compresses)
{
    return 50 + texel_count / (compresses && texel_count >= LEAST_COMPRESSED_TEXELS ? 10 : 40);
}

void texture_identify_use(const texture_source *source, cache_key *key)
{
    const float numbers[] = {(float)source->width, (float)source->height, (float)source->kind, source->alpha_cutoff,
                             source->compresses};
    *key = cache_key_add(*key, numbers, sizeof numbers);
}

void texture_pass(cache_stream *stream, asset_texture *texture)
{
    asset_texture stored = *texture;
    stored.data = NULL;
    cache_pass(stream, &stored, sizeof stored);
    stored.data = cache_pass_array(stream, texture->data, stored.size);
    *texture = stored;
}

// Plain mips are made about as fast as they could be read back.
static bool identify_lone(void *subject, cache_key *key)
{
    const texture_source *source = &((lone_texture *)subject)->source;
    size_t texel_count = (size_t)source->width * source->height;
    if (!source->compresses || texel_count < LEAST_COMPRESSED_TEXELS)
        return false;

    texture_identify_use(source, key);
    *key = cache_key_add(*key, source->pixels, 4 * texel_count);
    return true;
}

static bool build_lone(void *subject, const importer *tools, progress *meter)
{
    lone_texture *lone = subject;
    lone->source.meter = meter;
    lone->source.meter_share = 1;
    return texture_build(&lone->source, tools->pool, lone->texture, &lone->fault);
}

static void pass_lone(cache_stream *stream, void *subject)
{
    texture_pass(stream, ((lone_texture *)subject)->texture);
}

static void discard_lone(void *subject)
{
    texture_free(((lone_texture *)subject)->texture);
}

bool texture_import(const texture_source *source, const importer *tools, asset_texture *texture, ql_error *error)
{
    static const import_recipe recipe = {identify_lone, build_lone, pass_lone, discard_lone};
    *texture = (asset_texture){0};
    if (!texture_check_size(source->width, source->height, error))
        return false;

    lone_texture lone = {.source = *source, .texture = texture};
    import_item item = {&recipe, &lone,
                        .cost_us = texture_cost_us((uint64_t)source->width * source->height, source->compresses)};
    return import_run(tools, "texture", &item, 1) ? error_forward(&lone.fault, error) : fail_memory(error);
}
