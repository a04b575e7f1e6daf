// Trees: branches of tubes, and foliage of alpha-masked cards.
#ifndef SHOWCASE_TOWN_TREES_H
#define SHOWCASE_TOWN_TREES_H

#include "showcase/town/palette.h"

typedef struct tree_kit {
    model_prefab willow, blossom;
    model_prefab camphor; // Coarse, for the distance.
} tree_kit;

tree_kit trees_make(const town_palette *palette);

#endif
