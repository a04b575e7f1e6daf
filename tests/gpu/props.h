// Things to put in the test's world.
#pragma once

#include "harness.h"
#include "vector.h"

ql_texture make_texture(ql_texture_desc desc);
ql_material make_material(ql_material_desc desc);
ql_mesh make_mesh(ql_mesh_desc desc);

ql_material lambert(float albedo);

// A square from -1 to 1 in x and z that faces +Y, with UV 0, 0 at its least corner. `warp` may move its vertices.
ql_mesh make_grid(uint32_t cells, vector (*warp)(vector));

// Of radius 1, with smooth normals.
ql_mesh make_sphere(uint32_t cells);

// A cut-out of 4 x 4 squares for a grid, and whether it is solid at a point of that grid.
ql_texture make_checker_mask(void);
bool checker_is_solid(vector point);

ql_object add_object(ql_mesh mesh, ql_material material, ql_transform transform);

// Squares that face +Y and +Z.
ql_object add_floor(ql_material material, vector centre, double half_m);
ql_object add_wall(ql_material material, vector centre, double half_m);

ql_object add_box(ql_material material, vector min, vector max);

ql_light add_sun(vector toward, float lux);

// Whether `is_inside` gives the same answer all round a point, out to `margin_m` in any direction.
bool is_clear_of_edges(bool (*is_inside)(vector), vector point, double margin_m);
