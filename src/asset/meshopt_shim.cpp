// Keeps meshoptimizer's exceptions out of C.
#include "asset/meshopt_shim.h"

#include <new>

namespace
{
template <typename Call> bool had_memory(Call call)
{
    try {
        call();
        return true;
    } catch (const std::bad_alloc &) {
        return false;
    }
}
} // namespace

bool shim_weld(uint32_t *welded, const uint32_t *indices, size_t index_count, size_t vertex_count,
               const meshopt_Stream *streams, size_t stream_count)
{
    return had_memory([&] {
        meshopt_generateShadowIndexBufferMulti(welded, indices, index_count, vertex_count, streams, stream_count);
    });
}

bool shim_renumber(uint32_t *numbers, const uint32_t *values, size_t count, size_t *distinct_count)
{
    return had_memory([&] {
        // Each value is taken as a vertex of an unindexed mesh.
        const unsigned int *no_indices = nullptr;
        *distinct_count = meshopt_generateVertexRemap(numbers, no_indices, count, values, count, sizeof *values);
    });
}

bool shim_number_positions(uint32_t *numbers, const float *positions, size_t count)
{
    return had_memory([&] {
        const unsigned int *no_indices = nullptr;
        meshopt_generateVertexRemap(numbers, no_indices, count, positions, count, sizeof(float[3]));
    });
}

bool shim_build_meshlets(shim_meshlets *build)
{
    return had_memory([&] {
        build->meshlet_count =
            meshopt_buildMeshlets(build->meshlets, build->meshlet_vertices, build->meshlet_triangles, build->indices,
                                  build->index_count, build->positions, build->vertex_count, sizeof(float[3]),
                                  build->max_vertices, build->max_triangles, build->cone_weight);
    });
}

bool shim_scan_meshlets(shim_meshlets *build)
{
    return had_memory([&] {
        build->meshlet_count = meshopt_buildMeshletsScan(
            build->meshlets, build->meshlet_vertices, build->meshlet_triangles, build->indices, build->index_count,
            build->vertex_count, build->max_vertices, build->max_triangles);
    });
}
