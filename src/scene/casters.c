// Still and restless shadow casters.
#include "scene/scene.h"

void casters_note(scene *world, const gpu_instance *row)
{
    const gpu_placement *placement = &row->placement;
    if ((placement->flags & (INSTANCE_CASTS_SHADOW | INSTANCE_RESTLESS | INSTANCE_HIDDEN)) != INSTANCE_CASTS_SHADOW)
        return;

    caster_log *log = &world->casters;
    if (log->change_count == 0)
        log->changes = memory_zeroed(LOGGED_CHANGES, sizeof *log->changes);

    const gpu_mesh *mesh = table_row(&world->assets->mesh_table, row->mesh);
    caster_change change = {placement->cell, .radius = (mesh->radius + row->padding) * row->scale};
    for (int axis = 0; axis < 3; axis++)
        change.centre.raw[axis] = glms_vec4_dot(placement->cell_from_mesh[axis], glms_vec4(mesh->centre, 1));
    if (log->changes)
        log->changes[log->change_count % LOGGED_CHANGES] = change;
    log->change_count++;
}

// One that has never been drawn is only being put in its place. Without the memory to be restless, it stays still.
void casters_stir(scene *world, uint32_t index, gpu_instance *row)
{
    casters_note(world, row);
    if (row->motion != NO_INDEX && ARRAY_PUSH(world->casters.restless, (restless_instance){index, 0}))
        row->placement.flags |= INSTANCE_RESTLESS;
}

void casters_settle(scene *world)
{
    caster_log *log = &world->casters;
    for (uint32_t i = world->frame_count % SETTLING_FRAMES; i < log->restless.count; i += SETTLING_FRAMES) {
        restless_instance *entry = &log->restless.items[i];
        const gpu_instance *row = table_row(&world->instance_table, entry->index);
        bool is_restless = (row->placement.flags & INSTANCE_RESTLESS) != 0;
        if (is_restless && row->moved_step != entry->moved_step) {
            entry->moved_step = row->moved_step;
            continue;
        }

        if (is_restless) {
            ((gpu_instance *)table_edit(&world->instance_table, entry->index))->placement.flags &= ~INSTANCE_RESTLESS;
            tree_move(&world->space, entry->index);
            casters_note(world, row);
            world->revision++;
        }
        ARRAY_SWAP_REMOVE(log->restless, i);
    }
}

void casters_free(caster_log *log)
{
    ARRAY_FREE(log->restless);
    memory_free(log->changes);
}
