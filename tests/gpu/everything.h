// One of each thing that the API can make, in a renderer of the test's own.
#pragma once

#include "harness.h"

typedef struct one_of_each {
    ql_renderer *renderer;
    const char *model_path;
    ql_shader shader; // These three are the caller's.

    ql_texture texture;
    ql_material material;
    ql_mesh mesh;
    ql_model model;
    ql_font font;
    ql_world *world;
    ql_view *view;
    ql_object terrain, object, child;
    ql_light light;
    ql_cell cell;
    ql_portal portal;
    ql_probe probe;
    ql_decal decal;
    ql_emitter emitter;
    ql_fog fog;
    ql_sky_layer sky_layer;
    ql_query query;
} one_of_each;

one_of_each start_one_of_each(ql_renderer *owner);
void make_one_of_each(one_of_each *things);

// The world goes first, or last; so that the other things are destroyed while they are in use, or while they are not.
void destroy_one_of_each(const one_of_each *things, bool world_first);
