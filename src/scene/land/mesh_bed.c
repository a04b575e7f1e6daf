#include "scene/land/mesh_bed.h"

#include "scene/scene.h"

enum {
    MOST_TRIANGLES = 1 << 24,
    MOST_SIDE = 2048,
};

typedef struct gathering {
    mesh_bed *made;
    uint64_t triangle_count;
} gathering;

static const mesh_bvh *triangles_of(const scene *world, const gpu_instance *row)
{
    return &((const library_mesh *)pool_at(&world->assets->meshes, row->mesh))->triangles;
}

static void measure(scene *world, uint32_t instance, void *context)
{
    gathering *work = context;
    const gpu_instance *row = instance_at(world, instance);
    if (row->placement.flags & INSTANCE_LAND)
        return;

    affine placement = instance_placement(row);
    ql_bounds box = instance_box(world, row, &placement);
    bounds_add(&work->made->bounds, &box);
    work->triangle_count += triangles_of(world, row)->full.triangle_count;
}

// Twice the area as seen from above, which is positive for a triangle that faces up.
static double plan_area(float3 first, float3 second, double x, double z)
{
    return ((double)second.z - first.z) * (x - first.x) - ((double)second.x - first.x) * (z - first.z);
}

// Keeps those that face up, or can be seen from above.
static void gather(scene *world, uint32_t instance, void *context)
{
    mesh_bed *made = ((gathering *)context)->made;
    const gpu_instance *row = instance_at(world, instance);
    const mesh_bvh *copies = triangles_of(world, row);
    affine placement = instance_placement(row);
    const uint32_t *colors = copies->colors;
    for (uint32_t offset = 0; !(row->placement.flags & INSTANCE_LAND) && offset < copies->full.word_count;) {
        const bvh_cluster *cluster = bvh_cluster_at(copies, offset);
        for (uint32_t i = 0; i < bvh_triangle_count(cluster); i++) {
            bed_triangle copy;
            for (uint32_t corner = 0; corner < 3; corner++) {
                uint32_t vertex = bvh_corner(bvh_triangles(cluster)[i], corner);
                float3 at = bvh_position(cluster, vertex);
                copy.corners[corner] =
                    point_offset(affine_apply(&placement, (ql_point){at.x, at.y, at.z}), made->bounds.min);
                copy.colors[corner] = colors ? colors[vertex] : UINT32_MAX;
            }
            double area = plan_area(copy.corners[0], copy.corners[1], copy.corners[2].x, copy.corners[2].z);
            bool faces_up = (area > 0) != ((row->placement.flags & INSTANCE_MIRRORED) != 0);
            if (area != 0 && (faces_up || row->placement.flags & INSTANCE_DOUBLE_SIDED))
                made->triangles.items[made->triangles.count++] = copy;
        }
        colors = colors ? colors + bvh_vertex_count(cluster) : NULL;
        offset += bvh_cluster_words(cluster);
    }
}

static uint2 square_at(const mesh_bed *from, double x, double z)
{
    const ql_bounds *bounds = &from->bounds;
    return (uint2){(uint32_t)CLAMP(x / (bounds->max.x - bounds->min.x) * from->side, 0, from->side - 1),
                   (uint32_t)CLAMP(z / (bounds->max.z - bounds->min.z) * from->side, 0, from->side - 1)};
}

// Returns how many entries the list needs. With `starts`, counts each square's; with `listed` too, fills them in.
static uint64_t bin_triangles(mesh_bed *made)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < made->triangles.count; i++) {
        const float3 *corners = made->triangles.items[i].corners;
        float3 low = glms_vec3_minv(corners[0], glms_vec3_minv(corners[1], corners[2]));
        float3 high = glms_vec3_maxv(corners[0], glms_vec3_maxv(corners[1], corners[2]));
        uint2 first = square_at(made, low.x, low.z);
        uint2 last = square_at(made, high.x, high.z);
        total += (uint64_t)(last.x - first.x + 1) * (last.y - first.y + 1);
        for (uint32_t z = first.y; made->starts && z <= last.y; z++) {
            for (uint32_t *start = &made->starts[z * made->side + first.x];
                 start <= &made->starts[z * made->side + last.x]; start++) {
                if (made->listed)
                    made->listed[--*start] = i;
                else
                    ++*start;
            }
        }
    }
    return total;
}

