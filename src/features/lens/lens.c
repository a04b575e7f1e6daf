// The passes of the lens's blurs.
#include "features/lens/lens.h"

#include "features/lens/lens_shared.h"

extern const gpu_shader shader_autofocus, shader_defocus_halve, shader_defocus_gather, shader_defocus_blend,
    shader_spread_tiles, shader_motion_tiles, shader_motion_gather, shader_radial;

enum {
    RADIAL_PASSES = 3
};

// No blur's radius is more than this share of the picture's height, or than these.
static const float most_radius_share = 0.04f;
static const float least_limit_px = 32;
static const float greatest_limit_px = 256;

float lens_fov_degrees(const lens_settings *settings, float camera_fov_degrees)
{
    if (settings->focal_length_mm > 0)
        return glm_deg(2 * atanf(LENS_SENSOR_HEIGHT_M * 500 / MAX(settings->focal_length_mm, 0.1f)));
    return or_default(camera_fov_degrees, 60);
}

float lens_ev100(const lens_settings *settings)
{
    return log2f(settings->f_number * settings->f_number / settings->shutter_s * 100 / settings->iso);
}

static float most_radius_px(graph_image color)
{
    return CLAMP(most_radius_share * (float)graph_size(color).y, least_limit_px, greatest_limit_px);
}

static lens_picture bind_picture(graph_pass *pass, const lens_job *job, graph_image color)
{
    uint3 size = graph_size(color);
    return (lens_picture){job->views.views,
                          {size.x, size.y},
                          graph_sample(pass, color),
                          graph_sample(pass, job->surfaces.depth),
                          (float)job->views.size.y / (float)size.y,
                          most_radius_px(color)};
}

// The size in tiles, times `texels` for each.
static uint3 tiled_size(graph_image color, uint32_t texels)
{
    uint3 size = graph_size(color);
    return (uint3){divide_up(size.x, LENS_TILE_PX) * texels, divide_up(size.y, LENS_TILE_PX) * texels, size.z};
}

static graph_image create_tiles(graph *frame, graph_image color)
{
    return graph_image_create(frame, "blur_tiles", (gpu_bitmap_desc){GPU_RG16F, .size = tiled_size(color, 1)});
}

static graph_image spread_tiles(graph *frame, graph_image tiles, graph_image color, bool is_round)
{
    uint3 size = graph_size(tiles);
    graph_image spread = create_tiles(frame, color);
    graph_pass *pass = graph_compute(frame, &shader_spread_tiles);
    GRAPH_DISPATCH(pass, size, spread_params, .size = {size.x, size.y},
                   .reach_tiles = (int)ceilf(most_radius_px(color) / LENS_TILE_PX), .is_round = is_round,
                   .tiles = graph_sample(pass, tiles), .result = graph_write(pass, spread));
    return spread;
}

// Binds what confusion.glsl reads.
static defocus_params bind_confusion(graph *frame, graph_pass *pass, const lens_job *job, graph_image color)
{
    uint32_t count = job->views.size.z;
    lens_view *lenses;
    gpu_address address = graph_constants_mapped(frame, count * sizeof *lenses, (void **)&lenses);
    for (uint32_t i = 0; lenses && job->focus_m && i < count; i++)
        lenses[i] = (lens_view){job->focus_m[i], job->nearness ? graph_sample(pass, job->nearness[i]) : 0};

    graph_read_buffer(pass, job->exposures);
    return (defocus_params){bind_picture(pass, job, color), address, .has_nearness = job->nearness != NULL,
                            .f_number = job->settings->f_number};
}

void lens_focus(graph *frame, const lens_job *job, graph_image color)
{
    bool is_automatic = false;
    for (uint32_t i = 0; job->focus_m && i < job->views.size.z; i++)
        is_automatic |= job->focus_m[i] == 0;

    // All of a still's samples take the focus of its first.
    if (!is_automatic || !job->settings->depth_of_field || (job->is_still && job->sample > 0))
        return;

    graph_pass *pass = graph_compute(frame, &shader_autofocus);
    defocus_params params = bind_confusion(frame, pass, job, color);
    params.autofocus_s = job->is_still ? 0 : job->settings->autofocus_s;
    graph_write_buffer(pass, job->exposures);
    graph_dispatch(pass, (uint3){1, 1, job->views.size.z}, &params, sizeof params);
}

