// Times jobs of the C API at a usual size and at ten times that, to find what grows faster than the job. Each runs in a
// new world. The time is the CPU's, in the calls and in the two frames after them. `bench_growth WORD` runs those named
// so.
#include "rig.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    GROWTH = 10,
    FRAMES_AFTER = 2,
};

typedef struct workshop {
    ql_renderer *renderer;
    ql_world *world;
    ql_view *view;
    ql_mesh box;
    ql_material paint;
    ql_object last, terrain;
    ql_decal decal;
    ql_error error;
} workshop;

// A sunflower's spiral, so that any count has the same density.
static ql_point place_of(uint32_t i)
{
    return (ql_point){3 * sqrt(i) * cos(2.4 * i), 0, 3 * sqrt(i) * sin(2.4 * i)};
}

static void add_object(workshop *shop, uint32_t i)
{
    shop->last = ql_object_create(
        shop->world, &(ql_object_desc){.mesh = shop->box, .material = shop->paint, .transform.position = place_of(i)});
}

static void add_and_destroy(workshop *shop, uint32_t i)
{
    ql_object earlier = shop->last;
    add_object(shop, i);
    if (i % 2 == 1)
        ql_object_destroy(shop->world, earlier);
}

static void add_child(workshop *shop, uint32_t i)
{
    ql_object parent = shop->last;
    add_object(shop, i);
    if (i > 0) {
        ql_object_set_parent(shop->world, shop->last, parent, QL_KEEP_LOCAL);
        shop->last = parent;
    }
}

static void add_tinted(workshop *shop, uint32_t i)
{
    add_object(shop, i);
    ql_object_set_tint(shop->world, shop->last, (ql_rgb){1, 0.5f, 0.5f});
}

static void add_named(workshop *shop, uint32_t i)
{
    char name[16];
    add_object(shop, i);
    snprintf(name, sizeof name, "box %u", i);
    ql_world_set_name(shop->world, "objects", shop->last.id, name);
    shop->last = ql_world_find_object(shop->world, name);
}

static void add_and_cast(workshop *shop, uint32_t i)
{
    ql_point above = place_of(i / 2);
    above.y = 5;
    add_object(shop, i);
    ql_world_cast(shop->world, &(ql_cast_desc){.ray = {above, {0, -1, 0}}}, NULL);
}

static void add_and_bound(workshop *shop, uint32_t i)
{
    add_object(shop, i);
    ql_object_set_position(shop->world, shop->last, place_of(i + 1));
    ql_world_bounds(shop->world);
}

static void add_walker(workshop *shop, uint32_t i)
{
    add_object(shop, i);
    ql_object_part_plants(shop->world, shop->last, 0.5f);
    ql_object_stir_water(shop->world, shop->last, 0.5f);
    ql_object_leave_prints(shop->world, shop->last, &(ql_print_desc){0});
}

static void add_mesh(workshop *shop, uint32_t i)
{
    shop->box =
        ql_mesh_create_shape(shop->renderer, &(ql_shape_desc){.size = {1, 1 + (float)i / 1000, 1}}, &shop->error);
    add_object(shop, i);
}

static void add_material(workshop *shop, uint32_t i)
{
    const uint8_t texel[] = {(uint8_t)i, (uint8_t)(i >> 8U), 0, 255};
    ql_texture texture =
        ql_texture_create(shop->renderer, &(ql_texture_desc){.width = 1, .height = 1, .pixels = texel}, &shop->error);
    shop->paint = ql_material_create(shop->renderer, &(ql_material_desc){.base_color_texture = texture}, &shop->error);
    add_object(shop, i);
}

static void add_lamp(workshop *shop, uint32_t i)
{
    ql_light_create(shop->world, &(ql_light_desc){.position = place_of(i), .intensity = 10, .range_m = 5});
}

static void add_decal(workshop *shop, uint32_t i)
{
    ql_decal_create(shop->world,
                    &(ql_decal_desc){.material = shop->paint, .position = place_of(i), .order = (int32_t)(i % 7)});
}

static void add_and_reorder(workshop *shop, uint32_t i)
{
    ql_decal_desc desc = {.material = shop->paint, .position = place_of(i), .life_s = 60};
    ql_decal made = ql_decal_create(shop->world, &desc);
    if (i == 0)
        shop->decal = made;
    desc.order = (int32_t)(i % 2) - 1;
    ql_decal_update(shop->world, shop->decal, &desc);
}

static void add_probe(workshop *shop, uint32_t i)
{
    ql_probe_create(shop->world, &(ql_probe_desc){.centre = place_of(i), .radius_m = 2});
}

static void add_room(workshop *shop, uint32_t i)
{
    ql_point door = place_of(i);
    door.z += 1;
    ql_cell_create(shop->world, &(ql_cell_desc){.centre = place_of(i), .size_m = {2, 2, 2}});
    ql_portal_create(shop->world, &(ql_portal_desc){.centre = door, .size_m = {1, 1, 0}});
}

static void add_emitter(workshop *shop, uint32_t i)
{
    ql_emitter_create(shop->world, &(ql_emitter_desc){.transform.position = place_of(i)});
}

