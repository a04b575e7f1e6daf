#include "showcase/town/bridge.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/solids.h"
#include "showcase/town/balustrade.h"
#include "showcase/town/canal.h"

enum {
    VOUSSOIRS = 25,
    WALL_COLUMNS = 76,
    STEPS = 47,
    RAIL_PANELS = 13,
};

static const float half_length_m = 9.5f;
static const float half_width_m = 1.6f;
static const float arch_radius_m = 3.75f;
static const float ring_m = 0.45f;

float bridge_deck_y(float x)
{
    float crown_y = WATER_LEVEL_M + arch_radius_m + ring_m + 0.25f;
    float rounding_m = 2.2f;
    return crown_y * (1 - (hypotf(x, rounding_m) - rounding_m) / (hypotf(half_length_m, rounding_m) - rounding_m));
}

static vec3s stone_tone(int stone, uint32_t seed)
{
    return grey(0.7f + 0.3f * noise_hash(stone, 0, seed));
}

// Each stone of the arch runs through the bridge, and stands a little proud of its walls.
static void draw_arch(model_sketch *sketch, const town_palette *palette)
{
    const int columns[4][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
    for (int stone = 0; stone < VOUSSOIRS; stone++) {
        vec3s corners[4];
        for (int i = 0; i < 4; i++) {
            float angle = PI * ((float)stone + (columns[i][0] ? 0.975f : 0.025f)) / VOUSSOIRS;
            float radius_m = arch_radius_m + (columns[i][1] ? ring_m : 0);
            corners[i] = xyz(-radius_m * cosf(angle), WATER_LEVEL_M + radius_m * sinf(angle), half_width_m + 0.06f);
        }

        sketch_use(sketch, palette->stone, stone_tone(stone, 30));
        for (int i = 0; i < 4; i++)
            sketch_point(sketch, corners[i], corners[i].x + (float)stone, -corners[i].y, grey(1));
        sketch_stitch(sketch, 2, 2);
    }

    // A band closes the joints, which the sky would otherwise show through.
    sketch_use(sketch, palette->stone, grey(0.25f));
    for (int row = 0; row < 2; row++) {
        for (int stone = 0; stone <= VOUSSOIRS; stone++) {
            vec3s out = times(compass(PI * share_of(stone, VOUSSOIRS)), arch_radius_m + (float)row * ring_m);
            sketch_point(sketch, xyz(-out.x, WATER_LEVEL_M + out.z, half_width_m + 0.045f), out.x, out.z, grey(1));
        }
    }
    sketch_stitch(sketch, VOUSSOIRS + 1, 2);

    sketch_use(sketch, palette->masonry, grey(0.55f));
    for (int row = 0; row < 2; row++) {
        for (int stone = 0; stone <= VOUSSOIRS; stone++) {
            float angle = PI * share_of(stone, VOUSSOIRS);
            float z = row ? half_width_m + 0.06f : 0;
            sketch_point(sketch, xyz(-arch_radius_m * cosf(angle), WATER_LEVEL_M + arch_radius_m * sinf(angle), z), z,
                         angle * arch_radius_m, grey(row ? 1 : 0.4f));
        }
    }
    sketch_stitch(sketch, VOUSSOIRS + 1, 2);
}

static void draw_spandrel(model_sketch *sketch, const town_palette *palette)
{
    const int rows = 5;
    float opening_m = arch_radius_m + 0.15f;

    sketch_use(sketch, palette->masonry, grey(1));
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= WALL_COLUMNS; column++) {
            float x = half_length_m * (2 * share_of(column, WALL_COLUMNS) - 1);
            float bottom = WATER_LEVEL_M + sqrtf(fmaxf(opening_m * opening_m - x * x, 0));
            float y = glm_lerp(bottom, bridge_deck_y(x), share_of(row, rows));
            vec3s shade = blend(xyz(0.25f, 0.33f, 0.2f), grey(row == rows ? 0.55f : 1), ramp(WATER_LEVEL_M, 0.8f, y));
            sketch_point(sketch, xyz(x, y, half_width_m), x, -y, shade);
        }
    }
    sketch_stitch(sketch, WALL_COLUMNS + 1, rows + 1);
}

static vec3s rail_foot(int post)
{
    float x = (half_length_m - 0.3f) * (2 * share_of(post, RAIL_PANELS) - 1);
    return xyz(x, bridge_deck_y(x), half_width_m - 0.08f);
}

static void draw_parapet(model_sketch *sketch, const town_palette *palette)
{
    const float rail_m = 0.76f;
    for (int post = 0; post <= RAIL_PANELS; post++) {
        vec3s foot = rail_foot(post);
        balustrade_post(sketch, palette, foot, rail_m);
        if (post == RAIL_PANELS)
            break;

        vec3s next = rail_foot(post + 1);
        sketch_use(sketch, palette->stone, stone_tone(post, 31));
        solid_beam(sketch, foot, next, 0.42f, 0.18f);
        balustrade_panel(sketch, palette, foot, next, rail_m);
        if (post % 2 == 0)
            sketch_hook(sketch, plus(blend(foot, next, 0.5f), xyz(0, 0.68f, 0.42f)), 0.85f);
    }
}

static void draw_steps(model_sketch *sketch, const town_palette *palette)
{
    float tread_m = 2 * half_length_m / STEPS;
    for (int step = 0; step < STEPS; step++) {
        float x = tread_m * ((float)step + 0.5f) - half_length_m;
        float y = bridge_deck_y(x) - 0.15f;
        sketch_use(sketch, palette->stone, stone_tone(step, 33));
        solid_beam(sketch, xyz(x, y, 0.05f - half_width_m), xyz(x, y, half_width_m - 0.05f), tread_m + 0.04f, 0.3f);
    }
}

model_prefab bridge_model(const town_palette *palette)
{
    model_sketch sketch = {.stage = palette->stage};
    draw_steps(&sketch, palette);
    sketch_hook(&sketch, xyz(0, WATER_LEVEL_M + arch_radius_m, 0), 1.3f);

    for (int side = 0; side < 2; side++) {
        sketch.frame.yaw = PI * (float)side;
        draw_arch(&sketch, palette);
        draw_spandrel(&sketch, palette);
        draw_parapet(&sketch, palette);
    }
    return sketch_finish(&sketch);
}
