// system.h on Linux and other POSIX systems.
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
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

static bool write_and_close(int file, const char *data, size_t size)
{
    while (size > 0) {
        ssize_t written = write(file, data, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            break;
        data += written;
        size -= (size_t)written;
    }
    return close(file) == 0 && size == 0;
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

    char temporary[PATH_BYTES + 64];
    snprintf(temporary, sizeof temporary, "%s.%ld-%.0f.part", target, (long)getpid(), system_clock_ms() * 1e6);
    int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? status.st_mode & 0777 : 0666);
    if (file >= 0 && write_and_close(file, data, size) && rename(temporary, target) == 0)
        return true;

    fail(error, QL_ERROR_FILE, "%s: cannot write: %s", path, strerror(errno));
    if (file >= 0)
        unlink(temporary);
    return false;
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
