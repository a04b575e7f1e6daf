// Projects boxes to windows, and windows back to frustums.
#include "features/portals/window.h"

#include "base/array.h"

#include <string.h>

enum {
    PADDING_PX = 1 // For snapping and rounding.
};

bool window_grow(pixel_window *window, pixel_window added)
{
    pixel_window before = *window;
    *window = (pixel_window){{MIN(before.first.x, added.first.x), MIN(before.first.y, added.first.y)},
                             {MAX(before.last.x, added.last.x), MAX(before.last.y, added.last.y)}};
    return memcmp(window, &before, sizeof before) != 0;
}

pixel_window window_whole(const view_shape *shape)
{
    return (pixel_window){{0, 0}, {(int32_t)shape->size.x - 1, (int32_t)shape->size.y - 1}};
}

// Clip x, y and w, with the distance beyond the near plane for z. `weight` is 1 for a place and 0 for an offset.
static float4 to_clip(const projection *view, float3 vector, float weight)
{
    float4 clip;
    for (int row = 0; row < 4; row++)
        clip.raw[row] = glms_vec4_dot(view->clip_from_eye[row], glms_vec4(vector, weight));
    clip.z = clip.w - clip.z;
    return clip;
}

typedef struct extent {
    float2 least, most;
} extent;

static void add_point(extent *seen, float4 clip)
{
    float scale = 1 / MAX(clip.w, 1e-20f);
    float2 place = {{clip.x * scale, clip.y * scale}};
    *seen = (extent){glms_vec2_minv(seen->least, place), glms_vec2_maxv(seen->most, place)};
}

// At most one pixel outside the picture.
static int32_t pixel_at(float from_anchor_px, uint32_t size)
{
    float from_before = from_anchor_px + (float)(size >> 1U) + 1;
    return (int32_t)CLAMP(from_before, 0, (float)size + 1) - 1;
}

pixel_window window_of_box(const projection *view, const turned_box *box, bool *crosses_near_plane)
{
    float4 corners[8] = {to_clip(view, point_offset(box->centre, view->shape->position), 1)};
    for (uint32_t axis = 0; axis < 3; axis++) {
        float4 half = to_clip(view, box->half_axes[axis], 0);
        for (uint32_t i = 0; i < 1U << axis; i++) {
            corners[i | 1U << axis] = glms_vec4_add(corners[i], half);
            corners[i] = glms_vec4_sub(corners[i], half);
        }
    }

    // What is left after clipping has these corners, and one where each edge from them is cut.
    extent seen = {{{INFINITY, INFINITY}}, {{-INFINITY, -INFINITY}}};
    *crosses_near_plane = false;
    for (uint32_t i = 0; i < 8; i++) {
        if (corners[i].z >= 0) {
            add_point(&seen, corners[i]);
            continue;
        }
        *crosses_near_plane = true;
        for (uint32_t axis = 0; axis < 3; axis++) {
            float4 other = corners[i ^ 1U << axis];
            if (other.z >= 0)
                add_point(&seen, glms_vec4_lerp(corners[i], other, corners[i].z / (corners[i].z - other.z)));
        }
    }

    uint2 size = view->shape->size;
    return (pixel_window){{pixel_at(seen.least.x - PADDING_PX, size.x), pixel_at(seen.least.y - PADDING_PX, size.y)},
                          {pixel_at(seen.most.x + PADDING_PX, size.x), pixel_at(seen.most.y + PADDING_PX, size.y)}};
}

window_frustum frustum_of_window(const projection *view, pixel_window window, float from_m, float to_m)
{
    const float4 *rows = view->clip_from_eye;
    const int32_t anchor[2] = {(int32_t)(view->shape->size.x / 2), (int32_t)(view->shape->size.y / 2)};
    const int32_t first[2] = {window.first.x - PADDING_PX, window.first.y - PADDING_PX};
    const int32_t end[2] = {window.last.x + 1 + PADDING_PX, window.last.y + 1 + PADDING_PX};

    window_frustum frustum = {.eye = view->shape->position};
    for (int axis = 0; axis < 2; axis++) {
        frustum.planes[axis] = glms_vec4_muladds(rows[3], (float)(anchor[axis] - first[axis]), rows[axis]);
        frustum.planes[2 + axis] =
            glms_vec4_sub(glms_vec4_scale(rows[3], (float)(end[axis] - anchor[axis])), rows[axis]);
    }
    frustum.planes[4] = glms_vec4(view->shape->forward, -from_m);
    frustum.planes[5] = glms_vec4(glms_vec3_negate(view->shape->forward), to_m);
    return frustum;
}

bool frustum_meets(const void *frustum, const ql_bounds *box)
{
    const window_frustum *space = frustum;
    float3 least = point_offset(box->min, space->eye);
    float3 most = point_offset(box->max, space->eye);
    for (const float4 *plane = space->planes; plane < space->planes + COUNT_OF(space->planes); plane++) {
        float3 normal = glms_vec3(*plane);
        float3 farthest = glms_vec3_maxv(glms_vec3_mul(normal, least), glms_vec3_mul(normal, most));
        if (farthest.x + farthest.y + farthest.z + plane->w < 0)
            return false;
    }
    return true;
}
