// The sun's shadows against geometry.
#include "props.h"
#include "shot.h"

typedef struct card {
    vector centre;
    double half_m;
} card;

// Upright squares that face +Z.
static card cards[12];
static const vector toward_sun = {0.4, 0.5, 1};

static const card *first_card(ray sight, double least_depth, double *depth)
{
    const card *first = NULL;
    *depth = INFINITY;
    for (const card *each = cards; each < cards + COUNT_OF(cards); each++) {
        double met = depth_of_plane(sight, each->centre, (vector){0, 0, 1});
        vector aside = subtract(add_scaled(sight.origin, sight.direction, met), each->centre);
        if (met > least_depth && met < *depth && fmax(fabs(aside.x), fabs(aside.y)) < each->half_m) {
            first = each;
            *depth = met;
        }
    }
    return first;
}

static bool is_lit(vector point)
{
    double unused;
    return !first_card((ray){point, toward_sun}, 0.05 * fabs(point.z), &unused);
}

TEST(shadows_fall_right_from_1_to_200_metres)
{
    // At each distance a small card stands before a large one, and all pairs look the same size.
    const double distances_m[] = {1, 3, 10, 30, 100, 200};
    ql_material white = lambert(1);
    for (size_t i = 0; i < COUNT_OF(distances_m); i++) {
        double scale = distances_m[i];
        double x = 0.25 * ((double)i - 2.5);
        cards[2 * i] = (card){scaled((vector){x, 0, -1}, scale), 0.11 * scale};
        cards[2 * i + 1] = (card){scaled((vector){x + 0.04, 0.08, -0.88}, scale), 0.05 * scale};
    }
    for (size_t i = 0; i < COUNT_OF(cards); i++)
        add_wall(white, cards[i].centre, cards[i].half_m);
    add_sun(toward_sun, (float)(M_PI * length(toward_sun)));

    ql_view *view = add_view_through(384, 64, (ql_camera){.fov_degrees = 15});
    shot picture = shoot(view, QL_AOV_RADIANCE);
    shot depths = shoot(view, QL_AOV_DEPTH);
    double worst = 0;
    uint32_t shadowed[COUNT_OF(cards)] = {0};
    for (uint32_t i = 0; i < picture.pixel_count; i++) {
        double depth_m;
        ray sight = ray_at(&picture, i);
        const card *seen = first_card(sight, 0, &depth_m);
        vector point = scaled(sight.direction, depth_m);

        // The margin is three texels of the coarsest cascade that a point can fall in.
        if (seen && fabs(value_at(&depths, i, 0) / depth_m - 1) < 0.01 &&
            is_clear_of_edges(is_lit, point, 0.015 * depth_m)) {
            worst = worse(worst, value_at(&picture, i, 1) - is_lit(point));
            shadowed[seen - cards] += !is_lit(point);
        }
    }
    expect_at_most("error in the share of light", worst, 0.02);
    for (size_t i = 0; i < COUNT_OF(distances_m); i++)
        expect_at_least("pixels judged in shadow", shadowed[2 * i], 20);
}

TEST(shadows_leave_no_acne_under_a_high_or_low_sun)
{
    const double elevations_degrees[] = {90, 40, 10, 5};
    add_object(make_grid(40, NULL), lambert(1), (ql_transform){.scale = {400, 400, 400}});
    ql_view *view = add_view(96, 64, (vector){0, 1.7, 0}, (vector){1, 0, -6});
    for (size_t e = 0; e < COUNT_OF(elevations_degrees); e++) {
        double angle = radians(elevations_degrees[e]);
        ql_light sun = add_sun((vector){0.6 * cos(angle), sin(angle), 0.8 * cos(angle)}, (float)(M_PI / sin(angle)));
        shot picture = shoot(view, QL_AOV_RADIANCE);

        double worst = 0;
        for (uint32_t i = 0; i < picture.pixel_count; i++)
            if (ray_at(&picture, i).direction.y < -1.7 / 300)
                worst = worse(worst, value_at(&picture, i, 1) - 1);
        expect_at_most("light lost", worst, 0.02);
        ql_light_destroy(world, sun);
    }
}

// `lit` has a bit for each quarter of the floor, in reading order.
static void expect_lit_quarters(const char *when, ql_view *view, uint32_t lit)
{
    draw_frames(1);
    shot frame = read_last_frame(view);
    shot still = shoot(view, QL_AOV_RADIANCE);

    double worst = 0;
    for (uint32_t i = 0; i < 4; i++) {
        worst = worse(worst, value_at(&still, i, 1) - (lit >> i & 1U));
        assert_int_equal(value_at(&frame, i, 1) > 50, lit >> i & 1U);
    }
    expect_at_most(when, worst, 0.02);
}

TEST(shadows_follow_changes_to_the_world)
{
    add_floor(lambert(1), (vector){0}, 4);
    ql_light sun = add_sun((vector){0, 1, 0}, (float)M_PI);
    ql_view *view = add_plan_view(2, 4, 0.5);
    expect_lit_quarters("bare", view, 0xf);

    ql_object roof = add_floor((ql_material){0}, (vector){-1, 2, -1}, 0.6);
    expect_lit_quarters("added", view, 0xe);
    ql_object_set_position(world, roof, (vector){1, 2, 1});
    expect_lit_quarters("moved", view, 0x7);

    ql_light_desc slanted = {QL_LIGHT_SUN, .direction = {-1, -1, 0}, .intensity = (float)(M_PI * M_SQRT2)};
    ql_light_update(world, sun, &slanted);
    expect_lit_quarters("sun turned", view, 0xb);
    set("shadows.enabled", "false");
    expect_lit_quarters("disabled", view, 0xf);
    set("shadows.enabled", "true");
    expect_lit_quarters("enabled", view, 0xb);

    ql_object_destroy(world, roof);
    expect_lit_quarters("removed", view, 0xf);

    ql_object_desc ghost = {.mesh = make_grid(1, NULL), .transform.position = {1, 2, 1}, .no_shadow = true};
    ql_object_create(world, &ghost);
    expect_lit_quarters("object casts none", view, 0xf);

    add_floor((ql_material){0}, (vector){1, 2, -1}, 0.6);
    slanted.no_shadow = true;
    ql_light_update(world, sun, &slanted);
    expect_lit_quarters("sun casts none", view, 0xf);
}

TEST(shadows_come_from_casters_far_out_of_sight)
{
    add_floor(lambert(1), (vector){0}, 4);
    add_sun((vector){0, 1, 0}, (float)M_PI);
    add_floor((ql_material){0}, (vector){-50, 800, -50}, 50);
    expect_lit_quarters("under a cloud's corner", add_plan_view(2, 4, 0.5), 0xe);
}

static vector dome(vector point)
{
    return (vector){point.x, -0.4 * (point.x * point.x + point.z * point.z), point.z};
}

// A convex surface cannot shade any part of itself that faces the sun.
TEST(shadows_leave_no_acne_on_a_curved_surface)
{
    add_object(make_grid(40, dome), lambert(1), (ql_transform){0});
    add_sun((vector){1, 1, 0.3}, (float)M_PI);
    ql_view *view = add_plan_view(64, 1.2f, 2);
    shot shadowed = shoot(view, QL_AOV_RADIANCE);

    set("shadows.enabled", "false");
    shot plain = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("light lost", largest_difference(&shadowed, &plain) / mean_of(&plain, 1), 0.02);
}
