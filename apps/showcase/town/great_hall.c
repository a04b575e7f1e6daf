#include "showcase/town/great_hall.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"
#include "showcase/kit/solids.h"
#include "showcase/town/facade.h"
#include "showcase/town/props.h"
#include "showcase/town/roof.h"
#include "showcase/town/terrace.h"

#include <stdlib.h>

static const vec2s half_m = {{4.4f, 4.4f}};
static const float plinth_m = 0.42f;
static const float wall_m = 3.9f;
static const float door_half_m = 1.3f;
static const float door_m = 2.9f;

placement great_hall_site(void)
{
    return (placement){xyz(20.5f, plinth_m, 6.5f), -PI / 2, 1};
}

// Squares of black brick, which have been oiled until they shine.
static paint_texel paint_floor(float u, float v)
{
    float joint = ramp(0.485f, 0.5f, fmaxf(fabsf(fraction(4 * u) - 0.5f), fabsf(fraction(4 * v) - 0.5f)));
    float tone = noise_hash((int)(4 * u), (int)(4 * v), 460);
    float wear = noise_at(u, v, (noise_layers){5, 5, 4, 461});
    return (paint_texel){.color = times(xyz(0.05f, 0.047f, 0.045f), 0.5f + 0.5f * tone + wear + joint),
                         .height_m = 0.0012f * (wear - joint),
                         .roughness = 0.04f + 0.12f * wear + 0.6f * joint};
}

// It faces up or down.
static void draw_level(model_sketch *sketch, float y, bool faces_up)
{
    for (int corner = 0; corner < 4; corner++) {
        vec3s at = xyz(corner % 2 ? half_m.x : -half_m.x, y, corner / 2 == faces_up ? -half_m.y : half_m.y);
        sketch_point(sketch, at, at.x, at.z, grey(1));
    }
    sketch_stitch(sketch, 2, 2);
}

// One face of a wall, inside or out.
static void draw_face(model_sketch *sketch, const town_palette *palette, bool has_door, uint32_t *random)
{
    if (!has_door) {
        facade_timber(sketch, palette, (facade_area){-half_m.x, half_m.x, 0, wall_m}, RED_LACQUER, random);
        return;
    }

    facade_timber(sketch, palette, (facade_area){-half_m.x, -door_half_m, 0, wall_m}, RED_LACQUER, random);
    facade_timber(sketch, palette, (facade_area){door_half_m, half_m.x, 0, wall_m}, RED_LACQUER, random);
    facade_window(sketch, palette, (facade_area){-door_half_m, door_half_m, door_m, wall_m}, 1);
}

static void draw_walls(model_sketch *sketch, const town_palette *palette)
{
    const float thickness_m = 0.06f;
    uint32_t random = 3;
    for (int wall = 0; wall < 4; wall++) {
        sketch->frame = placement_within((placement){.yaw = PI / 2 * (float)wall}, (placement){.position.z = half_m.y});
        draw_face(sketch, palette, wall == 0, &random);
        sketch_hook(sketch, xyz(-2.6f, wall_m - 0.15f, 1), 1);
        sketch_hook(sketch, xyz(2.6f, wall_m - 0.15f, 1), 1);
        sketch_enter(sketch, (placement){xyz(0, 0, -thickness_m), .yaw = PI});
        draw_face(sketch, palette, wall == 0, &random);
    }
    sketch->frame = (placement){0};
}

// Four columns on stone drums carry the ceiling's beams, from which lanterns hang.
static void draw_frame(model_sketch *sketch, const town_palette *palette)
{
    static const vec2s drum[] = {{{0.26f, 0}}, {{0.32f, 0.1f}}, {{0.32f, 0.18f}}, {{0.24f, 0.28f}}, {{0, 0.28f}}};
    for (int corner = 0; corner < 4; corner++) {
        vec3s foot = xyz(corner % 2 ? 2.2f : -2.2f, 0, corner / 2 ? 1.8f : -1.8f);
        sketch_use(sketch, palette->stone, grey(0.9f));
        solid_turned(sketch, foot, drum, LENGTH_OF(drum), 20);
        sketch_use(sketch, palette->timber, RED_LACQUER);
        solid_rod(sketch, foot, plus(foot, xyz(0, wall_m, 0)), 0.19f, 20);
        sketch_hook(sketch, xyz(0.55f * foot.x, wall_m - 0.45f, foot.z), 1.3f);
    }

    sketch_use(sketch, palette->timber, WARM_WOOD);
    draw_level(sketch, wall_m, false);
    sketch_use(sketch, palette->timber, xyz(0.1f, 0.3f, 0.32f));
    for (int beam = -4; beam <= 4; beam++) {
        float at_m = 0.9f * (float)beam;
        solid_beam(sketch, xyz(-half_m.x, wall_m - 0.2f, at_m), xyz(half_m.x, wall_m - 0.2f, at_m), 0.18f,
                   abs(beam) == 2 ? 0.5f : 0.2f);
        solid_beam(sketch, xyz(at_m, wall_m - 0.06f, -half_m.y), xyz(at_m, wall_m - 0.06f, half_m.y), 0.1f, 0.12f);
    }
}

void great_hall_build(const town_kit *kit)
{
    const float overhang_m = 1.5f;
    const town_palette *palette = &kit->palette;
    demo_stage *stage = palette->stage;
    placement site = great_hall_site();
    const ql_point middle = {site.position.x, -0.1, site.position.z};
    stage_edit(stage, &(ql_edit_desc){QL_EDIT_LEVEL, &middle, 1, .radius_m = 8, .fade_m = 4, .bare = true});

    model_sketch sketch = {.stage = stage};
    sketch_use(&sketch,
               paint_surface(stage, &(paint_desc){paint_floor, 256, 256, .reach_m = 2.8f}, (ql_material_desc){0}),
               grey(1));
    draw_level(&sketch, 0.02f, true);
    draw_walls(&sketch, palette);
    draw_frame(&sketch, palette);
    roof_hipped(&sketch, palette,
                &(roof_slope){half_m.x + overhang_m, 0.45f * half_m.x, half_m.y + overhang_m, 0, wall_m - 0.05f, 3.9f,
                              0.95f, 0.8f});
    sketch_use(&sketch, palette->stone, grey(0.9f));
    solid_beam(&sketch, xyz(-2, -plinth_m, half_m.y + 1.3f), xyz(2, -plinth_m, half_m.y + 1.3f), 0.7f, plinth_m);

    model_prefab hall = sketch_finish(&sketch);
    place_with_lanterns(&kit->lanterns, &hall, site);
    model_prefab plinth = terrace_model(palette, (terrace_plan){glms_vec2_adds(half_m, 0.9f), 1, 0.8f, 0});
    prefab_place(stage, &plinth, site);
    model_prefab jars = jars_model(palette);
    prefab_place(stage, &jars, placement_within(site, (placement){xyz(-3.4f, 0.02f, -3.1f), 0, 1}));
}
