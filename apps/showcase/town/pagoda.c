#include "showcase/town/pagoda.h"

#include "showcase/kit/solids.h"
#include "showcase/town/facade.h"
#include "showcase/town/roof.h"

enum {
    SIDES = 8,
    STOREYS = 7,
};

static const float storey_m = 3.5f;
static const float overhang_m = 1.7f;

// From the axis to the middle of a wall.
static float wall_distance_m(int storey)
{
    return storey < STOREYS ? 4.2f - 0.3f * (float)storey : 0.1f;
}

static void draw_side(model_sketch *sketch, const town_palette *palette, int storey)
{
    float half_per_m = tanf(PI / SIDES);
    float wall_m = wall_distance_m(storey);
    float half_m = half_per_m * wall_m;
    float floor_y = storey_m * (float)storey;
    roof_slope roof = {
        .eave_half_m = half_per_m * (wall_m + overhang_m),
        .top_half_m = half_per_m * wall_distance_m(storey + 1),
        .eave_z = wall_m + overhang_m,
        .top_z = wall_distance_m(storey + 1),
        .eave_y = floor_y + 2.6f,
        .rise_m = storey + 1 < STOREYS ? 1.1f : 3,
        .lift_m = 0.8f,
        .course_m = 1.2f,
    };
    roof_face(sketch, palette, &roof);
    roof_hip(sketch, palette, &roof, 1);
    sketch_hook(sketch, minus(roof_point(&roof, roof.eave_half_m, 0.05f), xyz(0, 0.1f, 0)), 1.4f);

    placement outer = sketch_enter(sketch, (placement){.position.z = wall_m});
    facade_wall(sketch, palette, (facade_area){-half_m, half_m, storey ? floor_y : -4, floor_y + storey_m});
    facade_window(sketch, palette, (facade_area){-0.55f * half_m, 0.55f * half_m, floor_y + 0.6f, floor_y + 2.3f}, 0);
    sketch_use(sketch, palette->timber, RED_LACQUER);
    solid_rod(sketch, xyz(half_m, floor_y, 0), xyz(half_m, floor_y + storey_m, 0), 0.2f, 6);
    solid_beam(sketch, xyz(-half_m, floor_y + 2.6f, 0), xyz(half_m, floor_y + 2.6f, 0), 0.5f, 0.4f);
    sketch->frame = outer;
}

// A mast that carries a stack of rings.
static void draw_finial(model_sketch *sketch, const town_palette *palette)
{
    vec2s outline[15];
    for (int i = 0; i < LENGTH_OF(outline); i++) {
        float up = share_of(i, LENGTH_OF(outline) - 1);
        outline[i] = xy((1 - up) * (i % 2 ? 0.25f : 0.65f), 5 * up);
    }

    sketch_use(sketch, palette->timber, xyz(0.9f, 0.6f, 0.2f));
    solid_turned(sketch, xyz(0, storey_m * STOREYS + 1.7f, 0), outline, LENGTH_OF(outline), 8);
}

model_prefab pagoda_model(const town_palette *palette)
{
    model_sketch sketch = {.stage = palette->stage};
    draw_finial(&sketch, palette);
    for (int side = 0; side < SIDES; side++) {
        sketch.frame.yaw = TAU * share_of(side, SIDES);
        for (int storey = 0; storey < STOREYS; storey++)
            draw_side(&sketch, palette, storey);
    }
    return sketch_finish(&sketch);
}
