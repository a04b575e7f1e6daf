// Loads a world file's objects.
#include "api/worlds/sections/objects.h"

#include "api/worlds/catalog.h"
#include "base/spelling.h"

const node_entry blank_node = {.transform.position = {NAN, NAN, NAN}};

#define FIELDS_OF morph_entry
static const field morph_fields[] = {
    FIELD(target, "Its number among the mesh's."),
    FIELD(weight, "In place of what clips give it."),
};
static const record_form morph_form = RECORD_FORM("morph", "The weight of a morph target.", morph_fields);
#undef FIELDS_OF

#define FIELDS_OF node_entry
static const field node_fields[] = {
    FIELD(name, "In the model.", REQUIRED),
    FIELD_AS("position", transform.position, "In metres, from the node's parent."),
    FIELD_AS("rotation", transform.rotation, "As an object's."),
    FIELD_OF_TYPE("scale", transform.scale, &given_scale_field, "Along its own axes."),
    FIELD(hidden, "With all that is under it."),
    FIELD_LIST(morphs, morph_count, RECORDS(morph_entry, &morph_form), "Of its mesh."),
};
static const record_form node_form =
    RECORD_FORM("node", "A change to one node of an object's model. What it leaves out stays.", node_fields,
                .defaults = &blank_node);
#undef FIELDS_OF

#define FIELDS_OF ql_outline
static const field outline_fields[] = {
    FIELD(width, "In points.", REQUIRED, RANGE(FLT_MIN, 32)),
    FIELD_OF_TYPE("color", color, &vec4_field, "sRGB and alpha. Default: white.", RANGE(0, 1)),
    FIELD(hidden, "How strongly it shows through other things.", RANGE(0, 1)),
};
static const record_form outline_form = RECORD_FORM("outline", "A line round an object.", outline_fields);
#undef FIELDS_OF

static const object_entry blank_object = {.desc.layers = 1, .tint = {1, 1, 1}};

#define FIELDS_OF object_entry
static const field object_fields[] = {
    FIELD_AS("model", desc.model, "With neither a model nor a shape, it is empty, to be a parent."),
    FIELD_AS("shape", desc.mesh, "In place of a model."),
    FIELD_AS("material", desc.material, "For all of it. Default: the model's own, or light grey."),
    FIELD(variant, "One of the model's KHR_materials_variants."),
    FIELD_AS("parent", desc.parent, "It moves and hides with that."),
    FIELD(parent_node, "The node of the parent's model that it is attached to."),
    FIELD_AS("position", desc.transform.position, "In metres, from its parent."),
    FIELD_AS("rotation", desc.transform.rotation, "Three angles turn it about Z, then X, then Y."),
    FIELD_OF_TYPE("scale", desc.transform.scale, &scale_field, "Along its own axes."),
    FIELD_OF_TYPE("layers", desc.layers, &layers_field, "For views and casts. Default [0]."),
    FIELD_AS("hidden", desc.hidden, "With its descendants."),
    FIELD_AS("no_shadow", desc.no_shadow, "It casts none."),
    FIELD_AS("ignores_shadows", desc.ignores_shadows, "It receives none."),
    FIELD(tint, "Multiplies its base colour."),
    FIELD(emission, "An even glow, in cd/m²."),
    FIELD_ARRAY(parameters, parameters, ITEMS(ql_vec4), "For custom shaders."),
    FIELD_RECORD(outline, &outline_form, "Default: none."),
    FIELD(parts_plants_m, "Grass and small plants part within this distance of its origin.", FROM_ZERO),
    FIELD(stirs_water_m, "It leaves rings and a wake while it moves within this distance of water.", RANGE(0, 100)),
    FIELD(sheds_weather, "It holds no snow, and shelters nothing."),
    FIELD(leaves_prints, "Where its origin goes, in snow and soft ground. It then sheds the weather."),
    FIELD_RECORD(prints, &prints_form, "Those that it leaves. Default: boots."),
    FIELD_LIST(play, play_count, RECORDS(ql_play_desc, &play_form), "Its model's animations: one for each layer."),
    FIELD(keeps_volume, "Its joints blend as dual quaternions."),
    FIELD_OPTIONAL(fur, &fur_form, "Default: none. {} is a short, soft coat."),
    FIELD_OPTIONAL(cloth, &cloth_form, "Default: none. With {}, it hangs from its top edge."),
    FIELD_LIST(nodes, node_count, RECORDS(node_entry, &node_form), "Nodes that are moved or hidden in this object."),
    FIELD(at, "Makes a copy at each place. A name, extras or transform is then that of an empty object which holds the "
              "copies."),
};
static const record_form object_form =
    RECORD_FORM("object", "A model or a shape, placed once or many times.", object_fields, .defaults = &blank_object);

