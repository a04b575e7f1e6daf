// Background loads, reloads, the budget and file hooks. Plan views see 8 m at 2 pixels a metre.
#include "model_files.h"
#include "props.h"
#include "shot.h"

#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    SIDE = 16,
    MOST_WAITS = 6000,
    WAIT_US = 10000,
};

static double nits_at(const shot *picture, double x_m)
{
    return value_at(picture, SIDE * SIDE / 2 + (uint32_t)(SIDE / 2.0 + 2 * x_m), 1);
}

static void expect_square(ql_view *view, double x_m, double nits)
{
    shot picture = shoot(view, QL_AOV_RADIANCE);
    expect_at_most("error of the square", fabs(nits_at(&picture, x_m) / nits - 1), 0.01);
    expect_at_most("error of the whole picture", fabs(mean_of(&picture, 1) * 16 / nits - 1), 0.01);
}

static ql_model load(const char *name, ql_load_desc desc)
{
    ql_error error = {0};
    ql_model model = ql_model_load_with(renderer, test_path(name), &desc, &error);
    expect_success(model.id != 0, &error);
    return model;
}

// Polls until a load has succeeded so many times, or has failed.
static ql_load_status poll_until(ql_renderer *owner, ql_model model, uint32_t loads, bool fails)
{
    ql_load_status status = {0};
    for (int i = 0; i < MOST_WAITS && !(status.loads == loads && (status.error.status != QL_OK) == fails); i++) {
        usleep(WAIT_US);
        status = ql_model_status(owner, model);
    }
    assert_int_equal(status.loads, loads);
    assert_int_equal(status.error.status != QL_OK, fails);
    return status;
}

TEST(loading_in_the_background_gives_the_same_picture)
{
    write_stripes("stripes.png", 1024);
    write_text("square.gltf", square_json((square_file){.nits = 2, .image = "stripes.png"}));
    ql_view *view = add_view(64, 64, (vector){0.3, 0.02, 0.4}, (vector){0.3, 0, 0.3});
    ql_model plain = load("square.gltf", (ql_load_desc){0});
    ql_object object = ql_object_create(world, &(ql_object_desc){.model = plain});
    shot expected = shoot(view, QL_AOV_RADIANCE);
    ql_object_destroy(world, object);
    ql_model_destroy(renderer, plain);

    // Polled this fast, the texture goes a few rows at a time.
    ql_model model = load("square.gltf", (ql_load_desc){.background = true});
    ql_object_create(world, &(ql_object_desc){.model = model});
    assert_int_equal(ql_model_describe(renderer, model)->instance_count, 0);

    for (ql_load_status status = {.is_loading = true}; status.is_loading;) {
        float before = status.share;
        status = ql_model_status(renderer, model);
        assert_true(status.share >= before);
        assert_true(status.is_loading == (status.share < 1) && status.is_loading == (status.loads == 0));
    }

    shot picture = shoot(view, QL_AOV_RADIANCE);
    expect_at_least("brightness", mean_of(&picture, 1), 0.5);
    expect_at_most("difference", largest_difference(&picture, &expected), 0);

    ql_model_destroy(renderer, model);
}

TEST(loading_is_waited_for_by_a_still_even_after_the_id_ends)
{
    write_text("square.gltf", square_json((square_file){.nits = 3}));
    double used_mb = ql_renderer_model_memory(renderer).used_mb;
    ql_model model = load("square.gltf", (ql_load_desc){.background = true});
    ql_object object = ql_object_create(world, &(ql_object_desc){.model = model, .transform.position.x = 2});
    ql_model_find_material(renderer, model, "");
    expect_fault("still loading");
    ql_model_destroy(renderer, model);
    expect_square(add_plan_view(SIDE, 8, 5), 2, 3);
    ql_object_destroy(world, object);
    assert_true(ql_renderer_model_memory(renderer).used_mb == used_mb);
}

TEST(loading_again_keeps_ids_and_what_the_host_set)
{
    write_text("square.gltf", square_json((square_file){.nits = 1}));
    ql_view *view = add_plan_view(SIDE, 8, 5);
    ql_model model = load("square.gltf", (ql_load_desc){0});
    ql_object parent = ql_object_create(world, &(ql_object_desc){.empty = true, .transform.position.x = -2});
    ql_object object = ql_object_create(world, &(ql_object_desc){.model = model, .parent = parent});
    ql_object_create(world, &(ql_object_desc){.model = model, .hidden = true});
    ql_object_set_emission(world, object, (ql_rgb){10, 10, 10});
    expect_square(view, -2, 11);
    double used_mb = ql_renderer_model_memory(renderer).used_mb;
    ql_material material = ql_model_material(renderer, model, 0);

    write_text("square.gltf", square_json((square_file){.x_m = 3, .nits = 5}));
    ql_model_reload(renderer, model);
    assert_true(ql_model_wait(renderer, model, NULL));
    expect_square(view, 1, 15);
    ql_object_set_position(world, object, (vector){1, 0, 0});
    expect_square(view, 2, 15);
    assert_float_equal(ql_model_describe(renderer, model)->bounds.max.x, 4, 1e-3);
    assert_true(ql_renderer_model_memory(renderer).used_mb == used_mb);
    assert_true(ql_model_material(renderer, model, 0).id == material.id);
    ql_model_destroy(renderer, model);
}

