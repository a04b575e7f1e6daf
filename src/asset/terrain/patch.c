#include "asset/terrain/patch.h"

#include "asset/lod/hierarchy.h"
#include "asset/terrain/patch_normals.h"
#include "asset/terrain/sheet.h"
#include "base/points.h"
#include "base/pool.h"

enum {
    LEVELS = 3,
    BORDER = 1, // Shows whether the terrain goes on.
    BLOCK_SIDE = PATCH_CELLS + 1 + 2 * BORDER,
    CLUSTER_CELLS = 8,
};

// Normals are four to a cell, so even smooth ground has cells no wider than this. None need be narrower than the
// next.
static const float widest_cell_px = 8;
static const float narrowest_cell_px = 3;

typedef struct patch_work {
    landform *form;
    lattice_block block;
    block_heights read;
    float cell_m;
    float errors_m[LEVELS];
    terrain_patch *patch;
} patch_work;

// Points count from the patch's corner.
static float height_at(const patch_work *work, uint2 point)
{
    return work->read.heights[(point.y + BORDER) * BLOCK_SIDE + point.x + BORDER];
}

static const float *vertex_heights(const patch_work *work)
{
    return &work->read.heights[BORDER * BLOCK_SIDE + BORDER];
}

static float coarse_height(const patch_work *work, uint2 point, uint32_t step)
{
    return height_on_triangles(vertex_heights(work), step, BLOCK_SIDE, point, step);
}

// Each level's leaves room to blend to the one before.
static float coarse_pixel_m(const patch_work *work, uint32_t level)
{
    const float allowed_px = 1.5f; // More than a mesh is allowed, since blending hides the change.
    float pixel_m = 0;
    for (uint32_t finer = 0; finer <= level; finer++) {
        float cell_m = work->cell_m * (float)(1U << finer);
        float own_m = CLAMP(work->errors_m[finer] / allowed_px, cell_m / widest_cell_px, cell_m / narrowest_cell_px);
        pixel_m = MAX(own_m, pixel_m * (1.05f + PATCH_BLEND_SPAN));
    }
    return pixel_m;
}

static void measure(patch_work *work, uint2 place)
{
    terrain_patch *patch = work->patch;
    patch->low_m = patch->high_m = NAN;
    for (uint32_t i = 0; i < (PATCH_CELLS + 1) * (PATCH_CELLS + 1); i++) {
        uint2 point = {i % (PATCH_CELLS + 1), i / (PATCH_CELLS + 1)};
        float height_m = height_at(work, point);
        float rise_m = coarse_height(work, point, 2) - height_m;
        patch->surface->rises_m[i] = isnan(rise_m) ? 0 : rise_m;
        if (isnan(height_m))
            continue;

        patch->low_m = patch->low_m < height_m ? patch->low_m : height_m;
        patch->high_m = patch->high_m > height_m ? patch->high_m : height_m;
        for (uint32_t level = 1; level < LEVELS; level++) {
            float error_m = fabsf(height_m - coarse_height(work, point, 1U << level));
            work->errors_m[level] = MAX(error_m, work->errors_m[level]); // A NaN loses.
        }
    }

    work->errors_m[0] = patch->error_m =
        patch_find_normals(work->form, work->block.level, place, vertex_heights(work), BLOCK_SIDE, patch->surface);
    work->errors_m[1] = MAX(work->errors_m[1], work->errors_m[0]);
    work->errors_m[2] = MAX(work->errors_m[2], work->errors_m[1]);
    patch->fine_m = coarse_pixel_m(work, 0);
    patch->coarse_m = coarse_pixel_m(work, 1);
    patch->centre = (ql_point){(work->read.xs[BORDER] + work->read.xs[BORDER + PATCH_CELLS]) / 2,
                               (patch->low_m + patch->high_m) / 2,
                               (work->read.zs[BORDER] + work->read.zs[BORDER + PATCH_CELLS]) / 2};

    ql_point cell_m = point_scale(work->form->cell_m, ldexp(1, (int)work->block.level));
    patch->surface->corner_m =
        (float2){{(float)(work->read.xs[BORDER] - patch->centre.x), (float)(work->read.zs[BORDER] - patch->centre.z)}};
    patch->surface->cells_per_m = (float2){{(float)(1 / cell_m.x), (float)(1 / cell_m.z)}};
}

static sheet_vertex vertex_at(const patch_work *work, uint2 point)
{
    float height_m = height_at(work, point);
    ql_point place = {work->read.xs[point.x + BORDER], isnan(height_m) ? work->patch->centre.y : height_m,
                      work->read.zs[point.y + BORDER]};
    return (sheet_vertex){point_offset(place, work->patch->centre),
                          work->read.bare[(point.y + BORDER) * BLOCK_SIDE + point.x + BORDER]};
}

