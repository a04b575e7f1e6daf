// How a plant's material bends in the wind. Lengths are in the mesh's units.
#ifndef ASSET_SWAY_SHARED_H
#define ASSET_SWAY_SHARED_H

#include "base/shared.h"

// Shares of a plant's height, in the strongest wind and with a flexibility of 1.
#define TALL_LEAN 0.1f
#define SMALL_LEAN 0.55f
#define BRANCH_SWING 0.05f
#define LEAF_SWING 0.02f
#define MOST_LEAN 0.85f

GPU_STRUCT(material_sway)
{
    float3 foot;
    float height; // 0: it does not sway.
    float flexibility;
    float flutter;
    float spread; // How far it reaches to the side, if it may grow into its stand-in; or 0.
    float unused;
};

#endif
