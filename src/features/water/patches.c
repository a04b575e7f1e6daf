#include "features/water/patches.h"

enum {
    MOST_PATCHES = 8192, // Of one water in one view.
};

float patch_widest_share(uint32_t cells)
{
    return 0.42f / (float)cells;
}

uint32_t patch_cells_for(float cell_per_m)
{
    uint32_t cells = 4 * BLOCK_CELLS;
    while (cells > BLOCK_CELLS && cell_per_m > patch_widest_share(cells))
        cells /= 2;
    return cells;
}

static bool is_in_view(const patch_search *search, float2 low_m, float side_m)
{
    const chart *shape = search->shape;
    float3 half_m =
        glms_vec3_adds((float3){{side_m / 2, (shape->high_m - shape->low_m) / 2, side_m / 2}}, search->reach_m);
    float3 middle_m = {
        {low_m.x + side_m / 2, (shape->low_m + shape->high_m) / 2 - search->water->eye_m.y, low_m.y + side_m / 2}};
    for (int i = 0; i < VIEW_PLANES; i++) {
        float3 normal = glms_vec3(search->view->planes[i]);
        if (glms_vec3_dot(normal, middle_m) + search->view->planes[i].w < -glms_vec3_dot(glms_vec3_abs(normal), half_m))
            return false;
    }
    return true;
}

// The corner is a plan place. False when there are too many, or memory runs out.
static bool visit(const patch_search *search, double x_m, double z_m, float cell_m, uint32_t end, patch_list *patches)
{
    const gpu_water *water = search->water;
    float side_m = cell_m * (float)search->cells;
    float2 corner_m = {{(float)(x_m - search->anchor.x), (float)(z_m - search->anchor.z)}};
    float2 low_m = {{corner_m.x - water->eye_m.x, corner_m.y - water->eye_m.z}};
    float3 gap_m = {
        {MAX(MAX(low_m.x, -low_m.x - side_m), 0), water->clearance_m, MAX(MAX(low_m.y, -low_m.y - side_m), 0)}};
    if (hypotf(gap_m.x, gap_m.z) > search->far_m || !is_in_view(search, low_m, side_m) ||
        !chart_touches(search->shape, x_m, z_m, side_m))
        return true;

    if (cell_m <= MIN(water->cell_m + water->cell_per_m * glms_vec3_norm(gap_m), water->widest_cell_m))
        return patches->count < end && ARRAY_PUSH(*patches, (water_patch){corner_m, cell_m, search->owner});

    for (uint32_t i = 0; i < 4; i++)
        if (!visit(search, x_m + (i & 1U) * side_m / 2.0, z_m + (i >> 1U) * side_m / 2.0, cell_m / 2, end, patches))
            return false;
    return true;
}

// Four squares that meet near the eye hold all that is in reach of it.
static bool visit_roots(const patch_search *search, uint32_t end, patch_list *patches)
{
    double side_m = exp2(ceil(log2(2.0 * search->far_m + CELL_M)));
    double x_m = (round(search->anchor.x / side_m) - 1) * side_m;
    double z_m = (round(search->anchor.z / side_m) - 1) * side_m;
    for (uint32_t i = 0; i < 4; i++)
        if (!visit(search, x_m + (i & 1U) * side_m, z_m + (i >> 1U) * side_m, (float)(side_m / search->cells), end,
                   patches))
            return false;
    return true;
}

// Only an orthographic view along the surface, or a very narrow lens, asks for too many.
bool patches_choose(const patch_search *search, patch_list *patches)
{
    gpu_water *water = search->water;
    uint32_t start = patches->count;
    while (!visit_roots(search, start + MOST_PATCHES, patches)) {
        if (patches->count < start + MOST_PATCHES)
            return false;

        patches->count = start;
        water->cell_m *= 2;
        water->cell_per_m = MIN(2 * water->cell_per_m, patch_widest_share(search->cells));
        water->widest_cell_m *= water->cell_m > water->widest_cell_m ? 2 : 1;
    }
    return true;
}
