// Each triangle claims every texel that bilinear filtering could read for it, which dilates the lightmap with true
// samples. Claims on one column that are at about one height are one surface, and the nearest of them wins.
#include "asset/bake/unwrap.h"

#include <string.h>

enum {
    MOST_CLAIMS = 1 << 27,
    MOST_IN_A_COLUMN = 1024,
    FINE_APRON = 2,
    FINE_ACROSS = REGION_TEXELS / PROBE_STEP(0) + 1 + 2 * FINE_APRON,
};

typedef struct claim {
    uint64_t column;
    float gap;      // From the texel to the triangle, on the sheet.
    float frontage; // Its height, toward the side that the sheet faces.
    float2 weights; // Of the triangle's second and third corners, at its nearest point.
    uint32_t triangle;
} claim;

typedef struct unwrapper {
    const bake_triangle *triangles;
    int3 place;
    region_samples *samples;
    ARRAY(claim) claims;
    bool wanted_probes[FINE_ACROSS][FINE_ACROSS][FINE_ACROSS];
    bool is_full;
} unwrapper;

// A triangle on one sheet.
typedef struct chart {
    const bake_triangle *source;
    uint32_t sheet;
    float steps_per_texel;
    float2 corners[3];
    float3 axes[2]; // What a step along each of the sheet's axes is, in the triangle's plane.
} chart;

static float3 normal_of(const float3 corners[3])
{
    float3 across = glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0]));
    float length = glms_vec3_norm(across);
    return length > 1e-15f ? glms_vec3_divs(across, length) : GLMS_VEC3_ZERO;
}

static float3 blend(const float3 values[3], float2 weights)
{
    float3 sum = glms_vec3_muladds(glms_vec3_sub(values[1], values[0]), weights.x, values[0]);
    return glms_vec3_muladds(glms_vec3_sub(values[2], values[0]), weights.y, sum);
}

static bool is_within_region(float3 place, float margin)
{
    return glms_vec3_min(place) >= -margin && glms_vec3_max(place) <= REGION_TEXELS + margin;
}

bool triangle_nears_cube(const float3 corners[3], float3 corner, float side, float margin)
{
    float half = side / 2 + margin;
    float3 centre = glms_vec3_adds(corner, side / 2);
    float3 low = glms_vec3_sub(glms_vec3_minv(corners[0], glms_vec3_minv(corners[1], corners[2])), centre);
    float3 high = glms_vec3_sub(glms_vec3_maxv(corners[0], glms_vec3_maxv(corners[1], corners[2])), centre);
    if (glms_vec3_max(low) > half || glms_vec3_min(high) < -half)
        return false;

    float3 normal = normal_of(corners);
    return fabsf(glms_vec3_dot(normal, glms_vec3_sub(centre, corners[0]))) <=
           half * glms_vec3_dot(glms_vec3_abs(normal), GLMS_VEC3_ONE);
}

static uint64_t column_at(uint32_t sheet, int32_t u, int32_t v)
{
    uint32_t x = (uint32_t)(u + COLUMN_BIAS);
    uint32_t y = (uint32_t)(v + COLUMN_BIAS);
    return (uint64_t)sheet << 36U | (uint64_t)(x / TILE_COLUMNS | y / TILE_COLUMNS << 16U) << 4U |
           (y % TILE_COLUMNS * TILE_COLUMNS + x % TILE_COLUMNS);
}

static float2 column_place(uint64_t column)
{
    uint32_t tile = COLUMN_TILE(column);
    uint32_t within = column % COLUMNS_IN_A_TILE;
    uint32_t x = (tile & UINT16_MAX) * TILE_COLUMNS + within % TILE_COLUMNS;
    uint32_t y = (tile >> 16U) * TILE_COLUMNS + within / TILE_COLUMNS;
    return (float2){{(float)x - COLUMN_BIAS, (float)y - COLUMN_BIAS}};
}

static bool is_of_uvs(uint32_t sheet)
{
    return sheet >= SHEET_OF_UVS(0, 0);
}

