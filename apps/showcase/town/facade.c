#include "showcase/town/facade.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/solids.h"
#include "showcase/town/roof.h"

static int pieces_in(float length_m, float piece_m)
{
    return (int)fmaxf(roundf(length_m / piece_m), 1);
}

void facade_wall(model_sketch *sketch, const town_palette *palette, facade_area area)
{
    int columns = pieces_in(area.right - area.left, 0.6f);
    int rows = pieces_in(area.top - area.bottom, 0.5f);
    float shift_m = 1.7f * sketch->frame.yaw + sketch->frame.position.x;

    sketch_use(sketch, palette->plaster, grey(1));
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            float x = glm_lerp(area.left, area.right, share_of(column, columns));
            float y = glm_lerp(area.bottom, area.top, share_of(row, rows));
            float run_off = noise_at((x + shift_m) / 16, 0, (noise_layers){14, 1, 2, 20});
            float damp = ramp(0.6f + 2 * run_off, 0, y);
            float shelter = ramp(0.3f + 2.2f * run_off * run_off, 0, area.top - y);
            vec3s shade = times(blend(grey(1), xyz(0.36f, 0.39f, 0.32f), damp), 1 - 0.6f * shelter);
            sketch_point(sketch, xyz(x, y, 0), x + shift_m, -y, shade);
        }
    }
    sketch_stitch(sketch, columns + 1, rows + 1);
}

static void draw_sashes(model_sketch *sketch, const town_palette *palette, facade_area area, int kind)
{
    int sashes = pieces_in(area.right - area.left, 0.6f);
    vec2s size = xy((area.right - area.left) / (float)sashes, area.top - area.bottom);

    sketch_use(sketch, palette->window, grey(1));
    for (int sash = 0; sash < sashes; sash++)
        solid_panel(sketch, xyz(area.left + size.x * (float)sash, area.bottom, 0.02f), size, share_of(kind, SASH_KINDS),
                    share_of(kind + 1, SASH_KINDS));
}

static void draw_rail(model_sketch *sketch, facade_area area, float y, vec2s section)
{
    solid_beam(sketch, xyz(area.left - 0.05f, y, 0), xyz(area.right + 0.05f, y, 0), section.x, section.y);
}

void facade_window(model_sketch *sketch, const town_palette *palette, facade_area area, int kind)
{
    draw_sashes(sketch, palette, area, kind);

    sketch_use(sketch, palette->timber, DARK_WOOD);
    draw_rail(sketch, area, area.bottom, xy(0.16f, 0.09f));
    draw_rail(sketch, area, area.top, xy(0.16f, 0.09f));
    solid_beam(sketch, xyz(area.left, area.bottom, 0), xyz(area.left, area.top, 0), 0.09f, 0.14f);
    solid_beam(sketch, xyz(area.right, area.bottom, 0), xyz(area.right, area.top, 0), 0.09f, 0.14f);
}

void facade_hooded_window(model_sketch *sketch, const town_palette *palette, facade_area area, int kind)
{
    facade_window(sketch, palette, area, kind);
    sketch_use(sketch, palette->stone, grey(0.9f));
    draw_rail(sketch, area, area.bottom - 0.1f, xy(0.26f, 0.1f));

    float half_m = (area.right - area.left) / 2;
    roof_slope hood = {
        .eave_half_m = half_m + 0.35f,
        .top_half_m = half_m + 0.2f,
        .eave_z = 0.45f,
        .eave_y = area.top + 0.22f,
        .rise_m = 0.26f,
        .lift_m = 0.14f,
        .course_m = 0.6f,
    };
    placement outer = sketch_enter(sketch, (placement){.position.x = area.left + half_m});
    roof_face(sketch, palette, &hood);
    roof_ridge(sketch, palette, &hood, 0.04f);
    sketch->frame = outer;
}

