// Accessors: checked once on the reader's thread, then read from any.
#pragma once

#include "asset/gltf/reader.h"

typedef enum gltf_component {
    COMPONENT_INT8 = 5120,
    COMPONENT_UINT8 = 5121,
    COMPONENT_INT16 = 5122,
    COMPONENT_UINT16 = 5123,
    COMPONENT_UINT32 = 5125,
    COMPONENT_FLOAT = 5126,
} gltf_component;

typedef struct gltf_accessor {
    const json_t *object; // NULL until it has been checked.
    uint32_t count;
    uint32_t width; // Components in an element, 1 to 4, or 16; 0 for a smaller matrix, which cannot be read.
    gltf_component component;
    bool normalized;
    const uint8_t *data; // NULL: zeros.
    uint32_t stride;

    uint32_t sparse_count;
    gltf_component sparse_component;
    const uint8_t *sparse_indices, *sparse_values;
} gltf_accessor;

// The accessor that a member names, which must be this wide. NULL if the member is absent, and after an error.
const gltf_accessor *gltf_find_accessor(gltf_reader *reader, gltf_place place, uint32_t least_width,
                                        uint32_t most_width);

// The same for one that has an element for each of the positions.
const gltf_accessor *gltf_find_attribute(gltf_reader *reader, gltf_place place, const gltf_accessor *positions,
                                         uint32_t least_width, uint32_t most_width);

// The same for one of unsigned whole numbers.
const gltf_accessor *gltf_find_index_accessor(gltf_reader *reader, gltf_place place);

// Writes `width` floats. The element is less than the count.
void gltf_read_floats(const gltf_accessor *accessor, uint32_t element, float *values);
uint32_t gltf_read_index(const gltf_accessor *accessor, uint32_t element);

// The first `count` indices.
void gltf_read_indices(const gltf_accessor *accessor, uint32_t count, uint32_t *indices);

// The file's own bytes, if they are already an aligned array of elements of `width` floats. Otherwise NULL.
const float *gltf_float_array(const gltf_accessor *accessor, size_t width);
