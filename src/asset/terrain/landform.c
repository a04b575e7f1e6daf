#include "asset/terrain/landform.h"

#include "asset/terrain/cover_shared.h"
#include "base/points.h"

#include <string.h>

enum {
    MOST_CELLS = 1 << 28,
    CURVE_TAPS = 4,
    MOST_WINDOW_SIDE = MOST_BLOCK_SIDE / 2 + CURVE_TAPS + 1,
};

static bool check_desc(const ql_terrain_desc *desc, ql_error *error)
{
    const float widest_m = 4e6f;
    if ((desc->path != NULL) + (desc->heights != NULL) + (desc->function != NULL) > 1)
        return fail(error, QL_ERROR_ARGUMENT, "give only one of `path`, `heights` and `function`");
    if (!isfinite(desc->size_m.x + desc->size_m.y + desc->height_m + desc->spacing_m + desc->detail) ||
        !(point_length(desc->position) < 6e10))
        return fail(error, QL_ERROR_ARGUMENT, "a number is NaN or infinite, or the position is beyond 6e10 m");
    if (MIN(desc->size_m.x, desc->size_m.y) < 0 || MAX(desc->size_m.x, desc->size_m.y) > widest_m ||
        desc->spacing_m < 0)
        return fail(error, QL_ERROR_LIMIT, "a terrain is at most 4,000 km wide, and no size is negative");
    return true;
}

static bool lay_lattice(landform *form, const ql_terrain_desc *desc, ql_error *error)
{
    const double function_m = 1024;
    double spacing_m = or_default(desc->spacing_m, 1.5f);
    uint2 samples = form->samples ? heights_size(form->samples) : (uint2){2, 2};
    ql_point gaps = {samples.x - 1, 0, samples.y - 1};
    double width_m = desc->size_m.x > 0   ? desc->size_m.x
                     : desc->size_m.y > 0 ? desc->size_m.y * gaps.x / gaps.z
                     : form->samples      ? gaps.x
                                          : function_m;
    form->size_m = (ql_point){width_m, 0, desc->size_m.y > 0 ? desc->size_m.y : width_m * gaps.z / gaps.x};
    if (!form->samples)
        gaps = (ql_point){ceil(form->size_m.x / spacing_m), 0, ceil(form->size_m.z / spacing_m)};
    for (; MAX(form->size_m.x / gaps.x, form->size_m.z / gaps.z) > 1.0001 * spacing_m; form->sample_level++)
        gaps = point_scale(gaps, 2);
    if (MAX(gaps.x, gaps.z) > MOST_CELLS)
        return fail(error, QL_ERROR_LIMIT, "a terrain has at most %d cells a side; widen spacing_m", MOST_CELLS);

    form->cells = (uint2){(uint32_t)gaps.x, (uint32_t)gaps.z};
    form->cell_m = (ql_point){form->size_m.x / gaps.x, 0, form->size_m.z / gaps.z};
    form->origin = point_step(desc->position, form->size_m, -0.5);
    return true;
}

landform *landform_create(const ql_terrain_desc *desc, const importer *tools, ql_error *error)
{
    if (!check_desc(desc, error))
        return NULL;
    landform *form = memory_zeroed(1, sizeof *form);
    if (!form) {
        fail_memory(error);
        return NULL;
    }

    *form = (landform){.detail = MAX(desc->detail, 0), .function = desc->function, .user = desc->user};
    pthread_rwlock_init(&form->edits_lock, NULL);
    bool has_samples = desc->path || desc->heights;
    if (has_samples)
        form->samples = heights_open(desc, tools, error);
    if ((form->samples || !has_samples) && lay_lattice(form, desc, error))
        return form;

    landform_destroy(form);
    return NULL;
}

void landform_destroy(landform *form)
{
    if (!form)
        return;

    edit_list_free(&form->edits);
    pthread_rwlock_destroy(&form->edits_lock);
    heights_close(form->samples);
    memory_free(form);
}

// One axis of a block.
typedef struct block_axis {
    uint32_t count;
    uint32_t points[MOST_BLOCK_SIDE]; // On the finest lattice.
    uint32_t lines[MOST_BLOCK_SIDE];  // Of samples, that they need.
    uint32_t line_count;
} block_axis;

