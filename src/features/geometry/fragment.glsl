// What the compute rasterisers do at a pixel that a triangle covers.
#include "features/geometry/corner.glsl"
#include "features/geometry/cutout.glsl"
#include "features/geometry/target.glsl"

struct fragment {
    ivec2 pixel;
    float depth;
    uint id, drawer;
};

// Keeps the nearest few in order, whichever comes first: each layer keeps the nearer of its own fragment and the one
// that it is handed, and hands on the other. Liu, Huang, Liu and Wu 2010, "FreePipe".
void insert_layer(target to, fragment drawn, float opacity)
{
    uint root = max(uint(sqrt(saturate(opacity)) * LAYER_OPACITY_STEPS + 0.5), 1);
    uint64_t carried = packUint2x32(uvec2(drawn.id, floatBitsToUint(drawn.depth) & ~LAYER_OPACITY_STEPS | root));
    uint place = target_place(to, drawn.pixel);
    for (uint layer = 0; layer < params.layer_count && carried != 0; layer++)
        carried =
            min(carried, atomicMax(SKIP(uint64_t, params.extras, layer * params.plane_pixels).at[place], carried));
    if (carried == 0)
        return;

    float covered = min(square(float(unpackUint2x32(carried).y & LAYER_OPACITY_STEPS) / LAYER_OPACITY_STEPS), 0.999);
    atomicAdd(SKIP(uint64_t, params.extras, params.layer_count * params.plane_pixels).at[place],
              uint64_t(-log(1 - covered) * OPTICAL_DEPTH_STEPS));
}

// A layer that lies on a solid surface, as a decal does, is drawn; but not where it is that surface.
void draw_layer(target to, fragment drawn, cutout mask, mat3x4 mask_values)
{
    const float rounding = 2e-6;
    if (!(drawn.depth > 0) || target_hides(to, drawn.pixel, drawn.depth * (1 + rounding)))
        return;

    float alpha = is_masked ? cutout_alpha(mask, mask_values[0], mask_values[1], mask_values[2]) : 0;
    bool is_solid = is_masked && cutout_is_solid(mask, alpha);
    if (is_masked && mask.is_blended
            ? alpha < 1 - SOLID_ALPHA || (is_solid && target_hides(to, drawn.pixel, drawn.depth * (1 - 10 * rounding)))
            : is_masked && !is_solid)
        return;
    insert_layer(to, drawn, is_masked && mask.is_blended ? alpha : 0);
}

// `mask_values` are an interpolated cutout_corner, and its change for a pixel across and down. The fragment
// stands for the square round it that is `grain` pixels wide.
void draw_fragment(target to, fragment drawn, cutout mask, mat3x4 mask_values, int grain)
{
    target_count(to, drawn.pixel);
    if (is_layered)
        draw_layer(to, drawn, mask, mask_values);
    else if (!is_masked || (!target_hides(to, drawn.pixel, drawn.depth) &&
                            cutout_is_solid(mask, cutout_alpha(mask, mask_values[0], mask_values[1], mask_values[2]))))
        for (int y = 0; y < grain; y++)
            for (int x = 0; x < grain; x++)
                target_write(to, drawn.pixel + ivec2(x, y) - grain / 2, drawn.depth, drawn.id, drawn.drawer);
}
