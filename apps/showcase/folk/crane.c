#include "showcase/folk/crane.h"

#include "showcase/kit/solids.h"

static const vec3s white = {{0.85f, 0.84f, 0.8f}};
static const vec3s black = {{0.015f, 0.015f, 0.018f}};

static void draw_feather(model_sketch *sketch, vec3s root, vec3s along, vec3s across)
{
    static const float widths[] = {0.5f, 1, 0.9f, 0.15f};
    for (int row = 0; row < LENGTH_OF(widths); row++) {
        float out = sqrtf(share_of(row, LENGTH_OF(widths) - 1));
        vec3s rib = plus(plus(root, times(along, out)), xyz(0, -0.06f * out * out, 0));
        sketch_point(sketch, minus(rib, times(across, widths[row])), 0, 0, grey(0.8f));
        sketch_point(sketch, plus(rib, times(across, widths[row])), 0, 0, grey(1));
    }
    sketch_stitch(sketch, 2, LENGTH_OF(widths));
}

// From the tail to the breast.
static void draw_body(model_sketch *sketch)
{
    solid_ring rings[12];
    for (int i = 0; i < LENGTH_OF(rings); i++) {
        float along = share_of(i, LENGTH_OF(rings) - 1);
        rings[i] = (solid_ring){blend(xyz(0, 0.74f, -0.38f), xyz(0, 0.98f, 0.28f), along),
                                0.15f * powf(fabsf(sinf(PI * powf(along, 1.3f))), 0.6f)};
    }
    sketch->tint = white;
    solid_tube(sketch, rings, LENGTH_OF(rings), 12);
}

static void draw_neck(model_sketch *sketch, crane_pose pose)
{
    // Two points that bend it, the head, and the way that the bill points.
    static const vec3s necks[CRANE_POSES][4] = {
        [CRANE_WATCHING] = {{{0, 1.08f, 0.48f}}, {{0, 1.3f, 0.16f}}, {{0, 1.48f, 0.32f}}, {{0, -0.2f, 1}}},
        [CRANE_FEEDING] = {{{0, 1, 0.5f}}, {{0, 0.8f, 0.56f}}, {{0, 0.42f, 0.62f}}, {{0, -1, 0.4f}}},
        [CRANE_DANCING] = {{{0, 1.1f, 0.46f}}, {{0, 1.3f, 0.22f}}, {{0, 1.52f, 0.27f}}, {{0, 1, 0.6f}}},
    };
    const vec3s path[] = {xyz(0, 0.93f, 0.14f), necks[pose][0], necks[pose][1], necks[pose][2]};
    solid_ring rings[13];
    for (int i = 0; i < LENGTH_OF(rings); i++) {
        float along = share_of(i, LENGTH_OF(rings) - 1);
        rings[i] = (solid_ring){curve_at(path, along), 0.024f + 0.07f * powf(1 - along, 4)};
    }
    sketch->tint = white;
    solid_tube(sketch, rings, 6, 8);
    sketch->tint = black;
    solid_tube(sketch, rings + 5, LENGTH_OF(rings) - 5, 8);

    vec3s way = unit(necks[pose][3]);
    vec3s head = path[3];
    const solid_ring skull[] = {{minus(head, times(way, 0.04f)), 0},
                                {minus(head, times(way, 0.02f)), 0.028f},
                                {plus(head, times(way, 0.02f)), 0.033f},
                                {plus(head, times(way, 0.07f)), 0.016f}};
    sketch->tint = white;
    solid_tube(sketch, skull, LENGTH_OF(skull), 8);
    sketch->tint = xyz(0.4f, 0.36f, 0.2f);
    solid_tube(sketch, (solid_ring[]){skull[3], {plus(head, times(way, 0.22f)), 0.002f}}, 2, 6);

    vec3s crown = plus(head, times(xyz(0, way.z, -way.y), 0.018f));
    sketch->tint = xyz(0.75f, 0.03f, 0.02f);
    solid_tube(
        sketch,
        (solid_ring[]){{crown, 0}, {plus(crown, times(way, 0.02f)), 0.022f}, {plus(crown, times(way, 0.06f)), 0}}, 3,
        6);
}

// The inner feathers are black. On a folded wing they droop over the tail.
static void draw_wing(model_sketch *sketch, float side, bool is_spread)
{
    const int feathers = 18;
    const vec3s arm[] = {xyz(0.08f * side, 0.98f, 0.1f), xyz(0.3f * side, 1.2f, 0.12f), xyz(0.45f * side, 1.42f, 0.2f),
                         xyz(0.68f * side, 1.5f, 0.1f)};
    for (int i = 0; i < feathers; i++) {
        float out = share_of(i, feathers - 1);
        vec3s root = xyz(side * (0.03f + 0.11f * sinf(2 * out)), 0.96f - 0.16f * out, 0.02f * (float)(i % 3) - 0.14f);
        vec3s along = xyz(-0.4f * root.x, -0.14f, -0.3f - 0.04f * (float)(i % 3));
        vec3s across = xyz(0.012f * side, -0.028f, 0.01f);
        if (is_spread) {
            vec3s fan = compass(1.9f * out * out * out - 1.35f);
            root = curve_at(arm, out);
            along = times(xyz(side * fan.x, 0.8f * fan.z, 0.55f * fminf(fan.z, 0)), 0.38f + 0.08f * out);
            across = times(xyz(-side * fan.z, fan.x, 0.2f), 0.036f);
        }
        sketch->tint = !is_spread || out < 0.6f ? black : white;
        draw_feather(sketch, root, along, across);
        sketch->tint = white;
        for (int face = -1; face <= 1 && is_spread; face += 2)
            draw_feather(sketch, plus(root, xyz(0, 0.02f, 0.02f * (float)face)), times(along, 0.55f), across);
    }
}

static void draw_leg(model_sketch *sketch, float side, bool is_lifted)
{
    vec3s hock = xyz(0.05f * side, is_lifted ? 0.52f : 0.42f, is_lifted ? 0.14f : 0.05f * side - 0.07f);
    vec3s foot = is_lifted ? xyz(hock.x, 0.3f, -0.08f) : xyz(hock.x, -0.1f, 0.13f * side);
    sketch->tint = grey(0.04f);
    solid_tube(sketch, (solid_ring[]){{foot, 0.009f}, {hock, 0.014f}, {xyz(hock.x, 0.8f, -0.03f), 0.016f}}, 3, 5);
}

model_prefab crane_model(demo_stage *stage, surface_look plumage, crane_pose pose)
{
    model_sketch sketch = {.stage = stage};
    sketch_use(&sketch, plumage, white);
    draw_body(&sketch);
    draw_neck(&sketch, pose);
    for (int side = -1; side <= 1; side += 2) {
        draw_wing(&sketch, (float)side, pose == CRANE_DANCING);
        draw_leg(&sketch, (float)side, side > 0 && pose == CRANE_DANCING);
    }
    return sketch_finish(&sketch);
}
