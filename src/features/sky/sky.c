// Chooses the sky, and remakes its tables when it changes.
#include "features/sky/sky.h"

#include "asset/panorama.h"
#include "features/sky/almanac.h"
#include "features/sky/suns.h"
#include "scene/land/terrain.h"

bool sky_set_panorama(sky_state *state, const char *path, gpu *device, const importer *tools, ql_error *error)
{
    sky_panorama loaded = {0};
    if (path[0]) {
        asset_panorama file;
        if (!panorama_load(path, tools, &file, error))
            return false;

        loaded = (sky_panorama){bitmap_from_texture(device, &file.texture, error),
                                file.texture.width,
                                file.scale,
                                file.mean_texel,
                                file.toward_sun,
                                file.sun_lux,
                                file.is_painted};
        panorama_free(&file);
        if (!loaded.bitmap)
            return false;
    }

    gpu_bitmap_destroy(device, state->panorama.bitmap);
    state->panorama = loaded;
    state->faces = (refresh){0};
    return true;
}

void sky_free(sky_state *state, library *assets)
{
    for (uint32_t i = 0; i < state->layers.slots.count; i++)
        if (pool_is_live(&state->layers, i))
            library_release_texture(assets, ((const sky_layer *)pool_at(&state->layers, i))->texture);
    pool_free(&state->layers);

    gpu *device = assets->device;
    gpu_bitmap *bitmaps[] = {state->panorama.bitmap, state->reflections, state->ambient};
    for (size_t i = 0; i < COUNT_OF(bitmaps); i++)
        gpu_bitmap_destroy(device, bitmaps[i]);
    for (size_t i = 0; i < COUNT_OF(state->atmosphere.kept); i++)
        sky_table_free(&state->atmosphere.kept[i], device);
}

static float3 turned(float3 direction, float2 turn)
{
    return (float3){
        {turn.x * direction.x + turn.y * direction.z, direction.y, turn.x * direction.z - turn.y * direction.x}};
}

