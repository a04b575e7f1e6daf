// Casts through a terrain's quadtree.
#include "scene/land/regions.h"
#include "scene/land/terrain.h"

enum {
    MOST_CAST_REGIONS = 2048
};

typedef struct terrain_walk {
    scene *world;
    terrain_land *ground;
    bool two_sided;
    sweep *path;
    bvh_outcome outcome;
} terrain_walk;

// Where the sweep enters a box that is grown by `margin_m` up and down; or infinity.
static double entry_m(const sweep *path, const ql_bounds *box, double margin_m)
{
    const double origins[] = {path->origin.x, path->origin.y, path->origin.z};
    const double steps[] = {path->axes[2].x, path->axes[2].y, path->axes[2].z};
    const double lows[] = {box->min.x, box->min.y - margin_m, box->min.z};
    const double highs[] = {box->max.x, box->max.y + margin_m, box->max.z};
    double reach_m = path->radius_m + 1e-3;
    double first_m = 0;
    double last_m = path->distance_m;
    for (int axis = 0; axis < 3; axis++) {
        double step = steps[axis] != 0 ? steps[axis] : DBL_MIN;
        double to_low_m = (lows[axis] - reach_m - origins[axis]) / step;
        double to_high_m = (highs[axis] + reach_m - origins[axis]) / step;
        first_m = MAX(first_m, MIN(to_low_m, to_high_m));
        last_m = MIN(last_m, MAX(to_low_m, to_high_m));
    }
    return first_m <= last_m ? first_m : INFINITY;
}

// How far finer levels may stray from a patch's heights. Edits may be narrower than its cells, and so unseen.
static double margin_m(const terrain_land *ground, const land_region *built)
{
    const landform *form = ground->base.ground->form;
    const terrain_patch *patch = &((const patch_content *)built->content)->patch;
    if (built->key.level == 0 || isnan(patch->low_m))
        return built->key.level == 0 ? 0 : INFINITY;

    ql_bounds area = region_area(&ground->base, built->key);
    return 2 * patch->error_m + ldexp(MAX(form->cell_m.x, form->cell_m.z), (int)built->key.level) / 2 +
           landform_edited_m(form, &area, patch->low_m, patch->high_m);
}

static void cast_through(terrain_walk *walk, land_region *entered)
{
    land *owner = &walk->ground->base;
    walk->ground->casts_built += !entered->content;
    if (!region_build_now(walk->world, owner, entered, NULL) ||
        (entered->key.level > 0 && !region_open(owner, entered))) {
        walk->outcome = BVH_OUT_OF_MEMORY;
        return;
    }

    entered->cast_frame = walk->world->frame_count + 1;
    double stray_m = margin_m(walk->ground, entered);
    const patch_content *made = (const patch_content *)entered->content;
    if (entered->key.level == 0 && made->mesh != NO_INDEX) {
        affine placement = patch_placement(owner, made);
        library_mesh *mesh = pool_at(&walk->world->assets->meshes, made->mesh);
        bvh_outcome outcome = bvh_cast(&mesh->triangles, &placement, walk->two_sided, walk->path);
        walk->outcome = MAX(walk->outcome, outcome);
    }

    // The children, from the one that the sweep would come to first.
    uint32_t first = (walk->path->axes[2].x < 0) + 2 * (walk->path->axes[2].z < 0);
    for (uint32_t i = 0; entered->key.level > 0 && i < 4 && walk->outcome != BVH_OUT_OF_MEMORY; i++) {
        land_region *child = &entered->children[i ^ first];
        bool is_known = child->content && !child->is_stale && !owner->has_stale_batch;
        ql_bounds box = child->box;
        box.min.y = is_known ? box.min.y : entered->box.min.y;
        box.max.y = is_known ? box.max.y : entered->box.max.y;
        if (!child->is_outside &&
            entry_m(walk->path, &box, is_known ? margin_m(walk->ground, child) : stray_m) < INFINITY)
            cast_through(walk, child);
    }
}

bvh_outcome terrain_cast(scene *world, terrain_land *ground, bool two_sided, sweep *path)
{
    if (ground->casts_built > MOST_CAST_REGIONS && regions_finish_builds(world, &ground->base, NULL)) {
        regions_trim(world, &ground->base, &ground->base.root);
        ground->casts_built = 0;
    }

    terrain_walk walk = {world, ground, two_sided, path, BVH_MISSED};
    cast_through(&walk, &ground->base.root);
    return walk.outcome;
}
