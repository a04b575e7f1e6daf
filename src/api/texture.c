// qianli/material.h: textures.
#include "api/checks.h"
#include "asset/image.h"
#include "asset/mips.h"
#include "asset/texture_import.h"
#include "frame/edits.h"

#include <xxhash.h>

static library_texture *texture_at(ql_renderer *renderer, uint32_t index)
{
    return pool_at(&renderer->assets.textures, index);
}

static gpu_bitmap *make_fixed(ql_renderer *renderer, const ql_texture_desc *desc, ql_error *error)
{
    importer tools = renderer->imports;
    tools.store = desc->no_cache ? NULL : tools.store;
    bool is_blended = desc->kind == QL_TEXTURE_BLENDED;
    texture_source source = {
        desc->width,           desc->height,
        desc->pixels,          is_blended ? QL_TEXTURE_CUTOUT : desc->kind,
        is_blended ? 0 : 0.5f, .compresses = tools.compresses_textures && !desc->exact && !desc->nearest};
    asset_texture built;
    if (!texture_import(&source, &tools, &built, error))
        return NULL;

    gpu_bitmap *bitmap = bitmap_from_texture(renderer->device, &built, error);
    texture_free(&built);
    return bitmap;
}

// It writes into `old`, if that is of the right form.
static gpu_bitmap *make_dynamic(gpu *device, const ql_texture_desc *desc, gpu_bitmap *old, ql_error *error)
{
    bool is_linear = desc->kind == QL_TEXTURE_NORMAL || desc->kind == QL_TEXTURE_DATA;
    asset_texture blank = {is_linear ? TEXTURE_RGBA8_LINEAR : TEXTURE_RGBA8_SRGB, desc->width, desc->height,
                           .mip_count = mip_count_of(desc->width, desc->height)};
    gpu_bitmap_desc form = texture_bitmap_desc(&blank);
    gpu_bitmap *bitmap = old && gpu_bitmap_fits(old, &form) ? old : bitmap_from_texture(device, &blank, error);
    if (!bitmap || gpu_texture_write(device, bitmap, (uint2){0}, (uint2){desc->width, desc->height}, desc->pixels))
        return bitmap;

    gpu_check(device, error);
    gpu_bitmap_destroy(device, bitmap == old ? NULL : bitmap);
    return NULL;
}

// After a failure the texture is as it was.
static bool fill(ql_renderer *renderer, uint32_t index, const ql_texture_desc *desc, ql_error *error)
{
    if ((uint32_t)desc->kind > QL_TEXTURE_BLENDED)
        return fail(error, QL_ERROR_ARGUMENT, "%d is not a ql_texture_kind", desc->kind);
    if (!texture_check_size(desc->width, desc->height, error))
        return false;

    bool is_cutout = desc->kind == QL_TEXTURE_CUTOUT;
    texture_swatch *swatch = is_cutout ? swatch_create(desc->pixels, desc->width, desc->height) : NULL;
    if (is_cutout && !swatch)
        return fail_memory(error);

    library_texture *texture = texture_at(renderer, index);
    gpu_bitmap *bitmap = desc->dynamic
                             ? make_dynamic(renderer->device, desc, texture->is_dynamic ? texture->bitmap : NULL, error)
                             : make_fixed(renderer, desc, error);
    memory_free(bitmap ? texture->swatch : swatch);
    if (!bitmap)
        return false;

    if (bitmap != texture->bitmap)
        library_set_bitmap(&renderer->assets, index, bitmap);
    texture_wrap wrap = desc->clamp ? WRAP_CLAMP : WRAP_REPEAT;
    texture->sampler = (texture_sampler){wrap, wrap, .magnify_nearest = desc->nearest};
    texture->swatch = swatch;
    texture->image_key =
        desc->dynamic ? 0 : (uint32_t)XXH3_64bits(desc->pixels, (size_t)4 * desc->width * desc->height);
    memory_free(texture->origin);
    texture->origin = NULL;
    texture->is_dynamic = desc->dynamic;
    return true;
}

static ql_texture create(ql_renderer *renderer, const ql_texture_desc *desc, const char *name, ql_error *error)
{
    library *assets = &renderer->assets;
    uint32_t index = pool_add_with_row(&assets->textures, &assets->texture_table, error);
    if (index == NO_INDEX)
        return (ql_texture){0};
    if (!fill(renderer, index, desc, error)) {
        library_release_texture(assets, index);
        return (ql_texture){fail_within(error, "%s", name)};
    }

    texture_at(renderer, index)->is_hosts = true;
    return (ql_texture){pool_id(&assets->textures, index)};
}

ql_texture ql_texture_create(ql_renderer *renderer, const ql_texture_desc *desc, ql_error *error)
{
    if (!NEED(renderer, error) || !NEED(desc, error) || !NEED(desc->pixels, error))
        return (ql_texture){0};
    return create(renderer, desc, __func__, error);
}

