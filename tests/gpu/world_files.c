// World files: what they hold, their faults, and saving.
#include "world_files.h"

#include "props.h"
#include "shot.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define VERSION_1 TEST_FILES "/version-1/all.world.json"

const char *write_world(const char *name, const char *members)
{
    size_t size = strlen(members) + 32;
    char *text = scratch(size, 1);
    snprintf(text, size, "{'version': 1,\n%s}", members);
    write_text(name, with_double_quotes(text));
    return test_path(name);
}

void load_world(ql_world *into, const char *path)
{
    ql_error error = {0};
    expect_success(ql_world_load(into, path, NULL, &error), &error);
}

const char *read_text(const char *path)
{
    const size_t size = 1 << 16;
    char *text = scratch(size, 1);
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_true(fread(text, 1, size, file) < size);
    fclose(file);
    return text;
}

static const char *save(const char *name)
{
    ql_error error = {0};
    expect_success(ql_world_save(world, test_path(name), NULL, &error), &error);
    return read_text(test_path(name));
}

static void expect_words(const char *text, const char *words)
{
    if (!strstr(text, words))
        fail_msg("\"%s\" is not in: %s", words, text);
}

static void expect_setting(const char *key, const char *expected)
{
    char value[256];
    assert_true(ql_world_get(world, key, value, sizeof value, NULL));
    assert_string_equal(value, expected);
}

static void expect_place(ql_object object, double x, double y, double z)
{
    ql_point at = ql_object_world_transform(world, object).position;
    assert_true(fabs(at.x - x) + fabs(at.y - y) + fabs(at.z - z) < 1e-5);
}

static void expect_version_1(void)
{
    const struct {
        const char *section;
        uint32_t count;
    } counts[] = {{"models", 3},  {"materials", 3}, {"objects", 13}, {"lights", 2},
                  {"cameras", 3}, {"cells", 1},     {"portals", 1},  {"probes", 2}};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_int_equal(ql_world_list(world, counts[i].section, NULL, 0), counts[i].count);
    expect_setting("lod.error_px", "2");
    expect_setting("aa.mode", "fxaa");
    expect_setting("sky.color", "300,400,500");

    // The hook is at 1, 1, 0 in a post that is twice as large, and turned so that its +X is -Z.
    ql_object post = ql_world_find_object(world, "post");
    expect_place(ql_world_find_object(world, "lamp"), 2, 2, -2);
    assert_true(ql_object_is_node_hidden(world, post, ql_object_find_node(world, post, "Spare")));
    assert_string_equal(ql_world_extras(world, "objects", post.id), "{\"loot\": [\"key\", 7]}");
    assert_int_equal(ql_object_layers(world, ql_world_find_object(world, "ground")), 9);

    ql_object ghost = ql_world_find_object(world, "ghost");
    ql_quat turn = ql_object_transform(world, ghost).rotation;
    ql_quat expected = ql_quat_multiply(
        ql_quat_from_axis((ql_vec3){0, 1, 0}, 20),
        ql_quat_multiply(ql_quat_from_axis((ql_vec3){1, 0, 0}, 10), ql_quat_from_axis((ql_vec3){0, 0, 1}, 30)));
    assert_true(turn.x * expected.x + turn.y * expected.y + turn.z * expected.z + turn.w * expected.w > 0.999999);
    assert_true(ql_object_is_hidden(world, ghost) && ql_object_layers(world, ghost) == 0);
    assert_true(ql_object_parameter(world, ghost, 1).z == 3);
    assert_true(ql_object_tint(world, ql_object_first_child(world, ql_world_find_object(world, "row"))).r == 0);
    assert_false(ql_portal_is_open(world, (ql_portal){ql_world_find(world, "portals", "hatch")}));

    ql_material_desc rich = ql_material_describe(renderer, (ql_material){ql_world_find(world, "materials", "rich")});
    assert_true(rich.base_color.r == 1 && fabs(rich.base_color.a - 128.0 / 255) < 1e-6 && rich.ior == 1.25f);
    assert_true(rich.iridescence.least_thickness_nm < 0 && rich.parallax.height_texture.id);
    assert_true(ql_material_describe(renderer, (ql_material){ql_world_find(world, "materials", "tiles")}).roughness <
                0);
}

