// Streaming. Each model is a glowing square, 2 m wide, so that it is a pixel across from about 2.6 km.
#include "land.h"
#include "shot.h"
#include "world_files.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    SIDE = 16,
    MOST_FRAMES = 5000,
    STRIPES_PX = 512, // 1.33 MB with its mips, or 0.17 compressed.
};

typedef struct heard_events {
    uint32_t counts[QL_REGION_FAILED + 1];
    ql_region_event last[QL_REGION_FAILED + 1];
} heard_events;

static heard_events listen(ql_world *heard)
{
    heard_events events = {0};
    for (ql_region_event event; ql_world_next_region_event(heard, &event);) {
        events.counts[event.change]++;
        events.last[event.change] = event;
    }
    return events;
}

// From 2 m above, the square fills the middle of the picture.
static void hover(ql_view *view, double x_m)
{
    ql_view_set_camera(view, &(ql_camera){{x_m, 2, 0}, .rotation = ql_quat_look((ql_vec3){0, -1, 0})});
}

static ql_view *add_hovering_view(ql_world *seen, double x_m)
{
    ql_view *view = ql_view_create(seen, &(ql_view_desc){.width = SIDE, .height = SIDE});
    hover(view, x_m);
    return view;
}

static double middle_of(const shot *picture, uint32_t channel)
{
    return value_at(picture, SIDE * SIDE / 2 + SIDE / 2, channel);
}

static double depth_below(ql_view *view)
{
    shot picture = shoot(view, QL_AOV_DEPTH);
    return middle_of(&picture, 0);
}

static double used_mb(const ql_renderer *owner)
{
    return ql_renderer_model_memory(owner).used_mb;
}

// Returns the most memory that any of the frames used.
static double draw_until_complete(ql_renderer *owner)
{
    double most_mb = 0;
    for (int frame = 0; frame == 0 || !ql_renderer_stats(owner).complete; frame++) {
        assert_true(frame < MOST_FRAMES && ql_renderer_draw(owner, NULL) && ql_renderer_wait(owner, NULL));
        most_mb = fmax(most_mb, used_mb(owner));
    }
    return most_mb;
}

static void write_striped_square(const char *name)
{
    write_stripes("stripes.png", STRIPES_PX);
    write_text(name, square_json((square_file){.nits = 2, .image = "stripes.png"}));
}

TEST(streaming_follows_a_teleport_and_tells_the_host)
{
    write_striped_square("near.gltf");
    write_text("far.gltf", square_json((square_file){.x_m = 50000, .nits = 3}));
    load_world(world,
               write_world("two.world.json",
                           "'objects': [{'name': 'near', 'model': 'near.gltf', 'tint': [1, 0, 1]},"
                           "  {'model': 'near.gltf', 'position': [5, 0, 0]}, {'name': 'far', 'model': 'far.gltf'}]"));
    ql_object near = ql_world_find_object(world, "near");
    ql_object far = ql_world_find_object(world, "far");
    double before_mb = used_mb(renderer);
    ql_view *view = add_hovering_view(world, 0);
    assert_true(fabs(depth_below(view) - 2) < 1e-3);
    assert_true(ql_object_is_loaded(world, near) && !ql_object_is_loaded(world, far));
    expect_at_least("MB in use", used_mb(renderer) - before_mb, 0.16);
    assert_true(ql_world_bounds(world).max.x == 50001 && ql_object_bounds(world, far).min.x == 49999);

    heard_events first = listen(world);
    ql_region_event loaded = first.last[QL_REGION_LOADED];
    assert_true(first.counts[QL_REGION_LOADED] == 1 && loaded.bounds.max.x >= 6 && loaded.bounds.max.x < 7);
    assert_int_equal(ql_region_objects(world, loaded.region, NULL, 0), 2);

    hover(view, 50000);
    draw_until_complete(renderer);
    assert_false(ql_renderer_is_streaming(renderer));
    assert_true(!ql_object_is_loaded(world, near) && ql_object_is_loaded(world, far));
    expect_at_most("MB in use, far away", used_mb(renderer) - before_mb, 0.01);
    heard_events second = listen(world);
    assert_true(second.counts[QL_REGION_LOADED] == 1 && second.counts[QL_REGION_UNLOADED] == 1);
    assert_true(second.last[QL_REGION_UNLOADED].region.id == loaded.region.id);

    // A dormant object is still the host's, and follows it here. Its model's data has to be read again.
    ql_object_set_position(world, near, (ql_point){50000, 1, 0});
    assert_true(fabs(depth_below(view) - 1) < 1e-3);
    assert_true(ql_object_tint(world, near).g == 0);
    assert_int_equal(ql_model_status(renderer, ql_object_model(world, near)).loads, 1);

    ql_world_unload(world, test_path("two.world.json"));
    assert_true(depth_below(view) == 0 && used_mb(renderer) == before_mb);
    assert_int_equal(listen(world).counts[QL_REGION_UNLOADED], 1);
}

