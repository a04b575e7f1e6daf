// One text of a user's shader, with all that has been compiled from it.
#pragma once

#include "scene/shaders.h"

// A template with the version's code in it.
typedef struct shader_program {
    struct shader_program *next;
    const struct shader_version *version;
    const gpu_template *base;
    task compilation;
    bool is_known_done;
    gpu_shader compiled; // These two are the task's until it is done.
    ql_error error;
    index_list variants; // That frames have asked for.
} shader_program;

typedef struct shader_version {
    struct shader_version *next_dropped;
    const shader_shelf *shelf;
    char *name, *text;
    task reading; // Reads and checks it. The rest is that task's until it is done.
    glsl_source source;
    uint32_t traits;
    ql_error error;
    shader_program *programs;
} shader_version;

// Starts to read it. NULL when memory runs out.
shader_version *version_start(const shader_shelf *shelf, const char *name, const char *text);

// Starts to compile it, the first time. NULL when memory runs out.
shader_program *version_program(shader_version *version, const gpu_template *base);
bool program_is_compiled(shader_program *program, bool is_patient);

// Notes that the variant is used. False when memory runs out.
bool program_note_variant(shader_program *program, uint32_t variant);

// Starts on all the pipelines that `model` has. True once they are made, or once one fails and `version->error` is set.
bool version_catch_up(shader_version *version, const shader_version *model, bool is_patient);

// False, and it is not freed yet, if a worker is still busy with it and the caller is not patient.
bool version_free(shader_version *version, bool is_patient);
