// Builds meshes of every awkward kind, and checks their levels of detail against the shapes that they were made from.
#include "decoded_mesh.h"
#include "support.h"

typedef struct soup {
    mesh_source source; // With no indices.
    float3 *positions, *normals;
    float2 *uvs;
    float4 *colors;
} soup;

static soup start_soup(uint32_t triangle_count)
{
    soup made = {.positions = test_allocate(3 * triangle_count, sizeof(float3)),
                 .normals = test_allocate(3 * triangle_count, sizeof(float3)),
                 .uvs = test_allocate(3 * triangle_count, sizeof(float2)),
                 .colors = test_allocate(3 * triangle_count, sizeof(float4))};
    made.source = (mesh_source){.positions = made.positions, .normals = made.normals, .material.is_known = true};
    return made;
}

// With a normal for each face, and UVs from 0 to 1 on the quad.
static void add_quad(soup *made, const float3 corners[4])
{
    static const int order[] = {0, 1, 2, 2, 1, 3};
    float3 normal = glms_vec3_cross(glms_vec3_sub(corners[3], corners[0]), glms_vec3_sub(corners[2], corners[1]));
    for (int i = 0; i < 6; i++) {
        uint32_t vertex = made->source.vertex_count++;
        made->positions[vertex] = corners[order[i]];
        made->normals[vertex] = normal;
        made->uvs[vertex] = (float2){{order[i] % 2, order[i] >= 2}};
    }
}

// A box whose faces are grids, with each corner passed through `place`. It has 12 * cells^2 triangles.
static void add_box(soup *made, int cells, float3 (*place)(float3), float3 centre, float3 half_size)
{
    for (int face = 0; face < 6; face++)
        for (int cell = 0; cell < cells * cells; cell++) {
            float3 corners[4];
            for (int i = 0; i < 4; i++) {
                int column = cell % cells + i % 2;
                int row = cell / cells + i / 2;
                float3 on_cube;
                on_cube.raw[face % 3] = face < 3 ? 1 : -1;
                on_cube.raw[(face + (face < 3 ? 1 : 2)) % 3] = (float)(2 * column - cells) / cells;
                on_cube.raw[(face + (face < 3 ? 2 : 1)) % 3] = (float)(2 * row - cells) / cells;
                corners[i] = glms_vec3_muladd(place ? place(on_cube) : on_cube, half_size, centre);
            }
            add_quad(made, corners);
        }
}

static float3 on_sphere(float3 on_cube)
{
    return glms_vec3_normalize(on_cube);
}

static float3 on_rock(float3 on_cube)
{
    float3 at = on_sphere(on_cube);
    return glms_vec3_scale(at, 1 + 0.1f * sinf(7 * at.x) * sinf(5 * at.y + 1) + 0.02f * sinf(23 * at.z));
}

static soup faceted_ball(int cells, float3 (*place)(float3))
{
    soup made = start_soup(12 * cells * cells);
    add_box(&made, cells, place, glms_vec3_zero(), glms_vec3_one());
    return made;
}

static soup smooth_sphere(int cells)
{
    soup made = faceted_ball(cells, on_sphere);
    made.source.normals = made.positions;
    return made;
}

static float3 random_vector(void)
{
    return (float3){{2 * test_random() - 1, 2 * test_random() - 1, 2 * test_random() - 1}};
}

static soup scattered_cards(uint32_t count, float spread)
{
    soup made = start_soup(2 * count);
    for (uint32_t i = 0; i < count; i++) {
        float3 corners[4] = {glms_vec3_scale(random_vector(), spread)};
        float3 across = glms_vec3_normalize(random_vector());
        float3 up = glms_vec3_normalize(glms_vec3_cross(across, random_vector()));
        corners[1] = glms_vec3_add(corners[0], across);
        corners[2] = glms_vec3_add(corners[0], up);
        corners[3] = glms_vec3_add(corners[1], up);
        add_quad(&made, corners);
    }
    return made;
}

static asset_mesh build(const soup *made)
{
    asset_mesh mesh;
    assert_true(mesh_build(&made->source, test_pool(), &mesh, NULL));
    decode_mesh(&mesh);
    return mesh;
}

