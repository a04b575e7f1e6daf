#include "cli/video.h"

#include "cli/report.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Gives 0, or an errno.
static int start_encoder(video *film, const command_options *options, int input)
{
    char size[32];
    char rate[32];
    char output[sizeof film->file.written + 8];
    snprintf(size, sizeof size, "%" PRIu32 "x%" PRIu32, options->width, options->height);
    snprintf(rate, sizeof rate, "%.9g", options->frames_per_s);
    snprintf(output, sizeof output, "file:%s", film->file.written); // So that no name is an option or a protocol.

    // Players want 4:2:0, whose sides are even, and guess the colours unless they are told.
    // clang-format off
    const char *const arguments[] = {
        "ffmpeg", "-nostdin", "-loglevel", "error", "-y",
        "-f", "rawvideo", "-pixel_format", "rgb0", "-video_size", size, "-framerate", rate, "-i", "pipe:0",
        "-vf", "scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709:out_range=tv,format=yuv420p",
        "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1", "-color_range", "tv",
        "-crf", "16", "-preset", "fast", "-movflags", "+faststart", "-f", "mp4", output, NULL};
    // clang-format on

    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);

    int cause = posix_spawnp(&film->encoder, arguments[0], &actions, &attributes, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

bool video_open(video *film, const command_options *options, ql_error *error)
{
    const char *path = options->output_path;
    int ends[2];
    draft_name(&film->file, path);
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, QL_ERROR_FILE, "%s: cannot make a pipe: %s.", path, strerror(errno));

    int cause = start_encoder(film, options, ends[0]);
    close(ends[0]);
    film->encoder = cause == 0 ? film->encoder : 0;
    film->pipe = cause == 0 ? fdopen(ends[1], "w") : NULL;
    if (film->pipe)
        return true;

    close(ends[1]);
    return FAIL(error, QL_ERROR_FILE, "%s: cannot run ffmpeg: %s. Install it, or write frames with -o NAME-%%04d.png.",
                path, strerror(cause ? cause : ENOMEM));
}

bool video_add(video *film, const ql_picture *picture, ql_error *error)
{
    if (fwrite(picture->bytes, (size_t)picture->width * 4, picture->height, film->pipe) == picture->height)
        return true;
    return FAIL(error, QL_ERROR_FILE, "%s: ffmpeg stopped early, for the cause above.", film->file.path);
}

bool video_finish(video *film, ql_error *error)
{
    bool is_flushed = fclose(film->pipe) == 0;
    int status = 0;
    bool has_ended = waitpid(film->encoder, &status, 0) == film->encoder;
    film->pipe = NULL;
    film->encoder = 0;
    if (is_flushed && has_ended && WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return true;
    return FAIL(error, QL_ERROR_FILE, "%s: ffmpeg failed, for the cause above.", film->file.path);
}

void video_abandon(video *film)
{
    if (film->encoder > 0) {
        kill(film->encoder, SIGKILL);
        waitpid(film->encoder, NULL, 0);
        film->encoder = 0;
    }
    if (film->file.path)
        draft_discard(&film->file);
}
