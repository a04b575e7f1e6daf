// qianli/fur.h
#include "api/checks.h"

static bool check_fur(ql_renderer *renderer, const ql_fur_desc *desc, const char *function)
{
    if (!are_finite(desc, offsetof(ql_fur_desc, tip_tint) + sizeof desc->tip_tint))
        return report(renderer, function, "a number is NaN or infinite");

    const ql_texture maps[] = {desc->length_texture, desc->density_texture, desc->comb_texture};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        if (maps[i].id &&
            find_or_report(renderer, &renderer->assets.textures, maps[i].id, function, "texture") == NO_INDEX)
            return false;
    return !desc->only.id ||
           find_or_report(renderer, &renderer->assets.materials, desc->only.id, function, "material") != NO_INDEX;
}

void ql_object_set_fur(ql_world *world, ql_object object, const ql_fur_desc *desc)
{
    if (FIND_OBJECT(world, object) != NO_INDEX && (!desc || check_fur(world->renderer, desc, __func__)))
        (void)REQUIRE_MEMORY(world->renderer, coats_set(&world->coats, &world->contents, object.id, desc));
}