TEST(streaming_gives_the_same_still_as_loading_it_all)
{
    write_striped_square("square.gltf");
    shot pictures[2];
    for (int streams = 0; streams < 2; streams++) {
        start_world();
        ql_model model =
            ql_model_load_with(renderer, test_path("square.gltf"), &(ql_load_desc){.stream = streams}, NULL);
        for (int i = 0; i < 30; i++)
            ql_object_create(world,
                             &(ql_object_desc){.model = model, .transform.position = {0, 0.1 * i, -3.0 * i * i}});
        ql_model_destroy(renderer, model);
        pictures[streams] =
            shoot(add_view(64, 64, (vector){0.3, 0.02, 0.4}, (vector){0.3, 0.01, 0.3}), QL_AOV_RADIANCE);
    }
    expect_at_least("radiance", mean_of(&pictures[0], 1), 0.1);
    expect_at_most("difference", largest_difference(&pictures[0], &pictures[1]), 0);
}

TEST(streaming_keeps_what_a_scatter_sows_and_what_it_stands_on)
{
    write_striped_square("square.gltf");
    shot pictures[2];
    for (int streams = 0; streams < 2; streams++) {
        start_world();
        const ql_load_desc how = {.stream = streams, .background = streams};
        ql_model floor = ql_model_load_with(renderer, test_path("square.gltf"), &how, NULL);

        ql_object ground = ql_object_create(world, &(ql_object_desc){.model = floor, .transform.scale = {8, 1, 8}});
        ql_object sown = add_scatter(
            (ql_scatter_desc){ground, &(ql_scatter_kind){.mesh = make_sphere(4), .scale = 0.1f}, 1, .spacing_m = 1});

        // This one is first read after it has been sown.
        ql_model tile = ql_model_load_with(renderer, test_path("square.gltf"), &how, NULL);
        add_scatter((ql_scatter_desc){add_floor(lambert(0), (vector){0, 1, 0}, 1),
                                      &(ql_scatter_kind){tile, .scale = 0.2f}, 1, .spacing_m = 1, .sink_m = -0.5f});
        ql_model_destroy(renderer, tile);
        expect_at_least("sown", ql_scatter_list(world, sown, &(ql_bounds){{-9, 0, -9}, {9, 0, 9}}, NULL, 0), 40);
        pictures[streams] = shoot(add_view(48, 48, (vector){0, 4, 3}, (vector){0, 0, 0}), QL_AOV_RADIANCE);
    }
    expect_at_most("difference", largest_difference(&pictures[0], &pictures[1]), 0);
}

