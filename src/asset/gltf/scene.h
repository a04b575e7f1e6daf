// The node tree, and what its nodes hold.
#pragma once

#include "asset/gltf/reader.h"

// Walks the default scene, and fills the reader's parts, lights and cameras in the file's order, and the model's nodes.
void gltf_read_scene(gltf_reader *reader);

// Checks a node's mesh, and counts the memory of its parts. gltf_place_mesh is only for a node of which this was true.
bool gltf_count_parts(gltf_reader *reader, const json_t *node);

// Each of these places what the node holds. It need hold no light or camera.
void gltf_place_mesh(gltf_reader *reader, uint32_t node_index, const affine *model_from_node);
void gltf_place_light(gltf_reader *reader, uint32_t node_index, const affine *model_from_node);
void gltf_place_camera(gltf_reader *reader, uint32_t node_index, const affine *model_from_node);

// True if the node is marked as a cell or a portal. Its mesh then only gives its shape.
bool gltf_place_zone(gltf_reader *reader, uint32_t node_index, const affine *model_from_node);

// Hands those that were placed to the model.
void gltf_describe_zones(gltf_reader *reader);

// Unlike affine_from_transform, it takes a zero scale as zero.
affine gltf_compose(ql_point translation, float4 rotation, float3 scale);

// False, with an error, if the transform is not finite or is past the limit.
bool gltf_check_transform(gltf_reader *reader, const json_t *object, const affine *transform);
