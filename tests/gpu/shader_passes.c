// Users' full-screen passes.
#include "display.h"
#include "glsl.h"

// Shows what its first parameter asks for. It has names of its own that the renderer's shaders have too.
// clang-format off
static const char inspector[] = GLSL(
    const float PI = 3;
    struct surface { float params; };
    float saturate(float x) { return x; }
    vec3 ql_shade_pixel(ql_pixel p) {
        switch (int(ql_parameter(0).x)) {
        case 0: return p.color * ql_parameter(1).rgb + ql_parameter(2).rgb;
        case 1: return ql_position(p.uv) + 100;
        case 2: return ql_normal(p.uv) + 1;
        case 3: return ql_albedo(p.uv);
        case 4: return vec3(ql_depth(p.uv), ql_roughness(p.uv), ql_object(p.uv));
        case 5: return vec3(ql_velocity(p.uv) * p.size + 50, p.time_s * saturate(PI));
        case 6: return ql_color(vec2(1 - p.uv.x, p.uv.y));
        case 7: return ql_sample(1, p.uv).rgb * ql_sample(0, p.uv).rgb;
        case 8: return p.eye * ql_reflectance(p.uv);
        case 9: return vec3(0.5 * p.white, sqrt(-ql_parameter(0).x), -1);
        }
        return vec3(0);
    });
// clang-format on

static shot inspect(ql_view *view, ql_shader shader, float what, ql_texture texture)
{
    ql_view_set_passes(view, &(ql_pass_desc){shader, .inputs = {{{what}}, .textures[1] = texture}}, 1);
    return shoot(view, QL_AOV_RADIANCE);
}

static double distance_at(const shot *picture, uint32_t pixel, vector expected)
{
    return length(subtract(vector_at(picture, pixel), expected));
}

TEST(shader_pass_reads_the_gbuffer_in_both_pipelines)
{
    ql_shader shader = make_shader(inspector);
    ql_texture paint = make_texture((ql_texture_desc){1, 1, (const uint8_t[]){255, 0, 255, 255}, .exact = true});
    add_floor(lambert(1), (vector){0, -500, 0}, 1);
    ql_object floor =
        add_floor(make_material((ql_material_desc){
                      .base_color = {0.25f, 0.5f, 0.64f, 1}, .roughness = 0.8f, .base_color_texture = paint}),
                  (vector){0}, 50);
    ql_view *view = add_view(32, 32, (vector){1, 2, 3}, (vector){1, 2, 0});
    set("aa.mode", "none");

    const uint32_t ground = 28 * 32 + 5;
    const uint32_t sky = 2 * 32 + 5;
    for (int forward = 0; forward < 2; forward++) {
        set("pipeline", forward ? "forward" : "deferred");
        shot got = inspect(view, shader, 1, paint);
        vector place = floor_at(&got, ground);
        expect_at_most("position", distance_at(&got, ground, add_scaled(place, (vector){1, 1, 1}, 100)), 1e-3);
        got = inspect(view, shader, 2, paint);
        expect_at_most("normal", distance_at(&got, ground, (vector){1, 2, 1}), 2e-3);
        expect_at_most("the sky's", distance_at(&got, sky, (vector){1, 1, 1}), 0);
        got = inspect(view, shader, 3, paint);
        expect_at_most("albedo", distance_at(&got, ground, (vector){0.25, 0, 0.64}), 5e-3);
        got = inspect(view, shader, 4, paint);
        expect_at_most("depth, roughness and object",
                       distance_at(&got, ground, (vector){3 - place.z, 0.8, ql_object_number(world, floor)}), 5e-3);
        expect_at_most("the sky's", distance_at(&got, sky, (vector){0}), 0);
    }

    shot got = inspect(view, shader, 7, paint);
    expect_at_most("a texture", distance_at(&got, sky, (vector){1, 0, 1}), 1e-5);
    got = inspect(view, shader, 8, paint);
    expect_at_most("eye and reflectance", distance_at(&got, ground, (vector){0.04, 0.08, 0.12}), 1e-3);

    ql_object_set_position(world, floor, (vector){0.1, 0, 0});
    ql_world_set_time(world, 2);
    got = inspect(view, shader, 5, paint);
    vector place = floor_at(&got, ground);
    double moved_px = project(&got, place).x - project(&got, subtract(place, (vector){0.1, 0, 0})).x;
    expect_at_most("velocity and time", distance_at(&got, ground, (vector){50 + moved_px, 50, 6}), 1e-2);
    ql_shader_destroy(renderer, shader);
}

