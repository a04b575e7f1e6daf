// What --labels writes. docs/batches.md describes it.
#ifndef CLI_LABELS_H
#define CLI_LABELS_H

#include "cli/products.h"
#include "cli/session.h"

#include <jansson.h>

// Of the frame that `view` has just captured. NULL on failure.
json_t *labels_json(const render_session *session, ql_view *view, const product_plan *plan, uint32_t frame,
                    const ql_picture *ids, ql_error *error);

#endif
