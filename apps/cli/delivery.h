// One frame's files on their way to the disk.
#ifndef CLI_DELIVERY_H
#define CLI_DELIVERY_H

#include "cli/video.h"
#include "cli/writer.h"

// It needs neither the plan nor the options that it was made from.
typedef struct delivery {
    struct delivery *next;
    size_t line, bytes;
    uint32_t first_file, file_count; // A video is none of them.
    char *paths[MOST_PICTURES + 1];
    aov_list layers[MOST_PICTURES + 1]; // None, for the labels.
    aov_list held;
    ql_picture pictures[AOV_KINDS];
    json_t *labels;
} delivery;

// Takes the pictures and the labels over. NULL, with those freed, when memory runs out.
delivery *delivery_make(parcel finished);

// What it replaces is left set aside. After a failure the disk is as it was.
bool delivery_write(const delivery *item, video *film, ql_error *error);

// Ends what delivery_write began, one way or the other.
void delivery_settle(const delivery *item, bool is_kept);

void delivery_free_contents(delivery *item);
void delivery_free(delivery *item);

#endif
