// Files that are written under a hidden name, and take their own only once they are whole.
#ifndef CLI_DRAFT_H
#define CLI_DRAFT_H

#include <qianli/qianli.h>

#include <limits.h>

typedef struct draft {
    const char *path;
    char target[PATH_MAX];       // With links followed.
    char written[PATH_MAX + 64]; // Has the ending of `path`. A pipe or a terminal is written itself.
} draft;

// A link, pipe or terminal, such as /dev/stdout, is written through and never replaced.
bool is_special_file(const char *path);

// Creates nothing. `path` must outlast the draft.
void draft_name(draft *file, const char *path);

bool draft_publish(const draft *file, ql_error *error);
void draft_discard(const draft *file);

// Has a message that begins with the draft's name begin with the file's.
void draft_rename_in(const draft *file, ql_error *error);

// A file that is about to be replaced is kept beside itself, so that a failure loses nothing. Undoing brings it back,
// or removes the new one if there was none.
void output_set_aside(const char *path);
void output_undo(const char *path);
void output_forget_earlier(const char *path);

#endif
