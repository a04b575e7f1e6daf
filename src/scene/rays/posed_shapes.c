#include "scene/rays/posed_shapes.h"

#include "scene/rays/rays_shared.h"

#include <stdlib.h>

extern const gpu_shader shader_pose_triangles, shader_pose_nodes;

enum {
    MOST_COARSE_SHAPES = 64,
    MOST_SHAPES = 65535, // That one dispatch takes.
};

typedef struct ranked_skin {
    float distance_m;
    uint32_t skin;
} ranked_skin;

static int nearer_first(const void *first, const void *second)
{
    const ranked_skin *one = first, *other = second;
    return one->distance_m != other->distance_m ? (one->distance_m < other->distance_m ? -1 : 1)
                                                : (one->skin < other->skin ? -1 : 1);
}

// Keeps the nearest few in order, and returns how many there are.
static uint32_t keep_nearest(ranked_skin *ranked, uint32_t count, ranked_skin offered)
{
    uint32_t place = count;
    for (; place > 0 && ranked[place - 1].distance_m > offered.distance_m; place--)
        ranked[place] = ranked[place - 1];
    ranked[place] = offered;
    return MIN(count + 1, MOST_COARSE_SHAPES);
}

static const gpu_instance *row_of(const scene *world, uint32_t skin)
{
    return instance_at(world, skin_at(&world->motion, skin)->instance);
}

static const mesh_shape *shape_of(const scene *world, uint32_t skin, ray_detail detail)
{
    return &((const library_mesh *)pool_at(&world->assets->meshes, row_of(world, skin)->mesh))->shapes[detail];
}

static uint32_t rank_skins(const scene *world, ray_detail detail, ray_eyes eyes, ranked_skin *ranked)
{
    uint32_t count = 0;
    for (uint32_t skin = 0; skin < world->motion.skins.slots.count; skin++) {
        if (!pool_is_live(&world->motion.skins, skin) || row_of(world, skin)->placement.flags & INSTANCE_HIDDEN ||
            !shape_of(world, skin, detail)->buffer.block)
            continue;

        ql_point place = instance_placement(row_of(world, skin)).translation;
        float distance_m = FLT_MAX;
        for (uint32_t i = 0; i < eyes.count; i++)
            distance_m = fminf(distance_m, glms_vec3_norm(point_offset(place, eyes.points[i])));
        if (detail == RAYS_COARSE)
            count = keep_nearest(ranked, count, (ranked_skin){distance_m, skin});
        else
            ranked[count++] = (ranked_skin){distance_m, skin};
    }

    if (count > MOST_SHAPES)
        qsort(ranked, count, sizeof *ranked, nearer_first);
    return MIN(count, MOST_SHAPES);
}

gpu_address posed_shapes_update(scene *world, const scene_frame *drawn, ray_detail detail, ray_eyes eyes, graph *frame)
{
    size_t slots = world->motion.skins.slots.count;
    if (!motion_has_skins(&world->motion))
        return 0;

    ranked_skin *ranked = graph_scratch(frame, slots, sizeof *ranked);
    ray_mesh *rows = graph_scratch(frame, slots, sizeof *rows);
    shape_posing *shapes = graph_scratch(frame, slots, sizeof *shapes);
    if (!ranked || !rows || !shapes)
        return 0;

    uint32_t count = rank_skins(world, detail, eyes, ranked);
    uint64_t bytes = 0;
    uint32_t most_triangles = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t skin = ranked[i].skin;
        uint32_t mesh = row_of(world, skin)->mesh;
        rows[skin] = *(const ray_mesh *)table_row(&world->assets->shapes[detail].rows, mesh);
        shapes[i] = (shape_posing){
            rows[skin].nodes, bytes, rows[skin].node_count, shape_of(world, skin, detail)->triangle_count, mesh, skin};
        bytes += shapes[i].node_count * (sizeof(bvh_node) + sizeof(posed_box)) +
                 shapes[i].triangle_count * sizeof(ray_triangle);
        most_triangles = MAX(most_triangles, shapes[i].triangle_count);
    }

    gpu_buffer *buffer = &world->motion.shapes[detail];
    if (!gpu_buffer_reserve(world->assets->device, bytes, buffer))
        graph_fail(frame, QL_ERROR_MEMORY, "there is no memory to trace rays through %u skinned meshes", count);
    for (uint32_t i = 0; i < count; i++)
        rows[shapes[i].skin].nodes = shapes[i].posed += buffer->address;

    gpu_address listed = graph_constants(frame, shapes, count * sizeof *shapes);
    for (int fits = 0; count > 0 && fits <= 1; fits++) {
        graph_pass *pass = graph_compute(frame, fits ? &shader_pose_nodes : &shader_pose_triangles);
        graph_write_buffer(pass, drawn->uploads);
        GRAPH_DISPATCH(pass, ((uint3){fits ? POSING_THREADS : most_triangles, count, 1}), posing_params, drawn->tables,
                       listed);
    }
    return graph_constants(frame, rows, slots * sizeof *rows);
}
