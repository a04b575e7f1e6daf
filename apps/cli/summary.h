// Describes a world that a file has filled, in the terms of a model.
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include <qianli/qianli.h>

// What the description points to. A zeroed one is empty.
typedef struct world_summary {
    uint64_t *paths; // The id of each camera. Not NULL once it is made.
    ql_model_camera *cameras;
    char **warnings;
    uint32_t warning_count;
} world_summary;

// Gives `contents` the cameras, and the bounds of what has loaded. It replaces an earlier summary.
bool summary_make(world_summary *summary, ql_world *world, ql_model_info *contents, ql_error *error);

// Waits for every model, and adds the counts, the warnings and the whole bounds. `node_count` counts objects.
void summary_count(world_summary *summary, ql_renderer *renderer, ql_world *world, ql_model_info *contents);

void summary_free(world_summary *summary);

#endif
