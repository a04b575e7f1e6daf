// Particles, which the GPU moves and draws. docs/particles.md is the guide.
#ifndef QIANLI_PARTICLES_H
#define QIANLI_PARTICLES_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
typedef struct ql_emitter { uint64_t id; } ql_emitter;
typedef struct ql_key { float at, value; } ql_key;                   // `at` is a share of the life, from 0 to 1.
typedef struct ql_color_key { float at; ql_rgb value; } ql_color_key;
// clang-format on

enum {
    QL_CURVE_KEYS = 8
};

// Each scales its field of the emitter over a particle's life, in straight lines between its keys. Those rise in `at`,
// and unused ones are zero. With none, it is 1.
typedef struct ql_life_curves {
    ql_key size[QL_CURVE_KEYS];
    ql_key opacity[QL_CURVE_KEYS];
    ql_color_key color[QL_CURVE_KEYS];
    ql_color_key emission[QL_CURVE_KEYS];
} ql_life_curves;

// Where and how particles start, in the emitter's space. A variation is the share, from 0 to 1, by which chance may
// lessen a value.
typedef struct ql_launch {
    ql_vec3 volume_m;     // The sides of a box that they start in. Default: a point.
    bool round;           // It is the ellipsoid in that box; or, with no height, the disc.
    bool hollow;          // They start only on the outside of a round one.
    float burst_radius_m; // Above 0, each burst starts within this of one place in the volume.
    float speed_mps;      // Along +Y. Default 1.
    float speed_variation;
    float spread_degrees; // The half angle of a cone, up to 180. Default 15.
    bool outward;         // They go away from the volume's middle, in place of +Y.
    float inherit;        // The share of the emitter's own velocity that they keep.
} ql_launch;

// Accelerations are in m/s².
typedef struct ql_forces {
    ql_vec3 acceleration; // In the world. Gravity is 0, -9.81, 0.
    float drag_per_s;     // The difference from the air's velocity falls by a factor of e in 1 / this seconds.
    float wind;           // The share of the world's wind that the air has. It acts through the drag.
    float turbulence;     // Eddies,
    float turbulence_m;   // which are about this wide. Default 1.
    float attraction;     // Toward the emitter. Negative repels.
    float swirl;          // Round its +Y, counter-clockwise.
} ql_forces;

typedef struct ql_collision {
    bool world;     // With every object, terrain included, seen or not. It costs a ray a step.
    bool floor;     // With a level plane, which is nearly free,
    double floor_m; // at this height in the world.
    float bounce;   // The share of its speed into a surface that it gets back, from 0 to 1.
    float friction; // Coulomb's coefficient. Default 0.5.
    bool kills;
} ql_collision;

// The texture is a sheet of frames, row by row from the top left. Each is blended into the next.
typedef struct ql_flipbook {
    uint32_t columns, rows;
    uint32_t frames;           // Default: all. At most 256.
    float frames_per_s;        // It loops at this rate. Default: it plays once in a life. QL_NONE holds one frame.
    bool random_start;         // Each particle starts at a frame of its own, and loops.
    ql_texture motion_texture; // QL_TEXTURE_DATA, a sheet of the same frames. Red and green, from -1 to 1, are how far
    float motion_scale;        // the picture moves right and down by the next; times this, in frames. Default 0.1.
} ql_flipbook;

typedef enum ql_particle_kind {
    QL_PARTICLE_BILLBOARD, // Faces the camera.
    QL_PARTICLE_UPRIGHT,   // The same, as nearly as it can with its top along the emitter's +Y.
    QL_PARTICLE_FLAT,      // Faces the emitter's +Y.
    QL_PARTICLE_TRAIL,     // A ribbon along each particle's own path.
    QL_PARTICLE_RIBBON,    // One ribbon through all of them, in the order of their births.
} ql_particle_kind;

typedef struct ql_emitter_desc {
    ql_object parent; // It follows this, hides with it and is in its layers. It stops when this is destroyed.
    ql_transform transform;
    bool local;    // Living particles move with it too. They cannot then collide.
    uint32_t seed; // The same seed gives the same particles.

    float rate_per_s; // Default 10; but a burst with no rate is the only one.
    uint32_t burst;   // They are born this many at a time. Default 1.
    float start_s;    // From when it is made, on the world's clock. If negative, it has been running that long.
    float duration_s; // Of births. Default: no end. Once its last particle has died, an emitter is destroyed.
    float life_s;     // Default 2; at most 120.
    float life_variation;
    ql_launch launch;
    ql_forces forces;
    ql_collision collision;

    ql_particle_kind kind;
    float size_m; // Its width, or a mesh's longest side. Default 0.1.
    float size_variation;
    ql_rgba color;   // The share of light that it scatters, and its opacity. All zero is white, and alpha 0 is 1.
    ql_rgb emission; // cd/m².
    ql_life_curves curves;
    ql_texture texture; // Scales colour, emission and opacity. Default: a soft disc, or a soft line.
    ql_flipbook flipbook;
    float turn_degrees;       // Each starts turned by up to this, either way,
    float spin_degrees_per_s; // and spins at up to this.
    float stretch_s;          // A billboard or a mesh is drawn out along its way, by as far as it goes in this time.
    float trail_s;            // The length of a trail. Default 0.3.
    float additive;           // From 0 to 1: how little it hides of what is behind it.
    float soft_m;             // It fades over this distance before a solid surface. Default: half its size.
    float visible_m;          // It has faded out at this distance from a camera. Default: no limit.
    bool unlit;               // It scatters nothing, and shows only its emission.

    // With a mesh, each particle is that. Of the fields from `kind` on, only sizes, turns and distances then count.
    ql_mesh mesh;
    ql_material material; // Default: plain light grey.
    bool no_shadow;       // The meshes cast none.
} ql_emitter_desc;

// Returns the zero id on failure, which ql_renderer_check explains. The guide has the limits.
QL_API ql_emitter ql_emitter_create(ql_world *world, const ql_emitter_desc *desc);

// Living particles go on, unless their births, life or kind have changed: then it is as though it had always been so.
// Times still count from when it was made.
QL_API void ql_emitter_update(ql_world *world, ql_emitter emitter, const ql_emitter_desc *desc);

// Births between two frames are spread along the way that it has gone, unless that is faster than 500 m/s.
QL_API void ql_emitter_set_transform(ql_world *world, ql_emitter emitter, const ql_transform *transform);

// The share of births that take place, from 0 to 1. It starts at 1.
QL_API void ql_emitter_set_flow(ql_world *world, ql_emitter emitter, float share);

// Ends its births. It is destroyed once its last particle has died.
QL_API void ql_emitter_stop(ql_world *world, ql_emitter emitter);

// At once, with its particles. Accepts the zero id.
QL_API void ql_emitter_destroy(ql_world *world, ql_emitter emitter);

// Whether the id is still good. This is no fault either way.
QL_API bool ql_emitter_exists(ql_world *world, ql_emitter emitter);

#ifdef __cplusplus
}
#endif

#endif
