#include "showcase/town/balustrade.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/solids.h"

enum {
    PETALS = 6,
    BUD_SLICES = 3 * PETALS,
};

static vec3s tone_at(vec3s place)
{
    float chance = noise_hash((int)(9 * place.x), (int)(9 * place.z), 31);
    return blend(xyz(0.72f, 0.75f, 0.72f), xyz(1, 0.96f, 0.9f), chance);
}

// A whorl of petals holds the bud, and dirt lies in the folds between them.
static void draw_bud(model_sketch *sketch, vec3s base)
{
    // Radius, height, and how deep the folds are.
    static const vec3s outline[] = {{{0.08f, 0, 0}},        {{0.05f, 0.025f, 0}},     {{0.088f, 0.06f, 0.3f}},
                                    {{0.108f, 0.11f, 1}},   {{0.078f, 0.112f, 0.2f}}, {{0.076f, 0.16f, -0.6f}},
                                    {{0.045f, 0.215f, -1}}, {{0, 0.26f, 0}}};
    for (const vec3s *ring = outline; ring < outline + LENGTH_OF(outline); ring++) {
        for (int slice = 0; slice <= BUD_SLICES; slice++) {
            float fold = slice % 3 == (ring->z < 0) ? fabsf(ring->z) : 0;
            vec3s out = times(compass(-TAU * share_of(slice, BUD_SLICES)), ring->x * (1 - 0.2f * fold));
            sketch_point(sketch, plus(base, plus(out, xyz(0, ring->y - 0.025f * fold * ring->z, 0))),
                         base.x + 0.6f * share_of(slice, BUD_SLICES), base.z - ring->y, grey(1 - 0.5f * fold));
        }
    }
    sketch_stitch(sketch, BUD_SLICES + 1, LENGTH_OF(outline));
}

void balustrade_post(model_sketch *sketch, const town_palette *palette, vec3s foot, float height_m)
{
    vec3s top = plus(foot, xyz(0, height_m + 0.11f, 0));
    sketch_use(sketch, palette->stone, tone_at(foot));
    solid_beam(sketch, foot, top, 0.17f, 0.17f);
    draw_bud(sketch, top);
}

void balustrade_panel(model_sketch *sketch, const town_palette *palette, vec3s from, vec3s to, float height_m)
{
    static const vec2s vase[] = {{{0.03f, 0}}, {{0.05f, 0.04f}}, {{0.025f, 0.09f}}, {{0.05f, 0.14f}}};
    const float half_thickness_m = 0.04f;
    vec3s rail = xyz(0, height_m, 0);
    vec3s slab = xyz(0, height_m - 0.19f, 0);
    vec3s tone = tone_at(blend(from, to, 0.5f));
    sketch_use(sketch, palette->stone, tone);
    solid_rod(sketch, plus(from, rail), plus(to, rail), 0.055f, 8);
    solid_beam(sketch, plus(from, slab), plus(to, slab), 0.11f, 0.04f);
    solid_turned(sketch, plus(blend(from, to, 0.5f), slab), vase, LENGTH_OF(vase), 6);

    sketch_use(sketch, palette->carving, tone);
    for (int side = 0; side < 2; side++) {
        const vec3s ends[] = {side ? to : from, side ? from : to};
        vec3s out = times(unit(xyz(ends[0].z - ends[1].z, 0, ends[1].x - ends[0].x)), half_thickness_m);
        for (int corner = 0; corner < 4; corner++) {
            bool is_top = corner >= 2;
            sketch_point(sketch, plus(plus(ends[corner % 2], out), times(slab, is_top)), (float)(corner % 2), !is_top,
                         is_top ? grey(1) : xyz(0.6f, 0.66f, 0.52f));
        }
        sketch_stitch(sketch, 2, 2);
    }
}
