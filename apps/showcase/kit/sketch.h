// Modelling by code. A sketch gathers triangles by surface, and becomes a prefab that can be placed many times.
#ifndef SHOWCASE_KIT_SKETCH_H
#define SHOWCASE_KIT_SKETCH_H

#include "showcase/kit/stage.h"

enum {
    MOST_SKETCH_SURFACES = 12,
    MOST_SKETCH_HOOKS = 128,
};

typedef struct surface_look {
    ql_material material;
    float repeat_m; // How far its textures reach. 1 where UVs are given from 0 to 1.
} surface_look;

// The joints that a puppet's vertex follows, as glTF stores them. The weights sum to 255.
typedef struct joint_binding {
    uint8_t joints[4], weights[4];
} joint_binding;

typedef struct sketch_vertex {
    vec3s position, normal, color;
    vec2s uv;
    joint_binding binding;
} sketch_vertex;

typedef struct sketch_layer {
    surface_look look;
    sketch_vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_count, vertex_capacity;
    uint32_t index_count, index_capacity;
} sketch_layer;

// Places where something else is to be hung.
typedef struct hook_list {
    placement at[MOST_SKETCH_HOOKS];
    uint32_t count;
} hook_list;

// Starts zeroed but for `stage`.
typedef struct model_sketch {
    demo_stage *stage;
    placement frame; // What is drawn is placed by this.
    vec3s tint;
    joint_binding binding;
    sketch_layer *layer;
    sketch_layer layers[MOST_SKETCH_SURFACES];
    hook_list hooks;
} model_sketch;

typedef struct model_prefab {
    stage_part parts[MOST_SKETCH_SURFACES];
    hook_list hooks;
} model_prefab;

// Chooses the surface and vertex colour of what is drawn next.
void sketch_use(model_sketch *sketch, surface_look look, vec3s tint);

// Moves the frame within the present one, which it returns for the caller to put back.
placement sketch_enter(model_sketch *sketch, placement local);

// Adds a point for sketch_stitch. `u` and `v` are in metres, v downward; `shade` multiplies the tint.
void sketch_point(model_sketch *sketch, vec3s position, float u, float v, vec3s shade);

// Joins three of the present surface's points, counter-clockwise.
void sketch_triangle(model_sketch *sketch, const uint32_t corners[3]);

// What is drawn next follows the `first` joint, and the `second` by that share.
void sketch_bind(model_sketch *sketch, int first, int second, float share);

// Joins the last columns x rows points into a smooth sheet. Seen from its front, each row runs to the right and the
// rows go upward. A sheet whose last column meets its first is smooth across the seam.
void sketch_stitch(model_sketch *sketch, uint32_t columns, uint32_t rows);

// As sketch_stitch for foliage: both sides are drawn, and both are shaded as if they faced `normal`.
void sketch_stitch_foliage(model_sketch *sketch, uint32_t columns, uint32_t rows, vec3s normal);

void sketch_hook(model_sketch *sketch, vec3s position, float scale);

// Of unit length, which the stored one is not.
vec3s sketch_normal(const sketch_vertex *vertex);

// Makes the meshes, and frees what the sketch holds.
model_prefab sketch_finish(model_sketch *sketch);

void sketch_free(model_sketch *sketch);

void prefab_place(demo_stage *stage, const model_prefab *prefab, placement where);

#endif
