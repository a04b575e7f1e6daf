// Sculpting: tapered lumps that melt into one another as a distance field, with colours, fur and joints.
#ifndef SHOWCASE_KIT_CLAY_H
#define SHOWCASE_KIT_CLAY_H

#include "showcase/kit/sketch.h"

enum {
    MOST_LUMPS = 192,
    MOST_CLAY_JOINTS = 24,
};

// Each acts on the lumps before it.
typedef enum lump_kind {
    LUMP_ADDS,
    LUMP_CARVES,
    LUMP_DYES,  // It changes only the colour,
    LUMP_TRIMS, // or only the fur.
} lump_kind;

typedef struct clay_lump {
    vec3s from, to;
    vec2s radii; // At those two.
    float melt;  // The width of its fillet, or of a dye's edge.
    vec3s color;
    float fur; // From 0 to 1, which becomes the surface's u.
    lump_kind kind;
    vec3s squash; // It is thinner along this, by one more than its length.
    float bands;  // How many dark ones cross it.
    vec2s flow;   // Added to the surface's v at each end.
    int joint;    // One that adds takes the model's.
} clay_lump;

// The surface's v grows away from the `crown` and downward, as fur lies.
typedef struct clay_model {
    vec3s origin; // These three place the lumps that are added next.
    versors turn;
    float scale;
    int joint;
    vec3s crown;
    float mottle; // How ragged the dyes' edges are, in metres.
    int count;
    clay_lump lumps[MOST_LUMPS];
} clay_model;

typedef struct clay_skin {
    vec3s color;
    vec2s uv;
    joint_binding binding;
} clay_skin;

// `degrees` are pitch (down), yaw and roll.
void clay_enter(clay_model *clay, vec3s origin, vec3s degrees, float scale);
vec3s clay_point(const clay_model *clay, vec3s local);

void clay_add(clay_model *clay, clay_lump lump);

// With its mirror image across the frame's X.
void clay_add_pair(clay_model *clay, clay_lump lump);

// Where a line from `inside` leaves the clay. All are in the present frame.
vec3s clay_exit(const clay_model *clay, vec3s inside, vec3s toward);

// These two are in the model's space.
float clay_distance(const clay_model *clay, vec3s point);
clay_skin clay_skin_at(const clay_model *clay, vec3s point);

// clay_mesh.c: draws its surface, with vertices about `cell_m` apart.
void clay_draw(const clay_model *clay, model_sketch *sketch, float cell_m);

#endif
