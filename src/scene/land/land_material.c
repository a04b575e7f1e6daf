#include "scene/land/land_material.h"

// Frames in flight still read the old record.
bool land_material_set(library *assets, land_material *own, asset_material material, const void *record, size_t size,
                       ql_error *error)
{
    gpu_buffer made = {0};
    if (gpu_buffer_create(assets->device, GPU_MEMORY_DEVICE, size, &made))
        gpu_upload(assets->device, &made, 0, record, size);
    material.land = made.address;
    bool done = gpu_check(assets->device, error);
    if (done && own->record.block)
        library_set_material(assets, own->index, &material);
    else if (done)
        own->index = library_add_material(assets, &material, NULL, 0, error);

    done = done && own->index != NO_INDEX;
    gpu_buffer_destroy(assets->device, done ? &own->record : &made);
    if (done)
        own->record = made;
    return done;
}

void land_material_free(library *assets, land_material *own)
{
    if (own->record.block)
        library_release_material(assets, own->index);
    gpu_buffer_destroy(assets->device, &own->record);
}
