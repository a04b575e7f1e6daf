// Contact shadows against geometry. The maps are made too coarse to see the small things that cast them.
#include "props.h"
#include "shot.h"

enum {
    SIZE_PX = 64
};

static const vector toward_light = {0.1, 0.75, -1};

// The share of its light that each pixel keeps when contact shadows are turned on.
static shot shoot_kept(ql_view *view)
{
    set("shadows.contact", "false");
    shot plain = shoot(view, QL_AOV_RADIANCE);
    set("shadows.contact", "true");
    shot kept = shoot(view, QL_AOV_RADIANCE);
    for (size_t i = 0; i < (size_t)kept.pixel_count * kept.channels; i++)
        kept.values[i] = plain.values[i] > 0 ? kept.values[i] / plain.values[i] : 1;
    return kept;
}

static void expect_none(const char *when, ql_view *view)
{
    shot kept = shoot_kept(view);
    expect_at_most(when, error_from(&kept, 1, 1), 0.01);
}

// A floor, on which a pixel is about a centimetre.
static ql_view *set_stage(float ortho_height_m)
{
    set("shadows.resolution", "32");
    set("shadows.atlas_size", "128");
    add_floor(lambert(1), (vector){0}, 4);
    return add_view_through(
        SIZE_PX, SIZE_PX,
        (ql_camera){
            {0, 0.8, 0.8}, ql_quat_look((ql_vec3){0, -1, -1}), .fov_degrees = 32, .ortho_height_m = ortho_height_m});
}

static ql_light add_light(bool is_sun, vector toward, float radius)
{
    ql_light_desc desc = {is_sun ? QL_LIGHT_SUN : QL_LIGHT_POINT, scaled(unit(toward), 1.9),
                          narrowed(scaled(toward, -1)), .source_radius_m = radius,
                          .source_radius_degrees = radius * 30};
    return ql_light_create(world, &desc);
}

// Upright and facing +Z, with its foot on the X axis.
static const vector fence_half_m = {0.15, 0.015, 0};

static ql_object add_fence(ql_material material, vector foot)
{
    return add_object(make_grid(1, NULL), material,
                      (ql_transform){add_scaled(foot, (vector){0, 1, 0}, fence_half_m.y),
                                     ql_quat_from_axis((ql_vec3){1, 0, 0}, 90),
                                     {(float)fence_half_m.x, 1, (float)fence_half_m.y}});
}

// The shadow is 4 cm long. Its edge may stray by a pixel and a half.
static void expect_fences_shadow(ql_view *view)
{
    shot kept = shoot_kept(view);
    shot normals = shoot(view, QL_AOV_NORMAL);
    double most_inside = 0;
    double lost_outside = 0;
    uint32_t inside = 0;
    for (uint32_t i = 0; i < kept.pixel_count; i++) {
        vector point = floor_at(&kept, i);
        if (value_at(&normals, i, 1) < 0.9 || fabs(point.x) > 0.18 || point.z < 0 || point.z > 0.055) {
            lost_outside = worse(lost_outside, value_at(&kept, i, 1) - 1);
        } else if (fabs(point.x) < 0.13 && point.z > 0.01 && point.z < 0.028) {
            most_inside = worse(most_inside, value_at(&kept, i, 1));
            inside++;
        }
    }
    expect_at_least("pixels judged in shadow", inside, 20);
    expect_at_most("light kept in the shadow", most_inside, 0.03);
    expect_at_most("light lost outside it", lost_outside, 0.01);
}

TEST(contact_shadows_fall_where_geometry_says)
{
    ql_view *views[] = {set_stage(0), set_stage(0.64f)};
    add_fence(lambert(1), (vector){0});
    for (uint32_t is_sun = 0; is_sun < 2; is_sun++) {
        ql_light light = add_light(is_sun, toward_light, 0.01f);
        for (size_t i = 0; i < COUNT_OF(views); i++)
            expect_fences_shadow(views[i]);
        ql_light_destroy(world, light);
    }
}

TEST(contact_shadows_show_in_real_time_frames)
{
    ql_view *view = set_stage(0);
    add_fence(lambert(1), (vector){0});
    add_light(false, toward_light, 0.01f);
    draw_frames(1);
    shot frame = read_last_frame(view);
    uint32_t middle = SIZE_PX / 2 * SIZE_PX + SIZE_PX / 2;
    expect_at_most("just before the fence", value_at(&frame, middle + SIZE_PX, 1), 20);
    expect_at_least("further from it", value_at(&frame, middle + 8 * SIZE_PX, 1), 100);
}