static void lay_axis(block_axis *axis, int64_t first, uint32_t level, uint32_t cells, uint32_t sample_level)
{
    for (uint32_t i = 0; i < axis->count; i++) {
        axis->points[i] = (uint32_t)CLAMP((first + i) * ((int64_t)1 << level), 0, cells);
        axis->lines[i] = axis->points[i] >> sample_level;
    }
    axis->line_count = axis->count;
    if (level >= sample_level)
        return;

    int64_t first_line = (int64_t)axis->lines[0] - 1;
    axis->line_count = axis->lines[axis->count - 1] - axis->lines[0] + CURVE_TAPS;
    for (uint32_t i = 0; i < axis->line_count; i++)
        axis->lines[i] = (uint32_t)CLAMP(first_line + i, 0, cells >> sample_level);
}

// Catmull-Rom's weights for a point, and for the slope there.
typedef struct curve_taps {
    uint32_t first; // Among the axis's lines.
    float4 heights, slopes;
} curve_taps;

static curve_taps taps_for(const block_axis *axis, uint32_t index, uint32_t sample_level, double cell_m)
{
    float cells = (float)(1U << sample_level);
    float t = (float)(axis->points[index] & ((1U << sample_level) - 1)) / cells;
    float4 slopes = {{(2 - 1.5f * t) * t - 0.5f, (4.5f * t - 5) * t, (4 - 4.5f * t) * t + 0.5f, (1.5f * t - 1) * t}};
    return (curve_taps){(axis->points[index] >> sample_level) - (axis->points[0] >> sample_level),
                        {{((1 - 0.5f * t) * t - 0.5f) * t, (1.5f * t - 2.5f) * t * t + 1,
                          ((2 - 1.5f * t) * t + 0.5f) * t, 0.5f * (t - 1) * t * t}},
                        glms_vec4_scale(slopes, 1 / (cells * (float)cell_m))};
}

static float2 random_gradient(uint32_t x, uint32_t z, uint32_t seed)
{
    uint32_t bits = cell_hash(x, z, seed);
    return (float2){{(float)(bits & 0xFFFFU) / 32768 - 1, (float)(bits >> 16U) / 32768 - 1}};
}

// Perlin's noise, which is 0 on its own lattice, and so on every coarser level's. Level ground gets gentle bumps from
// it. Steep ground gets far more, folded into ridges.
static void add_octave(const block_axis axes[2], uint32_t octave, float size_m, const float *crags, float *heights)
{
    uint32_t within = (1U << octave) - 1;
    float share_per_point = 1 / (float)(within + 1);
    uint32_t first = axes[0].points[0] >> octave;
    uint32_t width = (axes[0].points[axes[0].count - 1] >> octave) - first + 2;
    float2 near[MOST_WINDOW_SIDE] = {0};
    float2 far[MOST_WINDOW_SIDE] = {0};
    for (uint32_t z = 0, row = UINT32_MAX; z < axes[1].count; z++) {
        for (uint32_t x = 0; row != axes[1].points[z] >> octave && x < width; x++) {
            near[x] = random_gradient(first + x, axes[1].points[z] >> octave, octave);
            far[x] = random_gradient(first + x, (axes[1].points[z] >> octave) + 1, octave);
        }
        row = axes[1].points[z] >> octave;

        // Along the row, each of the noise's columns gives a slope and a value.
        float2 lines[MOST_WINDOW_SIDE] = {0};
        float v = (float)(axes[1].points[z] & within) * share_per_point;
        for (uint32_t x = 0; x < width; x++)
            lines[x] = (float2){{glm_lerp(near[x].x, far[x].x, glm_smooth(v)),
                                 glm_lerp(near[x].y * v, far[x].y * (v - 1), glm_smooth(v))}};

        for (uint32_t x = 0; x < axes[0].count; x++, heights++, crags++) {
            const float2 *left = &lines[(axes[0].points[x] >> octave) - first];
            float u = (float)(axes[0].points[x] & within) * share_per_point;
            float noise = glm_lerp(left[0].x * u + left[0].y, left[1].x * (u - 1) + left[1].y, glm_smooth(u));
            *heights += size_m * ((0.05f + 0.5f * *crags) * noise - *crags * fabsf(noise));
        }
    }
}

