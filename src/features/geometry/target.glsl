// Where the compute rasteriser writes: a view's visibility buffer, or a shadow map.
#include "shading/shadow_map.glsl"

struct target {
    uvec2 size;
    uint first_pixel;
    gpu_shadow_map map;
    bool is_restless;
};

target target_of(uint view, uint flags)
{
    target to;
    to.size = params.size;
    to.first_pixel = view * params.size.x * params.size.y;
    to.is_restless = (flags & INSTANCE_RESTLESS) != 0;
    if (is_depth_only) {
        to.map = params.maps.at[view];
        to.map.backing = to.is_restless ? NO_IMAGE : to.map.backing;
        to.size = uvec2(to.map.size);
    }
    return to;
}

// Whether there is anything to draw in a box of pixels.
bool target_wants(target to, ivec4 box)
{
    return box.x <= box.z && box.y <= box.w && (!is_depth_only || map_wants(to.map, box, to.is_restless));
}

// Called before drawing in a box. A still caster may spill into tiles that do not want it, since it is there already.
void target_claim(target to, ivec4 box)
{
    if (is_depth_only && to.is_restless)
        map_taint(to.map, box);
}

uint target_place(target to, ivec2 pixel)
{
    return to.first_pixel + pixel.y * to.size.x + pixel.x;
}

void target_count(target to, ivec2 pixel)
{
    if (is_traced)
        atomicAdd(pixel_trace_pointer(params.extras).at[target_place(to, pixel)].fragments, uint64_t(1));
}

void target_trace(target to, ivec2 pixel, float depth, uint drawer)
{
    if (is_traced)
        atomicMax(pixel_trace_pointer(params.extras).at[target_place(to, pixel)].nearest,
                  packUint2x32(uvec2(drawer, floatBitsToUint(depth))));
}

// A cheap look before costly work. Depths only grow, so a stale answer errs toward doing the work.
bool target_hides(target to, ivec2 pixel, float depth)
{
    if (!is_depth_only)
        return uint_pointer(params.pixels).at[2 * target_place(to, pixel) + 1] > floatBitsToUint(depth);

    gpu_image image = to.map.backing != NO_IMAGE ? to.map.backing : to.map.depth;
    return imageLoad(atomic_images[nonuniformEXT(image)], map_texel(to.map, pixel)).x > floatBitsToUint(depth);
}

// Positive floats order as their bits do. A depth of 0 or less lies past an orthographic view's far plane.
void target_write(target to, ivec2 pixel, float depth, uint id, uint drawer)
{
    if (!(depth > 0))
        return;

    target_trace(to, pixel, depth, drawer);
    if (!is_depth_only) {
        atomicMax(params.pixels.at[target_place(to, pixel)], packUint2x32(uvec2(id, floatBitsToUint(depth))));
        return;
    }

    imageAtomicMax(atomic_images[nonuniformEXT(to.map.depth)], map_texel(to.map, pixel), floatBitsToUint(depth));
    if (to.map.backing != NO_IMAGE)
        imageAtomicMax(atomic_images[nonuniformEXT(to.map.backing)], map_texel(to.map, pixel), floatBitsToUint(depth));
}
