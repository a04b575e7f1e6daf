// A line of a batch, as the options of a render.
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "cli/products.h"

#include <jansson.h>

// It must stay where it is.
typedef struct job {
    size_t line;
    command_options options;
    product_plan plan;
    json_t *scene_keys; // All but those of the camera and the outputs.
    char **texts;       // What the options point to.
    size_t text_count;
} job;

// `defaults` are the batch's own options, whose scene is its file. NULL on failure.
job *job_read(const char *text, size_t length, size_t line, const command_options *defaults, ql_error *error);

// Accepts NULL.
void job_free(job *item);

#endif
