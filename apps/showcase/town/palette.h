// The town's building materials.
#ifndef SHOWCASE_TOWN_PALETTE_H
#define SHOWCASE_TOWN_PALETTE_H

#include "showcase/kit/sketch.h"

enum {
    SASH_KINDS = 4 // Side by side in the window texture, from brightly lit to dark.
};

typedef struct town_palette {
    demo_stage *stage;
    surface_look plaster;
    surface_look timber; // Pale; the tints below stain it.
    surface_look tile;
    surface_look stone;
    surface_look carving; // One panel of a balustrade.
    surface_look masonry;
    surface_look paving;
    surface_look window;
} town_palette;

#define DARK_WOOD xyz(0.24f, 0.13f, 0.08f)
#define WARM_WOOD xyz(0.55f, 0.27f, 0.13f)
#define RED_LACQUER xyz(0.62f, 0.09f, 0.05f)

town_palette palette_paint(demo_stage *stage);

#endif
