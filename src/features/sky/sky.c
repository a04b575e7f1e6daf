// Chooses the sky, and remakes its tables when it changes.
#include "features/sky/sky.h"

#include "asset/panorama.h"
#include "features/sky/sky_shared.h"
#include "features/sky/suns.h"

extern const gpu_shader shader_atmosphere, shader_sky_filter;

bool sky_set_panorama(sky_state *state, const char *path, gpu *device, const importer *tools, ql_error *error)
{
    sky_panorama loaded = {0};
    if (path[0]) {
        asset_panorama file;
        if (!panorama_load(path, tools, &file, error))
            return false;

        loaded = (sky_panorama){bitmap_from_texture(device, &file.texture, error), file.texture.width, file.scale,
                                file.toward_sun, file.sun_lux};
        panorama_free(&file);
        if (!loaded.bitmap)
            return false;
    }

    gpu_bitmap_destroy(device, state->panorama.bitmap);
    state->panorama = loaded;
    state->filtered = (gpu_sky){0};
    return true;
}

void sky_free(sky_state *state, gpu *device)
{
    gpu_bitmap *bitmaps[] = {state->panorama.bitmap, state->transmittance, state->scattering,
                             state->table,           state->reflections,   state->ambient};
    for (size_t i = 0; i < COUNT_OF(bitmaps); i++)
        gpu_bitmap_destroy(device, bitmaps[i]);
}

static graph_image atmosphere_table(graph *frame, sky_state *state, float sun_height, bool sun_has_moved)
{
    const struct {
        const char *name;
        gpu_bitmap **kept;
        uint3 size;
    } tables[] = {[ATMOSPHERE_TRANSMITTANCE] = {"sky_transmittance", &state->transmittance, {128, 32, 1}},
                  [ATMOSPHERE_SCATTERING] = {"sky_scattering", &state->scattering, {32, 16, 1}},
                  [ATMOSPHERE_SKY] = {"sky_table", &state->table, {64, 128, 1}}};

    graph_image made[COUNT_OF(tables)] = {0};
    for (uint32_t i = 0; i < COUNT_OF(tables); i++) {
        bool fresh;
        uint3 size = tables[i].size;
        graph_image image =
            graph_history(frame, tables[i].name, (gpu_bitmap_desc){GPU_RGBA16F, .size = size}, tables[i].kept, &fresh);
        if (fresh || state->failures != graph_failures(frame) || (i == ATMOSPHERE_SKY && sun_has_moved)) {
            graph_pass *pass = graph_compute_variant(frame, &shader_atmosphere, i);
            GRAPH_DISPATCH(pass, size, atmosphere_params, .size = {size.x, size.y}, .result = graph_write(pass, image),
                           .transmittance = graph_sample(pass, made[ATMOSPHERE_TRANSMITTANCE]),
                           .scattering = graph_sample(pass, made[ATMOSPHERE_SCATTERING]), .sun_height = sun_height);
        }
        made[i] = image;
    }
    return made[ATMOSPHERE_SKY];
}

static void filter_into(graph *frame, const sky_light *light, graph_image cube, uint32_t mip, float roughness)
{
    uint32_t size = graph_size(cube).x >> mip;
    graph_pass *pass = graph_compute(frame, &shader_sky_filter);
    graph_sample(pass, light->backdrop);
    GRAPH_DISPATCH(pass, ((uint3){size, size, 6}), sky_filter_params, .sky = light->sky,
                   .result = graph_combine(pass, cube) + mip, .size = size, .roughness = roughness);
}