static shot shoot_gate(ql_aov aov)
{
    ql_camera_path gate = {ql_world_find(world, "cameras", "gate")};
    return shoot(add_view_through(48, 32, ql_camera_path_at(world, gate, 0)), aov);
}

TEST(world_file_of_version_1_opens_whole_and_is_saved_whole)
{
    load_world(world, VERSION_1);
    expect_version_1();
    shot before = shoot_gate(QL_AOV_ALBEDO);
    expect_at_least("albedo", mean_of(&before, 1), 0.1);

    // Every key, but the one that is only for editors, is in the saved file too.
    const char *saved = save("first.world.json");
    for (const char *end = read_text(VERSION_1); (end = strstr(end + 1, "\": "));) {
        const char *start = end;
        while (*--start != '"')
            continue;
        char key[64];
        snprintf(key, sizeof key, "%.*s", (int)(end - start - 1), start + 1);
        if (strcmp(key, "$schema") != 0)
            expect_words(saved, key);
    }

    start_world();
    load_world(world, test_path("first.world.json"));
    expect_version_1();
    shot after = shoot_gate(QL_AOV_ALBEDO);
    expect_at_most("change in the picture", largest_difference(&before, &after), 0);
}

TEST(world_built_by_calls_is_saved_exactly_or_refused)
{
    mkdir(test_path("saves"), 0700);
    write_text("square.gltf", square_json((square_file){.nits = 2}));
    ql_model model = ql_model_load(renderer, test_path("square.gltf"), NULL);
    ql_object parent = ql_object_create(world, &(ql_object_desc){.empty = true, .transform.position = {1e9 / 3, 0, 0}});
    ql_transform places[20];
    for (size_t i = 0; i < COUNT_OF(places); i++)
        places[i] = (ql_transform){{random_signed() * 1e3, random_signed() * 1e-9, (double)i},
                                   ql_quat_from_axis((ql_vec3){(float)(i % 2), 1, 0}, (float)random_signed() * 180),
                                   {(float)(2 + random_signed()), 1, 1}};
    ql_objects_create(world, &(ql_object_desc){.model = model, .parent = parent}, places, COUNT_OF(places), NULL);
    ql_model_destroy(renderer, model);
    expect_words(save("saves/built.world.json"), "\"file\": \"../square.gltf\"");

    ql_error error = {0};
    const char *before = read_text(test_path("saves/built.world.json"));
    const ql_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    ql_mesh mesh = ql_mesh_create(renderer, &(ql_mesh_desc){.vertex_count = 3, .positions = corners}, NULL);
    ql_world_set_name(world, "objects", ql_object_create(world, &(ql_object_desc){.mesh = mesh}).id, "shard");
    assert_false(ql_world_save(world, test_path("saves/built.world.json"), NULL, &error));
    expect_words(error.message, "object \"shard\": its mesh was made from memory");
    assert_string_equal(read_text(test_path("saves/built.world.json")), before);
    assert_true(ql_world_save(world, test_path("saves/built.world.json"), &(ql_save_desc){.partial = true}, NULL));

    start_world();
    load_world(world, test_path("saves/built.world.json"));
    uint64_t ids[COUNT_OF(places) + 2];
    assert_int_equal(ql_world_list(world, "objects", ids, COUNT_OF(ids)), COUNT_OF(ids));
    for (size_t i = 2; i < COUNT_OF(ids); i++) {
        ql_transform found = ql_object_transform(world, (ql_object){ids[i]});
        const ql_transform *given = &places[(size_t)found.position.z];
        assert_true(found.position.x == given->position.x && found.position.y == given->position.y);
        assert_true(found.rotation.y == given->rotation.y && found.scale.x == given->scale.x);
        assert_true(ql_object_transform(world, ql_object_parent(world, (ql_object){ids[i]})).position.x == 1e9 / 3);
    }
}

