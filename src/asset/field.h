// Builds a mesh's distance field.
#pragma once

#include "asset/surface.h"

// Fills the mesh's `field` and `field_points`. The surface has triangles. False when memory runs out.
bool field_build(const surface *source, const mesh_material *material, asset_mesh *mesh);
