// Copies a group of clusters out of the surface, and the result back into it.
#include "asset/lod/piece.h"

#include "asset/meshopt_shim.h"

#include <float.h>

static wedge_values read_values(const surface *mesh, uint32_t vertex)
{
    wedge_values values = {.raw = {0}};
    if (mesh->normals)
        values.normal = mesh->normals[vertex];
    if (mesh->colors)
        values.color = mesh->colors[vertex];
    if (mesh->tangents)
        values.tangent = mesh->tangents[vertex];
    for (int set = 0; set < 2; set++)
        if (mesh->uvs[set])
            values.uvs[set] = mesh->uvs[set][vertex];
    return values;
}

// A direction that has averaged to nothing stays as it was.
static void write_values(surface *mesh, uint32_t vertex, const wedge_values *values)
{
    const float least_length = 1e-3f;
    if (mesh->normals && glms_vec3_norm(values->normal) > least_length)
        mesh->normals[vertex] = unit_or_zero(values->normal);
    if (mesh->colors)
        mesh->colors[vertex] = values->color;
    if (mesh->tangents && glms_vec3_norm(glms_vec3(values->tangent)) > least_length)
        mesh->tangents[vertex] = glms_vec4(unit_or_zero(glms_vec3(values->tangent)), values->tangent.w < 0 ? -1 : 1);
    for (int set = 0; set < 2; set++)
        if (mesh->uvs[set])
            mesh->uvs[set][vertex] = values->uvs[set];
}

static void place_points(piece *work)
{
    float3 min = {{FLT_MAX, FLT_MAX, FLT_MAX}};
    float3 max = glms_vec3_negate(min);
    for (uint32_t i = 0; i < work->point_count; i++) {
        min = glms_vec3_minv(min, work->points[i].original);
        max = glms_vec3_maxv(max, work->points[i].original);
    }
    work->origin = glms_vec3_center(min, max);
    work->unit = fmaxf(glms_vec3_max(glms_vec3_sub(max, min)), work->source->mesh->step);

    for (uint32_t i = 0; i < work->point_count; i++) {
        piece_point *point = &work->points[i];
        point->at = glms_vec3_scale(glms_vec3_sub(point->original, work->origin), 1 / work->unit);
        point->first_corner = PIECE_NONE;
        point->merged_into = i;
        if (work->source->is_shared[point->id]) {
            point->kind = POINT_LOCKED;
            work->locked_count++;
        }
    }
}

// Every cluster's vertices in turn, and the wedge and point that each becomes.
typedef struct vertex_roll {
    uint32_t count;
    uint32_t *vertices, *wedges, *points;
} vertex_roll;

static bool number_vertices(piece *work, const cluster *const *clusters, uint32_t cluster_count, vertex_roll *roll)
{
    for (uint32_t i = 0; i < cluster_count; i++) {
        roll->count += clusters[i]->vertex_count;
        work->triangle_count += clusters[i]->triangle_count;
    }
    roll->vertices = ARENA_NEW(&work->memory, uint32_t, roll->count);
    roll->wedges = ARENA_NEW(&work->memory, uint32_t, roll->count);
    roll->points = ARENA_NEW(&work->memory, uint32_t, roll->count);
    uint32_t *ids = ARENA_NEW(&work->memory, uint32_t, roll->count);
    if (!roll->vertices || !roll->wedges || !roll->points || !ids)
        return false;

    for (uint32_t i = 0, listed = 0; i < cluster_count; i++)
        for (uint32_t vertex = 0; vertex < clusters[i]->vertex_count; vertex++, listed++) {
            roll->vertices[listed] = clusters[i]->vertices[vertex];
            ids[listed] = work->source->point_ids[roll->vertices[listed]];
        }

    size_t wedge_count = 0;
    size_t point_count = 0;
    bool done = shim_renumber(roll->wedges, roll->vertices, roll->count, &wedge_count) &&
                shim_renumber(roll->points, ids, roll->count, &point_count);
    work->wedge_count = (uint32_t)wedge_count;
    work->point_count = (uint32_t)point_count;
    return done;
}

bool piece_load(piece *work, const lod_surface *source, const cluster *const *clusters, uint32_t cluster_count)
{
    *work = (piece){.source = source};
    vertex_roll roll = {0};
    if (!number_vertices(work, clusters, cluster_count, &roll))
        return false;

    work->live_count = work->triangle_count;
    work->points = ARENA_NEW(&work->memory, piece_point, work->point_count);
    work->wedges = ARENA_NEW(&work->memory, piece_wedge, work->wedge_count);
    work->corners = ARENA_NEW(&work->memory, piece_corner, 3 * (size_t)work->triangle_count);
    work->is_removed = ARENA_NEW(&work->memory, bool, work->triangle_count);
    if (!work->points || !work->wedges || !work->corners || !work->is_removed)
        return false;

    for (uint32_t i = 0; i < roll.count; i++) {
        uint32_t vertex = roll.vertices[i];
        work->points[roll.points[i]] =
            (piece_point){.id = source->point_ids[vertex],
                          .original = source->mesh->positions[vertex],
                          .binding = source->mesh->bindings ? source->mesh->bindings[vertex] : 0};
        work->wedges[roll.wedges[i]] =
            (piece_wedge){read_values(source->mesh, vertex), vertex, source->is_shared[source->point_ids[vertex]]};
    }
    place_points(work);

    for (uint32_t i = 0, first_listed = 0, corner = 0; i < cluster_count; first_listed += clusters[i++]->vertex_count)
        for (uint32_t within = 0; within < 3 * clusters[i]->triangle_count; within++, corner++) {
            uint32_t listed = first_listed + clusters[i]->corners[within];
            piece_point *point = &work->points[roll.points[listed]];
            work->corners[corner] = (piece_corner){roll.points[listed], roll.wedges[listed], point->first_corner};
            point->first_corner = corner;
        }
    return true;
}

static float3 stored_position(const piece *work, const piece_point *point)
{
    if (!point->has_moved)
        return point->original;
    return surface_snap(work->source->mesh, glms_vec3_muladds(point->at, work->unit, work->origin));
}

const uint32_t *piece_store(piece *work)
{
    const lod_surface *target = work->source;
    uint32_t *indices = ARENA_NEW(&work->memory, uint32_t, 3 * (size_t)work->live_count);
    uint32_t *point_plus_one = ARENA_NEW(&work->memory, uint32_t, work->wedge_count);
    if (!indices || !point_plus_one)
        return NULL;

    for (uint32_t corner = 0, count = 0; corner < 3 * work->triangle_count; corner++)
        if (!work->is_removed[corner / 3]) {
            indices[count++] = work->wedges[work->corners[corner].wedge].vertex;
            point_plus_one[work->corners[corner].wedge] = work->corners[corner].point + 1;
        }

    for (uint32_t i = 0; i < work->wedge_count; i++) {
        const piece_wedge *wedge = &work->wedges[i];
        if (point_plus_one[i] == 0 || wedge->is_locked)
            continue;
        const piece_point *point = &work->points[point_plus_one[i] - 1];
        target->mesh->positions[wedge->vertex] = stored_position(work, point);
        if (target->mesh->bindings && target->point_ids[wedge->vertex] != point->id)
            target->mesh->bindings[wedge->vertex] = point->binding;
        target->point_ids[wedge->vertex] = point->id;
        write_values(target->mesh, wedge->vertex, &wedge->values);
    }
    return indices;
}