static bool has_cell(const patch_work *work, uint2 corner, uint32_t step)
{
    const double *xs = &work->read.xs[corner.x + BORDER];
    const double *zs = &work->read.zs[corner.y + BORDER];
    float sum = 0;
    for (uint32_t i = 0; i < 4; i++)
        sum += height_at(work, (uint2){corner.x + i % 2 * step, corner.y + i / 2 * step});
    return xs[step] > xs[0] && zs[step] > zs[0] && !isnan(sum);
}

// A square of cells at a time, so that each fills a cluster.
static void add_cells(const patch_work *work, uint32_t step, sheet *made)
{
    uint32_t cells = PATCH_CELLS / step;
    for (uint32_t i = 0; i < cells * cells; i++) {
        uint32_t square = i / (CLUSTER_CELLS * CLUSTER_CELLS);
        uint32_t x = square % (cells / CLUSTER_CELLS) * CLUSTER_CELLS + i % CLUSTER_CELLS;
        uint32_t z = square / (cells / CLUSTER_CELLS) * CLUSTER_CELLS + i / CLUSTER_CELLS % CLUSTER_CELLS;
        uint32_t first = z * (cells + 1) + x;
        if (has_cell(work, (uint2){x * step, z * step}, step)) {
            made->triangles.items[made->triangles.count++] = (uint3){first, first + cells + 1, first + cells + 2};
            made->triangles.items[made->triangles.count++] = (uint3){first, first + cells + 2, first + 1};
        }
    }
}

// Deep enough for a neighbour that is two levels coarser. It flares a little, to be seen from straight above.
static void add_skirt(const patch_work *work, uint32_t step, uint32_t side, sheet *made)
{
    static const int2 alongs[4] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
    const float flare = 0.1f;
    int32_t cells = (int32_t)(PATCH_CELLS / step);
    int2 along = alongs[side];
    int2 point = {side / 2 ? cells : 0, side == 1 || side == 2 ? cells : 0};
    const double *edge =
        along.x ? &work->read.zs[BORDER + point.y * (int32_t)step] : &work->read.xs[BORDER + point.x * (int32_t)step];
    if (edge[0] == edge[along.x - along.y])
        return; // The terrain ends here.

    float drop_m = (work->errors_m[2] + work->errors_m[0] + 0.02f * work->cell_m) * (float)(step + 1) / 2;
    float flare_m = flare * MIN(drop_m, work->cell_m);
    const float3 hang = {{(float)-along.y * flare_m, -drop_m, (float)along.x * flare_m}};
    for (int32_t i = 0; i <= cells; i++, point = (int2){point.x + along.x, point.y + along.y}) {
        uint32_t top = (uint32_t)(point.y * (cells + 1) + point.x);
        uint32_t hem = made->vertices.count++;
        made->vertices.items[hem] = made->vertices.items[top];
        made->vertices.items[hem].position = glms_vec3_add(made->vertices.items[top].position, hang);

        int2 last = {point.x - along.x, point.y - along.y};
        uint2 cell = {(uint32_t)MIN(MIN(last.x, point.x), cells - 1) * step,
                      (uint32_t)MIN(MIN(last.y, point.y), cells - 1) * step};
        if (i > 0 && has_cell(work, cell, step)) {
            made->triangles.items[made->triangles.count++] =
                (uint3){top, (uint32_t)(last.y * (cells + 1) + last.x), hem - 1};
            made->triangles.items[made->triangles.count++] = (uint3){top, hem - 1, hem};
        }
    }
}

static bool make_sheet(const patch_work *work, uint32_t level, sheet *made)
{
    uint32_t step = 1U << level;
    uint32_t side = PATCH_CELLS / step + 1;
    *made = (sheet){work->patch->centre, .longest_edge_m = 1.5f * work->cell_m * (float)step};
    if (!ARRAY_RESERVE(made->vertices, side * (side + 4)) || !ARRAY_RESERVE(made->triangles, 2 * side * (side + 4)))
        return false;

    for (; made->vertices.count < side * side; made->vertices.count++) {
        uint32_t i = made->vertices.count;
        made->vertices.items[i] = vertex_at(work, (uint2){i % side * step, i / side * step});
    }
    add_cells(work, step, made);
    for (uint32_t i = 0; i < 4; i++)
        add_skirt(work, step, i, made);

    const ql_bounds area = {{work->read.xs[0], 0, work->read.zs[0]},
                            {work->read.xs[BLOCK_SIDE - 1], 0, work->read.zs[BLOCK_SIDE - 1]}};
    return !work->read.has_holes || landform_visit_holes(work->form, &area, sheet_cut, made);
}

// One level, on its way to clusters.
typedef struct patch_level {
    sheet made;
    float3 *positions;
    float4 *colors;
    surface prepared;
    packed_clusters packed;
} patch_level;

