#include "showcase/town/palette.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"

// Limewash, streaked by rain, which has flaked off here and there.
static paint_texel paint_plaster(float u, float v)
{
    float blotch = noise_at(u, v, (noise_layers){4, 4, 6, 1});
    float streak = noise_at(u, v, (noise_layers){28, 2, 4, 2});
    float grain = noise_at(u, v, (noise_layers){128, 128, 2, 3});
    float flaked = ramp(0.70f, 0.715f, blotch);
    float stain = ramp(0.42f, 0.75f, 0.6f * streak + 0.4f * (1 - blotch));

    vec3s color = blend(xyz(0.84f, 0.82f, 0.77f), xyz(0.36f, 0.37f, 0.34f), 0.7f * stain);
    return (paint_texel){
        .color = times(blend(color, xyz(0.52f, 0.47f, 0.40f), flaked), 0.94f + 0.12f * grain),
        .height_m = 0.02f * blotch + 0.0015f * grain - 0.004f * flaked,
        .roughness = 0.8f + 0.2f * grain,
    };
}

static paint_texel paint_timber(float u, float v)
{
    float wander = noise_at(u, v, (noise_layers){3, 6, 2, 4});
    float grain = noise_at(u, v + 0.04f * wander, (noise_layers){2, 48, 3, 5});
    float crack = ramp(0.3f, 0.2f, grain);
    return (paint_texel){
        .color = times(xyz(0.55f, 0.5f, 0.45f), (0.35f + 0.8f * grain + 0.4f * wander) * (1 - 0.5f * crack)),
        .height_m = 0.002f * grain - 0.002f * crack,
        .roughness = 0.45f + 0.35f * wander,
    };
}

// Grey fired clay with lichen.
static paint_texel paint_tile(float u, float v)
{
    float firing = noise_at(u, v, (noise_layers){6, 6, 5, 6});
    float lichen = ramp(0.56f, 0.7f, noise_at(u, v, (noise_layers){5, 5, 5, 7}));
    vec3s clay = times(xyz(0.22f, 0.245f, 0.29f), 0.45f + 1.1f * firing);
    return (paint_texel){
        .color = blend(clay, xyz(0.28f, 0.3f, 0.18f), 0.7f * lichen),
        .height_m = 0.012f * firing,
        .roughness = 0.4f + 0.2f * firing + 0.35f * lichen,
    };
}

// Granite, with the chisel's pits, rosettes of lichen, and moss in its hollows.
static paint_texel paint_stone(float u, float v)
{
    float mottle = noise_at(u, v, (noise_layers){5, 5, 6, 8});
    float speckle = noise_at(u, v, (noise_layers){96, 96, 2, 9});
    float crust = noise_at(u, v, (noise_layers){18, 18, 4, 14});
    float lichen = ramp(0.63f, 0.66f, crust);
    float moss = ramp(0.43f, 0.33f, 0.65f * mottle + 0.35f * crust);
    vec3s color = blend(xyz(0.25f, 0.25f, 0.23f), xyz(0.52f, 0.48f, 0.42f), ramp(0.3f, 0.65f, mottle));
    color = blend(blend(color, xyz(0.62f, 0.61f, 0.5f), 0.7f * lichen), xyz(0.08f, 0.12f, 0.04f), 0.85f * moss);
    return (paint_texel){
        .color = times(color, 0.7f + 0.6f * speckle),
        .height_m = 0.03f * mottle + 0.002f * speckle + 0.004f * crust,
        .roughness = 0.6f + 0.3f * speckle + 0.1f * moss,
    };
}

// Scrolls of cloud in a sunk field, which is four times as long as it is high. They mirror about its middle.
static paint_texel paint_carving(float u, float v)
{
    paint_texel texel = paint_stone(0.8f * u, 0.2f * v);
    vec2s at = xy(4 * fabsf(u - 0.5f), v - 0.5f);
    float within = fminf(1.74f - at.x, 0.36f - fabsf(at.y));
    float scroll = floorf(at.x / 0.56f);
    vec2s from_eye = xy(at.x - 0.56f * scroll - 0.28f, fmodf(scroll, 2) > 0 ? at.y : -at.y);
    float coil = sinf(TAU * glms_vec2_norm(from_eye) / 0.15f + atan2f(from_eye.y, from_eye.x));
    float raised = fmaxf(ramp(0.02f, -0.01f, within), ramp(-0.7f, 0.4f, coil) * ramp(0.03f, 0.07f, within));
    texel.color = times(texel.color, 0.42f + 0.58f * raised);
    texel.height_m += 0.012f * raised;
    texel.occlusion = 0.35f * (1 - raised);
    return texel;
}

