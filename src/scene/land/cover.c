#include "scene/land/cover.h"

#include "asset/image_lookup.h"
#include "asset/mips.h"
#include "asset/texture_import.h"

#include <string.h>

static const char *fault_of(const ql_cover *desc)
{
    const ql_mask *mask = &desc->mask;
    if (!isfinite(desc->above_m + desc->below_m + desc->fade_m + desc->above_degrees + desc->below_degrees +
                  desc->fade_degrees + desc->share + desc->patch_m))
        return "a number of its cover is NaN or infinite";
    if (desc->above_m != 0 && desc->below_m != 0 && desc->above_m >= desc->below_m)
        return "nothing is both above `above_m` and below `below_m`";
    if (desc->below_degrees != 0 && desc->above_degrees >= desc->below_degrees)
        return "nothing is both above `above_degrees` and below `below_degrees`";
    if ((mask->path != NULL) + (mask->pixels != NULL) + mask->vertex_colors > 1)
        return "give its mask only one of `path`, `pixels` and `vertex_colors`";
    return (uint32_t)mask->channel > QL_CHANNEL_ALPHA ? "its mask's channel is not a ql_channel" : NULL;
}

static bool read_picture(const ql_mask *mask, const importer *tools, decoded_image *image, ql_error *error)
{

    if (mask->pixels) {
        size_t bytes = 4 * (size_t)mask->width * mask->height;
        if (!texture_check_size(mask->width, mask->height, error))
            return false;
        *image = (decoded_image){mask->width, mask->height, memory_allocate(bytes)};
        return image->pixels ? memcpy(image->pixels, mask->pixels, bytes) != NULL : fail_memory(error);
    }

    return image_load(tools, mask->path, image, error);
}

static bool load_picture(const ql_mask *mask, const cover_site *site, cover *made, ql_error *error)
{
    const char *path = mask->path ? mask->path : "";
    for (uint32_t i = 0; i < site->sibling_count; i++) {
        mask_picture *other = site->siblings[i].picture;
        if (other && other->given_pixels == mask->pixels && strcmp(other->path, path) == 0) {
            made->picture = other;
            other->references++;
            return true;
        }
    }

    mask_picture *picture = made->picture = memory_allocate(sizeof *picture + strlen(path) + 1);
    if (!picture)
        return fail_memory(error);
    *picture = (mask_picture){1, .texture = NO_INDEX, .given_pixels = mask->pixels};
    memcpy(picture->path, path, strlen(path) + 1);

    asset_texture built;
    if (!read_picture(mask, site->tools, &picture->image, error) ||
        !texture_build(&(texture_source){picture->image.width, picture->image.height, picture->image.pixels,
                                         .kind = QL_TEXTURE_DATA},
                       site->tools->pool, &built, error))
        return false;
    picture->texture = library_add_texture(site->assets, &built, error);
    texture_free(&built);
    return picture->texture != NO_INDEX;
}

static float limit_from(float given, double origin, float none)
{
    return given != 0 ? (float)(given - origin) : none;
}

bool cover_create(const ql_cover *desc, const cover_site *site, cover *made, ql_error *error)
{
    const float least_fade = 1e-3f;
    *made = (cover){.desc = *desc};
    const char *fault = fault_of(desc);
    if (fault)
        return fail(error, QL_ERROR_ARGUMENT, "%s", fault);

    made->rules = (ground_cover){limit_from(desc->above_m, site->origin_y_m, -NO_LIMIT),
                                 limit_from(desc->below_m, site->origin_y_m, NO_LIMIT),
                                 MAX(or_default(desc->fade_m, site->range_m / 20), least_fade),
                                 limit_from(desc->above_degrees, 0, -NO_LIMIT),
                                 limit_from(desc->below_degrees, 0, NO_LIMIT),
                                 MAX(or_default(desc->fade_degrees, 8), least_fade),
                                 or_default(desc->share, 1),
                                 MAX(or_default(desc->patch_m, 50), 0.1f),
                                 cell_hash(site->seed, 0, 1),
                                 NO_MASK,
                                 desc->mask.channel,
                                 desc->layers,
                                 .is_bare = desc->bare};
    if (!desc->mask.path && !desc->mask.pixels)
        return true;
    if (!load_picture(&desc->mask, site, made, error))
        return false;

    made->rules.mask = made->picture->texture;
    made->desc.mask.path = desc->mask.path ? made->picture->path : NULL;
    made->desc.mask.pixels = desc->mask.pixels ? made->picture->image.pixels : NULL;
    return true;
}

void cover_free(cover *made, library *assets)
{
    mask_picture *picture = made->picture;
    made->picture = NULL;
    if (!picture || --picture->references > 0)
        return;

    if (picture->texture != NO_INDEX)
        library_release_texture(assets, picture->texture);
    memory_free(picture->image.pixels);
    memory_free(picture);
}

float cover_weight(const cover *rule, ground_place place, float2 uv, float4 color)
{
    float masked = rule->picture                   ? image_channel_at(&rule->picture->image, rule->rules.channel, uv)
                   : rule->desc.mask.vertex_colors ? color.raw[rule->rules.channel]
                                                   : 1;
    return masked > 0 ? masked * cover_by_rules(rule->rules, place) : 0;
}
