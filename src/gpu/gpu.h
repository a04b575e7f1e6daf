// The device: buffers, bitmaps, pipelines and submission, with no Vulkan in sight.
//
// A call that fails keeps its error in the device, and gpu_check hands it over. What is destroyed stays alive until the
// GPU has finished with it.
#pragma once

#include "base/array.h"
#include "base/cache.h"
#include "base/jobs.h"
#include "base/shared.h"
#include "gpu/shader.h"

enum {
    GPU_FRAMES_IN_FLIGHT = 2,
    GPU_PARAMETER_BYTES = 128, // The least that Vulkan promises for push constants.
    GPU_MAX_MIPS = 15,
    GPU_MAX_LAYERS = 2048,
    GPU_MAX_IMAGE_SIZE = 16384,
    GPU_MAX_TIMESTAMPS = 1024, // In one frame.
};

typedef struct gpu gpu;

typedef struct gpu_desc {
    const char *device; // These four are as in ql_renderer_desc.
    ql_surface surface;
    const ql_vulkan_device *host;
    bool validate;
    const logger *log; // These three outlive the device.
    cache *store;
    jobs *workers;
} gpu_desc;

int gpu_list_devices(ql_device_info *devices, int capacity, ql_error *error);
gpu *gpu_create(const gpu_desc *desc, ql_error *error);
void gpu_destroy(gpu *device);
const ql_device_info *gpu_info(const gpu *device);

void gpu_require_features(void *features, void *features_12, void *features_13);
ql_vulkan_device gpu_handles(const gpu *device);

// A number that changes with the device and its driver, for cache keys.
uint64_t gpu_identity(const gpu *device);
uint64_t gpu_bytes_in_use(const gpu *device);

// False, with the first error since the last check, if there was one. A lost device stays lost.
bool gpu_check(gpu *device, ql_error *error);

// Buffers.

typedef enum gpu_memory_kind {
    GPU_MEMORY_DEVICE,
    GPU_MEMORY_UPLOAD,   // Mapped.
    GPU_MEMORY_READBACK, // Mapped.
    GPU_MEMORY_BITMAPS,  // Not a buffer, but a place for bitmaps.
    GPU_MEMORY_KINDS,
} gpu_memory_kind;

// A range of one of the device's large allocations. A zeroed one is empty.
typedef struct gpu_buffer {
    struct memory_block *block;
    uint64_t offset, size;
    gpu_address address;
    uint8_t *mapped;
} gpu_buffer;

bool gpu_buffer_create(gpu *device, gpu_memory_kind kind, uint64_t size, gpu_buffer *buffer);
void gpu_buffer_destroy(gpu *device, gpu_buffer *buffer);

// Makes a device buffer anew, with room to spare, if it has fewer than `size` bytes. Its contents are then lost.
bool gpu_buffer_reserve(gpu *device, uint64_t size, gpu_buffer *buffer);

// Part of a buffer. It owns nothing.
gpu_buffer gpu_buffer_slice(const gpu_buffer *buffer, uint64_t offset, uint64_t size);

// Copies the data now. It reaches the buffer after the frames already submitted, and before the next.
bool gpu_upload(gpu *device, const gpu_buffer *buffer, uint64_t offset, const void *data, uint64_t size);

// Makes later uploads wait for those so far. Without it, two uploads to one place before a frame would race.
void gpu_order_uploads(gpu *device);

// Bitmaps: images with their views.

typedef enum gpu_format {
    GPU_RGBA8,
    GPU_RGBA8_SRGB,
    GPU_RG16F,
    GPU_RGBA16F,
    GPU_R32F,
    GPU_RGBA32F,
    GPU_R32UI,
    GPU_RG32UI,
    GPU_DEPTH32F,
    GPU_BC1_SRGB, // From here on, blocks of 4 x 4 texels: for textures only, on a device that has them.
    GPU_BC3_SRGB,
    GPU_BC3,
    GPU_BC4,
    GPU_BC5,
} gpu_format;

bool gpu_has_block_formats(const gpu *device);

// Of a texel, or a block.
uint32_t gpu_format_bytes(gpu_format format);
bool gpu_format_is_integer(gpu_format format);
bool gpu_format_is_srgb(gpu_format format);

typedef enum gpu_bitmap_kind {
    GPU_BITMAP_ARRAY,      // Written by compute, and sampled as an array.
    GPU_BITMAP_CANVAS,     // The same, and painted on.
    GPU_BITMAP_CUBE,       // Written by compute as six layers, and sampled as a cube.
    GPU_BITMAP_ATTACHMENT, // Drawn to, and sampled as an array.
    GPU_BITMAP_TEXTURE,    // Uploaded, and sampled as one layer.
} gpu_bitmap_kind;

