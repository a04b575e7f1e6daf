// What every tree is made of: limbs of tubes, and foliage of alpha-masked cards.
#ifndef SHOWCASE_FLORA_GROWTH_H
#define SHOWCASE_FLORA_GROWTH_H

#include "showcase/kit/solids.h"

enum {
    LIMB_STEPS = 5
};

// Its prefab's first part is its wood, and its second its foliage.
typedef struct tree_growth {
    model_sketch sketch;
    surface_look bark, leaves;
    vec3s bark_tint;
    uint32_t random;
    vec3s crown; // The middle of the foliage, which is shaded as one mass round it.
    float crown_radius_m;
} tree_growth;

typedef struct tree_limb {
    vec3s start, heading;
    float length_m, radius_m;
    float taper;  // The share of its radius that is left at its tip.
    float wander; // How far it turns by chance at each step,
    float lift;   // and upward.
} tree_limb;

typedef struct grown_limb {
    solid_ring rings[LIMB_STEPS + 1];
    vec3s heading; // At its tip.
} grown_limb;

// A card whose texture stands on `root`.
typedef struct leaf_card {
    vec3s root, along;
    vec3s facing;          // Roughly.
    float left_u, right_u; // Default: all of the texture.
} leaf_card;

vec3s any_direction(uint32_t *random);

// `heading`, turned by chance by about that many radians.
vec3s strayed(tree_growth *tree, vec3s heading, float stray);

grown_limb grow_limb(tree_growth *tree, tree_limb limb);

// `share` of the way from its start to its tip.
solid_ring limb_at(const grown_limb *limb, float share);

// Foliage is darker inside the crown and under it, and faces out of it.
vec3s crown_shade(tree_growth *tree, vec3s at);
vec3s crown_normal(tree_growth *tree, vec3s at);

// It is as wide as it is long.
void grow_card(tree_growth *tree, leaf_card card);

#endif
