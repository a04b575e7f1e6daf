// Lanterns of silk and paper, and their lights.
#ifndef SHOWCASE_TOWN_LANTERN_H
#define SHOWCASE_TOWN_LANTERN_H

#include "showcase/town/palette.h"

typedef struct lantern_kit {
    const town_palette *palette;
    model_prefab hanging, close_up, floating, flying;
} lantern_kit;

lantern_kit lanterns_make(const town_palette *palette);

// Places a prefab, and hangs a lantern on each of its hooks.
void place_with_lanterns(const lantern_kit *kit, const model_prefab *prefab, placement where);

// One to be seen from near by, which burns whiter than the rest.
void lantern_hang_close(const lantern_kit *kit, placement hook, float candela);

// Draws a cane that is planted at `foot`, and bends over to `hook`.
void lantern_lean_pole(const lantern_kit *kit, model_sketch *sketch, vec3s foot, vec3s hook);

// A sagging rope of lanterns. Its poles, if any, stand at the level of the quays.
void lanterns_string(const lantern_kit *kit, vec3s from, vec3s to, int count, bool on_poles);

// A lotus lantern, afloat.
void lantern_float(const lantern_kit *kit, placement where);

// A sky lantern. It is too far from anything to light it.
void lantern_fly(const lantern_kit *kit, placement where);

#endif
