#include "showcase/kit/solids.h"

#include "showcase/kit/noise.h"

typedef struct cross_axes {
    vec3s side, up;
} cross_axes;

// side x up = along, and `side` is as near to the hint as it can be.
static cross_axes axes_across(vec3s along, vec3s side_hint)
{
    vec3s up = unit(glms_vec3_cross(along, side_hint));
    return (cross_axes){glms_vec3_cross(up, along), up};
}

static vec3s level_side(vec3s along)
{
    return fabsf(along.y) > 0.99f ? xyz(1, 0, 0) : unit(xyz(along.z, 0, -along.x));
}

static vec3s point_across(vec3s centre, cross_axes axes, vec2s offset)
{
    return plus(centre, plus(times(axes.side, offset.x), times(axes.up, offset.y)));
}

// Each solid shows its own part of the texture.
static float texture_shift(vec3s place)
{
    return 4 * noise_hash((int)(place.x * 37 + place.y * 11), (int)(place.z * 37 + place.y * 53), 1);
}

static void close_beam(model_sketch *sketch, vec3s centre, cross_axes axes, const vec2s section[8], bool is_start)
{
    static const int strip[8] = {6, 7, 5, 0, 4, 1, 3, 2};
    float shift = texture_shift(centre);
    for (int i = 0; i < 8; i++) {
        vec2s offset = section[strip[is_start ? i ^ 1 : i]];
        sketch_point(sketch, point_across(centre, axes, offset), shift + offset.x, offset.y, grey(0.9f));
    }
    sketch_stitch(sketch, 2, 4);
}

void solid_beam(model_sketch *sketch, vec3s from, vec3s to, float width, float height)
{
    vec3s along = unit(minus(to, from));
    cross_axes axes = axes_across(along, level_side(along));
    float bevel = fminf(0.12f * fminf(width, height), 0.03f);
    float x = width / 2;
    float y = height / 2;
    const vec2s section[8] = {
        {{x, bevel - y}},  {{x, y - bevel}},  {{x - bevel, y}},  {{bevel - x, y}},
        {{-x, y - bevel}}, {{-x, bevel - y}}, {{bevel - x, -y}}, {{x - bevel, -y}},
    };

    float shift = texture_shift(from);
    for (int end = 0; end < 2; end++) {
        float u = shift + (float)end * glms_vec3_distance(from, to);
        float v = shift;
        for (int i = 0; i <= 8; i++) {
            sketch_point(sketch, point_across(end ? to : from, axes, section[i % 8]), u, v, grey(1));
            v += glms_vec2_distance(section[i % 8], section[(i + 1) % 8]);
        }
    }
    sketch_stitch(sketch, 9, 2);

    close_beam(sketch, from, axes, section, true);
    close_beam(sketch, to, axes, section, false);
}

void solid_tube(model_sketch *sketch, const solid_ring *rings, uint32_t count, uint32_t sides)
{
    cross_axes axes = {.side = level_side(unit(minus(rings[1].centre, rings[0].centre)))};
    float girth = TAU * rings[(count - 1) / 2].radius;
    float u = texture_shift(rings[0].centre);
    for (uint32_t i = 0; i < count; i++) {
        vec3s before = rings[i > 0 ? i - 1 : i].centre;
        vec3s after = rings[i + 1 < count ? i + 1 : i].centre;
        axes = axes_across(unit(minus(after, before)), axes.side);
        u += glms_vec3_distance(before, rings[i].centre);

        for (uint32_t side = 0; side <= sides; side++) {
            float turn = (float)side / (float)sides;
            vec2s offset = {{rings[i].radius * cosf(TAU * turn), rings[i].radius * sinf(TAU * turn)}};
            sketch_point(sketch, point_across(rings[i].centre, axes, offset), u, turn * girth, grey(1));
        }
    }
    sketch_stitch(sketch, sides + 1, count);
}

void solid_rod(model_sketch *sketch, vec3s from, vec3s to, float radius, uint32_t sides)
{
    solid_tube(sketch, (solid_ring[]){{from, radius}, {to, radius}}, 2, sides);
}

void solid_turned(model_sketch *sketch, vec3s base, const vec2s *outline, uint32_t count, uint32_t sides)
{
    float girth = TAU * outline[count / 2].x;
    float v = 0;
    for (uint32_t i = 0; i < count; i++) {
        v -= i > 0 ? glms_vec2_distance(outline[i - 1], outline[i]) : 0;
        for (uint32_t side = 0; side <= sides; side++) {
            float turn = (float)side / (float)sides;
            vec3s offset = plus(times(compass(-TAU * turn), outline[i].x), xyz(0, outline[i].y, 0));
            sketch_point(sketch, plus(base, offset), turn * girth, v, grey(1));
        }
    }
    sketch_stitch(sketch, sides + 1, count);
}

void solid_panel(model_sketch *sketch, vec3s lower_left, vec2s size, float left_u, float right_u)
{
    for (int corner = 0; corner < 4; corner++) {
        bool is_right = corner & 1;
        bool is_top = corner & 2;
        vec3s offset = xyz(is_right ? size.x : 0, is_top ? size.y : 0, 0);
        sketch_point(sketch, plus(lower_left, offset), is_right ? right_u : left_u, is_top ? 0 : 1, grey(1));
    }
    sketch_stitch(sketch, 2, 2);
}
