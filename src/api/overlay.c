// qianli/overlay.h, but for text.
#include "api/overlay.h"

ql_overlay *ql_view_overlay(ql_view *view)
{
    return view ? &view->overlay : NULL;
}

ql_overlay *ql_window_overlay(ql_renderer *renderer)
{
    return renderer ? &renderer->window.overlay : NULL;
}

static float4 edges_px(const ql_overlay *overlay, ql_rect rect)
{
    return glms_vec4_scale((float4){{rect.x, rect.y, rect.x + rect.width, rect.y + rect.height}},
                           overlay_screen(overlay).pixels_per_point);
}

static overlay_quad quad_of(float4 edges, ql_rgba color)
{
    return (overlay_quad){{{(edges.x + edges.z) / 2, (edges.y + edges.w) / 2}},
                          {{fabsf(edges.z - edges.x) / 2, fabsf(edges.w - edges.y) / 2}},
                          {{1, 0}},
                          .color = pack_color(color_or_white(color))};
}

static bool make_room(ql_overlay *overlay, uint32_t triangle_count, const char *function)
{
    ql_error error;
    return overlay_reserve(&overlay->list, triangle_count, &error) ||
           keep_fault_within(overlay->renderer, &error, function);
}

void ql_overlay_clip(ql_overlay *overlay, const ql_rect *rect)
{
    if (overlay && REQUIRE_FINITE(overlay, !rect || IS_FINITE(*rect))) {
        overlay->list.is_clipped = rect != NULL;
        overlay->list.clip = edges_px(overlay, rect ? *rect : (ql_rect){0});
    }
}

void ql_overlay_rect(ql_overlay *overlay, const ql_rect_desc *desc)
{
    if (!overlay || !REQUIRE(overlay->renderer, desc, "`desc` is NULL") || !REQUIRE_FINITE(overlay, IS_FINITE(*desc)) ||
        !make_room(overlay, 2, __func__))
        return;

    float density = overlay_screen(overlay).pixels_per_point;
    overlay_add_box(&overlay->list, quad_of(edges_px(overlay, desc->rect), desc->color), desc->radius * density,
                    desc->border * density);
}

void ql_overlay_line(ql_overlay *overlay, ql_vec2 from, ql_vec2 to, float width, ql_rgba color)
{
    if (!overlay || !REQUIRE_FINITE(overlay, IS_FINITE(from) && IS_FINITE(to) && isfinite(width) && IS_FINITE(color)) ||
        !make_room(overlay, 2, __func__))
        return;

    float2 along = {{to.x - from.x, to.y - from.y}};
    float density = overlay_screen(overlay).pixels_per_point;
    float radius = or_default(width, 1) * density / 2;
    overlay_quad quad = quad_of(edges_px(overlay, (ql_rect){from.x, from.y, along.x, along.y}), color);
    quad.half_size = (float2){{glms_vec2_norm(quad.half_size) + radius, radius}};
    if (glms_vec2_norm2(along) > FLT_MIN)
        quad.across = glms_vec2_normalize(along);
    overlay_add_box(&overlay->list, quad, radius, 0);
}

// A filter must not reach past a sprite's part of its texture, unless that is meant to repeat.
static float4 uv_limits(float4 uvs, float2 size)
{
    float4 limits;
    for (int axis = 0; axis < 2; axis++) {
        float low = MIN(uvs.raw[axis], uvs.raw[axis + 2]);
        float high = MAX(uvs.raw[axis], uvs.raw[axis + 2]);
        float margin = MIN(0.5f / size.raw[axis], (high - low) / 2);
        limits.raw[axis] = low + margin;
        limits.raw[axis + 2] = high - margin;
    }
    return limits;
}

