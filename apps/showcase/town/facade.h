// The pieces of a building's face. Each is drawn on the plane Z = 0, facing +Z.
#ifndef SHOWCASE_TOWN_FACADE_H
#define SHOWCASE_TOWN_FACADE_H

#include "showcase/town/palette.h"

typedef struct facade_area {
    float left, right, bottom, top;
} facade_area;

// Limewashed wall: damp near the ground, and shaded under whatever roofs it.
void facade_wall(model_sketch *sketch, const town_palette *palette, facade_area area);

// A framed row of lattice sashes, of one of the SASH_KINDS.
void facade_window(model_sketch *sketch, const town_palette *palette, facade_area area, int kind);

// The same in a wall, with a stone sill and a tiled hood.
void facade_hooded_window(model_sketch *sketch, const town_palette *palette, facade_area area, int kind);

// A storey of posts and beams, with boards below and windows above.
void facade_timber(model_sketch *sketch, const town_palette *palette, facade_area area, vec3s stain, uint32_t *random);

// A floor that stands out from the area's bottom edge, with a fretted rail as high as its top.
void facade_balcony(model_sketch *sketch, const town_palette *palette, facade_area area, float depth_m, vec3s stain);

#endif