// The save fails with these words. A partial one opens.
static void expect_left_out(const char *words)
{
    ql_error error = {0};
    assert_false(ql_world_save(world, test_path("left.world.json"), NULL, &error));
    expect_words(error.message, words);
    expect_success(ql_world_save(world, test_path("left.world.json"), &(ql_save_desc){.partial = true}, &error),
                   &error);
    start_world();
    load_world(world, test_path("left.world.json"));
}

TEST(world_is_not_saved_with_a_reference_that_would_be_lost)
{
    ql_object ground = ql_terrain_create(world, &(ql_terrain_desc){.size_m = {8, 8}}, NULL);
    ql_material paint = ql_material_create(renderer, NULL, NULL);
    ql_decal_create(world, &(ql_decal_desc){.material = paint, .parent = ground, .only_parent = true});
    expect_left_out("decal 1: its parent is land or water");

    ql_emitter_create(world, &(ql_emitter_desc){.parent = ql_water_create(world, NULL, NULL)});
    expect_left_out("emitter 1: its parent is land or water");

    write_text("square.gltf", square_json((square_file){.nits = 2}));
    ql_model model = ql_model_load(renderer, test_path("square.gltf"), NULL);
    ql_material own = ql_model_material(renderer, model, 0);
    ql_object_set_fur(world, ql_object_create(world, &(ql_object_desc){.model = model}), &(ql_fur_desc){.only = own});
    expect_left_out("its fur is only on one of its model's own materials");

    ql_object_set_cloth(world, ql_object_create(world, &(ql_object_desc){.model = model}),
                        &(ql_cloth_desc){.only = own});
    expect_left_out("its cloth is only on one of its model's own materials");
}

TEST(world_is_saved_with_a_fur_map_that_only_the_fur_holds)
{
    const ql_picture white = {QL_AOV_DISPLAY, 1, 1, 4, .bytes = (uint8_t[]){255, 255, 255, 255}};
    assert_true(ql_picture_save(&white, test_path("tufts.png"), NULL));
    ql_texture map = ql_texture_load(renderer, test_path("tufts.png"), NULL, NULL);
    ql_object box = ql_object_create(world, &(ql_object_desc){.mesh = ql_mesh_create_shape(renderer, NULL, NULL)});
    ql_object_set_fur(world, box, &(ql_fur_desc){.density_texture = map});
    ql_texture_destroy(renderer, map);
    expect_words(save("tufts.world.json"), "tufts.png");
}

TEST(world_file_with_a_mistake_names_it_and_changes_nothing)
{
    const char *const cases[][2] = {
        {"'objcts': []", ":3: objcts: there is no such key; the nearest is \"objects\""},
        {"'cells': [{'size_m': [1, 1, 1]},\n{'size': [1, 1, 1]}]",
         ":4: cells[1].size: there is no such key; the nearest is \"size_m\""},
        {"'objects': [{'shape': 'box'}, {'parent': 'lmap'}, {'name': 'lamp'}]",
         "objects[1].parent: there is no \"lmap\" in \"objects\"; the nearest is \"lamp\""},
        {"'objects': [{'name': 'a', 'parent': 'b'}, {'name': 'b', 'parent': 'a'}]", "in a circle"},
        {"'objects': [{'name': 'a'}, {'name': 'a'}]", "objects[1]: an earlier entry is also named \"a\""},
        {"'objects': [{'shape': 'box', 'at': [[0, 0, 0], [7e10, 0, 0]]}]", "objects[0]: the transform holds"},
        {"'objects': [{'shape': 'cube'}]", "objects[0].shape: it takes one of box|sphere"},
        {"'objects': [{'material': {'normal_texture': 'gone.png'}}]", "objects[0].material.normal_texture: "},
        {"'cameras': [{'path': [{'time_s': 1}, {'time_s': 1}]}]", "cameras[0]: each key's `time_s` must be later"},
        {"'settings': {'lod.error': 1}", "the nearest is \"lod.error_px\""},
        {"'settings': {'preset': 'ultra', 'film.lut': 'gone.cube'}", "settings.film.lut: "},
    };
    load_world(world, write_world("yard.world.json", "'objects': [{'name': 'well', 'shape': 'box'}]"));
    ql_object well = ql_world_find_object(world, "well");
    const char *before = save("before.world.json");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char members[256];
        snprintf(members, sizeof members, "'lights': [{'name': 'porch'}],\n%s", cases[i][0]);
        ql_error error = {0};
        assert_false(ql_world_load(world, write_world("yard.world.json", members), NULL, &error));
        expect_words(error.message, cases[i][1]);
        assert_string_equal(save("after.world.json"), before);
    }

    ql_error error = {0};
    write_text("new.world.json", "{\"version\": 2, \"oceans\": []}");
    assert_false(ql_world_load(world, test_path("new.world.json"), NULL, &error));
    assert_int_equal(error.status, QL_ERROR_UNSUPPORTED);
    expect_words(error.message, "use a newer Qianli");
    assert_true(ql_object_exists(world, well));
}