// For want of memory it has none, and so cannot be saved.
static void note_origin(ql_renderer *renderer, ql_texture texture, const char *path, ql_texture_desc desc)
{
    char settled[PATH_BYTES];
    path_settle(&renderer->imports.files, path, settled);
    texture_origin *origin = desc.dynamic ? NULL : memory_zeroed(1, sizeof *origin + strlen(settled) + 1);
    if (origin) {
        origin->desc = desc;
        memcpy(origin->path, settled, strlen(settled) + 1);
    }
    texture_at(renderer, pool_find(&renderer->assets.textures, texture.id))->origin = origin;
}

ql_texture ql_texture_load(ql_renderer *renderer, const char *path, const ql_texture_desc *desc, ql_error *error)
{
    const size_t most_file_bytes = UINT32_MAX / 2;
    byte_buffer file;
    if (!NEED(renderer, error) || !NEED(path, error) ||
        !file_fetch(&renderer->imports.files, path, most_file_bytes, &file, error))
        return (ql_texture){0};

    decoded_image image;
    bool is_decoded = image_decode((byte_span){file.data, file.size}, &image, error);
    memory_free(file.data);
    if (!is_decoded)
        return (ql_texture){fail_within(error, "%s", path)};

    ql_texture_desc whole = desc ? *desc : (ql_texture_desc){0};
    whole.width = image.width;
    whole.height = image.height;
    whole.pixels = image.pixels;
    ql_texture texture = create(renderer, &whole, path, error);
    memory_free(image.pixels);
    if (texture.id)
        note_origin(renderer, texture, path, whole);
    return texture;
}

bool ql_texture_update(ql_renderer *renderer, ql_texture texture, const ql_texture_desc *desc, ql_error *error)
{
    if (!NEED(renderer, error) || !NEED(desc, error) || !NEED(desc->pixels, error))
        return false;
    uint32_t index = FIND_OR_FAIL(&renderer->assets.textures, texture, "texture", error);
    if (index == NO_INDEX)
        return false;

    library_texture old = *texture_at(renderer, index);
    if (old.is_drawn)
        return fail(error, QL_ERROR_ARGUMENT, "%s: the texture belongs to a view, which fills it", __func__);
    if (!fill(renderer, index, desc, error))
        return fail_within(error, "%s", __func__);

    texture_sampler sampler = texture_at(renderer, index)->sampler;
    follow_texture(renderer, index,
                   sampler.wrap_u != old.sampler.wrap_u || sampler.magnify_nearest != old.sampler.magnify_nearest);
    return true;
}

bool ql_texture_write(ql_renderer *renderer, ql_texture texture, const ql_texture_patch *patch, ql_error *error)
{
    if (!NEED(renderer, error) || !NEED(patch, error) || !NEED(patch->pixels, error))
        return false;
    uint32_t index = FIND_OR_FAIL(&renderer->assets.textures, texture, "texture", error);
    if (index == NO_INDEX)
        return false;

    const library_texture *found = texture_at(renderer, index);
    uint3 size = gpu_bitmap_describe(found->bitmap).size;
    if (!found->is_dynamic)
        return fail(error, QL_ERROR_ARGUMENT, "%s: the texture was not made with `dynamic`", __func__);
    if ((uint64_t)patch->x + patch->width > size.x || (uint64_t)patch->y + patch->height > size.y)
        return fail(error, QL_ERROR_ARGUMENT, "%s: the patch reaches outside the texture, which is %u x %u", __func__,
                    size.x, size.y);
    if (patch->width == 0 || patch->height == 0)
        return true;

    follow_texture(renderer, index, false);
    return gpu_texture_write(renderer->device, found->bitmap, (uint2){patch->x, patch->y},
                             (uint2){patch->width, patch->height}, patch->pixels) ||
           gpu_check(renderer->device, error);
}

ql_vec2 ql_texture_size(ql_renderer *renderer, ql_texture texture)
{
    uint32_t index = renderer ? FIND(renderer, &renderer->assets.textures, texture, "texture") : NO_INDEX;
    uint3 size = index == NO_INDEX ? (uint3){0} : gpu_bitmap_describe(texture_at(renderer, index)->bitmap).size;
    return (ql_vec2){(float)size.x, (float)size.y};
}

void ql_texture_destroy(ql_renderer *renderer, ql_texture texture)
{
    uint32_t index = renderer && texture.id ? FIND(renderer, &renderer->assets.textures, texture, "texture") : NO_INDEX;
    library_texture *found = index == NO_INDEX ? NULL : texture_at(renderer, index);
    if (found && REQUIRE(renderer, !found->is_drawn, "the texture belongs to a view, and ends with it") &&
        REQUIRE(renderer, found->is_hosts, "the texture belongs to a model or to materials, and ends with them")) {
        found->is_hosts = false;
        pool_end_id(&renderer->assets.textures, index);
        library_release_texture(&renderer->assets, index);
    }
}
