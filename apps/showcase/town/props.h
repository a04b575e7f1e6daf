// Small things that stand on the quays.
#ifndef SHOWCASE_TOWN_PROPS_H
#define SHOWCASE_TOWN_PROPS_H

#include "showcase/town/palette.h"

// A huddle of wine jars, tied over with red cloth.
model_prefab jars_model(const town_palette *palette);

// A tea table with stools, under an oiled-paper parasol that has a hook.
model_prefab tea_table_model(const town_palette *palette);

// A post whose crossbar lies along X, with a chain of hooks under each end.
model_prefab lantern_post_model(const town_palette *palette);

#endif
