#include "showcase/town/roof.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/solids.h"

enum {
    SHEET_COLUMNS = 12,
    SHEET_ROWS = 5,
    BARREL_FACETS = 3,
    HIP_STEPS = 7,
};

static const float row_spacing_m = 0.27f;
static const float barrel_radius_m = 0.078f;
static const float thickness_m = 0.1f;

static float half_width_at(const roof_slope *slope, float climb)
{
    return glm_lerp(slope->eave_half_m, slope->top_half_m, climb);
}

vec3s roof_point(const roof_slope *slope, float x, float climb)
{
    float half_m = fmaxf(half_width_at(slope, climb), 1e-3f);
    float outward = fminf(fabsf(x) / half_m, 1);
    float corner = outward * outward * outward * outward * (1 - climb) * (1 - climb);
    float y = slope->eave_y + slope->rise_m * climb * (0.55f + 0.45f * climb) + slope->lift_m * corner;
    return xyz(glm_clamp(x, -half_m, half_m), y, glm_lerp(slope->eave_z, slope->top_z, climb));
}

static vec3s point_across(const roof_slope *slope, int column, float climb)
{
    // The columns crowd towards the corners, where the roof curves most.
    float across = sinf(PI * (share_of(column, SHEET_COLUMNS) - 0.5f));
    return roof_point(slope, across * half_width_at(slope, climb), climb);
}

static void draw_sheet(model_sketch *sketch, const roof_slope *slope, bool is_underside)
{
    for (int row = 0; row <= SHEET_ROWS; row++) {
        for (int column = 0; column <= SHEET_COLUMNS; column++) {
            vec3s point =
                point_across(slope, is_underside ? SHEET_COLUMNS - column : column, share_of(row, SHEET_ROWS));
            point.y -= is_underside ? thickness_m : 0;
            sketch_point(sketch, point, point.z, point.x, grey(1));
        }
    }
    sketch_stitch(sketch, SHEET_COLUMNS + 1, SHEET_ROWS + 1);
}

static void draw_fascia(model_sketch *sketch, const roof_slope *slope)
{
    for (int row = 0; row < 2; row++) {
        for (int column = 0; column <= SHEET_COLUMNS; column++) {
            vec3s point = point_across(slope, column, 0);
            point.y -= row ? 0 : thickness_m;
            sketch_point(sketch, point, point.x, point.y, grey(1));
        }
    }
    sketch_stitch(sketch, SHEET_COLUMNS + 1, 2);
}

// Half a ring of a cover tile. It is darker where it meets the gutter beside it.
static void add_barrel_ring(model_sketch *sketch, vec3s centre, float radius_m, float tone)
{
    for (int facet = 0; facet <= BARREL_FACETS; facet++) {
        float angle = PI * share_of(facet, BARREL_FACETS);
        vec3s point = plus(centre, xyz(-radius_m * cosf(angle), 1.25f * radius_m * sinf(angle), 0));
        sketch_point(sketch, point, point.x, point.z, grey(tone * (0.35f + 0.75f * sinf(angle))));
    }
}

// One row of cover tiles, each of which laps over the one below. The row is closed at the eave.
static void draw_barrels(model_sketch *sketch, const roof_slope *slope, float x, float top_climb)
{
    float length_m = top_climb * hypotf(slope->eave_z - slope->top_z, slope->rise_m);
    int tiles = (int)ceilf(length_m / slope->course_m);
    for (int tile = 0; tile < tiles; tile++) {
        float tone = 0.55f + 0.45f * noise_hash((int)(x * 50), tile, (uint32_t)(slope->eave_y * 10));
        add_barrel_ring(sketch, roof_point(slope, x, top_climb * share_of(tile, tiles)), barrel_radius_m, tone);
        add_barrel_ring(sketch, roof_point(slope, x, top_climb * share_of(tile + 1, tiles)), 0.8f * barrel_radius_m,
                        0.75f * tone);
        sketch_stitch(sketch, BARREL_FACETS + 1, 2);
    }

    vec3s end = plus(roof_point(slope, x, 0), xyz(0, 0, 0.005f));
    add_barrel_ring(sketch, plus(end, xyz(0, -0.07f, 0)), 0, 1.6f);
    add_barrel_ring(sketch, end, barrel_radius_m, 1.6f);
    sketch_stitch(sketch, BARREL_FACETS + 1, 2);
}

