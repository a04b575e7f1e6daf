// Camera paths: a world's cameras, which stand still or glide through timed keys. docs/worlds.md is the guide.
#ifndef QIANLI_CAMERA_PATH_H
#define QIANLI_CAMERA_PATH_H

#include <qianli/view.h>

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
typedef struct ql_camera_path { uint64_t id; } ql_camera_path;
// clang-format on

typedef struct ql_camera_key {
    double time_s;
    ql_camera camera;
    bool has_target; // It then looks at `target`, and its rotation is ignored.
    ql_point target;
} ql_camera_key;

typedef struct ql_camera_path_desc {
    const ql_camera_key *keys; // Copied. Their times rise. One key is a camera that stands still.
    uint32_t key_count;
    bool loop; // It starts again after the last key, smoothly if that is where the first is. Default: it stops.
    bool ease; // It starts and ends at rest.
} ql_camera_path_desc;

// Returns the zero id on failure, which ql_renderer_check explains.
QL_API ql_camera_path ql_camera_path_create(ql_world *world, const ql_camera_path_desc *desc);
QL_API void ql_camera_path_destroy(ql_world *world, ql_camera_path path);

// For ql_view_set_camera. It passes through each key, with no jump in its speed.
QL_API ql_camera ql_camera_path_at(ql_world *world, ql_camera_path path, double time_s);

// The path owns the keys.
QL_API ql_camera_path_desc ql_camera_path_describe(ql_world *world, ql_camera_path path);

#ifdef __cplusplus
}
#endif

#endif
