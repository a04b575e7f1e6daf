// Times what fur adds to a frame of seven animated animals, which cover a given share of the picture.
#include "rig.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static const char usage[] = "usage: bench_fur [OPTIONS] MODEL\n"
                            "  -c SHARE      Of the picture, that the bare animals cover. Default 0.3\n"
                            "  -d DENSITY    Of their coats. Default 1\n" RIG_USAGE;

enum {
    ANIMALS = 7,
};

static const double length_m = 1, pitch = 0.5;

typedef struct herd {
    bench_rig rig;
    double share, density, away_m;
    ql_object animals[ANIMALS];
} herd;

// In rows of two, three and two, all facing one way.
static bool place_animals(herd *scene, const char *path)
{
    static const double places[ANIMALS][2] = {{-0.36, 0.36}, {0.36, 0.36}, {-0.72, 0}, {0, 0},
                                              {0.72, 0},     {-0.5, -0.5}, {0.5, -0.5}};
    bench_rig *rig = &scene->rig;
    ql_model model = ql_model_load(rig->renderer, path, &rig->error);
    if (!model.id)
        return false;

    ql_bounds box = ql_model_describe(rig->renderer, model)->bounds;
    float scale = (float)(length_m / fmax(box.max.y - box.min.y, box.max.z - box.min.z));
    for (uint32_t i = 0; i < ANIMALS; i++) {
        ql_transform place = {{places[i][0] * length_m, 0, places[i][1] * length_m},
                              ql_quat_from_axis((ql_vec3){0, 1, 0}, 55),
                              {scale, scale, scale}};
        scene->animals[i] = ql_object_create(rig->world, &(ql_object_desc){.model = model, .transform = place});
        ql_object_play(rig->world, scene->animals[i], &(ql_play_desc){"0", .start_s = 0.4f * (float)i});
    }
    return ql_renderer_check(rig->renderer, &rig->error);
}

static void move(void *context)
{
    herd *scene = context;
    ql_world_set_time(scene->rig.world, scene->rig.time_s);
    rig_aim(&scene->rig,
            (ql_point){0.05 * sin(scene->rig.time_s), 0.25 * length_m + scene->away_m * sin(pitch),
                       scene->away_m * cos(pitch)},
            pitch);
}

static bool measure_share(herd *scene, double *share)
{
    ql_picture ids = {0};
    move(scene);
    if (!ql_view_capture(scene->rig.view, QL_AOV_ID, &ids, &scene->rig.error))
        return false;

    const float *numbers = ids.values;
    uint32_t covered = 0;
    for (uint32_t i = 0; i < ids.width * ids.height; i++)
        covered += numbers[i] > 0;
    *share = (double)covered / ids.width / ids.height;
    ql_picture_free(&ids);
    return true;
}

// By bisection, before there is any ground.
static bool frame_animals(herd *scene)
{
    bench_rig *rig = &scene->rig;
    rig->view = ql_view_create(rig->world, &(ql_view_desc){320, 180, .camera.fov_degrees = RIG_FOV_DEGREES});
    double near_m = 0.5 * length_m, far_m = 20 * length_m, share = 0;
    bool done = true;
    for (int step = 0; done && step < 12; step++) {
        scene->away_m = sqrt(near_m * far_m);
        done = measure_share(scene, &share);
        *(share > scene->share ? &near_m : &far_m) = scene->away_m;
    }
    scene->share = share;
    return done;
}

static bool compare(herd *scene)
{
    bench_rig *rig = &scene->rig;
    rig_add_ground(rig);
    if (!rig_measure(rig, move, scene, "fur"))
        return false;

    double bare_ms = rig_median(rig, SERIES_GPU_MS);
    for (uint32_t i = 0; i < ANIMALS; i++)
        ql_object_set_fur(rig->world, scene->animals[i],
                          &(ql_fur_desc){.density = (float)scene->density, .comb = {0, 0, -0.5f}});
    if (!rig_measure(rig, move, scene, "fur"))
        return false;

    rig_print(rig, ANIMALS, ANIMALS);
    printf("The animals cover %.1f%% of the picture. Fur adds %.3f ms of GPU time to %.3f.\n", 100 * scene->share,
           rig_median(rig, SERIES_GPU_MS) - bare_ms, bare_ms);
    return true;
}

int main(int argc, char **argv)
{
    herd scene = {.share = 0.3, .density = 1};
    bool done = rig_open(&scene.rig);
    for (int letter; done && (letter = getopt(argc, argv, "c:d:" RIG_OPTIONS)) != -1;) {
        if (letter == 'c' || letter == 'd')
            *(letter == 'c' ? &scene.share : &scene.density) = strtod(optarg, NULL);
        else
            done = rig_read_option(&scene.rig, letter, usage);
    }

    done = done && (optind + 1 == argc || rig_read_option(&scene.rig, '?', usage)) &&
           place_animals(&scene, argv[optind]) && frame_animals(&scene) && compare(&scene);
    return rig_close(&scene.rig, done);
}
