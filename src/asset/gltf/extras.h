// Qianli's keys in the `extras` of a material, of a node, or of the mesh or light that it holds. People type these by
// hand, so case and surrounding spaces do not count.
#pragma once

#include "asset/gltf/reader.h"

typedef struct gltf_extras {
    gltf_reader *reader;
    const json_t *node;
    const json_t *held; // Its mesh or light, which has a say where the node has none. May be NULL.
    const char *name;
} gltf_extras;

gltf_extras gltf_open_extras(gltf_reader *reader, const json_t *node, const json_t *held);

// Warns of each key of `owner` that starts like one of ours, and is not.
void gltf_check_extras(const gltf_extras *extras, const json_t *owner);

// An error that names the node. Returns false.
bool gltf_refuse_extras(const gltf_extras *extras, const char *fault);

// `text` may be NULL.
bool gltf_is_word(const char *text, const char *word);

// NULL if there is none.
const json_t *gltf_find_extra(const gltf_extras *extras, const char *key);

// True if there is none.
bool gltf_extra_switch(const gltf_extras *extras, const char *key);

// From 0 to `most`, as a descriptor takes it: 0 if there is none, and QL_NONE for zero.
float gltf_extra_size(const gltf_extras *extras, const char *key, float most);
