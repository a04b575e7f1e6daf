// The layout of the pyramid of nearest depths. Each view has half as much again as its first level takes.
uint nearest_place(uvec2 size_px, uint view_index, uint level, uvec2 cell)
{
    uvec2 padded = (size_px + NEAREST_BLOCK_PX - 1) & ~(NEAREST_BLOCK_PX - 1);
    uint area = padded.x * padded.y;
    uint finer = (area - (area >> 2 * level)) / 3 * 4;
    return view_index * (area / 2 * 3) + finer + cell.y * (padded.x >> level) + cell.x;
}