static uint32_t axis_of(uint32_t sheet)
{
    return sheet % BAKE_SIDES / 2;
}

// False if the triangle has no area there.
static bool chart_open(const bake_triangle *source, uint32_t sheet, chart *flat)
{
    *flat = (chart){source, sheet, .steps_per_texel = (float)(1U << source->level)};
    for (uint32_t i = 0; i < 3; i++) {
        float3 steps = glms_vec3_scale(source->corners[i], flat->steps_per_texel);
        flat->corners[i] = is_of_uvs(sheet)
                               ? source->columns[i]
                               : (float2){{steps.raw[(axis_of(sheet) + 1) % 3], steps.raw[(axis_of(sheet) + 2) % 3]}};
    }

    float2 first = glms_vec2_sub(flat->corners[1], flat->corners[0]);
    float2 second = glms_vec2_sub(flat->corners[2], flat->corners[0]);
    float area = glms_vec2_cross(first, second);
    float3 edges[] = {glms_vec3_sub(source->corners[1], source->corners[0]),
                      glms_vec3_sub(source->corners[2], source->corners[0])};
    flat->axes[0] = glms_vec3_muladds(edges[1], -first.y / area, glms_vec3_scale(edges[0], second.y / area));
    flat->axes[1] = glms_vec3_muladds(edges[1], first.x / area, glms_vec3_scale(edges[0], -second.x / area));
    return fabsf(area) > 1e-9f;
}

// Returns the weights of the triangle's nearest point, and gives the way to it.
static float2 nearest_point(const float2 corners[3], float2 point, float2 *way)
{
    float2 first = glms_vec2_sub(corners[1], corners[0]);
    float2 second = glms_vec2_sub(corners[2], corners[0]);
    float2 offset = glms_vec2_sub(point, corners[0]);
    float area = glms_vec2_cross(first, second);
    float2 weights = {{glms_vec2_cross(offset, second) / area, glms_vec2_cross(first, offset) / area}};
    *way = GLMS_VEC2_ZERO;
    if (weights.x >= 0 && weights.y >= 0 && weights.x + weights.y <= 1)
        return weights;

    const float2 ends[] = {{{0, 0}}, {{1, 0}}, {{0, 1}}};
    float least = INFINITY;
    for (uint32_t i = 0; i < 3; i++) {
        float2 edge = glms_vec2_sub(corners[(i + 1) % 3], corners[i]);
        float2 start = glms_vec2_sub(corners[i], point);
        float along = glm_clamp_zo(-glms_vec2_dot(start, edge) / glms_vec2_norm2(edge));
        float2 toward = glms_vec2_muladds(edge, along, start);
        if (glms_vec2_norm2(toward) < least) {
            least = glms_vec2_norm2(toward);
            *way = toward;
            weights = glms_vec2_lerp(ends[i], ends[(i + 1) % 3], along);
        }
    }
    return weights;
}

// Where the triangle's plane passes through the column. `way` leads from the column to `place`.
static float3 centre_of(const chart *flat, float3 place, float2 way)
{
    return glms_vec3_muladds(flat->axes[1], -way.y, glms_vec3_muladds(flat->axes[0], -way.x, place));
}

static float facing_of(uint32_t sheet)
{
    return !is_of_uvs(sheet) && sheet % 2 == 1 ? -1 : 1;
}

static void claim_column(unwrapper *work, const chart *flat, int32_t u, int32_t v)
{
    float2 way;
    float2 weights = nearest_point(flat->corners, (float2){{(float)u, (float)v}}, &way);
    if (MAX(fabsf(way.x), fabsf(way.y)) >= 1)
        return;
    float3 place = blend(flat->source->corners, weights);
    if (!is_within_region(place, APRON_STEPS / flat->steps_per_texel))
        return;

    float height = is_of_uvs(flat->sheet) ? UV_HEIGHT(place) : centre_of(flat, place, way).raw[axis_of(flat->sheet)];
    claim made = {column_at(flat->sheet, u, v), glms_vec2_norm(way),
                  height * flat->steps_per_texel * facing_of(flat->sheet), weights,
                  (uint32_t)(flat->source - work->triangles)};
    work->is_full = work->is_full || work->claims.count == MOST_CLAIMS || !ARRAY_PUSH(work->claims, made);
}

