// Levels of detail, as drawn: no cracks, the same picture for far fewer triangles, and foliage that stays as full.
#include "props.h"
#include "shot.h"

static double triangles_drawn(void)
{
    return (double)ql_renderer_stats(renderer).triangles_drawn;
}

static double covered_pixels(const shot *depths)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < depths->pixel_count; i++)
        count += value_at(depths, i, 0) > 0;
    return count;
}

static vector on_hills(vector point)
{
    return (vector){point.x, 0.03 * sin(9 * point.x) * sin(7 * point.z) + 0.004 * sin(50 * point.x), point.z};
}

// Seen from just above one end, the ground spans many levels at once. It faces the camera, and fills the picture.
TEST(lod_leaves_no_pinhole_between_levels)
{
    add_object(make_grid(400, on_hills), lambert(1), (ql_transform){0});
    ql_view *view = add_view(160, 160, (vector){0, 0.35, 0.7}, (vector){0, 0, 0.5});

    double last_count = INFINITY;
    const double errors_px[] = {0, 0.25, 1, 8};
    for (size_t i = 0; i < COUNT_OF(errors_px); i++) {
        set("lod.error_px", "%g", errors_px[i]);
        shot depths = shoot(view, QL_AOV_DEPTH);
        expect_at_most("pixels of sky", depths.pixel_count - covered_pixels(&depths), 0);
        expect_at_most("triangles", triangles_drawn(), last_count - 1);
        last_count = triangles_drawn();
    }
}

static ql_mesh make_ball(void)
{
    const uint32_t rings = 80;
    const uint32_t side = 2 * rings;
    ql_vec3 *positions = scratch((rings + 1) * side, sizeof *positions);
    uint32_t *indices = scratch(6 * rings * side, sizeof *indices);
    uint32_t index_count = 0;
    for (uint32_t ring = 0; ring <= rings; ring++)
        for (uint32_t i = 0; i < side; i++) {
            double across = ring % rings ? sin(M_PI * ring / rings) : 0;
            positions[ring * side + i] = narrowed(
                (vector){across * cos(M_PI * i / rings), cos(M_PI * ring / rings), across * sin(M_PI * i / rings)});
            const uint32_t next = (i + 1) % side;
            const uint32_t corners[] = {i, next, side + i, side + i, next, side + next};
            for (size_t corner = 0; ring < rings && corner < COUNT_OF(corners); corner++)
                indices[index_count++] = ring * side + corners[corner];
        }
    return make_mesh(
        (ql_mesh_desc){(rings + 1) * side, positions, positions, .index_count = index_count, .indices = indices});
}

// The shadow map holds another level than the camera sees, and must not shadow it.
TEST(lod_shades_a_ball_as_lambert_says)
{
    const vector toward_sun = unit((vector){0.3, 0.4, 1});
    add_object(make_ball(), lambert(1), (ql_transform){0});
    add_sun(toward_sun, (float)M_PI);
    ql_view *view = add_view(96, 96, (vector){0, 0, 3}, (vector){0});

    const double errors_px[] = {1, 4};
    for (size_t i = 0; i < COUNT_OF(errors_px); i++) {
        set("lod.error_px", "%g", errors_px[i]);
        shot picture = shoot(view, QL_AOV_RADIANCE);
        shot depths = shoot(view, QL_AOV_DEPTH);
        double worst = 0;
        for (uint32_t pixel = 0; pixel < picture.pixel_count; pixel++) {
            ray sight = ray_at(&picture, pixel);
            double lit = dot(unit(add_scaled(sight.origin, sight.direction, value_at(&depths, pixel, 0))), toward_sun);
            if (value_at(&depths, pixel, 0) > 0 && lit > 0.3)
                worst = worse(worst, value_at(&picture, pixel, 1) - lit);
        }
        expect_at_most("radiance error", worst, 0.025 * errors_px[i]);
        expect_at_most("triangles a covered pixel", triangles_drawn() / covered_pixels(&depths), 0.5);
    }
}

// Five round leaves, which cover a quarter of the card.
static ql_material make_leaves(void)
{
    const uint32_t size = 128;
    uint8_t(*pixels)[4] = scratch(size * size, sizeof *pixels);
    for (uint32_t i = 0; i < size * size; i++) {
        uint32_t row = i / size;
        pixels[i][1] = 160;
        for (int leaf = 0; leaf < 5; leaf++) {
            double x = (i % size + 0.5) / size - 0.5 - 0.27 * cos(0.4 * M_PI * leaf);
            double y = (row + 0.5) / size - 0.5 - 0.27 * sin(0.4 * M_PI * leaf);
            pixels[i][3] |= hypot(x, y) < 0.126 ? 255 : 0;
        }
    }
    ql_texture texture = make_texture((ql_texture_desc){size, size, pixels[0], QL_TEXTURE_CUTOUT, .clamp = true});
    return make_material((ql_material_desc){.base_color_texture = texture, .alpha_cutoff = 0.5f, .double_sided = true});
}

