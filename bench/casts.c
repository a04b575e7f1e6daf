// Times ray and sphere casts through the C API, into one model or a square crowd of them.
#include "rig.h"
#include "showcase/kit/noise.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static const char usage[] = "usage: bench_casts [OPTIONS] [MODEL.gltf]\n"
                            "  -n COUNT      Objects. Default 1\n"
                            "  -t TRIANGLES  Of the boulder that is used if no model is named. Default 4000\n";

enum {
    CASTS = 200000,
};

typedef struct range {
    bench_rig rig;
    uint32_t count, triangles, random;
    ql_object_desc kind;
    ql_object *objects;
    ql_bounds bounds;
    float size_m; // Of one object.
} range;

static bool place_objects(range *scene)
{
    ql_world *world = scene->rig.world;
    scene->objects = calloc(scene->count, sizeof *scene->objects);
    if (!scene->objects)
        return FAIL(&scene->rig.error, QL_ERROR_MEMORY, "Out of memory.");

    scene->objects[0] = ql_object_create(world, &scene->kind);
    ql_bounds box = ql_world_bounds(world);
    scene->size_m = (float)fmax(box.max.x - box.min.x, box.max.z - box.min.z);
    float side_m = 1.5f * scene->size_m * sqrtf((float)scene->count);
    for (uint32_t i = 1; i < scene->count; i++) {
        ql_object_desc desc = scene->kind;
        desc.transform.position.x = random_between(&scene->random, 0, side_m);
        desc.transform.position.z = random_between(&scene->random, 0, side_m);
        desc.transform.rotation = ql_quat_from_axis((ql_vec3){0, 1, 0}, random_between(&scene->random, 0, 360));
        scene->objects[i] = ql_object_create(world, &desc);
    }
    scene->bounds = ql_world_bounds(world);
    return ql_renderer_check(scene->rig.renderer, &scene->rig.error);
}

// From anywhere in the world's box, in any direction, so that no cast warms the cache for the next.
static ql_ray any_ray(range *scene)
{
    const ql_bounds *box = &scene->bounds;
    uint32_t *random = &scene->random;
    ql_ray ray;
    ray.origin.x = box->min.x + random_next(random) * (box->max.x - box->min.x);
    ray.origin.y = box->min.y + random_next(random) * (box->max.y - box->min.y);
    ray.origin.z = box->min.z + random_next(random) * (box->max.z - box->min.z);
    ray.direction.x = random_between(random, -1, 1);
    ray.direction.y = random_between(random, -1, 1);
    ray.direction.z = random_between(random, -1, 1);
    return ray;
}

static void time_casts(range *scene, const char *name, uint32_t count, float radius_m, bool moves)
{
    ql_world *world = scene->rig.world;
    uint32_t hits = 0;
    double start_ms = rig_clock_ms();
    for (uint32_t i = 0; i < count; i++) {
        if (moves) {
            ql_object object = scene->objects[(uint32_t)(random_next(&scene->random) * scene->count) % scene->count];
            ql_point place = ql_object_transform(world, object).position;
            place.x += (i % 2 ? 1e-4 : -1e-4) * scene->size_m;
            ql_object_set_position(world, object, place);
        }
        ql_hit hit;
        hits += ql_world_cast(world, &(ql_cast_desc){any_ray(scene), .radius_m = radius_m, .back_faces = true}, &hit);
    }
    printf("%-32s%12.2f%7.0f%%\n", name, (rig_clock_ms() - start_ms) * 1000 / count, 100.0 * hits / count);
}

int main(int argc, char **argv)
{
    range scene = {.count = 1, .triangles = 4000, .random = 1};
    bool done = rig_open(&scene.rig);
    for (int letter; done && (letter = getopt(argc, argv, "n:t:")) != -1;) {
        if (letter == '?')
            done = WRONG_USAGE(&scene.rig.error, "%s", usage);
        else
            *(letter == 'n' ? &scene.count : &scene.triangles) = (uint32_t)fmax(strtod(optarg, NULL), 1);
    }
    if (done && optind < argc)
        scene.kind.model = ql_model_load(scene.rig.renderer, argv[optind], &scene.rig.error);
    else if (done)
        scene.kind.mesh = rig_boulder(&scene.rig, scene.triangles);

    done = done && scene.rig.error.status == QL_OK && place_objects(&scene);
    if (done) {
        printf("%-32s%12s%8s\n", "Microseconds", "each", "hit");
        time_casts(&scene, "First ray", 1, 0, false);
        time_casts(&scene, "The next 1,000", 1000, 0, false);
        time_casts(&scene, "Rays, as the trees fill", CASTS, 0, false);
        time_casts(&scene, "Rays", CASTS, 0, false);
        time_casts(&scene, "Spheres, 2% of an object wide", CASTS / 10, scene.size_m / 100, false);
        time_casts(&scene, "A move, then a ray", CASTS / 10, 0, true);
    }
    free(scene.objects);
    return rig_close(&scene.rig, done);
}
