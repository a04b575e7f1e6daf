// Interference in a film on a surface. Belcour and Barla 2017, "A Practical Extension to Microfacet Theory for the
// Modeling of Varying Iridescence", with Schlick's Fresnel terms, as KHR_materials_iridescence has it.
#ifndef SHADING_THIN_FILM_GLSL
#define SHADING_THIN_FILM_GLSL

#include "shading/common.glsl"

// The mean cosine of the phase between two paths, over each channel's wavelengths. The paper fits the CIE's curves with
// Gaussians in wavenumber: two for X, and one each for Y and Z. Here they are per nanometre, and sum to one.
vec3 film_fringe(float path_nm)
{
    const vec4 areas = vec4(0.8462, 0.1538, 1, 1);
    const vec4 centres = vec4(1.6810e-3, 2.2399e-3, 1.7953e-3, 2.2084e-3);
    const vec4 spreads = vec4(4.3278e-9, 4.5282e-9, 9.3046e-9, 6.6121e-9);
    const mat3 rgb_from_xyz = mat3(3.2405, -0.9693, 0.0556, -1.5371, 1.8760, -0.2040, -0.4985, 0.0416, 1.0572);
    float phase = 2 * PI * path_nm;
    vec4 waves = areas * cos(centres * phase) * exp(-spreads * square(phase));
    return rgb_from_xyz * vec3(waves.x + waves.y, waves.zw) / (rgb_from_xyz * vec3(1));
}

// The head-on reflectance with which Schlick's formula gives, at this angle, what the filmed surface reflects.
vec3 film_reflectance(vec3 bare, float facing, float ior, float thickness_nm)
{
    ior = mix(1, ior, smoothstep(0, 30, thickness_nm)); // A film of no thickness is no film.
    float inside = sqrt(max(1 - (1 - square(facing)) / square(ior), 0));
    vec3 root = sqrt(min(bare, 0.9999));
    vec3 base_ior = (1 + root) / (1 - root);
    vec3 step_down = (base_ior - ior) / (base_ior + ior);

    float grazing = schlick_weight(facing);
    float top = mix(square((ior - 1) / (ior + 1)), 1, grazing * saturate(50 * (ior - 1)));
    vec3 bottom = mix(step_down * step_down, vec3(1), schlick_weight(inside));
    vec3 round_trip = min(top * bottom, 0.9999);
    vec3 returned = square(1 - top) * bottom / (1 - round_trip);

    // The first two orders of Airy's sum. A denser base turns the wave over.
    vec3 amplitude = -sign(step_down) * sqrt(round_trip);
    float path_nm = 2 * ior * thickness_nm * inside;
    vec3 fringes = amplitude * (film_fringe(path_nm) + amplitude * film_fringe(2 * path_nm));
    vec3 reflected = top + returned + 2 * (returned - (1 - top)) * fringes;
    return clamp((reflected - grazing) / max(1 - grazing, 1e-3), 0, 1);
}

#endif
