// Times a square crowd of instances through the C API, with the camera moving along one side.
#include "rig.h"
#include "showcase/kit/noise.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: bench_crowd [OPTIONS] [MODEL.gltf ...]\n"
    "  -n COUNT      Instances. Default 1000000\n"
    "  -t TRIANGLES  Of the boulder that is drawn if no model is named. Default 4000\n"
    "  -e METRES     The eye's height. Default 100\n"
    "  -m COUNT      Objects, taken from all over the crowd, that move in each frame\n" RIG_USAGE;

enum {
    MOST_MODELS = 16,
};

typedef struct crowd {
    bench_rig rig;
    uint32_t count, triangles, moving;
    double eye_height_m;

    ql_object_desc kinds[MOST_MODELS];
    uint32_t kind_count;
    double spacing_m, side_m;
    ql_object *objects;
    ql_point *places;
    ql_point eye;
    double pitch;
} crowd;

static bool add_boulder(crowd *scene)
{
    scene->kinds[scene->kind_count++].mesh = rig_boulder(&scene->rig, scene->triangles);
    scene->spacing_m = 3;
    return scene->rig.error.status == QL_OK;
}

static bool add_model(crowd *scene, const char *path)
{
    if (scene->kind_count == MOST_MODELS)
        return WRONG_USAGE(&scene->rig.error, "Name at most %d models.", MOST_MODELS);
    ql_model model = ql_model_load(scene->rig.renderer, path, &scene->rig.error);
    if (!model.id)
        return false;

    ql_bounds box = ql_model_describe(scene->rig.renderer, model)->bounds;
    scene->spacing_m = fmax(scene->spacing_m, fmax(box.max.x - box.min.x, box.max.z - box.min.z));
    scene->kinds[scene->kind_count++].model = model;
    return true;
}

static bool place_crowd(crowd *scene)
{
    uint32_t across = (uint32_t)ceil(sqrt(scene->count));
    scene->side_m = across * scene->spacing_m;
    scene->objects = calloc(scene->count, sizeof *scene->objects);
    scene->places = calloc(scene->count, sizeof *scene->places);
    if (!scene->objects || !scene->places)
        return FAIL(&scene->rig.error, QL_ERROR_MEMORY, "Out of memory.");

    uint32_t random = 1;
    for (uint32_t i = 0; i < scene->count; i++) {
        uint32_t row = i / across;
        ql_object_desc desc = scene->kinds[(uint32_t)(random_next(&random) * scene->kind_count)];
        float scale = random_between(&random, 0.8f, 1.2f);
        desc.transform.scale = (ql_vec3){scale, scale, scale};
        desc.transform.rotation = ql_quat_from_axis((ql_vec3){0, 1, 0}, random_between(&random, 0, 360));
        desc.transform.position.x = (i % across + random_next(&random)) * scene->spacing_m - scene->side_m / 2;
        desc.transform.position.z = -(row + random_next(&random)) * scene->spacing_m;
        scene->places[i] = desc.transform.position;
        scene->objects[i] = ql_object_create(scene->rig.world, &desc);
    }

    // Those that move are brought to the front.
    scene->moving = scene->moving < scene->count ? scene->moving : scene->count;
    for (uint32_t i = 0; i < scene->moving; i++) {
        uint32_t which = i * (scene->count / scene->moving);
        ql_point place = scene->places[which];
        scene->places[which] = scene->places[i];
        scene->places[i] = place;
        scene->objects[i] = scene->objects[which];
    }
    return true;
}

static void move(void *context)
{
    crowd *scene = context;
    double time_s = scene->rig.time_s;
    scene->eye = (ql_point){5 * time_s, scene->eye_height_m, 10 - 5 * time_s};
    scene->pitch = atan2(scene->eye_height_m, scene->side_m / 5);
    rig_aim(&scene->rig, scene->eye, scene->pitch);

    for (uint32_t i = 0; i < scene->moving; i++) {
        ql_point place = scene->places[i];
        place.x += (i % 7 - 3.0) * time_s;
        place.z += (i % 5 - 2.0) * time_s;
        ql_object_set_position(scene->rig.world, scene->objects[i], place);
    }
}

static uint32_t count_in_view(const crowd *scene)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->count; i++)
        count += rig_sees(scene->eye, scene->pitch, scene->places[i], 0);
    return count;
}

static bool read_option(crowd *scene, int letter)
{
    static const char counted[] = "ntm";
    uint32_t *counts[] = {&scene->count, &scene->triangles, &scene->moving};
    const char *which = strchr(counted, letter);
    if (which)
        *counts[which - counted] = (uint32_t)fmax(strtod(optarg, NULL), 1);
    else if (letter == 'e')
        scene->eye_height_m = strtod(optarg, NULL);
    else
        return rig_read_option(&scene->rig, letter, usage);
    return true;
}

int main(int argc, char **argv)
{
    crowd scene = {.count = 1000000, .triangles = 4000, .eye_height_m = 100};
    bool done = rig_open(&scene.rig);
    for (int letter; done && (letter = getopt(argc, argv, "n:t:e:m:" RIG_OPTIONS)) != -1;)
        done = read_option(&scene, letter);
    for (int i = optind; done && i < argc; i++)
        done = add_model(&scene, argv[i]);

    done = done && (scene.kind_count > 0 || add_boulder(&scene)) && place_crowd(&scene) &&
           rig_measure(&scene.rig, move, &scene, "geometry");
    if (done)
        rig_print(&scene.rig, count_in_view(&scene), scene.count);

    free(scene.objects);
    free(scene.places);
    return rig_close(&scene.rig, done);
}
