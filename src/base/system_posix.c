// system.h on Linux and other POSIX systems.
#include "base/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static bool read_open_file(int file, size_t limit, byte_buffer *contents, ql_error *error)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return fail(error, QL_ERROR_FILE, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(error, QL_ERROR_FILE, "%s", S_ISDIR(status.st_mode) ? "is a folder" : "is not a regular file");

    size_t size = (size_t)status.st_size;
    if (size > limit)
        return fail(error, QL_ERROR_LIMIT, "is %zu bytes long, and the limit is %zu", size, limit);

    uint8_t *data = malloc(size + 1);
    if (!data)
        return fail_memory(error);

    system_expect_scattered_use(data, size);
    for (size_t done = 0; done < size;) {
        ssize_t got = read(file, data + done, size - done);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            fail(error, QL_ERROR_FILE, "%s", got == 0 ? "shrank while it was read" : strerror(errno));
            free(data);
            return false;
        }
        done += got > 0 ? (size_t)got : 0;
    }
    *contents = (byte_buffer){data, size};
    return true;
}

bool file_read(const char *path, size_t limit, byte_buffer *contents, ql_error *error)
{
    *contents = (byte_buffer){0};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // Opening a pipe must not hang.
    if (file < 0)
        return fail(error, QL_ERROR_FILE, "%s: %s", path, strerror(errno));

    bool done = read_open_file(file, limit, contents, error);
    close(file);
    return done || fail_within(error, "%s", path);
}

FILE *file_open_and_touch(const char *path, uint64_t *size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    if (file < 0)
        return NULL;

    struct stat status;
    FILE *stream = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? fdopen(file, "rb") : NULL;
    if (!stream) {
        close(file);
        return NULL;
    }
    futimens(file, NULL);
    *size = (uint64_t)status.st_size;
    return stream;
}

bool draft_begin(file_draft *draft, const char *path, uint32_t permissions)
{
    draft->path = path;
    snprintf(draft->temporary, sizeof draft->temporary, "%s.%ld-%.0f.part", path, (long)getpid(),
             system_clock_ms() * 1e6);
    int file = open(draft->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
    draft->file = file < 0 ? NULL : fdopen(file, "wb");
    if (file >= 0 && !draft->file) {
        close(file);
        unlink(draft->temporary);
    }
    return draft->file != NULL;
}

bool draft_end(file_draft *draft, bool is_complete)
{
    if (fclose(draft->file) == 0 && is_complete && rename(draft->temporary, draft->path) == 0)
        return true;

    int cause = errno;
    unlink(draft->temporary);
    errno = cause;
    return false;
}

bool is_draft_ending(const char *ending)
{
    return ending[0] == '.' && strcmp(ending + 1 + strspn(ending + 1, "0123456789-"), ".part") == 0;
}

bool file_write(const char *path, const void *data, size_t size, ql_error *error)
{
    // A link is written through. Renaming onto a device or pipe would replace it, so those are refused.
    char resolved[PATH_BYTES];
    const char *target = path_resolve(path, resolved) ? resolved : path;
    struct stat status;
    bool exists = stat(target, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return fail(error, QL_ERROR_FILE, "%s: cannot write: it is not a regular file", path);

    file_draft draft;
    return (draft_begin(&draft, target, exists ? status.st_mode & 0777 : 0666) &&
            draft_end(&draft, size == 0 || fwrite(data, size, 1, draft.file) == 1)) ||
           fail(error, QL_ERROR_FILE, "%s: cannot write: %s", path, strerror(errno));
}

bool path_resolve(const char *path, char resolved[PATH_BYTES])
{
    return realpath(path, resolved) != NULL;
}

bool path_has_ending(const char *path, const char *ending)
{
    size_t length = strlen(path);
    return length >= strlen(ending) && strcasecmp(path + length - strlen(ending), ending) == 0;
}

bool folder_make(const char *path)
{
    char partial[PATH_BYTES];
    if (!path[0] || snprintf(partial, sizeof partial, "%s/", path) >= (int)sizeof partial)
        return false;

    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(partial, 0700); // Caches hold copies of the user's models.
        *slash = '/';
    }
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

void folder_list(const char *path, file_visitor visit, void *context)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;

    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat status;
        if (fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(status.st_mode))
            visit(context, entry->d_name, (uint64_t)status.st_size,
                  difftime(now.tv_sec, status.st_mtim.tv_sec) + (double)(now.tv_nsec - status.st_mtim.tv_nsec) * 1e-9);
    }
    closedir(folder);
}

bool system_cache_folder(char path[PATH_BYTES])
{
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (cache && cache[0] == '/')
        return snprintf(path, PATH_BYTES, "%s/qianli", cache) < PATH_BYTES;
    return home && home[0] && snprintf(path, PATH_BYTES, "%s/.cache/qianli", home) < PATH_BYTES;
}

double system_read_number(const char *text, char **end)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0); // Allocates nothing, so it cannot fail.
    double number = strtod_l(text, end, plain);
    freelocale(plain);
    return number;
}

uint32_t system_core_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed) : 1;
}

double system_clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

void system_sleep_ms(uint32_t milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

void system_expect_scattered_use(void *memory, size_t size)
{
    const size_t least_size = 4 << 20;
    size_t into_page = size < least_size ? 0 : (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    if (size >= least_size)
        madvise((char *)memory - into_page, size + into_page, MADV_HUGEPAGE);
}
