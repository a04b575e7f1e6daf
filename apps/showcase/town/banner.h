// Shop banners that wave in the wind.
#ifndef SHOWCASE_TOWN_BANNER_H
#define SHOWCASE_TOWN_BANNER_H

#include "showcase/town/lantern.h"

typedef struct banner_kit {
    model_prefab pole;
    model_prefab cloths[2];
} banner_kit;

banner_kit banners_make(const town_palette *palette);

// The pole stands at `where`, and its arm reaches along +X. Odd and even kinds differ.
void banner_place(const banner_kit *kit, const lantern_kit *lanterns, placement where, int kind);

#endif
