#include "frame/stream/stock.h"

#include "base/map.h"

#include <string.h>

enum {
    MOST_MESHES_TOGETHER = 8,
    CLUSTER_CELLS = 32, // Across a model.
};

static void *copy_of(const void *bytes, size_t size)
{
    void *copy = memory_allocate(size + 1);
    return copy && size > 0 ? memcpy(copy, bytes, size) : copy;
}

// An unranged lamp is counted to where it is dimmer than a tenth of full moonlight.
static model_extent extent_of(const ql_model_info *info)
{
    const double faintest_lux = 0.02;
    model_extent extent = {info->bounds, bounds_is_empty(&info->bounds) ? INFINITY : 0};
    if (bounds_is_empty(&info->bounds))
        extent.bounds = (ql_bounds){0};

    for (const ql_model_light *at = info->lights; at < info->lights + info->light_count; at++) {
        double range_m = at->light.range_m > 0 ? at->light.range_m : sqrt(MAX(at->light.intensity, 0) / faintest_lux);
        double reach_m = glms_vec3_norm(point_offset(at->light.position, bounds_centre(&extent.bounds))) + range_m;
        extent.light_reach_m = MAX(extent.light_reach_m, at->light.kind == QL_LIGHT_SUN ? INFINITY : reach_m);
    }
    return extent;
}

static void take_mesh(model_stock *stock, asset_mesh *mesh, uint32_t index)
{
    stream_piece *piece = &stock->pieces[stock->is_split ? index : 0];
    uint64_t bytes = mesh_bytes(mesh);
    piece->first = stock->is_split ? index : 0;
    piece->count++;
    piece->top_level = 1;
    piece->bytes[1] += bytes;
    stock->bulk.bytes += bytes;
    stock->bulk.meshes[stock->bulk.mesh_count++] = *mesh;

    *mesh = stock->husks[index] = (asset_mesh){.min = mesh->min,
                                               .max = mesh->max,
                                               .lod_min = mesh->lod_min,
                                               .lod_max = mesh->lod_max,
                                               .centre = mesh->centre,
                                               .radius = mesh->radius,
                                               .has_colors = mesh->has_colors};
    stock->fingerprint = XXH3_64bits_withSeed(&mesh->centre, sizeof mesh->centre, stock->fingerprint + bytes);
}

static bool take_texture(model_stock *stock, asset_texture *texture, uint32_t index)
{
    asset_texture coarsest = texture_within(texture, COARSEST_SIDE);
    uint8_t *kept = ARENA_NEW(&stock->memory, uint8_t, coarsest.size);
    uint8_t *left = kept ? copy_of(coarsest.data, coarsest.size) : NULL;
    if (!left)
        return false;

    stream_piece *piece = &stock->pieces[stock->mesh_piece_count + index];
    *piece = (stream_piece){.is_texture = true, index, 1};
    while (piece->bytes[piece->top_level] + coarsest.size < texture->size) {
        piece->top_level++;
        piece->bytes[piece->top_level] =
            texture_within(texture, COARSEST_SIDE << piece->top_level).size - coarsest.size;
    }
    stock->bulk.bytes += texture->size;
    stock->bulk.textures[stock->bulk.texture_count++] = *texture;
    stock->fingerprint = XXH3_64bits_withSeed(left, coarsest.size, stock->fingerprint + texture->size);

    *texture = stock->coarsest[index] = coarsest;
    texture->data = left;
    stock->coarsest[index].data = memcpy(kept, left, coarsest.size);
    return true;
}

void stock_note_material(model_stock *stock, const asset_material *material, float px)
{
    for (const texture_use *use = material->textures; use < material->textures + SLOT_COUNT; use++) {
        float *most = use->present ? &stock->pieces[stock->mesh_piece_count + use->texture].next_px : NULL;
        if (most)
            *most = MAX(*most, px);
    }
}

