// A renderer's user shaders. Each is compiled, on workers, into those of the renderer's templates that frames ask for.
//
// A shader has a current version, and perhaps a next. The next takes over when it has all the pipelines that the
// current one has, so a reload never leaves a gap; one that does not compile is dropped.
#pragma once

#include "base/pool.h"
#include "gpu/compiler.h"
#include "graph/graph.h"

// What a shader's text does, as bits.
enum {
    SHADER_IS_PASS = 1,
    SHADER_PAINTS = 2, // It has a surface function,
    SHADER_CUTS = 4,   // which names alpha.
    SHADER_MOVES = 8,
    SHADER_READS_TIME = 16,
};

typedef struct user_shader {
    char *name;
    char *text; // NULL if it is read from the file of its name.
    bool is_file, is_watched;
    bool is_reading; // The next version's text is.
    struct shader_version *current, *next;
    glsl_source tried; // Only its files: those of the newest version that has been read, good or bad.
    ql_error error;    // That version's.
} user_shader;

// Set the first seven, and `shaders.item_size`, and zero the rest.
typedef struct shader_shelf {
    gpu *device;
    jobs *workers;
    cache *store;
    const logger *log;
    const ql_files *hooks;
    const gpu_template *pass_template, *surface_template; // A new version is checked by compiling it into one of these.
    pool shaders;
    glsl_compiler *compiler; // NULL until the first shader.
    struct shader_version *dropped;
    double watched_ms;
} shader_shelf;

static inline user_shader *shader_at(const shader_shelf *shelf, uint32_t index)
{
    return pool_at(&shelf->shaders, index);
}

// As in ql_shader_desc. NO_INDEX on failure.
uint32_t shaders_add(shader_shelf *shelf, const char *name, const char *text, bool is_watched, ql_error *error);
void shaders_release(shader_shelf *shelf, uint32_t index);
void shaders_free(shader_shelf *shelf);

// As ql_shader_reload.
bool shaders_reload(shader_shelf *shelf, uint32_t index, const char *text, ql_error *error);

// Between frames: looks for changed files, and lets next versions take over. It calls `on_change` for each that does.
// If it `is_patient`, it waits for them.
void shaders_update(shader_shelf *shelf, bool is_patient, void (*on_change)(void *context, uint32_t index),
                    void *context);

uint32_t shader_traits(const shader_shelf *shelf, uint32_t index);

// The template with the shader's code in it. NULL, as graph_is_ready is false, until that variant's pipeline is made.
const gpu_shader *shader_use(graph *frame, const shader_shelf *shelf, uint32_t index, const gpu_template *base,
                             uint32_t variant);

// The same, but until then `*variant` is changed to another that frames have used, if that is ready.
const gpu_shader *shader_use_any(graph *frame, const shader_shelf *shelf, uint32_t index, const gpu_template *base,
                                 uint32_t *variant);
