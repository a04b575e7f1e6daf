// Materials with users' shaders, against formulas and against the materials that they imitate.
#include "display.h"
#include "glsl.h"
#include "model_files.h"

// clang-format off
static const char painter[] = GLSL(
    void ql_shade_surface(inout ql_surface s) {
        s.base_color *= ql_parameter(0).rgb;
        s.roughness = ql_parameter(1).x;
        s.metallic = ql_parameter(1).y;
        s.emission += ql_object_parameter(2).rgb;
    });

static const char inspector[] = GLSL(
    void ql_shade_surface(inout ql_surface s) {
        switch (int(ql_parameter(0).x)) {
        case 0: s.emission = s.position; break;
        case 1: s.emission = s.mesh_position + 1; break;
        case 2: s.emission = vec3(s.uv + s.uv2, s.time_s) * s.vertex_color.a; break;
        case 3: s.emission = vec3(s.position_dx.x, s.position_dy.z, s.uv_dx.x + s.uv_dy.y); break;
        case 4: s.emission = s.tangent - s.bitangent + s.vertex_normal + s.toward_eye * s.occlusion; break;
        case 5: s.emission = ql_sample(2, s.uv).rgb + ql_sample(QL_BASE_COLOR_TEXTURE, s.uv).gbr; break;
        case 6: s.emission = s.world_from_mesh * vec4(1); break;
        case 7: s.emission = vec3(sqrt(-ql_parameter(0).x), -1, 1); break;
        }
        s.normal = ql_normal_from_map(s, vec4(0.8, 0.5, 0.9, 1), 1);
    });

// The wave of `rippling`, by the UVs, which run from 0 to 1 as x runs from -1 to 1.
static const char rippler[] = GLSL(
    vec3 ql_move_vertex(ql_vertex v) {
        return v.mesh_normal * 0.2 * sin(2 * 3.14159265 * (0.5 * v.time_s - (2 * v.uv.x - 1)));
    });

// Cuts away all that lies beyond some x in the world.
static const char still_cutter[] = GLSL(
    void ql_shade_surface(inout ql_surface s) {
        float end = ql_parameter(0).x + ql_object_parameter(0).x + 1 - ql_sample(0, s.uv).r;
        s.alpha = s.position.x < end ? ql_parameter(0).y : 0;
    });

static const char timed_cutter[] = GLSL(
    void ql_shade_surface(inout ql_surface s) { s.alpha = float(s.position.x < s.time_s); });
// clang-format on

static const ql_wave rippling = {{0, 0.2f, 0}, {1, 0, 0}, 0.5f};
static const char *const pipelines[][2] = {{"deferred", "none"}, {"forward", "none"}, {"forward", "msaa"}};

static void use_pipeline(size_t index)
{
    set("pipeline", "%s", pipelines[index][0]);
    set("aa.mode", "%s", pipelines[index][1]);
}

// The material alone keeps the shader.
static ql_material shaded(ql_material_desc desc, const char *text, ql_material_shader_desc shading)
{
    ql_material material = make_material(desc);
    shading.shader = make_shader(text);
    ql_material_set_shader(renderer, material, &shading);
    ql_shader_destroy(renderer, shading.shader);
    return material;
}

// The mean difference, as a share of the first picture's mean.
static double difference(const shot *expected, const shot *got)
{
    double sum = 0;
    double total = 0;
    for (uint32_t i = 0; i < expected->pixel_count * expected->channels; i++) {
        sum += fabsf(expected->values[i] - got->values[i]);
        total += fabsf(expected->values[i]);
    }
    return sum / total;
}

