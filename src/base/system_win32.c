// system.h on Windows, whose calls take UTF-16.
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

const char path_separators[] = "/\\";

static const DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
static const double ticks_per_s = 1e7;

typedef struct wide_path {
    wchar_t text[PATH_BYTES];
} wide_path;

// A path that is too long, or not UTF-8, becomes empty, which every call refuses.
static wide_path widen(const char *path)
{
    wide_path wide;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide.text, PATH_BYTES))
        wide.text[0] = 0;
    return wide;
}

static bool narrow(const wchar_t *wide, char path[PATH_BYTES])
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, PATH_BYTES, NULL, NULL) > 0;
}

static uint64_t joined(DWORD high, DWORD low)
{
    return (uint64_t)high << 32U | low;
}

static void keep_cause(void)
{
    DWORD cause = GetLastError();
    errno = cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND ? ENOENT
            : cause == ERROR_ACCESS_DENIED                                 ? EACCES
            : cause == ERROR_SHARING_VIOLATION                             ? EBUSY
            : cause == ERROR_DISK_FULL                                     ? ENOSPC
                                                                           : EIO;
}

static HANDLE open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags)
{
    wide_path wide = widen(path);
    HANDLE file = CreateFileW(wide.text, access, share_all, NULL, disposition, flags, NULL);
    if (file == INVALID_HANDLE_VALUE)
        keep_cause();
    return file;
}

// Closes the handle if it fails.
static FILE *stream_of(HANDLE file, bool writes)
{
    int number = file == INVALID_HANDLE_VALUE
                     ? -1
                     : _open_osfhandle((intptr_t)file, _O_BINARY | (writes ? _O_WRONLY : _O_RDONLY));
    FILE *stream = number < 0 ? NULL : _fdopen(number, writes ? "wb" : "rb");
    if (!stream && number >= 0)
        _close(number);
    else if (!stream && file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    return stream;
}

static path_status describe_handle(HANDLE file)
{
    BY_HANDLE_FILE_INFORMATION about;
    if (file == INVALID_HANDLE_VALUE)
        return (path_status){0};
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &about))
        return (path_status){.kind = PATH_OTHER};
    return (path_status){about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_FOLDER : PATH_FILE, 0666,
                         joined(about.nFileSizeHigh, about.nFileSizeLow),
                         joined(about.ftLastWriteTime.dwHighDateTime, about.ftLastWriteTime.dwLowDateTime)};
}

// The flag lets a folder be opened too.
FILE *file_open(const char *path, uint64_t *size, ql_error *error)
{
    HANDLE file = open_handle(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    path_status status = describe_handle(file);
    *size = status.size;
    if (status.kind == PATH_FOLDER || status.kind == PATH_OTHER) {
        CloseHandle(file);
        fail(error, QL_ERROR_FILE, "%s", status.kind == PATH_FOLDER ? "is a folder" : "is not a regular file");
        return NULL;
    }

    FILE *stream = stream_of(file, false);
    if (!stream)
        fail(error, QL_ERROR_FILE, "%s", strerror(errno));
    return stream;
}

FILE *file_open_and_touch(const char *path, uint64_t *size)
{
    HANDLE file = open_handle(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
    if (file != INVALID_HANDLE_VALUE) {
        FILETIME now;
        GetSystemTimeAsFileTime(&now);
        SetFileTime(file, NULL, NULL, &now);
        CloseHandle(file);
    }
    return file_open(path, size, NULL);
}

// A new file takes its folder's rights.
FILE *file_create(const char *path, uint32_t permissions)
{
    (void)permissions;
    return stream_of(open_handle(path, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL), true);
}

bool file_rename(const char *from, const char *to)
{
    wide_path paths[] = {widen(from), widen(to)};
    bool is_moved = MoveFileExW(paths[0].text, paths[1].text, MOVEFILE_REPLACE_EXISTING);
    if (!is_moved)
        keep_cause();
    return is_moved;
}

void file_delete(const char *path)
{
    wide_path wide = widen(path);
    DeleteFileW(wide.text);
}

path_status path_describe(const char *path)
{
    HANDLE file = open_handle(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    path_status status = describe_handle(file);
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    return status;
}

bool path_resolve(const char *path, char resolved[PATH_BYTES])
{
    HANDLE file = open_handle(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE)
        return false;

    wide_path final;
    DWORD length = GetFinalPathNameByHandleW(file, final.text, PATH_BYTES, FILE_NAME_NORMALIZED);
    CloseHandle(file);
    if (length == 0 || length >= PATH_BYTES)
        return false;

    // It comes as \\?\C:\... or \\?\UNC\server\..., and those forms take no forward slashes.
    bool is_remote = wcsncmp(final.text, L"\\\\?\\UNC\\", 8) == 0;
    if (is_remote)
        final.text[6] = L'\\';
    for (wchar_t *at = final.text; *at; at++)
        *at = *at == L'\\' ? L'/' : *at;
    return narrow(final.text + (is_remote ? 6 : 4), resolved);
}

bool path_is_absolute(const char *path)
{
    return path[0] && (strchr(path_separators, path[0]) || path[1] == ':');
}

void folder_create(const char *path, unsigned permissions)
{
    (void)permissions; // It takes those of its parent.
    wide_path wide = widen(path);
    CreateDirectoryW(wide.text, NULL);
}

void folder_list(const char *path, file_visitor visit, void *context)
{
    char name[PATH_BYTES];
    if (snprintf(name, sizeof name, "%s/*", path) >= PATH_BYTES)
        return;

    wide_path pattern = widen(name);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern.text, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return;

    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    do {
        int64_t age = (int64_t)(joined(now.dwHighDateTime, now.dwLowDateTime) -
                                joined(entry.ftLastWriteTime.dwHighDateTime, entry.ftLastWriteTime.dwLowDateTime));
        if (!(entry.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) &&
            narrow(entry.cFileName, name))
            visit(context, name, joined(entry.nFileSizeHigh, entry.nFileSizeLow), (double)age / ticks_per_s);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}

bool system_cache_folder(char path[PATH_BYTES])
{
    const wchar_t *local = _wgetenv(L"LOCALAPPDATA");
    char parent[PATH_BYTES];
    return local && local[0] && narrow(local, parent) &&
           snprintf(path, PATH_BYTES, "%s/qianli/cache", parent) < PATH_BYTES;
}

double system_read_number(const char *text, char **end)
{
    _locale_t plain = _create_locale(LC_NUMERIC, "C");
    double number = _strtod_l(text, end, plain);
    _free_locale(plain);
    return number;
}

void system_lower_thread_priority(void)
{
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST);
}

uint32_t system_process_number(void)
{
    return GetCurrentProcessId();
}

uint32_t system_core_count(void)
{
    return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

double system_clock_ms(void)
{
    LARGE_INTEGER ticks;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart * 1e3 / (double)rate.QuadPart;
}

void system_sleep_ms(uint32_t milliseconds)
{
    Sleep(milliseconds);
}

// Windows gives huge pages only to a privileged program, and only as it allocates.
void system_expect_scattered_use(void *memory, size_t size)
{
    (void)memory;
    (void)size;
}
