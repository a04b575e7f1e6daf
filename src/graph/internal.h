// What the files of src/graph share.
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "graph/graph.h"

typedef enum access_kind {
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_COMBINE,
} access_kind;

enum {
    GRAPH_STRANDS = 12 // The first is the main one.
};

typedef struct graph_resource {
    struct graph_resource *older;
    const char *name;
    gpu_buffer buffer;
    gpu_buffer watched; // Where the final contents of a graph_buffer_with buffer can be read.

    bool is_image, is_transient;
    gpu_bitmap_desc desc;
    gpu_bitmap *bitmap; // A transient image has none until it is placed.
    uint32_t slot;

    // These are the scheduler's.
    const graph_pass *last_user;
    struct resource_use *last_use;
    access_kind run_kind;
    uint32_t use_count, uses_before_run, finished_uses;
    uint32_t last_stretch;
} graph_resource;

typedef struct resource_use {
    struct resource_use *next;
    graph_resource *resource;
    access_kind kind;
    uint32_t awaited; // How many of the resource's uses must have finished first.
    bool is_birth;    // Of a transient image.
} resource_use;

typedef enum pass_kind {
    PASS_DISPATCH,
    PASS_DISPATCH_INDIRECT,
    PASS_DRAW,
    PASS_PAINT,
    PASS_CLEAR,
    PASS_READ_BACK,
    PASS_TO_TEXTURE,
} pass_kind;

struct graph_pass {
    graph *frame;
    graph_pass *next, *next_in_strand;
    uint32_t strand, joins; // It follows that many.
    uint32_t stretch;       // Counts the runs of passes between barriers, from 1.
    bool is_slow;
    pass_kind kind;
    const char *section, *name;
    resource_use *uses;

    gpu_pipeline *pipeline;
    const gpu_shader *shader;
    uint8_t parameters[GPU_PARAMETER_BYTES];
    uint32_t parameter_size;
    uint3 groups;
    gpu_buffer buffer;      // Indirect arguments, the part that is cleared, or where an image is read back to.
    graph_resource *target; // What is copied or painted on, or the depth attachment.
    graph_resource *ids;
    const gpu_bitmap *texture;
};

// Memory that transient images take turns in.
typedef struct image_home {
    gpu_buffer memory;
    ARRAY(gpu_bitmap *) bitmaps;
    uint32_t busy_until; // The last stretch of the image that is in it.
    uint64_t last_frame;
} image_home;

typedef struct named_buffer {
    const char *name;
    gpu_buffer buffer;
    graph_resource *resource; // If last_frame is this one.
    uint64_t last_frame;
} named_buffer;

// Small data goes up in one copy at the start of the frame, and comes back in one at its end if any of it is watched.
typedef struct constant_chunk {
    gpu_buffer upload, device, readback;
    uint64_t used;
    uint64_t watched_start, watched_end;
} constant_chunk;

typedef struct watch {
    graph_watcher function;
    void *context;
    const void *contents;
} watch;

// Bindless slots for one transient image.
typedef struct slot_run {
    uint32_t first, count;
    bool taken;
} slot_run;

// Passes that overlap share the time between two timestamps, in proportion to their weights.
typedef struct timed_pass {
    const char *section, *name;
    uint32_t stamp; // The first of the two.
    float weight;
} timed_pass;

// What a frame keeps until it has finished.
typedef struct flight {
    uint64_t ticket; // 0 if it is not in flight.
    ARRAY(constant_chunk) constants;
    ARRAY(watch) watches;
    ARRAY(slot_run) slots;
    ARRAY(timed_pass) timings;
    uint32_t stamp_count;
    ql_stats stats;
} flight;

struct graph {
    gpu *device;
    bool poison, patient;
    ql_error error;
    uint64_t number; // Of this frame, from 1.
    uint32_t failures, left_out;
    double began_ms;

    arena memory;
    graph_resource *resources; // Newest first.
    graph_pass *first_pass, *last_pass;
    graph_pass lost_pass; // Stands in when memory runs out.
    const char *section;
    const char *strands[GRAPH_STRANDS]; // Their names.
    uint32_t strand, joins;
    bool overlaps;

    flight flights[GPU_FRAMES_IN_FLIGHT];
    flight *flight;
    ARRAY(image_home) homes;
    ARRAY(named_buffer) buffers;

    ql_stats finished;
    ARRAY(ql_pass_stats) finished_passes;
};

// Takes over the device's error, if it has one. Returns false.
bool graph_fail_from_device(graph *frame);

// storage.c
bool storage_take_slots(graph *frame, uint32_t count, uint32_t *first);
bool storage_place_images(graph *frame);
void storage_trim(graph *frame, uint64_t unused_before_frame);

// schedule.c
void schedule_passes(graph *frame);

// record.c
void record_frame(graph *frame);
