// The frame graph. Features name their images, buffers and passes in the order that they happen; the graph then finds
// the barriers, places transient images in shared memory, records the commands and times them.
//
// No call here fails. The first error is kept and graph_submit reports it, so features have no error paths.
#pragma once

#include "base/maths.h"
#include "gpu/gpu.h"

typedef struct graph graph;
typedef struct graph_pass graph_pass;

// Valid until the frame is submitted. Zero is none, which every use accepts and turns into index or address 0.
typedef struct graph_image {
    struct graph_resource *resource;
} graph_image;

typedef struct graph_buffer {
    struct graph_resource *resource;
} graph_buffer;

// With `poison`, transient images start as NaN, so that a use which was not declared shows.
graph *graph_create(gpu *device, bool poison);
void graph_destroy(graph *frame);
gpu *graph_device(const graph *frame);

// Waits until fewer than GPU_FRAMES_IN_FLIGHT frames are in flight. A `patient` frame waits for every pipeline.
void graph_begin(graph *frame, bool patient);
bool graph_submit(graph *frame, ql_error *error);
bool graph_wait(graph *frame, ql_error *error);

// How many frames have failed. Whoever keeps what a pass made must make it again when this changes.
uint32_t graph_failures(const graph *frame);

// The newest finished frame's.
ql_stats graph_stats(const graph *frame);

// Zeroed memory that lasts until the frame is submitted. NULL, and the frame fails, when memory runs out.
void *graph_scratch(graph *frame, size_t count, size_t item_size);

// Makes the frame fail, unless it already has.
PRINTF_LIKE(3) void graph_fail(graph *frame, ql_status status, const char *format, ...);

// Images. Names are string literals.

// Lives from its first use to its last, and starts undefined.
graph_image graph_image_create(graph *frame, const char *name, gpu_bitmap_desc desc);
graph_image graph_image_like(graph *frame, const char *name, graph_image model);

// An image that outlives the frame. The caller owns `*history`, which starts NULL. It is made anew, undefined, if it
// does not fit `desc`; `fresh`, which may be NULL, says whether it was. Call this once a frame for each.
graph_image graph_history(graph *frame, const char *name, gpu_bitmap_desc desc, gpu_bitmap **history, bool *fresh);

// The newest image of that name in this frame; or none, and then `names` lists those that there are.
graph_image graph_find_image(const graph *frame, const char *name, char *names, size_t names_size);
gpu_bitmap_desc graph_describe(graph_image image);
uint3 graph_size(graph_image image);

// The bindless index, for a struct that several passes read. Each of those must still declare its use.
uint32_t graph_slot(graph_image image);

// Buffers.

// Starts undefined. Buffers of one name share their memory, so the last one's passes must all be named already.
graph_buffer graph_buffer_create(graph *frame, const char *name, uint64_t size);

// A small buffer that starts as a copy of `data`, or as zeros if that is NULL. It costs no command.
graph_buffer graph_buffer_with(graph *frame, const void *data, uint64_t size);

// The same for data that passes only read.
gpu_address graph_constants(graph *frame, const void *data, uint64_t size);

// The same, for the caller to fill through `*mapped`, which is NULL if the frame has failed.
gpu_address graph_constants_mapped(graph *frame, uint64_t size, void **mapped);

// A buffer that outlives the frame. Call this once a frame for each.
graph_buffer graph_buffer_import(graph *frame, const gpu_buffer *buffer);
gpu_address graph_address(graph_buffer buffer);

// Calls `function` with the final contents of a graph_buffer_with buffer, some time after the frame has finished, and
// with that frame's figures to add to. `context` must outlive the graph's frames.
typedef void (*graph_watcher)(void *context, const void *contents, ql_stats *stats);
void graph_watch(graph *frame, graph_buffer buffer, graph_watcher function, void *context);

// Passes.

// Names the passes that follow, in timings: "section.shader".
void graph_section(graph *frame, const char *name);

// Passes run in the order that they are named, unless this lets the next two calls take effect. A change is a join: all
// passes so far finish before any later one starts.
void graph_allow_overlap(graph *frame, bool overlaps);

