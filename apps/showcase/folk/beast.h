// Furry animals, which breathe, look about, flick their ears and wag their tails.
#ifndef SHOWCASE_FOLK_BEAST_H
#define SHOWCASE_FOLK_BEAST_H

#include "showcase/folk/breed.h"
#include "showcase/kit/sketch.h"

typedef struct beast_kit {
    demo_stage *stage;
    surface_look hide, eye, horn;
    ql_texture lengths, comb; // Fur is as long as u, and lies the way that v grows.
} beast_kit;

beast_kit beast_kit_make(demo_stage *stage);
void beast_place(const beast_kit *kit, breed_kind kind, placement where);

#endif
