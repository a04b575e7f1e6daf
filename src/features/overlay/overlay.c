// Filling an overlay's list, and painting it.
#include "features/overlay/overlay.h"

#include <string.h>

extern const gpu_shader shader_overlay_vert, shader_overlay_frag;

bool overlay_reserve(overlay_list *list, uint32_t triangle_count, ql_error *error)
{
    if ((uint64_t)list->vertices.count / 3 + triangle_count > MOST_OVERLAY_TRIANGLES ||
        list->brushes.count >= MOST_OVERLAY_TRIANGLES)
        return fail(error, QL_ERROR_LIMIT, "an overlay holds at most %d triangles", MOST_OVERLAY_TRIANGLES);
    return (ARRAY_RESERVE(list->vertices, list->vertices.count + 3 * triangle_count) &&
            ARRAY_RESERVE(list->brushes, list->brushes.count + 1)) ||
           fail_memory(error);
}

uint32_t overlay_add_brush(overlay_list *list, overlay_brush brush)
{
    brush.clip = list->is_clipped ? list->clip : (float4){{0, 0, GPU_MAX_IMAGE_SIZE, GPU_MAX_IMAGE_SIZE}};
    list->brushes.items[list->brushes.count] = brush;
    return list->brushes.count++;
}

uint32_t overlay_add_texture_brush(overlay_list *list, library *assets, uint32_t texture, float4 uv_limits)
{
    const library_texture *source = pool_at(&assets->textures, texture);
    pool_retain(&assets->textures, texture);
    return overlay_add_brush(list, (overlay_brush){.shape = uv_limits,
                                                   .kind = BRUSH_TEXTURE,
                                                   .source = texture,
                                                   .sampling = sampler_for(assets->device, &source->sampler)});
}

void overlay_add_quad(overlay_list *list, overlay_quad quad, uint32_t brush)
{
    static const uint32_t corners[] = {0, 1, 2, 2, 1, 3}; // Bit 0 is the right, and bit 1 the bottom.
    float2 down = {{-quad.across.y, quad.across.x}};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        bool is_right = corners[i] & 1U;
        bool is_low = corners[i] & 2U;
        float2 position = glms_vec2_muladds(quad.across, is_right ? quad.half_size.x : -quad.half_size.x, quad.centre);
        position = glms_vec2_muladds(down, is_low ? quad.half_size.y : -quad.half_size.y, position);
        float2 uv = {{is_right ? quad.uvs.z : quad.uvs.x, is_low ? quad.uvs.w : quad.uvs.y}};
        list->vertices.items[list->vertices.count++] = (overlay_vertex){position, uv, quad.color, brush};
    }
}

void overlay_add_box(overlay_list *list, overlay_quad quad, float radius, float border)
{
    float2 half = quad.half_size;
    float4 shape = {{half.x, half.y, CLAMP(radius, 0, MIN(half.x, half.y)), MAX(border, 0)}};
    quad.half_size = glms_vec2_adds(half, 1); // Room for the soft edge.
    quad.uvs = (float4){{-half.x - 1, -half.y - 1, half.x + 1, half.y + 1}};
    overlay_add_quad(list, quad, overlay_add_brush(list, (overlay_brush){.shape = shape, .kind = BRUSH_BOX}));
}

// Only now is it sure which bitmap a texture has.
static gpu_address upload_brushes(graph *frame, const overlay_list *list, const library *assets)
{
    overlay_brush *brushes;
    gpu_address address = graph_constants_mapped(frame, list->brushes.count * sizeof *brushes, (void **)&brushes);
    for (uint32_t i = 0; brushes && i < list->brushes.count; i++) {
        overlay_brush brush = list->brushes.items[i];
        if (brush.kind == BRUSH_TEXTURE) {
            const gpu_bitmap *bitmap = ((const library_texture *)pool_at(&assets->textures, brush.source))->bitmap;
            brush.kind = gpu_format_is_srgb(gpu_bitmap_describe(bitmap).format) ? BRUSH_LINEAR_TEXTURE : BRUSH_TEXTURE;
            brush.source = gpu_bitmap_slot(bitmap);
        }
        brushes[i] = brush;
    }
    return address;
}

void overlay_paint(graph *frame, const overlay_list *list, const library *assets, graph_image canvas)
{
    if (list->vertices.count == 0)
        return;

    uint3 size = graph_size(canvas);
    graph_pass *pass = graph_paint(frame, &shader_overlay_vert, &shader_overlay_frag, canvas);
    GRAPH_DISPATCH(pass, ((uint3){list->vertices.count, 1, 1}), overlay_params,
                   .vertices =
                       graph_constants(frame, list->vertices.items, list->vertices.count * sizeof(overlay_vertex)),
                   .brushes = upload_brushes(frame, list, assets),
                   .coverage = graph_constants(frame, list->coverage.items, list->coverage.count),
                   .size = {{(float)size.x, (float)size.y}});
}

void overlay_empty(overlay_list *list, library *assets)
{
    for (uint32_t i = 0; i < list->brushes.count; i++)
        if (list->brushes.items[i].kind == BRUSH_TEXTURE)
            library_release_texture(assets, list->brushes.items[i].source);
    if (list->coverage.count > 0)
        memset(list->glyphs, 0, REMEMBERED_GLYPHS * sizeof *list->glyphs);
    list->vertices.count = list->brushes.count = list->coverage.count = 0;
    list->is_clipped = false;
}

void overlay_free(overlay_list *list, library *assets)
{
    overlay_empty(list, assets);
    ARRAY_FREE(list->vertices);
    ARRAY_FREE(list->brushes);
    ARRAY_FREE(list->coverage);
    memory_free(list->glyphs);
}