TEST(streaming_tells_the_host_of_the_land_near_a_camera)
{
    ql_object terrain = add_terrain((ql_terrain_desc){.function = hills_at, .size_m = {4096, 4096}, .spacing_m = 8});
    ql_object wood =
        add_scatter((ql_scatter_desc){terrain, &(ql_scatter_kind){.mesh = make_sphere(4)}, 1, .spacing_m = 16});
    set("land.regions_m", "100");
    ql_view *view = add_view(SIDE, SIDE, (vector){0, 60, 0}, (vector){0, 0, -50});
    draw_until_settled();

    // Four squares meet under the camera, and each thing is in one of them.
    uint32_t terrains = 0;
    uint32_t things = 0;
    for (ql_region_event event; ql_world_next_region_event(world, &event);) {
        assert_int_equal(event.change, QL_REGION_LOADED);
        assert_int_equal(event.land.id, event.kind == QL_REGION_TERRAIN ? terrain.id : wood.id);
        terrains += event.kind == QL_REGION_TERRAIN;
        things += event.kind == QL_REGION_SCATTER ? ql_scatter_list(world, wood, &event.bounds, NULL, 0) : 0;
    }
    assert_int_equal(terrains, 4);
    assert_int_equal(things, 16 * 16);

    add_edit(terrain, (ql_edit_desc){.points = &(ql_point){64, 0, 64}, .point_count = 1, .radius_m = 5, .height_m = 2});
    draw_frames(1);
    heard_events edited = listen(world);
    assert_int_equal(edited.counts[QL_REGION_UNLOADED], 2);
    assert_int_equal(edited.counts[QL_REGION_LOADED], 2);
    assert_true(edited.last[QL_REGION_LOADED].bounds.min.x == 0 && edited.last[QL_REGION_LOADED].bounds.max.z == 128);

    ql_view_look_at(view, (vector){1024, 60, 0}, (vector){1024, 0, -50});
    draw_frames(1);
    heard_events moved = listen(world);
    assert_int_equal(moved.counts[QL_REGION_UNLOADED], 8);
    assert_int_equal(moved.counts[QL_REGION_LOADED], 8);

    ql_object_destroy(world, terrain);
    assert_int_equal(listen(world).counts[QL_REGION_UNLOADED], 8);
}

TEST(streaming_goes_on_past_a_missing_or_damaged_model)
{
    write_text("good.gltf", square_json((square_file){.nits = 1}));
    write_text("torn.gltf", "{\"asset\":");
    load_world(world, write_world("torn.world.json",
                                  "'objects': [{'name': 'torn', 'model': 'torn.gltf', 'position': [0, 1, 0]},"
                                  "{'model': 'good.gltf'}]"));
    ql_view *view = add_hovering_view(world, 0);
    assert_true(fabs(depth_below(view) - 2) < 1e-3);
    expect_logged_error();

    ql_model torn = ql_object_model(world, ql_world_find_object(world, "torn"));
    heard_events events = listen(world);
    assert_true(events.counts[QL_REGION_LOADED] == 1 && events.last[QL_REGION_FAILED].model.id == torn.id);

    write_text("torn.gltf", square_json((square_file){.nits = 1}));
    ql_model_reload(renderer, torn);
    assert_true(fabs(depth_below(view) - 1) < 1e-3);
    assert_int_equal(listen(world).last[QL_REGION_LOADED].model.id, torn.id);
}

// Sixteen squares 100 m apart, each with a mesh and a texture of its own, in one file.
static void write_level(void)
{
    char parts[5][4096] = {""};
    for (int i = 0; i < 16; i++) {
        char name[32];
        snprintf(name, sizeof name, "level%d.png", i);
        write_stripes(name, STRIPES_PX);
        const char *comma = i > 0 ? "," : "";
        sprintf(strchr(parts[0], 0), "%s{'name': 'Tile%d', 'mesh': %d, 'translation': [%d, 0, 0], 'extras': {'n': %d}}",
                comma, i, i, 100 * i, i);
        sprintf(strchr(parts[1], 0),
                "%s{'primitives': [{'attributes': {'POSITION': %d, 'TEXCOORD_0': 1}, 'mode': 5, 'material': %d}]}",
                comma, i + 2, i);
        sprintf(strchr(parts[2], 0), "%s{'emissiveFactor': [1, 1, 1], 'emissiveTexture': {'index': %d}}", comma, i);
        sprintf(strchr(parts[3], 0), "%s{'source': %d}", comma, i);
        sprintf(strchr(parts[4], 0), "%s{'uri': '%s'}", comma, name);
    }

    char *text = scratch(1 << 15, 1);
    const char *accessors_end = strstr(square_buffers, "],'bufferViews'");
    sprintf(text,
            "{'asset': {'version': '2.0'}, 'nodes': [%s], 'meshes': [%s], 'materials': [%s], 'textures': [%s], "
            "'images': [%s], %.*s",
            parts[0], parts[1], parts[2], parts[3], parts[4], (int)(accessors_end - square_buffers), square_buffers);
    for (int i = 0; i < 16; i++)
        sprintf(strchr(text, 0), ",{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'}");
    sprintf(strchr(text, 0), "%s}", accessors_end);
    write_text("level.gltf", with_double_quotes(text));
}

