// Times a square crowd of instances through the C API, with the camera moving along one side.
#include "cli/report.h"
#include "cli/timings.h"
#include "showcase/kit/noise.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const char usage[] = "usage: bench_crowd [OPTIONS] [MODEL.gltf ...]\n"
                            "  -n COUNT      Instances. Default 1000000\n"
                            "  -t TRIANGLES  Of the boulder that is drawn if no model is named. Default 4000\n"
                            "  -e METRES     The eye's height. Default 100\n"
                            "  -m COUNT      Objects, taken from all over the crowd, that move in each frame\n"
                            "  -f FRAMES     Default 100\n"
                            "  -h PIXELS     The picture's height, at 16:9. Default 1080\n"
                            "  -s KEY=VALUE  A setting\n"
                            "  -o FILE       Saves the last frame\n";

enum {
    WARM_UP_FRAMES = 20,
    MOST_MODELS = 16,
};

static const double fov_degrees = 60;

typedef struct crowd {
    uint32_t count, triangles, moving, frames, height_px;
    double eye_height_m;
    const char *output_path;

    ql_renderer *renderer;
    ql_world *world;
    ql_view *view;
    ql_object_desc kinds[MOST_MODELS];
    uint32_t kind_count;
    double spacing_m, side_m;
    ql_object *objects;
    ql_point *places;
    ql_error error;
} crowd;

static double clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

// About a metre in radius, and rough at every scale.
static ql_vec3 boulder_point(float u, float v)
{
    float ring = sinf((float)M_PI * v);
    float radius = 1 + 0.8f * ring * (noise_at(u, v, (noise_layers){6, 3, 7, 1}) - 0.5f);
    return (ql_vec3){radius * ring * cosf(2 * (float)M_PI * u), 0.7f - radius * cosf((float)M_PI * v),
                     -radius * ring * sinf(2 * (float)M_PI * u)};
}

static bool add_boulder(crowd *scene)
{
    uint32_t rings = (uint32_t)ceil(sqrt(scene->triangles / 4.0)) + 1;
    uint32_t slices = 2 * rings - 2;
    ql_mesh_desc desc = {.vertex_count = slices * (rings + 1), .index_count = slices * rings * 6};
    ql_vec3 *positions = calloc(desc.vertex_count, sizeof *positions);
    ql_vec3 *normals = calloc(desc.vertex_count, sizeof *normals);
    uint32_t *indices = calloc(desc.index_count, sizeof *indices);

    for (uint32_t i = 0; positions && normals && indices && i < desc.vertex_count; i++) {
        uint32_t ring = i / slices;
        uint32_t next = ring * slices + (i + 1) % slices;
        float u = ring % rings == 0 ? 0 : (float)(i % slices) / (float)slices;
        positions[i] = boulder_point(u, (float)ring / (float)rings);
        normals[i] = (ql_vec3){positions[i].x, positions[i].y - 0.7f, positions[i].z};
        const uint32_t cell[] = {i, next, next + slices, i, next + slices, i + slices};
        if (ring < rings)
            memcpy(indices + (size_t)i * 6, cell, sizeof cell);
    }

    desc.positions = positions;
    desc.normals = normals;
    desc.indices = indices;
    scene->kinds[scene->kind_count++].mesh = ql_mesh_create(scene->renderer, &desc, &scene->error);
    scene->spacing_m = 3;
    free(positions);
    free(normals);
    free(indices);
    return scene->error.status == QL_OK;
}

static bool add_model(crowd *scene, const char *path)
{
    if (scene->kind_count == MOST_MODELS)
        return WRONG_USAGE(&scene->error, "Name at most %d models.", MOST_MODELS);
    ql_model model = ql_model_load(scene->renderer, path, &scene->error);
    if (!model.id)
        return false;

    ql_bounds box = ql_model_describe(scene->renderer, model)->bounds;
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
        return FAIL(&scene->error, QL_ERROR_MEMORY, "Out of memory.");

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
        scene->objects[i] = ql_object_create(scene->world, &desc);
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
    return ql_renderer_check(scene->renderer, &scene->error);
}

// Returns how many of the crowd stand in the picture, if asked to count.
static uint32_t aim_camera(const crowd *scene, double time_s, bool counts)
{
    ql_point eye = {5 * time_s, scene->eye_height_m, 10 - 5 * time_s};
    double pitch = atan2(scene->eye_height_m, scene->side_m / 5);
    ql_view_look_at(scene->view, eye, (ql_point){eye.x, eye.y - sin(pitch), eye.z - cos(pitch)});

    uint32_t in_view = 0;
    for (uint32_t i = 0; counts && i < scene->count; i++) {
        double ahead_m = eye.z - scene->places[i].z;
        double half_height_m = (ahead_m * cos(pitch) + eye.y * sin(pitch)) * tan(fov_degrees * M_PI / 360);
        in_view += fabs(scene->places[i].x - eye.x) < half_height_m * 16 / 9 &&
                   fabs(ahead_m * sin(pitch) - eye.y * cos(pitch)) < half_height_m;
    }
    return in_view;
}

