#include "showcase/town/house.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/solids.h"
#include "showcase/town/facade.h"
#include "showcase/town/roof.h"

static const float storey_m = 2.9f;
static const float overhang_m = 0.9f;
static const float footing_m = 3; // Walls go this far down, for houses on a slope.

typedef struct house_site {
    model_sketch *sketch;
    const town_palette *palette;
    house_plan plan;
    roof_slope roof;
    uint32_t random;
} house_site;

// Enters the frame of one wall, counted round from the front, and returns the frame to put back.
static placement enter_wall(model_sketch *sketch, int wall, vec2s half_size)
{
    placement outer = sketch_enter(sketch, (placement){.yaw = PI / 2 * (float)wall});
    sketch_enter(sketch, (placement){.position.z = wall % 2 ? half_size.x : half_size.y});
    return outer;
}

static int any_sash_kind(house_site *site)
{
    return (int)random_between(&site->random, 0, SASH_KINDS - 0.5f);
}

static void hang_row(house_site *site, float half_m, float y, float z)
{
    int gaps = (int)roundf(half_m / (site->plan.is_distant ? 1.0f : 0.8f));
    for (int i = 0; i <= gaps; i++)
        sketch_hook(site->sketch, xyz(half_m * (2 * share_of(i, gaps) - 1), y, z),
                    site->plan.is_distant ? 1.25f : 0.9f);
}

static void draw_pent_roof(house_site *site, float half_m)
{
    roof_slope pent = {
        .eave_half_m = half_m + 0.15f,
        .top_half_m = half_m,
        .eave_z = 1.35f,
        .eave_y = storey_m - 0.15f,
        .rise_m = 0.65f,
        .lift_m = 0.3f,
        .course_m = site->roof.course_m,
    };
    roof_face(site->sketch, site->palette, &pent);
    roof_hip(site->sketch, site->palette, &pent, -1);
    roof_hip(site->sketch, site->palette, &pent, 1);
}

static void draw_front(house_site *site)
{
    model_sketch *sketch = site->sketch;
    float half_m = site->plan.width_m / 2;
    vec3s stain = blend(DARK_WOOD, WARM_WOOD, random_between(&site->random, 0.2f, 1));

    facade_wall(sketch, site->palette, (facade_area){-half_m, half_m, -footing_m, 0});
    for (int storey = 0; storey < site->plan.storeys; storey++) {
        float floor_y = storey_m * (float)storey;
        facade_timber(sketch, site->palette, (facade_area){-half_m, half_m, floor_y, floor_y + storey_m}, stain,
                      &site->random);
    }

    hang_row(site, half_m - 0.6f, site->roof.eave_y - 0.05f, overhang_m - 0.15f);
    if (site->plan.storeys == 1)
        return;

    if (site->plan.style == HOUSE_STEPPED || site->plan.is_distant)
        draw_pent_roof(site, half_m);
    else
        facade_balcony(sketch, site->palette, (facade_area){-half_m, half_m, storey_m, storey_m + 0.85f}, 1.1f, stain);
    hang_row(site, half_m - 0.9f, storey_m - 0.15f, 1.1f);
}

static void draw_wall_windows(house_site *site, float half_m)
{
    for (int storey = 0; storey < site->plan.storeys; storey++) {
        for (int side = -1; side <= 1; side += 2) {
            float x = (float)side * half_m * random_between(&site->random, 0.35f, 0.5f);
            float sill = storey_m * (float)storey + 1;
            if (random_between(&site->random, 0, 1) < 0.7f)
                facade_hooded_window(site->sketch, site->palette, (facade_area){x - 0.5f, x + 0.5f, sill, sill + 1.05f},
                                     any_sash_kind(site));
        }
    }
}