static decoded_mesh cut_at(const asset_mesh *mesh, float error)
{
    return decode_cut(mesh, (lod_cut){error});
}

static decoded_mesh coarsest(const asset_mesh *mesh)
{
    return cut_at(mesh, LOD_NEVER_FINE / 2);
}

static uint64_t hash_edge(float3 from, float3 to)
{
    uint32_t words[6];
    memcpy(words, from.raw, sizeof from.raw);
    memcpy(words + 3, to.raw, sizeof to.raw);
    uint64_t hash = 0;
    for (int i = 0; i < 6; i++) {
        hash = (hash + words[i]) * 0xbf58476d1ce4e5b9u;
        hash ^= hash >> 31u;
    }
    return hash;
}

// Every edge cancels its twin, if it has one at exactly the same place.
static bool is_closed(decoded_mesh cut)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < cut.corner_count; i++) {
        float3 next = cut.corners[i - i % 3 + (i + 1) % 3].position;
        sum += hash_edge(cut.corners[i].position, next) - hash_edge(next, cut.corners[i].position);
    }
    return sum == 0 && cut.corner_count > 0;
}

static double surface_area(decoded_mesh cut)
{
    double area = 0;
    for (const decoded_corner *at = cut.corners; at < cut.corners + cut.corner_count; at += 3)
        area += glms_vec3_norm(glms_vec3_cross(glms_vec3_sub(at[1].position, at[0].position),
                                               glms_vec3_sub(at[2].position, at[0].position)));
    return area / 2;
}

static decoded_corner triangle_middle(const decoded_corner *corners)
{
    decoded_corner middle = {0};
    for (int i = 0; i < 3; i++) {
        middle.position = glms_vec3_muladds(corners[i].position, 1.0f / 3, middle.position);
        middle.normal = glms_vec3_muladds(corners[i].normal, 1.0f / 3, middle.normal);
        middle.color = glms_vec4_muladds(corners[i].color, 1.0f / 3, middle.color);
        middle.uvs[0] = glms_vec2_muladds(corners[i].uvs[0], 1.0f / 3, middle.uvs[0]);
    }
    return middle;
}

// Each level about halves the last, down to a handful of triangles.
static void check_reduces(const asset_mesh *mesh)
{
    uint32_t level_count = 0;
    uint32_t triangles[32] = {0};
    for (uint32_t i = 0; i < mesh->cluster_count; i++) {
        triangles[mesh->clusters[i].level] += mesh->clusters[i].triangle_count;
        level_count = MAX(level_count, mesh->clusters[i].level + 1);
    }
    uint32_t total = 0;
    for (uint32_t level = 0; level < level_count; level++)
        total += triangles[level];

    assert_true(total <= 2.4 * mesh->triangle_count);
    assert_in_range(coarsest(mesh).corner_count / 3, 1, 8);
    assert_in_range(cut_at(mesh, mesh->radius / 8).corner_count / 3, 1, 300); // It covers up to 200 pixels.
    assert_true(CLUSTER_PAGE(mesh->clusters[0]) == 0 && mesh->clusters[0].level == level_count - 1);
}

TEST(every_cut_of_a_closed_mesh_is_closed)
{
    soup kinds[] = {smooth_sphere(40), faceted_ball(30, on_rock), faceted_ball(30, on_rock)};
    kinds[2].source.uvs[0] = kinds[2].uvs; // Every quad is an island.
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        asset_mesh mesh = build(&kinds[kind]);
        check_reduces(&mesh);
        for (int i = 0; i < 40; i++) {
            float allowed = 0.001f * powf(1.22f, (float)i);
            assert_true(is_closed(cut_at(&mesh, allowed)));
            assert_true(is_closed(decode_cut(&mesh, (lod_cut){0, 4 * allowed, on_sphere(random_vector())})));
        }

        decoded_mesh holed = cut_at(&mesh, 0.01f);
        holed.corner_count -= 3;
        assert_false(is_closed(holed));
        mesh_free(&mesh);
    }
}