static void describe_panorama(gpu_sky *sky, const sky_panorama *panorama, float intensity, const scene *world,
                              sun_list *suns)
{
    // A painting has no units. Under a sun, its white is about as bright as a white wall in that sun.
    const float white_per_lux = 0.2f;
    if (panorama->is_painted && suns->count > 0)
        intensity *= white_per_lux * luminance(suns_brightest(suns)->lux);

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

// The sky that goes with a light whose strength is given where it arrives.
static void follow_light(gpu_sky *sky, gpu_atmosphere *air, float3 toward, float lux)
{
    const float sunset_transmittance = 0.05f;
    float passed = toward.y > 0 ? luminance(almanac_transmittance(LOWEST_EYE_KM, toward.y, air->aerosols)) : 0;
    sky->toward_sun = toward;
    sky->scale = glms_vec3_broadcast(lux);
    air->sources[0] = (sky_source){toward, glms_vec3_broadcast(1 / MAX(passed, sunset_transmittance))};
}

static void describe_fixed(gpu_sky *sky, gpu_atmosphere *air, const sky_settings *settings, const scene *world,
                           sun_list *suns)
{
    // Mid-morning, from the front and the left, where it models what the default camera sees.
    const float3 toward_sun = turned((float3){{-0.4f, 0.68f, 0.6145f}}, sky->turn);
    const float3 sun_lux = {{108000, 99000, 87000}};
    const float moonlight_lux = 0.25f;

    bool is_night = world->suns.count == 0 && world->lamp_count > 0 && settings->mode == SKY_AUTO;
    if (world->suns.count == 0 && !is_night)
        suns_add(suns, toward_sun, glms_vec3_scale(sun_lux, settings->intensity), SUN_RADIUS_RADIANS, true);

    const gpu_sun *brightest = suns_brightest(suns);
    if (!brightest) {
        follow_light(sky, air, toward_sun, is_night ? moonlight_lux * settings->intensity : 0);
        return;
    }
    follow_light(sky, air, brightest->toward,
                 luminance(brightest->lux) * (world->suns.count > 0 ? settings->intensity : 1));
    sky->sun_lux = brightest->lux;
    sky->sun_radius = atanf(brightest->spread);
}

// The clock ticks in steps too small to see, between which shadow maps and tables are kept.
static almanac_page read_clock(const sky_settings *settings, double time_s, float2 turn)
{
    const double ticks_in_a_day = 24 * 900;
    double days = settings->hour / 24.0 + (settings->day_length_s > 0 ? time_s / settings->day_length_s : 0);
    almanac_page page =
        almanac_read((almanac_moment){floorf(settings->day) + round(days * ticks_in_a_day) / ticks_in_a_day,
                                      glm_rad(settings->latitude_degrees), settings->moon_phase});
    float3 *directions[] = {&page.toward_sun, &page.toward_moon, page.star_axes, page.star_axes + 1,
                            page.star_axes + 2};
    for (size_t i = 0; i < COUNT_OF(directions); i++)
        *directions[i] = turned(*directions[i], turn);
    return page;
}

// Roughly how a sky dims once its light has set: by a factor of e for each degree.
static float sky_strength(sky_source source)
{
    return luminance(source.lux) * expf(MIN(glm_deg(source.toward.y), 0));
}

static float3 arriving_lux(sky_source source, float aerosols)
{
    return glms_vec3_mul(source.lux, almanac_transmittance(LOWEST_EYE_KM, MAX(source.toward.y, 0), aerosols));
}

static void describe_clock(gpu_sky *sky, gpu_atmosphere *air, const sky_settings *settings, const almanac_page *page,
                           sun_list *suns)
{
    const float sun_lux = 128000;
    const float3 moon_tint = {{0.9f, 1, 1.2f}}; // Moonlight is yellower than sunlight, but is remembered as blue.
    const float3 glow = {{1.5e-4f, 2.4e-4f, 4.4e-4f}};
    const float faintest_share = 1e-4f;

    const sky_source sun = {page->toward_sun, glms_vec3_broadcast(sun_lux)};
    const sky_source moon = {page->toward_moon, glms_vec3_scale(moon_tint, page->moon_lux)};
    float unit = sky_strength(sun) + sky_strength(moon) + 30 * glow.g;
    bool is_day = sky_strength(sun) > sky_strength(moon);
    air->sources[0] = is_day ? sun : moon;
    air->sources[1] = is_day ? moon : sun;
    for (sky_source *source = air->sources; source < air->sources + 2; source++)
        source->lux = glms_vec3_scale(source->lux, sky_strength(*source) > faintest_share * unit ? 1 / unit : 0);
    air->glow = glms_vec3_divs(glow, unit);
    sky->toward_sun = air->sources[0].toward;
    sky->scale = glms_vec3_broadcast(unit * settings->intensity);

    // Only one of the two lights the world, so that only one needs shadow maps.
    bool is_sun_up = sun.toward.y > -SUN_RADIUS_RADIANS;
    sky_source shining = is_sun_up ? sun : moon;
    float3 lux = glms_vec3_scale(arriving_lux(shining, air->aerosols), settings->intensity);
    float risen = glm_smoothstep(-SUN_RADIUS_RADIANS, 3 * SUN_RADIUS_RADIANS, shining.toward.y);
    bool is_noticed = luminance(shining.lux) > faintest_share * unit;
    suns_replace_brightest(suns, shining.toward, glms_vec3_scale(lux, is_noticed ? risen : 0));
    sky->sun_lux = is_sun_up ? lux : GLMS_VEC3_ZERO;
    sky->sun_radius = SUN_RADIUS_RADIANS;
}

// The real moon is a million times as bright as the night round it, and would be a white blot. It is drawn no brighter
// than shows its face.
static gpu_night_sky describe_night(const sky_settings *settings, const almanac_page *page, float sky_lux)
{
    const float full_moon_radiance = 4500;
    const float starry_lux = 3000; // Under a brighter sky, no star shows.
    float thinness = glm_pow2((1 + glms_vec3_dot(page->toward_moon, page->toward_sun)) / 2); // A crescent has no face.
    float radiance =
        MIN(full_moon_radiance * settings->intensity, (1.1f + 8 * thinness) * sky_lux / (1 + logf(1 + sky_lux)));
    gpu_night_sky night = {.toward_moon = page->toward_moon,
                           .toward_sun = page->toward_sun,
                           .moon_radiance = glms_vec3_scale((float3){{1, 0.98f, 0.95f}}, radiance),
                           .moon_radius = page->toward_moon.y > -0.2f ? SUN_RADIUS_RADIANS * settings->moon_size : 0,
                           .stars =
                               sky_lux < starry_lux * settings->intensity ? settings->stars * settings->intensity : 0};
    for (size_t i = 0; i < COUNT_OF(night.star_axes); i++)
        night.star_axes[i] = page->star_axes[i];
    return night;
}

static float3 ground_albedo(const sky_settings *settings, const scene *world)
{
    if (glms_vec3_max(settings->ground_color) > 0)
        return glms_vec3_minv(settings->ground_color, GLMS_VEC3_ONE);
    return terrains_width_m(world) > 0 ? (float3){{0.11f, 0.13f, 0.09f}} : (float3){{0.25f, 0.26f, 0.27f}};
}

static void make_physical(graph *frame, sky_state *state, const sky_settings *settings, const scene *world,
                          sun_list *suns, sky_frame *made)
{
    gpu_sky *sky = &made->light.sky;
    gpu_atmosphere air = {.ground_albedo = ground_albedo(settings, world), .aerosols = settings->haze};
    sky->kind = SKY_IS_PHYSICAL;
    made->has_clock = settings->hour >= 0;
    if (made->has_clock) {
        almanac_page page = read_clock(settings, world->time_s, sky->turn);
        describe_clock(sky, &air, settings, &page, suns);
        made->lasting_s = settings->day_length_s * SUN_RADIUS_RADIANS / (2 * GLM_PIf);
        made->night = describe_night(settings, &page, sky->scale.g);
    } else {
        describe_fixed(sky, &air, settings, world, suns);
    }

    made->atmosphere = atmosphere_update(frame, &state->atmosphere, &air);
    made->light.backdrop = made->atmosphere.tables[ATMOSPHERE_SKY];
    sky->backdrop = graph_slot(made->light.backdrop);
}

// In units of the sky's scale.
static float3 high_cloud_white(const sky_frame *made)
{
    const float height_m = 8000;
    const float sunlit_share = 0.13f;
    const float3 skylight = {{0.0004f, 0.0006f, 0.001f}};
    float3 lux = glms_vec3_divs(sky_lux_at(made, height_m), MAX(made->light.sky.scale.g, FLT_MIN));
    float elevation_share = CLAMP(0.25f + 2 * made->light.sky.toward_sun.y, 0.15f, 1); // A low sun only grazes a sheet.
    return glms_vec3_muladds(lux, sunlit_share * elevation_share, skylight);
}

sky_frame sky_update(graph *frame, sky_state *state, const sky_settings *settings, const scene *world, sun_list *suns)
{
    suns_list(world, suns);
    float angle = glm_rad(settings->rotation_degrees);
    sky_frame made = {.light.sky.turn = {{cosf(angle), sinf(angle)}}};

    if (settings->mode == SKY_PANORAMA && !state->panorama.bitmap)
        graph_fail(frame, QL_ERROR_ARGUMENT, "sky.mode is panorama, but no file is set: set sky.panorama too");

    made.layers = sky_layers_upload(frame, &state->layers, world->assets, world->time_s, angle, &made.layers_key);
    made.layers.white = GLMS_VEC3_ONE;
    if (settings->mode == SKY_COLOR) {
        made.layers.white = glms_vec3_div(glms_vec3_broadcast(2 * luminance(settings->color)),
                                          glms_vec3_maxv(settings->color, glms_vec3_broadcast(1e-9f)));
        made.light.sky.scale = glms_vec3_scale(settings->color, settings->intensity);
    } else if (settings->mode != SKY_PHYSICAL && state->panorama.bitmap) {
        describe_panorama(&made.light.sky, &state->panorama, settings->intensity, world, suns);
        made.is_painted = state->panorama.is_painted;
        made.layers.white = glms_vec3_broadcast(made.is_painted ? 1 / state->panorama.scale : 3);
    } else {
        make_physical(frame, state, settings, world, suns, &made);
        if (made.layers.count > 0)
            made.layers.white = high_cloud_white(&made);
    }

    const float gradual_cosine = 0.99995f; // About half a degree.
    const double gradual_s = 1;
    made.is_sudden = glms_vec3_dot(made.light.sky.toward_sun, state->last_toward_sun) < gradual_cosine ||
                     fabs(world->time_s - state->last_time_s) > gradual_s;
    state->last_toward_sun = made.light.sky.toward_sun;
    state->last_time_s = world->time_s;
    return made;
}

float3 sky_lux_at(const sky_frame *made, float height_m)
{
    const gpu_atmosphere *air = &made->atmosphere.air;
    float height_km = CLAMP(height_m / 1000, LOWEST_EYE_KM, TOP_KM - GROUND_KM - 1);
    float rise = air->sources[0].toward.y;
    float horizon = -sqrtf(2 * height_km / GROUND_KM);
    float risen = glm_smoothstep(horizon - SUN_RADIUS_RADIANS, horizon + 3 * SUN_RADIUS_RADIANS, rise);
    float3 lux =
        glms_vec3_mul(air->sources[0].lux, almanac_transmittance(height_km, MAX(rise, horizon), air->aerosols));
    return glms_vec3_scale(lux, risen * made->light.sky.scale.g);
}