void ql_overlay_sprite(ql_overlay *overlay, const ql_sprite_desc *desc)
{
    if (!overlay || !REQUIRE(overlay->renderer, desc, "`desc` is NULL") ||
        !REQUIRE_FINITE(overlay, IS_FINITE(desc->rect) && IS_FINITE(desc->source) && IS_FINITE(desc->color) &&
                                     isfinite(desc->degrees)))
        return;

    library *assets = &overlay->renderer->assets;
    uint32_t texture = FIND(overlay->renderer, &assets->textures, desc->texture, "texture");
    if (texture == NO_INDEX || !make_room(overlay, 2, __func__))
        return;

    uint3 texels = gpu_bitmap_describe(((const library_texture *)pool_at(&assets->textures, texture))->bitmap).size;
    float2 size = {{(float)texels.x, (float)texels.y}};
    ql_rect source =
        desc->source.width != 0 || desc->source.height != 0 ? desc->source : (ql_rect){0, 0, size.x, size.y};
    ql_rect rect = desc->rect;
    if (rect.width == 0 && rect.height == 0)
        rect = (ql_rect){rect.x, rect.y, fabsf(source.width), fabsf(source.height)};

    overlay_quad quad = quad_of(edges_px(overlay, rect), desc->color);
    quad.across = (float2){{cosf(glm_rad(desc->degrees)), sinf(glm_rad(desc->degrees))}};
    quad.uvs = (float4){{source.x / size.x, source.y / size.y, (source.x + source.width) / size.x,
                         (source.y + source.height) / size.y}};
    overlay_add_quad(&overlay->list, quad,
                     overlay_add_texture_brush(&overlay->list, assets, texture, uv_limits(quad.uvs, size)));
}

static uint32_t index_at(const ql_triangles_desc *desc, uint32_t place)
{
    if (!desc->indices)
        return place;
    return desc->index_bytes == 2 ? ((const uint16_t *)desc->indices)[place] : ((const uint32_t *)desc->indices)[place];
}

// Writes past the list's end, and counts the vertices in only if all are good.
static bool copy_vertices(ql_overlay *overlay, const ql_triangles_desc *desc, uint32_t count, const char *function)
{
    overlay_list *list = &overlay->list;
    float density = overlay_screen(overlay).pixels_per_point;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = index_at(desc, i);
        if (index >= desc->vertex_count)
            return report(overlay->renderer, function, "an index is past the last vertex");

        const ql_overlay_vertex *given = &desc->vertices[index];
        if (!IS_FINITE(given->position) || !IS_FINITE(given->uv))
            return report(overlay->renderer, function, "a vertex holds a NaN or an infinity");

        overlay_vertex *vertex = &list->vertices.items[list->vertices.count + i];
        *vertex = (overlay_vertex){{{given->position.x * density, given->position.y * density}},
                                   {{given->uv.x, given->uv.y}},
                                   .brush = list->brushes.count};
        memcpy(&vertex->color, given->color, sizeof vertex->color);
    }
    list->vertices.count += count;
    return true;
}

void ql_overlay_triangles(ql_overlay *overlay, const ql_triangles_desc *desc)
{
    if (!overlay || !REQUIRE(overlay->renderer, desc, "`desc` is NULL"))
        return;

    ql_renderer *renderer = overlay->renderer;
    uint32_t count = desc->indices ? desc->index_count : desc->vertex_count;
    if (count == 0 || !REQUIRE(renderer, desc->vertices, "`vertices` is NULL") ||
        !REQUIRE(renderer, count % 3 == 0, "the number of corners is not a multiple of 3") ||
        !REQUIRE(renderer, desc->index_bytes % 2 == 0 && desc->index_bytes <= 4, "an index has 2 or 4 bytes"))
        return;

    uint32_t texture = desc->texture.id ? FIND(renderer, &renderer->assets.textures, desc->texture, "texture") : 0;
    if (texture == NO_INDEX || !make_room(overlay, count / 3, __func__) ||
        !copy_vertices(overlay, desc, count, __func__))
        return;

    if (desc->texture.id)
        overlay_add_texture_brush(&overlay->list, &renderer->assets, texture,
                                  (float4){{-FLT_MAX, -FLT_MAX, FLT_MAX, FLT_MAX}});
    else
        overlay_add_brush(&overlay->list, (overlay_brush){.kind = BRUSH_PLAIN});
}
