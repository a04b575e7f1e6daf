// Lumps are joined by the quadratic smooth minimum: Quilez 2013, "Smooth minimum".
#include "showcase/kit/clay.h"

#include "showcase/kit/noise.h"

#include <assert.h>

void clay_enter(clay_model *clay, vec3s origin, vec3s degrees, float scale)
{
    clay->origin = origin;
    clay->turn = turn_of(degrees);
    clay->scale = scale;
}

vec3s clay_point(const clay_model *clay, vec3s local)
{
    return plus(clay->origin, glms_quat_rotatev(clay->turn, times(local, clay->scale)));
}

void clay_add(clay_model *clay, clay_lump lump)
{
    assert(clay->count < MOST_LUMPS);
    lump.from = clay_point(clay, lump.from);
    lump.to = clay_point(clay, lump.to);
    lump.radii = glms_vec2_scale(lump.radii, clay->scale);
    lump.melt = fmaxf(lump.melt * clay->scale, 1e-5f);
    lump.squash = glms_quat_rotatev(clay->turn, lump.squash);
    lump.squash = times(lump.squash, 1 / sqrtf(glms_vec3_norm(lump.squash) + 1e-9f));
    lump.joint = clay->joint;
    clay->lumps[clay->count++] = lump;
}

void clay_add_pair(clay_model *clay, clay_lump lump)
{
    clay_add(clay, lump);
    lump.from.x = -lump.from.x;
    lump.to.x = -lump.to.x;
    lump.squash.x = -lump.squash.x;
    clay_add(clay, lump);
}

// How far outside it the point is, and how far along it.
static inline vec2s measure(const clay_lump *lump, vec3s point)
{
    vec3s way = minus(lump->to, lump->from);
    vec3s out = minus(point, lump->from);
    float along = glm_clamp_zo(glms_vec3_dot(out, way) / (glms_vec3_norm2(way) + 1e-12f));
    out = minus(out, times(way, along));
    float distance = glms_vec3_norm(out) + 1e-9f;
    float stretched = glms_vec3_norm(plus(out, times(lump->squash, glms_vec3_dot(out, lump->squash)))) + 1e-9f;
    return xy(distance - glm_lerp(lump->radii.x, lump->radii.y, along) * distance / stretched, along);
}

static inline float joined(float distance, const clay_lump *lump, float own)
{
    float sign = lump->kind == LUMP_CARVES ? -1 : 1;
    float overlap = glm_max(lump->melt - fabsf(sign * distance - own), 0);
    return sign * (glm_min(sign * distance, own) - overlap * overlap / (4 * lump->melt));
}

float clay_distance(const clay_model *clay, vec3s point)
{
    float distance = 1e3f;
    for (const clay_lump *lump = clay->lumps; lump < clay->lumps + clay->count; lump++)
        if (lump->kind <= LUMP_CARVES)
            distance = joined(distance, lump, measure(lump, point).x);
    return distance;
}

vec3s clay_exit(const clay_model *clay, vec3s inside, vec3s toward)
{
    for (int step = 0; step < 40; step++)
        inside = minus(inside, times(unit(toward), 0.7f * clay_distance(clay, clay_point(clay, inside)) / clay->scale));
    return inside;
}

static joint_binding strongest_joints(float shares[MOST_CLAY_JOINTS])
{
    joint_binding binding = {0};
    int left = 255;
    for (int slot = 0; slot < 4; slot++) {
        int best = 0;
        for (int joint = 1; joint < MOST_CLAY_JOINTS; joint++)
            best = shares[joint] > shares[best] ? joint : best;
        binding.weights[slot] = (uint8_t)(255 * shares[best]);
        binding.joints[slot] = binding.weights[slot] ? (uint8_t)best : 0;
        left -= binding.weights[slot];
        shares[best] = 0;
    }
    binding.weights[0] = (uint8_t)(binding.weights[0] + left);
    return binding;
}

// About -1 to 1.
static float blotches(vec3s point, float width_m)
{
    point = times(point, 1 / width_m);
    return noise_plane(point.x + 0.4f * point.z, point.y, 400) + noise_plane(point.z, point.y + 0.4f * point.x, 401);
}

clay_skin clay_skin_at(const clay_model *clay, vec3s point)
{
    float ragged = clay->mottle > 0 ? blotches(point, 4 * clay->mottle) : 0;
    clay_skin skin = {0};
    float shares[MOST_CLAY_JOINTS] = {0};
    float distance = 1e3f;
    for (const clay_lump *lump = clay->lumps; lump < clay->lumps + clay->count; lump++) {
        vec2s at = measure(lump, point);
        float depth = lump->kind == LUMP_ADDS ? distance - at.x : -at.x;
        if (lump->kind <= LUMP_CARVES)
            distance = joined(distance, lump, at.x);
        if (lump->kind == LUMP_CARVES)
            depth += lump->melt;

        float share = ramp(-lump->melt, lump->melt, depth + ragged * fminf(clay->mottle, 0.6f * lump->melt));
        float band = lump->bands > 0 ? ramp(0, 0.7f, -cosf(TAU * lump->bands * at.y + 0.9f * ragged)) : 0;
        if (lump->kind != LUMP_TRIMS)
            skin.color = blend(skin.color, times(lump->color, 1 - 0.8f * band), share);
        if (lump->kind != LUMP_DYES)
            skin.uv.x = glm_lerp(skin.uv.x, lump->fur, share);
        if (lump->kind != LUMP_ADDS)
            continue;

        share = ramp(-2 * lump->melt, 2 * lump->melt, depth);
        skin.uv.y = glm_lerp(skin.uv.y, glm_lerp(lump->flow.x, lump->flow.y, at.y), share);
        for (int joint = 0; joint < MOST_CLAY_JOINTS; joint++)
            shares[joint] = glm_lerp(shares[joint], joint == lump->joint, share);
    }

    skin.color = times(skin.color, 1 + 0.12f * ragged);
    skin.uv.y += glms_vec3_distance(point, clay->crown) - 0.35f * point.y;
    skin.binding = strongest_joints(shares);
    return skin;
}
