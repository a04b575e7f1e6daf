// Where the compute rasteriser writes: the visibility buffer, or a shadow view's depth.

struct target {
    uint64_t_pointer pixels;
    gpu_image image;
    uint layer; // Of the image; or the view, for the visibility buffer.
};

target target_of(uint view)
{
    if (is_depth_only)
        return target(params.pixels, params.views.at[view].target, params.views.at[view].target_layer);
    return target(SKIP(uint64_t, params.pixels, view * params.size.x * params.size.y), 0, view);
}

pixel_trace_pointer trace_at(target to, ivec2 pixel)
{
    return SKIP(pixel_trace, params.traces, (to.layer * params.size.y + pixel.y) * params.size.x + pixel.x);
}

void target_count(target to, ivec2 pixel)
{
    if (is_traced)
        atomicAdd(trace_at(to, pixel).at[0].fragments, uint64_t(1));
}

void target_trace(target to, ivec2 pixel, float depth, uint drawer)
{
    if (is_traced)
        atomicMax(trace_at(to, pixel).at[0].nearest, packUint2x32(uvec2(drawer, floatBitsToUint(depth))));
}

// A cheap look before costly work. Depths only grow, so a stale answer errs toward doing the work.
bool target_hides(target to, ivec2 pixel, float depth)
{
    uint nearest = is_depth_only ? imageLoad(atomic_images[nonuniformEXT(to.image)], ivec3(pixel, to.layer)).x
                                 : uint_pointer(to.pixels).at[2 * (pixel.y * params.size.x + pixel.x) + 1];
    return nearest > floatBitsToUint(depth);
}

// Positive floats order as their bits do. A depth of 0 or less lies past an orthographic view's far plane.
void target_write(target to, ivec2 pixel, float depth, uint id, uint drawer)
{
    if (!(depth > 0))
        return;

    target_trace(to, pixel, depth, drawer);

    if (is_depth_only)
        imageAtomicMax(atomic_images[nonuniformEXT(to.image)], ivec3(pixel, to.layer), floatBitsToUint(depth));
    else
        atomicMax(to.pixels.at[pixel.y * params.size.x + pixel.x], packUint2x32(uvec2(id, floatBitsToUint(depth))));
}

// For a pass in which no other thread touches the pixel.
void target_replace(target to, ivec2 pixel, float depth, uint id)
{
    if (is_depth_only)
        imageStore(atomic_images[nonuniformEXT(to.image)], ivec3(pixel, to.layer), uvec4(floatBitsToUint(depth)));
    else
        to.pixels.at[pixel.y * params.size.x + pixel.x] = packUint2x32(uvec2(id, floatBitsToUint(depth)));
}
