#include "features/bake/survey.h"

#include "base/map.h"

#include <string.h>
#include <xxhash.h>

enum {
    MOST_TRIANGLES = 1 << 26, // Of distinct meshes.
    MOST_TEXELS = 1 << 25,    // That a texel size of 0 allows.
    WIDEST_UV_SHEET = 4096,
};

static const library_mesh *mesh_of(const scene *world, uint32_t instance)
{
    return pool_at(&world->assets->meshes, instance_at(world, instance)->mesh);
}

static void list_triangles(const mesh_bvh *copy, uint32_t mesh, mesh_triangle *next)
{
    for (uint32_t offset = 0; offset < copy->full.word_count;
         offset += bvh_cluster_words(bvh_cluster_at(copy, offset))) {
        const bvh_cluster *cluster = bvh_cluster_at(copy, offset);
        for (uint32_t i = 0; i < bvh_triangle_count(cluster); i++)
            *next++ = (mesh_triangle){.mesh = mesh, cluster->place, bvh_triangles(cluster)[i]};
    }
}

static bool list_parts(world_survey *survey, const scene *world, ql_error *error)
{
    for (uint32_t i = 0; i < world->instance_table.count; i++) {
        if (!instance_is_still(world, i, survey->index.head.layers) || instance_is_awaited(world, i))
            continue;

        uint32_t *start = &survey->mesh_starts.items[instance_at(world, i)->mesh];
        if (*start == 0) {
            *start = survey->triangle_count + 1;
            survey->triangle_count += mesh_of(world, i)->triangles.full.triangle_count;
        }
        if (survey->parts.count == MOST_BAKED_PARTS || survey->triangle_count > MOST_TRIANGLES)
            return fail(error, QL_ERROR_LIMIT, "a bake holds at most %d instances, whose meshes have %d triangles",
                        MOST_BAKED_PARTS, MOST_TRIANGLES);
        if (!ARRAY_PUSH(survey->parts, (surveyed_part){part_describe(world, i), i}))
            return fail_memory(error);
    }
    if (survey->parts.count == 0)
        return fail(error, QL_ERROR_UNSUPPORTED, "there is nothing to bake: no still mesh is in bake.layers");

    qsort(survey->parts.items, survey->parts.count, sizeof(surveyed_part), parts_compare);
    return true;
}

bool survey_begin(world_survey *survey, const scene *world, const bake_settings *settings, ql_error *error)
{
    const library *assets = world->assets;
    survey->index.head.layers = settings->layers ? settings->layers : QL_ALL_LAYERS;
    if (!ARRAY_RESERVE(survey->mesh_starts, assets->meshes.slots.count))
        return fail_memory(error);
    if (!list_parts(survey, world, error))
        return false;
    if (!gpu_buffer_create(assets->device, GPU_MEMORY_READBACK, survey->triangle_count * sizeof(mesh_triangle),
                           &survey->triangles))
        return gpu_check(assets->device, error) && fail_memory(error);

    for (uint32_t mesh = 0; mesh < assets->meshes.slots.count; mesh++)
        if (survey->mesh_starts.items[mesh] > 0)
            list_triangles(&((const library_mesh *)pool_at(&assets->meshes, mesh))->triangles, mesh,
                           (mesh_triangle *)survey->triangles.mapped + survey->mesh_starts.items[mesh] - 1);
    return true;
}

// A part's triangles, and their way into some space.
typedef struct placed_part {
    const mesh_triangle *triangles;
    uint32_t count, flags;
    affine placement;
} placed_part;

// Into a space with this origin and unit.
static placed_part place_part(const world_survey *survey, const scene *world, uint32_t part, ql_point origin,
                              double unit_m)
{
    uint32_t instance = survey->parts.items[part].instance;
    const gpu_instance *row = instance_at(world, instance);
    affine placement = instance_placement(row);
    ql_point at = placement.translation;
    return (placed_part){(const mesh_triangle *)survey->triangles.mapped + survey->mesh_starts.items[row->mesh] - 1,
                         mesh_of(world, instance)->triangles.full.triangle_count,
                         row->placement.flags,
                         {glms_mat3_scale(placement.linear, (float)(1 / unit_m)),
                          {(at.x - origin.x) / unit_m, (at.y - origin.y) / unit_m, (at.z - origin.z) / unit_m}}};
}

static void place_corners(const placed_part *part, uint32_t triangle, float3 corners[3])
{
    for (uint32_t i = 0; i < 3; i++) {
        float3 corner = part->triangles[triangle].corners[i];
        corners[i] =
            point_offset(affine_apply(&part->placement, (ql_point){corner.x, corner.y, corner.z}), (ql_point){0});
    }
}

