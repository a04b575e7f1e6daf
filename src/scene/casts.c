// Keeps the casts' boxes fitted, and walks them.
#include "base/points.h"
#include "scene/land/terrain.h"

typedef enum tree_level {
    LEVEL_LEAF,
    LEVEL_NODE,
    LEVEL_ROOT,
} tree_level;

typedef struct world_walk {
    scene *world;
    const cast_filter *filter;
    sweep *path;
    cast_target met;
    bool has_failed;
} world_walk;

// Grown by what bounds_of_box may round away.
static ql_bounds box_of_instance(const scene *world, uint32_t index)
{
    const gpu_instance *row = instance_at(world, index);
    const library_mesh *mesh = pool_at(&world->assets->meshes, row->mesh);
    affine placement = instance_placement(row);
    float slack = 4 * FLT_EPSILON * MAX(glms_vec3_max(mesh->max), -glms_vec3_min(mesh->min));
    slack += row->placement.flags & INSTANCE_SKINNED ? row->padding : 0;
    return bounds_of_box(&placement, glms_vec3_subs(mesh->min, slack), glms_vec3_adds(mesh->max, slack));
}

static void fit(const scene *world, tree_level level, const uint32_t *children, uint32_t count, branch_boxes *fitted)
{
    ql_bounds boxes[BRANCH_WIDTH];
    for (uint32_t i = 0; level == LEVEL_LEAF && i < count; i++)
        table_prefetch(&world->instance_table, children[i]);

    ql_bounds whole = bounds_empty();
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] =
            level == LEVEL_LEAF ? box_of_instance(world, children[i]) : world->casts.branches.items[children[i]].whole;
        bounds_add(&whole, &boxes[i]);
    }

    fitted->whole = whole;
    ql_point middle = bounds_centre(&whole);
    for (uint32_t i = 0; i < count; i++) {
        float3 low = point_offset(boxes[i].min, middle);
        float3 high = point_offset(boxes[i].max, middle);
        for (int axis = 0; axis < 3; axis++) {
            fitted->quads[i / 4].low[axis][i % 4] = low.raw[axis];
            fitted->quads[i / 4].high[axis][i % 4] = high.raw[axis];
        }
    }
}

// Fits the stale leaves, which makes their nodes stale; or fits those.
static void fit_level(scene *world, tree_level level)
{
    tree *space = &world->space;
    for (uint32_t i = 0; i < space->stale[FOR_CASTS].count; i++) {
        uint32_t branch = space->stale[FOR_CASTS].items[i];
        uint32_t parent = space->links.items[branch].parent;
        if (!pool_is_live(&space->branches, branch) || (parent == NO_INDEX) != (level == LEVEL_NODE))
            continue;

        const gpu_branch *row = table_row(&space->branch_table, branch);
        fit(world, level, row->children, row->count, &world->casts.branches.items[branch]);
        if (parent != NO_INDEX)
            tree_make_stale_for(space, parent, FOR_CASTS);
    }
}

static uint32_t nodes_in_root(const tree *space, uint32_t root)
{
    return MIN(space->nodes.count - root * BRANCH_WIDTH, BRANCH_WIDTH);
}

// Frames sort the instances that have moved. Where none is drawn, casts do so, though seldom.
static bool sort_instances(scene *world)
{
    tree *space = &world->space;
    world->casts.fits_since_sort += space->stale[FOR_CASTS].count;
    if (world->casts.fits_since_sort <= space->branches.slots.count / 8 + BRANCH_WIDTH)
        return tree_place_arrivals(space, &world->instance_table, &world->assets->mesh_table);

    world->casts.fits_since_sort = 0;
    return tree_sort(space, &world->instance_table, &world->assets->mesh_table);
}

static bool bring_up_to_date(scene *world)
{
    tree *space = &world->space;
    cast_boxes *boxes = &world->casts;
    scene_apply_moves(world);
    scene_pose_all(world, NULL);
    if (space->stale[FOR_CASTS].count == 0 && space->arrivals.count == 0)
        return true;
    if (!sort_instances(world))
        return false;

    uint32_t root_count = divide_up(space->nodes.count, BRANCH_WIDTH);
    if (!ARRAY_RESERVE(boxes->branches, space->branches.slots.count) || !ARRAY_RESERVE(boxes->roots, root_count))
        return false;

    fit_level(world, LEVEL_LEAF);
    fit_level(world, LEVEL_NODE);
    tree_clear_stale(space, FOR_CASTS);
    boxes->roots.count = root_count;
    for (uint32_t i = 0; i < root_count; i++)
        fit(world, LEVEL_ROOT, &space->nodes.items[i * BRANCH_WIDTH], nodes_in_root(space, i), &boxes->roots.items[i]);
    return true;
}

