// How hair and fur answer light. The three paths are those of Marschner et al. 2003, "Light Scattering from Human Hair
// Fibers", with the fits of Karis 2016, "Physically Based Hair Shading in Unreal".
#ifndef SHADING_FIBRE_GLSL
#define SHADING_FIBRE_GLSL

#include "shading/brdf.glsl"

const float FIBRE_REFLECTANCE = 0.0465; // Keratin's, whose index of refraction is 1.55.

// How a path's light is spread along the fibre.
float fibre_spread(float off_cone, float width)
{
    return exp(-0.5 * square(off_cone / width)) / (sqrt(2 * PI) * width);
}

float fibre_fresnel(float cosine)
{
    return mix(FIBRE_REFLECTANCE, 1, schlick_weight(cosine));
}

// As brdf_respond. `base` has the normal and the colour of the whole lock or coat.
vec3 fibre_respond(fibre_point fibre, brdf base, vec3 toward_eye, vec3 toward_light, float sine)
{
    const float least_width = 0.03;
    float width = max(length(vec2(square(fibre.roughness), sine / 2)), least_width);
    vec2 sines = clamp(vec2(dot(fibre.along, toward_light), dot(fibre.along, toward_eye)), -0.999, 0.999);
    vec2 cosines = sqrt(1 - sines * sines);
    float facing = dot(toward_light, toward_eye);
    float round_cosine = clamp((facing - sines.x * sines.y) / (cosines.x * cosines.y), -1, 1);
    float half_round_cosine = sqrt(0.5 + 0.5 * round_cosine);
    float slant = sqrt(0.5 + 0.5 * (cosines.x * cosines.y + sines.x * sines.y));
    float off_cone = sines.x + sines.y;

    // Off the surface; through the fibre; and through it and back.
    float glint = fibre_spread(off_cone + 2 * fibre.tilt, width) * 0.25 * half_round_cosine *
                  fibre_fresnel(sqrt(saturate(0.5 + 0.5 * facing)));
    float entering = square(1 - fibre_fresnel(slant));
    vec3 color = max(base.diffuse, 1e-5);
    vec3 through = fibre_spread(off_cone - fibre.tilt, max(width, 0.15)) * entering * exp(-3.65 * round_cosine - 3.98) *
                   pow(color, vec3(0.5 / slant));
    vec3 returned = fibre_spread(off_cone - 4 * fibre.tilt, 2 * width) * entering * fibre_fresnel(slant / 2) *
                    exp(17 * round_cosine - 16.78) * pow(color, vec3(0.8 / slant));

    // Light that has met many fibres wraps round the lock, and keeps a Lambert surface's energy.
    const float wrap = 0.3;
    float lit = dot(base.normal, toward_light);
    float reached = saturate((lit + wrap) / (1 + wrap));
    vec3 scattered = base.diffuse / PI * reached / (1 + wrap);

    // The body hides what the shadow maps are too coarse for. Only at the outline does light come from behind.
    vec3 paths = (glint + returned) * saturate(2 * reached) + through * square(1 - base.facing) * saturate(1 + lit);
    return (scattered + paths) * exp(-fibre.buried / max(reached, 0.25));
}

#endif
