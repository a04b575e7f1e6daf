#version 460
// Sows a region's blades, a thread each. blades.glsl reads them.
#include "gpu/prelude.glsl"

#include "scene/land/turf.glsl"

layout(local_size_x = 64) in;
PARAMETERS(sow_params);

const uint CLUMP_CELLS = 7;

float random_for(uvec2 cell, uint purpose)
{
    return cell_random(cell.x, cell.y, params.grass.at[0].colors.seed + purpose);
}

// The group that a cell is in, among the four of its parent. The parent's own blade is in the first.
uint group_of(uvec2 cell, uint level, uint seed)
{
    uvec2 parent = cell / 2;
    uint others = cell.x % 2 + cell.y % 2 * 2 ^ kept_quarter(parent.x, parent.y, level + 1, seed);
    return others == 0 ? 0 : 1 + (others + cell_hash(parent.x, parent.y, seed + level) % 3) % 3;
}

// The octave of distance at which a blade is gone.
float rank_of(uvec2 cell, uint level, uint seed, float random)
{
    for (; level <= params.grass.at[0].last_octave && group_of(cell, level, seed) == 0; level++)
        cell /= 2;
    return level + max((GRASS_GROUPS - group_of(cell, level, seed) - random) / (GRASS_GROUPS - 1), 0.2);
}

// The nearest of some scattered points: the way to it from a blade, in clumps' widths, and its cell.
vec2 nearest_clump(uvec2 cell, vec2 within, out uvec2 clump)
{
    vec2 place = (vec2(cell % CLUMP_CELLS) + within) / CLUMP_CELLS;
    vec2 nearest = vec2(2);
    for (int i = 0; i < 9; i++) {
        ivec2 aside = ivec2(i % 3, i / 3) - 1;
        uvec2 tried = cell / CLUMP_CELLS + aside;
        vec2 toward = aside + vec2(random_for(tried, 11), random_for(tried, 12)) - place;
        if (dot(toward, toward) < dot(nearest, nearest)) {
            nearest = toward;
            clump = tried;
        }
    }
    return nearest;
}

// `place` is from 0 to 1 over the region.
grass_spot spot_at(sow_job_pointer job, vec2 place)
{
    place *= GRASS_SURVEY_SIDE - 1;
    uvec2 corner = min(uvec2(place), GRASS_SURVEY_SIDE - 2);
    vec2 within = place - corner;
    grass_spot sum = grass_spot(0, 0, vec2(0));
    vec2 range = vec2(1, -1);
    for (uint i = 0; i < 4; i++) {
        grass_spot near = job.at[0].spots[(corner.y + i / 2) * GRASS_SURVEY_SIDE + corner.x + i % 2];
        float weight = (i % 2 == 1 ? within.x : 1 - within.x) * (i / 2 == 1 ? within.y : 1 - within.y);
        sum = grass_spot(sum.height + weight * near.height, sum.share + (near.share < 0 ? -4 : weight * near.share),
                         sum.slope + weight * near.slope);
        range = vec2(min(range.x, near.height), max(range.y, near.height));
    }
    sum.share = range.y - range.x > job.at[0].steepest ? 0 : sum.share;
    return sum;
}

void main()
{
    sow_job_pointer job = SKIP(sow_job, params.jobs, gl_WorkGroupID.y);
    gpu_grass grass = params.grass.at[0];
    uint level = job.at[0].level;
    uint thread = gl_GlobalInvocationID.x;
    uvec2 own = uvec2(thread % GRASS_CELLS, thread / GRASS_CELLS);
    uvec2 coarse_cell = job.at[0].first_cell + own;
    uvec2 cell = kept_cell(coarse_cell, level, grass.colors.seed);
    vec2 within = vec2(random_for(cell, 1), random_for(cell, 2));
    vec2 place = (vec2(cell - (job.at[0].first_cell << level)) + within) / (GRASS_CELLS << level);
    grass_spot spot = spot_at(job, place);

    // Blades of a clump share much of their height and colour, and splay from its middle.
    uvec2 clump;
    vec2 inward = nearest_clump(cell, within, clump);
    float angle = 2 * PI * random_for(cell, 3);
    vec2 lean = vec2(cos(angle), sin(angle)) * (0.3 + 0.7 * random_for(cell, 4)) - grass.clumping * 1.6 * inward;
    float tuft = mix(1, (0.6 + 0.8 * random_for(clump, 13)) * (1.2 - 0.5 * length(inward)), grass.clumping);
    ground_place on_ground =
        ground_place((cell.x + within.x) * grass.cell_m, 0, (cell.y + within.y) * grass.cell_m, 0, 0, 0, 0);
    float dryness = turf_dryness(grass.colors, on_ground);
    float height =
        tuft * (0.65 + 0.55 * random_for(cell, 5)) * (1.15 - 0.4 * dryness) * mix(0.45, 1, saturate(spot.share));
    dryness += 0.5 * grass.clumping * (random_for(clump, 14) - 0.5) + 0.3 * (random_for(cell, 6) - 0.5);

    // A byte holds its width in the top three bits, and the tussocks' shade in the rest.
    uint tussocks = uint((0.5 + 0.5 * turf_tussocks(grass.colors, on_ground)) * TUSSOCK_STEPS + random_for(cell, 15));
    uint width_and_shade = uint(random_for(cell, 9) * 7.99) << 5 | min(tussocks, TUSSOCK_STEPS);

    float rank =
        random_for(cell, 7) < spot.share ? rank_of(coarse_cell, level, grass.colors.seed, random_for(cell, 8)) : 0;
    vec2 in_box = (2 * place - 1) * job.at[0].inner_share;
    uvec2 pair = own / 2;
    uint slot = group_of(coarse_cell, level, grass.colors.seed) * GROUP_BLADES + pair.y * (GRASS_CELLS / 2) + pair.x;
    job.at[0].blades.at[slot] =
        uvec4(packSnorm2x16(in_box), packSnorm2x16(vec2(spot.height, 0)) | packSnorm4x8(vec4(0, 0, spot.slope)),
              packSnorm4x8(vec4(normalize(lean + 1e-6), min(length(lean) * grass.lean, 1), 0)) | uint(rank * RANK_STEPS)
                                                                                                     << 24,
              packUnorm4x8(vec4(height / 1.6, dryness, 0, random_for(cell, 10))) | width_and_shade << 16);
}
