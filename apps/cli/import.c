#include "cli/import.h"

#include "cli/report.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BAR_COLUMNS = 20,
    NAME_BYTES = 36, // With the rest, a line fits 80 columns. One that wrapped could not be wiped.
};

static const double quiet_s = 0.5;

// The end of the name, from the start of a UTF-8 character.
static const char *shortened(const char *name)
{
    size_t length = strlen(name);
    name += length > NAME_BYTES ? length - NAME_BYTES : 0;
    while (((unsigned char)*name & 0xc0U) == 0x80)
        name++;
    return name;
}

// A demo is many short imports, so what counts is their sum.
static void show_progress(void *user, const ql_progress *progress)
{
    double *finished_s = user;
    bool is_long = *finished_s + progress->elapsed_s >= quiet_s;
    if (is_long)
        fputs("\r\033[K", stderr);

    if (progress->share >= 1) {
        *finished_s += progress->elapsed_s;
    } else if (is_long) {
        char bar[BAR_COLUMNS + 1] = "";
        memset(bar, '#', (size_t)(progress->share * BAR_COLUMNS));
        fprintf(stderr, "[%-*s] %2d%% Importing ", BAR_COLUMNS, bar, (int)(progress->share * 100));
        print_plain(stderr, shortened(progress->name));
    }
}

ql_renderer_desc import_desc(const command_options *options)
{
    static double finished_s;
    const char *terminal = getenv("TERM");
    bool can_redraw = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    return (ql_renderer_desc){.cache_directory = options->no_cache ? "" : options->cache_folder,
                              .files.root = options->root,
                              .cache_limit_mb = options->cache_limit_mb,
                              .texture_compression = options->compression,
                              .progress = can_redraw ? show_progress : NULL,
                              .progress_user = &finished_s};
}

const char *dim_emission_note(const ql_model_info *info, char note[DIM_NOTE_BYTES])
{
    snprintf(note, DIM_NOTE_BYTES, "its emission is too dim to see in daylight; --emission-scale %.5g would show it",
             (double)info->wanted_emission_scale);
    return info->wanted_emission_scale > 0 ? note : NULL;
}