// What sways, shows through or is foliage has no one light on each side.
static bool takes_lightmap(uint32_t flags)
{
    const uint32_t foliage = PROGRAM_MASKED | INSTANCE_DOUBLE_SIDED;
    return !(flags & (PROGRAM_DEFORMED | INSTANCE_NEVER_SOLID | INSTANCE_THIN | INSTANCE_UNLIT)) &&
           (flags & foliage) != foliage;
}

typedef struct part_measure {
    double area_m2;
    double uv_area; // 0 unless its UVs are fit for a lightmap.
} part_measure;

static float uv_area_of(const float2 uvs[3])
{
    return fabsf(glms_vec2_cross(glms_vec2_sub(uvs[1], uvs[0]), glms_vec2_sub(uvs[2], uvs[0]))) / 2;
}

static float area_of(const placed_part *part, uint32_t triangle)
{
    const float3 *corners = part->triangles[triangle].corners;
    return glms_vec3_norm(
               glms_vec3_cross(glms_mat3_mulv(part->placement.linear, glms_vec3_sub(corners[1], corners[0])),
                               glms_mat3_mulv(part->placement.linear, glms_vec3_sub(corners[2], corners[0])))) /
           2;
}

// UVs are fit if they stay in the unit square, do not cover it more than once, and give nearly all of the surface at
// least a quarter of its share of texels.
static part_measure measure_part(const placed_part *part)
{
    const float rounding = 1e-3f;
    part_measure measure = {0};
    bool is_inside = true;
    for (uint32_t i = 0; i < part->count; i++) {
        const float2 *uvs = part->triangles[i].uvs;
        measure.area_m2 += area_of(part, i);
        measure.uv_area += uv_area_of(uvs);
        for (uint32_t corner = 0; corner < 3; corner++)
            is_inside &= glms_vec2_min(uvs[corner]) > -rounding && glms_vec2_max(uvs[corner]) < 1 + rounding;
    }

    double starved_m2 = 0;
    for (uint32_t i = 0; i < part->count && measure.uv_area > 0; i++)
        if (4 * uv_area_of(part->triangles[i].uvs) * measure.area_m2 < area_of(part, i) * measure.uv_area)
            starved_m2 += area_of(part, i);
    if (!is_inside || measure.uv_area > 1 + rounding || starved_m2 > 0.02 * measure.area_m2)
        measure.uv_area = 0;
    return measure;
}

static float fitting_texel_m(const ql_bounds *bounds, double area_m2)
{
    const float usual_m = 0.25f;
    const float least_across = 64;
    float width_m = glms_vec3_max(point_offset(bounds->max, bounds->min));
    float texel_m = fminf(exp2f(floorf(log2f(width_m / least_across))), usual_m);
    return fmaxf(texel_m, exp2f(ceilf(log2f((float)sqrt(area_m2 / MOST_TEXELS)))));
}

// A small thing has finer texels.
static void choose_sheets(baked_part *part, part_measure measure, float texel_m, bool may_use_uvs)
{
    double texels = measure.area_m2 / ((double)texel_m * texel_m);
    part->level = measure.area_m2 == 0 ? BAKE_LEVELS : (uint32_t)((texels < 256) + (texels < 16));
    double uv_scale = measure.uv_area > 0 ? sqrt(texels / measure.uv_area) * (1U << part->level) : 0;
    part->uv_scale = may_use_uvs && uv_scale <= WIDEST_UV_SHEET ? (float)uv_scale : 0;
}

static bool lay_out_texels(world_survey *survey, const scene *world, const bake_settings *settings, ql_error *error)
{
    part_measure *measures = memory_zeroed(survey->parts.count, sizeof *measures);
    if (!measures)
        return fail_memory(error);

    ql_bounds bounds = bounds_empty();
    double area_m2 = 0;
    for (uint32_t i = 0; i < survey->parts.count; i++) {
        placed_part part = place_part(survey, world, i, (ql_point){0}, 1);
        ql_bounds box = instance_box(world, instance_at(world, survey->parts.items[i].instance), &part.placement);
        bounds_add(&bounds, &box);
        if (takes_lightmap(part.flags))
            measures[i] = measure_part(&part);
        area_m2 += measures[i].area_m2;
    }

    // The fraction keeps texels off the round numbers that walls stand at.
    bake_head *head = &survey->index.head;
    head->texel_m = fmaxf(settings->texel_m > 0 ? settings->texel_m : fitting_texel_m(&bounds, area_m2), 1e-9f);
    head->origin = point_add_scaled(bounds.min, GLMS_VEC3_ONE, -(REGION_MARGIN_TEXELS + 0.3183) * head->texel_m);
    for (uint32_t i = 0; i < survey->parts.count; i++)
        choose_sheets(&survey->parts.items[i].stored, measures[i], head->texel_m, settings->file_uvs);
    memory_free(measures);

    float across = glms_vec3_max(point_offset(bounds.max, head->origin)) / head->texel_m / REGION_TEXELS;
    return (across < FARTHEST_REGION - 2 && head->texel_m <= 1e9f) ||
           fail(error, QL_ERROR_LIMIT, "the scene is over %d regions wide; raise bake.texel_m", FARTHEST_REGION);
}

