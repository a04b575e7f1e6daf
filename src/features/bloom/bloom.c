// Halves the picture again and again, then sums the levels on the way back up.
#include "features/bloom/bloom.h"

#include "features/bloom/bloom_shared.h"

extern const gpu_shader shader_bloom;

enum {
    COARSEST_HEIGHT = 12, // So the glow's width is a share of the picture, whatever its size.
};

// Each octave holds this share of the light of the one before it, so glare falls a little faster than 1 / r².
static const float octave_share = 0.8f;

// `stride` and `reach` are in the image's texels.
static bloom_source source_of(graph_pass *pass, graph_image image, float stride, float reach)
{
    float2 texel_uv = {{1 / (float)graph_size(image).x, 1 / (float)graph_size(image).y}};
    return (bloom_source){glms_vec2_scale(texel_uv, stride), glms_vec2_scale(texel_uv, reach),
                          graph_sample(pass, image)};
}

static graph_image shrink(graph *frame, graph_image image, uint32_t stride, float reach)
{
    uint3 size = graph_size(image);
    size = (uint3){divide_up(size.x, stride), divide_up(size.y, stride), size.z};
    graph_image result = graph_image_create(frame, "bloom_down", (gpu_bitmap_desc){GPU_RGBA16F, .size = size});
    graph_pass *pass = graph_compute_variant(frame, &shader_bloom, BLOOM_DOWN);
    GRAPH_DISPATCH(pass, size, bloom_params, .size = {size.x, size.y},
                   .source = source_of(pass, image, (float)stride, reach), .result = graph_write(pass, result));
    return result;
}

graph_image bloom_scatter(graph *frame, const bloom_settings *settings, graph_image color)
{
    if (settings->strength == 0)
        return (graph_image){0};

    graph_image levels[GPU_MAX_MIPS] = {shrink(frame, color, BLOOM_TEXEL_PX, 1)};
    uint32_t last = 0;
    for (; graph_size(levels[last]).y > COARSEST_HEIGHT; last++)
        levels[last + 1] = shrink(frame, levels[last], 2, 0.75f); // The weights are 1, 3, 3, 1.

    graph_image sum = levels[last];
    float weight = 1;
    while (last-- > 0) {
        uint3 size = graph_size(levels[last]);
        graph_image wider = sum;
        sum = graph_image_like(frame, "bloom", levels[last]);
        weight = 1 + octave_share * weight;
        graph_pass *pass = graph_compute_variant(frame, &shader_bloom, BLOOM_UP);
        GRAPH_DISPATCH(pass, size, bloom_params, .size = {size.x, size.y},
                       .source = source_of(pass, levels[last], 1, 0.5f), .wider = source_of(pass, wider, 0.5f, 0.5f),
                       .wider_share = 1 - 1 / weight, .result = graph_write(pass, sum));
    }
    return sum;
}
