// One region's life: built, shown, hidden and freed.
#include "scene/land/regions.h"

#include "base/points.h"

ql_bounds region_area(const land *owner, region_key key)
{
    ql_point size_m = point_scale(owner->finest_m, ldexp(1, (int)key.level));
    ql_point corner = {key.place.x * size_m.x, 0, key.place.y * size_m.z};
    const ql_point *whole_m = &owner->ground->size_m;
    return (ql_bounds){corner, {MIN(corner.x + size_m.x, whole_m->x), 0, MIN(corner.z + size_m.z, whole_m->z)}};
}

static land_region new_region(const land *owner, region_key key, const ql_bounds *parent_box)
{
    const double rounding_m = 1e-6;
    ql_bounds area = region_area(owner, key);
    land_region made = {
        key,
        {point_step(area.min, owner->ground->origin, 1), point_step(area.max, owner->ground->origin, 1)},
        .part = NO_INDEX,
        .is_outside = MIN(area.max.x - area.min.x, area.max.z - area.min.z) < rounding_m};
    made.box.min.y = parent_box->min.y;
    made.box.max.y = parent_box->max.y;
    return made;
}

void regions_plant(land *owner)
{
    const bed *ground = owner->ground;
    double regions = MAX(ground->size_m.x / owner->finest_m.x, ground->size_m.z / owner->finest_m.z);
    ql_bounds heights = {ground->origin, point_step(ground->origin, ground->size_m, 1)};
    owner->root = new_region(owner, (region_key){.level = (uint32_t)MAX(ceil(log2(regions) - 1e-9), 0)}, &heights);
    owner->root.is_outside = false;
    owner->has_changed = true;
}

bool region_open(const land *owner, land_region *parent)
{
    if (parent->children)
        return true;

    region_key key = parent->key;
    parent->children = memory_allocate(4 * sizeof *parent->children);
    for (uint32_t i = 0; parent->children && i < 4; i++)
        parent->children[i] = new_region(
            owner, (region_key){key.level - 1, {2 * key.place.x + i % 2, 2 * key.place.y + i / 2}}, &parent->box);
    return parent->children != NULL;
}

uint32_t land_instance_flags(const scene *world, const gpu_instance *row, uint32_t object_flags)
{
    bool is_far_grass =
        row->placement.flags & INSTANCE_GRASS &&
        ((const gpu_land_part *)table_row(&world->lands.part_table, LAND_PART(row->node_number)))->level >=
            GRASS_CASTING_LEVELS;
    return object_flags & ~(INSTANCE_OUTLINED | (is_far_grass ? INSTANCE_CASTS_SHADOW : 0));
}

bool region_add_instance(scene *world, land *owner, land_region *shown, instance_source source, bool is_kept,
                         ql_error *error)
{
    const library_material *material = pool_at(&world->assets->materials, source.style.material);
    source.object_number = owner->object + 1;
    source.node_number = shown->part == NO_INDEX ? 0 : LAND_NUMBER(shown->part, is_kept);
    const gpu_instance likeness = {.placement.flags = material->instance_flags, .node_number = source.node_number};
    uint32_t flags = object_style(world, object_at(world, owner->object), 0).flags;
    source.style.flags = INSTANCE_LAND | land_instance_flags(world, &likeness, flags);
    if (!ARRAY_RESERVE(shown->instances, shown->instances.count + 1))
        return fail_memory(error);

    uint32_t instance = instance_add(world, &source, error);
    if (instance != NO_INDEX) {
        shown->instances.items[shown->instances.count++] = instance;
        owner->instance_count++;
    }
    return instance != NO_INDEX;
}

// After a failure it lacks instances, so it is built anew. Returns false.
static bool show_again(land *owner, land_region *shown)
{
    shown->is_stale = owner->has_changed = true;
    return false;
}

bool region_show(scene *world, land *owner, land_region *shown, ql_error *error)
{
    land_set *lands = &world->lands;
    shown->is_shown = true;
    shown->due.m = 0;
    owner->shown_count++;
    if (owner->blend_span > 0) {
        shown->part = pool_add_with_row(&lands->parts, &lands->part_table, error);
        if (shown->part == NO_INDEX)
            return show_again(owner, shown);
        *(gpu_land_part *)table_edit(&lands->part_table, shown->part) =
            (gpu_land_part){.blend = shown->blend, .level = shown->key.level};
    }
    scene_begin_change(world);
    return owner->kind->show(world, owner, shown, error) || show_again(owner, shown);
}