// A section whose passes keep their own order, but run beside the others' as far as their declared uses allow.
void graph_section_aside(graph *frame, const char *name);

// For a pass that leaves most of the device idle while its last threads finish, as rays do. It is set aside if its
// section is not, and waits until it can share that time with others.
void graph_expect_slow(graph_pass *pass);

// Whether the pipeline can be used without waiting, which in a patient frame it always can. If not, the caller leaves
// out what needs it, and the frame counts as incomplete.
bool graph_is_ready(graph *frame, gpu_pipeline_desc pipeline);

// The same for several, which are all asked for, so that they are made side by side. One with no shader is not needed.
#define GRAPH_ARE_READY(frame, ...) \
    graph_are_ready(frame, (gpu_pipeline_desc[]){__VA_ARGS__}, COUNT_OF(((gpu_pipeline_desc[]){__VA_ARGS__})))
bool graph_are_ready(graph *frame, const gpu_pipeline_desc *pipelines, size_t count);

// While a variant with this bit is not ready, the one without it stands in, and the frame counts as incomplete.
#define GRAPH_OPTIONAL_SWITCH GPU_VARIANT_SWITCH(1)

// For what must be compiled before its pipeline can be asked for. Leaving something out makes the frame incomplete.
bool graph_is_patient(const graph *frame);
void graph_leave_out(graph *frame);

// Counts the times that anything has been.
uint32_t graph_left_out(const graph *frame);

graph_pass *graph_compute(graph *frame, const gpu_shader *shader);
graph_pass *graph_compute_variant(graph *frame, const gpu_shader *shader, uint32_t variant);

// Draws to attachments; `ids` may be none. A run of draws to the same ones starts by clearing them.
graph_pass *graph_draw(graph *frame, gpu_pipeline_desc pipeline, graph_image depth, graph_image ids);

// Lays triangles over a canvas, in their order.
graph_pass *graph_paint(graph *frame, const gpu_shader *vertex, const gpu_shader *fragment, graph_image canvas);

// These record a use and return what the shader needs. Passes that only `combine` a resource, with atomics or by
// writing different parts, may overlap.
gpu_texture graph_sample(graph_pass *pass, graph_image image);
gpu_image graph_write(graph_pass *pass, graph_image image);
gpu_image graph_combine(graph_pass *pass, graph_image image);
gpu_address graph_read_buffer(graph_pass *pass, graph_buffer buffer);
gpu_address graph_write_buffer(graph_pass *pass, graph_buffer buffer);
gpu_address graph_combine_buffer(graph_pass *pass, graph_buffer buffer);

// Runs at least `threads` threads; shaders ignore those past the end. A pass that paints takes `threads.x` vertices.
#define GRAPH_DISPATCH(pass, threads, type, ...) graph_dispatch(pass, threads, GRAPH_PARAMETERS(type, __VA_ARGS__))

// Dispatches or draws with the Vulkan indirect arguments at `offset` in a buffer.
#define GRAPH_INDIRECT(pass, buffer, offset, type, ...) \
    graph_indirect(pass, buffer, offset, GRAPH_PARAMETERS(type, __VA_ARGS__))

#define GRAPH_PARAMETERS(type, ...) &(type){__VA_ARGS__}, sizeof(type)
void graph_dispatch(graph_pass *pass, uint3 threads, const void *parameters, uint32_t size);
void graph_indirect(graph_pass *pass, graph_buffer arguments, uint64_t offset, const void *parameters, uint32_t size);

// Zeroes the first `size` bytes.
void graph_clear_buffer(graph *frame, graph_buffer buffer, uint64_t size);

// Copies the largest mip, layer after layer, to a buffer that the caller owns and reads after graph_wait.
void graph_read_back(graph *frame, graph_image image, const gpu_buffer *destination);

// Fills a texture that materials read, between the passes before it and those after.
void graph_copy_to_texture(graph *frame, graph_image picture, const gpu_bitmap *texture);
