#include "showcase/kit/paint.h"

#include <stdlib.h>

enum {
    DRAFT_SIDE = 37 // A prime, which keeps out of step with any pattern.
};

typedef enum map_kind {
    MAP_COLOR,
    MAP_GLOW,
    MAP_FINISH,
    MAP_NORMAL,
    MAP_HEIGHT,
    MAP_KINDS,
} map_kind;

typedef struct paint_canvas {
    const paint_desc *desc;
    paint_texel *texels;
} paint_canvas;

static float encode_srgb(float level)
{
    return level <= 0.0031308f ? 12.92f * level : 1.055f * powf(level, 1 / 2.4f) - 0.055f;
}

static vec4s encode_color(vec3s color, float alpha)
{
    return (vec4s){{encode_srgb(color.x), encode_srgb(color.y), encode_srgb(color.z), alpha}};
}

static const paint_texel *texel_at(const paint_canvas *canvas, uint32_t x, uint32_t y)
{
    const paint_desc *desc = canvas->desc;
    return &canvas->texels[(y + desc->height) % desc->height * desc->width + (x + desc->width) % desc->width];
}

// Rows run downward, and a normal map's +Y is up.
static vec4s encode_normal(const paint_canvas *canvas, uint32_t x, uint32_t y)
{
    float leftward = texel_at(canvas, x - 1, y)->height_m - texel_at(canvas, x + 1, y)->height_m;
    float downward = texel_at(canvas, x, y + 1)->height_m - texel_at(canvas, x, y - 1)->height_m;
    vec3s normal = unit(xyz(leftward, downward, 2 * canvas->desc->reach_m / (float)canvas->desc->width));
    return glms_vec4(plus(times(normal, 0.5f), grey(0.5f)), 1);
}

static vec4s encode_texel(const paint_canvas *canvas, map_kind map, uint32_t x, uint32_t y)
{
    const paint_texel *texel = &canvas->texels[y * canvas->desc->width + x];
    switch (map) {
    case MAP_COLOR:
        return encode_color(texel->color, texel->is_hole ? 0 : 1 - texel->clearness);
    case MAP_GLOW:
        return encode_color(texel->glow, 1);
    case MAP_FINISH:
        return (vec4s){{1 - texel->occlusion, texel->roughness, 1, 1}};
    case MAP_HEIGHT:
        return glms_vec4(grey(texel->height_m / canvas->desc->relief_m), 1);
    default:
        return encode_normal(canvas, x, y);
    }
}

static uint8_t *encode_map(const paint_canvas *canvas, map_kind map, uint8_t *byte)
{
    for (uint32_t y = 0; y < canvas->desc->height; y++) {
        for (uint32_t x = 0; x < canvas->desc->width; x++) {
            vec4s encoded = encode_texel(canvas, map, x, y);
            for (int channel = 0; channel < 4; channel++)
                *byte++ = (uint8_t)(255 * glm_clamp_zo(encoded.raw[channel]) + 0.5f);
        }
    }
    return byte;
}

// The maps that are wanted, one after another.
static void paint_maps(demo_stage *stage, const paint_desc *desc, const bool wanted[MAP_KINDS], uint8_t *pixels)
{
    paint_canvas canvas = {desc, stage_resize(stage, NULL, (size_t)desc->width * desc->height * sizeof(paint_texel))};
    if (!canvas.texels)
        return;

    paint_texel *texel = canvas.texels;
    for (uint32_t y = 0; y < desc->height; y++)
        for (uint32_t x = 0; x < desc->width; x++)
            *texel++ = desc->paint(((float)x + 0.5f) / (float)desc->width, ((float)y + 0.5f) / (float)desc->height);
    for (map_kind map = 0; map < MAP_KINDS; map++)
        if (wanted[map])
            pixels = encode_map(&canvas, map, pixels);
    free(canvas.texels);
}

