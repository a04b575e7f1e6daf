// Finds a panorama's sun: texels near its brightest spot that far outshine both the sky round them and the whole
// picture.
#include "asset/panorama_sun.h"

#include "base/maths.h"

#define SUN_REACH_RADIANS 0.1 // 5.7 degrees: the disc, and the glare that a lens or haze spreads round it.
#define RING_REACH 1.5        // The surrounding sky is measured from one reach to this many.
#define OVER_RING 4.0         // A broad light, such as a window, is as bright in the ring as at its middle.
#define OVER_MEAN 10.0
#define LEAST_SHARE 0.1 // Of all the light. A weaker sun casts no shadow worth drawing.

enum {
    BLOCK_COLUMNS = 64,
    BLOCK_ROWS = 32,
};

typedef struct texel_place {
    uint32_t x, y;
} texel_place;

// A sum of colours or directions, and of their weights.
typedef struct weighted_sum {
    ql_point total;
    double weight;
} weighted_sum;

typedef struct sun_search {
    float_image *image;
    float3 axis;
    double reach_cosine, ring_cosine;
    uint32_t first_row, end_row;
    double threshold; // Luminance.
    float3 fill;
    weighted_sum ring, rim, light, direction;
} sun_search;

double panorama_texel_sr(uint32_t row, uint32_t width, uint32_t height)
{
    return 2 * M_PI / width * (cos(M_PI * row / height) - cos(M_PI * (row + 1) / height));
}

static float3 *texel_at(const float_image *image, texel_place at)
{
    return (float3 *)image->values + (size_t)at.y * image->width + at.x;
}

static float3 direction_at(const float_image *image, texel_place at)
{
    float polar = GLM_PIf * ((float)at.y + 0.5f) / (float)image->height;
    float azimuth = 2 * GLM_PIf * (((float)at.x + 0.5f) / (float)image->width - 0.5f);
    return (float3){{sinf(polar) * sinf(azimuth), cosf(polar), -sinf(polar) * cosf(azimuth)}};
}

static void add(weighted_sum *sum, float3 value, double weight)
{
    sum->total = point_add_scaled(sum->total, value, weight);
    sum->weight += weight;
}

static float3 scaled_total(const weighted_sum *sum, double scale)
{
    return (float3){{(float)(sum->total.x * scale), (float)(sum->total.y * scale), (float)(sum->total.z * scale)}};
}

static float3 mean(const weighted_sum *sum)
{
    return scaled_total(sum, sum->weight > 0 ? 1 / sum->weight : 0);
}

// The brightest texel of the block that gives most light, so that one hot pixel does not win. Returns all the light.
static double find_brightest(const float_image *image, texel_place *brightest)
{
    double total = 0;
    double most = -1;
    for (uint32_t block = 0; block < BLOCK_ROWS * BLOCK_COLUMNS; block++) {
        uint32_t row = block / BLOCK_COLUMNS;
        uint32_t column = block % BLOCK_COLUMNS;
        double light = 0;
        float peak = -1;
        texel_place peak_at = {0};
        for (uint32_t y = row * image->height / BLOCK_ROWS; y < (row + 1) * image->height / BLOCK_ROWS; y++) {
            double texel_sr = panorama_texel_sr(y, image->width, image->height);
            uint32_t end = (column + 1) * image->width / BLOCK_COLUMNS;
            for (texel_place at = {column * image->width / BLOCK_COLUMNS, y}; at.x < end; at.x++) {
                float brightness = luminance(*texel_at(image, at));
                light += brightness * texel_sr;
                if (brightness > peak) {
                    peak = brightness;
                    peak_at = at;
                }
            }
        }

        total += light;
        if (light > most) {
            most = light;
            *brightest = peak_at;
        }
    }
    return total;
}

static double cosine_to_axis(const sun_search *search, texel_place at)
{
    return glms_vec3_dot(direction_at(search->image, at), search->axis);
}

static bool is_sun(const sun_search *search, texel_place at)
{
    return luminance(*texel_at(search->image, at)) > search->threshold &&
           cosine_to_axis(search, at) >= search->reach_cosine;
}

static void visit_rows(sun_search *search, void (*visit)(sun_search *search, texel_place at, double texel_sr))
{
    const float_image *image = search->image;
    for (uint32_t y = search->first_row; y < search->end_row; y++) {
        double texel_sr = panorama_texel_sr(y, image->width, image->height);
        for (uint32_t x = 0; x < image->width; x++)
            visit(search, (texel_place){x, y}, texel_sr);
    }
}

static void measure_ring(sun_search *search, texel_place at, double texel_sr)
{
    double cosine = cosine_to_axis(search, at);
    if (cosine < search->reach_cosine && cosine >= search->ring_cosine)
        add(&search->ring, *texel_at(search->image, at), texel_sr);
}

static void measure_rim(sun_search *search, texel_place at, double texel_sr)
{
    if (!is_sun(search, at))
        return;

    uint32_t width = search->image->width;
    const texel_place neighbours[] = {{(at.x + 1) % width, at.y},
                                      {(at.x + width - 1) % width, at.y},
                                      {at.x, MAX(at.y, 1) - 1},
                                      {at.x, MIN(at.y + 1, search->image->height - 1)}};
    for (int i = 0; i < 4; i++)
        if (!is_sun(search, neighbours[i]))
            add(&search->rim, *texel_at(search->image, neighbours[i]), texel_sr);
}

static void measure_sun(sun_search *search, texel_place at, double texel_sr)
{
    if (!is_sun(search, at))
        return;

    float3 texel = *texel_at(search->image, at);
    float3 excess = glms_vec3_sub(texel, glms_vec3_minv(texel, search->fill));
    add(&search->light, excess, texel_sr);
    add(&search->direction, direction_at(search->image, at), luminance(excess) * texel_sr);
}

static void erase_sun(sun_search *search, texel_place at, double texel_sr)
{
    (void)texel_sr;
    if (is_sun(search, at))
        *texel_at(search->image, at) = glms_vec3_minv(*texel_at(search->image, at), search->fill);
}

void panorama_take_sun(float_image *image, asset_panorama *panorama)
{
    if (image->width < BLOCK_COLUMNS || image->height < BLOCK_ROWS)
        return; // No texel is small enough to be a sun.

    texel_place brightest = {0};
    double total = find_brightest(image, &brightest);

    double row_radians = M_PI / image->height;
    double reach = MAX(SUN_REACH_RADIANS, 2 * row_radians);
    uint32_t rows = (uint32_t)ceil(RING_REACH * reach / row_radians);
    sun_search search = {.image = image,
                         .axis = direction_at(image, brightest),
                         .reach_cosine = cos(reach),
                         .ring_cosine = cos(RING_REACH * reach),
                         .first_row = MAX(brightest.y, rows) - rows,
                         .end_row = MIN(brightest.y + rows + 1, image->height)};

    visit_rows(&search, measure_ring);
    search.threshold = MAX(OVER_RING * luminance(mean(&search.ring)), OVER_MEAN * total / (4 * M_PI));
    visit_rows(&search, measure_rim);
    search.fill = mean(&search.rim);
    visit_rows(&search, measure_sun);

    float3 sun_lux = scaled_total(&search.light, 1);
    if (luminance(sun_lux) <= LEAST_SHARE * total)
        return;

    visit_rows(&search, erase_sun);
    panorama->sun_lux = sun_lux;
    panorama->toward_sun = glms_vec3_normalize(mean(&search.direction));
}
