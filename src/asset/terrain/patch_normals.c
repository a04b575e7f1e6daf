#include "asset/terrain/patch_normals.h"

enum {
    BORDER = 2,
    BLOCK_SIDE = PATCH_SIDE + 2 * BORDER,
};

static uint32_t finer_levels(uint32_t level)
{
    return MIN(level, NORMAL_LEVELS);
}

static size_t normal_count(size_t cells)
{
    return (cells + 1) * (cells + 1);
}

size_t patch_surface_bytes(uint32_t level)
{
    size_t cells = PATCH_CELLS << finer_levels(level);
    return align_up(sizeof(patch_surface) + (normal_count(cells) + normal_count(cells / 2)) * sizeof(uint16_t), 16);
}

// The root spends the steps on gentle slopes, where they would show.
static uint16_t pack_part(float part)
{
    return (uint8_t)(int32_t)copysignf(127 * sqrtf(fabsf(part)) + 0.5f, part);
}

static uint16_t pack_normal(float3 normal)
{
    return (uint16_t)(pack_part(normal.x) | (uint32_t)pack_part(normal.z) << 8U);
}

// A block at a time, each as many points as the patch has vertices.
float patch_find_normals(landform *form, uint32_t level, uint2 place, const float *heights, uint32_t stride,
                         patch_surface *surface)
{
    uint32_t blocks = 1U << finer_levels(level);
    uint32_t cells = surface->normal_cells = PATCH_CELLS * blocks;
    uint16_t *own = (uint16_t *)(surface + 1);
    uint16_t *coarse = own + normal_count(cells);

    float error_m = 0;
    block_heights read;
    for (uint32_t i = 0; i < blocks * blocks; i++) {
        uint2 first = {i % blocks * PATCH_CELLS, i / blocks * PATCH_CELLS};
        const lattice_block block = {level - finer_levels(level),
                                     (int64_t)place.x * cells + first.x - BORDER,
                                     (int64_t)place.y * cells + first.y - BORDER,
                                     {BLOCK_SIDE, BLOCK_SIDE}};
        landform_read(form, &block, &read);
        for (uint32_t z = 0; z < PATCH_SIDE; z++) {
            for (uint32_t x = 0; x < PATCH_SIDE; x++) {
                uint2 in_block = {x + BORDER, z + BORDER};
                uint2 point = {first.x + x, first.y + z};
                own[point.y * (cells + 1) + point.x] = pack_normal(block_normal(&block, &read, in_block, 1));
                if (x % 2 + z % 2 == 0)
                    coarse[point.y / 2 * (cells / 2 + 1) + point.x / 2] =
                        pack_normal(block_normal(&block, &read, in_block, 2));

                float apart_m = fabsf(read.heights[in_block.y * BLOCK_SIDE + in_block.x] -
                                      height_on_triangles(heights, 1, stride, point, blocks));
                bool is_on_terrain =
                    read.xs[in_block.x + 1] > read.xs[in_block.x] && read.zs[in_block.y + 1] > read.zs[in_block.y];
                error_m = is_on_terrain && apart_m > error_m ? apart_m : error_m;
            }
        }
    }
    return error_m;
}
