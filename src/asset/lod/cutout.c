// Samples a material's mask on triangles.
//
// A masked card can cover no more than its texture's share of itself, so a few of them cannot stand for a dense crown;
// and small mips keep that share poorly. A card of a pixel or two is therefore made solid and smaller. With one UV at
// all corners it samples a single texel of the finest mip, and so passes the alpha test everywhere.
#include "asset/lod/cutout.h"

#include "base/array.h"

#include <float.h>

enum {
    SAMPLES_PER_TRIANGLE = 16
};

// With no material to go by, a textured card may be solid or mostly holes. This is wrong by at most half for either.
#define GUESSED_CARD_OPACITY 0.6f

typedef struct mask_sample {
    float3 weights; // Of the corners.
    float2 uv;      // Of the texel's centre, in the texture.
    float3 color;
    float alpha; // The texel's.
    bool is_solid;
} mask_sample;

static float wrap(float coordinate, texture_wrap mode)
{
    if (mode == WRAP_MIRROR)
        return 1 - fabsf(coordinate - 2 * floorf(coordinate / 2) - 1);
    return mode == WRAP_CLAMP ? coordinate : coordinate - floorf(coordinate);
}

// Roberts's R2 sequence, folded into the triangle.
float3 cutout_weights(uint32_t number)
{
    float second = (float)(number * 3242174889u) * 0x1p-32f;
    float third = (float)(number * 2447445414u) * 0x1p-32f;
    bool folds = second + third > 1;
    return (float3){{fabsf(1 - second - third), folds ? 1 - second : second, folds ? 1 - third : third}};
}

const uint8_t *cutout_texel(const mesh_material *material, float2 uv, float2 *centre)
{
    const texture_use *use = &material->mask_use;
    float3 uv1 = {{uv.x, uv.y, 1}};
    float2 wrapped = {{wrap(glms_vec3_dot(use->u_from_uv1, uv1), use->sampler.wrap_u),
                       wrap(glms_vec3_dot(use->v_from_uv1, uv1), use->sampler.wrap_v)}};
    return swatch_texel(material->mask, wrapped, centre);
}

// Each triangle has its own stretch of the sequence.
static mask_sample sample_mask(const piece *work, uint32_t triangle, uint32_t index)
{
    const mesh_material *material = work->source->material;
    mask_sample found = {.weights = cutout_weights(triangle * SAMPLES_PER_TRIANGLE + index)};
    float2 uv = {{0, 0}};
    float vertex_alpha = 0;
    for (uint32_t i = 0; i < 3; i++) {
        const wedge_values *values = corner_values(work, 3 * triangle + i);
        uv = glms_vec2_muladds(values->uvs[material->mask_use.uv_set], found.weights.raw[i], uv);
        vertex_alpha += (work->source->mesh->colors ? values->color.w : 1) * found.weights.raw[i];
    }

    const uint8_t *texel = cutout_texel(material, uv, &found.uv);
    found.color = (float3){{texel[0], texel[1], texel[2]}};
    found.alpha = (float)texel[3] / 255;
    found.is_solid = found.alpha * vertex_alpha >= material->mask_cutoff;
    return found;
}

static bool has_one_uv(const piece *work, uint32_t triangle)
{
    uint32_t set = work->source->material->mask_use.uv_set;
    float2 first = corner_values(work, 3 * triangle)->uvs[set];
    return glms_vec2_distance(first, corner_values(work, 3 * triangle + 1)->uvs[set]) < CLUSTER_UV_STEP &&
           glms_vec2_distance(first, corner_values(work, 3 * triangle + 2)->uvs[set]) < CLUSTER_UV_STEP;
}

static uint32_t sample_count(const piece *work, uint32_t triangle)
{
    return has_one_uv(work, triangle) ? 1 : SAMPLES_PER_TRIANGLE;
}

