// Compiles users' GLSL, with libshaderc. Any number of threads may share a compiler.
#pragma once

#include "base/watch.h"
#include "base/array.h"
#include "base/cache.h"
#include "gpu/shader.h"

typedef struct shaderc_compiler glsl_compiler;

// NULL when memory runs out.
glsl_compiler *compiler_create(void);
void compiler_destroy(glsl_compiler *compiler);

// A file as it was just before it was read.

// Set `hooks`, and zero the rest.
typedef struct glsl_source {
    const ql_files *hooks;
    char *text;       // Preprocessed: it has no comments, macros or includes, but still names its files and lines.
    file_watch files; // All that were tried, even if reading failed.
} glsl_source;

// Takes `text`, or the file `name` if that is NULL. Includes are looked for beside the file that asks for them.
bool glsl_source_read(glsl_compiler *compiler, const char *name, const char *text, glsl_source *source,
                      ql_error *error);
void glsl_source_free(glsl_source *source);

// Whether the word is in it; as a struct's member, after a dot, if `is_member`.
bool glsl_source_names(const glsl_source *source, const char *word, bool is_member);

// Compiles the template, then `additions`, then the source; or finds that in the cache. The caller frees the code.
bool glsl_compile(glsl_compiler *compiler, cache *store, const gpu_template *base, const char *additions,
                  const glsl_source *source, gpu_shader *compiled, ql_error *error);
