#include "scene/mesh_areas.h"

#include "asset/mesh_weld.h"
#include "scene/mesh_areas_shared.h"

// Returns the whole area. Where the two sides of a sheet cancel, each keeps its own normal.
static double list_triangles(const welded_mesh *welded, const float3 *normals, area_triangle *listed)
{
    const welded_triangle *triangles = welded->triangles.items;
    double whole = 0;
    for (uint32_t i = 0; i < welded->triangles.count; i++)
        whole += glms_vec3_norm(welded_normal(welded, &triangles[i]));

    double before = 0;
    for (uint32_t i = 0; whole > 0 && i < welded->triangles.count; i++) {
        float3 own = welded_normal(welded, &triangles[i]);
        listed[i] = (area_triangle){(uint32_t)(before / whole * UINT32_MAX), triangles[i].place,
                                    .vertices = triangles[i].vertices};
        before += glms_vec3_norm(own);
        for (int corner = 0; corner < 3; corner++) {
            float3 smooth = normals[triangles[i].points[corner]];
            listed[i].normals[corner] =
                pack_direction(glms_vec3_dot(smooth, own) > 0.01f * glms_vec3_norm2(own) ? smooth : own);
        }
    }
    return whole / 2;
}

bool mesh_measure_areas(gpu *device, library_mesh *mesh)
{
    size_t count = mesh->triangles.full.triangle_count;
    if (mesh->areas.block || count == 0)
        return true;

    welded_mesh welded = {0};
    float3 *normals = mesh_weld(&mesh->triangles, &welded) ? memory_zeroed(welded.points.count, sizeof *normals) : NULL;
    area_triangle *listed = memory_zeroed(count, sizeof *listed);
    if (normals && listed) {
        welded_sum_normals(&welded, normals);
        mesh->area = (float)list_triangles(&welded, normals, listed);
    }
    bool is_done = normals && listed &&
                   gpu_buffer_create(device, GPU_MEMORY_DEVICE, count * sizeof *listed, &mesh->areas) &&
                   gpu_upload(device, &mesh->areas, 0, listed, count * sizeof *listed);
    if (!is_done)
        gpu_buffer_destroy(device, &mesh->areas);
    memory_free(listed);
    memory_free(normals);
    welded_free(&welded);
    return is_done;
}
