#version 460
// One group for each visited leaf: tests its instances, and lists in chunks those clusters of theirs that are near the
// right level of detail. If there are only a few, as for most instances of a large world, it makes the cut itself.
#include "gpu/prelude.glsl"

#include "features/geometry/cull.glsl"

#include "features/geometry/cut.glsl"

layout(local_size_x = BRANCH_WIDTH) in;

// Clusters to test, and the slots that they would take if all were drawn.
struct candidates {
    uint first, count, slots, tier;
};

cluster_run run_for(gpu_mesh mesh, float error)
{
    uint first_step = mesh.steps & 0xffff;
    uint step = clamp(floatBitsToUint(abs(error)) >> ERROR_STEP_SHIFT, first_step, mesh.steps >> 16);
    return mesh.runs.at[step - first_step];
}

// An error below which every level is fine, also in its edges.
float surely_fine_error(sighting seen, float allowed)
{
    if (seen.instance.padding <= allowed)
        return allowed;

    vec2 bend = wave_bend(seen);
    float edge = 2 * allowed / max(bend.x + sqrt(bend.x * bend.x + 4 * bend.y * allowed), 1e-20);
    return min(allowed, 0.99 * edge * seen.mesh.least_error_per_edge);
}

candidates find_candidates(sighting seen, float distance_m)
{
    float reach_m = 1.001 * seen.mesh.error_reach * seen.instance.scale + 1e-5 * distance_m;
    cluster_run far = run_for(seen.mesh, allowed_error(seen, distance_m + reach_m));
    cluster_run near = run_for(seen.mesh, surely_fine_error(seen, allowed_error(seen, distance_m - reach_m)));
    return candidates(far.first, near.end - far.first, near.slots_before_end - far.slots_before_first, seen.tier);
}

// Every active thread names the same program and tier.
bool book_slots(uint program, uint tier, uint slots)
{
    uint total = subgroupAdd(slots);
    uint first = 0;
    if (subgroupElect())
        first = uint(min(atomicAdd(params.counters.at[0].shares[program].booked[tier], uint64_t(total)),
                         uint64_t(VISIBILITY_SLOTS)));
    return subgroupBroadcastFirst(first) + subgroupInclusiveAdd(slots) <=
           params.counters.at[0].shares[program].room[tier];
}

candidates book_candidates(sighting seen, float distance_m)
{
    uint own_program = RASTER_BIN(seen.instance.placement.flags);
    for (seen.tier = 0; seen.tier < SLOT_TIERS; seen.tier++) {
        candidates found = find_candidates(seen, distance_m);
        bool is_booked = false;
        [[unroll]] for (uint program = 0; program < RASTER_BINS; program++)
        {
            if (program == own_program)
                is_booked = book_slots(program, seen.tier, found.slots);
        }
        if (is_booked)
            return found;
    }
    return candidates(0, 0, 0, 0);
}

bool lies_past_receivers(sighting seen, volume bounds)
{
    map_tiles_pointer tiles = params.maps.at[seen.view_index].tiles;
    bool is_restless = (seen.instance.placement.flags & INSTANCE_RESTLESS) != 0;
    return seen.view.perspective == 0 && dot(bounds.centre, seen.view.forward) - bounds.radius >
                                             (is_restless ? tiles.at[0].restless_reach_m : tiles.at[0].still_reach_m);
}

// Whether the view before is a finer cascade of the same sun, and it or those before it hold all that the volume can
// shade in view. Its outer eighth fades into this one.
bool lies_in_finer_cascade(sighting seen, volume bounds)
{
    const float held_share = 0.72;
    const float near_share = 0.6; // Of its half width, from the eye. That is within its slice at any field of view.
    gpu_view finer = params.views.at[max(seen.view_index, 1) - 1];
    if (finer.perspective > 0 || finer.forward != seen.view.forward || finer.focal_px <= seen.view.focal_px)
        return false;

    vec3 centre = bounds.centre + eye_from_world(finer, seen.view.cell, seen.view.offset);
    vec2 aside_m = abs(vec2(dot(centre, finer.right), dot(centre, finer.down))) + bounds.radius;
    float near_m = distance(centre, finer.detail_eye) + bounds.radius;
    return min(max(aside_m.x, aside_m.y) / held_share, near_m / near_share) * finer.focal_px < finer.size.x / 2;
}

// A small glowing thing round a lamp is its bulb or its paper shade, and lets the light out. Grass shades only suns,
// and in no more cascades than it must.
bool casts_shadow(sighting seen, volume bounds)
{
    uint flags = seen.instance.placement.flags;
    bool is_shade = (flags & INSTANCE_GLOWS) != 0 && seen.view.perspective > 0 && bounds.radius <= LARGEST_SHADE_M &&
                    length(bounds.centre) < bounds.radius;
    return (flags & INSTANCE_CASTS_SHADOW) != 0 && !is_shade && !lies_past_receivers(seen, bounds) &&
           ((flags & INSTANCE_GRASS) == 0 || (seen.view.perspective == 0 && !lies_in_finer_cascade(seen, bounds)));
}