pool *objects_of(ql_world *world)
{
    return &world->contents.objects;
}

static bool is_plain_object(ql_world *world, uint32_t index)
{
    return !has_own_section(object_at(&world->contents, index));
}

// The model of an object, once it has loaded. NULL if that has failed; or, with the fault, if it has none.
static const ql_model_info *wait_for_model(world_loader *loader, ql_object object, const char *fault, ql_error *error)
{
    ql_model model = object.id ? ql_object_model(loader->world, object) : (ql_model){0};
    if (!model.id)
        fail(error, QL_ERROR_FORMAT, "%s", fault);
    else if (ql_model_wait(loader->renderer, model, NULL))
        return ql_model_describe(loader->renderer, model);
    loader->file->gap_count++;
    return NULL;
}

static uint32_t find_node(const ql_model_info *model, const char *name, ql_error *error)
{
    uint32_t node = model_find_node((const asset_model *)model, name);
    word_search search = {.typed = name};
    for (uint32_t i = 0; node == QL_NO_NODE && i < model->node_count; i++)
        word_try(&search, model->nodes[i].name);
    if (node == QL_NO_NODE)
        fail(error, QL_ERROR_FORMAT, "the model has no node \"%.200s\"; the nearest is \"%.200s\"", name,
             search.nearest ? search.nearest : "");
    return node;
}

static void edit_node(ql_world *world, ql_object object, uint32_t node, const node_entry *edit)
{
    ql_transform own = ql_object_node_transform(world, object, node);
    ql_transform given = edit->transform;
    bool has_position = !isnan(given.position.x);
    bool has_rotation =
        given.rotation.x != 0 || given.rotation.y != 0 || given.rotation.z != 0 || given.rotation.w != 0;
    bool has_scale = !glms_vec3_eq(float3_from(given.scale), 0);
    if (has_position || has_rotation || has_scale)
        ql_object_set_node_transform(world, object, node,
                                     &(ql_transform){has_position ? given.position : own.position,
                                                     has_rotation ? given.rotation : own.rotation,
                                                     has_scale ? given.scale : own.scale});
    if (edit->hidden)
        ql_object_set_node_hidden(world, object, node, true);
    for (uint32_t i = 0; i < edit->morph_count; i++)
        ql_object_set_morph(world, object, node, edit->morphs[i].target, edit->morphs[i].weight);
}

static void edit_model(world_loader *loader, ql_object object, const object_entry *entry, ql_error *error)
{
    const ql_model_info *model =
        wait_for_model(loader, object, "only a model has variants, nodes and animations", error);
    if (model && entry->variant)
        ql_object_set_variant(loader->world, object, entry->variant);
    if (model && entry->keeps_volume)
        ql_object_keep_volume(loader->world, object, true);
    for (uint32_t i = 0; model && i < entry->play_count; i++)
        ql_object_play(loader->world, object, &entry->play[i]);

    for (uint32_t i = 0; model && i < entry->node_count && error->status == QL_OK; i++) {
        uint32_t node = find_node(model, entry->nodes[i].name, error);
        if (node != QL_NO_NODE)
            edit_node(loader->world, object, node, &entry->nodes[i]);
    }
}

static void attach(world_loader *loader, ql_object object, const object_entry *entry, ql_error *error)
{
    const ql_model_info *model =
        wait_for_model(loader, entry->desc.parent, "\"parent_node\" needs a parent that is a model", error);
    uint32_t node = model ? find_node(model, entry->parent_node, error) : QL_NO_NODE;
    if (node != QL_NO_NODE)
        ql_object_attach(loader->world, object, entry->desc.parent, node, QL_KEEP_LOCAL);
}