TEST(shader_surface_function_is_given_its_inputs)
{
    ql_texture red = make_texture((ql_texture_desc){1, 1, (const uint8_t[]){255, 0, 0, 255}, .exact = true});
    ql_material material =
        make_material((ql_material_desc){.base_color = {0, 0, 0, 1}, .specular = QL_NONE, .base_color_texture = red});
    ql_shader shader = make_shader(inspector);
    add_object(make_grid(1, NULL), material, (ql_transform){{70, 1, 3}, .scale = {2, 2, 2}});
    ql_view *view = add_view_through(
        8, 8, (ql_camera){{70, 5, 3}, ql_quat_from_axis((ql_vec3){1, 0, 0}, -90), .ortho_height_m = 4});
    ql_world_set_time(world, 0.75);
    use_pipeline(0);

    const uint32_t pixel = 2 * 8 + 5;
    const vector expected[] = {{70.75, 1, 2.25}, {1.375, 1, 0.625}, {0.6875, 0.3125, 0.75},
                               {0.5, 0.5, 0.25}, {1, 2, 1},         {1, 0, 1},
                               {72, 3, 5},       {0, 0, 1}};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        ql_material_set_shader(renderer, material,
                               &(ql_material_shader_desc){shader, {{{(float)i}}, .textures[2] = red}});
        shot got = shoot(view, QL_AOV_RADIANCE);
        expect_at_most("error", length(subtract(vector_at(&got, pixel), expected[i])) / length(expected[i]), 0.005);
    }
    shot normals = shoot(view, QL_AOV_NORMAL);
    expect_at_most("normal", length(subtract(vector_at(&normals, pixel), (vector){0.6, 0.8, 0})), 1e-4);
    ql_shader_destroy(renderer, shader);
}

// Opaque, blended and, if deferred, coated materials, each on two balls that overlap, so that pixels hold several
// shaders' samples and layers.
static shot shoot_balls(bool has_shaders, size_t pipeline)
{
    start_world();
    use_pipeline(pipeline);
    set("sky.color", "100,100,100");
    add_sun((vector){1, 2, 2}, 1000);
    ql_mesh ball = make_sphere(8);
    for (int i = 0; i < (pipeline == 0 ? 6 : 4); i++) {
        const ql_vec4 color = {i % 2 ? 0.8f : 0.1f, 0.4f, i % 2 ? 0.1f : 0.7f};
        ql_material_desc desc = {{1, 1, 1, 0.6f}, .blended = i / 2 == 1, .clearcoat.strength = i / 2 == 2};
        ql_material_desc imitated = desc;
        imitated.base_color = (ql_rgba){color.x, color.y, color.z, 0.6f};
        imitated.roughness = 0.7f;
        imitated.metallic = (float)(i % 2);
        imitated.emission.g = 30;

        const ql_material_shader_desc shading = {.inputs.parameters = {color, {0.7f, imitated.metallic}}};
        ql_object object = add_object(ball, has_shaders ? shaded(desc, painter, shading) : make_material(imitated),
                                      (ql_transform){{1.2 * i - 3, 0, i % 2}});
        ql_object_set_parameter(world, object, 2, (ql_vec4){.y = 30});

        // One out of sight, so that both pictures are lit by the same pipelines.
        add_object(ball, shaded(desc, painter, shading), (ql_transform){{0, -50, 0}});
    }
    return shoot(add_view(64, 24, (vector){0, 0, 4}, (vector){0}), QL_AOV_RADIANCE);
}

TEST(shader_surfaces_match_the_materials_that_they_imitate)
{
    for (size_t pipeline = 0; pipeline < COUNT_OF(pipelines); pipeline += 2) {
        shot expected = shoot_balls(false, pipeline);
        shot got = shoot_balls(true, pipeline);
        expect_at_most(pipelines[pipeline][0], difference(&expected, &got), 0.005);
    }
}

static ql_view *add_sheet(ql_material material)
{
    start_world();
    add_sun((vector){1, 2, 0}, 1000);
    add_floor(lambert(0.5f), (vector){0, -0.5, 0}, 5);
    add_object(make_grid(32, NULL), material, (ql_transform){0});
    return add_view(64, 48, (vector){-0.5, 2, 1.5}, (vector){0});
}

TEST(shader_vertex_function_matches_the_wave_that_it_imitates)
{
    const ql_material_desc cloth = {.roughness = 1, .double_sided = true};
    ql_material_desc waving = cloth;
    waving.wave = rippling;
    const ql_material materials[] = {make_material(waving),
                                     shaded(cloth, rippler, (ql_material_shader_desc){.reach = 0.2f, .wavelength = 1})};

    const ql_aov aovs[] = {QL_AOV_DEPTH, QL_AOV_NORMAL, QL_AOV_VELOCITY, QL_AOV_RADIANCE, QL_AOV_RADIANCE};
    const char *const names[] = {"depth", "normal", "velocity", "deferred", "forward"};
    shot shots[2][COUNT_OF(aovs)];
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        ql_view *view = add_sheet(materials[i]);
        for (size_t k = 0; k < COUNT_OF(aovs); k++) {
            use_pipeline(k + 1 == COUNT_OF(aovs));
            ql_world_advance(world, 0.2);
            shots[i][k] = shoot(view, aovs[k]);
        }
    }
    for (size_t k = 0; k < COUNT_OF(aovs); k++)
        expect_at_most(names[k], difference(&shots[0][k], &shots[1][k]), 0.002);
}

