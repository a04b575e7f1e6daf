// What every pass of bounce light starts from.
#ifndef FEATURES_GI_ROUND_GLSL
#define FEATURES_GI_ROUND_GLSL

#include "features/gi/gi_shared.h"

PARAMETERS(gi_params);

#define ROUND params.round.at[0]

gi_view_pointer own_history()
{
    return SKIP(gi_view, ROUND.histories, gl_WorkGroupID.z);
}

gpu_rays_pointer round_rays()
{
    return ROUND.rays;
}

gpu_list_pointer listed_tests()
{
    return ROUND.listed_tests;
}

// Since its view's probes were last cleared.
uint round_number()
{
    return own_history().at[0].first_round + ROUND.number;
}

uint tiles_along(uint points)
{
    return (points + GATHER_GROUP_SIDE - 1) / GATHER_GROUP_SIDE;
}

// The first of the samples of a group of probes or, past those, of a tile.
uint group_samples(uint group)
{
    return gl_WorkGroupID.z * ROUND.samples_per_view + group * PROBE_RAYS;
}

#endif
