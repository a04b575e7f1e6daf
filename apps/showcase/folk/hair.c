// Long hair, as cards: down her back, before each shoulder, and in a parted fringe.
#include "showcase/folk/flesh.h"
#include "showcase/folk/gait.h"
#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"

enum {
    CARD_ROWS = 28,
    CARD_COLUMNS = 3,
};

// Strands that thin toward the card's sides, and end at many lengths.
static paint_texel paint_lock(float u, float v)
{
    float strands = noise_at(u + 0.015f * sinf(9 * v), v, (noise_layers){22, 1, 2, 420});
    float tips =
        noise_at(u, v, (noise_layers){10, 5, 2, 424}); // Each strand rises and dips, which breaks up its highlight.
    float end = 0.68f + 0.45f * noise_at(u, 0, (noise_layers){14, 1, 2, 421}) - 0.4f * fabsf(u - 0.5f);
    float cover = ramp(0.75f, 0.95f, strands + 0.8f * sinf(PI * u)) * ramp(end, end - 0.25f, v) * ramp(1, 0.95f, v);
    return (paint_texel){.color = times(xyz(0.018f, 0.012f, 0.011f), 0.3f + 1.4f * strands),
                         .height_m = 0.0025f * tips,
                         .roughness = 0.22f + 0.1f * strands,
                         .clearness = 1 - cover};
}

// Below her ears each lock falls in waves, which part its highlight into bands.
static vec3s lock_at(const vec3s path[4], float along)
{
    const float wave_cm = 15;
    vec3s at = curve_at(path, along);
    float phase = TAU * at.y / wave_cm + 0.3f * path[3].x;
    return plus(at, times(xyz(0.6f * cosf(phase), 0, sinf(phase)), 0.95f * ramp(2, -8, at.y)));
}

// The path is in centimetres from the middle of the skull. The card lies across the way out from the neck.
static void draw_card(model_sketch *sketch, const vec3s path[4], float width_cm)
{
    for (int row = CARD_ROWS - 1; row >= 0; row--) {
        float along = share_of(row, CARD_ROWS - 1);
        vec3s middle = lock_at(path, along);
        vec3s way = minus(lock_at(path, along + 0.02f), lock_at(path, along - 0.02f));
        vec3s out =
            unit(xyz(middle.x, fmaxf(middle.y, 0), middle.z + fmaxf(-0.8f * middle.y - 6, 0) * (path[3].z > 0)));
        vec3s right = unit(glms_vec3_cross(out, way));
        sketch_bind(sketch, HEAD, CHEST, ramp(-3, -17, middle.y));
        for (int column = 0; column < CARD_COLUMNS; column++) {
            float u = share_of(column, CARD_COLUMNS - 1);
            vec3s point =
                plus(middle, times(minus(times(right, u - 0.5f), times(out, 0.3f * fabsf(u - 0.5f))), width_cm));
            sketch_point(sketch, plus(times(point, HEAD_CM), xyz(0, EYE_LEVEL_M, 0)), u, along, grey(1));
        }
    }
    sketch_stitch(sketch, CARD_COLUMNS, CARD_ROWS);
}

static void draw_lock(model_sketch *sketch, int index, float side)
{
    const int behind = 30;
    const int before = 14;
    float loose = noise_hash(index, (int)side, 422);
    float stray = noise_hash(index, (int)side, 423) - 0.5f;
    vec3s path[4];
    if (index < behind) {
        vec3s out = compass(-PI / 2 * (1 - 1.02f * share_of(index, behind - 1)));
        path[0] = plus(times(out, 3), xyz(0, 9.6f, -1));
        path[1] = plus(times(out, 13.5f + 2 * loose), xyz(0, 8, -1));
        path[2] = plus(times(out, 7 + loose), xyz(0, -6, -11.5f));
        path[3] = xyz(8 * out.x + 4 * stray, -48 + 12 * loose, -20 - 2 * loose);
    } else if (index < behind + before) {
        float ahead = 6 * share_of(index - behind, before - 1) - 1;
        path[0] = xyz(2.5f, 9.3f, 0.7f * ahead);
        path[1] = xyz(13 + 2 * loose - 0.3f * ahead, 8, ahead);
        path[2] = xyz(2.5f + 2 * loose, -9, 7 + 0.7f * ahead);
        path[3] = xyz(10 + 3 * stray, -44 + 10 * loose, 16.5f + 0.25f * ahead);
    } else {
        float swept = share_of(index - behind - before, 7);
        path[0] = xyz(0.3f, 9.5f, 4 - 2 * swept);
        path[1] = xyz(1 + 3 * swept, 7.5f, 9.6f - 2 * swept);
        path[2] = xyz(6.3f + 1.6f * swept, 4.5f, 8.8f - 3 * swept);
        path[3] = xyz(7.2f + stray, -4 - 4 * loose, 4.2f - 2 * swept);
    }
    for (int i = 0; i < 4; i++)
        path[i].x *= side;
    draw_card(sketch, path, 2.4f + 1.2f * loose);
}

void hair_draw(model_sketch *sketch)
{
    const int locks = 52; // On each side.
    const ql_material_desc fibres = {.blended = true, .double_sided = true, .hair.strength = 1};
    surface_look look = paint_surface(sketch->stage, &(paint_desc){paint_lock, 128, 256, 0.03f, .clamp = true}, fibres);
    sketch_use(sketch, (surface_look){look.material, 1}, grey(1));
    for (int i = 0; i < 2 * locks; i++)
        draw_lock(sketch, i / 2, i % 2 ? -1 : 1);
}
