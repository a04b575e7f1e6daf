// Bounce light: what its passes share.
#ifndef FEATURES_GI_SHARED_H
#define FEATURES_GI_SHARED_H

#include "scene/rays/rays_shared.h"
#include "shading/lighting_shared.h"
#include "shading/list_shared.h"
#include "shading/view_shared.h"
#include "shading/visibility_shared.h"

// Probes stand on grids whose spacing doubles from level to level, and live in a hash table. A bucket gains at most one
// in a round, and a group of buckets updates one; so nothing depends on the order in which threads run.
#define PROBE_LEVELS 15u
#define PROBE_BUCKET_SLOTS 8u
#define PROBE_RAYS 64u // One through each of its texels, in an update.
#define PROBE_HARMONICS 9u
#define NO_PROBE 0xffffffffu

GPU_STRUCT(probe_level)
{
    int3 base; // The eye's cell,
    float spacing_m;
    float3 fraction; // and its place in that.
    uint unused;
};

// A probe keeps two means. Light on its first bounce is noisy, and changes at a stroke. What has bounced before is
// smooth, and builds up over many updates, so its mean is short.
GPU_STRUCT(probe_state)
{
    uint needed_round, updated_round, update_count;

    float2 ages;        // How many updates each mean stands for.
    float2 drifts;      // As drift.glsl has them.
    float last_sum;     // Of the first kind's luminance,
    float sum_variance; // and how much that varies from update to update.
    uint3 unused;
};
GPU_POINTER_TYPE(probe_state, 16);

GPU_STRUCT(probe_irradiance)
{
    float3 harmonics[PROBE_HARMONICS]; // Of the radiance of a white matt surface.
    float alarm;
};
GPU_POINTER_TYPE(probe_irradiance, 16);

// A point of the grid of pixels at which light is gathered.
GPU_STRUCT(gather_point)
{
    float3 position; // In eye space.
    // From the lowest: 16 bits of normal; 8 of drift, or of its rays' alarm until it joins its history; and 8 of the
    // frames that it holds, which are 0 on the sky.
    uint packed;
};
GPU_POINTER_TYPE(gather_point, 16);

// Means over rays. The sky's share is `sky / sky_weight`, which in the open has no noise at all.
GPU_STRUCT(gathered_light)
{
    float3 bounced; // Also holds how the colour of the sky that is seen differs from that of the whole.
    float sky;
    float3 lean; // How the luminance of `bounced` changes with the normal.
    float sky_weight;
    float open; // The mean of the ambient occlusion at its points, which its rays have counted already.
    float unused;
};
GPU_POINTER_TYPE(gathered_light, 8);

GPU_STRUCT(gather_grid)
{
    GPU_POINTER(gather_point) points;
    GPU_POINTER(gathered_light) light;
    GPU_POINTER(uint) variances; // Floats: of the luminance that one frame gathers.
    uint2 size;                  // Zero if there is none.
};

#define GATHER_SOLID 0u
#define GATHER_LAYER 1u // The nearest surface that something shows through.
#define GATHER_KINDS 2u

GPU_STRUCT(gi_view)
{
    GPU_POINTER(uint) keys;
    GPU_POINTER(uint) requests; // For each bucket.
    GPU_POINTER(uint) chosen;   // For each group: the slot that this round updates.
    GPU_POINTER(probe_state) states;
    GPU_POINTER(probe_irradiance) irradiance;
    GPU_POINTER(uint4) radiance; // PROBE_RAYS for each slot, as light_pack has them.
    gather_grid now[GATHER_KINDS];
    gather_grid last[GATHER_KINDS];
    float3 eye_step; // Since the last frame.
    uint first_round;
    uint is_fresh;
    uint group_count;
    float spacing_per_m; // Probes' spacing, for their distance from the eye.
    uint group_buckets;
    probe_level levels[PROBE_LEVELS];
};
GPU_READ_ONLY_POINTER_TYPE(gi_view, 16);

// A sample is one ray from a probe or from a point of the grid. What it meets is lit through rays that only test
// whether the way is clear. Those of all samples are traced together in a pass of their own, so that few threads stand
// idle.
#define TEST_SUN 0u
#define TEST_LAMP 1u
#define TEST_PROBE 2u // And the next, which is tried if that one is hidden.
#define SAMPLE_TESTS 4u

GPU_STRUCT(clear_test)
{
    float3 origin;
    float reach_m;
    float3 direction;
    uint view;
};
GPU_POINTER_TYPE(clear_test, 16);

GPU_STRUCT(gi_sample)
{
    uint4 light; // As light_pack has it: what is known with no test, and in the end all.
    // What each test gives if it passes, or 0 once it has failed: packed light, or a probe's key. A key with its top
    // bit set is only asked for.
    uint stakes[SAMPLE_TESTS];
    uint albedo, normal; // Of what it met.
    uint direction;
    uint fallback; // The slot of a probe that is known to see what it met; or NO_PROBE.
};
GPU_POINTER_TYPE(gi_sample, 16);

#define GATHER_GROUP_SIDE 8u

// All the passes of one round have the same.
GPU_STRUCT(gi_round)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gi_view) histories;
    GPU_POINTER(gpu_rays) rays;
    GPU_POINTER(gpu_lighting) lighting;
    GPU_POINTER(uint2) layer;
    GPU_POINTER(visible_cluster) layer_clusters;

    // For each view: PROBE_RAYS for each group of probes; then for each kind of grid and each of its rays, a tile of
    // points at a time.
    GPU_POINTER(gi_sample) samples;
    GPU_POINTER(clear_test) tests; // SAMPLE_TESTS for each sample.
    GPU_POINTER(gpu_list) listed_tests;
    gpu_texture depth, normals, material, velocity;
    gpu_texture detail; // Ambient occlusion; or NO_INDIRECT.
    uint number;        // Within the frame.
    uint2 size;         // Of the grid.
    uint2 first_px;
    uint stride_px;
    uint ray_count;
    uint samples_per_view;
    uint keeps_points;    // Otherwise the grid only asks for probes.
    float frames_to_come; // That will be averaged with this one.
    float lift_px;
    float most_later_age;
    uint unused;
};
GPU_READ_ONLY_POINTER_TYPE(gi_round, 16);

GPU_STRUCT(gi_params)
{
    GPU_POINTER(gi_round) round;
    GPU_POINTER(gathered_light) source; // These two have each view's grid in turn.
    GPU_POINTER(gathered_light) result;
    gpu_image indirect;
    uint kind;
    uint step; // Of a filter, in points.
    uint unused;
};

#endif
