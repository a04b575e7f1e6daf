// Argument checks that the API's functions share.
#pragma once

#include "frame/state.h"

#include <string.h>

// Logs a fault of a call that has no ql_error, and keeps it if it is the first.
void keep_fault(ql_renderer *renderer, const ql_error *fault);

// The same, with the function's name put before it. Returns false.
bool keep_fault_within(ql_renderer *renderer, ql_error *fault, const char *function);

// These name the calling function in their errors.
#define NEED(pointer, error) ((pointer) != NULL || (fail_null(__func__, #pointer, error), false))
#define FIND(renderer, items, handle, what) find_or_report(renderer, items, (handle).id, __func__, what)
#define FIND_OR_FAIL(items, handle, what, error) find_or_fail(items, (handle).id, __func__, what, error)
#define FIND_OBJECT(world, object) \
    ((world) ? FIND((world)->renderer, &(world)->contents.objects, object, "object") : NO_INDEX)
#define REQUIRE_MEMORY(renderer, condition) ((condition) || (report_memory(renderer, __func__), false))
#define REQUIRE(renderer, condition, fault) ((condition) || (report(renderer, __func__, fault), false))

#define NOT_LOADED "the model is still loading, or its load failed; ql_model_wait tells which"

void fail_null(const char *function, const char *argument, ql_error *error);

// Returns false.
bool report(ql_renderer *renderer, const char *function, const char *fault);

void report_memory(ql_renderer *renderer, const char *function);

// The item's index; or NO_INDEX, with the fault given or kept.
uint32_t find_or_fail(const pool *items, uint64_t id, const char *function, const char *what, ql_error *error);
uint32_t find_or_report(ql_renderer *renderer, const pool *items, uint64_t id, const char *function, const char *what);

// The same, but the zero id gives NO_INDEX and is no fault. False after a fault.
bool find_optional(ql_renderer *renderer, const pool *items, uint64_t id, const char *function, const char *what,
                   uint32_t *index);

// An object's model, and its index; or NULL, with the fault kept.
const asset_model *find_placed(ql_world *world, ql_object object, uint32_t *index, const char *function);

// The index of an object whose model has that node in its scene; or NO_INDEX, with the fault kept.
uint32_t find_with_node(ql_world *world, ql_object object, uint32_t node, const char *function);

// Brings an object, and all that carry it, to the world's time. It takes NO_INDEX.
void pose_with_carriers(scene *contents, uint32_t index);

// The zero id passes.
static inline bool check_parent(ql_world *world, ql_object parent, const char *function)
{
    return !parent.id ||
           find_or_report(world->renderer, &world->contents.objects, parent.id, function, "parent") != NO_INDEX;
}

bool check_camera(ql_renderer *renderer, const ql_camera *camera, const char *function);

// Whether every float in a run of them, such as a vector or a colour, is finite.
#define IS_FINITE(floats) are_finite(&(floats), sizeof(floats))
static inline bool are_finite(const void *floats, size_t size)
{
    bool finite = true;
    for (size_t offset = 0; offset < size; offset += sizeof(float)) {
        float value;
        memcpy(&value, (const char *)floats + offset, sizeof value);
        finite &= isfinite(value) != 0;
    }
    return finite;
}

// Finite, and within the 60 million kilometres that cells can count.
static inline bool is_in_world(ql_point point)
{
    const double limit_m = 6e10;
    return fabs(point.x) < limit_m && fabs(point.y) < limit_m && fabs(point.z) < limit_m;
}

static inline bool check_transform(ql_renderer *renderer, const ql_transform *transform, const char *function)
{
    if (!transform)
        return report(renderer, function, "`transform` is NULL");
    return (is_in_world(transform->position) && IS_FINITE(transform->rotation) && IS_FINITE(transform->scale)) ||
           report(renderer, function, "the transform holds a NaN, an infinity or a place beyond 6e10 m");
}
