// The lobe of fibres that stand on a surface. Estevez and Kulla 2017, "Production Friendly Microfacet Sheen BRDF".
#ifndef SHADING_SHEEN_GLSL
#define SHADING_SHEEN_GLSL

#include "shading/common.glsl"

// A narrower rim than this would fall between the texels of the reflectance table.
float sheen_alpha(float roughness)
{
    return square(max(roughness, 0.15));
}

// The paper's fit to the logarithm of Smith's lambda.
float sheen_fit(float cosine, float alpha)
{
    float smoothness = square(1 - alpha);
    vec3 curve = mix(vec3(21.5473, 3.82987, 0.19823), vec3(25.3245, 3.32435, 0.16801), smoothness);
    vec2 line = mix(vec2(-1.97760, -4.32054), vec2(-1.27393, -4.85967), smoothness);
    return curve.x / (1 + curve.y * pow(max(cosine, 1e-6), curve.z)) + line.x * cosine + line.y;
}

float sheen_masking(float cosine, float alpha)
{
    float fit = sheen_fit(min(cosine, 1 - cosine), alpha);
    return exp(cosine < 0.5 ? fit : 2 * sheen_fit(0.5, alpha) - fit);
}

// Radiance for one lux. All but `alpha` are cosines to the normal. Near the terminator the light's masking is raised,
// as the paper has it, so that the lobe ends softly.
float sheen_respond(float facing, float lit, float halfway, float alpha)
{
    float distribution = (2 + 1 / alpha) * pow(max(1 - square(halfway), 1e-6), 0.5 / alpha) / (2 * PI);
    float shadowing = pow(sheen_masking(lit, alpha), 1 + 2 * square(square(square(1 - lit))));
    return distribution / (4 * facing * (1 + sheen_masking(facing, alpha) + shadowing));
}

#endif
