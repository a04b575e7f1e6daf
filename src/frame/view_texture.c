// The texture is a copy with mips, so a view may see its own last frame.
#include "frame/view_texture.h"

#include "asset/mips.h"

static const gpu_bitmap *bitmap_of(const ql_view *view)
{
    return ((const library_texture *)pool_at(&view->world->renderer->assets.textures, view->texture))->bitmap;
}

bool view_texture_open(ql_view *view, ql_error *error)
{
    if (view->texture != NO_INDEX)
        return true;

    library *assets = &view->world->renderer->assets;
    const asset_texture black = {.format = TEXTURE_RGBA8_SRGB, .width = 1, .height = 1, .mip_count = 1};
    view->texture = library_add_texture(assets, &black, error);
    if (view->texture == NO_INDEX)
        return false;

    library_texture *texture = pool_at(&assets->textures, view->texture);
    texture->sampler = (texture_sampler){.wrap_u = WRAP_CLAMP, .wrap_v = WRAP_CLAMP};
    texture->is_drawn = true;
    return true;
}

void view_texture_close(ql_view *view)
{
    if (view->texture != NO_INDEX) {
        pool_end_id(&view->world->renderer->assets.textures, view->texture);
        library_release_texture(&view->world->renderer->assets, view->texture);
    }
}

bool view_texture_fit(ql_view *view, ql_error *error)
{
    if (view->texture == NO_INDEX)
        return true;
    uint3 size = gpu_bitmap_describe(bitmap_of(view)).size;
    if (size.x == view->size.x && size.y == view->size.y)
        return true;

    library *assets = &view->world->renderer->assets;
    asset_texture black = {.format = TEXTURE_RGBA8_SRGB, .width = view->size.x, .height = view->size.y};
    black.mip_count = mip_count_of(black.width, black.height);
    gpu_bitmap *bitmap = bitmap_from_texture(assets->device, &black, error);
    if (bitmap)
        library_set_bitmap(assets, view->texture, bitmap);
    return bitmap != NULL;
}

void view_texture_fill(graph *frame, const ql_view *view)
{
    if (view->texture != NO_INDEX)
        graph_copy_to_texture(frame, view->shown, bitmap_of(view));
}