static void make_light(graph *frame, sky_state *state, sky_light *light)
{
    gpu_sky *sky = &light->sky;
    gpu_sky shape = {.kind = sky->kind, .toward_sun = sky->toward_sun, .turn = sky->turn}; // Strength is applied later.
    bool is_stale = state->failures != graph_failures(frame) || shape.kind != state->filtered.kind ||
                    !glms_vec3_eqv(shape.toward_sun, state->filtered.toward_sun) ||
                    !glms_vec2_eqv(shape.turn, state->filtered.turn);
    if (sky->kind == SKY_IS_PHYSICAL) {
        light->backdrop = atmosphere_table(frame, state, sky->toward_sun.y, is_stale);
        sky->backdrop = graph_slot(light->backdrop);
    }

    uint32_t size = sky->kind == SKY_IS_PHYSICAL ? 64 : 256; // A clear sky has no detail.
    gpu_bitmap_desc reflections = {GPU_RGBA16F, {size, size, 6}, SKY_REFLECTION_MIPS, GPU_BITMAP_CUBE};
    gpu_bitmap_desc ambient = {GPU_RGBA16F, {16, 16, 6}, 1, GPU_BITMAP_CUBE};
    light->reflections = graph_history(frame, "sky_reflections", reflections, &state->reflections, NULL);
    light->ambient = graph_history(frame, "sky_ambient", ambient, &state->ambient, NULL);
    sky->reflections = graph_slot(light->reflections);
    sky->ambient = graph_slot(light->ambient);

    if (is_stale) {
        for (uint32_t mip = 0; mip < SKY_REFLECTION_MIPS; mip++)
            filter_into(frame, light, light->reflections, mip, (float)mip / (SKY_REFLECTION_MIPS - 1));
        filter_into(frame, light, light->ambient, 0, -1);
    }
    state->filtered = shape;
    state->failures = graph_failures(frame);
}

static float3 turned(float3 direction, float2 turn)
{
    return (float3){
        {turn.x * direction.x + turn.y * direction.z, direction.y, turn.x * direction.z - turn.y * direction.x}};
}

static void describe_panorama(gpu_sky *sky, const sky_panorama *panorama, float intensity, const scene *world,
                              sun_list *suns)
{
    float3 sun_lux = glms_vec3_scale(panorama->sun_lux, intensity);
    sky->kind = SKY_IS_PANORAMA;
    sky->scale = glms_vec3_broadcast(panorama->scale * intensity);
    sky->toward_sun = turned(panorama->toward_sun, sky->turn);
    sky->sun_lux = sun_lux;
    sky->sun_radius = SUN_RADIUS_RADIANS;
    sky->backdrop = gpu_bitmap_slot(panorama->bitmap);
    sky->backdrop_texels_per_radian = (float)panorama->width / (2 * GLM_PIf);
    if (world->suns.count == 0)
        suns_add(suns, sky->toward_sun, sun_lux, SUN_RADIUS_RADIANS, true);
}

static void describe_physical(gpu_sky *sky, const sky_settings *settings, const scene *world, sun_list *suns)
{
    // Mid-morning, from the front and the left, where it models what the default camera sees.
    const float3 default_toward_sun = {{-0.4f, 0.68f, 0.6145f}};
    const float3 default_sun_lux = {{108000, 99000, 87000}};
    const float moonlight_lux = 0.25f;

    sky->kind = SKY_IS_PHYSICAL;
    sky->toward_sun = turned(default_toward_sun, sky->turn);
    if (world->suns.count == 0 && world->lamp_count > 0 && settings->mode == SKY_AUTO) {
        sky->scale = glms_vec3_broadcast(moonlight_lux * settings->intensity);
        return;
    }

    if (world->suns.count == 0)
        suns_add(suns, sky->toward_sun, glms_vec3_scale(default_sun_lux, settings->intensity), SUN_RADIUS_RADIANS,
                 true);
    const gpu_sun *brightest = suns_brightest(suns);
    if (brightest) {
        sky->toward_sun = brightest->toward;
        sky->scale = glms_vec3_broadcast(luminance(brightest->lux) * (world->suns.count > 0 ? settings->intensity : 1));
        sky->sun_lux = brightest->lux;
        sky->sun_radius = atanf(brightest->spread);
    }
}

sky_light sky_update(graph *frame, sky_state *state, const sky_settings *settings, const scene *world, sun_list *suns)
{
    suns_list(world, suns);
    float angle = glm_rad(settings->rotation_degrees);
    sky_light light = {.sky.turn = {{cosf(angle), sinf(angle)}}};

    if (settings->mode == SKY_PANORAMA && !state->panorama.bitmap)
        graph_fail(frame, QL_ERROR_ARGUMENT, "sky.mode is panorama, but no file is set: set sky.panorama too");

    if (settings->mode == SKY_COLOR) {
        light.sky.scale = glms_vec3_scale(settings->color, settings->intensity);
        return light;
    }

    if (settings->mode != SKY_PHYSICAL && state->panorama.bitmap)
        describe_panorama(&light.sky, &state->panorama, settings->intensity, world, suns);
    else
        describe_physical(&light.sky, settings, world, suns);
    make_light(frame, state, &light);
    return light;
}
