// Scales a model's lights and emission as the host asks, and finds emission that is too dim to see.
#pragma once

#include "asset/gltf/reader.h"

void gltf_scale_brightness(gltf_reader *reader);