// One level of a fire wall, with the little roof that caps it.
static void draw_step(house_site *site, facade_area area)
{
    const float thickness_m = 0.32f;
    model_sketch *sketch = site->sketch;
    vec2s half_size = xy((area.right - area.left) / 2, thickness_m / 2);
    placement outer = sketch_enter(sketch, (placement){.position = xyz(area.left + half_size.x, 0, -half_size.y)});

    for (int wall = 0; wall < 4; wall++) {
        float half_m = wall % 2 ? half_size.y : half_size.x;
        placement step = enter_wall(sketch, wall, half_size);
        facade_wall(sketch, site->palette, (facade_area){-half_m, half_m, area.bottom, area.top});
        sketch->frame = step;
    }

    roof_slope cap = {half_size.x + 0.2f, half_size.x + 0.2f, 0.42f, 0, area.top, 0.24f, 0.1f, 0.6f};
    roof_gabled(sketch, site->palette, &cap);
    sketch->frame = outer;
}

// Each level stands on the one below and is narrower, so that the wall's edge climbs beside the roof.
static void draw_fire_wall(house_site *site, float half_m)
{
    const int levels = 3;
    float bottom = -footing_m;
    for (int level = 0; level < levels; level++) {
        float reach_m = (half_m + 0.45f) * (1 - 0.35f * (float)level);
        float top = roof_point(&site->roof, 0, share_of(level + 1, levels)).y + 0.5f;
        draw_step(site, (facade_area){-reach_m, reach_m, bottom, top});
        bottom = top;
    }
}

static void draw_gable(house_site *site, float half_m)
{
    const int columns = 10;
    model_sketch *sketch = site->sketch;
    float plate_y = storey_m * (float)site->plan.storeys;
    facade_wall(sketch, site->palette, (facade_area){-half_m, half_m, -footing_m, plate_y});

    for (int row = 0; row < 2; row++) {
        for (int column = 0; column <= columns; column++) {
            float x = half_m * (2 * share_of(column, columns) - 1);
            float y = row ? roof_point(&site->roof, 0, 1 - fabsf(x) / site->roof.eave_z).y : plate_y;
            sketch_point(sketch, xyz(x, y, 0), x, -y, grey(row ? 0.45f : 0.9f));
        }
    }
    sketch_stitch(sketch, columns + 1, 2);

    // The frame shows in the gable: a tie beam, a collar, and the posts that carry them.
    float collar_y = plate_y + 0.38f * site->roof.rise_m;
    sketch_use(sketch, site->palette->timber, DARK_WOOD);
    solid_beam(sketch, xyz(-half_m, plate_y, 0), xyz(half_m, plate_y, 0), 0.12f, 0.2f);
    solid_beam(sketch, xyz(-0.5f * half_m, collar_y, 0), xyz(0.5f * half_m, collar_y, 0), 0.12f, 0.16f);
    for (int post = -2; post <= 2; post++) {
        float x = half_m * (float)post / 2;
        float top = roof_point(&site->roof, 0, 1 - fabsf(x) / site->roof.eave_z).y - 0.1f;
        solid_beam(sketch, xyz(x, post % 2 ? plate_y : 0, 0), xyz(x, top, 0), 0.16f, 0.1f);
    }
}

static void draw_dwelling(house_site *site)
{
    model_sketch *sketch = site->sketch;
    house_plan plan = site->plan;
    bool is_stepped = plan.style == HOUSE_STEPPED;
    vec2s half_size = xy(plan.width_m / 2, plan.depth_m / 2);

    site->roof.eave_half_m = half_size.x + (is_stepped ? -0.1f : 0.6f);
    site->roof.top_half_m = site->roof.eave_half_m;
    site->roof.lift_m = is_stepped ? 0.12f : 0.5f;
    roof_gabled(sketch, site->palette, &site->roof);

    for (int wall = 0; wall < 4; wall++) {
        float half_m = wall % 2 ? half_size.y : half_size.x;
        placement outer = enter_wall(sketch, wall, half_size);
        if (wall == 0)
            draw_front(site);
        else if (wall == 2)
            facade_wall(sketch, site->palette, (facade_area){-half_m, half_m, -footing_m, site->roof.eave_y + 0.25f});
        else if (is_stepped)
            draw_fire_wall(site, half_m);
        else
            draw_gable(site, half_m);

        if (wall > 0)
            draw_wall_windows(site, half_m);
        sketch->frame = outer;
    }
}

