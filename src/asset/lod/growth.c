// Stretches a part toward the spread of all that it stands for, until it has their area: two bricks become one long
// one, and two poles a wide one. It stops at that spread, so parts that lay on top of each other hardly grow.
#include "asset/lod/growth.h"

#define MOST_STRETCH 8.0f

enum {
    STRETCH_HALVINGS = 6
};

static float stretched_area(const growth *plan, float3 stretch)
{
    float3 cofactors = {{stretch.y * stretch.z, stretch.z * stretch.x, stretch.x * stretch.y}};
    float area = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        const float3 *corners = plan->triangles[i].corners;
        float3 cross = glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0]));
        float3 local = {{glms_vec3_dot(cross, plan->axes.col[0]), glms_vec3_dot(cross, plan->axes.col[1]),
                         glms_vec3_dot(cross, plan->axes.col[2])}};
        area += glms_vec3_norm(glms_vec3_mul(local, cofactors)) / 2 * plan->triangles[i].opacity;
    }
    return area;
}

static float3 stretch_to(const growth *plan, const symmetric *spread)
{
    float3 stretch = half_extents(spread, &plan->axes);
    for (int i = 0; i < 3; i++) {
        float extent = plan->extents.raw[i];
        stretch.raw[i] = stretch.raw[i] < MOST_STRETCH * extent ? stretch.raw[i] / extent : MOST_STRETCH;
    }
    return stretch;
}

// Swelling adds a like margin all round, so a pole gets thicker or thinner and hardly changes in length.
static float3 swollen(const growth *plan, float3 stretch, float swell)
{
    float3 sizes = glms_vec3_mul(plan->extents, stretch);
    float width = middle_of(sizes);
    for (int i = 0; i < 3; i++)
        stretch.raw[i] *= 1 + (swell - 1) * (sizes.raw[i] > width ? width / sizes.raw[i] : 1);
    return stretch;
}

void growth_choose_stretch(growth *plan)
{
    // Where the part's own axes are in doubt, as a square's are, those of what it stands for decide.
    const moments *whole = &plan->item->whole;
    symmetric leaning = plan->own.spread;
    symmetric_add(&leaning, &whole->spread, 0.2f * symmetric_trace(&leaning) / symmetric_trace(&whole->spread));
    plan->axes = principal_axes(&leaning);
    plan->extents = half_extents(&plan->own.spread, &plan->axes);

    // It starts from the shape that it had, which for a card that has turned solid is too much area already.
    float3 most = stretch_to(plan, &whole->spread);
    float3 restored = stretch_to(plan, &plan->item->own_spread);
    float area = stretched_area(plan, restored);
    float3 least = glms_vec3_minv(most, swollen(plan, restored, area > whole->area ? whole->area / area : 1));
    plan->stretch = most;
    if (stretched_area(plan, most) <= whole->area)
        return;
    for (int i = 0; i < STRETCH_HALVINGS; i++) {
        plan->stretch = glms_vec3_center(least, most);
        *(stretched_area(plan, plan->stretch) < whole->area ? &least : &most) = plan->stretch;
    }
}

// The part moves toward the centre of what it stands for only as far as it has grown, so it does not leave the place
// where it was seen.
void growth_settle(growth *plan, float error)
{
    float3 scales = swollen(plan, plan->stretch, plan->swell);
    float3 apart = glms_vec3_sub(plan->item->whole.centre, plan->own.centre);
    plan->centre = plan->own.centre;
    plan->linear = glms_mat3_zero();
    for (int i = 0; i < 3; i++) {
        float3 axis = plan->axes.col[i];
        float scale = scales.raw[i];
        for (int column = 0; column < 3; column++)
            plan->linear.col[column] = glms_vec3_muladds(axis, scale * axis.raw[column], plan->linear.col[column]);

        float room = fabsf(scale - 1) * plan->extents.raw[i] + error / 2;
        plan->centre = glms_vec3_muladds(axis, glm_clamp(glms_vec3_dot(apart, axis), -room, room), plan->centre);
    }
}
