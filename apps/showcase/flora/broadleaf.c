// Trees that fork again and again.
#include "showcase/flora/growth.h"
#include "showcase/flora/species.h"
#include "showcase/kit/noise.h"

enum {
    FROND_STEPS = 6
};

typedef struct tree_habit {
    float trunk_m, trunk_radius_m;
    int generations; // Of limbs, after the trunk.
    int leafy_from;  // The first generation that carries foliage.
    float spread;    // How far a limb turns from its parent.
    float lift;
    float card_m;
    void (*add_foliage)(tree_growth *tree, vec3s at, float card_m);
} tree_habit;

static void add_flowers(tree_growth *tree, vec3s at, float card_m)
{
    vec3s along = times(any_direction(&tree->random), card_m);
    vec3s root = plus(minus(at, times(along, 0.5f)), times(any_direction(&tree->random), 0.3f * card_m));
    grow_card(tree, (leaf_card){root, along, .facing = any_direction(&tree->random)});
}

// Sprays reach out of the crown, and turn their faces to the sky.
static void add_sprays(tree_growth *tree, vec3s at, float card_m)
{
    for (int i = 0; i < 3; i++) {
        vec3s along = strayed(tree, times(unit(minus(at, tree->crown)), 0.6f), 1);
        grow_card(tree, (leaf_card){at, times(along, card_m), .facing = strayed(tree, xyz(0, 1, 0), 1.3f)});
    }
}

// A strip that arches out from the limb and falls.
static void add_frond(tree_growth *tree, vec3s at, float card_m)
{
    vec3s out = strayed(tree, unit(xyz(at.x - tree->crown.x, 0, at.z - tree->crown.z)), 1);
    vec3s across = times(compass(random_between(&tree->random, 0, TAU)), card_m / 2);
    float fall_m = at.y * random_between(&tree->random, 0.2f, 0.72f);
    vec3s shade = crown_shade(tree, at);

    for (int step = 0; step <= FROND_STEPS; step++) {
        float along = share_of(step, FROND_STEPS);
        vec3s middle = plus(at, xyz(0.8f * out.x * sqrtf(along), fall_m * along * (0.12f - 1.12f * along),
                                    0.8f * out.z * sqrtf(along)));
        vec3s half = times(across, 1 - 0.6f * along * along * along);
        float v = (0.3f * along + fall_m * along * along) / (4 * card_m);
        sketch_point(&tree->sketch, minus(middle, half), 0, v, shade);
        sketch_point(&tree->sketch, plus(middle, half), 1, v, shade);
    }
    sketch_stitch_foliage(&tree->sketch, 2, FROND_STEPS + 1, crown_normal(tree, at));
}

static void branch(tree_growth *tree, const tree_habit *habit, tree_limb limb, int generation)
{
    grown_limb grown = grow_limb(tree, limb);
    for (int step = 1; step <= LIMB_STEPS && generation >= habit->leafy_from; step++)
        habit->add_foliage(tree, grown.rings[step].centre, habit->card_m);

    // The first child carries on from the tip, and the others fork lower down.
    float turn = random_between(&tree->random, 0, TAU);
    for (int index = 0; index < 3 && generation < habit->generations; index++) {
        tree_limb child = limb;
        child.start = grown.rings[LIMB_STEPS - index].centre;
        child.heading = plus(grown.heading, times(compass(turn + TAU * share_of(index, 3)), habit->spread));
        child.length_m *= random_between(&tree->random, 0.65f, 0.92f);
        child.radius_m = grown.rings[LIMB_STEPS - index].radius * (index ? 0.75f : 1);
        branch(tree, habit, child, generation + 1);
    }
}

static model_prefab grow_tree(const leaf_kit *kit, surface_look leaves, const tree_habit *habit, uint32_t seed)
{
    tree_growth tree = {{.stage = kit->stage}, kit->bark, leaves, grey(0.5f), seed, xyz(0, 1.7f * habit->trunk_m, 0),
                        1.3f * habit->trunk_m};
    branch(&tree, habit,
           (tree_limb){xyz(0, -0.2f, 0), xyz(0.2f, 1, 0), habit->trunk_m, habit->trunk_radius_m, 0.62f, 0.24f,
                       habit->lift},
           0);
    return sketch_finish(&tree.sketch);
}

// A mound of sprays, with no wood to be seen.
model_prefab shrub_model(const leaf_kit *kit, surface_look leaves, uint32_t seed)
{
    const int boughs = 14;
    tree_growth tree = {{.stage = kit->stage}, kit->bark, leaves, grey(0.5f), seed, xyz(0, -0.3f, 0), 1.6f};
    sketch_use(&tree.sketch, leaves, grey(0.85f));
    for (int i = 0; i < boughs; i++) {
        float out = sqrtf(share_of(i, boughs));
        float high_m = (1 - out * out) * random_between(&tree.random, 0.3f, 1);
        add_sprays(&tree, plus(times(compass(2.4f * (float)i), out), xyz(0, high_m - 0.3f * out, 0)), 0.9f);
    }
    return sketch_finish(&tree.sketch);
}

model_prefab willow_model(const leaf_kit *kit, uint32_t seed)
{
    return grow_tree(kit, kit->willow, &(tree_habit){3.1f, 0.3f, 4, 2, 0.7f, 0.02f, 0.5f, add_frond}, seed);
}

model_prefab dead_poplar_model(const leaf_kit *kit, uint32_t seed)
{
    const tree_habit habit = {.generations = 4, .leafy_from = 5, .spread = 1};
    tree_growth tree = {{.stage = kit->stage}, kit->bark, kit->bark, grey(1), .random = seed};
    branch(&tree, &habit, (tree_limb){xyz(0, -0.4f, 0), xyz(0.45f, 1, 0), 2.6f, 0.34f, 0.5f, 0.55f, 0.12f}, 0);
    return sketch_finish(&tree.sketch);
}

model_prefab blossom_model(const leaf_kit *kit, uint32_t seed)
{
    return grow_tree(kit, kit->blossom, &(tree_habit){2.1f, 0.2f, 5, 4, 0.85f, 0.03f, 0.5f, add_flowers}, seed);
}

model_prefab camphor_model(const leaf_kit *kit, uint32_t seed)
{
    return grow_tree(kit, kit->camphor, &(tree_habit){3.4f, 0.34f, 4, 3, 0.85f, 0.03f, 1.15f, add_sprays}, seed);
}

model_prefab maple_model(const leaf_kit *kit, uint32_t seed)
{
    return grow_tree(kit, kit->maple, &(tree_habit){3.6f, 0.24f, 4, 3, 0.65f, 0.06f, 1.05f, add_sprays}, seed);
}