TEST(the_error_bounds_the_shape_and_is_not_far_above_it)
{
    soup made = smooth_sphere(30);
    asset_mesh mesh = build(&made);
    for (int step = 0; step < 7; step++) {
        float error = ldexpf(0.004f, step);
        decoded_mesh cut = cut_at(&mesh, error);
        float worst = 0;
        for (uint32_t i = 0; i < cut.corner_count; i++) {
            worst = fmaxf(worst, fabsf(glms_vec3_norm(cut.corners[i].position) - 1));
            worst = fmaxf(worst, fabsf(glms_vec3_norm(triangle_middle(&cut.corners[i - i % 3]).position) - 1));
            assert_true(glms_vec3_dot(cut.corners[i].normal, on_sphere(cut.corners[i].position)) > 1 - error / 2);
        }
        assert_true(worst <= 1.2f * error && worst >= 0.3f * error);
    }
    mesh_free(&mesh);
}

// By Cauchy's formula, a convex solid covers a quarter of its area on average.
TEST(a_solid_ends_as_a_tetrahedron_that_covers_as_much)
{
    soup made = smooth_sphere(18);
    asset_mesh mesh = build(&made);
    for (int step = 0; step < 8; step++)
        assert_near(surface_area(cut_at(&mesh, ldexpf(0.02f, step))) / (4 * M_PI), 1, 0.06);

    decoded_mesh last = cut_at(&mesh, 1); // Two pixels wide.
    assert_true(last.corner_count == 12 && last.vertex_count <= 8 && is_closed(last));
    mesh_free(&mesh);
}

TEST(hard_edges_stay_hard)
{
    soup made = faceted_ball(20, NULL);
    asset_mesh mesh = build(&made);
    decoded_mesh cut = cut_at(&mesh, 0.1f);
    assert_true(cut.corner_count / 3 <= 32);
    for (uint32_t i = 0; i < cut.corner_count; i++) {
        assert_near(glms_vec3_dot(cut.corners[i].normal, cut.corners[i].position), 1, 1e-3);
        assert_near(glms_vec3_max(glms_vec3_abs(cut.corners[i].normal)), 1, 1e-3);
    }
    assert_near(surface_area(cut), 24, 0.01);
    mesh_free(&mesh);
}

// Two islands of an atlas that meet on x = 0, each of them warped.
static float2 atlas_uv(float3 at, bool is_left)
{
    return (float2){{0.2f * at.x + (is_left ? 0.2f : 0.8f), 0.2f * (at.y + 0.1f * sinf(6 * at.y))}};
}

static float stripe(float3 at)
{
    return expf(-200 * (at.y - 0.3f) * (at.y - 0.3f));
}

// A flat square from -1 to 1, whose shape gives no reason to keep any vertex.
static soup painted_sheet(void)
{
    const int cells = 64;
    soup made = faceted_ball(cells, NULL);
    uint32_t count = 6 * cells * cells;
    memmove(made.positions, made.positions + 2 * count, count * sizeof(float3));
    made.source.vertex_count = count;
    for (uint32_t i = 0; i < count; i++) {
        const float3 *quad = &made.positions[i - i % 6];
        made.normals[i] = (float3){{0, 0, 1}};
        made.uvs[i] = atlas_uv(made.positions[i], quad[0].x + quad[5].x < 0);
        made.colors[i] = (float4){{stripe(made.positions[i]), 0, 0, 1}};
    }
    return made;
}

TEST(textures_slide_no_more_than_the_error_and_seams_hold)
{
    soup made = painted_sheet();
    made.source.uvs[0] = made.uvs;
    asset_mesh mesh = build(&made);
    for (int step = 0; step < 4; step++) {
        float error = ldexpf(0.005f, step);
        decoded_mesh cut = cut_at(&mesh, error);
        assert_true(cut.corner_count < made.source.vertex_count / 1.5);
        for (uint32_t i = 0; i < cut.corner_count; i += 3) {
            decoded_corner middle = triangle_middle(&cut.corners[i]);
            assert_near(glms_vec2_distance(middle.uvs[0], atlas_uv(middle.position, middle.position.x < 0)), 0,
                        0.2f * 2 * error);
        }
    }
    mesh_free(&mesh);
}

