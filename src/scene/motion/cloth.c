// Which objects are cloth, and the passes that step it.
#include "scene/motion/cloth_shared.h"
#include "scene/scene.h"
#include "shading/view.h"

_Static_assert(QL_MOST_CAPSULES == MOST_CLOTH_CAPSULES, "the shader has room for every capsule");

extern const gpu_shader shader_cloth;

enum {
    MOST_SHEETS = 65535, // That one dispatch takes.
    MOST_TURNS = 30000,  // Of a thread's loops in one dispatch. The CPU driver gives up after 65,535.
};

static const char *copy_text(arena *memory, const char *text, bool *has_room)
{
    char *copy = text ? arena_copy_text(memory, text) : NULL;
    *has_room &= copy || !text;
    return copy;
}

static bool copy_desc(const ql_cloth_desc *desc, scene_cloth *cloth)
{
    ql_bounds *pins = ARENA_NEW(&cloth->memory, ql_bounds, desc->pin_count + 1);
    ql_capsule *capsules = ARENA_NEW(&cloth->memory, ql_capsule, desc->capsule_count + 1);
    bool has_room = pins && capsules;
    for (uint32_t i = 0; has_room && i < desc->pin_count; i++)
        pins[i] = desc->pins[i];
    for (uint32_t i = 0; has_room && i < desc->capsule_count; i++) {
        capsules[i] = desc->capsules[i];
        capsules[i].from_node = copy_text(&cloth->memory, capsules[i].from_node, &has_room);
        capsules[i].to_node = copy_text(&cloth->memory, capsules[i].to_node, &has_room);
    }
    cloth->desc = *desc;
    cloth->desc.pins = desc->pin_count > 0 ? pins : NULL;
    cloth->desc.capsules = desc->capsule_count > 0 ? capsules : NULL;
    return has_room;
}

static uint32_t first_instance_of(const scene *world, uint64_t object)
{
    uint32_t index = pool_find(&world->objects, object);
    return index == NO_INDEX ? NO_INDEX : object_at(world, index)->first_instance;
}

static void remove_cloth(scene *world, uint32_t index)
{
    cloth_set *set = &world->cloths;
    scene_cloth *cloth = &set->items.items[index];
    for (uint32_t at = first_instance_of(world, cloth->object); at != NO_INDEX; at = *next_instance(world, at))
        if (instance_sheet(world, at))
            instance_set_sheet(world, at, NULL);
    arena_free(&cloth->memory);
    map_remove(&set->by_object, cloth->object);
    ARRAY_SWAP_REMOVE(set->items, index);
    if (index < set->items.count)
        map_set(&set->by_object, cloth->object, index);
}

bool cloths_set(scene *world, uint64_t object, const ql_cloth_desc *desc)
{
    cloth_set *set = &world->cloths;
    if (map_find(&set->by_object, object) != NO_INDEX)
        remove_cloth(world, map_find(&set->by_object, object));
    if (!desc)
        return true;

    scene_cloth made = {.object = object};
    if (copy_desc(desc, &made) && ARRAY_RESERVE(set->items, set->items.count + 1) &&
        map_set(&set->by_object, object, set->items.count))
        return ARRAY_PUSH(set->items, made);

    arena_free(&made.memory);
    return false;
}

const ql_cloth_desc *cloths_find(const scene *world, uint64_t object)
{
    uint32_t index = map_find(&world->cloths.by_object, object);
    return index == NO_INDEX ? NULL : &world->cloths.items.items[index].desc;
}

bool cloth_covers(const scene *world, const ql_cloth_desc *desc, uint32_t instance)
{
    const gpu_instance *row = instance_at(world, instance);
    return !(row->placement.flags & INSTANCE_LAND) &&
           (!desc->only.id || row->material == pool_find(&world->assets->materials, desc->only.id));
}

uint32_t cloth_body(const scene *world, uint32_t object, const ql_cloth_desc *desc)
{
    uint32_t given = pool_find(&world->objects, desc->body.id);
    const library_model *model = object_model(world, object_at(world, object));
    const char *name = desc->capsule_count > 0 ? desc->capsules[0].from_node : NULL;
    bool has_nodes = model && name && model_find_node(&model->asset, name) != QL_NO_NODE;
    uint32_t parent = object_parent(world, object);
    return given != NO_INDEX ? given : has_nodes || parent == NO_INDEX ? object : parent;
}

