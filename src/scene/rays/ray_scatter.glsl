// Choosing a path's next direction. Directions are drawn from a mixture of simple lobes, and weighed by the surface's
// true response over the mixture's density: Veach and Guibas's one-sample model (1995).
#include "shading/lobes.glsl"
#include "shading/random.glsl"

// These two take the eye from the lobe, whose normal may have been turned toward it.
vec3 glossy_direction(brdf lobe, float alpha, vec2 random)
{
    vec3 toward_eye = reflect(-lobe.mirrored, lobe.normal);
    return reflect(-toward_eye, visible_facet(lobe.normal, toward_eye, alpha, random));
}

float glossy_density(brdf lobe, float alpha, vec3 direction)
{
    vec3 halfway = normalize_or(reflect(-lobe.mirrored, lobe.normal) + direction, lobe.normal);
    return ggx_distribution(lobe.normal, halfway, alpha) / (2 * (lobe.facing + ggx_masked(lobe.facing, alpha)));
}

// `height` is one less the cosine at its rim.
vec3 cone_direction(vec3 axis, float height, vec2 random)
{
    float cosine = 1 - height * random.x;
    return frame_around(axis) *
           vec3(sqrt(1 - square(cosine)) * vec2(cos(2 * PI * random.y), sin(2 * PI * random.y)), cosine);
}

float cone_density(vec3 axis, float height, vec3 direction)
{
    return 1 - dot(axis, direction) <= height ? 1 / (2 * PI * height) : 0;
}

// Where a light that glass hides is looked for: as far round it as glass often bends a ray.
const float GUIDE_CONE = 0.04;

const uint MATT = 0, GLOSSY = 1, COATED = 2, BEHIND = 3, GUIDED = 4, LOBE_KINDS = 5;

struct mixture {
    float shares[LOBE_KINDS];
    float alpha, coat_alpha;
    vec3 guide;
};

// `guide` may be zero.
mixture mixture_of(lobe_stack stack, surface point, vec3 guide)
{
    bool is_rich = stack.served == LOBES_RICH;
    mixture lobes;
    lobes.guide = guide;
    lobes.alpha = is_rich && stack.rich.anisotropy > 0 ? max(sqrt(stack.alphas.x * stack.alphas.y), LEAST_ALPHA)
                                                       : ggx_alpha(point.roughness);
    lobes.coat_alpha = is_rich ? ggx_alpha(stack.rich.coat_roughness) : 1;

    // A brushed highlight and sheen are wider than any lobe here but the matt one.
    float spread =
        is_rich ? largest(stack.sheen_share) + 0.3 * stack.rich.anisotropy * largest(stack.base.specular) : 0;
    lobes.shares[MATT] = largest(stack.base.diffuse) + spread;
    lobes.shares[GLOSSY] = largest(stack.base.specular);
    lobes.shares[COATED] = is_rich && stack.rich.coat > 0 ? stack.rich.coat * stack.coat.specular.x : 0;
    lobes.shares[BEHIND] = stack.is_thin ? largest(stack.transmitted) : 0;
    lobes.shares[GUIDED] = guide == vec3(0) ? 0 : lobes.shares[MATT];
    return lobes;
}

float mixture_total(mixture lobes)
{
    return lobes.shares[MATT] + lobes.shares[GLOSSY] + lobes.shares[COATED] + lobes.shares[BEHIND] +
           lobes.shares[GUIDED];
}

// `choice` is from 0 to the mixture's total.
vec3 mixture_direction(mixture lobes, lobe_stack stack, float choice, vec2 random, out bool is_glossy)
{
    uint kind = MATT;
    [[unroll]] for (uint i = 0; i + 1 < LOBE_KINDS; i++)
    {
        choice -= lobes.shares[i];
        kind += uint(choice >= 0);
    }

    is_glossy = kind == GLOSSY || kind == COATED;
    if (is_glossy)
        return glossy_direction(kind == GLOSSY ? stack.base : stack.coat,
                                kind == GLOSSY ? lobes.alpha : lobes.coat_alpha, random);
    if (kind == GUIDED)
        return cone_direction(lobes.guide, GUIDE_CONE, random);
    return cosine_direction(kind == MATT ? stack.base.normal : -stack.base.normal, random);
}

// Times the mixture's total.
float mixture_density(mixture lobes, lobe_stack stack, vec3 direction)
{
    float cosine = dot(stack.base.normal, direction);
    float density = (cosine > 0 ? lobes.shares[MATT] : lobes.shares[BEHIND]) * abs(cosine) / PI +
                    lobes.shares[GLOSSY] * glossy_density(stack.base, lobes.alpha, direction) +
                    lobes.shares[GUIDED] * cone_density(lobes.guide, GUIDE_CONE, direction);
    if (lobes.shares[COATED] > 0)
        density += lobes.shares[COATED] * glossy_density(stack.coat, lobes.coat_alpha, direction);
    return density;
}
