// A clump of culms that arch outward, and are feathered with leaves.
#include "showcase/flora/growth.h"
#include "showcase/flora/species.h"
#include "showcase/kit/noise.h"

static void add_culm(tree_growth *tree, vec3s way, float out)
{
    const int sprays = 56;
    float height_m = random_between(&tree->random, 7.5f, 12);
    vec3s foot = plus(times(way, 0.9f * out), xyz(0, -0.1f, 0));
    grown_limb stem = grow_limb(tree, (tree_limb){foot, plus(times(way, 0.17f * out), xyz(0, 1, 0)), 0.65f * height_m,
                                                  0.048f, 0.65f, 0.02f, 0});
    solid_ring top = stem.rings[LIMB_STEPS];
    grown_limb tip = grow_limb(tree, (tree_limb){top.centre, plus(stem.heading, times(way, 0.2f)), 0.4f * height_m,
                                                 top.radius, 0.15f, 0.04f, -0.36f});

    for (int i = 0; i < sprays; i++) {
        float up = 2 * share_of(i, sprays);
        vec3s root = (up < 1 ? limb_at(&stem, 0.45f + 0.55f * up) : limb_at(&tip, up - 1)).centre;
        vec3s along = strayed(tree, plus(compass(2.4f * (float)i), xyz(0, -0.3f, 0)), 0.4f);
        grow_card(tree,
                  (leaf_card){root, times(along, 1.25f - 0.2f * up), .facing = strayed(tree, xyz(0, 1, 0), 1.2f)});
    }
}

model_prefab bamboo_model(const leaf_kit *kit, uint32_t seed)
{
    const int culms = 15;
    tree_growth tree = {{.stage = kit->stage}, kit->culm, kit->bamboo, grey(1), seed, xyz(0, 5.5f, 0), 3};
    for (int i = 0; i < culms; i++)
        add_culm(&tree, compass(2.4f * (float)i), sqrtf(share_of(i + 1, culms)));
    return sketch_finish(&tree.sketch);
}