// Failures in the background are logged as errors, so these tests have a renderer that only counts them.
static void count_message(void *user, ql_log_level level, __attribute__((unused)) const char *message)
{
    ((int *)user)[level]++;
}

static ql_renderer *start_quiet_renderer(ql_renderer_desc desc, int counts[QL_LOG_ERROR + 1])
{
    desc.cache_directory = TEST_CACHE;
    desc.log = count_message;
    desc.log_user = counts;
    return ql_renderer_create(&desc, NULL);
}

TEST(loading_follows_changes_on_the_disk_and_keeps_the_last_good_model)
{
    int counts[QL_LOG_ERROR + 1] = {0};
    ql_renderer *own = start_quiet_renderer((ql_renderer_desc){0}, counts);
    write_text("watched.gltf", square_json((square_file){.nits = 1, .image = "late.png"}));
    ql_model model = ql_model_load_with(own, test_path("watched.gltf"), &(ql_load_desc){.watch = true}, NULL);
    const ql_model_info *info = ql_model_describe(own, model);
    assert_int_equal(info->warning_count, 1);

    write_stripes("late.png", 8);
    poll_until(own, model, 2, false);
    assert_int_equal(info->warning_count, 0);

    write_text("watched.gltf", "{");
    assert_non_null(strstr(poll_until(own, model, 2, true).error.message, "watched.gltf: the JSON is cut off"));
    assert_int_equal(info->instance_count, 1);

    write_text("watched.gltf", square_json((square_file){.x_m = 7}));
    poll_until(own, model, 3, false);
    assert_float_equal(info->bounds.min.x, 6, 1e-3);
    assert_int_equal(counts[QL_LOG_ERROR], 1);
    ql_renderer_destroy(own);
}

TEST(loading_keeps_to_the_budget)
{
    int counts[QL_LOG_ERROR + 1] = {0};
    ql_renderer *own = start_quiet_renderer(
        (ql_renderer_desc){.model_budget_mb = 7, .texture_compression = QL_COMPRESSION_OFF}, counts);
    write_stripes("stripes.png", 1024);
    write_text("square.gltf", square_json((square_file){.nits = 1, .image = "stripes.png"}));
    const char *path = test_path("square.gltf");

    const double whole_mb = 16.0 / 3;
    ql_model first = ql_model_load(own, path, NULL);
    assert_float_equal(ql_renderer_model_memory(own).used_mb, whole_mb, 0.01);
    ql_model_reload(own, first);
    assert_true(ql_model_wait(own, first, NULL));
    assert_int_equal(counts[QL_LOG_WARNING], 0);

    ql_model second = ql_model_load(own, path, NULL);
    assert_float_equal(ql_renderer_model_memory(own).used_mb, 1.25 * whole_mb, 0.01);
    assert_int_equal(counts[QL_LOG_WARNING], 1);

    ql_model_reload(own, first);
    ql_model_reload(own, second);
    poll_until(own, first, 3, false);
    poll_until(own, second, 2, false);
    assert_float_equal(ql_renderer_model_memory(own).used_mb, 1.25 * whole_mb, 0.01);

    ql_error error = {0};
    for (int i = 0; i < 20 && error.status == QL_OK; i++)
        ql_model_load(own, path, &error);
    assert_int_equal(error.status, QL_ERROR_MEMORY);
    assert_non_null(strstr(error.message, "model_budget_mb"));
    expect_at_most("megabytes", ql_renderer_model_memory(own).used_mb, 7);

    ql_model_destroy(own, first);
    assert_true(ql_model_load(own, path, NULL).id != 0);
    ql_renderer_destroy(own);
}

TEST(loading_scales_light_and_emission)
{
    write_text("square.gltf", square_json((square_file){.nits = 0.001, .has_sun = true}));
    ql_view *view = add_plan_view(SIDE, 8, 5);
    const ql_load_desc descs[] = {
        {0}, {.light_scale = 50, .emission_scale = 50}, {.light_scale = QL_NONE, .emission_scale = 7000}};
    double nits[COUNT_OF(descs)];
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        ql_model model = load("square.gltf", descs[i]);
        ql_object object = ql_object_create(world, &(ql_object_desc){.model = model});
        shot picture = shoot(view, QL_AOV_RADIANCE);
        nits[i] = nits_at(&picture, 0);
        if (i == 0)
            assert_float_equal(ql_model_describe(renderer, model)->wanted_emission_scale, 1000 / M_PI, 1);
        ql_object_destroy(world, object);
        ql_model_destroy(renderer, model);
    }
    expect_at_most("error unscaled", fabs(nits[0] * M_PI - 1), 0.05);
    expect_at_most("error of both scales", fabs(nits[1] / nits[0] / 50 - 1), 0.01);
    expect_at_most("error of emission alone", fabs(nits[2] / 7 - 1), 0.01);
}

