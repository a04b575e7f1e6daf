// qianli/camera_path.h. Each number of a camera follows a cubic Hermite spline through the keys.
#include "api/checks.h"

#include <qianli/camera_path.h>

enum {
    // Where each lies among a key's numbers.
    POSITION = 0,
    TARGET = 3,
    ROTATION = 6,
    LENS = 10,
    KEY_NUMBERS = 14,
};

typedef struct key_numbers {
    double time_s;
    double values[KEY_NUMBERS];
} key_numbers;

static const ql_camera_path_desc *find_path(ql_world *world, ql_camera_path path, const char *function)
{
    uint32_t index =
        world ? find_or_report(world->renderer, &world->camera_paths, path.id, function, "camera path") : NO_INDEX;
    return index == NO_INDEX ? NULL : pool_at(&world->camera_paths, index);
}

static bool check_keys(ql_renderer *renderer, const ql_camera_path_desc *desc, const char *function)
{
    if (!desc || !desc->keys || desc->key_count == 0)
        return report(renderer, function, "it needs at least one key");

    for (const ql_camera_key *key = desc->keys; key < desc->keys + desc->key_count; key++) {
        if (!check_camera(renderer, &key->camera, function))
            return false;
        if (!(fabs(key->time_s) < 1e15) || (key > desc->keys && key->time_s - key[-1].time_s < 1e-9))
            return report(renderer, function, "each key's `time_s` must be later than the one before");
        if (key->has_target && (!is_in_world(key->target) || points_are_equal(key->target, key->camera.position)))
            return report(renderer, function, "the target is where the camera is, or beyond 6e10 m");
    }
    return true;
}

ql_camera_path ql_camera_path_create(ql_world *world, const ql_camera_path_desc *desc)
{
    if (!world || !check_keys(world->renderer, desc, __func__))
        return (ql_camera_path){0};

    ql_camera_key *keys = memory_zeroed(desc->key_count, sizeof *keys);
    uint32_t index = keys ? pool_add(&world->camera_paths) : NO_INDEX;
    if (!REQUIRE_MEMORY(world->renderer, index != NO_INDEX)) {
        memory_free(keys);
        return (ql_camera_path){0};
    }

    ql_camera_path_desc *kept = pool_at(&world->camera_paths, index);
    *kept = *desc;
    kept->keys = memcpy(keys, desc->keys, desc->key_count * sizeof *keys);
    return (ql_camera_path){pool_id(&world->camera_paths, index)};
}

void ql_camera_path_destroy(ql_world *world, ql_camera_path path)
{
    const ql_camera_path_desc *found = path.id ? find_path(world, path, __func__) : NULL;
    if (found) {
        memory_free((void *)found->keys);
        pool_release(&world->camera_paths, pool_find(&world->camera_paths, path.id));
    }
}

ql_camera_path_desc ql_camera_path_describe(ql_world *world, ql_camera_path path)
{
    const ql_camera_path_desc *found = find_path(world, path, __func__);
    return found ? *found : (ql_camera_path_desc){0};
}

static ql_quat facing(ql_point eye, ql_point target)
{
    float3 sight = point_offset(target, eye);
    return ql_quat_look((ql_vec3){sight.x, sight.y, sight.z});
}

static ql_camera camera_of(const ql_camera_key *key)
{
    ql_camera camera = key->camera;
    camera.rotation = key->has_target ? facing(camera.position, key->target) : camera.rotation;
    return camera;
}

// Of a quaternion's two signs, it takes the one that is nearer to `near`, which may be NULL.
static key_numbers numbers_of(const ql_camera_key *key, const key_numbers *near)
{
    ql_camera camera = camera_of(key);
    ql_point at = camera.position;
    ql_quat turn = ql_quat_multiply(camera.rotation, (ql_quat){0});
    key_numbers numbers = {key->time_s,
                           {at.x, at.y, at.z, key->target.x, key->target.y, key->target.z, turn.x, turn.y, turn.z,
                            turn.w, or_default(camera.fov_degrees, 60), camera.near_m, camera.ortho_height_m,
                            camera.focus_m}};
    double agreement = 0;
    for (int i = ROTATION; near && i < LENS; i++)
        agreement += numbers.values[i] * near->values[i];
    for (int i = ROTATION; agreement < 0 && i < LENS; i++)
        numbers.values[i] = -numbers.values[i];
    return numbers;
}

static bool are_same(const double *first, const double *second, int count)
{
    bool same = true;
    for (int i = 0; i < count; i++)
        same &= first[i] == second[i];
    return same;
}

