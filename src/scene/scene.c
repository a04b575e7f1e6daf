// A scene's life, and its upload.
#include "scene/scene.h"

void scene_init(scene *world, library *assets)
{
    *world = (scene){.assets = assets,
                     .objects.item_size = sizeof(scene_object),
                     .instances.item_size = sizeof(uint32_t),
                     .lights.item_size = sizeof(scene_light),
                     .instance_table.row_size = sizeof(gpu_instance),
                     .lamp_table.row_size = sizeof(gpu_lamp),
                     .motion_table.row_size = sizeof(gpu_placement),
                     .bounds = bounds_empty(),
                     .step = 1};
    tree_init(&world->space);
}

void scene_free(scene *world)
{
    for (uint32_t index = 0; index < world->objects.slots.count; index++)
        if (pool_is_live(&world->objects, index))
            scene_remove_object(world, index);

    pool_free(&world->objects);
    pool_free(&world->instances);
    pool_free(&world->lights);
    table_free(&world->instance_table, world->assets->device);
    table_free(&world->lamp_table, world->assets->device);
    table_free(&world->motion_table, world->assets->device);
    tree_free(&world->space, world->assets->device);
    ARRAY_FREE(world->suns);
}

float2 split_time(double time_s)
{
    double coarse_s = trunc(time_s / 1024) * 1024;
    return (float2){{(float)coarse_s, (float)(time_s - coarse_s)}};
}

scene_frame scene_upload(scene *world, graph *frame, graph_buffer uploads)
{
    scene_apply_moves(world);
    library *assets = world->assets;
    scene_frame drawn = {.source = world, .tables.time_s = split_time(world->time_s), .uploads = uploads};
    drawn.tables.instances = table_upload(&world->instance_table, frame, uploads);
    drawn.tables.motions = table_upload(&world->motion_table, frame, uploads);
    drawn.tables.meshes = table_upload(&assets->mesh_table, frame, uploads);
    drawn.tables.materials = table_upload(&assets->material_table, frame, uploads);
    drawn.tables.texture_table = table_upload(&assets->texture_table, frame, uploads);
    drawn.lamps = table_upload(&world->lamp_table, frame, uploads);
    world->step_is_drawn = true;

    if (!tree_sort(&world->space, &world->instance_table, &assets->mesh_table))
        graph_fail(frame, QL_ERROR_MEMORY, "out of memory");
    drawn.space = tree_refit(&world->space, frame, drawn.tables, uploads);
    return drawn;
}

gpu_scene scene_bind(graph_pass *pass, const scene_frame *drawn)
{
    graph_read_buffer(pass, drawn->uploads);
    return drawn->tables;
}