static void read_between_samples(landform *form, const block_axis axes[2], uint32_t level, float *heights)
{
    float window[MOST_WINDOW_SIDE * MOST_WINDOW_SIDE];
    size_t width = axes[0].line_count;
    heights_read(form->samples, (sample_lines){axes[0].lines, axes[0].line_count},
                 (sample_lines){axes[1].lines, axes[1].line_count}, false, window);

    curve_taps columns[MOST_BLOCK_SIDE];
    for (uint32_t x = 0; x < axes[0].count; x++)
        columns[x] = taps_for(&axes[0], x, form->sample_level, form->cell_m.x);

    float crags[MOST_BLOCK_SIDE * MOST_BLOCK_SIDE];
    for (uint32_t z = 0, place = 0; z < axes[1].count; z++) {
        curve_taps row = taps_for(&axes[1], z, form->sample_level, form->cell_m.z);
        float2 line[MOST_WINDOW_SIDE] = {0}; // Heights, and their slopes along z.
        for (size_t x = 0; x < width; x++)
            for (size_t tap = 0; tap < CURVE_TAPS; tap++)
                line[x] = glms_vec2_muladds((float2){{row.heights.raw[tap], row.slopes.raw[tap]}},
                                            window[(row.first + tap) * width + x], line[x]);

        for (const curve_taps *taps = columns; taps < columns + axes[0].count; taps++, place++) {
            float3 sums = {{0, 0, 0}};
            for (size_t tap = 0; tap < CURVE_TAPS; tap++) {
                sums.x += taps->slopes.raw[tap] * line[taps->first + tap].x;
                sums.y += taps->heights.raw[tap] * line[taps->first + tap].x;
                sums.z += taps->heights.raw[tap] * line[taps->first + tap].y;
            }
            heights[place] = sums.y;
            crags[place] = 0.3f * MIN(sums.x * sums.x + sums.z * sums.z, 1);
        }
    }

    for (uint32_t octave = form->sample_level; form->detail > 0 && octave > level; octave--)
        add_octave(axes, octave, form->detail * (float)ldexp(MIN(form->cell_m.x, form->cell_m.z), (int)octave), crags,
                   heights);
}

static void read_function(const landform *form, uint2 size, block_heights *read)
{
    for (uint32_t i = 0; i < size.x * size.y; i++)
        read->heights[i] = form->function ? form->function(form->user, read->xs[i % size.x] - form->size_m.x / 2,
                                                           read->zs[i / size.x] - form->size_m.z / 2)
                                          : 0;
    heights_scale(&(height_image){size, read->heights}, 1);
}

static void apply_edits(landform *form, uint2 size, block_heights *read)
{
    const ql_bounds area = {{read->xs[0], 0, read->zs[0]}, {read->xs[size.x - 1], 0, read->zs[size.y - 1]}};
    memset(read->bare, 0, (size_t)size.x * size.y * sizeof *read->bare);
    read->has_bare = read->has_holes = false;

    pthread_rwlock_rdlock(&form->edits_lock);
    edit_walk walk = edits_touching(&form->edits, &area);
    for (const earthwork *edit; (edit = edit_walk_next(&walk));) {
        read->has_holes |= edit->desc.kind == QL_EDIT_HOLE;
        read->has_bare |= edit->desc.bare;
        for (uint32_t i = 0; edit->desc.kind != QL_EDIT_HOLE && i < size.x * size.y; i++) {
            ql_point place = {read->xs[i % size.x], 0, read->zs[i / size.x]};
            if (earthwork_touches(edit, &(ql_bounds){place, place}))
                earthwork_apply(edit, place.x, place.z, &read->heights[i], &read->bare[i]);
        }
    }
    pthread_rwlock_unlock(&form->edits_lock);
}