typedef struct gpu_bitmap_desc {
    gpu_format format;
    uint3 size;    // z is layers.
    uint32_t mips; // 0 is 1.
    gpu_bitmap_kind kind;
} gpu_bitmap_desc;

typedef struct gpu_bitmap gpu_bitmap;

// NULL on failure.
gpu_bitmap *gpu_bitmap_create(gpu *device, const gpu_bitmap_desc *desc, const char *name);

// The same for a texture whose channels come from elsewhere: 0 is a channel's own, 1 zero, 2 one, 3 to 6 red to alpha.
gpu_bitmap *gpu_texture_create(gpu *device, const gpu_bitmap_desc *desc, const uint8_t swizzle[4]);

// A bitmap in memory that other bitmaps may share. It has no slots, and needs gpu_record_discard before each use.
gpu_bitmap *gpu_bitmap_place(gpu *device, const gpu_bitmap_desc *desc, const char *name, const gpu_buffer *memory);
uint64_t gpu_bitmap_bytes(const gpu *device, const gpu_bitmap_desc *desc);
void gpu_bitmap_destroy(gpu *device, gpu_bitmap *bitmap);
gpu_bitmap_desc gpu_bitmap_describe(const gpu_bitmap *bitmap);
bool gpu_bitmap_fits(const gpu_bitmap *bitmap, const gpu_bitmap_desc *desc);

// The bindless index for sampling the whole bitmap. Plus a mip's number, it is the index for writing that mip.
uint32_t gpu_bitmap_slot(const gpu_bitmap *bitmap);

// `data` holds every mip, largest first, with no padding. NULL makes an uncompressed texture black.
bool gpu_bitmap_upload(gpu *device, gpu_bitmap *bitmap, const uint8_t *data);

// Replaces a rectangle of an uploaded RGBA8 texture, as gpu_upload would, and makes its mips anew.
bool gpu_texture_write(gpu *device, const gpu_bitmap *texture, uint2 corner, uint2 size, const uint8_t *pixels);

// Bindless slots that are pointed at bitmaps later. They last as long as the device.
bool gpu_slots_reserve(gpu *device, uint32_t count, uint32_t *first);
void gpu_slots_point(gpu *device, uint32_t first, const gpu_bitmap *bitmap);

typedef enum gpu_wrap {
    GPU_WRAP_REPEAT,
    GPU_WRAP_CLAMP,
    GPU_WRAP_MIRROR,
} gpu_wrap;

typedef struct gpu_sampler_desc {
    gpu_wrap wrap_u, wrap_v;
    bool magnify_nearest, minify_nearest, mip_nearest, no_mips, anisotropic;
} gpu_sampler_desc;

// The bindless index of such a sampler, made on first use.
uint32_t gpu_sampler(gpu *device, const gpu_sampler_desc *desc);

// Shipments: large uploads that are spread over frames, into memory that another thread has allocated.

// A zeroed one is empty.
typedef struct gpu_shipment {
    struct memory_block *spare_blocks;
    uint64_t spare_room[GPU_MEMORY_KINDS]; // That it can count on.
    ARRAY(struct gpu_parcel) parcels;
} gpu_shipment;

// Allocating stalls the driver for milliseconds, on whatever thread. So before play a discrete GPU sets some memory
// aside, once; and a shipment starts from the room that there is.
void gpu_set_room_aside(gpu *device);
void gpu_shipment_begin(const gpu *device, gpu_shipment *shipment);

// These two are for any thread. The first allocates what a buffer or bitmap will need, if it can.
void gpu_shipment_expect(const gpu *device, gpu_shipment *shipment, gpu_memory_kind kind, uint64_t size);
void gpu_shipment_free(const gpu *device, gpu_shipment *shipment);

// Until it is called with NULL, new memory comes from the shipment, and gpu_bitmap_upload and gpu_upload_bulk leave
// their data in it. That data and its destination must last until they are sent, or no more of the shipment is.
void gpu_shipment_open(gpu *device, gpu_shipment *shipment);
bool gpu_upload_bulk(gpu *device, const gpu_buffer *buffer, uint64_t offset, const void *data, uint64_t size);

// Uploads about this much of what waits in it, and returns how much. gpu_check tells of a failure.
uint64_t gpu_shipment_send(gpu *device, gpu_shipment *shipment, uint64_t most_bytes);

// Pipelines.

// Bits of any variant that a shader sees apart, so that an include may have switches whatever the rest mean.
#define GPU_VARIANT_SWITCH(number) (1U << (31U - (number)))
#define GPU_VARIANT_SWITCHES (GPU_VARIANT_SWITCH(0) | GPU_VARIANT_SWITCH(1))

