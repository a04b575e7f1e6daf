#include "showcase/homestead/night_sky.h"

#include "showcase/kit/noise.h"
#include "showcase/kit/paint.h"
#include "showcase/places.h"

// A band's picture spans this many degrees.
#define BAND_WIDTH 90.0f
#define BAND_HEIGHT 30.0f

// From a little right of the shot's bearing. It is higher than the painted moon, so that it reaches the yard.
const ql_light_desc night_sky_moonlight = {
    QL_LIGHT_SUN, .direction = {0.86f, -0.45f, 0.12f}, {0.5f, 0.7f, 1}, 5, .source_radius_degrees = 2};

// Indigo over malachite, in washes that the brush has streaked, with stars.
static paint_texel paint_wash(float u, float v)
{
    float strokes = noise_at(u, v + 0.04f * sinf(2 * TAU * u), (noise_layers){5, 14, 4, 450});
    float low = v + 0.3f * (strokes - 0.5f);
    vec3s color = blend(xyz(0.012f, 0.025f, 0.11f), xyz(0.025f, 0.1f, 0.27f), ramp(0.3f, 0.8f, low));
    color = blend(color, xyz(0.13f, 0.36f, 0.46f), ramp(0.68f, 1.08f, low));

    noise_cell star = noise_cell_at(u, v, (noise_layers){54, 18, 1, 451});
    float shine = ramp(0.075f, 0.02f, star.nearest) * ramp(0.55f, 1, star.chance) * ramp(0.9f, 0.65f, v);
    return (paint_texel){.color = blend(color, xyz(1, 0.95f, 0.8f), shine), .clearness = ramp(0.25f, 0, v)};
}

// `out` runs from 0 in a shape's middle to 1 on its edge, and `line` is the ink within it.
static paint_texel cloud_ink(float out, float line, float upper)
{
    vec3s color =
        blend(xyz(0.04f, 0.11f, 0.27f), xyz(0.24f, 0.42f, 0.58f), ramp(0.1f, 1, out) * (0.35f + 0.65f * upper));
    return (paint_texel){.color = blend(color, xyz(0.85f, 0.72f, 0.42f),
                                        fmaxf(line, ramp(0.84f, 0.92f, out)) * (0.45f + 0.55f * upper))};
}

// A ruyi cloud: lobes that each hold a scroll, and a tail that waves away. `at` is in radii of the largest, with y up.
static bool paint_cloud(vec2s at, paint_texel *texel)
{
    // The middle and radius of each, from the nearest.
    static const vec3s lobes[] = {{{-0.55f, -0.3f, 0.72f}}, {{0.85f, -0.25f, 0.62f}}, {{-1.6f, -0.15f, 0.55f}},
                                  {{0.15f, 0.5f, 1}},       {{-1.05f, 0.5f, 0.62f}},  {{1.6f, 0.1f, 0.52f}}};
    for (int i = 0; i < LENGTH_OF(lobes); i++) {
        vec2s off = xy((at.x - lobes[i].x) / lobes[i].z, 1.25f * (at.y - lobes[i].y) / lobes[i].z);
        float out = glms_vec2_norm(off);
        if (out < 1) {
            float scroll = cosf(1.7f * TAU * out + (i % 2 ? 1.0f : -1.0f) * atan2f(off.y, off.x) + (float)i);
            *texel = cloud_ink(out, 0.8f * ramp(0.6f, 0.9f, scroll), ramp(-1, 0.6f, off.y));
            return true;
        }
    }

    for (int tail = 0; tail < 2; tail++) {
        float along = at.x / (tail ? -4.2f : 6.5f);
        float rise = (at.y + 0.25f - 0.32f * sinf(7.5f * along) * along) / (0.5f * (1 - along));
        if (along >= 0 && along < 1 && fabsf(rise) < 1) {
            *texel = cloud_ink(0.25f + 0.75f * fabsf(rise), 0, ramp(-1, 0.6f, rise));
            return true;
        }
    }
    return false;
}

static paint_texel paint_clouds(float u, float v)
{
    // The bearing, elevation and size of each, in degrees. A size below 0 mirrors it.
    static const vec3s clouds[] = {{{-9, 11.8f, -1.5f}}, {{10.5f, 10.3f, 0.8f}}, {{-20, 13, 1.1f}},
                                   {{21, 13.5f, -1}},    {{-1, 14.3f, 0.8f}},    {{-32, 8, 1.5f}},
                                   {{32, 19, 1.7f}},     {{-12, 22, 1.9f}},      {{35, 7, -1.2f}}};
    paint_texel texel = {.color = xyz(0.3f, 0.35f, 0.4f), .clearness = 1};
    for (int i = 0; i < LENGTH_OF(clouds); i++) {
        vec2s at = xy((BAND_WIDTH * (u - 0.5f) - clouds[i].x) / clouds[i].z,
                      (BAND_HEIGHT * (1 - v) - clouds[i].y) / fabsf(clouds[i].z));
        if (paint_cloud(at, &texel))
            break;
    }
    return texel;
}

// Its disc is a third as wide as its halo.
static paint_texel paint_moon(float u, float v)
{
    float out = 6 * hypotf(u - 0.5f, v - 0.5f);
    float seas = ramp(0.48f, 0.62f, noise_at(u, v, (noise_layers){10, 10, 3, 452}));
    float disc = ramp(1.02f, 0.98f, out);
    vec3s face = blend(xyz(1, 0.9f, 0.62f), xyz(0.52f, 0.48f, 0.4f), seas);
    return (paint_texel){.color = blend(xyz(0.25f, 0.45f, 0.8f), face, disc),
                         .clearness = 1 - fmaxf(disc, 0.25f * powf(ramp(3, 0.6f, out), 3))};
}

static ql_texture painting(demo_stage *stage, paint_texel (*paint)(float u, float v), uint32_t width, uint32_t height)
{
    return paint_picture(stage, &(paint_desc){paint, width, .height = height});
}

night_sky night_sky_paint(demo_stage *stage)
{
    ql_sky_layer_desc band = {.tint = {5, 5, 5, 1},
                              .bearing_degrees = HOMESTEAD_BEARING,
                              BAND_HEIGHT / 2 - 1,
                              BAND_HEIGHT,
                              (uint32_t)(360 / BAND_WIDTH)};
    night_sky sky = {.paintings = {band, band, band}};
    sky.paintings[0].texture = painting(stage, paint_wash, 1152, 384);
    sky.paintings[1] = (ql_sky_layer_desc){painting(stage, paint_moon, 256, 256),
                                           QL_SKY_SPRITE,
                                           {11, 9.5f, 7, 1},
                                           .bearing_degrees = HOMESTEAD_BEARING + 12.5f,
                                           10.2f,
                                           17,
                                           .order = 1};
    sky.paintings[2].texture = painting(stage, paint_clouds, 1536, 512);
    sky.paintings[2].scroll_per_s.x = 0.0004f;
    sky.paintings[2].order = 2;
    return sky;
}

void night_sky_show(night_sky *sky, ql_world *world, bool is_shown)
{
    for (int i = 0; i < NIGHT_LAYERS; i++) {
        if (sky->layers[i].id)
            ql_sky_layer_destroy(world, sky->layers[i]);
        sky->layers[i] = is_shown ? ql_sky_layer_create(world, &sky->paintings[i]) : (ql_sky_layer){0};
    }
}