typedef struct region_lister {
    world_survey *survey;
    index_map numbers;
    index_list last_parts; // For each region, the last that was found near it.
    uint32_t part;
    int3 base; // The region that the triangle's corners are measured from.
    float3 corners[3];
} region_lister;

static bool note_region(region_lister *lister, int3 place)
{
    bake_index *index = &lister->survey->index;
    uint64_t key = ((uint64_t)place.x * FARTHEST_REGION + (uint64_t)place.y) * FARTHEST_REGION + (uint64_t)place.z;
    uint32_t number = map_find(&lister->numbers, key);
    if (number == NO_INDEX) {
        number = index->regions.count;
        if (number == MOST_BAKED_REGIONS || !map_set(&lister->numbers, key, number) ||
            !ARRAY_PUSH(index->regions, (region_entry){place, 0}) || !ARRAY_PUSH(lister->last_parts, NO_INDEX))
            return false;
    }

    bool is_known = lister->last_parts.items[number] == lister->part;
    lister->last_parts.items[number] = lister->part;
    return is_known || ARRAY_PUSH(lister->survey->region_parts, (uint2){number, lister->part});
}

// Among the cube of regions that starts at `first`. Halving it keeps a vast triangle from costing its box's volume.
static bool note_regions(region_lister *lister, int3 first, int32_t side)
{
    const int3 base = lister->base;
    float3 corner = {{(float)(first.x - base.x), (float)(first.y - base.y), (float)(first.z - base.z)}};
    if (!triangle_nears_cube(lister->corners, corner, (float)side, (float)REGION_MARGIN_TEXELS / REGION_TEXELS))
        return true;
    if (side == 1)
        return note_region(lister, first);

    int32_t half = side / 2;
    for (int32_t i = 0; i < 8; i++)
        if (!note_regions(lister, (int3){first.x + i % 2 * half, first.y + i / 2 % 2 * half, first.z + i / 4 * half},
                          half))
            return false;
    return true;
}

static bool note_part(region_lister *lister, const scene *world)
{
    const double margin = (double)REGION_MARGIN_TEXELS / REGION_TEXELS;
    const world_survey *survey = lister->survey;
    const bake_head *head = &survey->index.head;
    double side_m = (double)head->texel_m * REGION_TEXELS;
    placed_part part = place_part(survey, world, lister->part, head->origin, side_m);
    ql_bounds box =
        instance_box(world, instance_at(world, survey->parts.items[lister->part].instance), &part.placement);
    int3 first = {(int32_t)(box.min.x - margin), (int32_t)(box.min.y - margin), (int32_t)(box.min.z - margin)};
    double width = MAX(box.max.x - first.x, MAX(box.max.y - first.y, box.max.z - first.z)) + margin;
    if (width < 1)
        return note_region(lister, first);

    lister->base = first;
    part = place_part(survey, world, lister->part, region_corner(head, first), side_m);
    for (uint32_t i = 0; i < part.count; i++) {
        place_corners(&part, i, lister->corners);
        if (!note_regions(lister, first, (int32_t)power_of_two_from((uint32_t)width + 1)))
            return false;
    }
    return true;
}

