// Shadows against geometry, from 1 m to 500 m: light, umbra, foot and penumbra.
//
// A white card faces the camera, over a kilometre of ground. A wall stands on it, with its left face edge on to the
// camera, and is lit from the right. The picture is a quarter of 1080p across and so are the maps, so texels are as
// coarse as they are there.
#include "props.h"
#include "shot.h"

enum {
    WIDTH = 480,
    HEIGHT = 270,
};

// Lengths are shares of the card's distance.
static const double fin_height = 0.6;
static const double fin_thickness = 0.02;
static const double fin_top = 0.3; // It reaches from there down to the card's lower edge.
static const double lamp_distance = 1.6;
static const double measured_x = -0.42;
static const double pixel = 2 * 0.57735 / HEIGHT;

typedef struct trial {
    ql_light_kind kind;
    double distance_m, elevation_degrees, penumbra_px;
} trial;

typedef struct errors {
    double lit, umbra, foot, width;
} errors;

static vector toward_light(const trial *tried, vector point, double *distance)
{
    double angle = radians(tried->elevation_degrees);
    vector toward = {cos(angle), 0, sin(angle)};
    *distance = 1;
    if (tried->kind == QL_LIGHT_SUN)
        return toward;

    toward = subtract(add_scaled((vector){measured_x, fin_top, -1}, toward, lamp_distance), point);
    *distance = length(toward);
    return unit(toward);
}

// The share of a disc that shows past a straight edge, `offset` radii from its centre.
static double disc_share(double offset)
{
    offset = fmin(fmax(offset, -1), 1);
    return 0.5 + (offset * sqrt(1 - offset * offset) + asin(offset)) / M_PI;
}

static void add_light(const trial *tried)
{
    double scale = tried->distance_m;
    double to_fin = (fin_thickness / 2 - measured_x) / cos(radians(tried->elevation_degrees));
    double spread = tried->penumbra_px * pixel / 2 / to_fin;
    double unused;
    vector toward = toward_light(tried, (vector){measured_x, fin_top, -1}, &unused);
    ql_light_create(
        world, &(ql_light_desc){
                   tried->kind, scaled(add_scaled((vector){measured_x, fin_top, -1}, toward, lamp_distance), scale),
                   narrowed(scaled(toward, -1)),
                   .intensity = (float)(M_PI * (tried->kind == QL_LIGHT_SUN ? 1 : scale * scale)),
                   .inner_cone_degrees = 44, .source_radius_m = (float)(spread * (lamp_distance - to_fin) * scale),
                   .source_radius_degrees = (float)(atan(spread) * 180 / M_PI)});
}

static shot draw_trial(const trial *tried, const char *filter)
{
    double scale = tried->distance_m;
    start_world();
    set("shadows.filter", "%s", filter);
    set("shadows.resolution", "512");
    set("still.samples", "2");
    add_floor((ql_material){0}, (vector){0, -1.7, 0}, 500);
    add_object(make_grid(1, NULL), lambert(1),
               (ql_transform){scaled((vector){0, 0.26, -1}, scale), ql_quat_from_axis((ql_vec3){1, 0, 0}, 90),
                              narrowed(scaled((vector){0.5, 1, 0.25}, scale))});
    add_box((ql_material){0}, scaled((vector){0, 0.01, -1}, scale),
            scaled((vector){fin_thickness, fin_top, fin_height - 1}, scale));
    add_light(tried);
    return shoot(add_view_through(WIDTH, HEIGHT, (ql_camera){0}), QL_AOV_RADIANCE);
}

// A penumbra's width is taken from the area under v (1 - v), where v is the share of the light.
static void judge(const trial *tried, const char *filter, errors *worst)
{
    enum {
        COLUMNS = 8
    };
    shot picture = draw_trial(tried, filter);
    double profile[HEIGHT] = {0};
    double clear = (tried->penumbra_px + 10) * pixel;
    for (uint32_t i = 0; i < picture.pixel_count; i++) {
        vector point = ray_at(&picture, i).direction;
        if (point.x < -0.46 || point.x > 0.2 || point.y < 0.18 || point.y > 0.49)
            continue;

        double distance;
        double share = value_at(&picture, i, 1) / toward_light(tried, point, &distance).z * distance * distance;
        if (point.x > fin_thickness / (1 - fin_height) || (point.x < 0 && point.y > fin_top + clear))
            worst->lit = worse(worst->lit, share - 1);
        double *dark = point.x < -10 * pixel ? &worst->umbra : &worst->foot;
        if (point.x < 0 && point.y < fin_top - clear)
            *dark = worse(*dark, share);
        if (fabs(point.x - measured_x) < COLUMNS / 2.0 * pixel)
            profile[i / WIDTH] += share / COLUMNS;
    }

    double area = 0;
    double expected = 0;
    for (uint32_t row = 0; row < HEIGHT; row++) {
        double share =
            disc_share((ray_at(&picture, row * WIDTH).direction.y - fin_top) / (tried->penumbra_px * pixel / 2));
        expected += share * (1 - share);
        area += profile[row] * (1 - profile[row]);
    }
    worst->width = worse(worst->width, area / expected - 1);
}

static errors judge_all(ql_light_kind kind, const char *filter, bool varies_penumbra)
{
    const double distances_m[] = {1, 4, 9, 45, 220, 500};
    const double elevations_degrees[] = {45, 15, 4};
    const double penumbrae_px[] = {4, 7, 14};
    errors worst = {0};
    for (size_t d = 0; d < COUNT_OF(distances_m); d++) {
        for (size_t i = 0; i < (varies_penumbra ? 3 : 1); i++) {
            double elevation = elevations_degrees[(d + i) % 3];
            judge(&(trial){kind, distances_m[d], elevation, penumbrae_px[i]}, filter, &worst);
        }
    }
    expect_at_most("error in the light", worst.lit, 0.04);
    expect_at_most("light in the umbra", worst.umbra, 0.03);
    return worst;
}

static void expect_soft_shadows(ql_light_kind kind)
{
    errors worst = judge_all(kind, "pcss", true);
    expect_at_most("light at the foot", worst.foot, 0.03);
    expect_at_most("error in the penumbra's width", worst.width, 0.25);
}

TEST(shadow_edges_of_a_sun)
{
    expect_soft_shadows(QL_LIGHT_SUN);
}

TEST(shadow_edges_of_a_point_light)
{
    expect_soft_shadows(QL_LIGHT_POINT);
}

TEST(shadow_edges_of_a_spot_light)
{
    expect_soft_shadows(QL_LIGHT_SPOT);
}

TEST(shadow_edges_with_the_other_filters)
{
    for (int i = 0; i < 4; i++)
        judge_all(i % 2 ? QL_LIGHT_POINT : QL_LIGHT_SUN, i / 2 ? "variance" : "pcf", false);
}
