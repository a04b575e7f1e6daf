// Terrain for tests to stand on.
#pragma once

#include "display.h"

// Hills some 30 m high and 200 m wide, with bumps on them.
float hills_at(void *user, double x, double z);

ql_object add_terrain(ql_terrain_desc desc);
ql_edit add_edit(ql_object terrain, ql_edit_desc desc);
ql_object add_scatter(ql_scatter_desc desc);
ql_object add_grass(ql_grass_desc desc);

ql_material matt(float red, float green, float blue);

// Draws real-time frames until nothing is loading, and returns how many.
uint32_t draw_until_settled(void);

// Where a pixel's ray ends, by a depth picture.
vector point_at(const shot *depths, uint32_t pixel);

// Of the green light of two finished pictures.
double mean_difference(const shot *first, const shot *second);

// With no sun, a matt surface that sees all of this sky shows its albedo.
void light_evenly(void);
