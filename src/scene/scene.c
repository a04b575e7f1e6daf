// A scene's life, and its upload.
#include "scene/scene.h"

extern const gpu_shader shader_keep_placements;

void scene_init(scene *world, library *assets)
{
    *world = (scene){.assets = assets,
                     .objects.item_size = sizeof(scene_object),
                     .instances.item_size = sizeof(uint32_t),
                     .lights.item_size = sizeof(scene_light),
                     .families.item_size = sizeof(object_family),
                     .rigs.item_size = sizeof(object_rig),
                     .looks.item_size = 1,
                     .object_table.row_size = sizeof(gpu_object),
                     .look_table.row_size = sizeof(gpu_look),
                     .instance_table.row_size = sizeof(gpu_instance),
                     .lamp_table.row_size = sizeof(gpu_lamp),
                     .sorted_lamps.places.row_size = sizeof(uint2),
                     .bounds = bounds_empty(),
                     .step = 1};
    tree_init(&world->space);
    zones_init(&world->zones);
    lands_init(&world->lands);
    decals_init(&world->decals);
}

void scene_free(scene *world)
{
    for (uint32_t index = 0; index < world->objects.slots.count; index++)
        if (pool_is_live(&world->objects, index))
            scene_remove_object(world, index);

    decals_free(world);
    cloths_free(&world->cloths);
    motion_set_free(&world->motion, world->assets->device);
    lands_free(&world->lands, world->assets->device);
    pool_free(&world->objects);
    pool_free(&world->instances);
    pool_free(&world->lights);
    pool_free(&world->families);
    pool_free(&world->rigs);
    pool_free(&world->looks);
    user_lists_free(&world->mesh_users);
    user_lists_free(&world->material_users);
    table_free(&world->object_table, world->assets->device);
    table_free(&world->look_table, world->assets->device);
    table_free(&world->instance_table, world->assets->device);
    table_free(&world->lamp_table, world->assets->device);
    lamp_order_free(&world->sorted_lamps, world->assets->device);
    gpu_buffer_destroy(world->assets->device, &world->motions);
    ARRAY_FREE(world->block_bounds);
    ARRAY_FREE(world->tight_blocks);
    ARRAY_FREE(world->movers);
    ARRAY_FREE(world->shaded);
    casters_free(&world->casters);
    news_free(&world->news);
    ARRAY_FREE(world->unfiled);
    zones_free(&world->zones, world->assets->device);
    tree_free(&world->space, world->assets->device);
    cast_boxes_free(&world->casts);
    ARRAY_FREE(world->outlines);
    for (ray_detail detail = 0; detail < RAY_DETAILS; detail++)
        tops_free(&world->tops[detail], world->assets->device);
    lamp_tree_free(&world->lamp_sampler, world->assets->device);
    ARRAY_FREE(world->suns);
}

void scene_begin_change(scene *world)
{
    world->revision++;
    if (world->step_is_drawn) {
        world->step++;
        world->step_is_drawn = false;
        world->movers.count = 0;
    }
}

float2 split_time(double time_s)
{
    double coarse_s = trunc(time_s / 1024) * 1024;
    return (float2){{(float)coarse_s, (float)(time_s - coarse_s)}};
}

// Copies the movers' placements out of the GPU's rows, before those are changed. After a failed frame it waits for the
// new rows instead, and the movers have no velocity.
static void keep_placements(scene *world, graph *frame, graph_buffer uploads)
{
    uint32_t count = world->movers.count;
    if (!gpu_buffer_reserve(graph_device(frame), count * sizeof(gpu_placement), &world->motions))
        graph_fail(frame, QL_ERROR_MEMORY, "the device has no memory for the objects that moved");

    graph_pass *pass = graph_compute(frame, &shader_keep_placements);
    graph_write_buffer(pass, uploads);
    GRAPH_DISPATCH(pass, ((uint3){count, 1, 1}), keep_placements_params,
                   .instances = world->instance_table.buffer.address,
                   .movers = graph_constants(frame, world->movers.items, count * sizeof(uint32_t)),
                   .motions = world->motions.address, .count = count);
}

scene_frame scene_upload(scene *world, graph *frame, graph_buffer uploads)
{
    world->frame_count++;
    scene_apply_moves(world);
    casters_settle(world);
    library *assets = world->assets;
    lamp_order_mend(&world->sorted_lamps);
    world->edit_count += world->instance_table.changed.count + world->look_table.changed.count +
                         world->lamp_table.changed.count + assets->material_table.changed.count +
                         assets->mesh_table.changed.count + assets->texture_table.changed.count;
    tops_note_changes(world, frame);
    shapes_note_changes(assets, frame);
    lamp_tree_note_changes(world);

    scene_frame drawn = {.source = world, .tables.time_s = split_time(world->time_s), .uploads = uploads};
    bool has_failed = world->instance_table.failures != graph_failures(frame);
    if (world->movers.count > 0 && !world->step_is_drawn && !has_failed)
        keep_placements(world, frame, uploads);
    drawn.tables.instances = table_upload(&world->instance_table, frame, uploads);
    if (world->movers.count > 0 && has_failed)
        keep_placements(world, frame, uploads);

    gpu_side_tables side = {.motions = world->motions.address};
    side.objects = table_upload(&world->object_table, frame, uploads);
    side.looks = table_upload(&world->look_table, frame, uploads);
    side.shadings = table_upload(&assets->shading_table, frame, uploads);
    side.land_parts = table_upload(&world->lands.part_table, frame, uploads);
    side.wind = wind_upload(world, frame);
    side.skins = skins_upload(world, frame);
    side.weather = world->weather.address;
    side.decals = decals_upload(world, frame, uploads);
    side.shown_shaders = scene_show_shaders(world, frame, &drawn);
    drawn.tables.side = graph_constants(frame, &side, sizeof side);
    drawn.tables.meshes = table_upload(&assets->mesh_table, frame, uploads);
    drawn.tables.materials = table_upload(&assets->material_table, frame, uploads);
    drawn.tables.texture_table = table_upload(&assets->texture_table, frame, uploads);
    drawn.lamps = table_upload(&world->lamp_table, frame, uploads);
    drawn.lamp_order = table_upload(&world->sorted_lamps.places, frame, uploads);
    zones_upload(&world->zones, frame, uploads);
    world->step_is_drawn = true;
    return drawn;
}

void scene_fit_tree(scene *world, graph *frame, scene_frame *drawn)
{
    if (!tree_sort(&world->space, &world->instance_table, &world->assets->mesh_table))
        graph_fail(frame, QL_ERROR_MEMORY, "out of memory");
    drawn->space = tree_refit(&world->space, frame, drawn->tables, drawn->uploads);
}

gpu_scene scene_bind(graph_pass *pass, const scene_frame *drawn)
{
    graph_read_buffer(pass, drawn->uploads);
    return drawn->tables;
}
