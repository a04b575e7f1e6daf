#include "showcase/cave/vents.h"

#include "showcase/cave/hall.h"
#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"

static const ql_vec3 gravity = {0, -9.81f, 0};
static const float seen_from_m = 70;

static float from_middle(float u, float v)
{
    return 2 * hypotf(u - 0.5f, v - 0.5f);
}

// Four frames of billows.
static paint_texel paint_smoke(float u, float v)
{
    float out = from_middle(fraction(2 * u), fraction(2 * v));
    float billows = noise_at(u, v, (noise_layers){8, 8, 4, 160});
    return (paint_texel){.color = grey(0.6f + 0.4f * billows),
                         .clearness = 1 - ramp(0, 1, 1.3f * (1 - out) + 2 * billows - 1.3f) * ramp(1, 0.7f, out)};
}

// Four torn gobs, each hottest in its middle.
static paint_texel paint_gobs(float u, float v)
{
    float out = from_middle(fraction(2 * u), fraction(2 * v));
    float depth = 0.62f - out + 1.1f * (noise_at(u, v, (noise_layers){10, 10, 3, 161}) - 0.5f);
    float heat = ramp(-0.1f, 0.7f, depth);
    return (paint_texel){.color = xyz(0.15f + 0.85f * heat, 0.03f + 0.97f * heat * heat, powf(heat, 4)),
                         .clearness = 1 - ramp(0, 0.08f, depth) * ramp(1, 0.9f, out)};
}

// Soot, strewn with drops that have set. The newest still glow.
static paint_texel paint_spatter(float u, float v)
{
    float near = ramp(1, 0.25f, from_middle(u, v) + 0.5f * (noise_at(u, v, (noise_layers){6, 6, 5, 162}) - 0.3f));
    float ragged = noise_at(u, v, (noise_layers){90, 90, 2, 163});
    noise_cell drop = noise_cell_at(u, v, (noise_layers){46, 46, 1, 164});
    float inside =
        ramp(0, 0.12f, near * (0.12f + 0.4f * fraction(7 * drop.chance)) - drop.nearest * (0.4f + 1.2f * ragged));
    float heat = inside * ramp(0.6f, 1, drop.chance);
    return (paint_texel){.color = grey(0.025f),
                         .glow = xyz(heat * heat, 0.12f * powf(heat, 4), 0),
                         .height_m = 0.025f * inside,
                         .roughness = 0.95f - 0.55f * inside,
                         .clearness = 1 - fmaxf(inside, 0.8f * near)};
}

// Where the crust has not had time to form.
static paint_texel paint_melt(float u, float v)
{
    float churn = noise_at(u, v, (noise_layers){9, 9, 3, 165});
    float heat = ramp(1, 0, from_middle(u, v) + 0.7f * (churn - 0.3f));
    return (paint_texel){.color = grey(0.03f),
                         .glow = xyz(heat, 0.3f * heat * heat, 0.015f * powf(heat, 4)),
                         .roughness = 0.7f,
                         .clearness = 1 - ramp(0, 0.4f, heat) * ramp(1, 0.85f, from_middle(u, v))};
}

static void spray(demo_stage *stage, ql_emitter_desc vent, float vigour, ql_texture gobs)
{
    vent.forces.acceleration = gravity;
    vent.size_variation = 0.7f;
    vent.color = (ql_rgba){0.03f, 0.03f, 0.03f, 1};
    vent.emission = (ql_rgb){8000, 1900, 110};

    ql_emitter_desc jet = vent;
    jet.rate_per_s = 220 * vigour;
    jet.burst = (uint32_t)(45 * vigour);
    jet.life_s = 1.3f;
    jet.launch = (ql_launch){{0.5f, 0, 0.5f}, true, .burst_radius_m = 0.1f, 6.2f * vigour, 0.75f, 14};
    jet.size_m = 0.36f;
    jet.texture = gobs;
    jet.flipbook = (ql_flipbook){2, 2, .frames_per_s = QL_NONE, .random_start = true};
    jet.stretch_s = 0.04f;
    jet.curves =
        (ql_life_curves){.size = {{0, 1}, {1, 0.35f}}, .emission = {{0, {1, 1, 1}}, {1, {0.45f, 0.2f, 0.05f}}}};
    stage_emitter(stage, &jet);

    // These land on the banks, and cool there.
    ql_emitter_desc drops = vent;
    drops.rate_per_s = 110 * vigour;
    drops.burst = (uint32_t)(70 * vigour);
    drops.life_s = 4;
    drops.launch = (ql_launch){{0.5f, 0, 0.5f}, true, .burst_radius_m = 0.1f, 7 * vigour, 0.6f, 24};
    drops.collision = (ql_collision){.world = true, .bounce = 0.15f, .friction = 2};
    drops.size_m = 0.07f;
    drops.stretch_s = 0.02f;
    drops.soft_m = QL_NONE;
    drops.curves =
        (ql_life_curves){.opacity = {{0.8f, 1}, {1, 0}},
                         .emission = {{0, {1, 1, 1}}, {0.35f, {0.6f, 0.3f, 0.1f}}, {0.9f, {0.02f, 0.002f, 0}}}};
    stage_emitter(stage, &drops);
}

