// An .mp4 file, which ffmpeg encodes from a pipe.
#ifndef CLI_VIDEO_H
#define CLI_VIDEO_H

#include "cli/draft.h"
#include "cli/options.h"

#include <stdio.h>
#include <sys/types.h>

// A zeroed one is closed.
typedef struct video {
    draft file;
    pid_t encoder;
    FILE *pipe;
} video;

// Of the options' output. SIGPIPE must be blocked.
bool video_open(video *film, const command_options *options, ql_error *error);

bool video_add(video *film, const ql_picture *picture, ql_error *error);

// Waits for the encoder, and leaves the file in its draft.
bool video_finish(video *film, ql_error *error);

// Stops the encoder, if it still runs, and removes the draft.
void video_abandon(video *film);

#endif