static void update_instance(scene *world, const ql_cloth_desc *desc, uint32_t instance, graph *frame)
{
    const library_mesh *mesh = pool_at(&world->assets->meshes, instance_at(world, instance)->mesh);
    uint32_t triangle_count = mesh->triangles.full.triangle_count;
    bool is_cloth = cloth_covers(world, desc, instance) && triangle_count > 0 &&
                    triangle_count <= QL_MOST_CLOTH_TRIANGLES && instance_at(world, instance)->scale > 0;
    cloth_sheet *sheet = instance_sheet(world, instance);
    if (sheet && !(is_cloth && sheet_fits(world, instance, sheet)))
        instance_set_sheet(world, instance, sheet = NULL);
    if (!sheet && is_cloth) {
        sheet = sheet_create(world, instance, desc);
        if (!sheet || !instance_set_sheet(world, instance, sheet)) {
            sheet_destroy(world->assets->device, sheet);
            graph_fail(frame, QL_ERROR_MEMORY, "out of memory for cloth");
            return;
        }
    }
    if (sheet)
        sheet_plan(world, instance, desc, sheet, frame);
}

void cloths_watch(scene *world, const view_shape *views, uint32_t view_count)
{
    for (uint32_t i = 0; i < world->cloths.items.count; i++) {
        scene_apply_moves(world);
        uint64_t object = world->cloths.items.items[i].object;
        for (uint32_t at = first_instance_of(world, object); at != NO_INDEX; at = *next_instance(world, at)) {
            cloth_sheet *sheet = instance_sheet(world, at);
            for (uint32_t view = 0; sheet && view < view_count && (view == 0 || sheet->is_unseen); view++)
                sheet->is_unseen = !sheet_shows(world, at, sheet, &views[view]);
        }
    }
}

void cloths_update(scene *world, graph *frame)
{
    if (world->cloths.items.count > 0)
        scene_apply_moves(world);
    for (uint32_t i = world->cloths.items.count; i-- > 0;) {
        const scene_cloth *cloth = &world->cloths.items.items[i];
        for (uint32_t at = first_instance_of(world, cloth->object); at != NO_INDEX; at = *next_instance(world, at))
            update_instance(world, &cloth->desc, at, frame);
        if (pool_find(&world->objects, cloth->object) == NO_INDEX)
            remove_cloth(world, i);
    }
}

static void step_sheets(scene *world, const scene_frame *drawn, bool are_large, graph *frame)
{
    ARRAY(cloth_job) due = {0};
    uint32_t most_steps = 0, most_turns = 1;
    for (const scene_cloth *cloth = world->cloths.items.items;
         cloth && cloth < world->cloths.items.items + world->cloths.items.count; cloth++) {
        for (uint32_t at = first_instance_of(world, cloth->object); at != NO_INDEX; at = *next_instance(world, at)) {
            cloth_sheet *sheet = instance_sheet(world, at);
            if (!sheet || sheet->due_steps == 0 || (sheet->shape.particle_count > MOST_NEAR_PARTICLES) != are_large)
                continue;

            if (due.count == MOST_SHEETS || !ARRAY_PUSH(due, sheet_job(world, at, &cloth->desc, sheet, frame)))
                graph_fail(frame, QL_ERROR_MEMORY, "there is no room for so much cloth");
            most_steps = MAX(most_steps, sheet->due_steps);
            most_turns = MAX(most_turns, 3 * sheet->shape.color_count + sheet->shape.link_count / CLOTH_THREADS +
                                             divide_up(sheet->shape.particle_count, CLOTH_THREADS) *
                                                 (8 + cloth->desc.capsule_count));
        }
    }

    gpu_address listed = due.count > 0 ? graph_constants(frame, due.items, due.count * sizeof(cloth_job)) : 0;
    uint32_t steps_at_once = MAX(MOST_TURNS / most_turns, 1);
    for (uint32_t first = 0; first < most_steps; first += steps_at_once) {
        graph_pass *pass = graph_compute_variant(frame, &shader_cloth, are_large ? CLOTH_LARGE : 0);
        graph_write_buffer(pass, drawn->uploads);
        GRAPH_DISPATCH(pass, ((uint3){CLOTH_THREADS, due.count, 1}), cloth_params, drawn->tables, listed, first,
                       steps_at_once);
    }
    ARRAY_FREE(due);
}

void cloths_step(scene *world, const scene_frame *drawn, graph *frame)
{
    step_sheets(world, drawn, false, frame);
    step_sheets(world, drawn, true, frame);
}

void cloths_free(cloth_set *set)
{
    for (uint32_t i = 0; i < set->items.count; i++)
        arena_free(&set->items.items[i].memory);
    ARRAY_FREE(set->items);
    map_free(&set->by_object);
}
