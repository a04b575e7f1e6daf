#include "showcase/flora/growth.h"

#include "showcase/kit/noise.h"

vec3s any_direction(uint32_t *random)
{
    float y = random_between(random, -1, 1);
    return plus(times(compass(random_between(random, 0, TAU)), sqrtf(1 - y * y)), xyz(0, y, 0));
}

vec3s strayed(tree_growth *tree, vec3s heading, float stray)
{
    return unit(plus(heading, times(any_direction(&tree->random), stray)));
}

grown_limb grow_limb(tree_growth *tree, tree_limb limb)
{
    grown_limb grown = {{{limb.start, limb.radius_m}}, unit(limb.heading)};
    for (int step = 1; step <= LIMB_STEPS; step++) {
        grown.heading = strayed(tree, plus(grown.heading, xyz(0, limb.lift, 0)), limb.wander);
        grown.rings[step].centre = plus(grown.rings[step - 1].centre, times(grown.heading, limb.length_m / LIMB_STEPS));
        grown.rings[step].radius = limb.radius_m * glm_lerp(1, limb.taper, share_of(step, LIMB_STEPS));
    }

    // A trunk flares at its foot.
    grown.rings[0].radius *= limb.start.y < 0 ? 1.35f : 1;
    sketch_use(&tree->sketch, tree->bark, tree->bark_tint);
    solid_tube(&tree->sketch, grown.rings, LIMB_STEPS + 1, limb.radius_m > 0.14f ? 9 : limb.radius_m > 0.045f ? 5 : 3);
    sketch_use(&tree->sketch, tree->leaves, grey(1));
    return grown;
}

solid_ring limb_at(const grown_limb *limb, float share)
{
    int step = (int)glm_min(share * LIMB_STEPS, LIMB_STEPS - 1);
    const solid_ring *ring = &limb->rings[step];
    float within = share * LIMB_STEPS - (float)step;
    return (solid_ring){blend(ring[0].centre, ring[1].centre, within),
                        glm_lerp(ring[0].radius, ring[1].radius, within)};
}

vec3s crown_shade(tree_growth *tree, vec3s at)
{
    vec3s outward = times(minus(at, tree->crown), 1 / tree->crown_radius_m);
    float openness = ramp(0, 1.2f, glms_vec3_norm(outward) + 0.4f * outward.y);
    return grey((0.5f + 0.5f * openness) * random_between(&tree->random, 0.75f, 1));
}

vec3s crown_normal(tree_growth *tree, vec3s at)
{
    return strayed(tree, plus(unit(minus(at, tree->crown)), xyz(0, 0.5f, 0)), 0.5f);
}

void grow_card(tree_growth *tree, leaf_card card)
{
    vec3s half = times(unit(glms_vec3_cross(card.along, card.facing)), glms_vec3_norm(card.along) / 2);
    vec3s middle = plus(card.root, times(card.along, 0.5f));
    vec3s shade = crown_shade(tree, middle);
    float right_u = card.right_u > 0 ? card.right_u : 1;
    for (int row = 0; row < 2; row++) {
        vec3s at = plus(card.root, times(card.along, (float)row));
        sketch_point(&tree->sketch, minus(at, half), card.left_u, (float)(1 - row), shade);
        sketch_point(&tree->sketch, plus(at, half), right_u, (float)(1 - row), shade);
    }
    sketch_stitch_foliage(&tree->sketch, 2, 2, crown_normal(tree, middle));
}