// Smooth, flat pebbles end with normals that face away, and the vertices that mend those come from any part.
TEST(coarse_vertices_keep_the_joints_of_their_own_part)
{
    enum {
        PARTS = 24,
        CELLS = 3
    };
    soup made = start_soup(PARTS * 12 * CELLS * CELLS);
    for (int i = 0; i < PARTS; i++)
        add_box(&made, CELLS, on_rock, (float3){{4.0f * (float)i, 0, 0}}, (float3){{1, 0.2f, 1}});
    uint32_t *numbers = test_allocate(made.source.vertex_count, sizeof *numbers);
    for (uint32_t i = 0; i < made.source.vertex_count; i++) {
        numbers[i] = (uint32_t)lroundf(made.positions[i].x / 4);
        float3 outward = glms_vec3_sub(made.positions[i], (float3){{4.0f * (float)numbers[i], 0, 0}});
        made.normals[i] = glms_vec3_normalize(glms_vec3_mul(outward, (float3){{1, 25, 1}}));
    }
    const uint32_t rows[PARTS * BINDING_SET_WORDS] = {0};
    made.source.bindings = (mesh_bindings){numbers, rows, PARTS, .set_count = 1};

    asset_mesh mesh = build(&made);
    assert_true(cut_at(&mesh, 1).corner_count < made.source.vertex_count / 8);
    for (int step = 0; step < 5; step++) {
        decoded_mesh cut = cut_at(&mesh, ldexpf(1, -step));
        for (uint32_t i = 0; i < cut.corner_count; i++)
            assert_near(cut.corners[i].position.x, 4.0 * cut.corners[i].binding, 2.5);
    }
    mesh_free(&mesh);
}

TEST(vertex_colours_survive_on_a_flat_surface)
{
    soup made = painted_sheet();
    made.source.colors = made.colors;
    asset_mesh mesh = build(&made);
    decoded_mesh cut = cut_at(&mesh, 0.01f); // The stripe is 12 pixels wide.
    assert_true(cut.corner_count < made.source.vertex_count / 4);
    for (uint32_t i = 0; i < cut.corner_count; i += 3) {
        decoded_corner middle = triangle_middle(&cut.corners[i]);
        assert_near(middle.color.x, stripe(middle.position), 0.25);
    }
    mesh_free(&mesh);
}

// These are too far apart to hide each other, so what they cover goes by their area.
TEST(scattered_parts_thin_out_and_keep_their_area)
{
    soup kinds[] = {scattered_cards(4000, 300), start_soup(12 * 600), start_soup(12 * 100)};
    for (int i = 0; i < 600; i++)
        add_box(&kinds[1], 1, NULL, glms_vec3_scale(random_vector(), 300), glms_vec3_one());
    for (int i = 0; i < 100; i++)
        add_box(&kinds[2], 1, NULL, (float3){{(float)i, 0, 0}}, (float3){{0.01f, 4, 0.01f}}); // A railing.

    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        asset_mesh mesh = build(&kinds[kind]);
        check_reduces(&mesh);
        double area = surface_area(cut_at(&mesh, 0));
        for (int step = 0; step < 14; step++) {
            decoded_mesh cut = cut_at(&mesh, ldexpf(0.03f, step));
            assert_near(surface_area(cut) / area, 1, 0.12);
            assert_true(kind == 0 || is_closed(cut));
        }
        mesh_free(&mesh);
    }
}

static float3 on_wire(float3 on_cube)
{
    float3 round = fabsf(on_cube.y) + fabsf(on_cube.z) > 0 ? on_sphere((float3){{0, on_cube.y, on_cube.z}}) : on_cube;
    float end = fmaxf(fabsf(on_cube.y), fabsf(on_cube.z)) * 0.002f;
    return (float3){{on_cube.x, 0.3f * on_cube.x * on_cube.x + round.y * end, round.z * end}};
}