TEST(shader_passes_run_in_order_at_their_stage_in_frames_and_stills)
{
    show_light_as_it_is();
    ql_shader shader = make_shader(inspector);
    add_strip(glow(0.2f), (vector){-4, 0, 0}, 8, 16, 0);
    ql_view *views[] = {add_plan_view(16, 16, 5), add_plan_view(16, 16, 5), add_plan_view(16, 16, 5)};
    const ql_pass_desc passes[] = {
        {shader, QL_PASS_DISPLAY, {{{0}, {1, 0.5f, 0}}}},
        {shader, QL_PASS_LIGHT, {{{0}, {2, 2, 2}}}},
        {shader, QL_PASS_LIGHT, {{{0}, {1, 1, 1}, {0.1f, 0.1f, 0.1f}}}},
        {shader, QL_PASS_DISPLAY, {{{6}}}},
    };
    ql_view_set_passes(views[0], passes, COUNT_OF(passes));
    ql_view_set_passes(views[2], passes, COUNT_OF(passes));
    ql_shader_destroy(renderer, shader); // The views keep it.

    // 0.2 * 2 + 0.1 is 188 in sRGB, and 0.1 is 89. The last pass swaps left and right.
    const uint32_t left = 8 * 16 + 3;
    const uint32_t right = 8 * 16 + 12;
    const char *const modes[][2] = {{"taa", "1"}, {"fxaa", "0.5"}};
    for (size_t i = 0; i <= COUNT_OF(modes); i++) {
        bool is_still = i == COUNT_OF(modes);
        if (!is_still) {
            set("aa.mode", "%s", modes[i][0]);
            set("aa.scale", "%s", modes[i][1]);
            draw_frames(2);
        }
        for (size_t v = 0; v < COUNT_OF(views); v++) {
            shot got = is_still ? shoot(views[v], QL_AOV_DISPLAY) : read_last_frame(views[v]);
            expect_at_most("left", distance_at(&got, left, v == 1 ? (vector){124, 124, 124} : (vector){89, 44.5}), 2.5);
            expect_at_most("right", distance_at(&got, right, v == 1 ? (vector){0} : (vector){188, 94}), 2.5);
        }
    }

    set("exposure.ev100", "10");
    ql_view_set_passes(views[0], &(ql_pass_desc){make_shader(inspector), .inputs = {{{9}}}}, 1);
    draw_until_complete();
    shot got = read_last_frame(views[0]);
    expect_at_most("half of white, a NaN and a negative", distance_at(&got, left, (vector){188, 0, 0}), 1.5);
}

TEST(shader_pass_that_dims_the_picture_is_not_undone_by_the_exposure)
{
    set("film.tone_map", "none");
    add_floor(glow(500), (vector){0}, 50);
    ql_view *view = add_plan_view(16, 16, 5);
    shot plain = shoot(view, QL_AOV_DISPLAY);
    ql_view_set_passes(view, &(ql_pass_desc){make_shader(inspector), .inputs = {{{0}, {0.25f, 0.25f, 0.25f}}}}, 1);
    shot dimmed = shoot(view, QL_AOV_DISPLAY);
    expect_at_most("in a still, error", fabs(light_at(&dimmed, 100, 0) / light_at(&plain, 100, 0) - 0.25), 0.02);

    for (int i = 0; i < 4; i++) {
        ql_world_advance(world, 5);
        draw_frames(1);
    }
    dimmed = read_last_frame(view);
    expect_at_most("in frames, error", fabs(light_at(&dimmed, 100, 0) / light_at(&plain, 100, 0) - 0.25), 0.02);
}
