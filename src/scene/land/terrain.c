#include "scene/land/terrain.h"

#include "scene/land/grass.h"
#include "scene/land/regions.h"
#include "scene/land/scatter.h"

#include <string.h>

static region_content *build(const land *owner, region_key key)
{
    const uint64_t ray_bytes_per_triangle = 80;
    patch_content *made = memory_allocate(sizeof *made);
    if (made && !patch_build(owner->ground->form, key.level, key.place, &made->patch)) {
        patch_free(&made->patch);
        memory_free(made);
        return NULL;
    }
    if (!made)
        return NULL;

    const terrain_patch *patch = &made->patch;
    made->mesh = NO_INDEX;
    made->surface = (gpu_buffer){0};
    made->base = (region_content){patch->low_m, patch->high_m, patch->fine_m, patch->coarse_m,
                                  sizeof *made + patch->surface_bytes + patch->mesh.data_size +
                                      patch->mesh.cluster_count * sizeof(cluster_bounds) +
                                      patch->triangles.full.word_count * sizeof(uint32_t) +
                                      patch->triangles.proxy.triangle_count * ray_bytes_per_triangle};
    return &made->base;
}

static bool install(scene *world, land *owner, region_content *content, ql_error *error)
{
    (void)owner;
    patch_content *made = (patch_content *)content;
    gpu *device = world->assets->device;
    bool is_empty = made->patch.mesh.cluster_count == 0;
    if (!is_empty && gpu_buffer_create(device, GPU_MEMORY_DEVICE, made->patch.surface_bytes, &made->surface))
        gpu_upload(device, &made->surface, 0, made->patch.surface, made->patch.surface_bytes);
    if (!is_empty)
        made->mesh = library_adopt_mesh(world->assets, &made->patch.mesh, &made->patch.triangles, error);
    patch_free(&made->patch);
    return is_empty || (made->mesh != NO_INDEX && gpu_check(device, error));
}

// Rays would fall through a patch that was shown before its tree is built.
static bool is_ready(const scene *world, const region_content *content)
{
    uint32_t mesh = ((const patch_content *)content)->mesh;
    uint32_t traced_frame = world->tops[RAYS_COARSE].used_frame;
    return mesh == NO_INDEX || traced_frame == 0 || traced_frame != world->frame_count ||
           ((const library_mesh *)pool_at(&world->assets->meshes, mesh))->shapes[RAYS_COARSE].buffer.block;
}

static bool show(scene *world, land *owner, land_region *shown, ql_error *error)
{
    const patch_content *made = (const patch_content *)shown->content;
    const instance_source source = {made->mesh, .style.material = ((terrain_land *)owner)->surface.index,
                                    .world_from_mesh = patch_placement(owner, made)};
    ((gpu_land_part *)table_edit(&world->lands.part_table, shown->part))->data = made->surface.address;
    return made->mesh == NO_INDEX || region_add_instance(world, owner, shown, source, false, error);
}

static void discard(scene *world, region_content *content)
{
    patch_content *made = (patch_content *)content;
    patch_free(&made->patch);
    gpu_buffer_destroy(world->assets->device, &made->surface);
    if (made->mesh != NO_INDEX)
        library_release_mesh(world->assets, made->mesh);
}

static ground_layer describe_layer(const bed_layers *layers, uint32_t index)
{
    const float period_m = GROUND_PERIOD_CELLS * CELL_M;
    const ql_terrain_layer *desc = &layers->descs[index];
    float3 tint = glms_vec3_maxv((float3){{desc->tint.r, desc->tint.g, desc->tint.b}}, GLMS_VEC3_ZERO);
    return (ground_layer){layers->covers[index].rules, layers->materials[index],
                          (uint32_t)lrintf(period_m / CLAMP(or_default(desc->size_m, 4), 0.05f, period_m)),
                          MIN(or_default(desc->variation, 0.5f), 1), glms_vec3_max(tint) > 0 ? tint : GLMS_VEC3_ONE};
}

static void add_turfs(const scene *world, const bed *ground, const land_kind *kind, gpu_ground *record)
{
    for (uint32_t i = 0; i < world->lands.items.count && record->turf_count < MOST_TURFS; i++) {
        const land *other = world->lands.items.items[i];
        if (other->ground != ground || other->kind != kind || object_at(world, other->object)->is_unseen)
            continue;
        ground_turf turf = kind == &grass_kind ? grass_turf((const lawn *)other)
                                               : scatter_turf(world->assets, (const scatter_land *)other);
        if (turf.hiding > 0)
            record->turfs[record->turf_count++] = turf;
    }
}