bool awaits_shader(gpu_instance instance)
{
    return !is_depth_only && (instance.placement.flags & INSTANCE_SHADED) != 0 &&
           params.scene.side.at[0].shown_shaders.at[material_shading(params.scene, instance.material).at[0].shader] ==
               0;
}

// Leaves in `found` the clusters that are still to be tested.
uint test_instance(sighting seen, inout candidates found)
{
    const uint most_cut_here = CHUNK_CLUSTERS / 2;
    uint flags = seen.instance.placement.flags;
    volume bounds = instance_volume(seen.instance, seen.mesh, seen.posed.now);
    if ((is_depth_only && !casts_shadow(seen, bounds)) || (flags & (params.skipped | INSTANCE_HIDDEN)) != 0 ||
        (params.programs >> RASTER_BIN(flags) & 1) == 0 || awaits_shader(seen.instance) ||
        (object_layers(params.scene, seen.instance) & ~seen.view.hidden_layers) == 0 ||
        (seen.view.finds_shelter != 0 && (flags & (INSTANCE_RESTLESS | INSTANCE_SHEDS_WEATHER | INSTANCE_GRASS)) != 0))
        return DRAW_NEVER;

    uint verdict = judge(seen.view_index, bounds, pose_point(seen.posed.last, seen.mesh.centre), flags);
    if (verdict != DRAW_NOW)
        return verdict;

    found = book_candidates(seen, length(bounds.centre));
    seen.tier = found.tier;
    for (; found.count > 0 && found.count <= most_cut_here; found.count--) {
        cluster_bounds stored = seen.mesh.clusters.at[found.first + found.count - 1];
        if (is_wanted(seen, stored))
            list_cluster(seen, stored);
    }
    return DRAW_NOW;
}

// `whole` stands for all of an instance's chunks, which start at `place`. Writes every so many of them.
void write_chunks(cluster_chunk whole, uint cluster_count, uint place, uint first, uint stride)
{
    gpu_list_pointer list = list_at(LIST_CHUNKS);
    cluster_chunk_pointer chunks = cluster_chunk_pointer(list.at[0].items);
    uint waiting = params.phase == 0 ? 0 : ~0u;
    for (uint i = first; i * CHUNK_CLUSTERS < cluster_count; i += stride) {
        uint count = min(cluster_count - i * CHUNK_CLUSTERS, CHUNK_CLUSTERS);
        chunks.at[place + i] =
            cluster_chunk(whole.instance, whole.first_cluster + i * CHUNK_CLUSTERS, whole.bits | count << 16, waiting);
    }
}

// A thread writes a few chunks itself. For more, the whole subgroup helps.
void list_chunks(uint instance, uint view_index, candidates found)
{
    const uint most_alone = 16 * CHUNK_CLUSTERS;
    cluster_chunk whole = cluster_chunk(instance, found.first, view_index | found.tier << 24, 0);
    uint place = list_append(list_at(LIST_CHUNKS), (found.count + CHUNK_CLUSTERS - 1) / CHUNK_CLUSTERS);
    write_chunks(whole, found.count <= most_alone ? found.count : 0, place, 0, 1);

    uvec4 helpers = subgroupBallot(true);
    uvec4 needing = subgroupBallot(found.count > most_alone);
    while (needing != uvec4(0)) {
        uint lane = subgroupBallotFindLSB(needing);
        needing[lane / 32] &= ~(1u << lane % 32);
        uvec4 theirs = subgroupBroadcast(uvec4(whole.instance, whole.first_cluster, whole.bits, found.count), lane);
        write_chunks(cluster_chunk(theirs.x, theirs.y, theirs.z, 0), theirs.w, subgroupBroadcast(place, lane),
                     subgroupBallotExclusiveBitCount(helpers), subgroupBallotBitCount(helpers));
    }
}

void main()
{
    gpu_list_pointer visits = list_at(LIST_VISITS);
    if (list_group() >= list_length(visits))
        return;

    uint thread = gl_LocalInvocationIndex;
    leaf_visit_pointer visit = SKIP(leaf_visit, visits.at[0].items, list_group());
    bool is_due = (visit.at[0].waiting[thread / 32] >> thread % 32 & 1) == params.phase;
    uint leaf = visit.at[0].leaf;
    uint view_index = visit.at[0].view;
    gpu_branch_pointer branch = SKIP(gpu_branch, params.tree.branches, leaf);
    is_due = is_due && thread < branch.at[0].count;
    if (subgroupBallot(is_due) == uvec4(0) || (params.phase > 0 && judge_branch(view_index, leaf) == DRAW_NEVER))
        return;

    uint instance = branch.at[0].children[thread];
    candidates found = candidates(0, 0, 0, 0);
    if (is_due && test_instance(sight(instance, view_index, 0), found) == DRAW_LATER)
        atomicOr(visit.at[0].waiting[thread / 32], 1u << thread % 32);
    list_chunks(instance, view_index, found);
}
