// Shapes, against the distance to each.
#include "props.h"
#include "shot.h"

#include <string.h>

static const ql_shape_desc sizes = {.size = {2, 1, 1.5f}, .radius = 0.6f, .height = 2, .tube_radius = 0.3f};

// Zero on the surface, and rising outward at a metre a metre.
static double height_over(ql_shape_kind kind, vector at)
{
    double across = hypot(at.x, at.z);
    switch (kind) {
    case QL_SHAPE_BOX:
        return fmax(fabs(at.x) - 1, fmax(fabs(at.y) - 0.5, fabs(at.z) - 0.75));
    case QL_SHAPE_SPHERE:
        return length(at) - 0.6;
    case QL_SHAPE_PLANE:
        return fmax(at.y, fmax(fabs(at.x) - 1, fabs(at.z) - 0.75));
    case QL_SHAPE_CYLINDER:
        return fmax(across - 0.6, fabs(at.y) - 1);
    case QL_SHAPE_CAPSULE:
        return hypot(across, fmax(fabs(at.y) - 0.4, 0)) - 0.6;
    case QL_SHAPE_CONE:
        return fmax((across + 0.3 * (at.y - 1)) / hypot(1, 0.3), -1 - at.y);
    default:
        return hypot(across - 0.6, at.y) - 0.3;
    }
}

TEST(shapes_lie_on_their_formulas_and_face_outward)
{
    ql_view *views[] = {add_view(24, 24, (vector){1.5, 1.5, 2}, (vector){0}),
                        add_view(24, 24, (vector){-1.5, -1.5, -2}, (vector){0})};
    for (ql_shape_desc desc = sizes; desc.kind <= QL_SHAPE_TORUS; desc.kind++) {
        set("lod.error_px", "0");
        ql_object object = add_object(ql_mesh_create_shape(renderer, &desc, NULL), lambert(1), (ql_transform){0});
        double error_m = 0;
        uint32_t seen = 0;
        uint32_t astray = 0;
        for (size_t side = 0; side < COUNT_OF(views); side++) {
            shot depth = shoot(views[side], QL_AOV_DEPTH);
            shot normals = shoot(views[side], QL_AOV_NORMAL);
            for (uint32_t pixel = 0; pixel < depth.pixel_count; pixel++) {
                if (value_at(&depth, pixel, 0) == 0)
                    continue;

                ray sight = ray_at(&depth, pixel);
                vector at = add_scaled(sight.origin, sight.direction, value_at(&depth, pixel, 0));
                vector normal = vector_at(&normals, pixel);
                double rise = height_over(desc.kind, add_scaled(at, normal, 0.01)) - height_over(desc.kind, at);
                error_m = worse(error_m, height_over(desc.kind, at));
                astray += rise < 0.0099 || dot(normal, unit(sight.direction)) > 0.1;
                seen++;
            }
        }
        expect_at_least("pixels", seen, 70);
        expect_at_most("metres", error_m, 0.004);
        expect_at_most("normals astray, at corners", astray, 2);
        ql_object_destroy(world, object);
    }
}

TEST(shapes_name_what_is_wrong_with_them)
{
    const struct {
        ql_shape_desc desc;
        const char *words;
    } faults[] = {{{.kind = 99}, "`kind`"},
                  {{.radius = NAN}, "NaN"},
                  {{.size.y = -1}, "negative"},
                  {{.segments = 5000}, "at most"},
                  {{QL_SHAPE_CONE, .segments = 2}, "at least 3"},
                  {{QL_SHAPE_CAPSULE, .height = 0.9f}, "includes its ends"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        ql_error error = {0};
        assert_int_equal(ql_mesh_create_shape(renderer, &faults[i].desc, &error).id, 0);
        assert_non_null(strstr(error.message, faults[i].words));
    }
}
