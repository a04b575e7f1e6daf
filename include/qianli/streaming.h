// Streaming: what is loaded follows the views' cameras. `stream` in ql_load_desc turns it on for a model, and a world
// file's models have it by default. docs/streaming.md is the guide.
#ifndef QIANLI_STREAMING_H
#define QIANLI_STREAMING_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

// Loads all that the views need where they are now, as a still does. For a loading screen, or after a teleport.
QL_API void ql_renderer_finish_loading(ql_renderer *renderer);

// Whether the last ql_renderer_draw lacked something that streaming is still fetching.
QL_API bool ql_renderer_is_streaming(const ql_renderer *renderer);

// clang-format off
typedef struct ql_region { uint64_t id; } ql_region;
// clang-format on

typedef enum ql_region_kind {
    QL_REGION_OBJECTS, // The objects of one streamed model that lie in one cube of 128 m.
    QL_REGION_TERRAIN, // A square of a terrain, near a camera. ql_terrain_heights gives its ground.
    QL_REGION_SCATTER, // The same of a scatter. ql_scatter_list gives what stands in its bounds.

} ql_region_kind;

typedef enum ql_region_change {
    QL_REGION_LOADED,
    QL_REGION_UNLOADED, // It follows the region's LOADED, with the same fields. The id is then stale.
    QL_REGION_FAILED,   // It is needed, but its file is missing or damaged. The log says why.
} ql_region_change;

typedef struct ql_region_event {
    ql_region_change change;
    ql_region_kind kind;
    ql_region region; // A new one each time that it loads.
    ql_bounds bounds; // Round all that it holds.
    ql_model model;   // That it places, if any.
    ql_object land;   // The terrain or scatter, if any.
} ql_region_event;

// Gives the oldest event that the host has not heard; false if there is none. A region that comes and goes between two
// calls is not told of, so a host that never asks loses no memory.
QL_API bool ql_world_next_region_event(ql_world *world, ql_region_event *event);

// Gives up to `capacity` of a region's objects, and returns how many it has; 0, which is no fault, once it is gone.
QL_API uint32_t ql_region_objects(ql_world *world, ql_region region, ql_object *objects, uint32_t capacity);

// False while an object of a streamed model is too far away, or waits for its turn. It is then not drawn or hit.
QL_API bool ql_object_is_loaded(ql_world *world, ql_object object);

#ifdef __cplusplus
}
#endif

#endif
