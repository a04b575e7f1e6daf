// The files that one frame or one line of a batch gives, and the pictures that those need.
#ifndef CLI_PRODUCTS_H
#define CLI_PRODUCTS_H

#include "cli/options.h"

#include <limits.h>

typedef struct product_plan {
    const command_options *options;
    picture_order pictures[MOST_PICTURES]; // Here colour is of the kind that the file holds.
    uint32_t picture_count;
    uint32_t file_count; // Labels come after the pictures.
    aov_list needed;
    bool has_video; // In the first file.
} product_plan;

// Refuses what is wrong usage, whatever is on the disk. The options must outlast the plan.
bool plan_make(product_plan *plan, const command_options *options, ql_error *error);

// plan_make has checked that it fits.
void plan_path(const product_plan *plan, uint32_t file, uint32_t frame, char path[PATH_MAX]);

// Checks that the files can be written.
bool plan_check_folders(const product_plan *plan, ql_error *error);

// Whether --resume passes over the frame.
bool plan_is_done(const product_plan *plan, uint32_t frame);

// Whether the view must first draw the frame before.
bool plan_needs_motion(const product_plan *plan, const ql_view *view);

bool view_setting_is(const ql_view *view, const char *key, const char *value);

#endif