void landform_read(landform *form, const lattice_block *block, block_heights *read)
{
    block_axis axes[2] = {{.count = block->size.x}, {.count = block->size.y}};
    lay_axis(&axes[0], block->first_x, block->level, form->cells.x, form->sample_level);
    lay_axis(&axes[1], block->first_z, block->level, form->cells.y, form->sample_level);
    for (uint32_t x = 0; x < block->size.x; x++)
        read->xs[x] = axes[0].points[x] * form->cell_m.x;
    for (uint32_t z = 0; z < block->size.y; z++)
        read->zs[z] = axes[1].points[z] * form->cell_m.z;

    if (!form->samples)
        read_function(form, block->size, read);
    else if (block->level < form->sample_level)
        read_between_samples(form, axes, block->level, read->heights);
    else
        heights_read(form->samples, (sample_lines){axes[0].lines, axes[0].count},
                     (sample_lines){axes[1].lines, axes[1].count}, block->level >= form->sample_level + OVERVIEW_SHIFT,
                     read->heights);
    apply_edits(form, block->size, read);
}

// A side that is a hole is passed over.
static float slope_along(const float *height, ptrdiff_t stride, const double *place, ptrdiff_t reach)
{
    ptrdiff_t before = isnan(height[-stride * reach]) ? 0 : -reach;
    ptrdiff_t after = isnan(height[stride * reach]) ? 0 : reach;
    float slope = (height[stride * after] - height[stride * before]) / (float)(place[after] - place[before]);
    return isfinite(slope) ? slope : 0;
}

float3 block_normal(const lattice_block *block, const block_heights *read, uint2 point, uint32_t reach)
{
    const float *height = &read->heights[point.y * block->size.x + point.x];
    return glms_vec3_normalize((float3){{-slope_along(height, 1, &read->xs[point.x], reach), 1,
                                         -slope_along(height, block->size.x, &read->zs[point.y], reach)}});
}

bool landform_visit_holes(landform *form, const ql_bounds *area, hole_visitor visit, void *context)
{
    bool goes_on = true;
    pthread_rwlock_rdlock(&form->edits_lock);
    edit_walk walk = edits_touching(&form->edits, area);
    for (const earthwork *edit; goes_on && (edit = edit_walk_next(&walk));)
        goes_on = edit->desc.kind != QL_EDIT_HOLE || visit(edit, context);
    pthread_rwlock_unlock(&form->edits_lock);
    return goes_on;
}

static bool lies_outside(const earthwork *hole, void *context)
{
    const ql_point *place = context;
    return !earthwork_encloses(hole, place->x, place->z);
}

bool landform_is_holed(landform *form, double x, double z)
{
    ql_point place = {x, 0, z};
    return !landform_visit_holes(form, &(ql_bounds){place, place}, lies_outside, &place);
}

double landform_edited_m(const landform *form, const ql_bounds *area, float low_m, float high_m)
{
    double raised_m = 0;
    double levelled_m = 0;
    edit_walk walk = edits_touching(&form->edits, area);
    for (const earthwork *edit; (edit = edit_walk_next(&walk));) {
        if (edit->desc.kind == QL_EDIT_RAISE)
            raised_m += MAX(edit->highest_m, -edit->lowest_m);
        if (edit->desc.kind == QL_EDIT_LEVEL)
            levelled_m = MAX(levelled_m, MAX(edit->highest_m - high_m, low_m - edit->lowest_m));
    }
    return raised_m + levelled_m;
}

uint64_t landform_edit(landform *form, const ql_edit_desc *desc, ql_bounds *changed, ql_error *error)
{
    earthwork edit;
    bool done = earthwork_create(desc, form->origin, &edit, error);
    edit.id = ++form->edits_made;
    *changed = earthwork_area(&edit);

    pthread_rwlock_wrlock(&form->edits_lock);
    done = done && (edit_list_add(&form->edits, &edit) || fail_memory(error));
    pthread_rwlock_unlock(&form->edits_lock);
    if (!done)
        earthwork_free(&edit);
    return done ? edit.id : 0;
}

bool landform_undo(landform *form, uint64_t id, ql_bounds *changed)
{
    uint32_t index = edit_list_find(&form->edits, id);
    if (index == NO_INDEX)
        return false;

    *changed = earthwork_area(&form->edits.all.items[index]);
    pthread_rwlock_wrlock(&form->edits_lock);
    edit_list_remove(&form->edits, index);
    pthread_rwlock_unlock(&form->edits_lock);
    return true;
}