TEST(contact_shadows_heed_what_casts_and_receives)
{
    ql_view *view = set_stage(0);
    ql_object fence = add_fence(lambert(1), (vector){0});
    ql_light sun = add_light(true, toward_light, 0.01f);
    ql_object_set_shadows(world, fence, false, true);
    expect_none("from a fence that casts none", view);
    ql_object_set_shadows(world, fence, true, true);
    expect_fences_shadow(view);

    ql_object rug = add_floor(lambert(1), (vector){0, 0.001, 0}, 1);
    ql_object_set_shadows(world, rug, true, false);
    expect_none("on a rug that receives none", view);
    ql_object_destroy(world, rug);
    ql_object_destroy(world, fence);

    // Its material glows, but not where it is seen, as with a lantern's ribs.
    const uint8_t black[] = {0, 0, 0, 255};
    add_fence(make_material((ql_material_desc){.emission = {1, 1, 1},
                                               .emission_texture = make_texture((ql_texture_desc){1, 1, black})}),
              (vector){0});
    expect_fences_shadow(view);
    ql_light_destroy(world, sun);
    add_light(false, toward_light, 0.01f);
    expect_none("from what may be the lamp's shade", view);
}

TEST(contact_shadows_leave_a_wide_penumbra_soft)
{
    ql_view *view = set_stage(0);
    add_fence(lambert(1), (vector){0});
    for (uint32_t is_sun = 0; is_sun < 2; is_sun++) {
        ql_light light = add_light(is_sun, toward_light, 1.4f);
        expect_none("under a wide source", view);
        ql_light_destroy(world, light);
    }
}

// The fence floats 7 cm up. Its true shadow is the only one, and none lies round its outline.
TEST(contact_shadows_leave_no_halo_behind_thin_things)
{
    const vector lights[] = {{0, 1, 0.2}, {1, 1, 0}, {0, 1, 1.2}, {-1, 0.4, -1}, {0, 0.5, 1}, {0, 1, -1}};
    ql_view *view = set_stage(0);
    add_fence(lambert(1), (vector){0, 0.07, 0});
    for (size_t l = 0; l < COUNT_OF(lights); l++) {
        ql_light sun = add_light(true, lights[l], 0.01f);
        shot kept = shoot_kept(view);
        double worst = 0;
        for (uint32_t i = 0; i < kept.pixel_count; i++) {
            vector point = floor_at(&kept, i);
            vector middle = subtract((vector){0, 0.07 + fence_half_m.y, 0}, point);
            middle.x -= fmax(fmin(middle.x - middle.y * lights[l].x / lights[l].y, fence_half_m.x), -fence_half_m.x);
            if (length(cross(middle, unit(lights[l]))) > fence_half_m.y + 0.02)
                worst = worse(worst, value_at(&kept, i, 1) - 1);
        }
        expect_at_most("light lost away from the shadow", worst, 0.01);
        ql_light_destroy(world, sun);
    }
}

static vector bowl(vector point)
{
    return (vector){point.x, 0.15 * (point.x * point.x + point.z * point.z), point.z};
}

// Nothing here shades any part of itself that faces the light.
TEST(contact_shadows_leave_no_acne)
{
    const struct {
        ql_mesh mesh;
        float scale;
        double light_height;
    } shapes[] = {{make_grid(20, NULL), 500, 0.12},
                  {make_sphere(12), 1, 0.3},
                  {make_sphere(100), 1, 0.3},
                  {make_grid(30, bowl), 1, 0.45}};
    set("shadows.resolution", "32");
    set("shadows.atlas_size", "128");
    ql_view *views[] = {add_view(SIZE_PX, SIZE_PX, (vector){0.3, 0.4, 3}, (vector){0}),
                        add_view(SIZE_PX, SIZE_PX, (vector){-1, 2, -1}, (vector){0}), add_plan_view(SIZE_PX, 2.2f, 5)};

    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        float scale = shapes[s].scale;
        ql_object shape = add_object(shapes[s].mesh, lambert(1), (ql_transform){.scale = {scale, scale, scale}});
        for (uint32_t is_sun = 0; is_sun < 2; is_sun++) {
            ql_light light = add_light(is_sun, (vector){0.8, shapes[s].light_height * (2 - is_sun), 0.6}, 0.01f);
            for (size_t v = 0; v < COUNT_OF(views); v++)
                expect_none("light lost", views[v]);
            ql_light_destroy(world, light);
        }
        ql_object_destroy(world, shape);
    }
}

TEST(contact_shadows_leave_a_lit_corner_clean)
{
    const vector lights[] = {{1, 0.5, 0.1}, {1, 0.1, 0.5}, {-0.2, 1, 0.1}, {0, 1, 1}};
    set_stage(0);
    add_wall(lambert(1), (vector){0}, 4);
    ql_view *view = add_view(SIZE_PX, SIZE_PX, (vector){0.7, 0.3, 0.5}, (vector){0});
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        ql_light sun = add_light(true, lights[i], 0.01f);
        expect_none("light lost", view);
        ql_light_destroy(world, sun);
    }
}
