// Particles. docs/particles.md describes them.
//
//     move_particles    once for the world: births, forces and collision
//     place_meshes      turns mesh particles into instances
//     emitter_ambient   for each batch of views from here on: the light from all round
//     make_sprites      lights and projects the others
//     bin_sprites       counts them by tile, share_tiles finds room, and it lists them
//     sort_sprites      by distance
//     lay_sprites       lays them over the picture
//     show_specks       after TAA, the small ones
#pragma once

#include "features/particles/emitters.h"
#include "scene/rays/rays.h"
#include "shading/gbuffer.h"
#include "shading/lighting.h"
#include "shading/view.h"
#include "shading/visibility.h"

// An emitter that has a turn in this frame.
typedef struct awake_emitter {
    uint32_t index;
    ql_point centre; // Of a sphere round its particles.
    float radius_m;
    uint32_t steps; // The most that any of them has to take.
} awake_emitter;

// A world's particles in one frame. Zeroed, there are none.
typedef struct particle_frame {
    const emitter_set *set;
    awake_emitter *awake;
    emitter_turn *turns; // One for each of those.
    uint32_t count;
    gpu_address turns_address;
    graph_buffer states; // Stands for every emitter's.
    bool has_meshes;
    bool meets_world; // So it needs rays.
} particle_frame;

typedef struct particle_eyes {
    const view_shape *shapes;
    uint32_t count;
} particle_eyes;

// Follows parents and the clock, and finds the emitters that need a turn. It goes before the scene's upload.
particle_frame particles_plan(graph *frame, emitter_set *set, scene *world, particle_eyes eyes, graph_buffer uploads);

// After the scene's upload, and before its tree is fitted.
void particles_move(graph *frame, const particle_frame *planned, scene *world, const scene_frame *drawn,
                    const ray_frame *rays);

// The emitters for which `threads` gives any work.
typedef uint32_t (*emitter_threads)(const particle_frame *planned, uint32_t turn, const void *context);
emitter_run particles_run(graph *frame, const particle_frame *planned, emitter_threads threads, const void *context);

bool eyes_see_emitter(particle_eyes eyes, const awake_emitter *awake, float visible_m);

// Whether the pipelines that move such an emitter's particles are.
bool particles_can_move(graph *frame, const gpu_emitter *row);

// How far from the eyes sprites look shadows up.
float sprites_shadowed_m(const particle_frame *planned, particle_eyes eyes);

// The most entries that the tiles' lists have needed. It must outlive the graph's frames.
typedef struct sprite_demand {
    uint64_t entries;
} sprite_demand;

typedef struct sprites_job {
    const particle_frame *particles;
    const scene_frame *scene;
    const ray_frame *rays; // NULL if light does not bounce.
    const lighting *light;
    const lighting *open_light; // Only its sky and suns, so that rays need not wait for the rest.
    view_array views;
    const view_shape *shapes;
    visibility seen;
    graph_buffer fronts; // As in shading/fronts.glsl, or none.
    graph_image veil;
    graph_buffer exposures;
    sprite_demand *demand;
    uint32_t sample_number;
    bool is_still, is_temporal;
} sprites_job;

// Whether the views may show any.
bool sprites_may_show(const particle_frame *planned, particle_eyes eyes);

// With TAA it also gives `surfaces` its specks, and makes it restless.
void sprites_draw(graph *frame, const sprites_job *job, gbuffer *surfaces, graph_image color);

// `scale` is the views' size over the picture's.
graph_image specks_show(graph *frame, graph_image specks, view_array views, float scale, graph_image color);
