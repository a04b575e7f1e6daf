// Where a crop's pixels and tiles are kept. Each group of threads is a tile, and its z the view.
layout(local_size_x = OUTLINE_TILE_PX, local_size_y = OUTLINE_TILE_PX) in;

uint pixel_index(outline_tables tables, uvec2 pixel)
{
    return (gl_WorkGroupID.z * tables.size.y + pixel.y) * tables.size.x + pixel.x;
}

uint tile_index(outline_tables tables, uvec2 tile)
{
    uvec2 size = tables.size / OUTLINE_TILE_PX;
    return (gl_WorkGroupID.z * size.y + tile.y) * size.x + tile.x;
}

// 0 where there is no outlined object.
uint group_of(outline_tables tables, uint outline)
{
    return outline == 0 ? 0 : tables.outlines.at[outline - 1].group;
}