typedef struct gpu_pipeline_desc {
    const gpu_shader *shader;   // Compute; or a vertex shader, for triangles that keep the greatest 32-bit depth.
    const gpu_shader *fragment; // Optional.
    uint32_t variant;
    bool draws;
    bool writes_id; // Has a GPU_R32UI colour attachment.
    bool paints;    // Has no depth, and lays premultiplied colours over a GPU_RGBA8 canvas.
} gpu_pipeline_desc;

typedef struct gpu_pipeline gpu_pipeline;

// The first request starts a worker thread on it. The device owns it. NULL if memory runs out.
gpu_pipeline *gpu_pipeline_request(gpu *device, const gpu_pipeline_desc *desc);
bool gpu_pipeline_is_ready(gpu *device, gpu_pipeline *pipeline);
bool gpu_pipeline_wait(gpu *device, gpu_pipeline *pipeline);

// Destroys a shader's pipelines, so that it can be freed. False if one is still being made and the caller cannot wait.
bool gpu_pipelines_forget(gpu *device, const gpu_shader *shader, bool waits);

// Frames. Tickets count submissions from 1.

// Starts recording. `slot`, below GPU_FRAMES_IN_FLIGHT, names a command buffer and timestamps whose last frame is done.
bool gpu_frame_begin(gpu *device, uint32_t slot);

// Submits what was uploaded, then the frame. Returns its ticket, or 0 on failure.
uint64_t gpu_frame_submit(gpu *device);
bool gpu_is_done(gpu *device, uint64_t ticket);
bool gpu_wait(gpu *device, uint64_t ticket);

// A finished frame's timestamps, in milliseconds from the first.
bool gpu_frame_times(gpu *device, uint32_t slot, uint32_t count, double *times_ms);

// Between frames. Each takes a GPU_RGBA8 picture as the frames so far leave it, and waits for none of them.

// Returns the ticket after which the buffer holds it, or 0 on failure.
uint64_t gpu_read_picture(gpu *device, const gpu_bitmap *picture, const gpu_buffer *to);

// Shows it in the window. This waits for the display, if that has no image free.
bool gpu_present(gpu *device, const gpu_bitmap *picture, bool vsync);

// Whether a host's image is of a kind that can be drawn into.
bool gpu_accepts_image(const gpu *device, const ql_vulkan_image *image, ql_error *error);
bool gpu_hand_over(gpu *device, const gpu_bitmap *picture, const ql_vulkan_image *image);

// Commands, between gpu_frame_begin and gpu_frame_submit.

// Everything before it is finished, and visible to everything after it.
void gpu_record_barrier(gpu *device);

// The same, and the bitmaps' contents are forgotten.
void gpu_record_discard(gpu *device, gpu_bitmap *const *bitmaps, uint32_t count);
void gpu_record_timestamp(gpu *device, uint32_t index);

// Names what follows for debuggers.
void gpu_record_label(gpu *device, const char *section, const char *name);
void gpu_record_fill(gpu *device, const gpu_buffer *buffer, uint32_t word);

// Sets every channel's bits, as a 32-bit float or integer, to `word`.
void gpu_record_clear(gpu *device, const gpu_bitmap *bitmap, uint32_t word);
void gpu_record_copy(gpu *device, const gpu_buffer *from, const gpu_buffer *to);

// Copies the largest mip, layer after layer.
void gpu_record_read_bitmap(gpu *device, const gpu_bitmap *from, const gpu_buffer *to);
// Fills all mips of a GPU_RGBA8_SRGB texture of the picture's size, after all earlier work and before all later.
void gpu_record_picture_to_texture(gpu *device, const gpu_bitmap *picture, const gpu_bitmap *texture);
void gpu_record_bind(gpu *device, const gpu_pipeline *pipeline, const void *parameters, uint32_t size);
void gpu_record_dispatch(gpu *device, uint3 groups);
void gpu_record_dispatch_indirect(gpu *device, const gpu_buffer *arguments);

// Clears the attachments; `ids` may be NULL. The viewport is always GPU_MAX_IMAGE_SIZE square, and its middle is the
// pixel corner at half the attachments' size, rounded down. So nothing near the picture is ever clipped.
void gpu_record_drawing_begin(gpu *device, const gpu_bitmap *depth, const gpu_bitmap *ids);
void gpu_record_draw_indirect(gpu *device, const gpu_buffer *arguments);
void gpu_record_drawing_end(gpu *device, const gpu_bitmap *depth, const gpu_bitmap *ids);

// Draws triangles on a canvas, whose corners are -1 and 1 in clip space.
void gpu_record_paint(gpu *device, const gpu_bitmap *canvas, uint32_t vertex_count);