// The slope of the parabola through three keys, by Bessel's rule. Beside a hold it is zero, so that the camera does not
// drift past; and a lens never overshoots.
static void slopes_at(const key_numbers *before, const key_numbers *own, const key_numbers *after, double *slopes)
{
    double early_s = own->time_s - before->time_s;
    double late_s = after->time_s - own->time_s;
    for (int i = 0; i < KEY_NUMBERS; i++) {
        int first = i < TARGET ? POSITION : i < ROTATION ? TARGET : i < LENS ? ROTATION : i;
        int count = i < ROTATION ? 3 : i < LENS ? 4 : 1;
        double early = (own->values[i] - before->values[i]) / early_s;
        double late = (after->values[i] - own->values[i]) / late_s;
        bool rests = are_same(own->values + first, before->values + first, count) ||
                     are_same(own->values + first, after->values + first, count) || (i >= LENS && early * late < 0);
        slopes[i] = rests       ? 0
                    : i >= LENS ? 2 * early * late / (early + late)
                                : (early * late_s + late * early_s) / (early_s + late_s);
    }
}

// The key that lies a step of 1 or -1 from key `index`. Past an end it is made up, to give the slope there.
static key_numbers neighbour(const ql_camera_path_desc *path, uint32_t index, int step, const key_numbers *own,
                             bool needs_target)
{
    uint32_t last = path->key_count - 1;
    bool is_end = index == (step > 0 ? last : 0);
    bool wraps =
        is_end && path->loop && points_are_equal(path->keys[0].camera.position, path->keys[last].camera.position);
    const ql_camera_key *key = &path->keys[!is_end ? index + step : wraps ? last - index + step : index - step];
    key_numbers numbers = numbers_of(key, own);
    if (needs_target && !key->has_target)
        memcpy(numbers.values + TARGET, own->values + TARGET, 3 * sizeof(double));

    if (wraps) {
        numbers.time_s += step * (path->keys[last].time_s - path->keys[0].time_s);
    } else if (is_end) {
        numbers.time_s = 2 * own->time_s - numbers.time_s;
        for (int i = 0; i < KEY_NUMBERS; i++)
            numbers.values[i] = path->ease ? own->values[i] : 2 * own->values[i] - numbers.values[i];
    }
    return numbers;
}

static ql_camera camera_between(const ql_camera_path_desc *path, uint32_t first, double time_s)
{
    const ql_camera_key *keys = path->keys + first;
    bool has_target = keys[0].has_target && keys[1].has_target;
    key_numbers start = numbers_of(&keys[0], NULL);
    key_numbers end = numbers_of(&keys[1], &start);
    key_numbers before = neighbour(path, first, -1, &start, has_target);
    key_numbers after = neighbour(path, first + 1, 1, &end, has_target);
    double slopes[2][KEY_NUMBERS];
    slopes_at(&before, &start, &end, slopes[0]);
    slopes_at(&start, &end, &after, slopes[1]);

    double span_s = end.time_s - start.time_s;
    double t = (time_s - start.time_s) / span_s;
    double at[KEY_NUMBERS];
    for (int i = 0; i < KEY_NUMBERS; i++) {
        at[i] = start.values[i] + (end.values[i] - start.values[i]) * t * t * (3 - 2 * t) +
                span_s * t * (1 - t) * (slopes[0][i] * (1 - t) - slopes[1][i] * t);

        // A zero here asks for a default, which is no number to pass through.
        if (i > LENS && (start.values[i] <= 0 || end.values[i] <= 0))
            at[i] = start.values[i];
    }

    ql_point eye = {at[POSITION], at[POSITION + 1], at[POSITION + 2]};
    ql_quat turn = {(float)at[ROTATION], (float)at[ROTATION + 1], (float)at[ROTATION + 2], (float)at[ROTATION + 3]};
    turn = has_target ? facing(eye, (ql_point){at[TARGET], at[TARGET + 1], at[TARGET + 2]})
                      : ql_quat_multiply(turn, (ql_quat){0});
    return (ql_camera){eye, turn, (float)at[LENS], (float)at[LENS + 1], (float)at[LENS + 2], (float)at[LENS + 3]};
}

ql_camera ql_camera_path_at(ql_world *world, ql_camera_path path, double time_s)
{
    const ql_camera_path_desc *found = find_path(world, path, __func__);
    if (!found || !REQUIRE(world->renderer, isfinite(time_s), "the time is NaN or infinite"))
        return (ql_camera){0};

    const ql_camera_key *keys = found->keys;
    uint32_t low = 0;
    uint32_t high = found->key_count - 1;
    double period_s = keys[high].time_s - keys[0].time_s;
    if (found->loop && period_s > 0)
        time_s -= floor((time_s - keys[0].time_s) / period_s) * period_s;
    if (time_s <= keys[0].time_s || time_s >= keys[high].time_s)
        return camera_of(&keys[time_s <= keys[0].time_s ? 0 : high]);

    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(keys[middle].time_s <= time_s ? &low : &high) = middle;
    }
    return camera_between(found, low, time_s);
}