static bool is_wanted(const world_walk *walk, uint32_t object, uint32_t flags)
{
    uint32_t layers = flags & INSTANCE_OWN_LAYERS ? object_at(walk->world, object)->layers : DEFAULT_LAYERS;
    return !(flags & INSTANCE_HIDDEN) && (layers & walk->filter->layers) &&
           (walk->filter->ignored == NO_INDEX || !object_is_within(walk->world, walk->filter->ignored, object));
}

static void note_outcome(world_walk *walk, bvh_outcome outcome, cast_target target)
{
    walk->met = outcome == BVH_MET ? target : walk->met;
    walk->has_failed |= outcome == BVH_OUT_OF_MEMORY;
}

// Terrain is not hit as it is drawn, and grass not at all.
static void visit_instance(world_walk *walk, uint32_t index)
{
    const gpu_instance *row = instance_at(walk->world, index);
    uint32_t flags = row->placement.flags;
    if (flags & (INSTANCE_GROUND | INSTANCE_GRASS) || !is_wanted(walk, row->object_number - 1, flags))
        return;

    library_mesh *mesh = pool_at(&walk->world->assets->meshes, row->mesh);
    mesh_bvh *triangles = flags & INSTANCE_SKINNED ? skin_triangles(walk->world, row->node_number) : &mesh->triangles;
    affine placement = instance_placement(row);
    bool two_sided = walk->filter->back_faces || flags & INSTANCE_DOUBLE_SIDED;
    bool is_land = flags & INSTANCE_LAND;
    uint32_t node =
        flags & INSTANCE_SKINNED ? skin_at(&walk->world->motion, row->node_number)->node : row->node_number - 1;
    note_outcome(
        walk, triangles ? bvh_cast(triangles, &placement, two_sided, walk->path) : BVH_OUT_OF_MEMORY,
        (cast_target){row->object_number - 1, is_land ? QL_NO_NODE : node, is_land ? NO_INDEX : row->material});
}

static void visit_terrains(world_walk *walk)
{
    scene *world = walk->world;
    for (uint32_t i = 0; i < world->lands.items.count; i++) {
        uint32_t object = world->lands.items.items[i]->object;
        terrain_land *ground = terrain_of(world, object);
        if (ground && is_wanted(walk, object, object_style(world, object_at(world, object), 0).flags))
            note_outcome(walk, terrain_cast(world, ground, walk->filter->back_faces, walk->path),
                         (cast_target){object, QL_NO_NODE, NO_INDEX});
    }
}

static box_probe probe_branch(const sweep *path, const branch_boxes *boxes)
{
    ql_point middle = bounds_centre(&boxes->whole);
    double reach_m = path->radius_m + 4 * DBL_EPSILON * (fabs(middle.x) + fabs(middle.y) + fabs(middle.z));
    sweep_line line = {point_minus(path->origin, middle), path->axes[2], {reach_m, reach_m, reach_m}};
    return probe_boxes(&line, GLMS_VEC3_ZERO, bounds_radius(&boxes->whole));
}

static void visit_branch(world_walk *walk, tree_level level, const uint32_t *children, uint32_t count,
                         const branch_boxes *boxes)
{
    box_probe probe = probe_branch(walk->path, boxes);
    float entries[BRANCH_WIDTH];
    for (uint32_t first = 0; first < count; first += 4)
        probe_quad(&probe, walk->path, &boxes->quads[first / 4], entries + first);

    uint32_t order[BRANCH_WIDTH];
    uint32_t entered = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (entries[i] == INFINITY)
            continue;

        uint32_t place = entered++;
        for (; place > 0 && entries[order[place - 1]] > entries[i]; place--)
            order[place] = order[place - 1];
        order[place] = i;
    }

    for (uint32_t i = 0; i < entered && probe_reaches(&probe, walk->path, entries[order[i]]); i++) {
        uint32_t child = children[order[i]];
        if (level == LEVEL_LEAF) {
            visit_instance(walk, child);
        } else {
            const gpu_branch *row = table_row(&walk->world->space.branch_table, child);
            visit_branch(walk, level - 1, row->children, row->count, &walk->world->casts.branches.items[child]);
        }
    }
}

bool scene_cast(scene *world, const cast_filter *filter, sweep *path, cast_target *met)
{
    const tree *space = &world->space;
    world_walk walk = {world, filter, path, .met.object = NO_INDEX, .has_failed = !bring_up_to_date(world)};
    for (uint32_t i = 0; !walk.has_failed && i < world->casts.roots.count; i++)
        visit_branch(&walk, LEVEL_ROOT, &space->nodes.items[i * BRANCH_WIDTH], nodes_in_root(space, i),
                     &world->casts.roots.items[i]);
    visit_terrains(&walk);
    *met = walk.met;
    return !walk.has_failed;
}

void cast_boxes_free(cast_boxes *boxes)
{
    ARRAY_FREE(boxes->branches);
    ARRAY_FREE(boxes->roots);
}
