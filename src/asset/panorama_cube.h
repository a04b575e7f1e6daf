// Cube maps, which become panoramas as they are loaded.
//
// Faces are +X, -X, +Y, -Y, +Z and -Z, each as OpenGL and Direct3D lay it out. Their world is left-handed, so the +Z
// face is seen toward -Z, and nothing is mirrored.
#pragma once

#include "asset/exr_shim.h"
#include "base/jobs.h"

enum {
    PANORAMA_FACES = 6
};

// Both replace `image`, which the caller frees even on failure.

// If it is a cross of 4 x 3 or 3 x 4 faces, or a strip of six. Any other picture is left as it is.
bool panorama_from_layout(float_image *image, jobs *pool, ql_error *error);
bool panorama_from_faces(const float_image faces[PANORAMA_FACES], float_image *image, jobs *pool, ql_error *error);
