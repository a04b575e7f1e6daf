#include "showcase/kit/paint.h"

#include <stdlib.h>

typedef enum map_kind {
    MAP_COLOR,
    MAP_GLOW,
    MAP_FINISH,
    MAP_NORMAL,
} map_kind;

typedef struct paint_canvas {
    demo_stage *stage;
    const paint_desc *desc;
    paint_texel *texels;
    uint8_t *pixels;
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
        return encode_color(texel->color, texel->is_hole ? 0 : 1);
    case MAP_GLOW:
        return encode_color(texel->glow, 1);
    case MAP_FINISH:
        return (vec4s){{1 - texel->occlusion, texel->roughness, 1, 1}};
    default:
        return encode_normal(canvas, x, y);
    }
}

static ql_texture make_map(const paint_canvas *canvas, map_kind map, ql_texture_kind kind)
{
    const paint_desc *desc = canvas->desc;
    uint8_t *byte = canvas->pixels;
    for (uint32_t y = 0; y < desc->height; y++) {
        for (uint32_t x = 0; x < desc->width; x++) {
            vec4s encoded = encode_texel(canvas, map, x, y);
            for (int channel = 0; channel < 4; channel++)
                *byte++ = (uint8_t)lrintf(255 * glm_clamp_zo(encoded.raw[channel]));
        }
    }

    ql_texture_desc texture = {
        .width = desc->width,
        .height = desc->height,
        .pixels = canvas->pixels,
        .kind = kind,
        .clamp = desc->clamp,
    };
    return stage_texture(canvas->stage, &texture);
}

static void make_maps(const paint_canvas *canvas, ql_material_desc *material)
{
    const paint_desc *desc = canvas->desc;
    paint_texel *texel = canvas->texels;
    for (uint32_t y = 0; y < desc->height; y++)
        for (uint32_t x = 0; x < desc->width; x++)
            *texel++ = desc->paint(((float)x + 0.5f) / (float)desc->width, ((float)y + 0.5f) / (float)desc->height);

    bool has_holes = material->alpha_cutoff > 0;
    material->base_color_texture = make_map(canvas, MAP_COLOR, has_holes ? QL_TEXTURE_CUTOUT : QL_TEXTURE_COLOR);
    material->metallic_roughness_texture = make_map(canvas, MAP_FINISH, QL_TEXTURE_DATA);
    material->occlusion_texture = material->metallic_roughness_texture;
    if (desc->reach_m > 0)
        material->normal_texture = make_map(canvas, MAP_NORMAL, QL_TEXTURE_NORMAL);
    if (material->emission.r + material->emission.g + material->emission.b > 0)
        material->emission_texture = make_map(canvas, MAP_GLOW, QL_TEXTURE_COLOR);
}

ql_material_desc paint_textures(demo_stage *stage, const paint_desc *desc, ql_material_desc material)
{
    size_t count = (size_t)desc->width * desc->height;
    paint_canvas canvas = {.stage = stage, .desc = desc};
    canvas.texels = stage_resize(stage, NULL, count * sizeof *canvas.texels);
    canvas.pixels = stage_resize(stage, NULL, count * 4);
    if (canvas.texels && canvas.pixels)
        make_maps(&canvas, &material);

    free(canvas.texels);
    free(canvas.pixels);
    return material;
}

float distance_to_stroke(vec2s point, vec2s from, vec2s to)
{
    vec2s along = glms_vec2_sub(to, from);
    float share = glm_clamp_zo(glms_vec2_dot(glms_vec2_sub(point, from), along) / glms_vec2_norm2(along));
    return glms_vec2_distance(point, glms_vec2_lerp(from, to, share));
}