static void claim_sheet(unwrapper *work, const bake_triangle *source, uint32_t sheet)
{
    chart flat;
    if (!chart_open(source, sheet, &flat))
        return;

    float last = is_of_uvs(sheet) ? UINT16_MAX : REGION_TEXELS * flat.steps_per_texel + APRON_STEPS;
    float2 low = glms_vec2_minv(flat.corners[0], glms_vec2_minv(flat.corners[1], flat.corners[2]));
    float2 high = glms_vec2_maxv(flat.corners[0], glms_vec2_maxv(flat.corners[1], flat.corners[2]));
    low = glms_vec2_clamp(low, -APRON_STEPS, last);
    high = glms_vec2_clamp(high, -APRON_STEPS, last);
    for (int32_t v = (int32_t)floorf(low.y); v <= (int32_t)ceilf(high.y); v++)
        for (int32_t u = (int32_t)floorf(low.x); u <= (int32_t)ceilf(high.x); u++)
            claim_column(work, &flat, u, v);
}

// A triangle that is about as square to two axes goes on both sheets, and shading blends them.
static void claim_texels(unwrapper *work, const bake_triangle *source)
{
    const float least_share = 0.8f;
    if (source->uv_sheet) {
        claim_sheet(work, source, source->uv_sheet);
        return;
    }

    float3 normal = normal_of(source->corners);
    for (uint32_t axis = 0; axis < 3; axis++)
        if (fabsf(normal.raw[axis]) > least_share * glms_vec3_max(glms_vec3_abs(normal)))
            claim_sheet(work, source, SHEET_OF_SIDE(source->level, 2 * axis + (normal.raw[axis] < 0)));
}

// Those of the cells that it passes through, and of the next ones in front of it.
static void want_probes(unwrapper *work, const bake_triangle *source)
{
    float3 normal = normal_of(source->corners);
    float3 corners[3];
    for (uint32_t i = 0; i < 3; i++)
        corners[i] = glms_vec3_adds(glms_vec3_divs(source->corners[i], PROBE_STEP(0)), FINE_APRON);
    float3 low = glms_vec3_minv(corners[0], glms_vec3_minv(corners[1], corners[2]));
    float3 high = glms_vec3_maxv(corners[0], glms_vec3_maxv(corners[1], corners[2]));
    low = glms_vec3_clamp(glms_vec3_minv(low, glms_vec3_add(low, normal)), 0, FINE_ACROSS - 1);
    high = glms_vec3_clamp(glms_vec3_maxv(high, glms_vec3_add(high, normal)), 0, FINE_ACROSS - 1);

    float reach = glms_vec3_dot(glms_vec3_abs(normal), GLMS_VEC3_ONE);
    for (int x = (int)low.x; x <= (int)ceilf(high.x); x++) {
        for (int y = (int)low.y; y <= (int)ceilf(high.y); y++) {
            for (int z = (int)low.z; z <= (int)ceilf(high.z); z++) {
                float ahead =
                    glms_vec3_dot(normal, glms_vec3_sub((float3){{(float)x, (float)y, (float)z}}, corners[0]));
                work->wanted_probes[x][y][z] |= ahead > -reach && ahead < reach + 1;
            }
        }
    }
}

static void add_sample(unwrapper *work, bake_sample point, const texel_site *site)
{
    const float grain = 16; // Far coarser than rounding, which differs from one region to the next.
    const int32_t region[] = {work->place.x, work->place.y, work->place.z};
    point.seed = COLUMN_SHEET(site->column);
    for (uint32_t axis = 0; axis < 3; axis++)
        point.seed = bake_hash(point.seed, (uint32_t)region[axis] * REGION_TEXELS * (uint32_t)grain +
                                               (uint32_t)lrintf(site->centre.raw[axis] * grain));

    region_samples *samples = work->samples;
    work->is_full = work->is_full || samples->points.count == MOST_REGION_TEXELS ||
                    !ARRAY_PUSH(samples->points, point) || !ARRAY_PUSH(samples->sites, *site);
}

