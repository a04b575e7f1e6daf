#include "features/water/waves.h"

#include "base/array.h"

extern const gpu_shader shader_fourier, shader_wave_mips, shader_photons;

enum {
    SHAPES,
    SLOPES,
    CAUSTICS,
};

static bool upload_modes(graph *frame, sea_state *sea)
{
    gpu *device = graph_device(frame);
    if (sea->modes.size > 0)
        return true;
    if (gpu_buffer_create(device, GPU_MEMORY_DEVICE, sizeof sea->waves.modes, &sea->modes) &&
        gpu_upload(device, &sea->modes, 0, sea->waves.modes, sizeof sea->waves.modes))
        return true;

    gpu_buffer_destroy(device, &sea->modes);
    graph_fail(frame, QL_ERROR_MEMORY, "out of GPU memory for waves");
    return false;
}

static void transform(graph *frame, const sea_state *sea, uint32_t cascades)
{
    const gpu_bitmap_desc desc = {GPU_RGBA16F, .size = {WAVE_TEXELS, WAVE_TEXELS, cascades}};
    graph_image shapes = graph_image_create(frame, "raw_wave_shapes", desc);
    graph_image slopes = graph_image_create(frame, "raw_wave_slopes", desc);
    graph_buffer rows =
        graph_buffer_create(frame, "wave_rows", 2 * sizeof(float4) * cascades * MODE_SIDE * WAVE_TEXELS);

    graph_pass *pass = graph_compute_variant(frame, &shader_fourier, FOURIER_ROWS);
    fourier_params params = {sea->modes.address, graph_write_buffer(pass, rows), .first = sea->waves.facts.first,
                             .time = sea->time};
    graph_dispatch(pass, (uint3){WAVE_TEXELS / 2, MODE_SIDE, cascades}, &params, sizeof params);

    pass = graph_compute_variant(frame, &shader_fourier, FOURIER_COLUMNS);
    graph_read_buffer(pass, rows);
    params.shapes = graph_write(pass, shapes);
    params.slopes = graph_write(pass, slopes);
    graph_dispatch(pass, (uint3){WAVE_TEXELS / 2, WAVE_TEXELS, cascades}, &params, sizeof params);

    pass = graph_compute_variant(frame, &shader_wave_mips, MIPS_OF_WAVES);
    gpu_waves raw = sea->waves.facts;
    raw.shapes = graph_sample(pass, shapes);
    raw.slopes = graph_sample(pass, slopes);
    GRAPH_DISPATCH(pass, desc.size, wave_mips_params, .waves = raw, .shapes = graph_write(pass, sea->images[SHAPES]),
                   .slopes = graph_write(pass, sea->images[SLOPES]), .heading = sea->waves.heading);
}

static void focus_light(graph *frame, const sea_state *sea, gpu_waves waves)
{
    const uint64_t bytes = sizeof(uint32_t) * CAUSTIC_TEXELS * CAUSTIC_TEXELS * CAUSTIC_CASCADES;
    graph_buffer photons = graph_buffer_create(frame, "photons", bytes);
    graph_clear_buffer(frame, photons, bytes);

    graph_pass *pass = graph_compute(frame, &shader_photons);
    graph_sample(pass, sea->images[SLOPES]);
    GRAPH_DISPATCH(pass, ((uint3){PHOTON_SIDE, PHOTON_SIDE, CAUSTIC_CASCADES}), wave_mips_params,
                   .photons = graph_write_buffer(pass, photons), .waves = waves);

    pass = graph_compute_variant(frame, &shader_wave_mips, MIPS_OF_CAUSTICS);
    GRAPH_DISPATCH(pass, graph_size(sea->images[CAUSTICS]), wave_mips_params,
                   .photons = graph_read_buffer(pass, photons), .caustics = graph_write(pass, sea->images[CAUSTICS]));
}

gpu_waves waves_advance(graph *frame, sea_state *sea, double time_s, bool needs_caustics)
{
    gpu_waves waves = sea->waves.facts;
    uint32_t cascades = WAVE_CASCADES - waves.first;
    if (cascades == 0 || !upload_modes(frame, sea))
        return waves;

    if (!sea->images[SHAPES].resource) {
        const gpu_bitmap_desc desc = {GPU_RGBA16F, {WAVE_TEXELS, WAVE_TEXELS, cascades}, .mips = WAVE_MIPS};
        bool is_fresh;
        sea->images[SHAPES] = graph_history(frame, "wave_shapes", desc, &sea->shapes, &is_fresh);
        sea->images[SLOPES] = graph_history(frame, "wave_slopes", desc, &sea->slopes, NULL);
        if (is_fresh || sea->time != wave_time(time_s) || sea->failures != graph_failures(frame)) {
            sea->time = wave_time(time_s);
            sea->failures = graph_failures(frame);
            sea->has_caustics = false;
            transform(frame, sea, cascades);
        }
    }
    waves.shapes = graph_slot(sea->images[SHAPES]);
    waves.slopes = graph_slot(sea->images[SLOPES]);

    if (needs_caustics && !sea->images[CAUSTICS].resource) {
        const gpu_bitmap_desc desc = {
            GPU_RG16F, {CAUSTIC_TEXELS, CAUSTIC_TEXELS, CAUSTIC_CASCADES}, .mips = CAUSTIC_MIPS};
        sea->images[CAUSTICS] = graph_history(frame, "caustics", desc, &sea->caustics, NULL);
        if (!sea->has_caustics)
            focus_light(frame, sea, waves);
        sea->has_caustics = true;
    }
    waves.caustics = needs_caustics ? graph_slot(sea->images[CAUSTICS]) : 0;
    return waves;
}

void waves_bind(graph_pass *pass, const sea_state *sea)
{
    for (size_t i = 0; i < COUNT_OF(sea->images); i++)
        graph_sample(pass, sea->images[i]);
}

void sea_state_free(sea_state *sea, gpu *device)
{
    spectrum_free(&sea->waves);
    gpu_buffer_destroy(device, &sea->modes);
    gpu_bitmap_destroy(device, sea->shapes);
    gpu_bitmap_destroy(device, sea->slopes);
    gpu_bitmap_destroy(device, sea->caustics);
    memory_free(sea);
}