// Cuts a strip from each side, as wide as that corner's weight in `margins`.
static void trim(veil *triangle, float3 margins)
{
    float scale = 1 - glms_vec3_hadd(margins);
    float3 fixed = glms_vec3_zero();
    for (int i = 0; i < 3; i++)
        fixed = glms_vec3_muladds(triangle->corners[i], margins.raw[i], fixed);
    for (int i = 0; i < 3; i++)
        triangle->corners[i] = glms_vec3_muladds(triangle->corners[i], scale, fixed);
    triangle->opacity = MIN(triangle->opacity / (scale * scale), 1);
}

veil cutout_veil(const piece *work, uint32_t triangle, bool is_card)
{
    const mesh_material *material = work->source->material;
    bool is_guessed = !material->is_known && is_card && work->source->mesh->uvs[0];
    veil made = {.opacity = is_guessed ? GUESSED_CARD_OPACITY : 1};
    for (uint32_t i = 0; i < 3; i++)
        made.corners[i] = corner_position(work, 3 * triangle + i);
    if (!material->mask)
        return made;

    uint32_t count = sample_count(work, triangle);
    uint32_t solid = 0;
    float3 margins = glms_vec3_one();
    for (uint32_t i = 0; i < count; i++) {
        mask_sample found = sample_mask(work, triangle, i);
        solid += found.is_solid;
        margins = found.is_solid ? glms_vec3_minv(margins, found.weights) : margins;
    }
    made.opacity = (float)solid / (float)count;

    // A card's rim is usually clear, and it is the rims that would make a crown's outline.
    if (solid > 0 && solid < count) {
        float widest = 1 - sqrtf(made.opacity);
        trim(&made, glms_vec3_scale(margins, widest / MAX(glms_vec3_hadd(margins), widest)));
    }
    return made;
}

// Of the solid samples, the one that is nearest their mean colour and most surely opaque.
static bool choose_texel(const piece *work, const uint32_t *triangles, uint32_t count, float2 *uv)
{
    mask_sample solids[4 * SAMPLES_PER_TRIANGLE];
    uint32_t solid_count = 0;
    bool has_holes = false;
    float3 sum = glms_vec3_zero();
    for (uint32_t i = 0; i < count; i++) {
        uint32_t samples = sample_count(work, triangles[i]);
        for (uint32_t index = 0; index < samples && solid_count < COUNT_OF(solids); index++) {
            mask_sample found = sample_mask(work, triangles[i], index);
            has_holes |= !found.is_solid;
            if (found.is_solid) {
                solids[solid_count++] = found;
                sum = glms_vec3_add(sum, found.color);
            }
        }
    }

    float least = FLT_MAX;
    for (uint32_t i = 0; i < solid_count; i++) {
        float miss =
            glms_vec3_distance(solids[i].color, glms_vec3_divs(sum, (float)solid_count)) - 255 * solids[i].alpha;
        *uv = miss < least ? solids[i].uv : *uv;
        least = MIN(least, miss);
    }
    return has_holes && solid_count > 0;
}

void cutout_fill(piece *work, const uint32_t *triangles, uint32_t count)
{
    const texture_use *use = &work->source->material->mask_use;
    float3 u = use->u_from_uv1;
    float3 v = use->v_from_uv1;
    float determinant = u.x * v.y - u.y * v.x;
    float2 texel = {{0, 0}};
    if (!work->source->material->mask || !work->source->mesh->uvs[use->uv_set] || !isnormal(determinant) ||
        !choose_texel(work, triangles, count, &texel))
        return;

    float2 uv = {{((texel.x - u.z) * v.y - (texel.y - v.z) * u.y) / determinant,
                  ((texel.y - v.z) * u.x - (texel.x - u.z) * v.x) / determinant}};
    if (!(glms_vec2_norm(uv) <= SURFACE_MAX_COORDINATE))
        return;

    for (uint32_t i = 0; i < 3 * count; i++) {
        wedge_values *values = corner_values(work, 3 * triangles[i / 3] + i % 3);
        values->uvs[use->uv_set] = uv;
        values->color.w = 1;
    }
}