// An archive with one model, and an image in another folder. It reads only when it is let.
typedef struct archive {
    const char *json;
    uint8_t image[4096];
    size_t image_size;
    sem_t may_read;
} archive;

static int64_t archive_size(void *user, const char *path)
{
    const archive *files = user;
    if (strcmp(path, "game/models/square.gltf") == 0)
        return (int64_t)strlen(files->json);
    return strcmp(path, "game/images/a b.png") == 0 ? (int64_t)files->image_size : -1;
}

static bool archive_read(void *user, const char *path, void *bytes, size_t size)
{
    archive *files = user;
    sem_wait(&files->may_read);
    sem_post(&files->may_read);
    memcpy(bytes, strstr(path, ".png") ? (const void *)files->image : files->json, size);
    return true;
}

TEST(loading_reads_the_hosts_archive_and_no_frame_waits_for_it)
{
    archive files = {square_json((square_file){.nits = 1, .image = "./../images/a%20b.png"})};
    write_stripes("small.png", 32);
    FILE *image = fopen(test_path("small.png"), "rb");
    files.image_size = fread(files.image, 1, sizeof files.image, image);
    fclose(image);
    sem_init(&files.may_read, 0, 0);

    ql_renderer *own = start_renderer((ql_renderer_desc){.files = {&files, archive_size, archive_read}});
    const char *path = "game/models/square.gltf";
    ql_model model = ql_model_load_with(own, path, &(ql_load_desc){.background = true}, NULL);
    ql_model_destroy(own, ql_model_load_with(own, path, &(ql_load_desc){.background = true}, NULL));
    assert_true(ql_renderer_draw(own, NULL));
    assert_true(ql_model_status(own, model).is_loading);

    sem_post(&files.may_read);
    assert_true(ql_model_wait(own, model, NULL));
    assert_int_equal(ql_model_describe(own, model)->warning_count, 0);
    assert_int_equal(ql_model_describe(own, model)->texture_count, 1);

    files.json = square_json((square_file){.nits = 1, .image = "../../secret.png"});
    assert_non_null(strstr(ql_model_describe(own, ql_model_load(own, path, NULL))->warnings[0], "lies outside"));

    ql_error error = {0};
    assert_true(ql_model_load(own, test_path("small.png"), &error).id == 0);
    assert_non_null(strstr(error.message, "the host has no such file"));
    ql_model_load_with(own, path, &(ql_load_desc){.background = true}, NULL);
    ql_renderer_destroy(own);
    sem_destroy(&files.may_read);
}

TEST(loading_from_memory_keeps_no_bytes_and_reaches_no_file)
{
    ql_error error = {0};
    char *text = with_double_quotes(strdup(square_json((square_file){.nits = 2})));
    ql_model model = ql_model_create(renderer, text, strlen(text), &error);
    expect_success(model.id != 0, &error);
    assert_true(ql_model_create(renderer, text, strlen(text) / 2, &error).id == 0);
    assert_non_null(strstr(error.message, "in memory"));
    free(text);

    ql_object_create(world, &(ql_object_desc){.model = model});
    expect_square(add_plan_view(SIDE, 8, 5), 0, 2);
    assert_false(ql_world_save(world, test_path("memory.world.json"), NULL, &error));
    assert_non_null(strstr(error.message, "from memory"));

    write_stripes("stripes.png", 4);
    text = with_double_quotes(strdup(square_json((square_file){.nits = 2, .image = test_path("stripes.png")})));
    model = ql_model_create(renderer, text, strlen(text), &error);
    assert_true(!model.id || ql_model_describe(renderer, model)->warning_count > 0);
    free(text);
}

TEST(loading_calls_name_their_misuse)
{
    ql_error error = {0};
    assert_true(ql_model_load_with(renderer, NULL, NULL, &error).id == 0);
    assert_non_null(strstr(error.message, "path"));
    assert_true(ql_model_load_with(renderer, "a.glb", &(ql_load_desc){.light_scale = NAN}, &error).id == 0);
    assert_non_null(strstr(error.message, "not finite"));
    assert_null(ql_renderer_create(&(ql_renderer_desc){.files.size = archive_size}, &error));
    assert_non_null(strstr(error.message, "file hooks"));
    assert_null(ql_model_pack("a.glb", NULL, NULL, &error));
    assert_non_null(strstr(error.message, "pack_path"));

    write_text("square.gltf", square_json((square_file){.nits = 1}));
    ql_model stale = load("square.gltf", (ql_load_desc){0});
    ql_model_destroy(renderer, stale);
    assert_int_equal(ql_model_status(renderer, stale).error.status, QL_ERROR_ARGUMENT);
    expect_fault("ql_model_status");
    ql_model_reload(renderer, stale);
    expect_fault("ql_model_reload");
    assert_false(ql_model_wait(renderer, stale, &error));
    assert_non_null(strstr(error.message, "stale"));
}