TEST(shader_vertex_function_keeps_its_detail_and_its_reach)
{
    add_object(make_grid(64, NULL), shaded((ql_material_desc){0}, rippler, (ql_material_shader_desc){.reach = 0.15f}),
               (ql_transform){0});
    shot depths = shoot(add_plan_view(64, 2, 5), QL_AOV_DEPTH);
    double worst = 0;
    for (uint32_t pixel = 0; pixel < depths.pixel_count; pixel++) {
        double height = fmax(fmin(0.2 * sin(-2 * M_PI * ray_at(&depths, pixel).origin.x), 0.15), -0.15);
        worst = worse(worst, 5 - value_at(&depths, pixel, 0) - height);
    }
    expect_at_most("height, error", worst, 0.02);
}

// Seen from above, a roof from x = -2 to 2 and z = -4 to 0 throws its shadow on z = 0 to 4.
static ql_view *add_roof(ql_material material, uint32_t cells, ql_object *roof)
{
    show_light_as_it_is();
    use_pipeline(0);
    add_sun((vector){0, 1, -1}, 3);
    add_floor(lambert(1), (vector){0}, 10);
    *roof = add_object(make_grid(cells, NULL), material, (ql_transform){{0, 4, -2}, .scale = {2, 2, 2}});
    return add_plan_view(32, 8, 10);
}

// The roof is black, and so is its shadow.
static void expect_roof_to_end_at(const shot *picture, double x)
{
    for (uint32_t row = 8; row <= 24; row += 16) {
        double dark_m = 0;
        for (uint32_t column = 0; column < 32; column++)
            dark_m += 0.25 * (1 - light_at(picture, row * 32 + column, 0) / (3 * M_SQRT1_2 / M_PI));
        expect_at_most(row == 8 ? "the roof's width, error" : "its shadow's", fabs(dark_m - (x + 2)), 0.15);
    }
}

static void expect_frame_to_end_roof_at(ql_view *view, double x)
{
    draw_until_complete();
    shot picture = read_last_frame(view);
    expect_roof_to_end_at(&picture, x);
}

static const ql_material_desc black = {.base_color = {0, 0, 0, 1}, .specular = QL_NONE};

TEST(shader_alpha_cuts_the_picture_and_the_shadow_with_either_rasteriser)
{
    const ql_material material = shaded(black, still_cutter, (ql_material_shader_desc){.inputs = {{{1, 1}}}});
    const uint32_t cells[] = {1, 3, 16}; // Large triangles, pieces, and whole clusters.
    for (size_t i = 0; i < 2 * COUNT_OF(cells); i++) {
        start_world();
        set("lod.error_px", "0");
        set("raster.mode", i % 2 ? "hardware" : "compute");
        ql_object roof;
        shot picture = shoot(add_roof(material, cells[i / 2], &roof), QL_AOV_DISPLAY);
        expect_roof_to_end_at(&picture, 1);
    }
}

TEST(shader_alpha_is_what_a_blended_surface_covers)
{
    ql_material_desc veil = black;
    veil.blended = true;
    use_pipeline(0);
    add_floor(glow(1), (vector){0}, 10);
    add_floor(shaded(veil, still_cutter, (ql_material_shader_desc){.inputs = {{{0, 0.25f}}}}), (vector){0, 1, 0}, 10);
    ql_view *views[] = {add_plan_view(8, 8, 10), add_view(8, 8, (vector){0, 5, 1}, (vector){0})};
    ql_picture pictures[2];
    assert_true(ql_views_capture(views, 2, QL_AOV_RADIANCE, pictures, NULL));
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        shot got = shot_from(views[i], &pictures[i]);
        expect_at_most("veiled, error", fabs(value_at(&got, 34, 0) - 0.75), 0.005);
        expect_at_most("clear, error", fabs(value_at(&got, 37, 0) - 1), 0.005);
    }
}

