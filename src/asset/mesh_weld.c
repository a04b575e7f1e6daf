#include "asset/mesh_weld.h"

#include "base/map.h"
#include "base/pool.h"

#include <xxhash.h>

static uint32_t find_or_add(welded_mesh *welded, index_map *known, welded_point point)
{
    float3 position = glms_vec3_adds(point.position, 0); // Minus zero becomes zero.
    uint64_t key = XXH3_64bits(&position, sizeof position) | 1U;
    uint32_t index = map_find(known, key);
    if (index == NO_INDEX && map_set(known, key, welded->points.count) && ARRAY_PUSH(welded->points, point))
        index = welded->points.count - 1;
    return index;
}

bool mesh_weld(const mesh_bvh *mesh, welded_mesh *welded)
{
    const uint32_t vertex_bits = 0xffffff;
    index_map known = {0};
    const uint32_t *colors = mesh->colors;
    bool has_room = ARRAY_RESERVE(welded->triangles, mesh->full.triangle_count);
    for (uint32_t offset = 0; has_room && offset < mesh->full.word_count;) {
        const bvh_cluster *cluster = bvh_cluster_at(mesh, offset);
        uint32_t points[CLUSTER_MAX_VERTICES] = {0};
        for (uint32_t i = 0; has_room && i < bvh_vertex_count(cluster); i++) {
            points[i] = find_or_add(
                welded, &known, (welded_point){bvh_position(cluster, i), cluster->place, i, colors ? *colors++ : 0});
            has_room = points[i] != NO_INDEX;
        }
        for (uint32_t i = 0; has_room && i < bvh_triangle_count(cluster); i++) {
            uint32_t word = bvh_triangles(cluster)[i];
            welded->triangles.items[welded->triangles.count++] = (welded_triangle){
                {points[bvh_corner(word, 0)], points[bvh_corner(word, 1)], points[bvh_corner(word, 2)]},
                cluster->place,
                word & vertex_bits};
        }
        offset += bvh_cluster_words(cluster);
    }
    map_free(&known);
    return has_room;
}

void welded_free(welded_mesh *welded)
{
    ARRAY_FREE(welded->points);
    ARRAY_FREE(welded->triangles);
}

float3 welded_normal(const welded_mesh *welded, const welded_triangle *triangle)
{
    const welded_point *points = welded->points.items;
    float3 first = points[triangle->points[0]].position;
    return glms_vec3_cross(glms_vec3_sub(points[triangle->points[1]].position, first),
                           glms_vec3_sub(points[triangle->points[2]].position, first));
}

void welded_sum_normals(const welded_mesh *welded, float3 *normals)
{
    for (uint32_t i = 0; i < welded->triangles.count; i++) {
        const welded_triangle *triangle = &welded->triangles.items[i];
        float3 normal = welded_normal(welded, triangle);
        for (int corner = 0; corner < 3; corner++)
            normals[triangle->points[corner]] = glms_vec3_add(normals[triangle->points[corner]], normal);
    }
}