// A point on a triangle's edge may also be on a wall, so it is drawn in toward the incentre.
static float2 inset(const float3 corners[3], float2 weights, float step)
{
    const float wanted = 0.04f;
    const float longest = 0.25f;
    float sides[3];
    for (uint32_t i = 0; i < 3; i++)
        sides[i] = glms_vec3_distance(corners[(i + 1) % 3], corners[(i + 2) % 3]);

    float round = sides[0] + sides[1] + sides[2];
    float2 middle = {{sides[1] / round, sides[2] / round}};
    float radius =
        glms_vec3_norm(glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0]))) /
        round;
    float way = glms_vec3_distance(blend(corners, weights), blend(corners, middle));
    return glms_vec2_lerp(weights, middle, fminf(fminf(wanted * step / radius, longest * step / way), 0.5f));
}

static void grant(unwrapper *work, const claim *winner)
{
    const float stored_steps = 4; // A coarse level of detail may lie this far into the next region.
    const bake_triangle *source = &work->triangles[winner->triangle];
    uint32_t sheet = COLUMN_SHEET(winner->column);
    chart flat;
    float2 way;
    chart_open(source, sheet, &flat);
    nearest_point(flat.corners, column_place(winner->column), &way);

    float step = 1 / flat.steps_per_texel;
    float2 weights = winner->gap > 0 ? inset(source->corners, winner->weights, step) : winner->weights;
    float3 face_normal = normal_of(source->corners);
    float3 normal = glms_vec3_normalize(blend(source->normals, weights));
    bake_sample point = {glms_vec3_muladds(face_normal, SAMPLE_LIFT * step, blend(source->corners, weights)), step,
                         glms_vec3_dot(normal, face_normal) > 0.1f ? normal : face_normal, .face_normal = face_normal};
    const texel_site site = {winner->column,
                             winner->frontage * facing_of(sheet),
                             centre_of(&flat, blend(source->corners, winner->weights), way),
                             {flat.axes[0], flat.axes[1]},
                             source->level,
                             is_within_region(point.position, stored_steps * step)};
    if (!sample_is_probe(&point))
        add_sample(work, point, &site);
}

static int order_of(double first, double second)
{
    return (first > second) - (first < second);
}

// Of two that cover the texel, the one in front hides the other.
static int by_merit(const void *first, const void *second)
{
    const claim *a = first;
    const claim *b = second;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    if (a->gap != b->gap)
        return order_of(a->gap, b->gap);
    return a->frontage != b->frontage ? order_of(b->frontage, a->frontage) : order_of(a->triangle, b->triangle);
}

static int by_height(const void *first, const void *second)
{
    const claim *a = first;
    const claim *b = second;
    return order_of(a->frontage, b->frontage) * (int)facing_of(COLUMN_SHEET(a->column));
}

// A height that is guessed from farther away is less sure.
static void settle_column(unwrapper *work, claim *claims, uint32_t count)
{
    uint32_t winners = 0;
    for (uint32_t i = 0; i < count && winners < MOST_IN_A_COLUMN; i++) {
        float alike = is_of_uvs(COLUMN_SHEET(claims->column)) ? 1.5f : 0.25f + 0.35f * claims[i].gap;
        uint32_t rival = 0;
        while (rival < winners && fabsf(claims[rival].frontage - claims[i].frontage) > alike)
            rival++;
        if (rival == winners)
            claims[winners++] = claims[i];
    }

    qsort(claims, winners, sizeof *claims, by_height);
    for (uint32_t i = 0; i < winners; i++)
        grant(work, &claims[i]);
}

