// Works out how large each region and each piece looks from the cameras.
#include "frame/stream/streamed.h"

enum {
    MOST_CLUSTERS_IN_A_REGION = 4096, // Past that, all of a model is taken to be as near as its nearest point.
    SMALL_PX = 64,                    // So is a model that looks smaller than this.
    UNKNOWN_DIAMETER_M = 20,          // Only to put models in an order, until they have been read.
};

typedef struct placed_model {
    streamed_model *model;
    const asset_model *asset;
    const world_eyes *seen;
    affine placement;
} placed_model;

static void look_at_cluster(const placed_model *placed, const affine *world_from_box, const part_cluster *cluster)
{
    affine from_corner = *world_from_box;
    from_corner.translation = affine_apply(world_from_box, cluster->box.min);
    ql_bounds box = bounds_of_box(&from_corner, GLMS_VEC3_ZERO, point_offset(cluster->box.max, cluster->box.min));
    float px = cluster->diameter * affine_largest_scale(world_from_box) * eyes_px_per_m(placed->seen, &box, 0, 1);

    model_stock *stock = &placed->model->stock;
    stock->pieces[cluster->mesh].next_px = MAX(stock->pieces[cluster->mesh].next_px, px);
    stock_note_material(stock, &placed->asset->materials[cluster->material], px);
}

static void look_at_moved_nodes(const placed_model *placed, const object_rig *rig)
{
    for (node_edit *edit = rig->edits.items; rig->nodes && edit < rig->edits.items + rig->edits.count; edit++) {
        uint32_t node = edit->is_moved ? model_follow_mark(placed->asset, &edit->mark) : QL_NO_NODE;
        part_range parts = node == QL_NO_NODE ? (part_range){0} : model_parts_under(placed->asset, node);
        for (const model_part *part = placed->asset->parts + parts.first; part < placed->asset->parts + parts.end;
             part++) {
            const asset_mesh *mesh = &placed->asset->meshes[part->mesh];
            affine unmoved = affine_identity();
            affine world_from_mesh = part_placement(&placed->placement, rig, part);
            ql_bounds box = bounds_of_box(&unmoved, mesh->min, mesh->max);
            look_at_cluster(placed, &world_from_mesh,
                            &(part_cluster){box, 2 * bounds_radius(&box), part->mesh, part->material});
        }
    }
}

static void look_at_parts(ql_world *world, const object_region *region, streamed_model *model)
{
    const scene *contents = &world->contents;
    for (uint32_t i = 0; i < region->members.count; i++) {
        uint32_t index = region->members.items[i];
        const scene_object *object = object_at(contents, index);
        if (!pool_is_live(&contents->objects, index) || object->model != region->model)
            continue;

        placed_model placed = {model, &object_model(contents, object)->asset, &world->regions.seen,
                               object_placement(contents, index)};
        for (uint32_t k = 0; k < model->stock.clusters.count; k++)
            look_at_cluster(&placed, &placed.placement, &model->stock.clusters.items[k]);
        if (object->rig != NO_INDEX)
            look_at_moved_nodes(&placed, object_rig_of(contents, object));
    }
}

static bool is_lit_by(const world_eyes *seen, const object_region *region, const streamed_model *model, float leeway)
{
    float reach_m = model->light_radius * region->scale;
    if (reach_m == 0 || isinf(reach_m))
        return reach_m > 0;

    float px_per_m = eyes_px_per_m(seen, &region->middles, reach_m + model->offset * region->scale, leeway);
    return px_per_m > 0 && 2 * reach_m * px_per_m * leeway >= seen->settings.least_px;
}

int64_t region_look_at(ql_world *world, uint32_t index, bool is_exact)
{
    const world_eyes *seen = &world->regions.seen;
    object_region *region = region_at(&world->regions, index);
    streamed_model *model = streamed_model_at(world->renderer, region->model);
    float leeway = region->is_needed && !is_exact ? STREAM_LEEWAY : 1;
    float px_per_unit =
        region->scale * eyes_px_per_m(seen, &region->middles, (model->radius + model->offset) * region->scale, leeway);
    region->px = px_per_unit * (model->has_extent ? 2 * model->radius : UNKNOWN_DIAMETER_M);

    // What has never been read may be of any size, and anywhere.
    bool is_seen = px_per_unit > 0 && region->px * leeway >= seen->settings.least_px;
    bool is_unknown = !model->has_extent && !model->has_failed && seen->eyes.count > 0;
    region_set_needed(world, index, is_seen || is_lit_by(seen, region, model, leeway));
    model->next_is_needed |= region->is_needed || is_unknown;
    if (!is_seen && !is_unknown)
        return 1;

    model->next_px = MAX(model->next_px, region->px);
    model->next_least_px = MIN(model->next_least_px, seen->settings.least_px);
    int64_t cluster_count = (int64_t)region->members.count * model->stock.clusters.count;
    if (cluster_count == 0 || region->px < SMALL_PX ||
        (cluster_count > MOST_CLUSTERS_IN_A_REGION && region->members.count > 1)) {
        model->next_px_per_unit = MAX(model->next_px_per_unit, px_per_unit);
        return 1;
    }

    look_at_parts(world, region, model);
    return 4 * cluster_count;
}

bool regions_sweep(ql_world *world, bool is_exact, int64_t *allowance)
{
    region_set *regions = &world->regions;
    for (; *allowance > 0 && regions->swept_count < regions->items.slots.count; regions->swept_count++)
        if (pool_is_live(&regions->items, regions->swept_count) &&
            region_at(regions, regions->swept_count)->members.count > 0)
            *allowance -= region_look_at(world, regions->swept_count, is_exact);
    return regions->swept_count >= regions->items.slots.count;
}
