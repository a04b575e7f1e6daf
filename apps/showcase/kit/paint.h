// Materials painted by a function of the texture coordinate.
#ifndef SHOWCASE_KIT_PAINT_H
#define SHOWCASE_KIT_PAINT_H

#include "showcase/kit/sketch.h"

// All zero is a black, flat, smooth and solid surface.
typedef struct paint_texel {
    vec3s color; // Linear.
    vec3s glow;  // 0 to 1; scales the material's emission.
    float height_m;
    float roughness;
    float occlusion; // The share of the sky that is hidden.
    bool is_hole;
    float clearness; // One less its alpha, for a material that is blended.
} paint_texel;

typedef struct paint_desc {
    paint_texel (*paint)(float u, float v);
    uint32_t width, height;
    float reach_m; // The length that u spans, which gives the heights their slope. 0 makes no normal map.
    bool clamp;
    float relief_m; // Above 0, heights from 0 to this also make a height map.
} paint_desc;

// `material` with its textures filled in. It gets an emission texture if it emits, and holes if it has a cutoff.
ql_material_desc paint_textures(demo_stage *stage, const paint_desc *desc, ql_material_desc material);

// Only its colours and their clearness.
ql_texture paint_picture(demo_stage *stage, const paint_desc *desc);

// paint_textures, made into a material.
surface_look paint_surface(demo_stage *stage, const paint_desc *desc, ql_material_desc material);

// The distance from a point to a line segment.
float distance_to_stroke(vec2s point, vec2s from, vec2s to);

#endif
