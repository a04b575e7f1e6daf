#include "cli/draft.h"

#include "cli/report.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_special_file(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static void follow_links(const char *path, char target[PATH_MAX])
{
    if (!is_special_file(path) || !realpath(path, target))
        snprintf(target, PATH_MAX, "%s", path);
}

// Machines that share a folder may have the same process ids, but do not make the same files.
static unsigned name_hash(const char *name)
{
    unsigned hash = 0;
    for (; *name; name++)
        hash = hash * 31 + (unsigned char)*name;
    return hash;
}

void draft_name(draft *file, const char *path)
{
    static atomic_uint drafts_named;
    file->path = path;
    follow_links(path, file->target);

    // What /dev/stdout leads to may be a file that others hold open.
    if (is_special_file(file->target) || (is_special_file(path) && strncmp(path, "/dev/", strlen("/dev/")) == 0)) {
        snprintf(file->written, sizeof file->written, "%s", path);
        return;
    }

    const char *slash = strrchr(file->target, '/');
    const char *ending = strrchr(path, '.');
    snprintf(file->written, sizeof file->written, "%.*s.%x-%d-%u.part%.8s", slash ? (int)(slash + 1 - file->target) : 0,
             file->target, name_hash(file->target), (int)getpid(), drafts_named++,
             ending && !strchr(ending, '/') ? ending : "");
}

static bool is_direct(const draft *file)
{
    return strcmp(file->written, file->path) == 0;
}

bool draft_publish(const draft *file, ql_error *error)
{
    if (is_direct(file))
        return true;

    // A file that was private stays so.
    struct stat earlier;
    if (stat(file->target, &earlier) == 0)
        chmod(file->written, earlier.st_mode & ACCESSPERMS);
    if (rename(file->written, file->target) != 0)
        return FAIL(error, QL_ERROR_FILE, "%s: cannot be written: %s.", file->path, strerror(errno));
    return true;
}

void draft_discard(const draft *file)
{
    if (!is_direct(file))
        remove(file->written);
}

void draft_rename_in(const draft *file, ql_error *error)
{
    ql_error cause = *error;
    size_t length = strlen(file->written);
    if (strncmp(cause.message, file->written, length) == 0)
        describe_failure(error, cause.status, "%s%s", file->path, cause.message + length);
}

typedef struct earlier_file {
    char target[PATH_MAX];
    char aside[PATH_MAX + 32];
} earlier_file;

static earlier_file earlier_file_of(const char *path)
{
    earlier_file file;
    follow_links(path, file.target);
    snprintf(file.aside, sizeof file.aside, "%s.%d.earlier", file.target, (int)getpid());
    return file;
}

// A second name leaves the first in its place. Some file systems have none.
void output_set_aside(const char *path)
{
    earlier_file file = earlier_file_of(path);
    if (!is_special_file(file.target) && link(file.target, file.aside) != 0 && errno != ENOENT)
        rename(file.target, file.aside);
}

// Renaming does nothing if both names are of one file.
void output_undo(const char *path)
{
    earlier_file file = earlier_file_of(path);
    if (rename(file.aside, file.target) == 0)
        remove(file.aside);
    else if (!is_special_file(file.target))
        remove(file.target);
}

void output_forget_earlier(const char *path)
{
    remove(earlier_file_of(path).aside);
}
