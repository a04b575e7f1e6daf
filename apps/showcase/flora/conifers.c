// Trees with one leader, and boughs along it.
#include "showcase/flora/growth.h"
#include "showcase/flora/species.h"
#include "showcase/kit/noise.h"

static const vec3s upward = {{0, 1, 0}};

// A flat cloud of needles, as the painters draw them.
static void add_pad(tree_growth *tree, vec3s middle, float radius_m)
{
    vec3s crown = tree->crown;
    tree->crown = minus(middle, xyz(0, radius_m, 0));
    tree->crown_radius_m = 1.3f * radius_m;
    for (int i = 0; i < (int)(34 * radius_m * radius_m); i++) {
        float out = sqrtf(random_between(&tree->random, 0, 1));
        vec3s way = compass(2.4f * (float)i);
        vec3s root = plus(
            middle, plus(times(way, 0.75f * out * radius_m), xyz(0, 0.25f * radius_m * (1 - out * out) - 0.1f, 0)));
        vec3s along = times(strayed(tree, plus(way, xyz(0, 0.4f, 0)), 0.45f), 0.8f);
        grow_card(tree, (leaf_card){root, along, .facing = strayed(tree, upward, 0.9f)});
    }
    tree->crown = crown;
}

static void add_pine_bough(tree_growth *tree, solid_ring fork, vec3s way, float length_m)
{
    grown_limb bough = grow_limb(
        tree, (tree_limb){fork.centre, plus(way, xyz(0, -0.15f, 0)), length_m, 0.5f * fork.radius, 0.25f, 0.3f, 0.05f});
    add_pad(tree, bough.rings[LIMB_STEPS].centre, 0.7f + 0.16f * length_m);
    for (int step = 3; step < LIMB_STEPS; step++) {
        vec3s aside = times(xyz(way.z, 0.2f, -way.x), step % 2 ? 1 : -1);
        solid_ring ring = bough.rings[step];
        grown_limb twig = grow_limb(
            tree, (tree_limb){ring.centre, plus(way, aside), 0.35f * length_m, 0.6f * ring.radius, 0.4f, 0.3f, 0.1f});
        add_pad(tree, twig.rings[LIMB_STEPS].centre, 0.55f + 0.12f * length_m);
    }
}

model_prefab pine_model(const leaf_kit *kit, uint32_t seed)
{
    const int boughs = 11;
    tree_growth tree = {{.stage = kit->stage}, kit->bark, kit->pine, xyz(0.8f, 0.6f, 0.5f), .random = seed};
    grown_limb trunk =
        grow_limb(&tree, (tree_limb){xyz(0, -0.3f, 0), xyz(0.35f, 1, 0), 12, 0.33f, 0.25f, 0.33f, 0.22f});
    for (int i = 0; i < boughs; i++) {
        float up = share_of(i, boughs - 1);
        float length_m = (4.6f - 3.3f * up) * random_between(&tree.random, 0.7f, 1.15f);
        add_pine_bough(&tree, limb_at(&trunk, 0.42f + 0.56f * up), compass(2.4f * (float)i), length_m);
    }
    add_pad(&tree, trunk.rings[LIMB_STEPS].centre, 1.3f);
    return sketch_finish(&tree.sketch);
}

// Sprays lie out to both sides of a drooping bough, and others hang under it. Snow stays on most that lie.
static void add_fir_bough(tree_growth *tree, vec3s root, vec3s way, float length_m, bool is_snowy)
{
    float droop = -0.1f - length_m * (is_snowy ? 0.19f : 0.12f);
    grown_limb bough = grow_limb(
        tree, (tree_limb){root, plus(way, xyz(0, droop, 0)), length_m, 0.012f * (1 + length_m), 0.3f, 0.08f, 0.05f});
    int sprays = 1 + (int)(2.2f * length_m);
    float card_m = 0.75f + 0.17f * length_m;
    for (int i = 0; i < sprays; i++) {
        vec3s at = limb_at(&bough, 0.85f - 0.7f * share_of(i, sprays)).centre;
        vec3s aside = times(xyz(way.z, 0, -way.x), i == 0 ? 0 : i % 2 ? 0.9f : -0.9f);
        vec3s along = times(strayed(tree, plus(plus(way, aside), xyz(0, -0.45f, 0)), 0.2f), card_m);
        bool is_laden = is_snowy && random_next(&tree->random) < 0.6;
        grow_card(tree, (leaf_card){at, along, strayed(tree, upward, 0.35f), is_laden ? 0.5f : 0,
                                    is_snowy && !is_laden ? 0.5f : 1});
        if (i % 2 == 0) {
            along = times(strayed(tree, plus(times(way, 0.7f), xyz(0, -1, 0)), 0.3f), 0.85f * card_m);
            grow_card(tree, (leaf_card){at, along, strayed(tree, way, 0.8f), 0, is_snowy ? 0.5f : 1});
        }
    }
}

static model_prefab grow_fir(const leaf_kit *kit, uint32_t seed, bool is_snowy)
{
    const int boughs = 120;
    tree_growth tree = {{.stage = kit->stage},
                        kit->bark,
                        is_snowy ? kit->snowy_fir : kit->fir,
                        xyz(0.6f, 0.48f, 0.42f),
                        .random = seed};
    float widest_m = 2.3f + 0.9f * noise_hash(0, 0, seed);
    grown_limb trunk = grow_limb(&tree, (tree_limb){xyz(0, -0.3f, 0), upward, 16, 0.25f, 0.05f, 0.03f, 0.3f});
    for (int i = 0; i < boughs; i++) {
        float up = share_of(i, boughs - 1);
        float length_m = 0.1f + widest_m * (1 - up) * random_between(&tree.random, 0.65f, 1.1f);
        vec3s root = limb_at(&trunk, 0.16f + 0.83f * up).centre;
        tree.crown = minus(root, xyz(0, 0.7f * length_m + 0.6f, 0));
        tree.crown_radius_m = 0.3f + 0.8f * length_m;
        add_fir_bough(&tree, root, compass(2.4f * (float)i), length_m, is_snowy);
    }
    for (int i = 0; i < 2; i++)
        grow_card(&tree,
                  (leaf_card){limb_at(&trunk, 0.98f).centre, upward, compass(1.6f * (float)i), 0, is_snowy ? 0.5f : 1});
    return sketch_finish(&tree.sketch);
}

model_prefab fir_model(const leaf_kit *kit, uint32_t seed)
{
    return grow_fir(kit, seed, false);
}

model_prefab snowy_fir_model(const leaf_kit *kit, uint32_t seed)
{
    return grow_fir(kit, seed, true);
}
