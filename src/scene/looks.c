// Whether and how an object is drawn: hiding, layers, materials, tints, parameters and outlines.
#include "scene/scene.h"

static const gpu_look plain_look = {.tint = {{1, 1, 1}}};

static const gpu_look *look_of(const scene *world, const scene_object *object)
{
    return object->look == NO_INDEX ? &plain_look : table_row(&world->look_table, object->look);
}

instance_style object_style(const scene *world, const scene_object *object, uint32_t part)
{
    uint32_t material = object->material;
    shadow_use shadows = object->shadows;
    bool is_unseen = object->is_unseen;
    const library_model *model = object_model(world, object);
    if (model) {
        const model_part *own = &model->asset.parts[part];
        const object_rig *rig = object_rig_of(world, object);
        uint32_t chosen = rig && rig->variant != NO_INDEX && own->variants
                              ? model->asset.variant_materials[own->variants - 1 + rig->variant]
                              : own->material;
        material = material == NO_INDEX ? model->materials.items[chosen] : material;
        is_unseen |= rig && rig->nodes && rig->nodes[own->node].is_unseen;
        shadows = (shadow_use){shadows.casts && own->shadows.casts, shadows.receives && own->shadows.receives};
    }

    return (instance_style){
        material, (shadows.casts ? INSTANCE_CASTS_SHADOW : 0) | (shadows.receives ? 0 : INSTANCE_IGNORES_SHADOWS) |
                      (is_unseen ? INSTANCE_HIDDEN : 0) | (object->layers != DEFAULT_LAYERS ? INSTANCE_OWN_LAYERS : 0) |
                      (object->look != NO_INDEX ? INSTANCE_HAS_LOOK : 0) |
                      (object->sheds_weather ? INSTANCE_SHEDS_WEATHER : 0) |
                      (look_of(world, object)->outline ? INSTANCE_OUTLINED : 0)};
}

static void restyle_land(scene *world, uint32_t instance, void *flags)
{
    const gpu_instance *row = instance_at(world, instance);
    instance_restyle(world, instance,
                     (instance_style){row->material, land_instance_flags(world, row, *(uint32_t *)flags)});
}

void object_restyle(scene *world, uint32_t index)
{
    const scene_object *object = object_at(world, index);
    for (uint32_t at = object->first_instance, part = 0; at != NO_INDEX; at = *next_instance(world, at), part++)
        instance_restyle(world, at, object_style(world, object, part));
    if (object->is_land)
        object_visit_instances(world, index, restyle_land, &(uint32_t){object_style(world, object, 0).flags});
}

void scene_spread_hiding(scene *world, uint32_t root)
{
    for (uint32_t at = root; at != NO_INDEX; at = object_next_within(world, root, at)) {
        scene_object *object = object_at(world, at);
        uint32_t parent = object_parent(world, at);
        bool is_unseen = object->is_hidden ||
                         (parent != NO_INDEX && (object_at(world, parent)->is_unseen ||
                                                 object_node_is_unseen(world, parent, object_parent_node(world, at))));
        if (is_unseen != object->is_unseen) {
            object->is_unseen = is_unseen;
            object_restyle(world, at);
            object_place_fittings(world, at, QL_NO_NODE);
        } else if (at == root) {
            return;
        }
    }
}

// The table has room for it.
static void write_row(scene *world, uint32_t index)
{
    const scene_object *object = object_at(world, index);
    *(gpu_object *)table_edit(&world->object_table, index) = (gpu_object){object->layers, object->look};
    object_restyle(world, index);
}

static void note_caster(scene *world, uint32_t instance, void *context)
{
    (void)context;
    casters_note(world, instance_at(world, instance));
}

bool scene_set_layers(scene *world, uint32_t index, uint32_t layers)
{
    scene_object *object = object_at(world, index);
    if (layers == object->layers)
        return true;
    if (!table_extend(&world->object_table, index + 1))
        return false;

    object->layers = layers;
    write_row(world, index);
    object_visit_instances(world, index, note_caster, NULL);
    world->revision++;
    return true;
}

bool scene_set_material(scene *world, uint32_t index, uint32_t material)
{
    if (!instances_expect_materials(world))
        return false;

    scene_object *object = object_at(world, index);
    uint32_t old = object->material;
    object->material = material;
    if (material != NO_INDEX)
        pool_retain(&world->assets->materials, material);
    object_restyle(world, index);
    if (old != NO_INDEX)
        library_release_material(world->assets, old);
    return true;
}

const gpu_look *scene_look(const scene *world, uint32_t index)
{
    return look_of(world, object_at(world, index));
}

gpu_look *scene_edit_look(scene *world, uint32_t index)
{
    scene_object *object = object_at(world, index);
    if (object->look == NO_INDEX) {
        if (table_extend(&world->object_table, index + 1))
            object->look = pool_add_with_row(&world->looks, &world->look_table, NULL);
        if (object->look == NO_INDEX)
            return NULL;

        *(gpu_look *)table_edit(&world->look_table, object->look) = plain_look;
        write_row(world, index);
    }

    bool may_change_shadows = world->census.drawn_instances[BIN_USER] > 0;
    for (uint32_t at = object->first_instance; may_change_shadows && at != NO_INDEX; at = *next_instance(world, at))
        instance_note_inputs(world, at);
    return table_edit(&world->look_table, object->look);
}

bool scene_set_outline(scene *world, uint32_t index, outline_style style)
{
    if (scene_look(world, index)->outline == 0) {
        gpu_look *look = scene_edit_look(world, index);
        if (!look || !ARRAY_PUSH(world->outlines, (object_outline){.object = index}))
            return false;
        look->outline = world->outlines.count;
        object_restyle(world, index);
    }
    world->outlines.items[scene_look(world, index)->outline - 1].style = style;
    return true;
}

void scene_clear_outline(scene *world, uint32_t index)
{
    uint32_t number = scene_look(world, index)->outline;
    if (number == 0)
        return;

    // Both already have their looks, so nothing can fail.
    scene_edit_look(world, world->outlines.items[world->outlines.count - 1].object)->outline = number;
    scene_edit_look(world, index)->outline = 0;
    ARRAY_SWAP_REMOVE(world->outlines, number - 1);
    object_restyle(world, index);
}
