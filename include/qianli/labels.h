// What a picture shows, and how its camera saw it, for training data. docs/batches.md is the guide.
#ifndef QIANLI_LABELS_H
#define QIANLI_LABELS_H

#include <qianli/picture.h>

#ifdef __cplusplus
extern "C" {
#endif

// All that has one value in a QL_AOV_ID picture. Text is "" where there is none.
typedef struct ql_label {
    uint32_t id;
    ql_object object; // If several share the id, as they may share a node's or a material's, the first.
    const char *name; // Of the object, node or material.
    const char *file; // The object's model.
    uint32_t pixels;
    uint32_t left, top, right, bottom; // Pixel edges round those pixels.

    // Round all of it, seen or not, as it is posed: along the world's axes, and along the object's. Bits 0, 1 and 2 of
    // a corner's index choose the greater x, y and z. Land and water have neither.
    bool has_box;
    ql_bounds bounds;
    ql_point corners[8];
} ql_label;

// A place that is x to the right of the camera, y down and z ahead is shown `focal_px` * (x, y) / z from the middle of
// the picture. An orthographic camera does not divide by z.
typedef struct ql_labels {
    ql_point position;
    ql_vec3 right, down, forward;
    float focal_px;
    bool is_orthographic;

    ql_label *items; // By rising id.
    uint32_t count;
} ql_labels;

// Labels `ids`, which the view has just captured. The text is the world's, and lasts until that changes. The caller
// frees the labels; on failure they are empty.
QL_API bool ql_view_label(ql_view *view, const ql_picture *ids, ql_labels *labels, ql_error *error);

// Accepts empty ones.
QL_API void ql_labels_free(ql_labels *labels);

#ifdef __cplusplus
}
#endif

#endif