// Upright boards, each with its own tone.
static void draw_boards(model_sketch *sketch, facade_area area)
{
    int boards = pieces_in(area.right - area.left, 0.25f);
    for (int board = 0; board < boards; board++) {
        float tone = 0.55f + 0.45f * noise_hash(board, (int)area.top, 21);
        for (int corner = 0; corner < 4; corner++) {
            float x = glm_lerp(area.left, area.right, share_of(board + corner % 2, boards));
            float y = corner < 2 ? area.bottom : area.top;
            sketch_point(sketch, xyz(x, y, corner % 2 ? 0 : 0.012f), y + (float)board, x, grey(tone));
        }
        sketch_stitch(sketch, 2, 2);
    }
}

void facade_timber(model_sketch *sketch, const town_palette *palette, facade_area area, vec3s stain, uint32_t *random)
{
    int bays = pieces_in(area.right - area.left, 2.2f);
    float sill = area.bottom + 0.85f;
    float head = fminf(area.top - 0.5f, sill + 1.45f);

    sketch_use(sketch, palette->timber, stain);
    draw_boards(sketch, area);
    sketch_use(sketch, palette->timber, times(stain, 0.6f));
    draw_rail(sketch, area, area.bottom + 0.08f, xy(0.2f, 0.22f));
    draw_rail(sketch, area, sill - 0.04f, xy(0.18f, 0.09f));
    draw_rail(sketch, area, head + 0.08f, xy(0.16f, 0.17f));

    for (int bay = 0; bay <= bays; bay++) {
        float x = glm_lerp(area.left, area.right, share_of(bay, bays));
        sketch_use(sketch, palette->timber, times(stain, 0.75f));
        solid_rod(sketch, xyz(x, area.bottom, 0), xyz(x, area.top, 0), 0.115f, 8);
        solid_beam(sketch, xyz(x, area.top - 0.75f, 0.05f), xyz(x, area.top - 0.25f, 0.55f), 0.08f, 0.13f);
        if (bay == bays)
            break;

        float next_x = glm_lerp(area.left, area.right, share_of(bay + 1, bays));
        float chance = random_between(random, 0, 1);
        draw_sashes(sketch, palette, (facade_area){x + 0.15f, next_x - 0.15f, sill, head},
                    (int)(chance * chance * SASH_KINDS));
    }
}

static void draw_fret(model_sketch *sketch, vec3s from, vec3s to, float height_m)
{
    vec3s up = xyz(0, height_m, 0);
    solid_beam(sketch, plus(from, up), plus(to, up), 0.09f, 0.07f);
    solid_rod(sketch, plus(from, times(up, 0.75f)), plus(to, times(up, 0.75f)), 0.03f, 4);
    solid_rod(sketch, plus(from, times(up, 0.2f)), plus(to, times(up, 0.2f)), 0.03f, 4);

    int bars = 5 * pieces_in(glms_vec3_distance(from, to), 1);
    for (int bar = 0; bar <= bars; bar++) {
        vec3s foot = blend(from, to, share_of(bar, bars));
        bool is_post = bar % 5 == 0;
        solid_rod(sketch, foot, plus(foot, times(up, is_post ? 1.08f : 0.75f)), is_post ? 0.05f : 0.022f, 4);
    }
}

void facade_balcony(model_sketch *sketch, const town_palette *palette, facade_area area, float depth_m, vec3s stain)
{
    vec3s left = xyz(area.left, area.bottom, 0);
    vec3s right = xyz(area.right, area.bottom, 0);
    vec3s out = xyz(0, 0, depth_m);

    sketch_use(sketch, palette->timber, times(stain, 0.6f));
    solid_beam(sketch, plus(left, times(out, 0.5f)), plus(right, times(out, 0.5f)), depth_m + 0.1f, 0.16f);

    sketch_use(sketch, palette->timber, stain);
    draw_fret(sketch, left, plus(left, out), area.top - area.bottom);
    draw_fret(sketch, plus(left, out), plus(right, out), area.top - area.bottom);
    draw_fret(sketch, plus(right, out), right, area.top - area.bottom);
}
