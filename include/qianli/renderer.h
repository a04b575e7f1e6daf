// Devices, the renderer, drawing and timings.
#ifndef QIANLI_RENDERER_H
#define QIANLI_RENDERER_H

#include <qianli/hooks.h>
#include <qianli/vulkan.h>
#include <qianli/window.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ql_device_kind {
    QL_DEVICE_DISCRETE,
    QL_DEVICE_INTEGRATED,
    QL_DEVICE_OTHER,
    QL_DEVICE_CPU,
} ql_device_kind;

typedef struct ql_device_info {
    uint32_t index;
    char name[256];
    char driver[256];
    char uuid[37];
    ql_device_kind kind;
    uint64_t memory_mb;
    bool capable;
    bool preferred;    // The one that a renderer takes when it is not told which.
    char missing[256]; // What an incapable device lacks.
} ql_device_info;

// Describes up to `capacity` Vulkan devices and returns how many it described; -1 if Vulkan cannot be started.
QL_API int ql_devices_list(ql_device_info *devices, int capacity, ql_error *error);

typedef enum ql_log_level {
    QL_LOG_INFO,
    QL_LOG_WARNING,
    QL_LOG_ERROR,
} ql_log_level;

// It must not use the renderer. `message` lives for the call. With `validate` on, the call may come from one of the
// renderer's own threads.
typedef void (*ql_log_function)(void *user, ql_log_level level, const char *message);

typedef struct ql_progress {
    const char *name; // The file's path, "mesh" or "texture".
    float share;      // Never falls. It is 1 in an import's last report, whether or not it succeeded, and only then.
    double elapsed_s;
} ql_progress;

// Called 20 times a second, and once at the end, while a model, mesh or texture is imported; not at all for a tiny one.
// The call comes on the importing thread, and must not use the renderer. `progress` lives for the call.
typedef void (*ql_progress_function)(void *user, const ql_progress *progress);

// Whether textures are block-compressed. Those that it would visibly harm never are.
typedef enum ql_compression {
    QL_COMPRESSION_AUTO, // On a GPU that has the formats. The CPU driver draws no faster for it.
    QL_COMPRESSION_OFF,
    QL_COMPRESSION_ON, // On any device that has the formats.
} ql_compression;

typedef struct ql_renderer_desc {
    ql_surface surface; // Default: no window.
    // The host's device, in place of `surface` and `device`. Default: the renderer's own.
    const ql_vulkan_device *vulkan;
    const char *device;          // An index, a UUID or "cpu". Default: the best capable device.
    const char *cache_directory; // Default: $XDG_CACHE_HOME/qianli. "" keeps no cache. Safe to delete.
    ql_log_function log;         // Default: silence.
    void *log_user;
    bool validate; // Runs Vulkan's validation layers, logging what they find as errors, and poisons fresh images.
    uint32_t cache_limit_mb; // Default 4,096. Past it, the entries that were used least recently are deleted.
    ql_compression texture_compression;
    ql_progress_function progress; // Default: none.
    void *progress_user;
    ql_files files; // Default: the disk.

    // The GPU memory that models may take. One that does not fit gets smaller textures, with a warning; or else fails.
    // Default: three quarters of a discrete GPU's, and no limit on other devices.
    uint32_t model_budget_mb;
} ql_renderer_desc;

// Returns NULL on failure.
QL_API ql_renderer *ql_renderer_create(const ql_renderer_desc *desc, ql_error *error);

// Destroys the renderer and everything made from it. Accepts NULL.
QL_API void ql_renderer_destroy(ql_renderer *renderer);

// Owned by the renderer.
QL_API const ql_device_info *ql_renderer_device(const ql_renderer *renderer);

// Calls with no `ql_error` log their faults, and the renderer keeps the first. This returns false with that fault, and
// forgets it; true if there was none.
QL_API bool ql_renderer_check(ql_renderer *renderer, ql_error *error);

// Something that the host is slow to generate, to be kept in the renderer's cache.
typedef struct ql_cache_entry {
    const void *key; // Bytes that differ whenever the data would, such as a name, a version and the inputs.
    size_t key_size;
    void *data;
    size_t size;
} ql_cache_entry;

// Fills `data`; or returns false and leaves it, unless a whole entry of that key and size is there. Any thread may call
// these two. A cache that is off, full or damaged is no fault.
QL_API bool ql_cache_read(ql_renderer *renderer, const ql_cache_entry *entry);
QL_API void ql_cache_write(ql_renderer *renderer, const ql_cache_entry *entry);

// Starts one real-time frame of every view, shows it in the window, and returns without waiting for it. At most two
// frames are in flight.
// Views of one world with the same size and settings are drawn in one batch, for the commands of one.
QL_API bool ql_renderer_draw(ql_renderer *renderer, ql_error *error);

// For recording video. While it is offline, each frame waits for every load, land and pipeline that it needs, and
// nothing depends on how long a frame takes.
QL_API void ql_renderer_set_offline(ql_renderer *renderer, bool offline);

// Waits until every frame has finished.
QL_API bool ql_renderer_wait(ql_renderer *renderer, ql_error *error);

// Passes that overlap share their time by an estimate. The setting debug.in_turn gives each its own.
typedef struct ql_pass_stats {
    char name[48];
    double gpu_ms;
} ql_pass_stats;

typedef struct ql_stats {
    double gpu_ms;
    double cpu_ms;                   // Building and submitting the frame; not waiting for the device.
    uint32_t commands;               // Draws and dispatches.
    uint64_t triangles_drawn;        // Sent to the rasterisers for the cameras.
    uint64_t shadow_triangles_drawn; // For shadow maps, which is 0 while all are cached.
    double gpu_memory_mb;
    bool complete; // False if a list overflowed, or a pipeline or streaming was not ready. The next frames mend it.
    uint32_t pass_count;
    const ql_pass_stats *passes; // Valid until the next draw, wait or capture.
} ql_stats;

// Figures for the newest frame that has finished. Call ql_renderer_wait first to get those of the last one drawn.
QL_API ql_stats ql_renderer_stats(const ql_renderer *renderer);

#ifdef __cplusplus
}
#endif

#endif
