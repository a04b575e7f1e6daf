// Triangles are sampled as small discs, which give the points round them an area and a distance. Points with too little
// solid area near them become haze, and the others' distances are spread by two chamfer sweeps: Borgefors 1986,
// "Distance Transformations in Digital Images".
#include "asset/field.h"

#include "asset/lod/cutout.h"
#include "base/maths.h"

#include <stddef.h>
#include <string.h>

enum {
    POINTS_PER_TRIANGLE = 4,
    FEWEST_POINTS = 2048,
    MOST_POINTS = 1 << 20,
    LONGEST_SIDE = 512,
    SAMPLES_PER_POINT = 16, // At most, on average. Only a heap of huge triangles is held back by it.
    EARLIER_NEIGHBOURS = 13,
};

// Lengths and areas below are in steps of the grid.
static const float samples_per_area = 4;
static const float disc_radius = 0.5f;
static const float least_sheet_area = 4; // Among 3 x 3 x 3 points, of which a wall has 9, and its edge about half.
static const float least_sheet_share = 0.85f;

// A border of one point all round spares the loops their checks.
typedef struct grid {
    uint3 size;
    size_t strides[3], count;
    float *distance;
    float *area;   // Of what is solid,
    float *holes;  // and of what a mask has cut away.
    float *haze;   // The area as it was before its neighbours were added.
    float *summed; // Scratch.
} grid;

static uint3 size_for(float3 extent, float step)
{
    return (uint3){MAX((uint32_t)ceilf(extent.x / step), 1) + 1, MAX((uint32_t)ceilf(extent.y / step), 1) + 1,
                   MAX((uint32_t)ceilf(extent.z / step), 1) + 1};
}

static mesh_field lay_out(const surface *source)
{
    const float coarser = 1.05f;
    float3 extent = glms_vec3_sub(source->max, source->min);
    uint64_t budget = CLAMP((uint64_t)source->index_count / 3 * POINTS_PER_TRIANGLE, FEWEST_POINTS, MOST_POINTS);
    mesh_field field = {.step = glms_vec3_max(extent) / LONGEST_SIDE};
    do {
        field.step *= coarser;
        field.size = size_for(extent, field.step);
    } while ((uint64_t)field.size.x * field.size.y * field.size.z > budget);

    float3 steps = {{(float)field.size.x - 1, (float)field.size.y - 1, (float)field.size.z - 1}};
    field.origin = glms_vec3_muladds(steps, -field.step / 2, glms_vec3_center(source->min, source->max));
    field.half_size = glms_vec3_scale(extent, 0.5f / field.step);
    return field;
}

static bool grid_create(uint3 size, grid *points)
{
    const size_t planes = 5;
    size_t row = size.x + 2;
    size_t slice = row * (size.y + 2);
    size_t count = slice * (size.z + 2);
    float *all = memory_zeroed(planes * count, sizeof *all);
    if (!all)
        return false;

    *points = (grid){size, {1, row, slice}, count, all, all + count, all + 2 * count, all + 3 * count, all + 4 * count};
    for (size_t i = 0; i < count; i++)
        points->distance[i] = FIELD_MOST_DISTANCE * FIELD_MOST_DISTANCE;
    return true;
}

// Where a row of points starts, past the border.
static size_t row_at(const grid *points, uint32_t row)
{
    return 1 + (row % points->size.y + 1) * points->strides[1] + (row / points->size.y + 1) * points->strides[2];
}

// It is cut off at its triangle's edges.
typedef struct disc {
    float3 centre, normal;
    float3 outward[3]; // Across each edge,
    float3 inside;     // and how far in from each the centre is.
    float area;
    bool is_solid;
} disc;