TEST(a_wire_keeps_its_length_and_thickness)
{
    soup made = faceted_ball(24, on_wire);
    asset_mesh mesh = build(&made);
    double area = surface_area(cut_at(&mesh, 0));
    for (int step = 0; step < 6; step++) {
        decoded_mesh cut = cut_at(&mesh, ldexpf(0.001f, step));
        float2 span = {{0, 0}};
        for (uint32_t i = 0; i < cut.corner_count; i++)
            span = (float2){{fminf(span.x, cut.corners[i].position.x), fmaxf(span.y, cut.corners[i].position.x)}};
        assert_near(span.y - span.x, 2, step < 5 ? 0.02 : 0.25); // At the last it is an eighth of a pixel thick.
        assert_near(surface_area(cut) / area, 1, 0.08);
    }
    mesh_free(&mesh);
}

TEST(distant_cutouts_turn_solid_and_keep_what_they_covered)
{
    uint8_t pixels[16][16][4] = {0};
    for (int i = 0; i < 64; i++)
        pixels[4 + i / 8][4 + i % 8][3] = 255;
    texture_swatch *swatch = swatch_create(pixels[0][0], 16, 16);

    soup made = scattered_cards(1000, 200);
    made.source.uvs[0] = made.uvs;
    made.source.material = (mesh_material){true, true, swatch, {.u_from_uv1.x = 1, .v_from_uv1.y = 1}, 0.5f};
    asset_mesh mesh = build(&made);
    for (int step = 0; step < 8; step++) {
        decoded_mesh cut = cut_at(&mesh, ldexpf(1, step));
        assert_near(surface_area(cut) / 1000, 0.25, 0.025);
        for (uint32_t i = 0; i < cut.corner_count; i++)
            assert_int_equal(swatch_texel(swatch, cut.corners[i].uvs[0], &(float2){0})[3], 255);
    }
    mesh_free(&mesh);
    free(swatch);
}

TEST(many_parts_come_out_the_same_on_any_number_of_threads)
{
    soup made = scattered_cards(5000, 8);
    asset_mesh alone;
    assert_true(mesh_build(&made.source, NULL, &alone, NULL));
    asset_mesh shared = build(&made);
    check_reduces(&shared);
    assert_int_equal(alone.data_size, shared.data_size);
    assert_memory_equal(alone.data, shared.data, alone.data_size);
    assert_memory_equal(alone.clusters, shared.clusters, alone.cluster_count * sizeof(cluster_bounds));
    mesh_free(&alone);
    mesh_free(&shared);
}

// Random triangles among few points, copies of one triangle, and sizes far apart. `build` checks every level.
TEST(meshes_with_no_sound_surface_are_still_built)
{
    for (int kind = 0; kind < 3; kind++) {
        soup made = scattered_cards(400, 3);
        for (uint32_t i = 0; i < made.source.vertex_count; i++) {
            uint32_t quad = i / 6;
            float3 choices[] = {made.positions[(uint32_t)(test_random() * 30)], made.positions[i % 3],
                                glms_vec3_scale(made.positions[i], powf(10, (float)(quad % 20) - 12))};
            made.positions[i] = i < 30 ? made.positions[i] : choices[kind];
        }
        made.source.uvs[0] = made.uvs;
        made.source.needs_tangents = true;
        asset_mesh mesh = build(&made);
        assert_true(isfinite(mesh.radius) && coarsest(&mesh).corner_count > 0);
        mesh_free(&mesh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cut_of_a_closed_mesh_is_closed),
        cmocka_unit_test(the_error_bounds_the_shape_and_is_not_far_above_it),
        cmocka_unit_test(a_solid_ends_as_a_tetrahedron_that_covers_as_much),
        cmocka_unit_test(hard_edges_stay_hard),
        cmocka_unit_test(coarse_vertices_keep_the_joints_of_their_own_part),
        cmocka_unit_test(textures_slide_no_more_than_the_error_and_seams_hold),
        cmocka_unit_test(vertex_colours_survive_on_a_flat_surface),
        cmocka_unit_test(scattered_parts_thin_out_and_keep_their_area),
        cmocka_unit_test(a_wire_keeps_its_length_and_thickness),
        cmocka_unit_test(distant_cutouts_turn_solid_and_keep_what_they_covered),
        cmocka_unit_test(many_parts_come_out_the_same_on_any_number_of_threads),
        cmocka_unit_test(meshes_with_no_sound_surface_are_still_built),
    };
    return RUN_TESTS(tests);
}