static vector random_vector(void)
{
    return (vector){random_signed(), random_signed(), random_signed()};
}

// Clumps of metre-wide cards, about 5 m across and 7 m tall in all.
static ql_mesh make_crown(uint32_t card_count, ql_material leaves)
{
    ql_vec3 *positions = scratch(6 * card_count, sizeof *positions);
    ql_vec2 *uvs = scratch(6 * card_count, sizeof *uvs);
    vector clump = {0};
    for (uint32_t card = 0; card < card_count; card++) {
        if (card % (card_count / 10) == 0)
            clump = (vector){1.5 * random_signed(), 2.5 * random_signed(), 1.5 * random_signed()};
        vector centre = add_scaled(clump, random_vector(), 0.7);
        vector across = unit(random_vector());
        vector up = unit(cross(across, random_vector()));

        const ql_vec2 corners[] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
        for (uint32_t i = 0; i < 6; i++) {
            uvs[6 * card + i] = corners[i];
            positions[6 * card + i] =
                narrowed(add_scaled(add_scaled(centre, across, corners[i].x - 0.5), up, corners[i].y - 0.5));
        }
    }
    return make_mesh((ql_mesh_desc){6 * card_count, positions, .uvs = uvs, .material = leaves});
}

static double forest_coverage(uint32_t size_px)
{
    ql_view *view = add_view_through(size_px, size_px, (ql_camera){.ortho_height_m = 130});
    ql_view_look_at(view, (vector){0, 0, 100}, (vector){0});
    shot depths = shoot(view, QL_AOV_DEPTH);
    return covered_pixels(&depths) / depths.pixel_count;
}

// At 1080p and 60 degrees, a pixel is a metre wide at 1 km, as it is here in a picture of 130.
static void expect_forest_stays_full(uint32_t card_count)
{
    const int side = 12;
    ql_material leaves = make_leaves();
    ql_mesh crown = make_crown(card_count, leaves);
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++) {
            vector place = add_scaled((vector){10 * column - 55, 10 * row - 55, 0}, random_vector(), 1);
            add_object(crown, leaves,
                       (ql_transform){place, ql_quat_from_axis((ql_vec3){0, 1, 0}, 180 * (float)random_signed())});
        }

    set("lod.error_px", "0");
    double full = forest_coverage(1300);
    expect_at_most("coverage error at full detail", fabs(forest_coverage(130) / full - 1), 0.1);

    set("lod.error_px", "1");
    for (uint32_t size_px = 520; size_px >= 130; size_px /= 2)
        expect_at_most("coverage error", fabs(forest_coverage(size_px) / full - 1), 0.1);
    expect_at_most("triangles a tree at 1 km", triangles_drawn() / (side * side), 64);
}

TEST(lod_keeps_a_dense_forest_as_full)
{
    expect_forest_stays_full(800);
}

TEST(lod_keeps_a_sparse_forest_as_full)
{
    expect_forest_stays_full(80);
}

// A flat sheet simplifies to nothing, so only the wave holds its levels back. A pixel is 1/32 m.
static void expect_wave_to_keep_its_shape(float waves_per_unit, double most_triangles)
{
    ql_wave wave = {.amplitude = {0, 0.3f, 0}, .waves_per_unit = {waves_per_unit, 0, waves_per_unit / 2}};
    add_object(make_grid(100, NULL), make_material((ql_material_desc){.wave = wave}), (ql_transform){0});
    ql_view *view = add_plan_view(48, 1.5f, 2);
    set("lod.error_px", "0");
    shot full = shoot(view, QL_AOV_DEPTH);
    set("lod.error_px", "1");
    shot simplified = shoot(view, QL_AOV_DEPTH);
    expect_at_most("height error, px", 32 * largest_difference(&full, &simplified), 1);
    expect_at_most("triangles", triangles_drawn(), most_triangles);
}

TEST(lod_simplifies_under_a_long_wave)
{
    expect_wave_to_keep_its_shape(0.1f, 2000);
}

TEST(lod_keeps_a_short_wave)
{
    expect_wave_to_keep_its_shape(1, 20000);
}

TEST(lod_refuses_a_stale_material)
{
    ql_material material = lambert(1);
    ql_material_destroy(renderer, material);
    ql_error error = {0};
    const ql_vec3 positions[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    assert_int_equal(ql_mesh_create(renderer, &(ql_mesh_desc){3, positions, .material = material}, &error).id, 0);
    assert_int_equal(error.status, QL_ERROR_ARGUMENT);
}
