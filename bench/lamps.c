// Times lamps through the C API. They hang, in no order, over a square of ground that is strewn with boulders.
#include "rig.h"
#include "showcase/kit/noise.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] = "usage: bench_lamps [OPTIONS]\n"
                            "  -n COUNT      Lamps. Default 100000\n"
                            "  -v COUNT      The camera backs away until this many are in view. Default 8000\n"
                            "  -m COUNT      Lamps that move in each frame, the nearest first\n"
                            "  -b COUNT      Boulders. Default: one for each lamp, and at least 100\n"
                            "  -c            The lamps cast shadows\n"
                            "  -r METRES     Their range. Default 8\n"
                            "  -p METRES     Their mean spacing. Default 5\n"
                            "  -e METRES     The eye's height. Default 10\n" RIG_USAGE;

static const double least_side_m = 30;
static const double pitch = 0.45; // The horizon is just inside the picture.

typedef struct lamp {
    ql_light id;
    ql_light_desc desc;
    double distance_m; // From the ground in the middle of the picture.
} lamp;

typedef struct lamp_field {
    bench_rig rig;
    double count, wanted_in_view, moving, boulders, range_m, spacing_m, eye_height_m;
    bool casts_shadows;

    lamp *lamps;
    ql_point eye;
} lamp_field;

static ql_point random_place(uint32_t *random, double side_m, double height_m)
{
    double x = (random_next(random) - 0.5) * side_m;
    return (ql_point){x, height_m, (random_next(random) - 0.5) * side_m};
}

static void lay_ground(lamp_field *scene, double side_m)
{
    bench_rig *rig = &scene->rig;
    float reach = (float)(side_m / 2 + scene->range_m);
    ql_mesh_desc square = {
        .vertex_count = 4,
        .positions = (ql_vec3[]){{-reach, 0, -reach}, {-reach, 0, reach}, {reach, 0, reach}, {reach, 0, -reach}},
        .index_count = 6,
        .indices = (uint32_t[]){0, 1, 2, 0, 2, 3},
    };
    ql_object_create(rig->world, &(ql_object_desc){.mesh = ql_mesh_create(rig->renderer, &square, &rig->error)});

    ql_object_desc boulder = {.mesh = rig_boulder(rig, 4000)};
    uint32_t random = 1;
    for (uint32_t i = 0; i < (uint32_t)(scene->boulders < 0 ? fmax(scene->count, 100) : scene->boulders); i++) {
        float scale = random_between(&random, 0.2f, 0.8f);
        boulder.transform.scale = (ql_vec3){scale, scale, scale};
        boulder.transform.rotation = ql_quat_from_axis((ql_vec3){0, 1, 0}, random_between(&random, 0, 360));
        boulder.transform.position = random_place(&random, side_m, 0);
        ql_object_create(rig->world, &boulder);
    }
}

static void hang_lamps(lamp_field *scene, double side_m)
{
    uint32_t random = 2;
    for (uint32_t i = 0; i < (uint32_t)scene->count; i++) {
        ql_light_desc *desc = &scene->lamps[i].desc;
        *desc = (ql_light_desc){.position = random_place(&random, side_m, 2.5),
                                .range_m = (float)scene->range_m,
                                .no_shadow = !scene->casts_shadows};
        desc->temperature_k = random_between(&random, 2000, 9000);
        scene->lamps[i].id = ql_light_create(scene->rig.world, desc);
    }
}

static uint32_t count_in_view(const lamp_field *scene)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < (uint32_t)scene->count; i++)
        count += rig_sees(scene->eye, pitch, scene->lamps[i].desc.position, scene->range_m);
    return count;
}

static int by_distance(const void *first, const void *second)
{
    double a = ((const lamp *)first)->distance_m;
    double b = ((const lamp *)second)->distance_m;
    return (a > b) - (a < b);
}

static void place_camera(lamp_field *scene, double side_m)
{
    scene->eye = (ql_point){0, scene->eye_height_m, 0};
    double ahead_m = scene->eye_height_m / tan(pitch);
    double nearest_z = ahead_m - side_m / 2;
    double farthest_z = 4 * (side_m + ahead_m);
    while (farthest_z - nearest_z > 0.01) {
        scene->eye.z = (nearest_z + farthest_z) / 2;
        *(count_in_view(scene) < fmin(scene->wanted_in_view, scene->count) ? &nearest_z : &farthest_z) = scene->eye.z;
    }
    scene->eye.z = farthest_z;

    for (lamp *each = scene->lamps; each < scene->lamps + (size_t)scene->count; each++)
        each->distance_m = hypot(each->desc.position.x, each->desc.position.z - (scene->eye.z - ahead_m));
    qsort(scene->lamps, (size_t)scene->count, sizeof *scene->lamps, by_distance);
}

static bool build(lamp_field *scene)
{
    scene->lamps = calloc((size_t)scene->count + 1, sizeof *scene->lamps);
    if (!scene->lamps)
        return FAIL(&scene->rig.error, QL_ERROR_MEMORY, "Out of memory.");

    double side_m = sqrt(scene->count) * scene->spacing_m;
    lay_ground(scene, fmax(side_m, least_side_m));
    hang_lamps(scene, side_m);
    place_camera(scene, side_m);
    return true;
}

// The camera walks sideways, and lamps drift at up to 3 m/s.
static void move(void *context)
{
    lamp_field *scene = context;
    double time_s = scene->rig.time_s;
    scene->eye.x = 1.2 * time_s;
    rig_aim(&scene->rig, scene->eye, pitch);

    for (uint32_t i = 0; i < (uint32_t)fmin(scene->moving, scene->count); i++) {
        ql_light_desc desc = scene->lamps[i].desc;
        desc.position.x += (i % 6 - 2.5) * time_s;
        desc.position.z += (i % 5 - 2.0) * time_s;
        ql_light_update(scene->rig.world, scene->lamps[i].id, &desc);
    }
}

static bool read_option(lamp_field *scene, int letter)
{
    static const char numeric[] = "nvmbrpe";
    double *numbers[] = {&scene->count,   &scene->wanted_in_view, &scene->moving,      &scene->boulders,
                         &scene->range_m, &scene->spacing_m,      &scene->eye_height_m};
    const char *which = strchr(numeric, letter);
    if (which)
        *numbers[which - numeric] = fmin(fmax(strtod(optarg, NULL), 0), 1e7);
    else if (letter == 'c')
        scene->casts_shadows = true;
    else
        return rig_read_option(&scene->rig, letter, usage);
    return true;
}

int main(int argc, char **argv)
{
    lamp_field scene = {
        .count = 100000, .wanted_in_view = 8000, .boulders = -1, .range_m = 8, .spacing_m = 5, .eye_height_m = 10};
    bool done = rig_open(&scene.rig);
    for (int letter; done && (letter = getopt(argc, argv, "n:v:m:b:cr:p:e:" RIG_OPTIONS)) != -1;)
        done = read_option(&scene, letter);

    done = done && build(&scene) && rig_measure(&scene.rig, move, &scene, scene.casts_shadows ? "shadows" : "lights");
    if (done)
        rig_print(&scene.rig, count_in_view(&scene), (uint32_t)scene.count);

    free(scene.lamps);
    return rig_close(&scene.rig, done);
}
