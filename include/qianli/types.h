// Values, ids and errors that the rest of the API shares.
#ifndef QIANLI_TYPES_H
#define QIANLI_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && defined(QIANLI_BUILDING)
#define QL_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define QL_API __attribute__((visibility("default")))
#else
#define QL_API
#endif

typedef struct ql_renderer ql_renderer;
typedef struct ql_world ql_world;
typedef struct ql_view ql_view;

// Ids hold an index and a generation. Zero is no id. A stale id is reported (see ql_renderer_check) and ignored.
// clang-format off
typedef struct ql_texture { uint64_t id; } ql_texture;
typedef struct ql_material { uint64_t id; } ql_material;
typedef struct ql_mesh { uint64_t id; } ql_mesh;
typedef struct ql_model { uint64_t id; } ql_model;
typedef struct ql_object { uint64_t id; } ql_object;
typedef struct ql_light { uint64_t id; } ql_light;
typedef struct ql_query { uint64_t id; } ql_query;

typedef struct ql_vec2 { float x, y; } ql_vec2;
typedef struct ql_vec3 { float x, y, z; } ql_vec3;
typedef struct ql_vec4 { float x, y, z, w; } ql_vec4;
typedef struct ql_rgb { float r, g, b; } ql_rgb;
typedef struct ql_rgba { float r, g, b, a; } ql_rgba;
typedef struct ql_quat { float x, y, z, w; } ql_quat;      // All zero is no rotation. Normalised on use.
typedef struct ql_rect { float x, y, width, height; } ql_rect; // From the top left.
typedef struct ql_point { double x, y, z; } ql_point;      // A place in the world.
typedef struct ql_bounds { ql_point min, max; } ql_bounds; // Empty when min.x > max.x.
// clang-format on

typedef struct ql_transform {
    ql_point position;
    ql_quat rotation;
    ql_vec3 scale; // All zero is 1, 1, 1.
} ql_transform;

// Where a field's zero picks a default, QL_NONE (or any negative number) asks for a true zero.
enum {
    QL_NONE = -1
};

// A mask of layers has a bit for each of 32, whose meanings are the host's.
#define QL_ALL_LAYERS 0xFFFFFFFFU

// In place of the index of one of a model's nodes.
#define QL_NO_NODE 0xFFFFFFFFU

// A value that the host keeps with an object. Read the member that was written.
typedef union ql_user {
    uint64_t number;
    void *pointer;
} ql_user;

typedef enum ql_status {
    QL_OK,
    QL_ERROR_ARGUMENT,    // A null pointer, stale id, unknown setting or value out of range.
    QL_ERROR_FILE,        // A file could not be read or written.
    QL_ERROR_FORMAT,      // A file is damaged, or is not what its name says.
    QL_ERROR_UNSUPPORTED, // A valid file that needs something which Qianli lacks.
    QL_ERROR_LIMIT,       // Input past a documented limit.
    QL_ERROR_MEMORY,      // Out of CPU or GPU memory.
    QL_ERROR_DEVICE,      // No capable device, or the device failed.
} ql_status;

// Filled when a call fails, and untouched when it succeeds. Every `ql_error *` may be NULL.
typedef struct ql_error {
    ql_status status;
    char message[1024]; // UTF-8: the thing, the fault and, where there is one, the remedy.
} ql_error;

// The library's version, such as "0.1.0".
QL_API const char *ql_version(void);

// A rotation about `axis`, counter-clockwise as seen from its tip.
QL_API ql_quat ql_quat_from_axis(ql_vec3 axis, float degrees);

// The rotation that does `second` after `first`.
QL_API ql_quat ql_quat_multiply(ql_quat second, ql_quat first);

// The rotation that turns -Z to `direction` and keeps +Y as near to up as it can.
QL_API ql_quat ql_quat_look(ql_vec3 direction);

#ifdef __cplusplus
}
#endif

#endif
