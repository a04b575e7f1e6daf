#include "cache_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>

cache *test_cache(const char *name, uint32_t limit_mb)
{
    cache *store = test_allocate(1, sizeof *store);
    cache_open(store, test_path(name), limit_mb);
    return store;
}

static void add_file(void *context, const char *name, uint64_t size, double age_s)
{
    (void)age_s;
    folder_files *files = context;
    char *path = test_allocate(PATH_BYTES, 1);
    snprintf(path, PATH_BYTES, "%s/%s", files->folder, name);
    assert_true(files->count < COUNT_OF(files->paths));
    files->paths[files->count++] = path;
    files->bytes += size;
}

const folder_files *list_files(const cache *store)
{
    folder_files *files = test_allocate(1, sizeof *files);
    files->folder = store->folder;
    folder_list(store->folder, add_file, files);
    return files;
}

void set_age(const char *path, double age_s)
{
    struct timespec then = {.tv_sec = time(NULL) - (time_t)age_s};
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){then, then}, AT_SYMLINK_NOFOLLOW), 0);
}

bool file_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}
