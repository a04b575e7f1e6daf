#include "showcase/town/junk.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/solids.h"
#include "showcase/town/facade.h"
#include "showcase/town/roof.h"
#include "showcase/town/sails.h"

enum {
    STATIONS = 18,
    STRAKES = 9,
};

// `along` runs from -1 at the stern to 1 at the bow, and `up` from 0 at the chine to 1 at the gunwale. Both ends are
// blunt and raked, and the stern is the higher.
static vec3s hull_point(float along, float up, float side)
{
    float end = along * along;
    float half_beam_m = 2.6f * (1 - (along > 0 ? 0.68f : 0.3f) * end) * (0.55f + 0.45f * sinf(1.9f * up));
    float sheer_y = 1.6f + (along > 0 ? 1.5f : 2.3f) * end;
    return xyz(side * half_beam_m, glm_lerp(-0.9f + 0.7f * end, sheer_y, up), along * (7 + 2.6f * up));
}

static float station_along(int station)
{
    return 2 * share_of(station, STATIONS) - 1;
}

// Tarred at the waterline, oiled above it, and red under the gunwale.
static vec3s strake_stain(int strake)
{
    vec3s stain =
        strake == STRAKES - 1 ? RED_LACQUER : blend(grey(0.05f), xyz(0.3f, 0.17f, 0.09f), ramp(2, 5, (float)strake));
    return times(stain, 0.55f + 0.35f * noise_hash(strake, 0, 63));
}

static void draw_wale(model_sketch *sketch, float up, float side)
{
    solid_ring rings[STATIONS + 1];
    for (int station = 0; station <= STATIONS; station++)
        rings[station] = (solid_ring){hull_point(station_along(station), up, side), 0.09f};
    solid_tube(sketch, rings, STATIONS + 1, 6);
}

static void draw_side(model_sketch *sketch, const town_palette *palette, float side)
{
    for (int strake = 0; strake < STRAKES; strake++) {
        sketch_use(sketch, palette->timber, strake_stain(strake));
        for (int edge = 0; edge < 2; edge++) {
            for (int station = 0; station <= STATIONS; station++) {
                vec3s point = hull_point(-side * station_along(station), share_of(strake + edge, STRAKES), side);
                sketch_point(sketch, point, point.z + 3 * (float)strake, -point.y, grey(edge ? 0.6f : 1));
            }
        }
        sketch_stitch(sketch, STATIONS + 1, 2);
    }

    sketch_use(sketch, palette->timber, times(DARK_WOOD, 0.5f));
    for (int strake = STRAKES; strake > 4; strake -= strake == STRAKES ? 1 : 2)
        draw_wale(sketch, share_of(strake, STRAKES), side);

    for (int station = 0; station <= STATIONS; station++) {
        vec3s foot = hull_point(station_along(station), 1, side);
        vec3s next = hull_point(station_along(station + 1), 1, side);
        solid_beam(sketch, minus(foot, xyz(0, 0.9f, 0)), plus(foot, xyz(0, 0.6f, 0)), 0.1f, 0.1f);
        if (station < STATIONS)
            solid_beam(sketch, plus(foot, xyz(0, 0.55f, 0)), plus(next, xyz(0, 0.55f, 0)), 0.12f, 0.07f);
    }

    // The eye by which it finds its way.
    vec3s eye = hull_point(0.84f, 0.77f, side);
    for (int ring = 0; ring < 2; ring++) {
        sketch_use(sketch, palette->plaster, grey(ring ? 0.02f : 1));
        vec3s face = plus(eye, xyz(side * (0.14f + 0.02f * (float)ring), 0, 0.04f));
        float radius_m = ring ? 0.14f : 0.3f;
        solid_tube(sketch,
                   (solid_ring[]){{eye, radius_m},
                                  {face, radius_m},
                                  {blend(eye, face, 0.99f), radius_m},
                                  {plus(face, xyz(0.01f * side, 0, 0)), 0}},
                   4, 12);
    }
}

// The transoms and the deck are planks from side to side.
static void draw_planks(model_sketch *sketch, const town_palette *palette)
{
    const int deck_planks = 60;
    for (int strake = 0; strake < 2 * STRAKES; strake++) {
        float along = strake < STRAKES ? -1 : 1;
        float up = ((float)(strake % STRAKES) + 0.5f) / STRAKES;
        sketch_use(sketch, palette->timber, strake_stain(strake % STRAKES));
        solid_beam(sketch, hull_point(along, up, -1), hull_point(along, up, 1), 0.4f, 0.48f);
    }
    for (int plank = 0; plank <= deck_planks; plank++) {
        float along = 2 * share_of(plank, deck_planks) - 1;
        sketch_use(sketch, palette->timber, times(xyz(0.6f, 0.45f, 0.3f), 0.5f + 0.4f * noise_hash(plank, 1, 63)));
        solid_beam(sketch, hull_point(along, 0.92f, -0.97f), hull_point(along, 0.92f, 0.97f), 0.31f, 0.2f);
    }
    sketch_use(sketch, palette->timber, DARK_WOOD);
    solid_beam(sketch, xyz(0, -1.2f, -8.8f), xyz(0, 1.6f, -9), 0.14f, 1.7f); // The rudder.
}

static void draw_cabin(model_sketch *sketch, const town_palette *palette)
{
    const float half_m = 1.7f;
    const roof_slope roof = {half_m + 0.7f, half_m + 0.7f, half_m + 0.7f,   0,
                             3.55f,         0.9f,          .lift_m = 0.35f, .course_m = 0.8f};
    uint32_t random = 2;
    placement outer = sketch_enter(sketch, (placement){xyz(0, 0, -3.6f), PI / 2, 1});
    roof_gabled(sketch, palette, &roof);
    for (int side = 0; side < 4; side++) {
        float yaw = PI / 2 * (float)side;
        placement cabin = sketch_enter(sketch, (placement){xyz(half_m * sinf(yaw), 0, half_m * cosf(yaw)), yaw, 1});
        facade_timber(sketch, palette, (facade_area){-half_m, half_m, 1.4f, 3.8f}, DARK_WOOD, &random);
        sketch->frame = cabin;
    }
    sketch->frame = outer;
}

model_prefab junk_model(const town_palette *palette)
{
    model_sketch sketch = {.stage = palette->stage};
    sails_draw(&sketch, palette);
    sketch_enter(&sketch, (placement){.scale = 1 / JUNK_SCALE});
    draw_side(&sketch, palette, -1);
    draw_side(&sketch, palette, 1);
    draw_planks(&sketch, palette);
    draw_cabin(&sketch, palette);
    return sketch_finish(&sketch);
}