// With the colours of the grass and the woods that grow on it.
static bool upload_ground(scene *world, terrain_land *own, ql_error *error)
{
    const bed *ground = own->base.ground;
    const texture_sampler clamped = {.wrap_u = WRAP_CLAMP, .wrap_v = WRAP_CLAMP};
    gpu_ground record = {.layer_count = ground->layers.count,
                         .size_m = {{(float)ground->size_m.x, (float)ground->size_m.z}},
                         .mask_sampler = sampler_for(world->assets->device, &clamped)};
    split_position(ground->origin, &record.cell, &record.offset);
    for (uint32_t i = 0; i < record.layer_count; i++)
        record.layers[i] = describe_layer(&ground->layers, i);
    add_turfs(world, ground, &grass_kind, &record);
    add_turfs(world, ground, &scatter_kind, &record);
    if (memcmp((const char *)&record, (const char *)&own->uploaded, sizeof record) == 0)
        return true;

    asset_material material = material_plain();
    material.base_color = (float4){{0.25f, 0.25f, 0.2f, 1}}; // Until the program for ground is ready.
    material.specular = 0.5f;                                // Rough ground hides most of its own sheen.
    material.land_flags = INSTANCE_GROUND;
    if (!land_material_set(world->assets, &own->surface, material, &record, sizeof record, error))
        return false;
    own->uploaded = record;
    return true;
}

static void end_frame(scene *world, land *owner, graph *frame, graph_buffer uploads)
{
    (void)uploads;
    ql_error fault;
    ((terrain_land *)owner)->casts_built = 0;
    if (!upload_ground(world, (terrain_land *)owner, &fault))
        graph_fail(frame, fault.status, "%s", fault.message);
}

static void empty(scene *world, land *owner)
{
    terrain_land *own = (terrain_land *)owner;
    land_material_free(world->assets, &own->surface);
    memory_free((char *)own->desc.path);
}

static const land_kind terrain_kind = {build, install,   is_ready, show, discard,
                                       NULL,  end_frame, empty,    8,    QL_REGION_TERRAIN};

terrain_land *terrain_of(const scene *world, uint32_t object)
{
    land *found = object_at(world, object)->is_land ? land_of(world, object) : NULL;
    return found && found->kind == &terrain_kind ? (terrain_land *)found : NULL;
}

bool terrain_set_layers(scene *world, terrain_land *ground, const ql_terrain_layer *layers, uint32_t count,
                        const importer *tools, ql_error *error)
{
    bed *own = ground->base.ground;
    bed_layers made;
    bool done =
        bed_layers_create(own, layers, count, (cover_site){.assets = world->assets, .tools = tools}, &made, error);
    if (done) {
        lands_finish_builds(world, own);
        bed_layers old = own->layers;
        own->layers = made;
        made = old;
    }
    for (land **other = world->lands.items.items; done && other < world->lands.items.items + world->lands.items.count;
         other++)
        if ((*other)->ground == own && *other != &ground->base)
            regions_make_stale(*other, &(*other)->root, NULL);
    bed_layers_free(&made, world->assets);
    return done;
}

static bool keep_desc(terrain_land *own, const ql_terrain_desc *desc, ql_error *error)
{
    char *path = desc->path ? memory_allocate(strlen(desc->path) + 1) : NULL;
    own->desc = *desc;
    own->desc.path = path ? memcpy(path, desc->path, strlen(desc->path) + 1) : NULL;
    own->desc.heights = NULL;
    own->desc.layers = NULL;
    return path || !desc->path || fail_memory(error);
}

uint32_t terrain_add(scene *world, const ql_terrain_desc *desc, const importer *tools, ql_error *error)
{
    bed *ground = bed_of_terrain(desc, tools, error);
    terrain_land *own =
        ground ? (terrain_land *)land_add(world, &terrain_kind, sizeof *own, ground, NO_INDEX, error) : NULL;
    if (!own)
        return NO_INDEX;

    own->base.finest_m = point_scale(ground->form->cell_m, PATCH_CELLS);
    own->base.blend_span = PATCH_BLEND_SPAN;
    regions_plant(&own->base);

    // The root gives the range of heights, which the layers' defaults follow.
    land_region *root = &own->base.root;
    bool done = keep_desc(own, desc, error) && upload_ground(world, own, error) &&
                region_build_now(world, &own->base, root, error);
    ground->range_m = (float)(root->box.max.y - root->box.min.y);
    if (done && terrain_set_layers(world, own, desc->layers, desc->layer_count, tools, error))
        return own->base.object;

    scene_remove_object(world, own->base.object);
    return NO_INDEX;
}

double terrains_width_m(const scene *world)
{
    double widest_m = 0;
    for (land **each = world->lands.items.items; each < world->lands.items.items + world->lands.items.count; each++)
        if ((*each)->kind == &terrain_kind && !object_at(world, (*each)->object)->is_unseen)
            widest_m = MAX(widest_m, hypot((*each)->ground->size_m.x, (*each)->ground->size_m.z));
    return widest_m;
}

ql_bounds terrains_extent(const scene *world)
{
    ql_bounds extent = bounds_empty();
    for (land **each = world->lands.items.items; each < world->lands.items.items + world->lands.items.count; each++) {
        const bed *ground = (*each)->ground;
        if ((*each)->kind == &terrain_kind && !object_at(world, (*each)->object)->is_unseen)
            bounds_add(&extent, &(ql_bounds){ground->origin, point_step(ground->origin, ground->size_m, 1)});
    }
    return extent;
}
