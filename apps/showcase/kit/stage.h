// The world that a demo fills. It keeps its first error and then does nothing, so scene code has no error paths.
#ifndef SHOWCASE_KIT_STAGE_H
#define SHOWCASE_KIT_STAGE_H

#include "showcase/demo.h"
#include "showcase/kit/vector.h"

typedef struct placement {
    vec3s position;
    float yaw;   // Radians, counter-clockwise from above.
    float scale; // Default 1.
} placement;

enum {
    SCENERY_LAYER = 1, // The default.
    MOVING_LAYER = 2,  // Of what a walker passes through.
    MOST_WATERS = 8,
};

typedef struct water_list {
    ql_object items[MOST_WATERS];
    int count;
} water_list;

struct demo_stage {
    ql_renderer *renderer;
    ql_world *world;
    ql_object terrain;
    ql_object parent; // Of the parts that are placed next.
    placement berth;  // Where it rests. Lights are placed by this, and stay there.
    water_list waters;
    uint32_t emitter_count;
    ql_model_info contents;
    ql_error error;
};

// A mesh with its material, ready to be placed any number of times.
typedef struct stage_part {
    ql_mesh mesh;
    ql_material material;
    uint32_t triangle_count;
    bool no_shadow;
} stage_part;

// Where a point of the placed thing lies in the world.
vec3s placement_point(placement where, vec3s local);

// The same for a thing that is itself placed within it.
placement placement_within(placement where, placement local);

ql_transform placement_transform(placement where);

// As realloc, but a failure is kept by the stage. On NULL, `memory` is still the caller's.
void *stage_resize(demo_stage *stage, void *memory, size_t bytes);

void stage_set(demo_stage *stage, const char *key, const char *value);
ql_texture stage_texture(demo_stage *stage, const ql_texture_desc *desc);
ql_material stage_material(demo_stage *stage, const ql_material_desc *desc);
ql_light stage_light(demo_stage *stage, const ql_light_desc *desc);
ql_object stage_water(demo_stage *stage, const ql_water_desc *desc);
void stage_decal(demo_stage *stage, const ql_decal_desc *desc);

// It gives each a seed of its own.
void stage_emitter(demo_stage *stage, const ql_emitter_desc *desc);

// These three work on the stage's terrain.
void stage_edit(demo_stage *stage, const ql_edit_desc *desc);
void stage_scatter(demo_stage *stage, ql_scatter_desc desc);
void stage_grass(demo_stage *stage, ql_grass_desc desc);

// An empty mesh gives an empty part, which can be placed to no effect.
stage_part stage_mesh(demo_stage *stage, const ql_mesh_desc *desc, ql_material material);
ql_object stage_place(demo_stage *stage, const stage_part *part, placement where);

#endif
