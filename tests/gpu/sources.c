// A light's size and colour.
#include "props.h"
#include "shot.h"

static ql_material metal(float roughness)
{
    return make_material((ql_material_desc){.base_color = {1, 1, 1, 1}, .metallic = 1, .roughness = roughness});
}

// Follows each pixel's ray off the mirror. Those that pass within a tenth of the source's rim are not judged.
static void expect_mirror_shows(ql_view *view, const ql_light_desc *light)
{
    bool is_sun = light->kind == QL_LIGHT_SUN;
    double size = is_sun ? sin(radians(light->source_radius_degrees)) : light->source_radius_m;
    double radiance = light->intensity / (M_PI * size * size);

    ql_light id = ql_light_create(world, light);
    shot picture = shoot(view, QL_AOV_RADIANCE);
    shot depths = shoot(view, QL_AOV_DEPTH);
    shot normals = shoot(view, QL_AOV_NORMAL);
    ql_light_destroy(world, id);

    double worst = 0;
    uint32_t inside = 0;
    for (uint32_t i = 0; i < picture.pixel_count; i++) {
        ray sight = ray_at(&picture, i);
        vector normal = vector_at(&normals, i);
        double facing = -dot(unit(sight.direction), normal);
        vector point = add_scaled(sight.origin, sight.direction, value_at(&depths, i, 0));
        vector toward = is_sun ? (vector){-light->direction.x, -light->direction.y, -light->direction.z}
                               : subtract(light->position, point);
        double off = acos(dot(add_scaled(unit(sight.direction), normal, 2 * facing), unit(toward))) /
                     asin(is_sun ? size : size / length(toward));
        if (facing > 0.1 && fabs(off - 1) > 0.1) {
            worst = worse(worst, value_at(&picture, i, 1) / radiance - (off < 1));
            inside += off < 1;
        }
    }
    expect_at_most("error in the source's radiance", worst, 0.03);
    expect_at_least("pixels that show it", inside, 10);
}

TEST(sources_show_in_a_mirror_at_their_true_size_and_radiance)
{
    set("shadows.enabled", "false");
    add_object(make_sphere(48), metal(QL_NONE), (ql_transform){0});
    ql_view *view = add_view_through(128, 128, (ql_camera){{0, 0, 5}, .fov_degrees = 25});
    expect_mirror_shows(view, &(ql_light_desc){.position = {1, 1, 3}, .intensity = 9, .source_radius_m = 0.5f});
    expect_mirror_shows(view, &(ql_light_desc){.position = {3, 0, -1}, .intensity = 9, .source_radius_m = 1});
    expect_mirror_shows(
        view, &(ql_light_desc){QL_LIGHT_SUN, .direction = {1, -1, -1}, .intensity = 9, .source_radius_degrees = 30});

    add_floor(metal(QL_NONE), (vector){0, -2, 0}, 100);
    view = add_view_through(64, 64, (ql_camera){{9, 0, 0}, ql_quat_look((ql_vec3){0, -1, -4}), .fov_degrees = 4});
    expect_mirror_shows(
        view, &(ql_light_desc){QL_LIGHT_SUN, .direction = {0, -1, 4}, .intensity = 9, .source_radius_degrees = 1});
}

// The same light comes from a sphere, and from small lamps spread evenly over its surface as the floor sees it.
TEST(sources_spread_a_highlight_as_their_parts_would)
{
    const uint32_t count = 300;
    const ql_light_desc sphere = {.position = {0, 300, -300}, .intensity = 1e6f, .source_radius_m = 60};
    set("shadows.enabled", "false");
    ql_view *view =
        add_view_through(48, 48, (ql_camera){{0, 1, 1}, ql_quat_look((ql_vec3){0, -1, -1}), .fov_degrees = 70});
    ql_light whole = ql_light_create(world, &sphere);
    ql_light *parts = scratch(count, sizeof *parts);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = ql_light_create(world, &sphere);

    const float roughnesses[] = {0.15f, 0.3f, 0.6f};
    for (size_t r = 0; r < COUNT_OF(roughnesses); r++) {
        ql_object floor = add_floor(metal(roughnesses[r]), (vector){0}, 10);
        shot pictures[2];
        for (uint32_t is_whole = 0; is_whole < 2; is_whole++) {
            ql_light_update(world, whole, is_whole ? &sphere : &(ql_light_desc){.intensity = QL_NONE});
            for (uint32_t i = 0; i < count; i++) {
                double out_m = sphere.source_radius_m * sqrt((i + 0.5) / count);
                double angle = i * M_PI * (3 - sqrt(5));
                vector aside = {cos(angle), sin(angle) * M_SQRT1_2, sin(angle) * M_SQRT1_2};
                ql_light_update(world, parts[i],
                                &(ql_light_desc){.position = add_scaled(sphere.position, aside, out_m),
                                                 .intensity = is_whole ? QL_NONE : sphere.intensity / (float)count});
            }
            pictures[is_whole] = shoot(view, QL_AOV_RADIANCE);
        }

        double peak = 0;
        for (uint32_t i = 0; i < pictures[0].pixel_count; i++)
            peak = worse(peak, value_at(&pictures[0], i, 1));
        expect_at_most("error in energy", fabs(mean_of(&pictures[1], 1) / mean_of(&pictures[0], 1) - 1), 0.04);
        expect_at_most("largest error, over the peak", largest_difference(&pictures[0], &pictures[1]) / peak, 0.1);
        ql_object_destroy(world, floor);
    }
}

