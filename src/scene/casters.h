// Works out which shadow casters are still, and logs where the still ones change, so that shadows can be cached.
//
// An instance is restless from when it moves until it has stood for SETTLING_FRAMES.
#pragma once

#include "base/array.h"
#include "scene/scene_shared.h"

enum {
    SETTLING_FRAMES = 32,
    LOGGED_CHANGES = 4096,
};

typedef struct restless_instance {
    uint32_t index;
    uint32_t moved_step; // When it was last looked at.
} restless_instance;

typedef struct caster_log {
    ARRAY(restless_instance) restless;
    caster_change *changes; // A ring of the newest. NULL until one is logged, or if memory ran out.
    uint64_t change_count;
} caster_log;

struct scene;

// Logs the instance's place, if it is a still caster.
void casters_note(struct scene *world, const gpu_instance *row);

// For an instance that is about to move, and is not restless.
void casters_stir(struct scene *world, uint32_t index, gpu_instance *row);

// Called once a frame.
void casters_settle(struct scene *world);

// Whether every change from number `first` on is still in the log.
static inline bool casters_remember(const caster_log *log, uint64_t first)
{
    return log->change_count - first <= (log->changes ? LOGGED_CHANGES : 0);
}

void casters_free(caster_log *log);
