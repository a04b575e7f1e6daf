// Makes the library's allocations and Vulkan calls fail, one in each attempt, until none is left that has not.
//
// A step is known by its call stack, and by how many times that stack has come up in the attempt. Unlike a plain count,
// that holds when threads race, and when what an earlier attempt made is kept.
#pragma once

#include <qianli/qianli.h>

typedef enum step_kind {
    STEP_CREATES = 1, // It can run out of memory.
    STEP_RUNS = 2,    // It can lose the device.
} step_kind;

// The first call. A stack fails up to `repeats` times, as the turns of a loop.
void steps_start(uint32_t repeats);
void watch_vulkan(void);

// Until the attempt ends, the first step of this kind that has not failed before fails. The second returns its name, or
// NULL if there was none.
void attempt_begin(step_kind kind);
const char *attempt_end(void);

// Whether every later step of the attempt fails too. Then nothing past the step is made and kept, and so hidden from
// the attempts that follow.
void steps_set_lasting(bool lasts);

bool step_fails(step_kind kind, const char *name);

// These count what has been made and not freed.
long live_blocks(void);
long live_vulkan_objects(void);