// The grid is made coarser until long triangles no longer swell the list.
static bool make_grid(mesh_bed *made)
{
    const uint64_t most_entries = 8ULL * made->triangles.count + (1 << 16);
    made->side = MIN((uint32_t)sqrt(made->triangles.count) + 1, MOST_SIDE);
    while (bin_triangles(made) > most_entries)
        made->side /= 2;

    size_t squares = (size_t)made->side * made->side;
    made->starts = memory_zeroed(squares + 1, sizeof *made->starts);
    uint32_t *listed = made->starts ? memory_allocate((bin_triangles(made) + 1) * sizeof *listed) : NULL;
    if (!listed)
        return false;

    for (size_t i = 1; i <= squares; i++)
        made->starts[i] += made->starts[i - 1];
    made->listed = listed;
    bin_triangles(made);
    return true;
}

bool mesh_bed_create(scene *world, uint32_t object, mesh_bed *made, ql_error *error)
{
    *made = (mesh_bed){.bounds = bounds_empty()};
    gathering work = {made, 0};
    scene_apply_moves(world);
    scene_visit_instances(world, object, measure, &work);
    if (work.triangle_count > MOST_TRIANGLES)
        return fail(error, QL_ERROR_LIMIT, "the ground has more than %d triangles", MOST_TRIANGLES);
    if (!ARRAY_RESERVE(made->triangles, work.triangle_count))
        return fail_memory(error);

    scene_visit_instances(world, object, gather, &work);
    if (made->triangles.count == 0)
        return fail(error, QL_ERROR_ARGUMENT,
                    "the ground has no triangle that faces up; a model must have finished loading");
    return make_grid(made) || fail_memory(error);
}

void mesh_bed_free(mesh_bed *made)
{
    ARRAY_FREE(made->triangles);
    memory_free(made->starts);
    memory_free(made->listed);
}

static bed_spot spot_on(const bed_triangle *triangle, float3 weights, float height_m)
{
    const float3 *corners = triangle->corners;
    float3 normal = glms_vec3_cross(glms_vec3_normalize(glms_vec3_sub(corners[1], corners[0])),
                                    glms_vec3_normalize(glms_vec3_sub(corners[2], corners[0])));
    bed_spot spot = {height_m,
                     .normal = glms_vec3_scale(normal, copysignf(1, normal.y) / (glms_vec3_norm(normal) + FLT_MIN))};
    for (uint32_t corner = 0; corner < 3; corner++)
        for (uint32_t channel = 0; channel < 4; channel++)
            spot.color.raw[channel] +=
                weights.raw[corner] * (float)(triangle->colors[corner] >> 8 * channel & 255U) / 255;
    return spot;
}

bed_spot mesh_bed_spot(const mesh_bed *from, double x, double z)
{
    const float overlap = 1e-5f;
    bed_spot top = {.height_m = NAN};
    uint2 square = square_at(from, x, z);
    const uint32_t *starts = &from->starts[square.y * from->side + square.x];
    for (uint32_t i = starts[0]; i < starts[1]; i++) {
        const bed_triangle *triangle = &from->triangles.items[from->listed[i]];
        const float3 *corners = triangle->corners;
        float3 areas = {{(float)plan_area(corners[1], corners[2], x, z), (float)plan_area(corners[2], corners[0], x, z),
                         (float)plan_area(corners[0], corners[1], x, z)}};
        float3 weights = glms_vec3_divs(areas, areas.x + areas.y + areas.z);
        float height_m = weights.x * corners[0].y + weights.y * corners[1].y + weights.z * corners[2].y;
        if (glms_vec3_min(weights) >= -overlap && !(height_m <= top.height_m))
            top = spot_on(triangle, weights, height_m);
    }
    return top;
}