static bool draw_frame(crowd *scene, uint32_t frame, frame_timings *timings)
{
    double time_s = frame / 60.0;
    double start_ms = clock_ms();
    aim_camera(scene, time_s, false);
    for (uint32_t i = 0; i < scene->moving; i++) {
        ql_point place = scene->places[i];
        place.x += (i % 7 - 3.0) * time_s;
        place.z += (i % 5 - 2.0) * time_s;
        ql_object_set_position(scene->world, scene->objects[i], place);
    }
    double moving_ms = clock_ms() - start_ms;
    if (!ql_renderer_draw(scene->renderer, &scene->error) || !ql_renderer_wait(scene->renderer, &scene->error))
        return false;

    // The camera's passes are summed as one more.
    ql_stats stats = ql_renderer_stats(scene->renderer);
    ql_pass_stats passes[128] = {{.name = "cull and raster"}};
    uint32_t count = 1;
    for (; count <= stats.pass_count && count < sizeof passes / sizeof *passes; count++) {
        passes[count] = stats.passes[count - 1];
        passes[0].gpu_ms += strncmp(passes[count].name, "geometry.", 9) == 0 ? passes[count].gpu_ms : 0;
    }
    stats.passes = passes;
    stats.pass_count = count;
    stats.cpu_ms += moving_ms;
    return !timings || timings_add(timings, clock_ms() - start_ms, &stats, &scene->error);
}

static bool measure(crowd *scene, frame_timings *timings)
{
    uint32_t width_px = scene->height_px * 16 / 9;
    scene->view = ql_view_create(scene->world,
                                 &(ql_view_desc){width_px, scene->height_px, .camera.fov_degrees = (float)fov_degrees});
    for (uint32_t frame = 0; frame < WARM_UP_FRAMES + scene->frames; frame++)
        if (!draw_frame(scene, frame, frame < WARM_UP_FRAMES ? NULL : timings))
            return false;

    printf("%u of %u in view; %.2f triangles a pixel; %.0f MB; %u incomplete frames; on %s\n",
           aim_camera(scene, (WARM_UP_FRAMES + scene->frames) / 60.0, true), scene->count,
           timings_percentile(timings, SERIES_TRIANGLES, 50) / width_px / scene->height_px,
           timings_percentile(timings, SERIES_MEMORY_MB, 50), timings->incomplete_count,
           ql_renderer_device(scene->renderer)->name);
    printf("%-28s%10s%10s\n", "Milliseconds", "median", "99%");
    for (uint32_t i = SERIES_CPU_MS; i < timings->series_count; i = i == SERIES_GPU_MS ? SERIES_FIRST_PASS : i + 1) {
        const char *whole = i == SERIES_CPU_MS ? "CPU, with moves" : "GPU";
        printf("%-28s%10.3f%10.3f\n", i < SERIES_FIRST_PASS ? whole : timings->series[i].name,
               timings_percentile(timings, i, 50), timings_percentile(timings, i, 99));
    }
    return true;
}

static bool save_picture(crowd *scene)
{
    ql_picture picture = {0};
    bool saved = ql_view_read(scene->view, &picture, &scene->error) &&
                 ql_picture_save(&picture, scene->output_path, &scene->error);
    ql_picture_free(&picture);
    return saved;
}

static bool read_option(crowd *scene, int letter)
{
    static const char counted[] = "ntmfh";
    uint32_t *counts[] = {&scene->count, &scene->triangles, &scene->moving, &scene->frames, &scene->height_px};
    const char *which = strchr(counted, letter);
    char *equals = letter == 's' ? strchr(optarg, '=') : NULL;
    if (which) {
        *counts[which - counted] = (uint32_t)fmax(strtod(optarg, NULL), 1);
    } else if (letter == 'e') {
        scene->eye_height_m = strtod(optarg, NULL);
    } else if (letter == 'o') {
        scene->output_path = optarg;
    } else if (equals) {
        *equals = '\0';
        return ql_world_set(scene->world, optarg, equals + 1, &scene->error);
    } else {
        return WRONG_USAGE(&scene->error, "%s", usage);
    }
    return true;
}

int main(int argc, char **argv)
{
    crowd scene = {.count = 1000000, .triangles = 4000, .frames = 100, .height_px = 1080, .eye_height_m = 100};
    scene.renderer = ql_renderer_create(NULL, &scene.error);
    scene.world = ql_world_create(scene.renderer, NULL);
    bool done = scene.world != NULL;
    for (int letter; done && (letter = getopt(argc, argv, "n:t:e:m:f:h:s:o:")) != -1;)
        done = read_option(&scene, letter);
    for (int i = optind; done && i < argc; i++)
        done = add_model(&scene, argv[i]);

    frame_timings timings = {.frame_capacity = scene.frames};
    done = done && (scene.kind_count > 0 || add_boulder(&scene)) && place_crowd(&scene) && measure(&scene, &timings) &&
           (!scene.output_path || save_picture(&scene));
    if (!done)
        fprintf(stderr, "%s\n", scene.error.message);

    timings_free(&timings);
    free(scene.objects);
    free(scene.places);
    ql_renderer_destroy(scene.renderer);
    return !done;
}
