// An eight-sided pagoda of seven storeys.
#ifndef SHOWCASE_TOWN_PAGODA_H
#define SHOWCASE_TOWN_PAGODA_H

#include "showcase/town/palette.h"

// It stands on the origin, and has a hook at each corner of its eaves.
model_prefab pagoda_model(const town_palette *palette);

#endif