void region_hide(scene *world, land *owner, land_region *shown)
{
    if (!shown->is_shown)
        return;

    scene_begin_change(world);
    for (uint32_t i = 0; i < shown->instances.count; i++)
        instance_remove(world, shown->instances.items[i]);
    if (shown->part != NO_INDEX)
        pool_release(&world->lands.parts, shown->part);
    owner->instance_count -= shown->instances.count;
    owner->shown_count--;
    ARRAY_FREE(shown->instances);
    shown->part = NO_INDEX;
    shown->is_shown = false;
}

void region_discard(scene *world, const land *owner, region_content *content)
{
    if (content && owner->kind->discard)
        owner->kind->discard(world, content);
    memory_free(content);
}

static void empty(scene *world, land *owner, land_region *emptied)
{
    region_hide(world, owner, emptied);
    owner->bytes -= emptied->content ? emptied->content->bytes : 0;
    region_discard(world, owner, emptied->content);
    emptied->content = NULL;
}

bool region_take(scene *world, land *owner, land_region *built, region_content *content, ql_error *error)
{
    if (!(content || fail_memory(error)) ||
        (owner->kind->install && !owner->kind->install(world, owner, content, error))) {
        region_discard(world, owner, content);
        built->is_stale = built->content != NULL;
        return false;
    }

    bool is_shown = built->is_shown || (built == &owner->root && !built->is_split);
    empty(world, owner, built);
    built->content = content;
    built->fine_m = content->fine_m;
    built->coarse_m = content->coarse_m;
    built->due.m = 0;
    owner->bytes += content->bytes;
    if (!isnan(content->low_m)) {
        built->box.min.y = owner->ground->origin.y + content->low_m;
        built->box.max.y = owner->ground->origin.y + content->high_m;
    }
    return !is_shown || region_show(world, owner, built, error);
}

bool region_build_now(scene *world, land *owner, land_region *wanted, ql_error *error)
{
    if (wanted->content && !wanted->is_stale && !owner->has_stale_batch)
        return true;
    if (!regions_finish_builds(world, owner, error))
        return false;
    if (wanted->content && !wanted->is_stale)
        return true;

    wanted->is_stale = false;
    owner->has_changed = true;
    return region_take(world, owner, wanted, owner->kind->build(owner, wanted->key), error);
}

void region_close(scene *world, land *owner, land_region *parent)
{
    for (uint32_t i = 0; parent->children && i < 4; i++) {
        region_close(world, owner, &parent->children[i]);
        empty(world, owner, &parent->children[i]);
    }
    memory_free(parent->children);
    parent->children = NULL;
}

void regions_trim(scene *world, land *owner, land_region *top)
{
    owner->has_changed = true;
    if (!top->is_split)
        region_close(world, owner, top);
    for (uint32_t i = 0; top->children && i < 4; i++)
        regions_trim(world, owner, &top->children[i]);
}

void regions_free(scene *world, land *owner)
{
    regions_finish_builds(world, owner, NULL);
    squares_withdraw(world, owner, NULL);
    region_close(world, owner, &owner->root);
    empty(world, owner, &owner->root);
}

// Heights and normals also depend on the samples a little beyond them.
bool land_areas_meet(const land *owner, const ql_bounds *changed, const ql_bounds *own, double margin_m)
{
    const landform *form = owner->ground->form;
    margin_m += form ? 2 * (form->cell_m.x + form->cell_m.z) : 0;
    return changed->max.x >= own->min.x - margin_m && changed->min.x <= own->max.x + margin_m &&
           changed->max.z >= own->min.z - margin_m && changed->min.z <= own->max.z + margin_m;
}

// One that is being built may have read the old heights.
void regions_make_stale(land *owner, land_region *top, const ql_bounds *area)
{
    ql_bounds own = region_area(owner, top->key);
    if (area &&
        !land_areas_meet(owner, area, &own, ldexp(MAX(owner->finest_m.x, owner->finest_m.z) / 8, (int)top->key.level)))
        return;

    top->is_stale = true;
    top->due.m = 0;
    for (uint32_t i = 0; top->children && i < 4; i++)
        regions_make_stale(owner, &top->children[i], area);
}
