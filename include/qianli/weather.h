// Footprints and trails, and objects in the weather. The weather itself is in the settings. docs/weather.md is the
// guide.
#ifndef QIANLI_WEATHER_H
#define QIANLI_WEATHER_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ql_print_shape {
    QL_PRINT_BOOT,
    QL_PRINT_OVAL,   // As of a paw or a hoof.
    QL_PRINT_FURROW, // Unbroken, as of a wheel or a sledge.
} ql_print_shape;

// Prints show in settled snow, and in any material with a `softness_m`, where it faces up within 30 cm of their height.
typedef struct ql_print_desc {
    ql_print_shape shape;
    float width_m;  // From 0.01 to 4. Default 0.12.
    float length_m; // Default: 2.5 widths for a boot, and 1.3 for an oval. At most 4.
    float stride_m; // From one to the next, which lie to the left and right in turn. Default: 2.3 lengths.
    float weight;   // The share of the ground's softness that they sink by, up to 1. Default 1.
} ql_print_desc;

// From now on the object leaves prints where its origin goes, which fill in over `weather.print_life_s`. It also sheds
// the weather. NULL ends the prints.
QL_API void ql_object_leave_prints(ql_world *world, ql_object object, const ql_print_desc *desc);

// One such print, for a host that knows where a foot falls. `heading` is toward its toe; a furrow runs its whole
// length.
QL_API void ql_world_add_print(ql_world *world, ql_point place, ql_vec3 heading, const ql_print_desc *desc);

// An object that sheds the weather holds no snow, and shelters nothing. A character should.
QL_API void ql_object_shed_weather(ql_world *world, ql_object object, bool sheds);

// clang-format off
typedef struct ql_trail { uint64_t id; } ql_trail;
// clang-format on

// Prints that do not fill in.
typedef struct ql_trail_desc {
    const ql_point *points; // On the ground. They are copied.
    uint32_t point_count;
    ql_print_desc prints;
} ql_trail_desc;

// Returns the zero id on failure. A world's trails have at most 49,000 prints, and a furrow has one for each metre.
QL_API ql_trail ql_trail_create(ql_world *world, const ql_trail_desc *desc, ql_error *error);
QL_API void ql_trail_destroy(ql_world *world, ql_trail trail);

#ifdef __cplusplus
}
#endif

#endif
