#include "features/sky/atmosphere.h"

#include <xxhash.h>

extern const gpu_shader shader_atmosphere;

static const struct {
    const char *name;
    uint3 size;
} kinds[] = {[ATMOSPHERE_TRANSMITTANCE] = {"sky_transmittance", {128, 32, 1}},
             [ATMOSPHERE_SCATTERING] = {"sky_scattering", {64, 16, 1}},
             [ATMOSPHERE_SKY] = {"sky_table", {96, 96, SKY_TABLE_LAYERS}}};

// Returns whether it must be made again.
static bool open_table(graph *frame, uint32_t kind, sky_table *table, uint64_t key, graph_image *image)
{
    bool is_stale;
    *image = graph_history(frame, kinds[kind].name, (gpu_bitmap_desc){GPU_RGBA16F, .size = kinds[kind].size},
                           &table->bitmap, &is_stale);
    is_stale |= table->key != key;
    table->key = key;
    return is_stale;
}

static void fill_tables(graph *frame, graph_pass *pass, uint32_t kind, const atmosphere_frame *world,
                        const sky_target *targets, uint32_t count)
{
    graph_image inputs[ATMOSPHERE_SKY] = {0};
    for (uint32_t i = 0; i < kind; i++)
        inputs[i] = world->tables[i];

    uint3 size = {kinds[kind].size.x, kinds[kind].size.y, count};
    GRAPH_DISPATCH(pass, size, atmosphere_params, .targets = graph_constants(frame, targets, count * sizeof *targets),
                   .size = {size.x, size.y}, .transmittance = graph_sample(pass, inputs[ATMOSPHERE_TRANSMITTANCE]),
                   .scattering = graph_sample(pass, inputs[ATMOSPHERE_SCATTERING]), .air = world->air);
}

atmosphere_frame atmosphere_update(graph *frame, atmosphere_tables *tables, const gpu_atmosphere *air)
{
    const float medium[] = {air->aerosols, air->ground_albedo.r, air->ground_albedo.g, air->ground_albedo.b};
    uint64_t medium_key = XXH3_64bits_withSeed(medium, sizeof medium, graph_failures(frame));
    atmosphere_frame made = {*air, .key = XXH3_64bits_withSeed(air, sizeof *air, medium_key)};
    for (uint32_t kind = 0; kind <= ATMOSPHERE_SKY; kind++) {
        uint64_t key = kind == ATMOSPHERE_SKY ? made.key : medium_key;
        if (open_table(frame, kind, &tables->kept[kind], key, &made.tables[kind])) {
            graph_pass *pass = graph_compute_variant(frame, &shader_atmosphere, kind);
            fill_tables(frame, pass, kind, &made, &(sky_target){graph_write(pass, made.tables[kind]), LOWEST_EYE_KM},
                        1);
        }
    }
    return made;
}

void atmosphere_follow_eyes(graph *frame, const atmosphere_frame *world, sky_eye *eyes, uint32_t count)
{
    const float steps_in_an_octave = 128; // Too fine to see, and a walker's table is seldom made again.
    const double highest_km = 60;
    sky_target *targets = graph_scratch(frame, count, sizeof *targets);
    graph_pass *pass = NULL;
    uint32_t stale_count = 0;
    for (sky_eye *eye = eyes; targets && eye < eyes + count; eye++) {
        float height_km = (float)CLAMP(eye->height_m / 1000, LOWEST_EYE_KM, highest_km);
        float steps = floorf(steps_in_an_octave * log2f(height_km / LOWEST_EYE_KM));
        eye->table = world->tables[ATMOSPHERE_SKY];
        if (steps <= 0 || !eye->table.resource) {
            sky_table_free(eye->kept, graph_device(frame));
        } else if (open_table(frame, ATMOSPHERE_SKY, eye->kept, world->key + (uint64_t)steps, &eye->table)) {
            pass = pass ? pass : graph_compute_variant(frame, &shader_atmosphere, ATMOSPHERE_SKY);
            targets[stale_count++] =
                (sky_target){graph_write(pass, eye->table), LOWEST_EYE_KM * exp2f(steps / steps_in_an_octave)};
        }
    }
    if (stale_count > 0)
        fill_tables(frame, pass, ATMOSPHERE_SKY, world, targets, stale_count);
}

void sky_table_free(sky_table *table, gpu *device)
{
    gpu_bitmap_destroy(device, table->bitmap);
    *table = (sky_table){0};
}
