// The plants and stones, each with its foot at its origin. Another seed gives another of its kind.
#ifndef SHOWCASE_FLORA_SPECIES_H
#define SHOWCASE_FLORA_SPECIES_H

#include "showcase/flora/leaves.h"

// broadleaf.c
model_prefab willow_model(const leaf_kit *kit, uint32_t seed);
model_prefab dead_poplar_model(const leaf_kit *kit, uint32_t seed);
model_prefab blossom_model(const leaf_kit *kit, uint32_t seed);
model_prefab camphor_model(const leaf_kit *kit, uint32_t seed);
model_prefab maple_model(const leaf_kit *kit, uint32_t seed);
model_prefab shrub_model(const leaf_kit *kit, surface_look leaves, uint32_t seed); // About 3 m wide.

// conifers.c
model_prefab pine_model(const leaf_kit *kit, uint32_t seed);
model_prefab fir_model(const leaf_kit *kit, uint32_t seed);
model_prefab snowy_fir_model(const leaf_kit *kit, uint32_t seed);

// bamboo.c
model_prefab bamboo_model(const leaf_kit *kit, uint32_t seed);

// flowers.c: a clump of one colour. `look` takes its colour from the vertices.
model_prefab flowers_model(demo_stage *stage, surface_look look, vec3s petals, uint32_t seed);

// lotus.c: a bed about 3 m wide, on water at its origin. `look` is double-sided, and takes its colour from the
// vertices.
model_prefab lotus_model(demo_stage *stage, surface_look look, uint32_t seed);

// boulder.c: about 2 m wide, with moss on it; or under `snow`, if that has a material.
model_prefab boulder_model(demo_stage *stage, surface_look stone, surface_look snow, uint32_t seed);

// reeds.c
model_prefab reeds_model(demo_stage *stage, surface_look look, uint32_t seed);

#endif