// Alpha is what is not bare.
static bool prepare_level(const patch_work *work, uint32_t level, patch_level *result)
{
    if (!make_sheet(work, level, &result->made))
        return false;

    size_t count = result->made.vertices.count;
    result->positions = memory_allocate(count * sizeof(float3));
    result->colors = work->read.has_bare ? memory_allocate(count * sizeof(float4)) : NULL;
    if (!result->positions || (work->read.has_bare && !result->colors))
        return false;

    for (size_t i = 0; i < count; i++) {
        result->positions[i] = result->made.vertices.items[i].position;
        if (result->colors)
            result->colors[i] = (float4){{1, 1, 1, 1 - result->made.vertices.items[i].bare}};
    }
    const mesh_source source = {(uint32_t)count, result->positions, .colors = result->colors,
                                .index_count = 3 * result->made.triangles.count,
                                .indices = (const uint32_t *)result->made.triangles.items};
    return source.index_count == 0 || surface_prepare_as_given(&source, &result->prepared, NULL);
}

static bool pack_level(const patch_work *work, uint32_t level, uint32_t last_level, patch_level *packing,
                       packed_clusters *all)
{
    cluster_list shapes;
    bool done = cluster_split_in_order(&packing->prepared, &shapes) &&
                hierarchy_of_one_level(&packing->prepared, &shapes, NULL, &packing->packed);
    memory_free(shapes.items);
    if (!done)
        return false;

    float3 low = packing->prepared.min;
    float3 high = packing->prepared.max;
    lod_error own = {glms_vec3_center(low, high), glms_vec3_distance(low, high) / 2,
                     .error = level > 0 ? coarse_pixel_m(work, level) : 0};
    lod_error coarser = own;
    coarser.error = level < last_level ? coarse_pixel_m(work, level + 1) : LOD_NEVER_FINE;
    for (uint32_t i = 0; done && i < packing->packed.count; i++) {
        packed_cluster packed = packing->packed.items[i];
        packed.reach = own.radius;
        packed.bounds.radius += level == 0 ? work->errors_m[1] : 0;
        packed.bounds.own = own;
        packed.bounds.coarser = coarser;
        packed.bounds.level = level;
        done = ARRAY_PUSH(*all, packed);
    }
    return done;
}

// Rays take the coarsest level that is near enough. The finest patches are walked on, and so allow least.
static bool copy_triangles(const patch_work *work, uint32_t level)
{
    float allowed_m = work->block.level == 0 ? 0.025f : 0.3f * work->cell_m;
    while (level > 0 && work->errors_m[level] > allowed_m)
        level--;

    terrain_patch *patch = work->patch;
    bool done = bvh_create_with(&patch->mesh, level > 0 ? coarse_pixel_m(work, level) : 0, &patch->triangles);
    patch->triangles.proxy.error =
        work->errors_m[MAX(level, work->block.level > 0)] * (float)(level + work->block.level > 0);
    return done;
}

static bool gather_levels(const patch_work *work, patch_level levels[LEVELS], uint32_t count)
{
    surface *finest = &levels[0].prepared;
    for (uint32_t level = 1; level < count; level++) {
        finest->min = glms_vec3_minv(finest->min, levels[level].prepared.min);
        finest->max = glms_vec3_maxv(finest->max, levels[level].prepared.max);
    }

    packed_clusters all = {0};
    bool done = true;
    for (uint32_t level = count; done && level-- > 0;) {
        levels[level].prepared.min = finest->min;
        levels[level].prepared.max = finest->max;
        done = pack_level(work, level, count - 1, &levels[level], &all);
    }
    done = done && mesh_gather(finest, &all, &work->patch->mesh) && copy_triangles(work, count - 1);
    ARRAY_FREE(all);
    return done;
}

bool patch_build(landform *form, uint32_t level, uint2 place, terrain_patch *patch)
{
    *patch = (terrain_patch){.surface = memory_zeroed(1, patch_surface_bytes(level)), patch_surface_bytes(level)};
    if (!patch->surface)
        return false;
    patch_work work = {form,
                       {level,
                        (int64_t)place.x * PATCH_CELLS - BORDER,
                        (int64_t)place.y * PATCH_CELLS - BORDER,
                        {BLOCK_SIDE, BLOCK_SIDE}},
                       .cell_m = (float)ldexp(MAX(form->cell_m.x, form->cell_m.z), (int)level),
                       .patch = patch};
    landform_read(form, &work.block, &work.read);
    measure(&work, place);

    patch_level levels[LEVELS] = {0};
    uint32_t count = 0;
    bool done = true;
    for (; !isnan(patch->low_m) && count < LEVELS; count++) {
        done = prepare_level(&work, count, &levels[count]);
        if (!done || levels[count].made.triangles.count == 0)
            break;
    }
    done = done && (count == 0 || gather_levels(&work, levels, count));

    for (patch_level *used = levels; used < levels + LEVELS; used++) {
        ARRAY_FREE(used->made.vertices);
        ARRAY_FREE(used->made.triangles);
        memory_free(used->positions);
        memory_free(used->colors);
        surface_free(&used->prepared);
        hierarchy_free(&used->packed);
    }
    return done;
}

void patch_free(terrain_patch *patch)
{
    mesh_free(&patch->mesh);
    bvh_free(&patch->triangles);
    memory_free(patch->surface);
    patch->surface = NULL;
}
