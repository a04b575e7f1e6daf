// The meshes that regions of grass share. Their box is the region's, from -1 to 1.
#include "asset/lod/hierarchy.h"
#include "scene/land/grass.h"

enum {
    MOST_SEGMENTS = 1 << (GRASS_SHAPES - 1),
    MOST_BLADE_VERTICES = 2 * MOST_SEGMENTS + 1,
};

// Whole blades, so that no vertex is shaped twice.
static cluster make_cluster(uint32_t first_blade, uint32_t blade_count, uint32_t blade_vertices)
{
    cluster made = {.vertex_count = blade_count * blade_vertices};
    for (uint32_t vertex = 0; vertex < made.vertex_count; vertex++) {
        made.vertices[vertex] = first_blade * blade_vertices + vertex;
        for (uint32_t corner = 0; vertex % blade_vertices + 2 < blade_vertices && corner < 3; corner++)
            made.corners[3 * made.triangle_count + corner] = (uint8_t)(vertex + corner);
        made.triangle_count += vertex % blade_vertices + 2 < blade_vertices;
    }
    return made;
}

static bool pack(surface *shapes, uint32_t blade_vertices, asset_mesh *mesh)
{
    enum {
        MOST_CLUSTERS = GRASS_GROUPS * (GROUP_BLADES / (CLUSTER_MAX_VERTICES / MOST_BLADE_VERTICES) + 1)
    };
    uint32_t most_blades = CLUSTER_MAX_VERTICES / blade_vertices;
    uint32_t per_group = divide_up(GROUP_BLADES, most_blades);
    cluster_list clusters = {memory_allocate(MOST_CLUSTERS * sizeof(cluster)), GRASS_GROUPS * per_group};
    for (uint32_t i = 0; clusters.items && i < clusters.count; i++) {
        uint32_t first = i * GROUP_BLADES / per_group;
        clusters.items[i] = make_cluster(first, (i + 1) * GROUP_BLADES / per_group - first, blade_vertices);
    }

    packed_clusters packed = {0};
    bool done = clusters.items && hierarchy_of_one_level(shapes, &clusters, NULL, &packed);
    shapes->min = glms_vec3_fill(-1);
    shapes->max = GLMS_VEC3_ONE;
    for (uint32_t i = 0; done && i < packed.count; i++) {
        packed_cluster *each = &packed.items[i];
        each->min = shapes->min;
        each->max = shapes->max;
        each->reach = sqrtf(3);
        each->bounds = (cluster_bounds){.radius = each->reach,
                                        .coarser.error = LOD_NEVER_FINE,
                                        .cone = CLUSTER_NO_CONE,
                                        .triangle_count = each->bounds.triangle_count,
                                        .level = i / per_group};
    }
    done = done && mesh_gather(shapes, &packed, mesh);
    hierarchy_free(&packed);
    memory_free(clusters.items);
    return done;
}

uint32_t blade_mesh_add(library *assets, uint32_t shape, ql_error *error)
{
    uint32_t segments = MOST_SEGMENTS >> shape;
    uint32_t blade_vertices = 2 * segments + 1;
    surface shapes = {GRASS_GROUPS * GROUP_BLADES * blade_vertices,
                      .index_count = 3 * GRASS_GROUPS * GROUP_BLADES * (blade_vertices - 2),
                      .step = 1.0f / MOST_SEGMENTS};
    shapes.positions = memory_allocate(shapes.vertex_count * sizeof(float3));
    for (uint32_t i = 0; shapes.positions && i < shapes.vertex_count; i++) {
        uint32_t blade = i / blade_vertices;
        uint32_t joint = i % blade_vertices / 2;
        float side = joint == segments ? 0 : i % blade_vertices % 2 ? 1 : -1;
        shapes.positions[i] = (float3){{(float)blade, (float)joint / (float)segments, side}};
    }

    asset_mesh mesh = {0};
    bool is_packed = (shapes.positions && pack(&shapes, blade_vertices, &mesh)) || fail_memory(error);
    uint32_t index = is_packed ? library_adopt_mesh(assets, &mesh, &(mesh_bvh){0}, error) : NO_INDEX;
    mesh_free(&mesh);
    memory_free(shapes.positions);
    return index;
}