// A small draft is the cache's key, so a painter that is changed paints again.
static void recall_or_paint(demo_stage *stage, const paint_desc *desc, const bool wanted[MAP_KINDS], uint8_t *pixels,
                            size_t bytes)
{
    struct {
        uint32_t width, height;
        uint8_t pixels[MAP_KINDS * DRAFT_SIDE * DRAFT_SIDE * 4];
    } key = {.width = desc->width, desc->height};
    paint_desc draft = *desc;
    draft.width = draft.height = DRAFT_SIDE;
    paint_maps(stage, &draft, wanted, key.pixels);

    const ql_cache_entry entry = {&key, sizeof key, pixels, bytes};
    if (ql_cache_read(stage->renderer, &entry))
        return;
    paint_maps(stage, desc, wanted, pixels);
    if (stage->error.status == QL_OK)
        ql_cache_write(stage->renderer, &entry);
}

ql_material_desc paint_textures(demo_stage *stage, const paint_desc *desc, ql_material_desc material)
{
    const bool wanted[MAP_KINDS] = {true, material.emission.r + material.emission.g + material.emission.b > 0, true,
                                    desc->reach_m > 0, desc->relief_m > 0};
    const ql_texture_kind uncut = material.blended ? QL_TEXTURE_BLENDED : QL_TEXTURE_COLOR;
    const ql_texture_kind kinds[MAP_KINDS] = {material.alpha_cutoff > 0 ? QL_TEXTURE_CUTOUT : uncut, QL_TEXTURE_COLOR,
                                              QL_TEXTURE_DATA, QL_TEXTURE_NORMAL, QL_TEXTURE_DATA};
    ql_texture *const slots[MAP_KINDS] = {&material.base_color_texture, &material.emission_texture,
                                          &material.metallic_roughness_texture, &material.normal_texture,
                                          &material.parallax.height_texture};

    size_t map_bytes = (size_t)desc->width * desc->height * 4;
    size_t bytes = 0;
    for (map_kind map = 0; map < MAP_KINDS; map++)
        bytes += wanted[map] * map_bytes;
    uint8_t *pixels = stage_resize(stage, NULL, bytes);
    if (!pixels)
        return material;

    recall_or_paint(stage, desc, wanted, pixels, bytes);
    ql_texture_desc texture = {desc->width, desc->height, pixels, .clamp = desc->clamp};
    for (map_kind map = 0; map < MAP_KINDS; map++) {
        if (wanted[map]) {
            texture.kind = kinds[map];
            *slots[map] = stage_texture(stage, &texture);
            texture.pixels += map_bytes;
        }
    }
    material.occlusion_texture = material.metallic_roughness_texture;
    free(pixels);
    return material;
}

ql_texture paint_picture(demo_stage *stage, const paint_desc *desc)
{
    size_t bytes = (size_t)desc->width * desc->height * 4;
    uint8_t *pixels = stage_resize(stage, NULL, bytes);
    if (pixels)
        recall_or_paint(stage, desc, (const bool[MAP_KINDS]){[MAP_COLOR] = true}, pixels, bytes);
    ql_texture texture = stage_texture(
        stage, &(ql_texture_desc){desc->width, desc->height, pixels, QL_TEXTURE_BLENDED, .clamp = desc->clamp});
    free(pixels);
    return texture;
}

surface_look paint_surface(demo_stage *stage, const paint_desc *desc, ql_material_desc material)
{
    material = paint_textures(stage, desc, material);
    return (surface_look){stage_material(stage, &material), desc->reach_m > 0 ? desc->reach_m : 1};
}

float distance_to_stroke(vec2s point, vec2s from, vec2s to)
{
    vec2s along = glms_vec2_sub(to, from);
    float share = glm_clamp_zo(glms_vec2_dot(glms_vec2_sub(point, from), along) / glms_vec2_norm2(along));
    return glms_vec2_distance(point, glms_vec2_lerp(from, to, share));
}