void roof_face(model_sketch *sketch, const town_palette *palette, const roof_slope *slope)
{
    sketch_use(sketch, palette->tile, grey(0.3f));
    draw_sheet(sketch, slope, false);
    sketch_use(sketch, palette->timber, times(DARK_WOOD, 0.6f));
    draw_sheet(sketch, slope, true);
    draw_fascia(sketch, slope);

    int rows = (int)(2 * slope->eave_half_m / row_spacing_m);
    float overhang_climb = fminf(1.1f / (slope->eave_z - slope->top_z), 1);
    for (int row = 0; row < rows; row++) {
        float x = slope->eave_half_m * (2 * ((float)row + 0.5f) / (float)rows - 1);
        float taper_m = slope->eave_half_m - slope->top_half_m;
        float top_climb = fabsf(x) > slope->top_half_m ? (slope->eave_half_m - fabsf(x)) / taper_m : 1;
        sketch_use(sketch, palette->tile, grey(1));
        draw_barrels(sketch, slope, x, top_climb);

        vec3s below = xyz(0, -thickness_m - 0.04f, -0.04f);
        sketch_use(sketch, palette->timber, WARM_WOOD);
        if (slope->rise_m > 0.5f && slope->course_m < 0.6f)
            solid_rod(sketch, plus(roof_point(slope, x, 0), below),
                      plus(roof_point(slope, x, fminf(top_climb, overhang_climb)), below), 0.04f, 3);
    }
}

void roof_hip(model_sketch *sketch, const town_palette *palette, const roof_slope *slope, float edge)
{
    const float radius_m = 0.12f;
    solid_ring rings[HIP_STEPS + 4];
    for (int step = 0; step <= HIP_STEPS; step++) {
        float climb = 1 - share_of(step, HIP_STEPS);
        vec3s point = roof_point(slope, edge * half_width_at(slope, climb), climb);
        rings[step] = (solid_ring){plus(point, xyz(0, 0.07f, 0)), radius_m};
    }

    vec3s heading = unit(minus(rings[HIP_STEPS].centre, rings[HIP_STEPS - 1].centre));
    for (int step = 1; step <= 3; step++) {
        heading = unit(plus(heading, xyz(0, 0.5f, 0)));
        rings[HIP_STEPS + step].centre = plus(rings[HIP_STEPS + step - 1].centre, times(heading, 0.3f * slope->lift_m));
        rings[HIP_STEPS + step].radius = radius_m * (1 - share_of(step, 3));
    }

    sketch_use(sketch, palette->tile, grey(0.9f));
    solid_tube(sketch, rings, HIP_STEPS + 4, 5);
}

void roof_ridge(model_sketch *sketch, const town_palette *palette, const roof_slope *slope, float radius_m)
{
    // From the middle to one tip: how far past the roof's end, how high and how thick, all in radii.
    static const vec3s curl[] = {
        {{-6, 1.5f, 1}}, {{-2.5f, 1.9f, 1}}, {{0, 2.9f, 0.9f}}, {{1.6f, 4.4f, 0.6f}}, {{2.1f, 6.2f, 0}},
    };
    vec3s middle = roof_point(slope, 0, 1);
    vec3s reach = xyz(slope->top_half_m, 0, 0);

    sketch_use(sketch, palette->tile, grey(0.7f));
    solid_beam(sketch, minus(middle, reach), plus(middle, reach), 1.5f * radius_m, 3 * radius_m);

    sketch_use(sketch, palette->tile, grey(1));
    for (int end = -1; end <= 1; end += 2) {
        solid_ring rings[LENGTH_OF(curl) + 1] = {{plus(middle, xyz(0, 1.5f * radius_m, 0)), radius_m}};
        for (int i = 0; i < LENGTH_OF(curl); i++) {
            vec3s offset = xyz((float)end * (reach.x + curl[i].x * radius_m), curl[i].y * radius_m, 0);
            rings[i + 1] = (solid_ring){plus(middle, offset), curl[i].z * radius_m};
        }
        solid_tube(sketch, rings, LENGTH_OF(rings), 5);
    }
}

void roof_gabled(model_sketch *sketch, const town_palette *palette, const roof_slope *slope)
{
    for (int face = 0; face < 2; face++) {
        placement outer = sketch_enter(sketch, (placement){.yaw = PI * (float)face});
        roof_face(sketch, palette, slope);
        if (slope->lift_m > 0.2f) {
            roof_hip(sketch, palette, slope, -1);
            roof_hip(sketch, palette, slope, 1);
        }
        sketch->frame = outer;
    }
    roof_ridge(sketch, palette, slope, slope->rise_m > 0.5f ? 0.13f : 0.075f);
}

void roof_hipped(model_sketch *sketch, const town_palette *palette, const roof_slope *slope)
{
    roof_slope end = *slope;
    end.eave_half_m = slope->eave_z;
    end.top_half_m = slope->top_z;
    end.eave_z = slope->eave_half_m;
    end.top_z = slope->top_half_m;

    for (int face = 0; face < 4; face++) {
        placement outer = sketch_enter(sketch, (placement){.yaw = PI / 2 * (float)face});
        roof_face(sketch, palette, face % 2 ? &end : slope);
        roof_hip(sketch, palette, face % 2 ? &end : slope, 1);
        sketch->frame = outer;
    }
    if (slope->top_z == 0)
        roof_ridge(sketch, palette, slope, 0.15f);
}
