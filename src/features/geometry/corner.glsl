// A triangle's corners as both rasterisers take them.
//
// A corner is a clip-space position, and scaling one changes nothing that is drawn. A corner that needs no clipping is
// scaled to w = 1 and snapped to 1/256 pixel, so the hardware's own division and snapping leave it exactly where the
// compute rasteriser has it. Any other corner has w != 1.

const float GUARD_BAND_PX = 8192; // Half the hardware's viewport.
const int SUBPIXELS = 256;

vec4 snap_corner(vec4 clip)
{
    vec3 projected = clip.xyz / clip.w;
    vec2 snapped = roundEven(clamp(projected.xy, -GUARD_BAND_PX, GUARD_BAND_PX) * SUBPIXELS) / SUBPIXELS;
    return vec4(snapped, projected.z, 1);
}

vec4 corner_from_clip(vec4 clip)
{
    if (clip.w > 0 && clip.z <= clip.w && max(abs(clip.x), abs(clip.y)) <= GUARD_BAND_PX * clip.w)
        return snap_corner(clip);
    return clip.w == 1 ? 2 * clip : clip;
}

// A snapped corner, in subpixels from the centre of the top left pixel.
ivec2 corner_subpixels(vec4 corner, uvec2 size)
{
    return ivec2(corner.xy * SUBPIXELS) + ivec2(size >> 1) * SUBPIXELS - SUBPIXELS / 2;
}

// The first and last pixel whose centres lie in a box of subpixels, and in the picture.
ivec4 pixels_within(ivec2 low, ivec2 high, uvec2 size)
{
    return ivec4(max(low + SUBPIXELS - 1 >> 8, 0), min(high >> 8, ivec2(size) - 1));
}

// With y down, and corners that run clockwise on the screen: 0 for a top or left edge, which owns the pixel centres
// that lie exactly on it, and -1 for the others.
int edge_bias(ivec2 edge)
{
    return edge.y < 0 || (edge.y == 0 && edge.x > 0) ? 0 : -1;
}
