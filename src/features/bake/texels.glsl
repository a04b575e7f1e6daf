// Reads a region's lightmaps and probes. asset/bake/texel_shared.h describes them.
#include "features/bake/bake_shared.h"
#include "shading/indirect.glsl"

// A weighed sum of texels.
struct baked_light {
    vec3 diffuse;
    float sky_share;
    vec3 bend;
    float sun_share;
    float weight;
};

const baked_light NO_BAKED_LIGHT = baked_light(vec3(0), 0, vec3(0), 0, 0);

void add_baked(inout baked_light sum, baked_light added, float weight)
{
    sum.diffuse += added.diffuse * weight;
    sum.sky_share += added.sky_share * weight;
    sum.bend += added.bend * weight;
    sum.sun_share += added.sun_share * weight;
    sum.weight += added.weight * weight;
}

// Adds a mean of `added`, if it has anything.
void add_mean(inout baked_light sum, baked_light added, float weight)
{
    add_baked(sum, added, added.weight > 0 ? weight / added.weight : 0);
}

// Its slots are 0 if it is not there.
gpu_baked_region find_region(gpu_baked_set set, ivec3 place)
{
    for (uint slot = REGION_HASH(place);; slot++) {
        gpu_baked_region region = set.regions.at[slot & set.region_mask];
        if (gpu_address(region.slots) == 0 || region.place == place)
            return region;
    }
}

// Where its texels start and end.
uvec2 find_column(gpu_baked_region region, uint sheet, ivec2 place)
{
    uvec2 column = uvec2(place + COLUMN_BIAS);
    uint tile = column.x / TILE_COLUMNS | column.y / TILE_COLUMNS << 16;
    uint first = bake_hash(sheet, tile);
    for (uint tries = 0; tries < MOST_TILE_PROBES; tries++) {
        tile_slot slot = region.slots.at[first + tries & region.slot_mask];
        if (slot.first_column == 0)
            break;
        if (slot.sheet == sheet && slot.place == tile) {
            uint index = slot.first_column - 1 + column.y % TILE_COLUMNS * TILE_COLUMNS + column.x % TILE_COLUMNS;
            return uvec2(region.columns.at[index], region.columns.at[index + 1]);
        }
    }
    return uvec2(0);
}

// The first that is no lower; or the last. The column is not empty.
uint find_height(gpu_baked_region region, uvec2 column, float height)
{
    for (column.y--; column.x < column.y;) {
        uint middle = (column.x + column.y) / 2;
        column = region.texels.at[middle].height < height ? uvec2(middle + 1, column.y) : uvec2(column.x, middle);
    }
    return column.x;
}

// A texel fades out before its fences. Past them it counts for nearly nothing, and for less the farther past, so that a
// point which every texel is fenced off from takes the least wrong.
float unfenced_share(uvec2 fences, vec3 offset)
{
    const float fade = 0.12;
    if (fences == uvec2(0))
        return 1;

    uint64_t bits = packUint2x32(fences);
    float room = FENCE_REACH;
    [[unroll]] for (uint i = 0; i < FENCES; i++)
    {
        uvec3 fence = uvec3(uint(bits >> FENCE_BITS * i)) >> uvec3(0, 7, 14) & 127;
        room = min(room, FENCE_REACH - fence.z / FENCE_STEPS -
                             dot(direction_from_octahedral(vec2(fence.xy) / 63 - 1), offset));
    }
    float past = clamp(-room, 0, FENCE_REACH);
    return saturate(room / fade) + 1e-5 * exp2(-400 * min(past, 0.1) - 12 * past);
}

// `normal` is zero for the light that the texel's own normal has.
baked_light texel_light(baked_texel texel, vec3 normal)
{
    vec4 lean = unpackSnorm4x8(texel.lean_and_sun);
    vec4 bend = unpackSnorm4x8(texel.bend_and_sky);
    vec3 light = baked_light_unpack(texel.light);
    return baked_light(light * clamp(1 + TEXEL_LEAN * dot(lean.xyz, normal), 0.15, 2.5), bend.w, bend.xyz * bend.w,
                       lean.w, 1);
}

// A point of a surface, in a sheet's coordinates.
struct sheet_point {
    uint sheet;
    vec3 place;
    vec2 slope;   // Of its height.
    float leeway; // A texel may be this much higher or lower, and still be of its surface.
};

baked_light read_lightmap(gpu_baked_region region, sheet_point point, vec3 normal)
{
    baked_light sum = NO_BAKED_LIGHT;
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        ivec2 place = ivec2(floor(point.place.xy)) + ivec2(i % 2, i / 2);
        uvec2 column = find_column(region, point.sheet, place);
        if (column.x == column.y)
            continue;

        vec2 offset = point.place.xy - place;
        float height = point.place.z - dot(point.slope, offset);
        uint index = find_height(region, column, height);
        if (index > column.x && 2 * height < region.texels.at[index - 1].height + region.texels.at[index].height)
            index--;

        baked_texel texel = region.texels.at[index];
        vec2 nearness = 1.001 - abs(offset);
        float level = saturate(2 - 2 * abs(texel.height - height) / point.leeway);
        add_baked(sum, texel_light(texel, normal),
                  nearness.x * nearness.y * level * unfenced_share(texel.fences, vec3(offset, 0)));
    }
    return sum;
}

// Each probe is an ambient cube: McTaggart, "Half-Life 2 / Valve Source Shading" (2004). `coverage` is the share of the
// trilinear weights that had a probe.
baked_light read_probes(gpu_baked_region region, uint is_coarse, vec3 texels, vec3 normal, out float coverage)
{
    vec3 place = texels / PROBE_STEP(is_coarse);
    baked_light sum = NO_BAKED_LIGHT;
    coverage = 0;
    for (int i = 0; i < 8; i++) {
        ivec3 corner = ivec3(floor(place)) + (ivec3(i) >> ivec3(1, 2, 0) & 1);
        uvec2 column = find_column(region, SHEET_OF_PROBES(is_coarse), corner.xy);
        uint first = column.x < column.y ? find_height(region, column, corner.z) : column.y;
        if (first + BAKE_SIDES > column.y || region.texels.at[first].height != corner.z)
            continue;

        vec3 nearness = 1 - abs(place - corner);
        float share = nearness.x * nearness.y * nearness.z;
        float weight = (share + 1e-4) * unfenced_share(region.texels.at[first].fences, place - corner);
        coverage += share;
        [[unroll]] for (uint axis = 0; axis < 3; axis++)
            add_baked(sum, texel_light(region.texels.at[first + 2 * axis + uint(normal[axis] < 0)], vec3(0)),
                      weight * square(normal[axis]));
    }
    return sum;
}
