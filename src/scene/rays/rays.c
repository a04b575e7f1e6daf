#include "scene/rays/rays.h"

#include "scene/rays/posed_shapes.h"
#include "scene/rays/rays_shared.h"

ray_frame rays_prepare(scene *world, const scene_frame *drawn, ray_detail detail, ray_eyes eyes, jobs *workers,
                       graph *frame)
{
    tops_update(world, detail, eyes, workers, frame);
    const top_levels *tops = &world->tops[detail];
    gpu_rays tables = {.scene = drawn->tables,
                       .still = tops->still.address,
                       .moving = tops->moving.address,
                       .meshes = shapes_update(world->assets, detail, workers, frame, drawn->uploads),
                       .lamps = drawn->lamps,
                       .lamp_order = drawn->lamp_order,
                       .cell = tops->cell,
                       .default_radius_m = lamp_radius_m(world, &(ql_light_desc){0})};
    tables.skins = posed_shapes_update(world, drawn, detail, eyes, frame);
    if (world->lamp_count > 0) {
        tables.lamp_nodes = lamp_tree_update(world, eyes.points[0], frame, drawn->uploads);
        tables.lamp_count = world->sorted_lamps.places.count;
        tables.lamp_cell = world->lamp_sampler.cell;
        tables.first_lamp_leaf = world->lamp_sampler.first_leaf;
    }
    return (ray_frame){graph_constants(frame, &tables, sizeof tables), drawn->uploads, tops_whole_reach_m(tops)};
}

uint32_t path_variant(const scene *world)
{
    uint64_t rich = world->census.instances[MATERIAL_RICH] + world->layered.instances[MATERIAL_RICH];
    return (rich > 0 ? MATERIAL_RICH : MATERIAL_TEXTURED) | (world->census.ground > 0 ? PATHS_GROUND : 0) |
           (world->layered.glass > 0 ? PATHS_GLASS : 0) | (motion_has_skins(&world->motion) ? PATHS_SKINS : 0) |
           surface_variant(world);
}