TEST(shader_shadows_follow_parameters_reloads_and_time)
{
    ql_shader shader = make_shader(still_cutter);
    ql_material material = make_material(black);
    ql_object roof;
    ql_view *view = add_roof(material, 1, &roof);
    expect_frame_to_end_roof_at(view, 2);

    // Until its pipelines are ready the roof is absent, and never whole.
    ql_material_set_shader(renderer, material, &(ql_material_shader_desc){shader, {{{1, 1}}}});
    draw_frames(1);
    shot first = read_last_frame(view);
    expect_at_least("where it is cut", light_at(&first, 8 * 32 + 22, 0), 0.5);
    expect_frame_to_end_roof_at(view, 1);

    ql_texture shift = make_texture((ql_texture_desc){1, 1, (const uint8_t[]){0, 0, 0, 255}, .exact = true});
    ql_material_set_shader(renderer, material, &(ql_material_shader_desc){shader, {{{-1, 1}}, {shift}}});
    expect_frame_to_end_roof_at(view, 0);
    assert_true(ql_texture_update(renderer, shift,
                                  &(ql_texture_desc){1, 1, (const uint8_t[]){255, 0, 0, 255}, .exact = true}, NULL));
    expect_frame_to_end_roof_at(view, -1);
    ql_object_set_parameter(world, roof, 0, (ql_vec4){2});
    expect_frame_to_end_roof_at(view, 1);
    draw_frames(1);
    assert_int_equal(ql_renderer_stats(renderer).shadow_triangles_drawn, 0);

    assert_true(ql_shader_reload(renderer, shader, timed_cutter, NULL));
    shot still = shoot(view, QL_AOV_DISPLAY);
    expect_roof_to_end_at(&still, 0);
    ql_world_advance(world, 1.5);
    expect_frame_to_end_roof_at(view, 1.5);
    ql_world_advance(world, -2);
    expect_frame_to_end_roof_at(view, -0.5);

    ql_material_set_shader(renderer, material, NULL);
    expect_frame_to_end_roof_at(view, 2);
    ql_shader_destroy(renderer, shader);
}

TEST(shader_of_a_models_material_outlasts_the_models_reload)
{
    write_text("shaded.gltf", square_json((square_file){.nits = 1}));
    ql_model model = ql_model_load(renderer, test_path("shaded.gltf"), NULL);
    ql_shader shader = make_shader(painter);
    ql_material_set_shader(renderer, ql_model_material(renderer, model, 0), &(ql_material_shader_desc){shader});
    ql_object_set_parameter(world, ql_object_create(world, &(ql_object_desc){.model = model}), 2, (ql_vec4){10});

    write_text("shaded.gltf", square_json((square_file){.nits = 2}));
    ql_model_reload(renderer, model);
    assert_true(ql_model_wait(renderer, model, NULL));
    shot got = shoot(add_plan_view(8, 1, 5), QL_AOV_RADIANCE);
    expect_at_most("the new emission and the shader's, error", error_from(&got, 0, 12), 0.01);
    ql_model_destroy(renderer, model);
    ql_shader_destroy(renderer, shader);
}

TEST(shader_of_a_material_names_its_misuse)
{
    ql_material material = make_material(black);
    ql_shader shader = make_shader(painter);
    ql_shader pass = make_shader("vec3 ql_shade_pixel(ql_pixel p) { return vec3(0.2); }");
    ql_material_set_shader(NULL, material, NULL);
    ql_material_set_shader(renderer, (ql_material){0}, NULL);
    expect_fault("material id is zero");
    ql_material_set_shader(renderer, material, &(ql_material_shader_desc){0});
    expect_fault("shader id is zero");
    ql_material_set_shader(renderer, material, &(ql_material_shader_desc){pass});
    expect_fault("is a pass's");
    ql_material_set_shader(renderer, material, &(ql_material_shader_desc){shader, .reach = NAN});
    expect_fault("`reach`");
    ql_view_set_passes(add_plan_view(8, 8, 5), &(ql_pass_desc){shader}, 1);
    expect_fault("is a material's");

    assert_false(ql_shader_reload(renderer, pass, painter, NULL));
    expect_logged_error();
    ql_shader_destroy(renderer, pass);
    ql_shader_destroy(renderer, shader);
}