// Stripes of one texel show only in the finest mip. From this close, a pixel is a quarter of a texel.
static double stripe_contrast(ql_view *view, double x_m)
{
    ql_view_set_camera(view, &(ql_camera){{x_m, 0.014, 0}, ql_quat_look((ql_vec3){0, -1, 0}), .near_m = 0.001f});
    shot picture = shoot(view, QL_AOV_RADIANCE);
    double most = 0;
    for (uint32_t i = 0; i < picture.pixel_count; i++)
        most = fmax(most, value_at(&picture, i, 0) - value_at(&picture, i, 1));
    return most;
}

TEST(streaming_keeps_a_level_of_five_times_the_budget_inside_it)
{
    const uint32_t budget_mb = 4;
    write_level();
    ql_renderer *own =
        start_renderer((ql_renderer_desc){.model_budget_mb = budget_mb, .texture_compression = QL_COMPRESSION_OFF});
    ql_world *level = ql_world_create(own, NULL);
    load_world(
        level,
        write_world("level.world.json",
                    "'settings': {'preset': 'low', 'sky.mode': 'color', 'sky.color': [0, 0, 0], 'still.samples': 1,"
                    "  'reflections.mode': 'off', 'ao.enabled': false, 'aa.scale': 1, 'stream.distance_m': 450},"
                    "'objects': [{'name': 'level', 'model': 'level.gltf'}]"));
    ql_view *view = add_hovering_view(level, 0);
    double most_mb = 0;
    for (int x_m = 0; x_m <= 1500; x_m += 50) {
        hover(view, x_m);
        ql_view_set_paused(view, true); // Only the memory is looked at.
        for (int frame = 0; frame < 10; frame++) {
            assert_true(ql_renderer_draw(own, NULL));
            most_mb = fmax(most_mb, used_mb(own));
            usleep(1000);
        }
        ql_renderer_finish_loading(own);
        most_mb = fmax(most_mb, used_mb(own));
    }
    expect_at_most("MB in use", most_mb, budget_mb);
    expect_at_least("contrast of the last tile's stripes", stripe_contrast(view, 1500), 0.7);
    expect_at_least("and of the first's, after a teleport", stripe_contrast(view, 0), 0.7);

    ql_model model = ql_object_model(level, ql_world_find_object(level, "level"));
    const ql_model_info *info = ql_model_describe(own, model);
    expect_at_least("MB in the level", (double)info->texture_bytes / (1 << 20), 5 * budget_mb);
    assert_string_equal(info->nodes[ql_model_find_node(own, model, "Tile15")].extras, "{\"n\":15}");

    ql_triangles triangles;
    assert_false(ql_model_triangles(own, model, 15, &triangles, NULL));
    assert_true(ql_model_triangles(own, model, 1, &triangles, NULL) && triangles.triangle_count == 2);
    ql_triangles_free(&triangles);
    ql_renderer_destroy(own);
}

TEST(streaming_reads_no_model_that_its_bounds_put_far_away)
{
    write_text("torn.gltf", "{\"asset\":");
    load_world(world, write_world("bounds.world.json", "'objects': [{'model': {'file': 'torn.gltf',"
                                                       "  'bounds': {'min': [9000, 0, 0], 'max': [9002, 2, 2]}}}]"));
    ql_view *view = add_hovering_view(world, 0);
    ql_renderer_finish_loading(renderer);
    assert_int_equal(listen(world).counts[QL_REGION_FAILED], 0);

    hover(view, 8000);
    ql_renderer_finish_loading(renderer);
    assert_int_equal(listen(world).counts[QL_REGION_FAILED], 1);
    expect_logged_error();
}