// Shares its area among the eight points round it, and gives each the square of its distance.
static void add_disc(grid *points, const disc *sample)
{
    const uint32_t size[] = {points->size.x, points->size.y, points->size.z};
    size_t first = 0;
    float3 within;
    for (int axis = 0; axis < 3; axis++) {
        float place = CLAMP(sample->centre.raw[axis], 0, (float)size[axis] - 1);
        uint32_t cell = MIN((uint32_t)place, size[axis] - 2);
        within.raw[axis] = place - (float)cell;
        first += (cell + 1) * points->strides[axis];
    }

    // The first loop has no branches or roots, so that it is vectorised.
    static const float corners[3][8] = {{0, 1, 0, 1, 0, 1, 0, 1}, {0, 0, 1, 1, 0, 0, 1, 1}, {0, 0, 0, 0, 1, 1, 1, 1}};
    float shares[8];
    float squares[8];
    for (size_t i = 0; i < 8; i++) {
        float x = corners[0][i] - within.x;
        float y = corners[1][i] - within.y;
        float z = corners[2][i] - within.z;
        float above = x * sample->normal.x + y * sample->normal.y + z * sample->normal.z;
        float past_edges = 0;
        for (int edge = 0; edge < 3; edge++) {
            const float3 *way = &sample->outward[edge];
            float past = x * way->x + y * way->y + z * way->z - sample->inside.raw[edge];
            past_edges = MAX(past_edges, past);
        }
        float past_rim_squared = (x * x + y * y + z * z - above * above - disc_radius * disc_radius) / 2; // Nearly.
        squares[i] = above * above + MAX(past_rim_squared, past_edges * past_edges);
        shares[i] = sample->area * (1 - fabsf(x)) * (1 - fabsf(y)) * (1 - fabsf(z));
    }

    float *areas = sample->is_solid ? points->area : points->holes;
    for (size_t row = 0; row < 4; row++) {
        size_t at = first + row % 2 * points->strides[1] + row / 2 * points->strides[2];
        for (size_t x = 0; x < 2; x++) {
            areas[at + x] += shares[2 * row + x];
            points->distance[at + x] = MIN(points->distance[at + x], squares[2 * row + x]);
        }
    }
}

typedef struct facet {
    const uint32_t *indices;
    float3 corners[3];
    float3 normal;
    float area, longest;
} facet;

static facet facet_at(const surface *source, const mesh_field *field, uint32_t triangle)
{
    facet face = {.indices = source->indices + (size_t)3 * triangle};
    for (int i = 0; i < 3; i++)
        face.corners[i] =
            glms_vec3_scale(glms_vec3_sub(source->positions[face.indices[i]], field->origin), 1 / field->step);

    float3 first = glms_vec3_sub(face.corners[1], face.corners[0]);
    float3 second = glms_vec3_sub(face.corners[2], face.corners[0]);
    float3 across = glms_vec3_cross(first, second);
    face.area = glms_vec3_norm(across) / 2;
    face.normal = glms_vec3_scale(across, 0.5f / MAX(face.area, FLT_MIN));
    face.longest = sqrtf(MAX(glms_vec3_norm2(first), glms_vec3_norm2(second)));
    return face;
}

// A sliver needs them all along it.
static float samples_wanted(const facet *face)
{
    return MAX(samples_per_area * face->area, sqrtf(samples_per_area) * face->longest);
}

static bool is_solid_at(const surface *source, const mesh_material *material, const facet *face, float3 weights)
{
    const float2 *uvs = material->mask ? source->uvs[material->mask_use.uv_set] : NULL;
    if (!uvs)
        return true;

    float2 uv = {{0, 0}};
    float alpha = 0;
    for (int i = 0; i < 3; i++) {
        uv = glms_vec2_muladds(uvs[face->indices[i]], weights.raw[i], uv);
        alpha += (source->colors ? source->colors[face->indices[i]].w : 1) * weights.raw[i];
    }
    return (float)cutout_texel(material, uv, &uv)[3] / 255 * alpha >= material->mask_cutoff;
}

// `heights` are of each corner over the edge that it faces.
static disc disc_on(const facet *face, float3 *heights)
{
    disc sample = {.normal = face->normal};
    for (int i = 0; i < 3; i++) {
        float3 edge = glms_vec3_sub(face->corners[(i + 2) % 3], face->corners[(i + 1) % 3]);
        float per_length = 1 / sqrtf(MAX(glms_vec3_norm2(edge), FLT_MIN));
        sample.outward[i] = glms_vec3_scale(glms_vec3_cross(edge, face->normal), per_length);
        heights->raw[i] = 2 * face->area * per_length;
    }
    return sample;
}

static void add_triangles(const surface *source, const mesh_material *material, const mesh_field *field, grid *points)
{
    uint32_t triangle_count = source->index_count / 3;
    double wanted = 0;
    for (uint32_t i = 0; i < triangle_count; i++) {
        facet face = facet_at(source, field, i);
        wanted += samples_wanted(&face);
    }

    float share = (float)MIN(SAMPLES_PER_POINT * (double)points->count / wanted, 1);
    uint32_t number = 0;
    for (uint32_t i = 0; i < triangle_count; i++) {
        facet face = facet_at(source, field, i);
        uint32_t count = 1 + (uint32_t)(share * samples_wanted(&face));
        float3 heights;
        disc sample = disc_on(&face, &heights);
        sample.area = face.area / (float)count;
        for (; count > 0; count--) {
            float3 weights = cutout_weights(number++);
            sample.centre =
                glms_mat3_mulv((mat3s){.col = {face.corners[0], face.corners[1], face.corners[2]}}, weights);
            sample.inside = glms_vec3_mul(weights, heights);
            sample.is_solid = is_solid_at(source, material, &face, weights);
            add_disc(points, &sample);
        }
    }
}