TEST(sources_light_what_is_near_no_more_than_their_surface_does)
{
    const float radius_m = 0.25f;
    set("shadows.enabled", "false");
    add_floor(lambert(1), (vector){0}, 10);
    ql_view *view = add_plan_view(1, 1, 5);
    ql_light_desc desc = {.intensity = (float)M_PI * radius_m * radius_m, .source_radius_m = radius_m};
    ql_light light = ql_light_create(world, &desc);

    // The sphere's radiance is 1. Half sunk, at twice its radius, its view factor is (asin(s) - s c) / pi for s = 1/2.
    const struct {
        vector place;
        double least, most;
    } cases[] = {{{0, 2, 0}, 0.245, 0.255},
                 {{0, 1, 0}, 0.98, 1.02},
                 {{0, 0.5, 0}, 0.25, 1},
                 {{0, 0, 0}, 0.24, 1},
                 {{2, 0, 0}, 0.9 * 0.0288, 1.1 * 0.0288}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        desc.position = scaled(cases[i].place, radius_m);
        ql_light_update(world, light, &desc);
        shot picture = shoot(view, QL_AOV_RADIANCE);
        expect_at_least("radiance", value_at(&picture, 0, 1), cases[i].least);
        expect_at_most("radiance", value_at(&picture, 0, 1), cases[i].most);
    }
}

TEST(sources_set_the_size_of_the_suns_disc)
{
    const float lux = 1000;
    const float radii_degrees[] = {1, 10};
    set("sky.mode", "physical");
    for (size_t r = 0; r < COUNT_OF(radii_degrees); r++) {
        ql_light sun = ql_light_create(world, &(ql_light_desc){QL_LIGHT_SUN, .direction = {0, -1, 1}, .intensity = lux,
                                                               .source_radius_degrees = radii_degrees[r]});
        ql_camera camera = {.rotation = ql_quat_look((ql_vec3){0, 1, -1}), .fov_degrees = 3 * radii_degrees[r]};
        shot picture = shoot(add_view_through(48, 48, camera), QL_AOV_RADIANCE);

        double radius = radians(radii_degrees[r]);
        double worst = 0;
        for (uint32_t i = 0; i < picture.pixel_count; i++) {
            double off = acos(dot(unit(ray_at(&picture, i).direction), unit((vector){0, 1, -1}))) / radius;
            if (fabs(off - 1) > 0.05)
                worst = worse(worst, value_at(&picture, i, 1) * M_PI * pow(sin(radius), 2) / lux - (off < 1));
        }
        expect_at_most("error in the disc's radiance", worst, 0.03);
        ql_light_destroy(world, sun);
    }
}

// CIE 1960 u and v, from the table of Robertson 1968, "Computation of Correlated Color Temperature and Distribution
// Temperature". Below about 1,900 K a black body is outside the sRGB gamut.
TEST(sources_have_a_black_bodys_colour)
{
    const struct {
        double mireds, u, v;
    } published[] = {{500, 0.30505, 0.35907}, {350, 0.25591, 0.34951}, {250, 0.22511, 0.33439}, {150, 0.19962, 0.30921},
                     {100, 0.19032, 0.29326}, {50, 0.18388, 0.27709},  {30, 0.18208, 0.27119}};
    add_floor(lambert(1), (vector){0}, 10);
    ql_view *view = add_plan_view(1, 1, 5);
    for (size_t i = 0; i < COUNT_OF(published); i++) {
        ql_light lamp = ql_light_create(world, &(ql_light_desc){.position = {0, 1, 0},
                                                                .intensity = (float)M_PI,
                                                                .temperature_k = (float)(1e6 / published[i].mireds)});
        shot picture = shoot(view, QL_AOV_RADIANCE);
        vector color = vector_at(&picture, 0);
        double x = dot(color, (vector){0.4124, 0.3576, 0.1805});
        double y = dot(color, (vector){0.2126, 0.7152, 0.0722});
        double sum = x + 15 * y + 3 * dot(color, (vector){0.0193, 0.1192, 0.9505});
        expect_at_most("distance in uv", hypot(4 * x / sum - published[i].u, 6 * y / sum - published[i].v), 0.001);
        expect_at_most("error in luminance", fabs(y - 1), 0.005);
        ql_light_destroy(world, lamp);
    }
}