static void sparkle(demo_stage *stage, ql_emitter_desc vent, float vigour)
{
    vent.life_variation = 0.6f;
    vent.size_variation = 0.5f;
    vent.additive = 1;
    vent.unlit = true;
    vent.emission = (ql_rgb){36000, 9000, 800};
    vent.curves = (ql_life_curves){.emission = {{0, {1, 1, 1}}, {0.6f, {0.5f, 0.3f, 0.1f}}, {1, {0, 0, 0}}}};

    ql_emitter_desc sparks = vent;
    sparks.rate_per_s = 30 * vigour;
    sparks.life_s = 1.9f;
    sparks.launch = (ql_launch){{0.4f, 0, 0.4f}, true, .speed_mps = 11 * vigour, 0.5f, 32};
    sparks.forces = (ql_forces){gravity, .drag_per_s = 0.6f};
    sparks.collision = (ql_collision){.world = true, .bounce = 0.4f, .friction = 0.2f};
    sparks.kind = QL_PARTICLE_TRAIL;
    sparks.trail_s = 0.11f;
    sparks.size_m = 0.012f;
    stage_emitter(stage, &sparks);

    ql_emitter_desc embers = vent;
    embers.rate_per_s = 55;
    embers.life_s = 8;
    embers.launch = (ql_launch){{2.5f, 0, 6}, true, .speed_mps = 1.5f, 0.7f, 30};
    embers.forces = (ql_forces){{0, 1.1f, 0}, 1.2f, .turbulence = 2.2f, 1.5f};
    embers.size_m = 0.022f;
    embers.stretch_s = 0.03f;
    stage_emitter(stage, &embers);
}

static void smoulder(demo_stage *stage, ql_emitter_desc vent, ql_texture smoke)
{
    vent.rate_per_s = 3;
    vent.life_s = 9;
    vent.launch = (ql_launch){{1, 0, 1}, true, .speed_mps = 1.3f, 0.3f};
    vent.forces = (ql_forces){{0, 0.35f, 0}, 0.5f, .turbulence = 0.3f, 2};
    vent.size_m = 4.5f;
    vent.size_variation = 0.3f;
    vent.color = (ql_rgba){0.6f, 0.58f, 0.56f, 0.2f};
    vent.emission = (ql_rgb){700, 130, 8}; // The spray lights it from within.
    vent.texture = smoke;
    vent.flipbook = (ql_flipbook){2, 2, .frames_per_s = 0.3f, .random_start = true};
    vent.turn_degrees = 180;
    vent.spin_degrees_per_s = 14;
    vent.curves = (ql_life_curves){.size = {{0, 0.25f}, {1, 1}},
                                   .opacity = {{0, 0}, {0.08f, 1}, {1, 0}},
                                   .emission = {{0, {1, 1, 1}}, {0.15f, {0.3f, 0.3f, 0.3f}}, {0.5f, {0, 0, 0}}}};
    stage_emitter(stage, &vent);
}

void vents_build(demo_stage *stage, placement site)
{
    const ql_material_desc clear = {.blended = true};
    const ql_material_desc glowing = {.emission = {6000, 6000, 6000}, .blended = true};
    ql_texture smoke = paint_textures(stage, &(paint_desc){paint_smoke, 256, .height = 256}, clear).base_color_texture;
    ql_texture gobs = paint_textures(stage, &(paint_desc){paint_gobs, 128, .height = 128}, clear).base_color_texture;
    ql_material spatter = paint_surface(stage, &(paint_desc){paint_spatter, 512, 512, .reach_m = 8}, glowing).material;
    ql_material melt = paint_surface(stage, &(paint_desc){paint_melt, 128, .height = 128}, glowing).material;

    // How far in, and how vigorous.
    const vec2s vents[] = {{{28.6f, 1}}, {{18, 0.8f}}, {{42, 0.9f}}};
    for (int i = 0; i < LENGTH_OF(vents); i++) {
        ql_point place = to_ql_point(placement_point(site, hall_lava_point(vents[i].x)));
        float turn_degrees = 110 * (float)i;
        stage_decal(stage, &(ql_decal_desc){spatter, .position = place, .turn_degrees = turn_degrees, {8, 8}, 3.5f});
        stage_decal(stage, &(ql_decal_desc){melt, .position = place, .turn_degrees = turn_degrees, {2.4f, 2.4f}, 0.2f});

        place.y += 0.05;
        const ql_emitter_desc vent = {
            .transform = {place, .rotation = ql_quat_from_axis((ql_vec3){0, 1, 0}, glm_deg(site.yaw))},
            .start_s = -20 - 0.37f * (float)i,
            .visible_m = seen_from_m};
        spray(stage, vent, vents[i].y, gobs);
        sparkle(stage, vent, vents[i].y);
        smoulder(stage, vent, smoke);
    }
}
