#include "features/bake/parts.h"

#include "scene/land/terrain.h"

#include <xxhash.h>

static library_mesh *mesh_of(const scene *world, const gpu_instance *row)
{
    return pool_at(&world->assets->meshes, row->mesh);
}

static bool node_is_animated(const asset_model *model, uint32_t node)
{
    uint32_t place = model->nodes[node].place;
    for (const asset_clip *clip = model->clips; clip < model->clips + model->info.clip_count; clip++)
        for (uint32_t i = 0; i < clip->channel_count; i++)
            if (model->nodes[clip->channels[i].node].place <= place && place < model->nodes[clip->channels[i].node].end)
                return true;
    return false;
}

// By a clip of its own model, or of one that it hangs from.
static bool is_animated(const scene *world, uint32_t object, uint32_t node)
{
    for (; object != NO_INDEX; node = object_parent_node(world, object), object = object_parent(world, object)) {
        const library_model *model = object_model(world, object_at(world, object));
        if (model && node < model->asset.info.node_count && node_is_animated(&model->asset, node))
            return true;
    }
    return false;
}

bool instance_is_still(const scene *world, uint32_t index, uint32_t layers)
{
    const gpu_instance *row = instance_at(world, index);
    const uint32_t deciding = INSTANCE_ALIVE | INSTANCE_HIDDEN | INSTANCE_LAND | INSTANCE_SKINNED;
    return (row->placement.flags & deciding) == INSTANCE_ALIVE && row->node_number > 0 &&
           (object_at(world, row->object_number - 1)->layers & layers) != 0 &&
           !mesh_of(world, row)->topology.clusters && !is_animated(world, row->object_number - 1, row->node_number - 1);
}

bool instance_is_awaited(const scene *world, uint32_t index)
{
    const gpu_instance *row = instance_at(world, index);
    return row->placement.flags & INSTANCE_ALIVE && mesh_of(world, row)->triangles.full.triangle_count == 0;
}

// The offset keeps round numbers away from the steps' edges.
static uint64_t add_number(uint64_t key, double number)
{
    const double steps = 1024;
    double step = floor(number * steps + 0.382);
    return XXH3_64bits_withSeed(&step, sizeof step, key);
}

// To one part in a thousand, whatever its size.
static uint64_t add_amounts(uint64_t key, const float *amounts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        key = add_number(key, log2(fabsf(amounts[i]) + 1e-9));
    return key;
}

static uint64_t add_point(uint64_t key, ql_point point)
{
    return add_number(add_number(add_number(key, point.x), point.y), point.z);
}

uint64_t place_key(const affine *placement)
{
    float scale = affine_largest_scale(placement);
    uint64_t key = add_amounts(add_point(0, placement->translation), &scale, 1);
    for (uint32_t i = 0; i < 9; i++)
        key = add_number(key, placement->linear.raw[i / 3][i % 3] / MAX(scale, FLT_MIN));
    return key;
}

// It does not depend on the order of the triangles, or on which corner is first, so another importer gives the same.
static uint64_t shape_key(library_mesh *mesh)
{
    const cluster_copies *full = &mesh->triangles.full;
    const uint32_t *colors = mesh->triangles.colors;
    if (mesh->shape_key)
        return mesh->shape_key;

    for (uint32_t offset = 0; offset < full->word_count;) {
        const bvh_cluster *cluster = bvh_cluster_at(&mesh->triangles, offset);
        uint64_t vertices[UINT8_MAX + 1] = {0};
        for (uint32_t i = 0; i < bvh_vertex_count(cluster); i++) {
            float3 position = glms_vec3_adds(bvh_position(cluster, i), 0); // Which leaves no negative zero.
            vertices[i] = XXH3_64bits_withSeed(&position, sizeof position, colors ? *colors++ : 0);
        }
        for (uint32_t i = 0; i < 3 * bvh_triangle_count(cluster); i++) {
            uint32_t triangle = bvh_triangles(cluster)[i / 3];
            uint64_t first = vertices[bvh_corner(triangle, i % 3)];
            mesh->shape_key += (first ^ first >> 29U) * (vertices[bvh_corner(triangle, (i + 1) % 3)] | 1U);
        }
        offset += bvh_cluster_words(cluster);
    }
    mesh->shape_key += mesh->triangles.second_uv_key;
    return mesh->shape_key;
}

static uint64_t add_image(uint64_t key, const library *assets, const texture_use *use)
{
    const library_texture *texture = use->present ? pool_at(&assets->textures, use->texture) : NULL;
    return texture ? add_number(key, use->image_key + texture->image_key) : key;
}

