// Times a crowd of animated models through the C API. Each has its own clip, speed and phase.
#include "rig.h"
#include "showcase/kit/noise.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char usage[] = "usage: bench_characters [OPTIONS] MODEL\n"
                            "  -n COUNT      Default 1000\n"
                            "  -d            Their joints blend as dual quaternions\n"
                            "  -u            They have fur\n" RIG_USAGE;

static const double height_m = 1.8, spacing_m = 1.5, pitch = 0.35;

typedef struct crowd {
    bench_rig rig;
    double count;
    bool keeps_volume, has_fur;
    ql_point eye;
    uint32_t in_view;
} crowd;

static uint32_t count_across(const crowd *scene)
{
    return (uint32_t)ceil(sqrt(scene->count));
}

static bool build(crowd *scene, const char *path)
{
    bench_rig *rig = &scene->rig;
    ql_model model = ql_model_load(rig->renderer, path, &rig->error);
    if (!model.id)
        return false;

    const ql_model_info *info = ql_model_describe(rig->renderer, model);
    float scale =
        (float)(height_m / fmax(info->bounds.max.y - info->bounds.min.y, info->bounds.max.z - info->bounds.min.z));
    uint32_t across = count_across(scene);
    uint32_t random = 1;
    for (uint32_t i = 0; i < (uint32_t)scene->count; i++) {
        uint32_t row = i / across;
        ql_transform place = {{(i % across - (across - 1) / 2.0) * spacing_m, 0, -spacing_m * row},
                              ql_quat_from_axis((ql_vec3){0, 1, 0}, random_between(&random, 0, 360)),
                              {scale, scale, scale}};
        ql_object figure = ql_object_create(rig->world, &(ql_object_desc){.model = model, .transform = place});
        char clip[16];
        snprintf(clip, sizeof clip, "%u", i % (info->clip_count ? info->clip_count : 1));
        ql_object_play(rig->world, figure,
                       &(ql_play_desc){clip, .speed = random_between(&random, 0.7f, 1.3f),
                                       .start_s = random_between(&random, 0, 9)});
        ql_object_keep_volume(rig->world, figure, scene->keeps_volume);
        ql_object_set_fur(rig->world, figure, scene->has_fur ? &(ql_fur_desc){0} : NULL);
        scene->in_view += rig_sees(scene->eye, pitch, place.position, height_m);
    }
    return ql_renderer_check(rig->renderer, &rig->error);
}

static void move(void *context)
{
    crowd *scene = context;
    ql_world_set_time(scene->rig.world, scene->rig.time_s);
    scene->eye.x = 0.3 * scene->rig.time_s;
    rig_aim(&scene->rig, scene->eye, pitch);
}

static bool compare(crowd *scene, const char *path)
{
    bench_rig *rig = &scene->rig;
    double side_m = count_across(scene) * spacing_m;
    scene->eye = (ql_point){0, 0.3 * side_m, 0.4 * side_m};
    rig_add_ground(rig);
    if (!rig_measure(rig, move, scene, "geometry"))
        return false;

    double empty_gpu_ms = rig_median(rig, SERIES_GPU_MS), empty_cpu_ms = rig_median(rig, SERIES_CPU_MS);
    if (!build(scene, path) || !rig_measure(rig, move, scene, scene->has_fur ? "fur" : "geometry"))
        return false;

    rig_print(rig, scene->in_view, (uint32_t)scene->count);
    printf("They add %.3f ms of GPU time to %.3f, and %.3f ms of CPU time to %.3f.\n",
           rig_median(rig, SERIES_GPU_MS) - empty_gpu_ms, empty_gpu_ms, rig_median(rig, SERIES_CPU_MS) - empty_cpu_ms,
           empty_cpu_ms);
    return true;
}

int main(int argc, char **argv)
{
    crowd scene = {.count = 1000};
    bool done = rig_open(&scene.rig);
    for (int letter; done && (letter = getopt(argc, argv, "n:du" RIG_OPTIONS)) != -1;) {
        if (letter == 'n')
            scene.count = strtod(optarg, NULL);
        else if (letter == 'd' || letter == 'u')
            *(letter == 'd' ? &scene.keeps_volume : &scene.has_fur) = true;
        else
            done = rig_read_option(&scene.rig, letter, usage);
    }

    done = done && (optind + 1 == argc || rig_read_option(&scene.rig, '?', usage)) && compare(&scene, argv[optind]);
    return rig_close(&scene.rig, done);
}
