// What lighting needs to know of a surface.
#ifndef SHADING_SURFACE_GLSL
#define SHADING_SURFACE_GLSL

#include "shading/models_shared.h"
#include "shading/relief.glsl"

// What a surface is to the shadows that are traced through the picture.
const uint ROLE_CASTS = 0;
const uint ROLE_MAY_BE_SHADE = 1; // It casts, but its material glows elsewhere, as a lantern's does.
const uint ROLE_CASTS_NONE = 2;
const uint ROLE_GLOWS = 3; // It casts none, since it has no face normal to go by.

// Hair or fur.
struct fibre_point {
    float share; // Of the surface's response.
    vec3 along;  // From root to tip.
    float roughness, tilt;
    float buried; // The optical depth of the fibres above it.
};

// What the G-buffer has no room for.
struct rich_surface {
    float coat, coat_roughness;
    bool coat_is_mirror;
    vec3 coat_normal;
    vec3 sheen;
    float sheen_roughness;
    float anisotropy;
    vec3 grain; // The direction in which highlights stretch.
    relief_point relief;
    vec3 scatter_m; // Zero unless light travels under it.
    fibre_point fibre;
};

struct surface {
    vec3 albedo;      // The share of what the specular layer lets through that is scattered back,
    vec3 transmitted; // and the share that is scattered out of the far side.
    vec3 reflectance; // Head on.
    float grazing_reflectance;
    float roughness; // Perceptual: the square root of GGX's alpha.
    bool is_mirror;  // Its roughness is only that of the normals in its pixel.
    float occlusion;
    vec3 emission; // cd/m².
    vec3 normal;
    vec3 face_normal;
    uint model;
    uint role;
    bool receives_shadow;
    bool is_rich;
    rich_surface rich; // Filled only by the rich material program.
};

// A thin surface is shadowed on the side that the light is on.
vec3 shadowed_side(surface point, vec3 toward_light)
{
    bool is_behind = point.model == MODEL_THIN && dot(point.face_normal, toward_light) < 0;
    return is_behind ? -point.face_normal : point.face_normal;
}

#endif