enum {
    CHURNED_MODELS = 3,
    CHURNED_OBJECTS = 40,
};

typedef struct churn {
    ql_renderer *owner;
    ql_world *world;
    ql_view *view;
    const char *paths[CHURNED_MODELS];
    ql_model models[CHURNED_MODELS];
    ql_object objects[CHURNED_OBJECTS];
    int posted; // Regions that the host believes to be loaded.
} churn;

static uint32_t random_below(uint32_t count)
{
    return (uint32_t)((random_signed() + 1) / 2 * count) % count;
}

// Places are 400 m apart, and things are loaded within 100 m.
static void churn_once(churn *play)
{
    ql_point place = {400.0 * random_below(4), 0, 0};
    uint32_t kind = random_below(CHURNED_MODELS);
    ql_object *object = &play->objects[random_below(CHURNED_OBJECTS)];
    uint32_t action = random_below(20);
    if (action < 6 || !play->models[kind].id) {
        if (action == 0 || !play->models[kind].id) {
            ql_model_destroy(play->owner, play->models[kind]);
            play->models[kind] = ql_model_load_with(play->owner, play->paths[kind],
                                                    &(ql_load_desc){.stream = true, .background = true}, NULL);
        }
        ql_object_destroy(play->world, *object);
        *object =
            ql_object_create(play->world, &(ql_object_desc){.model = play->models[kind], .transform.position = place});
    } else if (action < 10 && object->id) {
        ql_object_set_position(play->world, *object, place);
    } else if (action < 12) {
        ql_object_destroy(play->world, *object);
        object->id = 0;
    } else if (action == 12) {
        ql_model_reload(play->owner, play->models[kind]);
    } else if (action < 15) {
        hover(play->view, place.x);
    } else {
        assert_true(ql_renderer_draw(play->owner, NULL));
        usleep(300);
    }

    heard_events events = listen(play->world);
    play->posted += (int)events.counts[QL_REGION_LOADED] - (int)events.counts[QL_REGION_UNLOADED];
}

TEST(streaming_stays_right_through_any_order_of_changes)
{
    write_striped_square("striped.gltf");
    write_text("plain.gltf", square_json((square_file){.nits = 1}));
    churn play = {start_renderer((ql_renderer_desc){.model_budget_mb = 2, .texture_compression = QL_COMPRESSION_OFF}),
                  .paths = {test_path("striped.gltf"), test_path("striped.gltf"), test_path("plain.gltf")}};
    play.world = ql_world_create(play.owner, NULL);
    ql_world_set(play.world, "stream.distance_m", "100", NULL);
    play.view = add_hovering_view(play.world, 0);
    ql_view_set_paused(play.view, true);

    for (int round = 0; round < 20; round++) {
        for (int step = 0; step < 50; step++) {
            churn_once(&play);
            assert_true(used_mb(play.owner) <= 2);
        }
        ql_renderer_finish_loading(play.owner);
        for (const ql_object *object = play.objects; object < play.objects + CHURNED_OBJECTS; object++)
            if (object->id)
                assert_int_equal(ql_object_is_loaded(play.world, *object),
                                 ql_object_transform(play.world, *object).position.x ==
                                     ql_view_camera(play.view).position.x);
    }

    ql_objects_destroy(play.world, play.objects, CHURNED_OBJECTS);
    for (int i = 0; i < CHURNED_MODELS; i++)
        ql_model_destroy(play.owner, play.models[i]);
    ql_renderer_finish_loading(play.owner);
    heard_events events = listen(play.world);
    assert_int_equal(play.posted + (int)events.counts[QL_REGION_LOADED], events.counts[QL_REGION_UNLOADED]);
    assert_true(used_mb(play.owner) == 0);
    ql_renderer_destroy(play.owner);
}
