#include "showcase/town/boat.h"

#include "showcase/kit/paint.h"
#include "showcase/kit/solids.h"

enum {
    STATIONS = 16,
    STRAKES = 8,
    CANOPY_FACETS = 12,
};

static const float half_length_m = 3.1f;

// `along` runs from -1 at the stern to 1 at the bow, and `around` from 0 at one gunwale, under the keel, to 1.
static vec3s hull_point(float along, float around)
{
    float end = along * along;
    float half_beam_m = 0.72f * (1 - 0.72f * end * fabsf(along));
    float sheer_y = 0.3f + 0.5f * end * end;
    float depth_m = 0.5f * (1 - 0.85f * end * end);
    return xyz(half_beam_m * cosf(PI * around), sheer_y - depth_m * sqrtf(fabsf(sinf(PI * around))),
               half_length_m * along);
}

static float station_along(int station)
{
    return 2 * share_of(station, STATIONS) - 1;
}

static void draw_hull(model_sketch *sketch, const town_palette *palette)
{
    sketch_use(sketch, palette->timber, DARK_WOOD);
    for (int station = 0; station <= STATIONS; station++) {
        for (int strake = 0; strake <= STRAKES; strake++) {
            vec3s point = hull_point(station_along(station), 1 - share_of(strake, STRAKES));
            sketch_point(sketch, point, point.z, 2 * share_of(strake, STRAKES), grey(1));
        }
    }
    sketch_stitch(sketch, STRAKES + 1, STATIONS + 1);

    sketch_use(sketch, palette->timber, WARM_WOOD);
    for (int side = 0; side < 2; side++) {
        solid_ring gunwale[STATIONS + 1];
        for (int station = 0; station <= STATIONS; station++)
            gunwale[station] = (solid_ring){hull_point(station_along(station), (float)side), 0.05f};
        solid_tube(sketch, gunwale, STATIONS + 1, 5);
    }

    const int planks = 30;
    for (int plank = 0; plank <= planks; plank++) {
        float along = 0.97f * (2 * share_of(plank, planks) - 1);
        vec3s end = glms_vec3_mul(minus(hull_point(along, 0), xyz(0, 0.06f, 0)), xyz(0.9f, 1, 1));
        sketch_use(sketch, palette->timber, times(xyz(0.7f, 0.48f, 0.3f), plank % 3 ? 1 : 0.7f));
        solid_beam(sketch, end, xyz(-end.x, end.y, end.z), 0.2f, 0.05f);
    }
}

// Split bamboo, plaited and tarred.
static paint_texel paint_matting(float u, float v)
{
    bool runs_across = (int)(u * 8) % 2 == (int)(v * 8) % 2;
    float bulge = sinf(PI * fraction(8 * (runs_across ? v : u)));
    return (paint_texel){
        .color = times(xyz(0.16f, 0.115f, 0.06f), (runs_across ? 0.6f : 0.3f) + 0.4f * bulge),
        .height_m = 0.008f * bulge,
        .roughness = 0.5f,
    };
}

static vec3s canopy_point(int facet, float z, float height_m)
{
    float angle = PI * share_of(facet, CANOPY_FACETS);
    return xyz(-0.7f * cosf(angle), 0.3f + height_m * powf(fabsf(sinf(angle)), 0.75f), z);
}

static void draw_canopy(model_sketch *sketch, const town_palette *palette, surface_look matting, vec2s ends_z,
                        float height_m)
{
    sketch_use(sketch, matting, grey(1));
    for (int end = 1; end >= 0; end--)
        for (int facet = 0; facet <= CANOPY_FACETS; facet++)
            sketch_point(sketch, canopy_point(facet, ends_z.raw[end], height_m), 0.2f * (float)facet, ends_z.raw[end],
                         grey(1));
    sketch_stitch(sketch, CANOPY_FACETS + 1, 2);

    sketch_use(sketch, palette->timber, xyz(0.7f, 0.5f, 0.25f));
    for (int hoop = 0; hoop <= 2; hoop++) {
        solid_ring rings[CANOPY_FACETS + 1];
        for (int facet = 0; facet <= CANOPY_FACETS; facet++)
            rings[facet] =
                (solid_ring){canopy_point(facet, glm_lerp(ends_z.x, ends_z.y, share_of(hoop, 2)), height_m), 0.022f};
        solid_tube(sketch, rings, CANOPY_FACETS + 1, 4);
    }
}

model_prefab boat_model(const town_palette *palette)
{
    paint_desc weave = {.paint = paint_matting, .width = 64, .height = 64, .reach_m = 0.6f};
    ql_material_desc material = paint_textures(palette->stage, &weave, (ql_material_desc){.double_sided = true});
    surface_look matting = {stage_material(palette->stage, &material), weave.reach_m};

    model_sketch sketch = {.stage = palette->stage};
    draw_hull(&sketch, palette);
    draw_canopy(&sketch, palette, matting, xy(-1.4f, -0.1f), 0.85f);
    draw_canopy(&sketch, palette, matting, xy(-0.2f, 0.9f), 0.95f);

    const solid_ring pole[] = {
        {xyz(0.3f, 0.3f, 1.7f), 0.03f},
        {xyz(0.3f, 1.5f, 1.8f), 0.025f},
        {xyz(0.25f, 2.05f, 2.05f), 0.02f},
        {xyz(0.2f, 2.2f, 2.45f), 0.012f},
    };
    solid_tube(&sketch, pole, LENGTH_OF(pole), 5);
    sketch_hook(&sketch, pole[LENGTH_OF(pole) - 1].centre, 0.9f);
    solid_beam(&sketch, xyz(0.1f, 1.15f, -1.8f), xyz(-0.3f, -0.1f, -4.6f), 0.09f, 0.04f); // The sculling oar.
    return sketch_finish(&sketch);
}
