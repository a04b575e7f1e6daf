// qianli/object.h: how objects look.
#include "api/checks.h"

#include <qianli/object.h>

_Static_assert(QL_OBJECT_PARAMETERS == OBJECT_PARAMETERS, "the API and the shaders disagree");

void ql_object_set_hidden(ql_world *world, ql_object object, bool hidden)
{
    uint32_t index = FIND_OBJECT(world, object);
    if (index != NO_INDEX) {
        object_at(&world->contents, index)->is_hidden = hidden;
        scene_spread_hiding(&world->contents, index);
    }
}

bool ql_object_is_hidden(ql_world *world, ql_object object)
{
    uint32_t index = FIND_OBJECT(world, object);
    return index != NO_INDEX && object_at(&world->contents, index)->is_unseen;
}

void ql_object_set_layers(ql_world *world, ql_object object, uint32_t layers)
{
    uint32_t index = FIND_OBJECT(world, object);
    if (index != NO_INDEX && !scene_set_layers(&world->contents, index, layers))
        report_memory(world->renderer, __func__);
}

uint32_t ql_object_layers(ql_world *world, ql_object object)
{
    uint32_t index = FIND_OBJECT(world, object);
    return index == NO_INDEX ? 0 : object_at(&world->contents, index)->layers;
}

void ql_object_set_shadows(ql_world *world, ql_object object, bool casts, bool receives)
{
    uint32_t index = FIND_OBJECT(world, object);
    if (index != NO_INDEX) {
        object_at(&world->contents, index)->shadows = (shadow_use){casts, receives};
        object_restyle(&world->contents, index);
    }
}

void ql_object_set_material(ql_world *world, ql_object object, ql_material material)
{
    uint32_t index = FIND_OBJECT(world, object);
    if (index == NO_INDEX)
        return;

    library *assets = &world->renderer->assets;
    uint32_t found = material.id ? FIND(world->renderer, &assets->materials, material, "material") : NO_INDEX;
    if (material.id && found == NO_INDEX)
        return;

    bool needs_plain = !material.id && object_at(&world->contents, index)->model == NO_INDEX;
    found = needs_plain ? library_plain_material(assets, NULL) : found;
    if ((needs_plain && found == NO_INDEX) || !scene_set_material(&world->contents, index, found))
        report_memory(world->renderer, __func__);
}

// `fault` is what is wrong with the new value, or NULL. Returns NULL after reporting any.
static gpu_look *edit_look(ql_world *world, ql_object object, const char *fault, const char *function)
{
    uint32_t index =
        world ? find_or_report(world->renderer, &world->contents.objects, object.id, function, "object") : NO_INDEX;
    if (index == NO_INDEX || (fault && !report(world->renderer, function, fault)))
        return NULL;

    gpu_look *look = scene_edit_look(&world->contents, index);
    if (!look)
        report_memory(world->renderer, function);
    return look;
}

static const char *color_fault(ql_rgb color)
{
    bool is_sound = IS_FINITE(color) && color.r >= 0 && color.g >= 0 && color.b >= 0;
    return is_sound ? NULL : "the colour is negative, NaN or infinite";
}

void ql_object_set_tint(ql_world *world, ql_object object, ql_rgb tint)
{
    gpu_look *look = edit_look(world, object, color_fault(tint), __func__);
    if (look)
        look->tint = (float3){{tint.r, tint.g, tint.b}};
}

ql_rgb ql_object_tint(ql_world *world, ql_object object)
{
    uint32_t index = FIND_OBJECT(world, object);
    return index == NO_INDEX ? (ql_rgb){0} : rgb_from(scene_look(&world->contents, index)->tint);
}

void ql_object_set_emission(ql_world *world, ql_object object, ql_rgb emission)
{
    gpu_look *look = edit_look(world, object, color_fault(emission), __func__);
    if (look)
        look->emission = (float3){{emission.r, emission.g, emission.b}};
}

ql_rgb ql_object_emission(ql_world *world, ql_object object)
{
    uint32_t index = FIND_OBJECT(world, object);
    return index == NO_INDEX ? (ql_rgb){0} : rgb_from(scene_look(&world->contents, index)->emission);
}

void ql_object_set_outline(ql_world *world, ql_object object, const ql_outline *outline)
{
    const float usual_width = 2;
    const float widest = 32;
    uint32_t index = FIND_OBJECT(world, object);
    if (index == NO_INDEX ||
        !REQUIRE(world->renderer, !outline || IS_FINITE(*outline), "the outline holds a NaN or an infinity"))
        return;

    if (!outline || outline->width < 0) {
        scene_clear_outline(&world->contents, index);
        return;
    }
    outline_style style = {pack_color(color_or_white(outline->color)),
                           MIN(or_default(outline->width, usual_width), widest), CLAMP(outline->hidden, 0, 1)};
    if (!scene_set_outline(&world->contents, index, style))
        report_memory(world->renderer, __func__);
}

static const char *const no_such_parameter = "`index` must be below QL_OBJECT_PARAMETERS, which is 4";

void ql_object_set_parameter(ql_world *world, ql_object object, uint32_t index, ql_vec4 value)
{
    const char *fault = IS_FINITE(value) ? NULL : "the value holds a NaN or an infinity";
    gpu_look *look = edit_look(world, object, index < OBJECT_PARAMETERS ? fault : no_such_parameter, __func__);
    if (look && index < OBJECT_PARAMETERS)
        look->parameters[index] = (float4){{value.x, value.y, value.z, value.w}};
}

ql_vec4 ql_object_parameter(ql_world *world, ql_object object, uint32_t index)
{
    uint32_t found = FIND_OBJECT(world, object);
    if (found == NO_INDEX || !REQUIRE(world->renderer, index < OBJECT_PARAMETERS, no_such_parameter))
        return (ql_vec4){0};

    float4 value = scene_look(&world->contents, found)->parameters[index];
    return (ql_vec4){value.x, value.y, value.z, value.w};
}