TEST(world_file_loaded_again_replaces_its_own_things_only)
{
    write_text("square.gltf", square_json((square_file){.nits = 2}));
    const char *first = write_world("a.world.json", "'objects': [{'name': 'rug', 'model': 'square.gltf'}]");
    const char *second =
        write_world("b.world.json", "'objects': [{'name': 'rug', 'model': 'square.gltf', 'position': [3, 0, 0]}]");
    load_world(world, first);
    load_world(world, second);
    ql_model model = ql_object_model(world, ql_world_find_object(world, "rug"));
    expect_words(save("both.world.json"), "\"rug-2\"");

    load_world(world, write_world("a.world.json",
                                  "'objects': [{'name': 'rug', 'model': 'square.gltf', 'position': [0, 0, 5]}]"));
    assert_int_equal(ql_world_list(world, "objects", NULL, 0), 2);
    expect_place(ql_world_find_object(world, "rug"), 0, 0, 5);
    ql_world_unload(world, first);
    expect_place(ql_world_find_object(world, "rug"), 3, 0, 0);
    assert_true(ql_model_wait(renderer, model, NULL));
    assert_int_equal(ql_model_status(renderer, model).loads, 1);

    ql_world_unload(world, second);
    assert_int_equal(ql_world_find_object(world, "rug").id, 0);
    assert_int_equal(ql_world_list(world, "models", NULL, 0), 0);
}

// The archive's paths are those of the test's folder, whose own is `user`.
static FILE *open_in_archive(void *user, const char *path)
{
    char whole[512];
    snprintf(whole, sizeof whole, "%s%s", (const char *)user, path);
    return strstr(path, "..") ? NULL : fopen(whole, "rb");
}

static int64_t size_in_archive(void *user, const char *path)
{
    FILE *file = open_in_archive(user, path);
    int64_t size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (file)
        fclose(file);
    return size;
}

static bool read_in_archive(void *user, const char *path, void *bytes, size_t size)
{
    FILE *file = open_in_archive(user, path);
    bool is_read = fread(bytes, 1, size, file) == size;
    fclose(file);
    return is_read;
}

TEST(world_file_and_all_that_it_names_come_through_the_hooks)
{
    mkdir(test_path("levels"), 0700);
    write_stripes("stripes.png", 4);
    write_text("square.gltf", square_json((square_file){.nits = 2}));
    write_world("levels/one.world.json", "'objects': [{'name': 'rug', 'model': '../square.gltf',"
                                         "  'material': {'base_color_texture': '../stripes.png'}}]");
    ql_renderer *own =
        start_renderer((ql_renderer_desc){.files = {(void *)test_path(""), size_in_archive, read_in_archive}});
    ql_world *level = ql_world_create(own, NULL);
    load_world(level, "levels/one.world.json");
    ql_view_create(level, &(ql_view_desc){.width = 8, .height = 8});
    ql_renderer_finish_loading(own);
    assert_true(ql_object_is_loaded(level, ql_world_find_object(level, "rug")));
    ql_renderer_destroy(own);
}
