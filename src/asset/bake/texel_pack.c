#include "asset/bake/texel_pack.h"

#include <string.h>

static uint32_t pack_light(float3 light)
{
    const float faintest = 1e-18f;
    const float brightest = 1e18f;
    light = glms_vec3_clamp(light, 0, brightest);
    int exponent;
    frexpf(MAX(glms_vec3_max(light), faintest), &exponent);
    return pack_color(glms_vec4(glms_vec3_scale(light, ldexpf(1, -exponent)), 0)) | (uint32_t)(exponent + 128) << 24U;
}

static uint32_t pack_signed(float3 vector, float share)
{
    float4 values = glms_vec4_clamp(glms_vec4(vector, share), -1, 1);
    uint32_t packed = 0;
    for (uint32_t i = 0; i < 4; i++)
        packed |= ((uint32_t)lrintf(127 * values.raw[i]) & 255U) << 8 * i;
    return packed;
}

// It is rounded toward the texel.
static uint64_t pack_fence(const texel_site *site, float4 fence)
{
    float3 normal = glms_vec3(fence);
    float3 across = {{glms_vec3_dot(normal, site->axes[0]), glms_vec3_dot(normal, site->axes[1]),
                      glms_vec3_dot(normal, site->axes[2])}};
    float length = glms_vec3_norm(across);
    if (length < 1e-4f)
        return 0;

    float distance = (fence.w - glms_vec3_dot(normal, site->centre)) / length;
    uint32_t folded = pack_direction(across);
    uint64_t x = (uint64_t)lrintf(63 + 63 * (float)(int16_t)(folded & UINT16_MAX) / INT16_MAX);
    uint64_t y = (uint64_t)lrintf(63 + 63 * (float)(int16_t)(folded >> 16U) / INT16_MAX);
    return x | y << 7U | (uint64_t)CLAMP(ceilf((FENCE_REACH - distance) * FENCE_STEPS), 0, 127) << 14U;
}

static baked_texel pack_texel(const bake_sample *point, const texel_site *site, const sampled_light *found)
{
    uint64_t fences = 0;
    for (uint32_t i = 0; i < FENCES; i++)
        fences |= pack_fence(site, point->fences[i]) << FENCE_BITS * i;
    if (point->is_enclosed)
        fences = 127U << 14U;

    float3 lean = glms_vec3_muladds(point->normal, -glms_vec3_dot(found->lean, point->normal), found->lean);
    lean = glms_vec3_divs(lean, MAX(TEXEL_LEAN * luminance(found->light), glms_vec3_norm(lean)) + FLT_MIN);
    return (baked_texel){{(uint32_t)fences, (uint32_t)(fences >> 32U)},
                         site->height,
                         pack_light(found->light),
                         pack_signed(lean, point->sun),
                         pack_signed(glms_vec3_normalize(found->bend), found->sky)};
}

bool texels_pack(const region_samples *samples, const sampled_light *light, baked_region *region)
{
    uint64_t tile = UINT64_MAX;
    for (uint32_t i = 0; i < samples->sites.count; i++) {
        const texel_site *site = &samples->sites.items[i];
        if (!site->is_stored)
            continue;

        if (site->column / COLUMNS_IN_A_TILE != tile) {
            tile = site->column / COLUMNS_IN_A_TILE;
            if (!ARRAY_PUSH(region->tiles, (uint2){COLUMN_SHEET(site->column), COLUMN_TILE(site->column)}) ||
                !ARRAY_RESERVE(region->counts, region->counts.count + COLUMNS_IN_A_TILE))
                return false;
            region->counts.count += COLUMNS_IN_A_TILE;
        }
        region->counts.items[region->counts.count - COLUMNS_IN_A_TILE + site->column % COLUMNS_IN_A_TILE]++;
        if (!ARRAY_PUSH(region->texels, pack_texel(&samples->points.items[i], site, &light[i])))
            return false;
    }
    return true;
}

bool picture_pack(const baked_picture *picture, const float4 *texels, baked_region *region, ql_error *error)
{
    uint32_t count = picture->side * picture->side;
    if (region->pictures.count == MOST_REGION_PICTURES || region->picture_texels.count + count > MOST_PICTURE_TEXELS)
        return fail(error, QL_ERROR_LIMIT, "a region has too many reflection probes; lower probes.resolution");
    if (!ARRAY_PUSH(region->pictures, *picture) ||
        !ARRAY_RESERVE(region->picture_texels, region->picture_texels.count + count))
        return fail_memory(error);

    for (uint32_t i = 0; i < count; i++) {
        uint2 *packed = &region->picture_texels.items[region->picture_texels.count++];
        packed->x = pack_light(glms_vec3(texels[i]));
        memcpy(&packed->y, &texels[i].w, sizeof packed->y);
    }
    return true;
}
