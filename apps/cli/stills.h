// What `render` and `batch` both do round a capture.
#ifndef CLI_STILLS_H
#define CLI_STILLS_H

#include "cli/session.h"
#include "cli/writer.h"

enum {
    MOST_GROUPED_VIEWS = 512
};

// Velocity is measured from a view's last frame, so its first picture needs one before it.
bool draw_frame_before(ql_view *const *views, uint32_t count, ql_error *error);

// Takes over the pictures that the view has just captured, also on failure.
bool label_and_post(render_session *session, ql_view *view, writer *files, parcel captured, ql_error *error);

#endif
