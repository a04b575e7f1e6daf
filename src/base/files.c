// Whole files and drafts, on the operating system's plain calls.
#include "base/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool make_room(uint64_t size, size_t limit, byte_buffer *contents, ql_error *error)
{
    if (size > limit)
        return fail(error, QL_ERROR_LIMIT, "is %llu bytes long, and the limit is %zu", (unsigned long long)size, limit);

    *contents = (byte_buffer){memory_allocate(size + 1), size};
    if (!contents->data)
        return fail_memory(error);

    system_expect_scattered_use(contents->data, size);
    contents->data[size] = 0;
    return true;
}

static bool read_from_disk(const char *path, size_t limit, byte_buffer *contents, ql_error *error)
{
    uint64_t size;
    FILE *file = file_open(path, &size, error);
    if (!file)
        return false;

    bool done = make_room(size, limit, contents, error) &&
                (fread(contents->data, 1, size, file) == size ||
                 fail(error, QL_ERROR_FILE, "%s", feof(file) ? "shrank while it was read" : strerror(errno)));
    fclose(file);
    return done;
}

static bool read_from_host(const ql_files *hooks, const char *path, size_t limit, byte_buffer *contents,
                           ql_error *error)
{
    int64_t size = hooks->size(hooks->user, path);
    if (size < 0)
        return fail(error, QL_ERROR_FILE, "the host has no such file");
    return make_room((uint64_t)size, limit, contents, error) &&
           (hooks->read(hooks->user, path, contents->data, contents->size) ||
            fail(error, QL_ERROR_FILE, "the host could not read it"));
}

bool file_fetch(const ql_files *hooks, const char *path, size_t limit, byte_buffer *contents, ql_error *error)
{
    *contents = (byte_buffer){0};
    if (hooks && hooks->read ? read_from_host(hooks, path, limit, contents, error)
                             : read_from_disk(path, limit, contents, error))
        return true;

    memory_free(contents->data);
    *contents = (byte_buffer){0};
    return fail_within(error, "%s", path);
}

bool file_read(const char *path, size_t limit, byte_buffer *contents, ql_error *error)
{
    return file_fetch(NULL, path, limit, contents, error);
}

bool draft_begin(file_draft *draft, const char *path, uint32_t permissions)
{
    snprintf(draft->path, sizeof draft->path, "%s", path);
    snprintf(draft->temporary, sizeof draft->temporary, "%s.%u-%.0f.part", path, system_process_number(),
             system_clock_ms() * 1e6);
    draft->file = file_create(draft->temporary, permissions);
    return draft->file != NULL;
}

bool draft_end(file_draft *draft, bool is_complete)
{
    is_complete = is_complete && !ferror(draft->file);
    if (fclose(draft->file) == 0 && is_complete && file_rename(draft->temporary, draft->path))
        return true;

    int cause = errno;
    file_delete(draft->temporary);
    errno = cause;
    return false;
}

bool is_draft_ending(const char *ending)
{
    return ending[0] == '.' && strcmp(ending + 1 + strspn(ending + 1, "0123456789-"), ".part") == 0;
}

bool draft_begin_replacing(file_draft *draft, const char *path, ql_error *error)
{
    // Renaming onto a device or pipe would replace it, so those are refused.
    char resolved[PATH_BYTES];
    const char *target = path_resolve(path, resolved) ? resolved : path;
    path_status status = path_describe(target);
    if (status.kind != PATH_ABSENT && status.kind != PATH_FILE)
        return fail(error, QL_ERROR_FILE, "%s: cannot write: it is not a regular file", path);

    return draft_begin(draft, target, status.kind == PATH_FILE ? status.permissions : 0666) ||
           fail(error, QL_ERROR_FILE, "%s: cannot write: %s", path, strerror(errno));
}

bool file_write(const char *path, const void *data, size_t size, ql_error *error)
{
    file_draft draft = {0};
    return draft_begin_replacing(&draft, path, error) &&
           (draft_end(&draft, size == 0 || fwrite(data, size, 1, draft.file) == 1) ||
            fail(error, QL_ERROR_FILE, "%s: cannot write: %s", path, strerror(errno)));
}

static void fold_dots(char *path)
{
    for (char *part = path, *slash; (slash = strchr(part, '/'));) {
        bool goes_back = slash > part && strncmp(slash, "/../", 4) == 0 && strncmp(part, "../", 3) != 0;
        bool stays = strncmp(part, "./", 2) == 0 || (slash == part && part > path);
        const char *rest = stays ? slash + 1 : goes_back ? slash + 4 : NULL;
        if (rest)
            memmove(part, rest, strlen(rest) + 1);
        part = rest ? path : slash + 1;
    }
}

