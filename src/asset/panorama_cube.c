#include "asset/panorama_cube.h"

#include "base/maths.h"
#include "base/memory.h"

typedef struct cube_source {
    const float3 *corners[PANORAMA_FACES];
    size_t row_texels;
    uint32_t side;
    bool is_last_upside_down;
    float_image result;
} cube_source;

// Returns the face, and the place in it from -1 to 1.
static uint32_t find_face(float3 way, float2 *place)
{
    float3 sizes = glms_vec3_abs(way);
    uint32_t axis = sizes.x >= MAX(sizes.y, sizes.z) ? 0 : 1 + (sizes.z > sizes.y);
    float side = copysignf(1, way.raw[axis]);
    const float2 places[] = {{{-side * way.z, -way.y}}, {{way.x, side * way.z}}, {{side * way.x, -way.y}}};
    *place = glms_vec2_divs(places[axis], sizes.raw[axis]);
    return 2 * axis + (side < 0);
}

// Catmull and Rom's spline, so that the picture stays sharp.
static float4 spline_weights(float t)
{
    return (float4){{t * (-0.5f + t * (1 - 0.5f * t)), 1 + t * t * (1.5f * t - 2.5f), t * (0.5f + t * (2 - 1.5f * t)),
                     t * t * (0.5f * t - 0.5f)}};
}

// It is held within the four nearest texels, or a sun would ring.
static float3 sample_cube(const cube_source *cube, float3 way)
{
    float2 place;
    uint32_t face = find_face(way, &place);
    float half_side = (float)cube->side / 2;
    place = glms_vec2_scale(place, face + 1 == PANORAMA_FACES && cube->is_last_upside_down ? -half_side : half_side);
    place = glms_vec2_adds(place, half_side - 0.5f);
    float4 across = spline_weights(place.x - floorf(place.x));
    float4 down = spline_weights(place.y - floorf(place.y));

    float3 sum = GLMS_VEC3_ZERO;
    float3 least = glms_vec3_broadcast(FLT_MAX);
    float3 greatest = GLMS_VEC3_ZERO;
    for (int y = 0; y < 4; y++) {
        size_t row = (size_t)CLAMP((int)floorf(place.y) + y - 1, 0, (int)cube->side - 1);
        for (int x = 0; x < 4; x++) {
            size_t column = (size_t)CLAMP((int)floorf(place.x) + x - 1, 0, (int)cube->side - 1);
            float3 texel = cube->corners[face][row * cube->row_texels + column];
            sum = glms_vec3_muladds(texel, across.raw[x] * down.raw[y], sum);
            if (x % 3 != 0 && y % 3 != 0) {
                least = glms_vec3_minv(least, texel);
                greatest = glms_vec3_maxv(greatest, texel);
            }
        }
    }
    return glms_vec3_minv(glms_vec3_maxv(sum, least), greatest);
}

static void unwrap_row(void *context, uint32_t y)
{
    const cube_source *cube = context;
    float polar = GLM_PIf * ((float)y + 0.5f) / (float)cube->result.height;
    float3 *row = (float3 *)cube->result.values + (size_t)y * cube->result.width;
    for (uint32_t x = 0; x < cube->result.width; x++) {
        float bearing = 2 * GLM_PIf * (((float)x + 0.5f) / (float)cube->result.width - 0.5f);
        row[x] = sample_cube(cube, (float3){{sinf(polar) * sinf(bearing), cosf(polar), sinf(polar) * cosf(bearing)}});
    }
}

static bool unwrap(cube_source *cube, float_image *image, jobs *pool, ql_error *error)
{
    const uint32_t widest = 16384;
    uint32_t width = MIN(4 * cube->side, widest);
    cube->result = (float_image){width, width / 2, memory_zeroed((size_t)width * (width / 2), sizeof(float3))};
    if (!cube->result.values)
        return fail_memory(error);

    jobs_for(pool, cube->result.height, unwrap_row, cube);
    memory_free(image->values);
    *image = cube->result;
    return true;
}

// A cross's top left corner is blank, which tells it from a panorama of the same shape.
static bool has_blank_corner(const float_image *image, uint32_t side)
{
    const float noise = 0.02f; // Of a JPEG.
    const float3 *texels = (const float3 *)image->values;
    bool is_blank = true;
    for (size_t y = 0; y < side - side / 4; y++)
        for (size_t x = 0; x < side - side / 4; x++)
            is_blank &= glms_vec3_distance(texels[y * image->width + x], texels[0]) <= noise;
    return is_blank;
}

bool panorama_from_layout(float_image *image, jobs *pool, ql_error *error)
{
    static const struct {
        uint2 size;
        uint32_t places[PANORAMA_FACES]; // Row by row.
    } layouts[] = {{{4, 3}, {6, 4, 1, 9, 5, 7}},
                   {{3, 4}, {5, 3, 1, 7, 4, 10}},
                   {{6, 1}, {0, 1, 2, 3, 4, 5}},
                   {{1, 6}, {0, 1, 2, 3, 4, 5}}};
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
        uint2 size = layouts[i].size;
        uint32_t side = image->width / size.x;
        bool is_cross = size.x * size.y > PANORAMA_FACES;
        if (side * size.x != image->width || side * size.y != image->height ||
            (is_cross && !has_blank_corner(image, side)))
            continue;

        cube_source cube = {.row_texels = image->width, .side = side, .is_last_upside_down = size.y == 4};
        for (size_t face = 0; face < PANORAMA_FACES; face++) {
            size_t place = layouts[i].places[face];
            cube.corners[face] =
                (const float3 *)image->values + side * (place / size.x * image->width + place % size.x);
        }
        return unwrap(&cube, image, pool, error);
    }
    return true;
}

bool panorama_from_faces(const float_image faces[PANORAMA_FACES], float_image *image, jobs *pool, ql_error *error)
{
    cube_source cube = {.row_texels = faces[0].width, .side = faces[0].width};
    for (size_t face = 0; face < PANORAMA_FACES; face++) {
        if (faces[face].width != cube.side || faces[face].height != cube.side)
            return fail(error, QL_ERROR_FORMAT, "a cube map's faces must be squares of one size");
        cube.corners[face] = (const float3 *)faces[face].values;
    }
    return unwrap(&cube, image, pool, error);
}
