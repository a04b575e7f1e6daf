#include "showcase/town/pavilion.h"

#include "showcase/kit/solids.h"
#include "showcase/town/facade.h"
#include "showcase/town/roof.h"

enum {
    SIDES = 6,
    FRETS = 12,
};

static const float half_per_m = 0.57735f; // Of a side, for each metre from the axis to it.
static const float posts_m = 2.5f;        // From the axis to the middle of a side,
static const float drum_m = 1.55f;        // and to that of the upper tier.
static const float floor_y = 0.36f;
static const float lintel_y = 3.6f;

static void draw_plinth(model_sketch *sketch, const town_palette *palette)
{
    sketch_use(sketch, palette->paving, grey(0.8f));
    for (int corner = 0; corner < 4; corner++) {
        float z = corner / 2 ? 0.001f : posts_m + 0.3f;
        float x = (corner % 2 ? half_per_m : -half_per_m) * z;
        sketch_point(sketch, xyz(x, floor_y, z), x, z, grey(1));
    }
    sketch_stitch(sketch, 2, 2);

    sketch_use(sketch, palette->stone, grey(0.85f));
    for (int step = 0; step < 2; step++) {
        float z = posts_m + 0.4f + 0.34f * (float)step;
        float y = floor_y - 0.18f * (float)step - 0.9f;
        solid_beam(sketch, xyz(-half_per_m * (z + 0.18f), y, z), xyz(half_per_m * (z + 0.18f), y, z), 0.38f, 1.82f);
    }
}

// Bars between two rails, every other one of which is crossed.
static void draw_fretwork(model_sketch *sketch, float bottom_y, float top_y)
{
    float half_m = half_per_m * posts_m;
    float middle_y = (bottom_y + top_y) / 2;
    solid_beam(sketch, xyz(-half_m, bottom_y, posts_m), xyz(half_m, bottom_y, posts_m), 0.07f, 0.06f);
    solid_beam(sketch, xyz(-half_m, top_y, posts_m), xyz(half_m, top_y, posts_m), 0.09f, 0.07f);
    for (int fret = 1; fret < FRETS; fret++) {
        float x = half_m * (2 * share_of(fret, FRETS) - 1);
        solid_beam(sketch, xyz(x, bottom_y, posts_m), xyz(x, top_y, posts_m), 0.04f, 0.04f);
        if (fret % 2)
            solid_beam(sketch, xyz(x, middle_y, posts_m), xyz(x + 2 * half_m / FRETS, middle_y, posts_m), 0.04f, 0.04f);
    }
}

static void draw_frame(model_sketch *sketch, const town_palette *palette, bool is_open)
{
    float half_m = half_per_m * posts_m;
    sketch_use(sketch, palette->timber, RED_LACQUER);
    solid_rod(sketch, xyz(half_m, floor_y, posts_m), xyz(half_m, lintel_y + 0.5f, posts_m), 0.15f, 10);
    solid_beam(sketch, xyz(-half_m, lintel_y, posts_m), xyz(half_m, lintel_y, posts_m), 0.2f, 0.34f);
    solid_rod(sketch, xyz(half_per_m * drum_m, 4.4f, drum_m), xyz(half_per_m * drum_m, 6.3f, drum_m), 0.12f, 8);

    sketch_use(sketch, palette->timber, WARM_WOOD);
    draw_fretwork(sketch, lintel_y - 0.55f, lintel_y - 0.2f);
    if (!is_open) {
        draw_fretwork(sketch, floor_y + 0.45f, floor_y + 0.9f);
        solid_beam(sketch, xyz(-half_m, floor_y + 0.42f, posts_m - 0.15f),
                   xyz(half_m, floor_y + 0.42f, posts_m - 0.15f), 0.4f, 0.06f);
    }

    placement outer = sketch_enter(sketch, (placement){.position.z = drum_m});
    facade_window(sketch, palette, (facade_area){-half_per_m * drum_m, half_per_m * drum_m, 4.85f, 6.1f}, 1);
    sketch->frame = outer;
}

static void draw_eaves(model_sketch *sketch, const town_palette *palette, vec2s eave, vec2s top)
{
    const roof_slope roof = {half_per_m * eave.x, half_per_m * top.x, eave.x,          top.x, eave.y,
                             top.y - eave.y,      .lift_m = 0.85f,    .course_m = 0.4f};
    roof_face(sketch, palette, &roof);
    roof_hip(sketch, palette, &roof, 1);
    if (top.x == drum_m)
        sketch_hook(sketch, minus(roof_point(&roof, roof.eave_half_m, 0.1f), xyz(0, 0.15f, 0)), 1.15f);
}

model_prefab pavilion_model(const town_palette *palette)
{
    static const vec2s gourd[] = {{{0.34f, 0}},     {{0.16f, 0.3f}},  {{0.3f, 0.52f}}, {{0.28f, 0.68f}},
                                  {{0.09f, 0.86f}}, {{0.16f, 1.02f}}, {{0, 1.4f}}};
    model_sketch sketch = {.stage = palette->stage};
    sketch_use(&sketch, palette->timber, xyz(0.9f, 0.6f, 0.2f));
    solid_turned(&sketch, xyz(0, 8.1f, 0), gourd, LENGTH_OF(gourd), 10);
    sketch_hook(&sketch, xyz(0, lintel_y + 0.1f, 0), 1.5f);
    solid_rod(&sketch, xyz(0, lintel_y, 0), xyz(0, 8.1f, 0), 0.015f, 4);

    for (int side = 0; side < SIDES; side++) {
        sketch.frame.yaw = TAU * share_of(side, SIDES);
        draw_plinth(&sketch, palette);
        draw_frame(&sketch, palette, side % 3 == 0);
        draw_eaves(&sketch, palette, xy(posts_m + 1.3f, lintel_y + 0.05f), xy(drum_m, 4.95f));
        draw_eaves(&sketch, palette, xy(drum_m + 1.25f, 5.85f), xy(0.1f, 8.2f));
    }
    return sketch_finish(&sketch);
}
