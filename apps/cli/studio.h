// Draws a batch's lines. It keeps the device, the scene and the views from each to the next, and draws small views of
// one scene together.
#ifndef CLI_STUDIO_H
#define CLI_STUDIO_H

#include "cli/job.h"
#include "cli/stills.h"

// It starts zeroed but for its first two members, and must stay where it is.
typedef struct studio {
    const command_options *options; // The batch's.
    writer *files;
    size_t failures;

    render_session session;
    json_t *scene_keys; // Of the world that is loaded, or was last tried.
    bool is_loaded;
    bool follows_eye; // Its detail depends on all the cameras in it, so it is drawn for one at a time.
    ql_view *views[MOST_GROUPED_VIEWS];
    uint32_t view_count;

    job *group[MOST_GROUPED_VIEWS];
    uint32_t group_count;
} studio;

// Takes the job over. A job that fails is reported and counted; these fail only if no job can be drawn any more.
bool studio_add(studio *set, job *item, ql_error *error);
bool studio_flush(studio *set, ql_error *error);

void studio_refuse(studio *set, size_t line, const ql_error *fault);
void studio_close(studio *set);

#endif
