#include "showcase/town/sails.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"
#include "showcase/kit/solids.h"

enum {
    PANELS = 6,
    ROWS = 4 * PANELS,
    COLUMNS = 8,
};

// Cloths that were tanned with bark, sewn side by side.
static paint_texel paint_canvas(float u, float v)
{
    float seam = ramp(0.44f, 0.5f, fabsf(fraction(8 * u) - 0.5f));
    float fading = noise_at(u, v, (noise_layers){5, 3, 4, 60}) + 0.3f * noise_hash((int)(8 * u), 0, 61);
    float patch = noise_hash((int)(8 * u), (int)(2 * PANELS * v), 64);
    vec3s color = blend(xyz(0.11f, 0.018f, 0.012f), xyz(0.36f, 0.085f, 0.04f), fading - 0.4f * ramp(0.35f, 0, v));
    color = patch > 0.9f ? blend(color, patch > 0.95f ? xyz(0.45f, 0.24f, 0.12f) : grey(0.03f), 0.45f) : color;
    return (paint_texel){.color = times(color, 1 - 0.35f * seam),
                         .height_m = 0.004f * seam + 0.02f * noise_at(u, v, (noise_layers){14, 3, 2, 62}),
                         .roughness = 0.9f};
}

// For a sail of height 1. Its battens fan upward, and the cloth bellies between them.
static vec3s sail_point(float aft, float up)
{
    float chord = 0.62f + 0.12f * sinf(PI * up) - 0.14f * up * up;
    float belly = sinf(PI * aft) * (0.05f + 0.018f * fabsf(sinf(PI * PANELS * up)));
    return xyz(0.015f + belly, 0.72f * up + aft * (0.03f + 0.3f * up * up), 0.14f - chord * aft);
}

// It streams forward from the masthead, since the wind is astern.
static void draw_pennant(model_sketch *sketch, surface_look canvas)
{
    sketch_use(sketch, canvas, grey(1));
    for (int edge = -1; edge <= 1; edge += 2) {
        for (int column = 0; column <= ROWS; column++) {
            float out = share_of(column, ROWS);
            float ripple = 0.02f * out * sinf(13 * out);
            sketch_point(
                sketch,
                xyz(ripple, 0.955f + 0.022f * (float)edge * (1 - out) + 0.6f * ripple - 0.04f * out * out, 0.26f * out),
                out, 0, grey(1));
        }
    }
    sketch_stitch(sketch, ROWS + 1, 2);
}

static void draw_sail(model_sketch *sketch, const town_palette *palette, surface_look canvas, placement boom)
{
    placement outer = sketch_enter(sketch, boom);
    sketch_use(sketch, canvas, grey(1));
    for (int row = 0; row <= ROWS; row++)
        for (int column = 0; column <= COLUMNS; column++)
            sketch_point(sketch, sail_point(share_of(column, COLUMNS), share_of(row, ROWS)), share_of(column, COLUMNS),
                         share_of(row, ROWS), grey(1));
    sketch_stitch(sketch, COLUMNS + 1, ROWS + 1);

    sketch_use(sketch, palette->timber, DARK_WOOD);
    solid_rod(sketch, xyz(0, (0.2f - boom.position.y) / boom.scale, 0), xyz(0, 0.98f, 0), 0.011f, 6);
    for (int panel = 0; panel <= PANELS; panel++) {
        solid_ring batten[COLUMNS + 1];
        for (int column = 0; column <= COLUMNS; column++)
            batten[column] = (solid_ring){sail_point(share_of(column, COLUMNS), share_of(panel, PANELS)), 0.006f};
        solid_tube(sketch, batten, COLUMNS + 1, 5);
    }

    // A sheet runs from each batten's end to the deck, and shrouds from the masthead to each side.
    float deck_y = (0.5f - boom.position.y) / boom.scale;
    for (int panel = 0; panel < PANELS; panel++)
        solid_rod(sketch, sail_point(1, share_of(panel, PANELS)), xyz(0, 0.7f * deck_y, -0.4f), 0.0012f, 3);
    for (int side = -1; side <= 1; side += 2)
        solid_rod(sketch, xyz(0, 0.96f, 0), xyz(0.11f * (float)side, deck_y, 0), 0.0015f, 3);
    draw_pennant(sketch, canvas);
    sketch->frame = outer;
}

void sails_draw(model_sketch *sketch, const town_palette *palette)
{
    surface_look canvas = paint_surface(palette->stage, &(paint_desc){paint_canvas, 256, 256, .reach_m = 1},
                                        (ql_material_desc){.double_sided = true, .translucency.share = 0.3f});
    draw_sail(sketch, palette, canvas, (placement){xyz(0, 1.55f, 0.4f), 0.3f, 3.9f});
    draw_sail(sketch, palette, canvas, (placement){xyz(0, 1.3f, 2.3f), 0.4f, 2.6f});
    draw_sail(sketch, palette, canvas, (placement){xyz(0, 1.65f, -2.6f), 0.25f, 1.9f});
}