static void add_query(workshop *shop, uint32_t i)
{
    ql_query_create(shop->view, &(ql_query_desc){.box = {place_of(i), place_of(i)}});
}

static void add_dent(workshop *shop, uint32_t i)
{
    ql_point centre = place_of(i);
    if (i == 0)
        shop->terrain = ql_terrain_create(shop->world, &(ql_terrain_desc){0}, &shop->error);
    ql_terrain_edit(shop->world, shop->terrain,
                    &(ql_edit_desc){.points = &centre, .point_count = 1, .radius_m = 1, .height_m = -0.2f},
                    &shop->error);
    ql_terrain_height(shop->world, shop->terrain, centre.x, centre.z);
}

static void add_text(workshop *shop, uint32_t i)
{
    ql_overlay_text(ql_view_overlay(shop->view), "A thousand li",
                    &(ql_text_desc){.at = {(float)(i % 32), 4}, .size = 8});
}

static void add_line(workshop *shop, uint32_t i)
{
    ql_debug_line(shop->world, place_of(i), place_of(i + 13), NULL);
}

static void add_view(workshop *shop, uint32_t i)
{
    ql_view_create(shop->world, &(ql_view_desc){.width = 16, .height = 16, .camera.position = place_of(i)});
}

static void resize(workshop *shop, uint32_t i)
{
    ql_view_resize(shop->view, 32 + i % 64, 18 + i % 32);
    ql_renderer_draw(shop->renderer, &shop->error);
}

static const struct job {
    const char *name;
    void (*step)(workshop *shop, uint32_t i);
    uint32_t usual_count;
} jobs[] = {
    {"objects", add_object, 20000},
    {"objects, half destroyed", add_and_destroy, 20000},
    {"children of one parent", add_child, 20000},
    {"tinted objects", add_tinted, 20000},
    {"named objects, each found", add_named, 10000},
    {"objects, a cast after each", add_and_cast, 5000},
    {"objects, moved, the bounds after each", add_and_bound, 5000},
    {"walkers on plants, water and snow", add_walker, 1000},
    {"meshes", add_mesh, 500},
    {"textured materials", add_material, 500},
    {"lamps", add_lamp, 10000},
    {"decals", add_decal, 2000},
    {"decals, one reordered after each", add_and_reorder, 2000},
    {"probes", add_probe, 1000},
    {"cells with portals", add_room, 1000},
    {"emitters", add_emitter, 200},
    {"occlusion queries", add_query, 400},
    {"terrain edits, a height after each", add_dent, 500},
    {"lines of text", add_text, 1000},
    {"debug lines", add_line, 20000},
    {"views", add_view, 20},
    {"resizes, a frame after each", resize, 10},
};

static double thread_clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * (double)now.tv_sec + (double)now.tv_nsec / 1e6;
}

// Negative on failure.
static double time_job(workshop shop, const struct job *job, uint32_t count, ql_error *error)
{
    shop.world = ql_world_create(shop.renderer, NULL);
    shop.view = ql_view_create(shop.world, &(ql_view_desc){.width = 32, .height = 18, .camera.position = {0, 2, 9}});
    ql_world_set(shop.world, "preset", "low", &shop.error);
    add_object(&shop, 0);
    bool done = ql_renderer_draw(shop.renderer, &shop.error);

    double start_ms = thread_clock_ms();
    for (uint32_t i = 0; i < count; i++)
        job->step(&shop, i);
    for (uint32_t frame = 0; frame < FRAMES_AFTER; frame++)
        done = done && ql_renderer_draw(shop.renderer, &shop.error);
    double spent_ms = thread_clock_ms() - start_ms;

    done = done && ql_renderer_check(shop.renderer, &shop.error) && shop.error.status == QL_OK;
    ql_world_destroy(shop.world);
    *error = shop.error;
    return done ? spent_ms : -1;
}

int main(int argc, char **argv)
{
    bench_rig rig = {0};
    bool done = rig_open(&rig);
    workshop shop = {.renderer = rig.renderer};
    if (done) {
        shop.box = ql_mesh_create_shape(rig.renderer, &(ql_shape_desc){0}, &rig.error);
        shop.paint = ql_material_create(rig.renderer, &(ql_material_desc){0}, &rig.error);
        printf("%-40s%8s%12s%12s%8s\n", "CPU milliseconds", "count", "usual", "ten times", "ratio");
    }

    for (const struct job *job = jobs; done && job < jobs + sizeof jobs / sizeof *jobs; job++) {
        if (argc > 1 && !strstr(job->name, argv[1]))
            continue;

        const uint32_t counts[] = {job->usual_count, job->usual_count,
                                   GROWTH * job->usual_count}; // The first warms up.
        double spent_ms[3] = {0};
        for (int i = 0; i < 3 && done; i++)
            done = (spent_ms[i] = time_job(shop, job, counts[i], &rig.error)) >= 0;
        printf("%-40s%8u%12.1f%12.1f%8.1f\n", job->name, counts[0], spent_ms[1], spent_ms[2],
               spent_ms[2] / spent_ms[1]);
        fflush(stdout);
    }
    return rig_close(&rig, done);
}
