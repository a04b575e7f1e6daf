// Skins, morph weights and animations. Both follow gltf_read_scene, in this order.
#pragma once

#include "asset/gltf/reader.h"

// Also places the reader's skinned parts.
void gltf_read_deformers(gltf_reader *reader);
void gltf_read_clips(gltf_reader *reader);