// Dressed blocks in staggered courses, in a texture that spans 4 m. Each is of its own stone, and has chipped edges.
static paint_texel paint_blocks(float u, float v, int across, int courses)
{
    int course = (int)(v * (float)courses);
    float along = (u + noise_hash(0, course, 10)) * (float)across;
    along += 0.16f * sinf(TAU * (2 * u + noise_hash(1, course, 10)));
    float tone = noise_hash((int)(along + (float)across) % across, course, 11);
    paint_texel texel = paint_stone(2 * u + 9 * tone, 2 * v + 5 * tone);

    float to_end_m = (0.5f - fabsf(fraction(along) - 0.5f)) * 4 / (float)across;
    float to_bed_m = (0.5f - fabsf(fraction(v * (float)courses) - 0.5f)) * 4 / (float)courses;
    float chips = noise_at(u, v, (noise_layers){30, 30, 3, 15});
    float inside_m = to_end_m * to_bed_m / hypotf(to_end_m, to_bed_m + 1e-4f) - 0.03f * ramp(0.5f, 0.8f, chips);
    float face = ramp(0.002f, 0.02f, inside_m);
    float moss = ramp(0.07f, 0, inside_m) * ramp(0.45f, 0.6f, noise_at(u, v, (noise_layers){4, 4, 4, 16}));

    vec3s quarry = blend(xyz(0.9f, 0.97f, 1.04f), xyz(1.1f, 0.98f, 0.84f), fraction(13 * tone));
    texel.color = blend(grey(0.06f), times(glms_vec3_mul(texel.color, quarry), 0.65f + 0.55f * tone), face);
    texel.color = blend(texel.color, xyz(0.07f, 0.12f, 0.03f), moss);
    texel.height_m = face * (0.5f * texel.height_m + 0.006f * tone) + 0.008f * ramp(0, 0.08f, inside_m);
    texel.occlusion = 0.35f * (1 - face);
    return texel;
}

static paint_texel paint_masonry(float u, float v)
{
    paint_texel texel = paint_blocks(u, v, 4, 11);
    float run_off = noise_at(u, v, (noise_layers){14, 1, 4, 17});
    texel.color = times(texel.color, 1 - 0.5f * ramp(0.45f, 0.7f, run_off));
    return texel;
}

// Flags that feet have polished, damp in patches. The houses hide some of their sky.
static paint_texel paint_paving(float u, float v)
{
    paint_texel texel = paint_blocks(v, u, 4, 9);
    float damp = ramp(0.45f, 0.62f, noise_at(u, v, (noise_layers){3, 3, 4, 13}));
    texel.color = times(texel.color, 0.7f - 0.25f * damp);
    texel.roughness = (0.75f - 0.35f * damp) * texel.roughness + texel.occlusion;
    texel.occlusion += 0.3f;
    return texel;
}

// The distance to the nearest bar of a fret: nested rectangles, tied together at their middles and quarters.
static float distance_to_lattice(float x_m, float y_m, vec2s half_size_m)
{
    const float spacing_m = 0.085f;
    float inset_m = fminf(half_size_m.x - x_m, half_size_m.y - y_m);
    float ring = roundf(fminf(inset_m / spacing_m, 2));
    float to_ring_m = fabsf(inset_m - ring * spacing_m);
    if (inset_m > 2 * spacing_m)
        return fminf(to_ring_m, fabsf(fabsf(y_m - 0.22f) + x_m - 0.11f) * 0.7f);

    float rung_m = 0.24f;
    float stagger = inset_m > spacing_m ? 0.5f : 0;
    float to_rung_m = fabsf(fraction(y_m / rung_m + stagger) - 0.5f) * rung_m;
    return fminf(to_ring_m, fminf(to_rung_m, x_m));
}

// Sashes of 0.6 x 1.2 m: a lattice over paper, with a lamp low in the room behind.
static paint_texel paint_window(float u, float v)
{
    static const float brightness[SASH_KINDS] = {1, 0.6f, 0.25f, 0.015f};
    float x_m = fabsf(fraction(u * SASH_KINDS) - 0.5f) * 0.6f;
    float y_m = fabsf(v - 0.5f) * 1.2f;
    bool is_frame = x_m > 0.26f || y_m > 0.56f;
    float wood = is_frame ? 1 : ramp(0.014f, 0.008f, distance_to_lattice(x_m, y_m, xy(0.26f, 0.56f)));

    float lamp = ramp(-0.35f, 0.75f, v) * (0.7f + 0.5f * noise_at(u, v, (noise_layers){8, 4, 3, 12}));
    lamp *= brightness[(int)(u * SASH_KINDS)];
    return (paint_texel){
        .color = blend(xyz(0.14f, 0.11f, 0.07f), xyz(0.08f, 0.035f, 0.02f), wood),
        .glow = times(blend(xyz(1, 0.26f, 0.035f), xyz(1, 0.45f, 0.1f), lamp), lamp * (1 - wood)),
        .height_m = 0.01f * wood,
        .roughness = 0.8f,
    };
}

static surface_look paint_tiling(demo_stage *stage, paint_texel (*paint)(float, float), uint32_t side, float repeat_m)
{
    paint_desc desc = {.paint = paint, .width = side, .height = side, .reach_m = repeat_m};
    return paint_surface(stage, &desc, (ql_material_desc){0});
}

town_palette palette_paint(demo_stage *stage)
{
    town_palette palette = {.stage = stage};
    palette.plaster = paint_tiling(stage, paint_plaster, 512, 6);
    palette.timber = paint_tiling(stage, paint_timber, 256, 1.5f);
    palette.tile = paint_tiling(stage, paint_tile, 256, 3);
    palette.stone = paint_tiling(stage, paint_stone, 512, 2);
    palette.carving =
        paint_surface(stage, &(paint_desc){paint_carving, 512, 128, 1.5f, .clamp = true}, (ql_material_desc){0});
    palette.carving.repeat_m = 1;
    palette.masonry = paint_tiling(stage, paint_masonry, 512, 4);
    palette.paving = paint_tiling(stage, paint_paving, 512, 4);

    paint_desc sashes = {.paint = paint_window, .width = 128 * SASH_KINDS, .height = 256, .reach_m = 0.6f * SASH_KINDS};
    ql_material_desc window = paint_textures(stage, &sashes, (ql_material_desc){.emission = {3.3f, 3.3f, 3.3f}});
    palette.window = (surface_look){stage_material(stage, &window), 1};
    return palette;
}
