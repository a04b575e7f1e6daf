// What renderers, worlds and views keep between frames.
#pragma once

#include "features/antialiasing/resolution.h"
#include "features/bake/baked.h"
#include "features/forward/forward.h"
#include "features/lamps/lamps.h"
#include "features/lines/lines.h"
#include "features/overlay/fonts.h"
#include "features/overlay/overlay.h"
#include "features/particles/particles.h"
#include "features/paths/paths.h"
#include "features/probes/probes.h"
#include "features/queries/queries.h"
#include "features/screen/screen.h"
#include "frame/loader.h"
#include "frame/settings.h"
#include "frame/stream/stream.h"

typedef struct ql_overlay {
    ql_renderer *renderer;
    const ql_view *view; // NULL for the window's.
    overlay_list list;
} overlay_state;

// The window, or the host's image in its place.
typedef struct window_state {
    ql_surface surface;
    ql_screen_size size; // The last that was not empty.
    bool is_minimised, no_vsync;
    gpu_bitmap *picture; // Unless one view fills the window.
    uint64_t views_made;
    overlay_state overlay;
} window_state;

struct ql_renderer {
    logger log;
    cache store;
    jobs *workers;
    char root[PATH_BYTES]; // That of `imports.files`.
    importer imports;
    gpu *device;
    graph *frame;
    library assets;
    model_loader loader;
    model_streams streams;
    ARRAY(ql_world *) worlds;
    window_state window;
    font_shelf fonts;
    ql_error kept; // The first fault of a call that had no ql_error.
    bool is_offline;
    bool is_quiet; // Such faults are a world file's, so they are not logged.

    reflectance_table reflectance;
    geometry_demand camera_demand, layer_demand, shadow_demand, probe_demand, outline_demand, shelter_demand;
    lamp_demand lamps;
    sprite_demand sprites;
    uint32_t record_demand;
    pool queries;             // Of every view, since a frame may finish after its view is gone.
    uint32_t partial_shadows; // Counts the times that casters were left out for want of a pipeline.
    raster_split measured_split;
    bool has_measured_split;
};

struct ql_world {
    ql_renderer *renderer;
    scene contents;
    region_set regions;
    world_settings settings;
    sky_state sky;
    clouds_state clouds;
    pool fog_volumes; // Of ql_fog_desc.
    uint64_t fog_edits;
    probe_set probes;
    world_bake bake;
    water_set waters;
    coat_set coats;
    weather_state weather;
    emitter_set emitters;
    lut_shelf luts;
    line_list lines;
    ARRAY(ql_view *) views;
    pool camera_paths;             // Of ql_camera_path_desc.
    struct world_catalog *catalog; // Made when a file or a name needs it.
};

static inline water_world waters_of(ql_world *world)
{
    return (water_world){&world->waters, &world->contents, &world->settings.wind};
}

// A view's last frame.
typedef struct view_past {
    bool exists; // False before the first frame, and after a cut.
    view_shape shape;
    double time_s;
    uint32_t step;
} view_past;

// A picture on its way to the CPU.
typedef struct pending_read {
    gpu_buffer pixels;
    uint2 size;
    uint64_t ticket;
} pending_read;

struct ql_view {
    ql_world *world;
    uint2 size;
    bool is_in_window, is_paused;
    ql_rect area;
    uint2 corner_px;
    uint64_t birth; // Its place among the renderer's views.
    ql_camera camera;
    uint32_t layers, shadow_layers;
    view_settings settings;
    pass_list passes;

    view_past past;
    bool is_metered;
    bool is_numbered;
    uint32_t first_frame; // The number of the one after its cut.
    bool is_live;         // A real-time frame has drawn it.
    gpu_buffer exposure;
    temporal_history temporal;
    resolution_control resolution;
    shadow_history shadows;
    sky_table sky;
    fog_history fog;
    cloud_view_history clouds;
    gi_history bounce;
    path_history paths;
    occlusion_history occlusion[MULTISAMPLES];
    index_list queries;
    gpu_bitmap *picture;
    uint2 picture_size; // Zero until a frame has drawn it.
    graph_image shown;  // The picture, while a frame that draws it is put together.
    uint32_t texture;   // In the library, or NO_INDEX.
    ARRAY(pending_read) reads;
    overlay_state overlay;
    ql_picture *wanted_picture; // Where its stills go, during a capture.
};