// Exporters on Windows write backslashes.
bool path_beside(const ql_files *hooks, const char *file, const char *name, char joined[PATH_BYTES])
{
    int start = path_is_absolute(name) ? 0 : (int)path_folder_length(file);
    if (snprintf(joined, PATH_BYTES, "%.*s%s", start, file, name) >= PATH_BYTES)
        return false;

    for (char *backslash = strchr(joined + start, '\\'); backslash; backslash = strchr(backslash, '\\'))
        *backslash = '/';
    if (hooks && hooks->read)
        fold_dots(joined);
    return true;
}

// Of the path itself, or else of the deepest folder on it that exists.
static bool resolve_nearest(const char *path, char resolved[PATH_BYTES])
{
    char rest[PATH_BYTES];
    snprintf(rest, sizeof rest, "%s", path);
    while (rest[0] && !path_resolve(rest, resolved)) {
        rest[strlen(rest) - 1] = '\0';
        rest[path_folder_length(rest)] = '\0';
    }
    return rest[0] || path_resolve(".", resolved);
}

// The first `length` bytes of `folder` name it, with or without a last slash.
static bool lies_in(const char *path, const char *folder, size_t length)
{
    length -= length > 0 && folder[length - 1] == '/';
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

static bool disk_reaches(const char *root, const char *file, const char *joined)
{
    char found[PATH_BYTES];
    char named[PATH_BYTES];
    char folder[PATH_BYTES];
    if (!resolve_nearest(joined, found))
        return false;
    if (root && path_resolve(root, folder) && lies_in(found, folder, strlen(folder)))
        return true;
    return path_beside(NULL, file, ".", named) && path_resolve(named, folder) &&
           lies_in(found, folder, path_folder_length(folder));
}

static bool host_reaches(const ql_files *hooks, const char *root, const char *name, const char *joined)
{
    char folded[PATH_BYTES];
    if (root && (strcmp(root, "/") == 0 || lies_in(joined, root, strlen(root))))
        return true;
    return path_beside(hooks, "", name, folded) && !path_is_absolute(folded) &&
           strncmp(folded, "../../", strlen("../../")) != 0;
}

bool path_check_reach(const ql_files *hooks, const char *file, const char *name, ql_error *error)
{
    char joined[PATH_BYTES];
    const char *root = hooks && hooks->root && hooks->root[0] ? hooks->root : NULL;
    if (strstr(name, "://") || strncmp(name, "//", 2) == 0 || strncmp(name, "\\\\", 2) == 0)
        return fail(error, QL_ERROR_FILE, "%.300s is a URL, and is never fetched; put the file beside the scene", name);
    if (!path_beside(hooks, file, name, joined))
        return fail(error, QL_ERROR_FILE, "%.300s: the path is too long", name);

    return (hooks && hooks->read ? host_reaches(hooks, root, name, joined) : disk_reaches(root, file, joined)) ||
           fail(error, QL_ERROR_FILE,
                "%.300s lies outside the folder above the scene's own%s%.200s, and is not read; allow a folder that "
                "holds it with --root, or with `files.root` in C",
                name, root ? " and outside " : "", root ? root : "");
}

void path_anchor(char path[PATH_BYTES])
{
    char named[PATH_BYTES];
    char folder[PATH_BYTES];
    if (path_beside(NULL, path, ".", named) && path_resolve(named, folder) &&
        snprintf(named, sizeof named, "%s/%s", folder, path + path_folder_length(path)) < PATH_BYTES)
        memcpy(path, named, sizeof named);
}

void path_settle(const ql_files *hooks, const char *path, char settled[PATH_BYTES])
{
    snprintf(settled, PATH_BYTES, "%s", path);
    if (!hooks || !hooks->read)
        path_anchor(settled);
}

bool path_has_ending(const char *path, const char *ending)
{
    size_t length = strlen(path);
    return length >= strlen(ending) && strcasecmp(path + length - strlen(ending), ending) == 0;
}

size_t path_folder_length(const char *path)
{
    size_t length = strlen(path);
    while (length > 0 && !strchr(path_separators, path[length - 1]))
        length--;
    return length;
}

bool folder_make(const char *path, unsigned permissions)
{
    char partial[PATH_BYTES];
    if (!path[0] || snprintf(partial, sizeof partial, "%s/", path) >= (int)sizeof partial)
        return false;

    for (char *slash = strpbrk(partial + 1, path_separators); slash; slash = strpbrk(slash + 1, path_separators)) {
        *slash = '\0';
        folder_create(partial, permissions);
        *slash = '/';
    }
    return path_describe(path).kind == PATH_FOLDER;
}