static int by_region(const void *first, const void *second)
{
    const uint2 *a = first;
    const uint2 *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

static bool list_regions(world_survey *survey, const scene *world, ql_error *error)
{
    region_lister lister = {.survey = survey};
    bool done = true;
    for (; done && lister.part < survey->parts.count; lister.part++)
        done = note_part(&lister, world);
    map_free(&lister.numbers);
    ARRAY_FREE(lister.last_parts);

    uint32_t count = survey->index.regions.count;
    if (!done && count == MOST_BAKED_REGIONS)
        return fail(error, QL_ERROR_LIMIT, "the scene fills over %d regions; raise bake.texel_m", MOST_BAKED_REGIONS);
    if (!done || !ARRAY_RESERVE(survey->region_starts, count + 1))
        return fail_memory(error);

    qsort(survey->region_parts.items, survey->region_parts.count, sizeof(uint2), by_region);
    for (uint32_t i = 0; i < survey->region_parts.count; i++)
        survey->region_starts.items[survey->region_parts.items[i].x + 1] = i + 1;
    return true;
}

static bool fill_index(world_survey *survey, const scene *world, const bake_settings *settings)
{
    bake_index *index = &survey->index;
    index->head.terrain_key = terrain_key(world, index);
    uint64_t key = XXH3_64bits_withSeed(&index->head, sizeof index->head, settings->paths);
    for (uint32_t i = 0; i < survey->parts.count; i++) {
        const baked_part *part = &survey->parts.items[i].stored;
        key = XXH3_64bits_withSeed(part, offsetof(baked_part, object), key + (part->uv_scale > 0));
        if (!ARRAY_PUSH(index->parts, *part))
            return false;
    }

    baked_lamp lamp;
    for (uint32_t i = 0; i < world->lights.slots.count; i++) {
        bool shines = lamp_describe(world, i, &lamp);
        key += shines ? lamp.key : 0;
        if (shines && !ARRAY_PUSH(index->lamps, lamp))
            return false;
    }
    if (index->lamps.count > 0)
        qsort(index->lamps.items, index->lamps.count, sizeof lamp, lamps_compare);
    index->head.key = key;
    return true;
}

bool survey_finish(world_survey *survey, const scene *world, const bake_settings *settings,
                   const baked_daylight *outdoors, ql_error *error)
{
    survey->index.head.daylight = *outdoors;
    return lay_out_texels(survey, world, settings, error) && list_regions(survey, world, error) &&
           (fill_index(survey, world, settings) || fail_memory(error));
}

static bake_triangle turned_over(bake_triangle triangle, float normal_sign)
{
    const bake_triangle given = triangle;
    for (uint32_t i = 0; i < 3; i++) {
        triangle.corners[i] = given.corners[2 - i];
        triangle.normals[i] = glms_vec3_scale(given.normals[2 - i], normal_sign);
        triangle.columns[i] = given.columns[2 - i];
    }
    return triangle;
}

typedef ARRAY(bake_triangle) triangle_list;

static bool gather_part(const placed_part *placed, const baked_part *part, uint32_t number, triangle_list *list)
{
    mat3s linear =
        glms_mat3_scale(placed->placement.linear, 1 / MAX(affine_largest_scale(&placed->placement), FLT_MIN));
    bool is_mirrored = placed->flags & INSTANCE_MIRRORED;
    mat3s cofactors = {.col = {glms_vec3_cross(linear.col[1], linear.col[2]),
                               glms_vec3_cross(linear.col[2], linear.col[0]),
                               glms_vec3_cross(linear.col[0], linear.col[1])}};
    for (uint32_t i = 0; i < placed->count; i++) {
        bake_triangle front = {.uv_sheet = part->uv_scale > 0 ? SHEET_OF_UVS(number, 0) : 0, .level = part->level};
        place_corners(placed, i, front.corners);
        if (!triangle_nears_cube(front.corners, GLMS_VEC3_ZERO, REGION_TEXELS, REGION_MARGIN_TEXELS))
            continue;

        for (uint32_t corner = 0; corner < 3; corner++) {
            float2 uv = placed->triangles[i].uvs[corner];
            front.normals[corner] =
                glms_vec3_normalize(glms_mat3_mulv(cofactors, placed->triangles[i].normals[corner]));
            front.columns[corner] = (float2){{UV_COLUMN(uv.x, part->uv_scale), UV_COLUMN(uv.y, part->uv_scale)}};
        }
        front = is_mirrored ? turned_over(front, -1) : front;
        bake_triangle back = turned_over(front, -1);
        back.uv_sheet += back.uv_sheet > 0;
        if (!ARRAY_PUSH(*list, front) || (placed->flags & INSTANCE_DOUBLE_SIDED && !ARRAY_PUSH(*list, back)))
            return false;
    }
    return true;
}

bool survey_unwrap(const world_survey *survey, const scene *world, uint32_t region, region_samples *samples,
                   ql_error *error)
{
    const bake_head *head = &survey->index.head;
    int3 place = survey->index.regions.items[region].place;
    triangle_list list = {0};
    bool done = true;
    for (uint32_t i = survey->region_starts.items[region]; done && i < survey->region_starts.items[region + 1]; i++) {
        uint32_t part = survey->region_parts.items[i].y;
        placed_part placed = place_part(survey, world, part, region_corner(head, place), head->texel_m);
        done = gather_part(&placed, &survey->parts.items[part].stored, part, &list) || fail_memory(error);
    }

    done = done && unwrap_region(list.items, list.count, place, samples, error);
    ARRAY_FREE(list);
    return done;
}

void survey_free(world_survey *survey, gpu *device)
{
    bake_index_free(&survey->index);
    ARRAY_FREE(survey->parts);
    gpu_buffer_destroy(device, &survey->triangles);
    ARRAY_FREE(survey->mesh_starts);
    ARRAY_FREE(survey->region_parts);
    ARRAY_FREE(survey->region_starts);
}