static uint64_t look_key(const scene *world, const gpu_instance *row, const library_model *model)
{
    const asset_material *own = &((const library_material *)pool_at(&world->assets->materials, row->material))->source;
    const gpu_look *look = scene_look(world, row->object_number - 1);
    const float amounts[] = {
        own->metallic, own->roughness,    own->transmission, own->alpha_cutoff,
        own->blended,  own->double_sided, own->unlit,        (row->placement.flags & INSTANCE_CASTS_SHADOW) != 0};
    uint64_t key = add_amounts(model ? model->asset.info.instance_count : 1, amounts, COUNT_OF(amounts));
    key = add_amounts(add_amounts(key, own->base_color.raw, 4), own->emission.raw, 3);
    key = add_image(add_image(key, world->assets, &own->textures[SLOT_BASE_COLOR]), world->assets,
                    &own->textures[SLOT_EMISSION]);
    return add_amounts(add_amounts(key, look->tint.raw, 3), look->emission.raw, 3);
}

baked_part part_outline(const scene *world, uint32_t index)
{
    const gpu_instance *row = instance_at(world, index);
    affine placement = instance_placement(row);
    return (baked_part){.place = place_key(&placement), .shape = shape_key(mesh_of(world, row))};
}

baked_part part_describe(const scene *world, uint32_t index)
{
    const gpu_instance *row = instance_at(world, index);
    const library_model *model = object_model(world, object_at(world, row->object_number - 1));
    affine placement = instance_placement(row);
    affine of_object = object_placement(world, row->object_number - 1);
    ql_bounds box = instance_box(world, row, &placement);

    baked_part part = part_outline(world, index);
    part.look = look_key(world, row, model);
    part.object = place_key(&of_object);
    part.centre = bounds_centre(&box);

    const char *node = model ? model->asset.info.nodes[row->node_number - 1].name : "";
    const char *path = model && model->origin ? model->origin->path : "";
    snprintf(part.name, sizeof part.name, "%s%.28s%s%.28s", node[0] ? "\"" : "a mesh", node,
             node[0] ? (path[0] ? "\" of " : "\"") : (path[0] ? " of " : ""), path + path_folder_length(path));
    return part;
}

static int order_of(uint64_t first, uint64_t second)
{
    return (first > second) - (first < second);
}

int parts_compare(const void *first, const void *second)
{
    const baked_part *a = first;
    const baked_part *b = second;
    if (a->place != b->place)
        return order_of(a->place, b->place);
    return a->shape != b->shape ? order_of(a->shape, b->shape) : order_of(a->look, b->look);
}

bool lamp_describe(const scene *world, uint32_t index, baked_lamp *lamp)
{
    if (!pool_is_live(&world->lights, index) || index >= world->lamp_table.count)
        return false;

    const gpu_lamp *row = table_row(&world->lamp_table, index);
    const float amounts[] = {row->range_m, row->cone_scale, (float)row->casts_shadow};
    lamp->position = scene_light_at(world, index)->desc.position;
    lamp->key = add_amounts(add_point(0, lamp->position), amounts, COUNT_OF(amounts));
    lamp->key = add_number(add_amounts(lamp->key, row->candela.raw, 3), row->cone_cosine);
    if (row->cone_scale > 0)
        lamp->key = add_point(lamp->key, (ql_point){row->direction.x, row->direction.y, row->direction.z});
    return glms_vec3_max(row->candela) > 0;
}

int lamps_compare(const void *first, const void *second)
{
    return order_of(((const baked_lamp *)first)->key, ((const baked_lamp *)second)->key);
}

// To about 3 cm, at 8 x 8 points in each of up to 256 regions.
uint64_t terrain_key(const scene *world, const bake_index *index)
{
    const uint32_t across = 8;
    const uint32_t stride = divide_up(index->regions.count, 256);
    double step_m = (double)index->head.texel_m * REGION_TEXELS / across;
    uint64_t key = 0;
    for (land **each = world->lands.items.items; each < world->lands.items.items + world->lands.items.count; each++) {
        const bed *ground = (*each)->ground;
        bool is_shown = terrain_of(world, (*each)->object) && !object_at(world, (*each)->object)->is_unseen;
        for (uint32_t region = 0; is_shown && region < index->regions.count; region += stride) {
            ql_point corner = region_corner(&index->head, index->regions.items[region].place);
            for (uint32_t z = 0; z < across; z++) {
                for (uint32_t x = 0; x < across; x++) {
                    double height_m = bed_spot_at(ground, corner.x + x * step_m - ground->origin.x,
                                                  corner.z + z * step_m - ground->origin.z)
                                          .height_m;
                    key += add_number(((uint64_t)region * across + z) * across + x,
                                      isfinite(height_m) ? (ground->origin.y + height_m) / 32 : 0);
                }
            }
        }
    }
    return key;
}
