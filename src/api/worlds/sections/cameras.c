// A world file's cameras and their paths.
#include "api/worlds/section.h"

// A point that is not given is NaN.
typedef struct camera_entry {
    double time_s;
    ql_camera camera;
    ql_point target;
    const struct camera_entry *path;
    uint32_t key_count;
    bool loop, ease;
} camera_entry;

static const camera_entry blank_camera = {.camera.position = {NAN, NAN, NAN}, .target = {NAN, NAN, NAN}};

#define FIELDS_OF camera_entry
#define POSE_FIELDS                                                                                          \
    FIELD_AS("position", camera.position, "Where it is."), FIELD(target, "What it looks at."),               \
        FIELD_AS("rotation", camera.rotation, "In place of a target. Unturned, it looks along -Z."),         \
        FIELD_AS("fov_degrees", camera.fov_degrees, "Vertical. Default 60.", RANGE(FLT_MIN, 180)),           \
        FIELD_AS("near_m", camera.near_m, "Default 0.05, or less in a tiny world.", FROM_ZERO),              \
        FIELD_AS("ortho_height_m", camera.ortho_height_m, "Above 0, it is orthographic and sees this much.", \
                 FROM_ZERO),                                                                                 \
        FIELD_AS("focus_m", camera.focus_m, "For depth of field. Default: the setting lens.focus_m.", FROM_ZERO)

static const field key_fields[] = {FIELD(time_s, "Later than the key before.", REQUIRED), POSE_FIELDS};
static const record_form key_form = RECORD_FORM("key", "A camera at one time. What it leaves out is its camera's.",
                                                key_fields, .defaults = &blank_camera);

static const field camera_fields[] = {
    POSE_FIELDS,
    FIELD_LIST(path, key_count, RECORDS(camera_entry, &key_form), "The keys that it glides through."),
    FIELD(loop, "It starts again after the last key, smoothly if that is where the first is."),
    FIELD(ease, "It starts and ends at rest."),
};
static const record_form camera_form =
    RECORD_FORM("camera", "A camera that stands still, or follows a path.", camera_fields, .defaults = &blank_camera);

static pool *paths_of(ql_world *world)
{
    return &world->camera_paths;
}

static bool is_turned(const camera_entry *entry)
{
    ql_quat turn = entry->camera.rotation;
    return turn.x != 0 || turn.y != 0 || turn.z != 0 || turn.w != 0;
}

static float either(float own, float inherited)
{
    return own != 0 ? own : inherited;
}

static ql_camera_key key_from(const camera_entry *own, const camera_entry *whole)
{
    const camera_entry *aim = is_turned(own) || !isnan(own->target.x) ? own : whole;
    ql_point position = isnan(own->camera.position.x) ? whole->camera.position : own->camera.position;
    return (ql_camera_key){own->time_s,
                           {isnan(position.x) ? (ql_point){0} : position, aim->camera.rotation,
                            either(own->camera.fov_degrees, whole->camera.fov_degrees),
                            either(own->camera.near_m, whole->camera.near_m),
                            either(own->camera.ortho_height_m, whole->camera.ortho_height_m),
                            either(own->camera.focus_m, whole->camera.focus_m)},
                           !isnan(aim->target.x),
                           isnan(aim->target.x) ? (ql_point){0} : aim->target};
}

static uint64_t create_camera(world_loader *loader, const void *entry, ql_error *error)
{
    const camera_entry *whole = entry;
    uint32_t count = MAX(whole->key_count, 1);
    ql_camera_key *keys = reader_allocate(&loader->reader, count, sizeof *keys);
    for (uint32_t i = 0; keys && i < count; i++) {
        const camera_entry *own = whole->key_count ? &whole->path[i] : whole;
        if ((is_turned(own) && !isnan(own->target.x)) || (is_turned(whole) && !isnan(whole->target.x)))
            return fail(error, QL_ERROR_FORMAT, "give a target or a rotation, but not both");
        keys[i] = key_from(own, whole);
    }
    return keys ? ql_camera_path_create(loader->world, &(ql_camera_path_desc){keys, count, whole->loop, whole->ease}).id
                : 0;
}

static void destroy_camera(ql_world *world, uint64_t id)
{
    ql_camera_path_destroy(world, (ql_camera_path){id});
}

static bool describe_camera(world_saver *saver, uint32_t index, void *entry)
{
    const ql_camera_path_desc *path = pool_at(paths_of(saver->world), index);
    camera_entry *keys = saver_allocate(saver, path->key_count, sizeof *keys);
    for (uint32_t i = 0; keys && i < path->key_count; i++) {
        const ql_camera_key *key = &path->keys[i];
        keys[i] =
            (camera_entry){key->time_s, key->camera, .target = key->has_target ? key->target : blank_camera.target};
        keys[i].camera.rotation = key->has_target ? (ql_quat){0} : key->camera.rotation;
    }

    camera_entry *whole = entry;
    if (keys && path->key_count == 1) {
        *whole = keys[0];
    } else {
        whole->path = keys;
        whole->key_count = path->key_count;
    }
    whole->loop = path->loop;
    whole->ease = path->ease;
    return keys != NULL;
}

const world_section cameras_section = {"cameras",
                                       "The first is the default of the command line.",
                                       &camera_form,
                                       .items = paths_of,
                                       .create = create_camera,
                                       .destroy = destroy_camera,
                                       .describe = describe_camera};
