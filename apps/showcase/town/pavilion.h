// An open pavilion of six sides, under two tiers of eaves.
#ifndef SHOWCASE_TOWN_PAVILION_H
#define SHOWCASE_TOWN_PAVILION_H

#include "showcase/town/palette.h"

// Its steps stand on the origin and reach 1.5 m under it. It opens to +Z and -Z, and has hooks at its eaves' corners.
model_prefab pavilion_model(const town_palette *palette);

#endif
