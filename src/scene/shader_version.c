// A shader's version: read, checked and compiled on workers.
#include "scene/shader_version.h"

#include <string.h>

static bool is_done(const shader_shelf *shelf, task *work, bool is_patient)
{
    if (is_patient)
        jobs_wait(shelf->workers, work);
    return jobs_done(shelf->workers, work);
}

// A material's shader may leave out either of its functions.
static const char *missing_function(uint32_t traits)
{
    if (traits & SHADER_IS_PASS)
        return "";
    if (!(traits & SHADER_PAINTS))
        return "void ql_shade_surface(inout ql_surface point) {}";
    return traits & SHADER_MOVES ? "" : "vec3 ql_move_vertex(ql_vertex point) { return vec3(0); }";
}

static void compile_program(void *context, uint32_t index)
{
    (void)index;
    shader_program *program = context;
    const shader_version *version = program->version;
    ql_error *error = &program->error;
    if (glsl_compile(version->shelf->compiler, version->shelf->store, program->base, missing_function(version->traits),
                     &version->source, &program->compiled, error))
        return;

    // Only the linker's messages name no line.
    if (strstr(error->message, "No function definition"))
        fail_within(error, "%s: a function is not defined as it is called; check its parameters", version->name);
}

shader_program *version_program(shader_version *version, const gpu_template *base)
{
    for (shader_program *known = version->programs; known; known = known->next)
        if (known->base == base)
            return known;

    shader_program *program = memory_allocate(sizeof *program);
    if (!program)
        return NULL;

    *program = (shader_program){version->programs, version, base,
                                .compilation = {.function = compile_program, .context = program, .count = 1}};
    version->programs = program;
    jobs_start(version->shelf->workers, &program->compilation);
    return program;
}

bool program_is_compiled(shader_program *program, bool is_patient)
{
    if (!program->is_known_done)
        program->is_known_done = is_done(program->version->shelf, &program->compilation, is_patient);
    return program->is_known_done;
}

bool program_note_variant(shader_program *program, uint32_t variant)
{
    for (uint32_t i = 0; i < program->variants.count; i++)
        if (program->variants.items[i] == variant)
            return true;
    return ARRAY_PUSH(program->variants, variant);
}

static uint32_t traits_of(const glsl_source *source)
{
    bool paints = glsl_source_names(source, "ql_shade_surface", false);
    return (glsl_source_names(source, "ql_shade_pixel", false) ? SHADER_IS_PASS : 0) | (paints ? SHADER_PAINTS : 0) |
           (paints && glsl_source_names(source, "alpha", true) ? SHADER_CUTS : 0) |
           (glsl_source_names(source, "ql_move_vertex", false) ? SHADER_MOVES : 0) |
           (glsl_source_names(source, "time_s", true) ? SHADER_READS_TIME : 0);
}

static bool check_version(shader_version *version)
{
    const shader_shelf *shelf = version->shelf;
    if (!glsl_source_read(shelf->compiler, version->name, version->text, &version->source, &version->error))
        return false;

    version->traits = traits_of(&version->source);
    bool is_pass = version->traits & SHADER_IS_PASS;
    if (is_pass == ((version->traits & (SHADER_PAINTS | SHADER_MOVES)) != 0))
        return fail(&version->error, QL_ERROR_FORMAT,
                    "%s: a shader defines either ql_shade_pixel, or one or both of ql_shade_surface and ql_move_vertex",
                    version->name);

    shader_program *program = version_program(version, is_pass ? shelf->pass_template : shelf->surface_template);
    if (!program)
        return fail_memory(&version->error);
    return program_is_compiled(program, true) && error_forward(&program->error, &version->error);
}

static void read_version(void *version, uint32_t index)
{
    (void)index;
    check_version(version);
}

shader_version *version_start(const shader_shelf *shelf, const char *name, const char *text)
{
    shader_version *version = memory_allocate(sizeof *version);
    if (!version)
        return NULL;

    *version = (shader_version){.shelf = shelf,
                                .name = memory_copy_text(name),
                                .text = text ? memory_copy_text(text) : NULL,
                                .source.hooks = shelf->hooks};
    if (!version->name || (text && !version->text)) {
        version_free(version, true);
        return NULL;
    }

    version->reading = (task){.function = read_version, .context = version, .count = 1};
    jobs_start(shelf->workers, &version->reading);
    return version;
}

static bool make_pipelines(shader_version *version, const shader_program *model, bool is_patient)
{
    gpu *device = version->shelf->device;
    shader_program *program = version_program(version, model->base);
    if (!program)
        return fail_memory(&version->error);
    if (!program_is_compiled(program, is_patient) || !error_forward(&program->error, &version->error))
        return false;

    bool are_made = true;
    for (uint32_t i = 0; i < model->variants.count; i++) {
        uint32_t variant = model->variants.items[i];
        gpu_pipeline *pipeline =
            gpu_pipeline_request(device, &(gpu_pipeline_desc){&program->compiled, .variant = variant});
        if (!pipeline || !gpu_pipeline_is_ready(device, pipeline))
            are_made = false;
        else if (!gpu_pipeline_wait(device, pipeline) && !gpu_check(device, &version->error))
            return fail_within(&version->error, "%s", version->name);
    }
    return are_made;
}

// A patient frame waits for its pipelines by itself.
bool version_catch_up(shader_version *version, const shader_version *model, bool is_patient)
{
    bool are_made = true;
    for (const shader_program *program = model->programs; program; program = program->next)
        are_made &= make_pipelines(version, program, is_patient);
    return are_made || is_patient || version->error.status != QL_OK;
}

bool version_free(shader_version *version, bool is_patient)
{
    if (!is_done(version->shelf, &version->reading, is_patient))
        return false;

    while (version->programs) {
        shader_program *program = version->programs;
        if (!program_is_compiled(program, is_patient) ||
            !gpu_pipelines_forget(version->shelf->device, &program->compiled, is_patient))
            return false;

        version->programs = program->next;
        memory_free((void *)program->compiled.code);
        ARRAY_FREE(program->variants);
        memory_free(program);
    }
    glsl_source_free(&version->source);
    memory_free(version->name);
    memory_free(version->text);
    memory_free(version);
    return true;
}