static graph_image defocus(graph *frame, const lens_job *job, graph_image color)
{
    const lens_settings *settings = job->settings;
    bool is_gaussian = settings->defocus == DEPTH_OF_FIELD_GAUSSIAN;
    gpu_bitmap_desc half = {graph_describe(color).format, .size = tiled_size(color, LENS_TILE_PX / 2)};
    graph_image blurred = graph_image_create(frame, "defocused", half);
    half.mips = DEFOCUS_MIPS;
    graph_image halved = graph_image_create(frame, "confusion", half);
    graph_image tiles = create_tiles(frame, color);

    graph_pass *pass = graph_compute(frame, &shader_defocus_halve);
    defocus_params params = bind_confusion(frame, pass, job, color);
    params.halved = graph_write(pass, halved);
    params.tiles = graph_write(pass, tiles);
    graph_dispatch(pass, half.size, &params, sizeof params);
    tiles = spread_tiles(frame, tiles, color, true);

    uint32_t blades = settings->blades >= 3 ? settings->blades : 0;
    pass = graph_compute_variant(frame, &shader_defocus_gather, is_gaussian ? DEFOCUS_GAUSSIAN : blades);
    params.reach_texels = (job->is_still ? 12.0f : 6.0f) / (is_gaussian ? 2.0f : 1.0f);
    params.halved = graph_sample(pass, halved);
    params.tiles = graph_sample(pass, tiles);
    params.blurred = graph_write(pass, blurred);
    graph_dispatch(pass, half.size, &params, sizeof params);

    graph_image result = graph_image_like(frame, "depth_of_field", color);
    pass = graph_compute(frame, &shader_defocus_blend);
    params = bind_confusion(frame, pass, job, color);
    params.halved = graph_sample(pass, halved);
    params.blurred = graph_sample(pass, blurred);
    params.result = graph_write(pass, result);
    graph_dispatch(pass, graph_size(color), &params, sizeof params);
    return result;
}

static graph_image blur_motion(graph *frame, const lens_job *job, graph_image color)
{
    graph_image tiles = create_tiles(frame, color);
    graph_image streaks =
        graph_image_create(frame, "streaks", (gpu_bitmap_desc){GPU_RG16F, .size = tiled_size(color, LENS_TILE_PX)});

    graph_pass *pass = graph_compute(frame, &shader_motion_tiles);
    motion_params params = {bind_picture(pass, job, color),
                            job->settings->shutter_s,
                            golden_turns(job->sample),
                            .most_pairs = job->is_still ? 16 : 6,
                            .velocity = graph_sample(pass, job->surfaces.velocity),
                            .streaks = graph_write(pass, streaks),
                            .tiles = graph_write(pass, tiles)};
    graph_dispatch(pass, tiled_size(color, LENS_TILE_PX / 2), &params, sizeof params);
    tiles = spread_tiles(frame, tiles, color, false);

    graph_image result = graph_image_like(frame, "motion_blur", color);
    pass = graph_compute(frame, &shader_motion_gather);
    params.picture = bind_picture(pass, job, color);
    params.velocity = graph_sample(pass, job->surfaces.velocity);
    params.streaks = graph_sample(pass, streaks);
    params.tiles = graph_sample(pass, tiles);
    params.result = graph_write(pass, result);
    graph_dispatch(pass, graph_size(color), &params, sizeof params);
    return result;
}

// The finest pass comes first, so that the others smooth its noise.
static graph_image blur_radially(graph *frame, const lens_settings *settings, graph_image color)
{
    uint3 size = graph_size(color);
    for (int i = 0; i < RADIAL_PASSES; i++) {
        graph_image result = graph_image_like(frame, "radial_blur", color);
        graph_pass *pass = graph_compute(frame, &shader_radial);
        GRAPH_DISPATCH(pass, size, radial_params, .size = {size.x, size.y},
                       .centre_uv = {{settings->radial_x, settings->radial_y}},
                       .step = powf(1 - settings->radial_blur, powf(RADIAL_TAPS, (float)(i - RADIAL_PASSES))),
                       .jitter = i == 0 ? 1 : 0, .color = graph_sample(pass, color),
                       .result = graph_write(pass, result));
        color = result;
    }
    return color;
}

graph_image lens_blur(graph *frame, const lens_job *job, graph_image color)
{
    if (job->settings->depth_of_field)
        color = defocus(frame, job, color);
    if (job->settings->motion_blur)
        color = blur_motion(frame, job, color);
    if (job->settings->radial_blur > 0)
        color = blur_radially(frame, job->settings, color);
    return color;
}