static bool add_to_clusters(model_stock *stock, index_map *by_cell, part_cluster own)
{
    const ql_bounds *whole = &stock->extent.bounds;
    float3 place = glms_vec3_scale(point_offset(bounds_centre(&own.box), whole->min),
                                   CLUSTER_CELLS / 2.0f / MAX(bounds_radius(whole), FLT_MIN));
    const uint32_t cell[] = {own.mesh, own.material, (uint32_t)place.x, (uint32_t)place.y, (uint32_t)place.z};
    uint64_t key = XXH3_64bits(cell, sizeof cell);
    uint32_t index = map_find(by_cell, key);
    if (index == NO_INDEX)
        return map_set(by_cell, key, stock->clusters.count) && ARRAY_PUSH(stock->clusters, own);

    part_cluster *cluster = &stock->clusters.items[index];
    bounds_add(&cluster->box, &own.box);
    cluster->diameter = MAX(cluster->diameter, own.diameter);
    return true;
}

// The diameters are gathered as a sweep gathers sizes.
static bool measure_parts(model_stock *stock, const asset_model *model)
{
    index_map by_cell = {0};
    bool has_room = true;
    for (const model_part *part = model->parts; has_room && part < model->parts + model->info.instance_count; part++) {
        ql_bounds box =
            bounds_of_box(&part->model_from_mesh, model->meshes[part->mesh].min, model->meshes[part->mesh].max);
        float diameter = 2 * bounds_radius(stock->is_split ? &box : &model->info.bounds);
        float *most = &stock->pieces[stock->is_split ? part->mesh : 0].next_px;
        *most = MAX(*most, diameter);
        for (uint32_t i = 0; has_room && i <= (part->variants ? model->info.variant_count : 0); i++) {
            uint32_t material = i == 0 ? part->material : model->variant_materials[part->variants - 2 + i];
            stock_note_material(stock, &model->materials[material], diameter);
            has_room = !stock->is_split ||
                       add_to_clusters(stock, &by_cell, (part_cluster){box, diameter, part->mesh, material});
        }
    }
    map_free(&by_cell);

    for (stream_piece *piece = stock->pieces; piece < stock->pieces + stock->piece_count; piece++) {
        piece->diameter = piece->next_px;
        piece->next_px = 0;
    }
    return has_room;
}

bool stock_take(model_stock *stock, asset_model *model)
{
    const ql_model_info *info = &model->info;
    *stock = (model_stock){.fingerprint = (uint64_t)info->node_count << 32U | info->instance_count,
                           .extent = extent_of(info),
                           .is_split = info->mesh_count > MOST_MESHES_TOGETHER};
    stock->mesh_piece_count = stock->is_split ? info->mesh_count : 1;
    stock->piece_count = stock->mesh_piece_count + info->texture_count;
    stock->pieces = ARENA_NEW(&stock->memory, stream_piece, stock->piece_count);
    stock->husks = ARENA_NEW(&stock->memory, asset_mesh, info->mesh_count);
    stock->coarsest = ARENA_NEW(&stock->memory, asset_texture, info->texture_count);
    stock->bulk.meshes = memory_zeroed((size_t)info->mesh_count + 1, sizeof(asset_mesh));
    stock->bulk.textures = memory_zeroed((size_t)info->texture_count + 1, sizeof(asset_texture));

    bool has_room = stock->pieces && stock->husks && stock->coarsest && stock->bulk.meshes && stock->bulk.textures;
    for (uint32_t i = 0; has_room && i < info->mesh_count; i++)
        take_mesh(stock, &model->meshes[i], i);
    for (uint32_t i = 0; has_room && i < info->texture_count; i++)
        has_room = take_texture(stock, &model->textures[i], i);
    return has_room && measure_parts(stock, model);
}

void bulk_free(stock_bulk *bulk)
{
    for (uint32_t i = 0; i < bulk->mesh_count; i++)
        mesh_free(&bulk->meshes[i]);
    for (uint32_t i = 0; i < bulk->texture_count; i++)
        texture_free(&bulk->textures[i]);
    memory_free(bulk->meshes);
    memory_free(bulk->textures);
    *bulk = (stock_bulk){0};
}

void stock_free(model_stock *stock)
{
    bulk_free(&stock->bulk);
    ARRAY_FREE(stock->clusters);
    arena_free(&stock->memory);
    *stock = (model_stock){0};
}
