// Gives each shadowed lamp maps about as fine as the picture's pixels, or all of them less when the atlas is full.
//
// A lamp earns a width that changes smoothly. Its maps have the next power of two, and are blurred by the difference.
#include "features/shadows/lamp_choice.h"

#include <string.h>

static const float widest_spot_degrees = 60; // That one map serves.
static const float usable_share = 0.8f;      // Of the atlas; the rest lets lamps change size one by one.
static const float moving_share = 0.1f;      // Of its width, for a map of a moving lamp.
static const float change_per_frame = 1.06f;
static const float shrinks_below = 0.42f; // Of a map's width, so that one does not flip between two sizes.

static uint32_t faces_of(const ql_light_desc *lamp)
{
    return lamp->kind == QL_LIGHT_SPOT && lamp->outer_cone_degrees <= widest_spot_degrees ? 1 : CUBE_FACES;
}

// The width at which a texel, half way to the end of the lamp's reach, is as large as a pixel there.
static float ideal_px(const scene *world, const view_shape *camera, const ql_light_desc *lamp)
{
    float typical_m = lamp_reach_m(world, lamp) / 2;
    float distance_m = glms_vec3_norm(point_offset(lamp->position, camera->position));
    float across_m = 2 * FACE_MARGIN * typical_m * (faces_of(lamp) == 1 ? tanf(glm_rad(lamp->outer_cone_degrees)) : 1);
    return across_m * camera->focal_px / (camera->orthographic ? 1 : MAX(distance_m, typical_m / 2));
}

static float allowed_px(const lamp_history *history, float ideal, float scale)
{
    float most = (float)history->space.size / 4;
    return MAX(MIN(fminf(ideal, 2 * most) * scale, most), ATLAS_UNIT_PX / 2.0f);
}

static uint32_t size_for(float earned_px)
{
    return MAX(power_of_two_from((uint32_t)ceilf(earned_px)), ATLAS_UNIT_PX);
}

// The largest share of their ideal widths at which all fit, in steps of a quarter octave.
static float scale_to_fit(const lamp_history *history, const float *ideals)
{
    float room = usable_share * (float)history->space.size * (float)history->space.size;
    uint32_t steps = 0;
    for (uint32_t stride = 32; stride > 0; stride /= 2) {
        float scale = exp2f(-0.25f * (float)(steps + stride - 1));
        uint64_t texels = 0;
        for (uint32_t i = 0; i < history->lamps.count; i++) {
            uint64_t size = size_for(allowed_px(history, ideals[i], scale));
            texels += size * size * history->lamps.items[i].face_count;
        }
        steps += (float)texels > room ? stride : 0;
    }
    return exp2f(-0.25f * (float)steps);
}

// On failure the lamp keeps what it had.
static bool resize(lamp_history *history, shadowed_lamp *lamp, uint32_t size)
{
    uint32_t blocks[CUBE_FACES];
    uint32_t taken = 0;
    while (taken < lamp->face_count && (blocks[taken] = atlas_take(&history->space, size)) != NO_INDEX)
        taken++;
    if (taken < lamp->face_count) {
        while (taken-- > 0)
            atlas_give_back(&history->space, blocks[taken], size);
        return false;
    }

    lamp_give_back(history, lamp);
    lamp->size = size;
    memcpy(lamp->blocks, blocks, taken * sizeof *blocks);
    memset(lamp->records, 0, sizeof lamp->records);
    return true;
}

// Largest first, which leaves no gaps in an empty atlas. False if any had to make do with less.
static bool place_all(lamp_history *history, bool is_cut)
{
    shadowed_lamp *end = history->lamps.items + history->lamps.count;
    for (shadowed_lamp *lamp = history->lamps.items; lamp < end; lamp++) {
        uint32_t size = size_for(lamp->earned_px);
        if (is_cut ? size != lamp->size : size < lamp->size && lamp->earned_px < shrinks_below * (float)lamp->size)
            lamp_give_back(history, lamp);
    }

    bool all_fit = true;
    for (uint32_t size = history->space.size / 4; size >= ATLAS_UNIT_PX; size /= 2) {
        bool is_full = false;
        for (shadowed_lamp *lamp = history->lamps.items; lamp < end && !is_full; lamp++)
            is_full = lamp->size < size && lamp->earned_px > (size > ATLAS_UNIT_PX ? (float)size / 2 : 0) &&
                      !resize(history, lamp, size);
        all_fit &= !is_full;
    }
    return all_fit;
}

void lamps_fit(const shadows_job *job, const shadowed_view *view)
{
    lamp_history *history = &view->history->lamps;
    float ideals[2 * MOST_SHADOWED_LAMPS] = {0}; // With room for those that are fading out.

    for (uint32_t i = 0; i < history->lamps.count; i++) {
        const ql_light_desc *desc = &scene_light_at(job->world, history->lamps.items[i].light)->desc;
        ideals[i] = ideal_px(job->world, view->shape, desc);
        if (history->lamps.items[i].face_count != faces_of(desc))
            lamp_give_back(history, &history->lamps.items[i]);
        history->lamps.items[i].face_count = faces_of(desc);
    }

    float scale = scale_to_fit(history, ideals);
    for (uint32_t i = 0; i < history->lamps.count; i++) {
        shadowed_lamp *lamp = &history->lamps.items[i];

        // A moving lamp is drawn afresh in every frame, and its motion hides the loss.
        ql_point position = scene_light_at(job->world, lamp->light)->desc.position;
        bool moves = !view->is_cut && lamp->size > 0 && glms_vec3_norm2(point_offset(position, lamp->position)) > 0;
        lamp->position = position;
        float allowed = allowed_px(history, ideals[i], scale);
        allowed = moves ? MIN(allowed, moving_share * (float)history->space.size) : allowed;
        bool eases = !view->is_cut && lamp->size > 0;
        lamp->earned_px =
            eases ? CLAMP(allowed, lamp->earned_px / change_per_frame, lamp->earned_px * change_per_frame) : allowed;
    }

    // A still must not depend on what earlier frames left in the atlas.
    if (!place_all(history, view->is_cut) && view->is_cut) {
        for (uint32_t i = 0; i < history->lamps.count; i++)
            lamp_give_back(history, &history->lamps.items[i]);
        place_all(history, true);
    }
    for (shadowed_lamp *lamp = history->lamps.items; lamp < history->lamps.items + history->lamps.count; lamp++)
        lamp->earned_px = MIN(lamp->earned_px, (float)lamp->size);
}