// Sets all that a descriptor cannot. A look takes memory, so only what is not the default is set.
static void finish_object(world_loader *loader, ql_object object, const object_entry *entry, ql_error *error)
{
    ql_world *world = loader->world;
    if (entry->desc.layers == 0)
        ql_object_set_layers(world, object, 0);
    if (entry->tint.r != 1 || entry->tint.g != 1 || entry->tint.b != 1)
        ql_object_set_tint(world, object, entry->tint);
    if (entry->emission.r + entry->emission.g + entry->emission.b > 0)
        ql_object_set_emission(world, object, entry->emission);
    for (uint32_t i = 0; i < QL_OBJECT_PARAMETERS; i++) {
        ql_vec4 value = entry->parameters[i];
        if (value.x != 0 || value.y != 0 || value.z != 0 || value.w != 0)
            ql_object_set_parameter(world, object, i, value);
    }
    if (entry->parts_plants_m > 0)
        ql_object_part_plants(world, object, entry->parts_plants_m);
    if (entry->stirs_water_m > 0)
        ql_object_stir_water(world, object, entry->stirs_water_m);
    if (entry->sheds_weather)
        ql_object_shed_weather(world, object, true);
    if (entry->leaves_prints)
        ql_object_leave_prints(world, object, &entry->prints);
    if (entry->fur.is_given)
        ql_object_set_fur(world, object, &entry->fur.value);
    if (entry->outline.width > 0)
        ql_object_set_outline(world, object, &entry->outline);
    if (entry->variant || entry->node_count > 0 || entry->play_count > 0 || entry->keeps_volume)
        edit_model(loader, object, entry, error);
    if (entry->cloth.is_given)
        ql_object_set_cloth(world, object, &entry->cloth.value);
}

static void make_copies(world_loader *loader, const object_entry *entry, ql_object_desc desc, ql_error *error)
{
    for (uint32_t i = 0; i < entry->at.count && error->status == QL_OK; i++) {
        desc.transform = entry->at.items[i];
        ql_object copy = ql_object_create(loader->world, &desc);
        if (!copy.id || !loader_own(loader, &objects_section, copy.id, error))
            return;
        finish_object(loader, copy, entry, error);
    }
}

// Copies that need nothing to hold them give no id.
static uint64_t create_object(world_loader *loader, const void *given, ql_error *error)
{
    const object_entry *entry = given;
    ql_object_desc desc = entry->desc;
    if (desc.model.id && desc.mesh.id)
        return fail(error, QL_ERROR_FORMAT, "give a model or a shape, but not both");
    desc.empty = !desc.model.id && !desc.mesh.id;

    bool has_copies = entry->at.items != NULL;
    bool needs_holder = loader->label->name || loader->label->extras || entry->parent_node ||
                        !transforms_are_equal(&desc.transform, &(ql_transform){0});
    ql_object object = {0};
    if (!has_copies)
        object = ql_object_create(loader->world, &desc);
    else if (needs_holder)
        object = ql_object_create(loader->world, &(ql_object_desc){.empty = true,
                                                                   .parent = desc.parent,
                                                                   .transform = desc.transform,
                                                                   .hidden = desc.hidden});
    if (object.id && entry->parent_node)
        attach(loader, object, entry, error);

    if (has_copies && object.id) {
        desc.parent = object;
        desc.hidden = false;
    }
    if (has_copies && (object.id || !needs_holder))
        make_copies(loader, entry, desc, error);
    else if (object.id)
        finish_object(loader, object, entry, error);
    return object.id;
}

void destroy_object(ql_world *world, uint64_t id)
{
    ql_object_destroy(world, (ql_object){id});
}

const world_section objects_section = {"objects",
                                       "Models and shapes in their places.",
                                       &object_form,
                                       .items = objects_of,
                                       .holds = is_plain_object,
                                       .create = create_object,
                                       .destroy = destroy_object,
                                       .describe = describe_object,
                                       .save = save_objects};
