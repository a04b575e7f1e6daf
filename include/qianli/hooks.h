// Hooks for the host's own files and memory. The log's is in ql_renderer_desc.
#ifndef QIANLI_HOOKS_H
#define QIANLI_HOOKS_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

// Reads the host's archive in place of the disk: models and their files, textures, fonts, shaders, panoramas and LUTs.
// The cache and the system's fonts stay on the disk. Paths are the host's own, or are joined from them with forward
// slashes, and with `..` only at their start. Both functions may be called on several threads at once.
typedef struct ql_files {
    void *user;
    int64_t (*size)(void *user, const char *path); // Negative if there is no such file.
    bool (*read)(void *user, const char *path, void *bytes, size_t size);

    // A glTF or world file may refer to regular files inside the folder above its own, and also inside this one. It
    // needs no hooks, and is copied. "/" allows every file. Default: none.
    const char *root;
} ql_files;

// Both may be called on several threads at once.
typedef struct ql_allocator {
    void *user;
    void *(*resize)(void *user, void *memory, size_t size); // As realloc, aligned to 16. The size is never 0.
    void (*release)(void *user, void *memory);              // Never given NULL.
} ql_allocator;

// For the whole process, and before any other call. The Vulkan driver, and the libraries that Qianli uses other than
// FreeType, keep their own.
QL_API bool ql_set_allocator(const ql_allocator *allocator, ql_error *error);

#ifdef __cplusplus
}
#endif

#endif