// Each becomes the sum of the 3 x 3 x 3 round it.
static void sum_neighbours(const grid *points, float *values)
{
    for (int axis = 0; axis < 3; axis++) {
        size_t stride = points->strides[axis];
        memcpy(points->summed, values, points->count * sizeof *values);
        for (size_t i = stride; i < points->count - stride; i++)
            values[i] += points->summed[i - stride] + points->summed[i + stride];
    }
}

// A sheet takes in the points next to it, which have too little of it round them: those at its corners and far side.
static void part_sheets_from_haze(grid *points)
{
    const float facing_share = 0.5f; // Of an area that faces every way, as seen from any one.
    memcpy(points->haze, points->area, points->count * sizeof *points->haze);
    sum_neighbours(points, points->area);
    sum_neighbours(points, points->holes);

    float *has_holes = points->holes;
    float *sheets_near = points->area;
    for (size_t i = 0; i < points->count; i++) {
        has_holes[i] = (float)(points->area[i] < least_sheet_share * (points->area[i] + points->holes[i]));
        sheets_near[i] = (float)(points->area[i] >= least_sheet_area && has_holes[i] == 0);
    }
    sum_neighbours(points, sheets_near);

    for (size_t i = 0; i < points->count; i++) {
        bool is_sheet = sheets_near[i] > 0 && has_holes[i] == 0;
        points->distance[i] = is_sheet ? sqrtf(points->distance[i]) : FIELD_MOST_DISTANCE;
        points->haze[i] *= is_sheet ? 0 : facing_share;
    }
}

// `way` is 1 to go forward, and -1 to go back.
static void sweep(grid *points, ptrdiff_t way)
{
    ptrdiff_t offsets[EARLIER_NEIGHBOURS];
    float lengths[EARLIER_NEIGHBOURS];
    for (ptrdiff_t i = 0; i < EARLIER_NEIGHBOURS; i++) {
        const ptrdiff_t to[] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        offsets[i] = way * (to[0] + to[1] * (ptrdiff_t)points->strides[1] + to[2] * (ptrdiff_t)points->strides[2]);
        lengths[i] = sqrtf((float)(to[0] * to[0] + to[1] * to[1] + to[2] * to[2]));
    }

    uint32_t rows = points->size.y * points->size.z;
    for (uint32_t row = 0; row < rows; row++) {
        float *at =
            points->distance + (way > 0 ? row_at(points, row) : row_at(points, rows - 1 - row) + points->size.x - 1);
        for (uint32_t x = 0; x < points->size.x; x++, at += way) {
            float nearest = *at;
            for (int i = 0; i < EARLIER_NEIGHBOURS; i++)
                nearest = MIN(nearest, at[offsets[i]] + lengths[i]);
            *at = nearest;
        }
    }
}

static uint32_t byte_of(float value, float most)
{
    return (uint32_t)lrintf(255 * sqrtf(MIN(value / most, 1)));
}

static void store(const grid *points, asset_mesh *mesh)
{
    uint16_t *stored = mesh->field_points;
    for (uint32_t row = 0; row < points->size.y * points->size.z; row++) {
        for (size_t at = row_at(points, row), end = at + points->size.x; at < end; at++) {
            uint32_t haze = byte_of(points->haze[at], FIELD_MOST_HAZE);
            *stored++ = (uint16_t)(byte_of(points->distance[at], FIELD_MOST_DISTANCE) | haze << 8U);
            mesh->field.has_haze |= haze > 0;
        }
    }
}

bool field_build(const surface *source, const mesh_material *material, asset_mesh *mesh)
{
    if (glms_vec3_max(glms_vec3_sub(source->max, source->min)) < LONGEST_SIDE * FLT_MIN)
        return true;

    grid points;
    mesh->field = lay_out(source);
    mesh->field_points = memory_zeroed(field_bytes(&mesh->field), 1);
    if (!mesh->field_points || !grid_create(mesh->field.size, &points))
        return false;

    add_triangles(source, material, &mesh->field, &points);
    part_sheets_from_haze(&points);
    sweep(&points, 1);
    sweep(&points, -1);
    store(&points, mesh);
    memory_free(points.distance);
    return true;
}
