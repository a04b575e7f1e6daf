// The faces of shadowed lamps, as views to draw and as maps to look up.
#include "features/shadows/lamp_choice.h"
#include "features/shadows/maps.h"

#include <xxhash.h>

enum {
    LEAST_TILE_SHIFT = 6,
    MOST_TILES_ACROSS = 8, // A filter reaches one tile, and a large lamp's penumbra is wide.
    LEAST_SPARSE_PX = 256,
};

static gpu_lamp_shadow describe_lamp(const scene *world, const shadowed_lamp *lamp, ql_point eye, gpu_shadow_map map)
{
    const ql_light_desc *desc = &scene_light_at(world, lamp->light)->desc;
    bool is_cube = lamp->face_count == CUBE_FACES;
    mat3s axes = glms_mat3_identity();
    if (!is_cube) {
        axes.col[2] = float3_from(desc->direction);
        axes.col[0] =
            glms_vec3_normalize(glms_vec3_cross(axes.col[2], fabsf(desc->direction.y) < 0.999f ? GLMS_YUP : GLMS_ZUP));
        axes.col[1] = glms_vec3_cross(axes.col[2], axes.col[0]);
    }

    // The near plane is well inside the smallest likely bulb, so that a lamp against a wall does not shine through it.
    float near_m = lamp_radius_m(world, &(ql_light_desc){.range_m = desc->range_m}) / 10;
    float tangent = FACE_MARGIN * (is_cube ? 1 : tanf(glm_rad(MAX(desc->outer_cone_degrees, 0.1f))));
    float focal_px = (float)lamp->size / 2 / tangent;
    map.tiles += (uint64_t)lamp->slot * CUBE_FACES * sizeof(map_tiles);
    map.size = lamp->size;
    map.tile_shift = MAX((uint32_t)__builtin_ctz(lamp->size / MOST_TILES_ACROSS), LEAST_TILE_SHIFT);
    map.range_m = desc->range_m;

    gpu_lamp_shadow described = {map,
                                 .axes = {axes.col[0], axes.col[1], axes.col[2]},
                                 .position = point_offset(desc->position, eye),
                                 .near_m = near_m,
                                 .focal_px = focal_px,
                                 .penumbra_per_depth = lamp_radius_m(world, desc) * focal_px / near_m,
                                 .blur = (float)lamp->size / lamp->earned_px,
                                 .strength = lamp->strength,
                                 .lamp = lamp->light,
                                 .face_count = lamp->face_count,
                                 .range_m = lamp_reach_m(world, desc)};
    for (uint32_t face = 0; face < lamp->face_count; face++) {
        uint2 corner = atlas_corner(lamp->blocks[face]);
        described.offsets[face] = corner.x | corner.y << 16U;
    }
    return described;
}

static view_shape face_shape(const gpu_lamp_shadow *lamp, ql_point position, uint32_t face)
{
    uint32_t axis = lamp->face_count == 1 ? 2 : face / 2;
    return (view_shape){position,
                        lamp->axes[(axis + 1) % 3],
                        lamp->axes[(axis + 2) % 3],
                        glms_vec3_scale(lamp->axes[axis], face % 2 ? -1 : 1),
                        {lamp->map.size, lamp->map.size},
                        lamp->focal_px,
                        .near_m = lamp->near_m};
}

// Whether the camera sees any of what the face serves: a pyramid, cut off by the lamp's reach.
static bool is_seen(const gpu_view *camera, const gpu_lamp_shadow *lamp, const view_shape *face)
{
    float tangent = (float)face->size.x / 2 / face->focal_px / FACE_MARGIN;
    for (int i = 0; i < VIEW_PLANES; i++) {
        float3 inward = glms_vec3(camera->planes[i]);
        float aside = fabsf(glms_vec3_dot(inward, face->right)) + fabsf(glms_vec3_dot(inward, face->down));
        float reach = CLAMP(glms_vec3_dot(inward, face->forward) + 1.01f * tangent * aside, 0, 1);
        if (glms_vec4_dot(camera->planes[i], glms_vec4(lamp->position, 1)) < -reach * lamp->range_m)
            return false;
    }
    return true;
}

static void add_faces(map_batch *batch, const shadowed_view *view, const gpu_view *camera, shadowed_lamp *lamp,
                      const gpu_lamp_shadow *described, bool is_sparse)
{
    ql_point position = scene_light_at(batch->job->world, lamp->light)->desc.position;
    float3 axis = described->axes[2];
    const double inputs[] = {position.x,
                             position.y,
                             position.z,
                             axis.x,
                             axis.y,
                             axis.z,
                             described->focal_px,
                             described->near_m,
                             described->map.range_m};
    uint64_t key = XXH3_64bits(inputs, sizeof inputs);

    for (uint32_t face = 0; face < lamp->face_count; face++) {
        view_shape shape = face_shape(described, position, face);
        gpu_shadow_map map = described->map;
        map.tiles += face * sizeof(map_tiles);
        map.offset = (uint2){described->offsets[face] & 0xFFFFU, described->offsets[face] >> 16U};
        if (is_seen(camera, described, &shape))
            maps_add(batch, &(map_request){&shape, map, &view->history->lamp_maps, &lamp->records[face], key,
                                           .is_sparse = is_sparse});
    }
}

// Those that are at least this wide are sparse, while there are places for them.
static uint32_t least_sparse_px(const lamp_history *history)
{
    uint32_t least = history->space.size / 4;
    for (; least > LEAST_SPARSE_PX; least /= 2) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < history->lamps.count; i++)
            count += history->lamps.items[i].size >= least / 2;
        if (count > SPARSE_LAMPS)
            break;
    }
    return MAX(least, LEAST_SPARSE_PX);
}

gpu_address lamp_shadows_plan(map_batch *batch, const shadowed_view *view, uint32_t *count, sparse_lamps *sparse)
{
    const shadows_job *job = batch->job;
    lamp_history *history = &view->history->lamps;
    if (job->world->casting_lamp_count == 0 || job->settings->lamps == 0) {
        maps_free(&view->history->lamp_maps, graph_device(batch->frame));
        lamp_history_free(history);
        return 0;
    }

    uint32_t atlas_px = atlas_size(job->settings, view->shape->size);
    gpu_view camera = view_to_gpu(view->shape, view->shape, GLMS_VEC2_ZERO);
    if (!lamps_choose(job, view, &camera, atlas_px)) {
        graph_fail(batch->frame, QL_ERROR_MEMORY, "out of memory");
        return 0;
    }
    lamps_fit(job, view);

    gpu_shadow_map map = maps_open(batch, &view->history->lamp_maps, (uint3){atlas_px, atlas_px, 1},
                                   history->slot_count * CUBE_FACES, "shadow_atlas");
    gpu_lamp_shadow *listed;
    gpu_address address = graph_constants_mapped(batch->frame, history->lamps.count * sizeof *listed, (void **)&listed);
    uint32_t sparse_px = least_sparse_px(history);
    for (uint32_t i = 0; listed && i < history->lamps.count; i++) {
        shadowed_lamp *lamp = &history->lamps.items[i];
        if (lamp->size == 0 || lamp->strength == 0)
            continue;

        bool is_sparse = lamp->size >= sparse_px && sparse->count < SPARSE_LAMPS;
        if (is_sparse)
            sparse->places[sparse->count++] = *count;
        gpu_lamp_shadow described = describe_lamp(job->world, lamp, view->shape->position, map);
        add_faces(batch, view, &camera, lamp, &described, is_sparse);
        listed[(*count)++] = described;
    }
    return address;
}
