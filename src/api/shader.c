// qianli/shader.h
#include "api/checks.h"
#include "frame/edits.h"

#include <qianli/shader.h>

ql_shader ql_shader_create(ql_renderer *renderer, const ql_shader_desc *desc, ql_error *error)
{
    if (!NEED(renderer, error) || !NEED(desc, error))
        return (ql_shader){0};
    if (!desc->path && !desc->text)
        return (ql_shader){fail(error, QL_ERROR_ARGUMENT, "ql_shader_create: give a `path` or `text`")};

    shader_shelf *shelf = &renderer->assets.shelf;
    uint32_t index = shaders_add(shelf, desc->path ? desc->path : "shader", desc->text, !desc->no_watch, error);
    return (ql_shader){pool_id(&shelf->shaders, index)};
}

void ql_shader_destroy(ql_renderer *renderer, ql_shader shader)
{
    uint32_t index =
        renderer && shader.id ? FIND(renderer, &renderer->assets.shelf.shaders, shader, "shader") : NO_INDEX;
    if (index != NO_INDEX) {
        pool_end_id(&renderer->assets.shelf.shaders, index);
        shaders_release(&renderer->assets.shelf, index);
    }
}

bool ql_shader_reload(ql_renderer *renderer, ql_shader shader, const char *text, ql_error *error)
{
    uint32_t index =
        NEED(renderer, error) ? FIND_OR_FAIL(&renderer->assets.shelf.shaders, shader, "shader", error) : NO_INDEX;
    return index != NO_INDEX && shaders_reload(&renderer->assets.shelf, index, text, error);
}

bool ql_shader_check(ql_renderer *renderer, ql_shader shader, ql_error *error)
{
    uint32_t index =
        NEED(renderer, error) ? FIND_OR_FAIL(&renderer->assets.shelf.shaders, shader, "shader", error) : NO_INDEX;
    return index != NO_INDEX && error_forward(&shader_at(&renderer->assets.shelf, index)->error, error);
}

// False, with the fault kept, unless the shader is of the wanted kind and all its inputs are sound.
static bool find_inputs(ql_renderer *renderer, ql_shader shader, bool is_pass, const ql_shader_inputs *given,
                        gpu_shader_inputs *inputs, const char *function)
{
    library *assets = &renderer->assets;
    *inputs =
        (gpu_shader_inputs){.shader = find_or_report(renderer, &assets->shelf.shaders, shader.id, function, "shader")};
    if (inputs->shader == NO_INDEX)
        return false;
    if (is_pass != ((shader_traits(&assets->shelf, inputs->shader) & SHADER_IS_PASS) != 0))
        return report(renderer, function,
                      is_pass ? "the shader is a material's: it does not define ql_shade_pixel"
                              : "the shader is a pass's: it defines ql_shade_pixel");
    if (!IS_FINITE(given->parameters))
        return report(renderer, function, "a parameter is NaN or infinite");

    memcpy(inputs->parameters, given->parameters, sizeof inputs->parameters);
    for (uint32_t i = 0; i < SHADER_TEXTURES; i++) {
        inputs->maps[i].x = NO_TEXTURE;
        if (!given->textures[i].id)
            continue;

        uint32_t entry = find_or_report(renderer, &assets->textures, given->textures[i].id, function, "texture");
        if (entry == NO_INDEX)
            return false;
        const library_texture *texture = pool_at(&assets->textures, entry);
        inputs->maps[i] = (uint2){entry, sampler_for(assets->device, &texture->sampler)};
    }
    return true;
}

// A flat triangle strays from a wave by a sixth of its curvature, times the square of its longest edge.
static float2 bend_of(float reach, float wavelength)
{
    const float edges_px = 4;
    float radians_per_unit = wavelength > 0 ? 2 * GLM_PIf / wavelength : 0;
    return (float2){{wavelength > 0 ? 0 : 1 / edges_px, MIN(reach * radians_per_unit * radians_per_unit / 6, 1e15f)}};
}

void ql_material_set_shader(ql_renderer *renderer, ql_material material, const ql_material_shader_desc *desc)
{
    const float longest = 1e9f;
    uint32_t index = renderer ? FIND(renderer, &renderer->assets.materials, material, "material") : NO_INDEX;
    if (index == NO_INDEX)
        return;

    gpu_shader_inputs inputs;
    if (desc) {
        if (!REQUIRE(renderer, fabsf(desc->reach) <= longest && fabsf(desc->wavelength) <= longest,
                     "`reach` or `wavelength` is NaN, or more than 1e9") ||
            !find_inputs(renderer, desc->shader, false, &desc->inputs, &inputs, __func__))
            return;
        inputs.reach = or_default(desc->reach, 1);
        inputs.bend = bend_of(inputs.reach, desc->wavelength);
    }
    (void)REQUIRE_MEMORY(renderer, edit_shading(renderer, index, desc ? &inputs : NULL, false));
}

void ql_view_set_passes(ql_view *view, const ql_pass_desc *passes, uint32_t count)
{
    ql_renderer *renderer = view ? view->world->renderer : NULL;
    if (!view || !REQUIRE(renderer, passes || count == 0, "`passes` is NULL") ||
        !REQUIRE(renderer, count <= QL_MOST_PASSES, "a view has at most 8 passes"))
        return;

    screen_pass found[QL_MOST_PASSES];
    for (uint32_t i = 0; i < count; i++) {
        found[i].stage = passes[i].stage;
        if (!REQUIRE(renderer, (uint32_t)passes[i].stage <= QL_PASS_DISPLAY, "a stage is not a ql_pass_stage") ||
            !find_inputs(renderer, passes[i].shader, true, &passes[i].inputs, &found[i].inputs, __func__))
            return;
    }
    (void)REQUIRE_MEMORY(renderer, pass_list_set(&view->passes, &renderer->assets, found, count));
}
