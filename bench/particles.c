// Times particles through the C API. They whirl in a cloud that fills the picture, over sunlit ground.
#include "rig.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] = "usage: bench_particles [OPTIONS]\n"
                            "  -n COUNT      Particles. Default 1000000\n"
                            "  -w PIXELS     Their width, in the cloud's middle. Default 4\n"
                            "  -e COUNT      Emitters that share them. Default 1\n"
                            "  -p SHARE      Of the picture's width and height, that the cloud spans. Default 0.8\n"
                            "  -u            They are unlit\n"
                            "  -c            They collide with the world\n" RIG_USAGE;

static const double away_m = 40;
static const float life_s = 4;

typedef struct cloud {
    bench_rig rig;
    double count, width_px, emitters, spread;
    bool is_unlit, collides;
} cloud;

static void build(cloud *scene)
{
    bench_rig *rig = &scene->rig;
    float picture_m = (float)(2 * away_m * tan(RIG_FOV_DEGREES * M_PI / 360));
    ql_mesh ground =
        ql_mesh_create_shape(rig->renderer, &(ql_shape_desc){QL_SHAPE_PLANE, .size = {400, 0, 400}}, &rig->error);
    ql_object_create(rig->world, &(ql_object_desc){.mesh = ground, .transform.position.y = -0.6 * picture_m});

    float height_m = picture_m * (float)scene->spread;
    ql_emitter_desc desc = {.transform.position.z = -away_m,
                            .rate_per_s = (float)(scene->count / scene->emitters / life_s),
                            .start_s = -life_s,
                            .life_s = life_s,
                            .launch = {{height_m * 16 / 9, height_m, 8}, .speed_mps = 0.5f, .spread_degrees = 180},
                            .forces = {.drag_per_s = 1, .turbulence = 1, .turbulence_m = 3},
                            .collision.world = scene->collides,
                            .size_m = (float)scene->width_px * picture_m / (float)rig->height_px,
                            .color = {0.9f, 0.5f, 0.2f, 0.7f},
                            .emission = {scene->is_unlit ? 9000 : 0, 0, 0},
                            .curves.opacity = {{0, 0}, {0.05f, 1}, {0.95f, 1}, {1, 0}},
                            .unlit = scene->is_unlit};
    for (; desc.seed < (uint32_t)scene->emitters; desc.seed++)
        ql_emitter_create(rig->world, &desc);
}

static void move(void *context)
{
    cloud *scene = context;
    ql_world_set_time(scene->rig.world, scene->rig.time_s);
    rig_aim(&scene->rig, (ql_point){0.5 * scene->rig.time_s, 0, 0}, 0);
}

static bool read_option(cloud *scene, int letter)
{
    static const char numeric[] = "nwep";
    double *numbers[] = {&scene->count, &scene->width_px, &scene->emitters, &scene->spread};
    const char *which = strchr(numeric, letter);
    if (which)
        *numbers[which - numeric] = fmin(fmax(strtod(optarg, NULL), 1e-3), 1e7);
    else if (letter == 'u' || letter == 'c')
        *(letter == 'u' ? &scene->is_unlit : &scene->collides) = true;
    else
        return rig_read_option(&scene->rig, letter, usage);
    return true;
}

int main(int argc, char **argv)
{
    cloud scene = {.count = 1e6, .width_px = 4, .emitters = 1, .spread = 0.8};
    bool done = rig_open(&scene.rig);
    for (int letter; done && (letter = getopt(argc, argv, "n:w:e:p:uc" RIG_OPTIONS)) != -1;)
        done = read_option(&scene, letter);

    if (done)
        build(&scene);
    done = done && rig_measure(&scene.rig, move, &scene, "particles");
    if (done)
        rig_print(&scene.rig, (uint32_t)scene.count, (uint32_t)scene.count);
    return rig_close(&scene.rig, done);
}
