// When a smooth tube or ridge is down to two or three sides, its normals lie along its faces or behind them, and it
// shines as if seen at a grazing angle. Those that the artist turned away, as on foliage, are left so.
#include "asset/lod/facing.h"

#define LEAST_COSINE 0.25f // A smooth tetrahedron has a third.

static bool faces_with(const piece *work, uint32_t corner, float3 face)
{
    float3 normal = corner_values(work, corner)->normal;
    float along = glms_vec3_dot(normal, face);
    return along >= 0 && along * along >= LEAST_COSINE * LEAST_COSINE * glms_vec3_norm2(normal) * glms_vec3_norm2(face);
}

const bool *facing_note(piece *work)
{
    bool *does_face = ARENA_NEW(&work->memory, bool, 3 * (size_t)work->triangle_count);
    for (uint32_t triangle = 0; does_face && work->source->mesh->normals && triangle < work->triangle_count;
         triangle++) {
        float3 face = triangle_cross(work, triangle);
        for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
            does_face[corner] = faces_with(work, corner, face);
    }
    return does_face;
}

// The wedges that collapses have left unused are spare, and so are their vertices.
bool facing_restore(piece *work, const bool *did_face)
{
    uint32_t corner_count = 3 * work->triangle_count;
    bool *is_used = ARENA_NEW(&work->memory, bool, work->wedge_count);
    if (!is_used)
        return false;
    for (uint32_t corner = 0; corner < corner_count; corner++)
        is_used[work->corners[corner].wedge] |= !work->is_removed[corner / 3];

    uint32_t spare = 0;
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        if (work->is_removed[corner / 3] || !did_face[corner])
            continue;
        float3 face = triangle_cross(work, corner / 3);
        if (faces_with(work, corner, face))
            continue;

        while (spare < work->wedge_count && (is_used[spare] || work->wedges[spare].is_locked))
            spare++;
        if (spare == work->wedge_count)
            break;

        // At most 45 degrees from the face.
        wedge_values values = *corner_values(work, corner);
        face = unit_or_zero(face);
        values.normal = glms_vec3_muladds(face, 1 - glms_vec3_dot(values.normal, face), values.normal);
        work->wedges[spare].values = values;
        work->corners[corner].wedge = spare++;
    }
    return true;
}
