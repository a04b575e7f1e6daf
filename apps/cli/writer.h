// Encodes and writes pictures on other threads, while the next are drawn. A frame's files appear together or not at
// all.
#ifndef CLI_WRITER_H
#define CLI_WRITER_H

#include "cli/products.h"

#include <jansson.h>

typedef struct writer writer;

typedef struct writer_desc {
    const product_plan *video; // One that has a video, which all frames then go to.
    bool can_undo;             // What is replaced is kept until the writer ends.

    // Of a batch, whose failures are each reported with their line. Otherwise the first ends the writing.
    const char *jobs_path;
} writer_desc;

// Call it before any other thread starts: a signal that ends the program then waits for the files that are being
// written. NULL on failure.
writer *writer_start(const writer_desc *desc, ql_error *error);

typedef struct parcel {
    const product_plan *plan;
    uint32_t frame;
    size_t line;
    ql_picture *pictures; // Those that the plan needs.
    json_t *labels;
} parcel;

// Takes the pictures and the labels over, also on failure. Waits while many others are unwritten.
bool writer_post(writer *files, parcel finished, ql_error *error);

// Waits for all that was posted, and finishes the video. `failures`, which may be NULL, takes a batch's.
bool writer_drain(writer *files, size_t *failures, ql_error *error);

// Gives the finished video its name, if there is one. This cannot be undone.
bool writer_publish_video(writer *files, ql_error *error);

// Unless the files are kept, what can be undone is. Accepts NULL.
void writer_end(writer *files, bool are_kept);

#endif