static void add_probe_column(unwrapper *work, uint32_t is_coarse, int32_t x, int32_t y)
{
    int32_t apron = is_coarse ? 0 : FINE_APRON;
    int32_t last = REGION_TEXELS / PROBE_STEP(is_coarse) + apron;
    float step = (float)PROBE_STEP(is_coarse);
    for (int32_t z = -apron; MIN(x, y) >= -apron && MAX(x, y) <= last && z <= last; z++) {
        float3 place = {{(float)x * step, (float)y * step, (float)z * step}};
        const texel_site site = {column_at(SHEET_OF_PROBES(is_coarse), x, y),
                                 (float)z,
                                 place,
                                 {{{step, 0, 0}}, {{0, step, 0}}, {{0, 0, step}}},
                                 BAKE_LEVELS + is_coarse * BAKE_SIDES,
                                 is_within_region(place, 0)};
        if (is_coarse || work->wanted_probes[x + apron][y + apron][z + apron])
            add_sample(work, (bake_sample){place, .step = step}, &site);
    }
}

// In the order of their columns.
static void add_probes(unwrapper *work)
{
    const int32_t side = TILE_COLUMNS;
    for (uint32_t is_coarse = 0; is_coarse < 2; is_coarse++)
        for (int32_t y = -side; y < FINE_ACROSS; y += side)
            for (int32_t x = -side; x < FINE_ACROSS; x += side)
                for (int32_t i = 0; i < side * side; i++)
                    add_probe_column(work, is_coarse, x + i % side, y + i / side);
}

// Returns where they end.
static uint32_t settle_claims(unwrapper *work, uint32_t first, uint32_t end_sheet)
{
    claim *claims = work->claims.items;
    for (uint32_t end = first; first < work->claims.count && COLUMN_SHEET(claims[first].column) < end_sheet;
         first = end) {
        while (end < work->claims.count && claims[end].column == claims[first].column)
            end++;
        settle_column(work, claims + first, end - first);
    }
    return first;
}

bool unwrap_region(const bake_triangle *triangles, uint32_t count, int3 place, region_samples *samples, ql_error *error)
{
    unwrapper *work = memory_zeroed(1, sizeof *work);
    if (!work)
        return fail_memory(error);
    work->triangles = triangles;
    work->place = place;
    work->samples = samples;

    for (uint32_t i = 0; i < count && !work->is_full; i++) {
        want_probes(work, &triangles[i]);
        if (triangles[i].level < BAKE_LEVELS)
            claim_texels(work, &triangles[i]);
    }
    if (work->claims.count > 0)
        qsort(work->claims.items, work->claims.count, sizeof(claim), by_merit);
    uint32_t next = settle_claims(work, 0, SHEET_OF_PROBES(0));
    add_probes(work);
    settle_claims(work, next, UINT32_MAX);

    bool is_full = work->is_full;
    ARRAY_FREE(work->claims);
    memory_free(work);
    return !is_full || fail(error, QL_ERROR_LIMIT, "a region has more texels than fit in memory; raise bake.texel_m");
}

bool samples_face_probes(region_samples *samples)
{
    uint32_t count = samples->points.count;
    uint32_t end = count;
    for (uint32_t i = 0; i < count; i++)
        end += sample_is_probe(&samples->points.items[i]) ? BAKE_SIDES - 1 : 0;
    if (!ARRAY_RESERVE(samples->points, end) || !ARRAY_RESERVE(samples->sites, end))
        return false;

    samples->points.count = samples->sites.count = end;
    for (uint32_t i = count; i-- > 0;) {
        const bake_sample point = samples->points.items[i];
        const texel_site site = samples->sites.items[i];
        for (uint32_t side = sample_is_probe(&point) ? BAKE_SIDES : 1; side-- > 0;) {
            bake_sample *made = &samples->points.items[--end];
            *made = point;
            made->seed += side;
            samples->sites.items[end] = site;
            samples->sites.items[end].family += side;
            if (sample_is_probe(&point))
                made->normal.raw[side / 2] = side % 2 ? -1 : 1;
        }
    }
    return true;
}

void samples_free(region_samples *samples)
{
    ARRAY_FREE(samples->points);
    ARRAY_FREE(samples->sites);
}
