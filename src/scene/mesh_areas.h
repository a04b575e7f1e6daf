#pragma once

#include "scene/library.h"

// Makes the mesh's `areas`, unless it has them or is empty. False when memory runs out.
bool mesh_measure_areas(gpu *device, library_mesh *mesh);
