// The people who fill out the scenes. They stand still, face +Z, and are made to be seen from a few metres off.
#ifndef SHOWCASE_FOLK_VILLAGER_H
#define SHOWCASE_FOLK_VILLAGER_H

#include "showcase/kit/sketch.h"

typedef enum villager_kind {
    LADY_IN_RED, // The ladies have parasols.
    LADY_IN_JADE,
    SCHOLAR,
    SAILOR,
    PORTER,  // Two baskets hang from his yoke.
    BOATMAN, // In a straw cape, with a pole that reaches 1 m under his feet.
    VILLAGER_KINDS,
} villager_kind;

void villagers_make(demo_stage *stage, model_prefab villagers[VILLAGER_KINDS]);

#endif