static void draw_hall_storey(house_site *site, vec2s half_size, float floor_y)
{
    model_sketch *sketch = site->sketch;
    for (int wall = 0; wall < 4; wall++) {
        float half_m = wall % 2 ? half_size.y : half_size.x;
        placement outer = enter_wall(sketch, wall, half_size);
        facade_timber(sketch, site->palette, (facade_area){-half_m, half_m, floor_y, floor_y + storey_m + 0.3f},
                      RED_LACQUER, &site->random);
        if (floor_y == 0)
            facade_wall(sketch, site->palette, (facade_area){-half_m, half_m, -footing_m, 0});
        if (wall != 2)
            hang_row(site, half_m - 0.5f, floor_y + storey_m, 1.05f);
        sketch_hook(sketch, xyz(half_m + 1.2f, floor_y + storey_m + 0.55f, 1.2f), 1.25f);
        sketch->frame = outer;
    }
}

static void draw_hall(house_site *site)
{
    const float hall_overhang_m = 1.4f;
    const float setback_m = 0.55f;
    vec2s half_size = xy(site->plan.width_m / 2, site->plan.depth_m / 2);

    for (int storey = 0; storey < site->plan.storeys; storey++) {
        float floor_y = (storey_m + 0.85f) * (float)storey;
        draw_hall_storey(site, half_size, floor_y);

        bool is_top = storey + 1 == site->plan.storeys;
        roof_slope roof = {
            .eave_half_m = half_size.x + hall_overhang_m,
            .top_half_m = half_size.x - (is_top ? 0.62f * half_size.y : setback_m),
            .eave_z = half_size.y + hall_overhang_m,
            .top_z = is_top ? 0 : half_size.y - setback_m,
            .eave_y = floor_y + storey_m - 0.05f,
            .rise_m = is_top ? 0.68f * (half_size.y + hall_overhang_m) : 1.15f,
            .lift_m = 0.95f,
            .course_m = site->roof.course_m,
        };
        roof_hipped(site->sketch, site->palette, &roof);
        half_size = glms_vec2_subs(half_size, setback_m);
    }
}

model_prefab house_model(const town_palette *palette, house_plan plan, uint32_t seed)
{
    model_sketch sketch = {.stage = palette->stage};
    house_site site = {.sketch = &sketch, .palette = palette, .plan = plan, .random = seed * 2654435761U};
    site.roof = (roof_slope){
        .eave_z = plan.depth_m / 2 + overhang_m,
        .eave_y = storey_m * (float)plan.storeys - 0.2f,
        .rise_m = 0.62f * (plan.depth_m / 2 + overhang_m),
        .course_m = plan.is_distant ? 1.6f : 0.4f,
    };

    if (plan.style == HOUSE_HALL)
        draw_hall(&site);
    else
        draw_dwelling(&site);
    return sketch_finish(&sketch);
}

void house_place_weathered(const town_palette *palette, const model_prefab *house, placement where, uint32_t *random)
{
    // Each has four tints, of which the first is the commonest.
    const struct {
        ql_material material;
        vec3s tints[4];
    } dyes[] = {
        {palette->plaster.material, {grey(1), xyz(0.72f, 0.74f, 0.74f), xyz(1, 0.8f, 0.5f), xyz(0.85f, 0.5f, 0.38f)}},
        {palette->tile.material, {grey(0.6f), grey(0.35f), xyz(1.1f, 0.62f, 0.38f), xyz(0.4f, 0.75f, 0.6f)}},
        {palette->timber.material, {xyz(0.5f, 0.55f, 0.65f), grey(0.3f), xyz(0.5f, 0.75f, 1), grey(0.9f)}},
    };
    for (const stage_part *part = house->parts; part < house->parts + MOST_SKETCH_SURFACES; part++) {
        ql_object placed = stage_place(palette->stage, part, where);
        for (int i = 0; i < LENGTH_OF(dyes) && placed.id; i++) {
            if (dyes[i].material.id != part->material.id)
                continue;
            vec3s tint = dyes[i].tints[(int)(3.99f * powf(random_between(random, 0, 1), 1.6f))];
            ql_object_set_tint(palette->stage->world, placed, (ql_rgb){tint.r, tint.g, tint.b});
        }
    }
}
