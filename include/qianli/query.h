// Occlusion queries: how much of an object or a box a view can see. No call waits for the device.
#ifndef QIANLI_QUERY_H
#define QIANLI_QUERY_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ql_query_desc {
    ql_object object; // Either an object, which the query follows,
    ql_bounds box;    // or a box, which may be a point.
} ql_query_desc;

typedef struct ql_visibility {
    bool is_known;   // False until a frame with the query in it has finished.
    uint32_t pixels; // That show the object; or in which the box is not hidden. A box covers at least one.

    // From 0 to 1: of the box's pixels, those with nothing in front of the box. 0 if it is out of the picture. For an
    // object this is an estimate, from a box that fits it and turns with it.
    float share;
} ql_visibility;

// Every frame of the view answers the query from now on. Returns the zero id on failure, which ql_renderer_check
// explains. A view has at most 65,536.
QL_API ql_query ql_query_create(ql_view *view, const ql_query_desc *desc);
QL_API void ql_query_destroy(ql_view *view, ql_query id);

// The last answer stands until a frame gives a new one.
QL_API void ql_query_update(ql_view *view, ql_query id, const ql_query_desc *desc);

// The answer of the newest frame that has finished, which is at most two behind the last one drawn. An object that has
// been destroyed is not visible.
QL_API ql_visibility ql_query_result(ql_view *view, ql_query id);

#ifdef __cplusplus
}
#endif

#endif
