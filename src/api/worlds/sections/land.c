#include "api/worlds/sections/land.h"

#define FIELDS_OF ql_mask
static const field mask_fields[] = {
    FIELD_PATH("file", path,
               "A PNG, JPEG, WebP or KTX2 file, stretched over the ground with its top row at the least z."),
    FIELD(vertex_colors, "For plants on a mesh, in place of a file."),
    FIELD(channel, "Default: red.", .choices = "red|green|blue|alpha"),
};
static const record_form mask_form = RECORD_FORM("mask", "A splat or density map.", mask_fields, .shorthand = "file");
#undef FIELDS_OF

#define FIELDS_OF ql_cover
static const field cover_fields[] = {
    FIELD(above_m, "A height in the world. 0 is no limit."),
    FIELD(below_m, "The same."),
    FIELD(fade_m, "The width of their ragged edge. Default: a twentieth of the ground's range.", FROM_ZERO,
          .fallback = VARIES),
    FIELD(above_degrees, "A slope. 0 is no limit.", RANGE(0, 90)),
    FIELD(below_degrees, "The same.", RANGE(0, 90)),
    FIELD(fade_degrees, "The width of their edge.", RANGE(0, 90), .fallback = 8),
    FIELD(share, "Of the ground, in patches.", RANGE(0, 1), .fallback = 1),
    FIELD(patch_m, "Their width.", ABOVE_ZERO, .fallback = 50),
    FIELD_RECORD(mask, &mask_form, "Default: none."),
    FIELD_OF_TYPE("layers", layers, &layers_field, "For plants: the terrain's layers that they grow on. Default: all."),
    FIELD(bare, "Only where an edit has left the ground bare."),
};
const record_form cover_form =
    RECORD_FORM("cover", "Where a layer lies or plants grow. Every rule must hold.", cover_fields);

uint64_t land_take_look(ql_world *world, ql_object object, const land_look *look)
{
    if (!object.id)
        return 0;

    ql_object_set_layers(world, object, look->layers);
    ql_object_set_hidden(world, object, look->hidden);
    ql_object_set_shadows(world, object, !look->no_shadow, !look->ignores_shadows);
    if (look->tint.r != 1 || look->tint.g != 1 || look->tint.b != 1)
        ql_object_set_tint(world, object, look->tint);
    return object.id;
}

land_look land_describe_look(world_saver *saver, uint32_t index, uint32_t parent)
{
    const scene *contents = &saver->world->contents;
    const scene_object *object = object_at(contents, index);
    const gpu_look *look = scene_look(contents, index);
    bool has_parameters = false;
    for (uint32_t i = 0; i < OBJECT_PARAMETERS; i++)
        has_parameters |= !glms_vec4_eq(look->parameters[i], 0);
    if (object_parent(contents, index) != parent || has_parameters || !glms_vec3_eq(look->emission, 0))
        saver_omit(saver, "it has been given a parent, emission or parameters");
    for (uint32_t child = object_first_child(contents, index); child != NO_INDEX;
         child = object_next_sibling(contents, child))
        if (!object_at(contents, child)->is_land)
            saver_omit(saver, "it is an object's parent");
    return (land_look){object->layers, rgb_from(look->tint), object->is_hidden, !object->shadows.casts,
                       !object->shadows.receives};
}

ql_cover land_describe_cover(world_saver *saver, const cover *source)
{
    if (source->desc.mask.pixels)
        saver_omit(saver, "one of its masks is from memory");
    return source->desc;
}

bool land_is_of_kind(ql_world *world, uint32_t index, const land_kind *kind)
{
    return object_at(&world->contents, index)->is_land && land_of(&world->contents, index)->kind == kind;
}
