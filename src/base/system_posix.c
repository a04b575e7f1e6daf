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
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

const char path_separators[] = "/";

// Closes the file if it fails.
static FILE *open_if_regular(int file, uint64_t *size, ql_error *error)
{
    struct stat status = {0};
    bool is_known = file >= 0 && fstat(file, &status) == 0;
    FILE *stream = is_known && S_ISREG(status.st_mode) ? fdopen(file, "rb") : NULL;
    *size = (uint64_t)status.st_size;
    if (stream)
        return stream;

    fail(error, QL_ERROR_FILE, "%s",
         !is_known || S_ISREG(status.st_mode) ? strerror(errno)
         : S_ISDIR(status.st_mode)            ? "is a folder"
                                              : "is not a regular file");
    if (file >= 0)
        close(file);
    return NULL;
}

// Opening a pipe must not hang.
FILE *file_open(const char *path, uint64_t *size, ql_error *error)
{
    return open_if_regular(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), size, error);
}

FILE *file_open_and_touch(const char *path, uint64_t *size)
{
    FILE *stream = open_if_regular(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW), size, NULL);
    if (stream)
        futimens(fileno(stream), NULL);
    return stream;
}

FILE *file_create(const char *path, uint32_t permissions)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
    FILE *stream = file < 0 ? NULL : fdopen(file, "wb");
    if (file >= 0 && !stream) {
        close(file);
        unlink(path);
    }
    return stream;
}

bool file_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

void file_delete(const char *path)
{
    unlink(path);
}

path_status path_describe(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (path_status){0};

    path_kind kind = S_ISREG(status.st_mode) ? PATH_FILE : S_ISDIR(status.st_mode) ? PATH_FOLDER : PATH_OTHER;
    return (path_status){kind, status.st_mode & 0777, (uint64_t)status.st_size,
                         (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec};
}

bool path_resolve(const char *path, char resolved[PATH_BYTES])
{
    return realpath(path, resolved) != NULL;
}

bool path_is_absolute(const char *path)
{
    return path[0] == '/';
}

void folder_create(const char *path, unsigned permissions)
{
    mkdir(path, permissions);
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

// On Linux each thread has a niceness of its own.
void system_lower_thread_priority(void)
{
    const int nicest = 19;
    setpriority(PRIO_PROCESS, (id_t)gettid(), nicest);
}

uint32_t system_process_number(void)
{
    return (uint32_t)getpid();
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
