// The benchmarks' common parts.
#include "rig.h"

#include "showcase/kit/noise.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    WARM_UP_FRAMES = 20,
};

bool rig_open(bench_rig *rig)
{
    *rig = (bench_rig){.height_px = 1080, .timings.frame_capacity = 100};
    rig->renderer = ql_renderer_create(NULL, &rig->error);
    rig->world = ql_world_create(rig->renderer, NULL);
    return rig->world != NULL;
}

bool rig_read_option(bench_rig *rig, int letter, const char *usage)
{
    char *equals = letter == 's' ? strchr(optarg, '=') : NULL;
    if (letter == 'f' || letter == 'h') {
        *(letter == 'f' ? &rig->timings.frame_capacity : &rig->height_px) = (uint32_t)fmax(strtod(optarg, NULL), 1);
    } else if (letter == 'o') {
        rig->output_path = optarg;
    } else if (equals) {
        *equals = '\0';
        return ql_world_set(rig->world, optarg, equals + 1, &rig->error);
    } else {
        return WRONG_USAGE(&rig->error, "%s", usage);
    }
    return true;
}

static ql_vec3 boulder_point(float u, float v)
{
    float ring = sinf((float)M_PI * v);
    float radius = 1 + 0.8f * ring * (noise_at(u, v, (noise_layers){6, 3, 7, 1}) - 0.5f);
    return (ql_vec3){radius * ring * cosf(2 * (float)M_PI * u), 0.7f - radius * cosf((float)M_PI * v),
                     -radius * ring * sinf(2 * (float)M_PI * u)};
}

ql_mesh rig_boulder(bench_rig *rig, uint32_t triangles)
{
    uint32_t rings = (uint32_t)ceil(sqrt(triangles / 4.0)) + 1;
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
    ql_mesh mesh = ql_mesh_create(rig->renderer, &desc, &rig->error);
    free(positions);
    free(normals);
    free(indices);
    return mesh;
}

void rig_add_ground(bench_rig *rig)
{
    ql_mesh ground =
        ql_mesh_create_shape(rig->renderer, &(ql_shape_desc){QL_SHAPE_PLANE, .size = {1000, 0, 1000}}, &rig->error);
    ql_object_create(rig->world, &(ql_object_desc){.mesh = ground});
}

bool rig_sees(ql_point eye, double pitch, ql_point centre, double radius_m)
{
    double tangent = tan(RIG_FOV_DEGREES * M_PI / 360);
    double ahead_m = eye.z - centre.z;
    double below_m = eye.y - centre.y;
    double half_height_m = (ahead_m * cos(pitch) + below_m * sin(pitch)) * tangent;
    return fabs(centre.x - eye.x) < half_height_m * 16 / 9 + radius_m * hypot(1, tangent * 16 / 9) &&
           fabs(ahead_m * sin(pitch) - below_m * cos(pitch)) < half_height_m + radius_m * hypot(1, tangent);
}

void rig_aim(const bench_rig *rig, ql_point eye, double pitch)
{
    ql_view_look_at(rig->view, eye, (ql_point){eye.x, eye.y - sin(pitch), eye.z - cos(pitch)});
}

double rig_clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static bool record_frame(bench_rig *rig, double wall_ms, double moving_ms, const char *section)
{
    ql_stats stats = ql_renderer_stats(rig->renderer);
    ql_pass_stats passes[128] = {0};
    snprintf(passes[0].name, sizeof passes[0].name, "%s.*", section);

    uint32_t count = 1;
    for (; count <= stats.pass_count && count < sizeof passes / sizeof *passes; count++) {
        passes[count] = stats.passes[count - 1];
        if (strncmp(passes[count].name, passes[0].name, strlen(section) + 1) == 0)
            passes[0].gpu_ms += passes[count].gpu_ms;
    }
    stats.passes = passes;
    stats.pass_count = count;
    stats.cpu_ms += moving_ms;
    return timings_add(&rig->timings, wall_ms, &stats, &rig->error);
}

static uint32_t width_px(const bench_rig *rig)
{
    return rig->height_px * 16 / 9;
}

bool rig_measure(bench_rig *rig, void (*move)(void *scene), void *scene, const char *section)
{
    uint32_t frames = rig->timings.frame_capacity;
    timings_free(&rig->timings);
    rig->timings = (frame_timings){.frame_capacity = frames};
    ql_view_destroy(rig->view);
    rig->view = ql_view_create(rig->world,
                               &(ql_view_desc){width_px(rig), rig->height_px, .camera.fov_degrees = RIG_FOV_DEGREES});
    bool done = ql_renderer_check(rig->renderer, &rig->error);
    for (uint32_t frame = 0; done && frame < WARM_UP_FRAMES + rig->timings.frame_capacity; frame++) {
        double start_ms = rig_clock_ms();
        rig->time_s = frame / 60.0;
        move(scene);
        double moving_ms = rig_clock_ms() - start_ms;
        done = ql_renderer_draw(rig->renderer, &rig->error) && ql_renderer_wait(rig->renderer, &rig->error) &&
               (frame < WARM_UP_FRAMES || record_frame(rig, rig_clock_ms() - start_ms, moving_ms, section));
    }
    return done;
}

double rig_median(bench_rig *rig, uint32_t series)
{
    return rig->timings.frame_count > 0 ? timings_percentile(&rig->timings, series, 50) : 0;
}

void rig_print(bench_rig *rig, uint32_t in_view, uint32_t count)
{
    frame_timings *timings = &rig->timings;
    printf("%u of %u in view; %.2f triangles a pixel; %.0f MB; %u incomplete frames; on %s\n", in_view, count,
           timings_percentile(timings, SERIES_TRIANGLES, 50) / width_px(rig) / rig->height_px,
           timings_percentile(timings, SERIES_MEMORY_MB, 50), timings->incomplete_count,
           ql_renderer_device(rig->renderer)->name);
    printf("%-28s%10s%10s\n", "Milliseconds", "median", "99%");
    for (uint32_t i = SERIES_CPU_MS; i < timings->series_count; i = i == SERIES_GPU_MS ? SERIES_FIRST_PASS : i + 1) {
        const char *whole = i == SERIES_CPU_MS ? "CPU, with moves" : "GPU";
        printf("%-28s%10.3f%10.3f\n", i < SERIES_FIRST_PASS ? whole : timings->series[i].name,
               timings_percentile(timings, i, 50), timings_percentile(timings, i, 99));
    }
}

int rig_close(bench_rig *rig, bool done)
{
    ql_picture picture = {0};
    if (done && rig->output_path)
        done =
            ql_view_read(rig->view, &picture, &rig->error) && ql_picture_save(&picture, rig->output_path, &rig->error);
    if (!done)
        fprintf(stderr, "%s\n", rig->error.message);

    ql_picture_free(&picture);
    timings_free(&rig->timings);
    ql_renderer_destroy(rig->renderer);
    return !done;
}
