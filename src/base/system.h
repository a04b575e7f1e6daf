// The operating system: files, folders, the clock and the core count. Paths are UTF-8.
//
// system_posix.c and system_win32.c each give the plain calls, and files.c builds the rest on those.
#pragma once

#include "base/error.h"

#include <stdio.h>

enum {
    PATH_BYTES = 4096
};

typedef struct byte_buffer {
    uint8_t *data; // From memory_allocate.
    size_t size;
} byte_buffer;

// Reads a regular file of at most `limit` bytes, and puts a zero after them. The caller frees `contents->data`. Errors
// name the path.
bool file_read(const char *path, size_t limit, byte_buffer *contents, ql_error *error);

// The same for a user's asset, which comes through the host's hooks if there are any. `hooks` may be NULL.
bool file_fetch(const ql_files *hooks, const char *path, size_t limit, byte_buffer *contents, ql_error *error);

// Writes beside `path` and renames, so that the file appears whole or not at all. Errors name the path.
bool file_write(const char *path, const void *data, size_t size, ql_error *error);

// The same, in steps: a file that is written under another name, and replaces `path` when it is complete.
typedef struct file_draft {
    FILE *file;
    char path[PATH_BYTES];
    char temporary[PATH_BYTES + 64];
} file_draft;

// These leave the cause of a failure in errno. A draft that is not complete, or cannot be saved, is deleted.
bool draft_begin(file_draft *draft, const char *path, uint32_t permissions);
bool draft_end(file_draft *draft, bool is_complete);

// Begins one as file_write does: through a link, and with the old file's permissions. Errors name the path.
bool draft_begin_replacing(file_draft *draft, const char *path, ql_error *error);

// Whether this is what a draft adds to its file's name.
bool is_draft_ending(const char *ending);

// Opens a regular file to be read. The error does not name it.
FILE *file_open(const char *path, uint64_t *size, ql_error *error);

// These two leave the cause of a failure in errno. The first needs a new name, and the second replaces what is there.
FILE *file_create(const char *path, uint32_t permissions);
bool file_rename(const char *from, const char *to);
void file_delete(const char *path);

typedef enum path_kind {
    PATH_ABSENT,
    PATH_FILE,
    PATH_FOLDER,
    PATH_OTHER,
} path_kind;

typedef struct path_status {
    path_kind kind;
    uint32_t permissions;
    uint64_t size;
    uint64_t modified; // In the system's own ticks.
} path_status;

path_status path_describe(const char *path);

// Opens a regular file to be read, and sets its modification time to now if it may. NULL on failure.
FILE *file_open_and_touch(const char *path, uint64_t *size);

// Calls `visit` for each regular file in a folder, with the time since it was modified. Links are passed over.
typedef void (*file_visitor)(void *context, const char *name, uint64_t size, double age_s);
void folder_list(const char *path, file_visitor visit, void *context);

extern const char path_separators[];
bool path_is_absolute(const char *path);

// Of the part before the file's name, with its last separator.
size_t path_folder_length(const char *path);

// The absolute path with every link followed, and with forward slashes. False if there is no such file.
bool path_resolve(const char *path, char resolved[PATH_BYTES]);

// The path of what `file` calls `name`, with forward slashes in that part. False if it is too long. A host's archive
// knows no `.` or `..`, so with hooks they are folded in wherever they can be.
bool path_beside(const ql_files *hooks, const char *file, const char *name, char joined[PATH_BYTES]);

// Whether `file` may refer to `name`, which need not exist: it is no URL, and lies inside the folder above the file's
// own or inside the hooks' root, once links are followed. The error names it.
bool path_check_reach(const ql_files *hooks, const char *file, const char *name, ql_error *error);

// Puts the folder's absolute path in place of its given one, if it exists.
void path_anchor(char path[PATH_BYTES]);

// A copy that does not depend on the working folder. With hooks it is the host's own, and stays as it is.
void path_settle(const ql_files *hooks, const char *path, char settled[PATH_BYTES]);

// Whether the path ends in `ending`, such as ".png", in either case.
bool path_has_ending(const char *path, const char *ending);

// Makes a folder and its parents, with these permissions less the umask. True if it then exists.
bool folder_make(const char *path, unsigned permissions);

// Makes one folder, if it can.
void folder_create(const char *path, unsigned permissions);

// The user's cache folder for Qianli, which may not exist yet. False if the user has no home.
bool system_cache_folder(char path[PATH_BYTES]);

// strtod with a decimal point, whatever the host's locale.
double system_read_number(const char *text, char **end);

// Makes the calling thread give way to others, if it may.
void system_lower_thread_priority(void);

uint32_t system_process_number(void);
uint32_t system_core_count(void);

// Milliseconds on a clock that never goes back.
double system_clock_ms(void);

void system_sleep_ms(uint32_t milliseconds);

// Asks for huge pages, if the memory is large enough to gain. It is only a hint.
void system_expect_scattered_use(void *memory, size_t size);
