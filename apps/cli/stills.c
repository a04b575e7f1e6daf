#include "cli/stills.h"

#include "cli/labels.h"

static void free_pictures(ql_picture *pictures, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        ql_picture_free(&pictures[i]);
}

bool draw_frame_before(ql_view *const *views, uint32_t count, ql_error *error)
{
    ql_picture unused[MOST_GROUPED_VIEWS];
    bool done = ql_views_capture(views, count, QL_AOV_DEPTH, unused, error);
    free_pictures(unused, count);
    return done;
}

bool label_and_post(render_session *session, ql_view *view, writer *files, parcel captured, ql_error *error)
{
    const product_plan *plan = captured.plan;
    bool is_sound = session_check(session, error);
    if (is_sound && plan->options->labels_path) {
        const ql_picture *ids = &captured.pictures[aov_place(&plan->needed, QL_AOV_ID)];
        captured.labels = labels_json(session, view, plan, captured.frame, ids, error);
        is_sound = captured.labels != NULL;
    }
    if (is_sound)
        return writer_post(files, captured, error);

    free_pictures(captured.pictures, plan->needed.count);
    return false;
}
