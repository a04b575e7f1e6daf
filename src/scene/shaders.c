// The shelf of users' shaders, and their reloading.
#include "scene/shader_version.h"

#include <qianli/shader.h>

#include <string.h>

static void free_dropped(shader_shelf *shelf, bool is_patient)
{
    for (shader_version **link = &shelf->dropped; *link;) {
        shader_version *later = (*link)->next_dropped;
        if (version_free(*link, is_patient))
            *link = later;
        else
            link = &(*link)->next_dropped;
    }
}

// It is freed when no worker is busy with it.
static void drop(shader_shelf *shelf, shader_version **version)
{
    if (*version) {
        (*version)->next_dropped = shelf->dropped;
        shelf->dropped = *version;
        *version = NULL;
    }
    free_dropped(shelf, false);
}

void shaders_release(shader_shelf *shelf, uint32_t index)
{
    if (!pool_release(&shelf->shaders, index))
        return;

    user_shader *shader = shader_at(shelf, index);
    drop(shelf, &shader->current);
    drop(shelf, &shader->next);
    glsl_source_free(&shader->tried);
    memory_free(shader->name);
    memory_free(shader->text);
}

void shaders_free(shader_shelf *shelf)
{
    for (uint32_t index = 0; index < shelf->shaders.slots.count; index++)
        while (pool_is_live(&shelf->shaders, index))
            shaders_release(shelf, index);
    free_dropped(shelf, true);
    pool_free(&shelf->shaders);
    compiler_destroy(shelf->compiler);
}

static void start_next(shader_shelf *shelf, user_shader *shader)
{
    drop(shelf, &shader->next);
    shader->next = version_start(shelf, shader->name, shader->text);
    shader->is_reading = shader->next != NULL;
    if (!shader->next)
        fail_memory(&shader->error);
}

// A first version's error goes to the caller alone.
static void judge_next(shader_shelf *shelf, user_shader *shader)
{
    shader->error = shader->next->error;
    if (shader->error.status == QL_OK)
        return;

    drop(shelf, &shader->next);
    if (shader->current)
        log_message(shelf->log, QL_LOG_ERROR, "%s", shader->error.message);
}

// Waits for the next version's text, if that is being read.
static void end_reading(shader_shelf *shelf, user_shader *shader)
{
    shader_version *next = shader->next;
    if (!next || !shader->is_reading)
        return;

    jobs_wait(shelf->workers, &next->reading);
    shader->is_reading = false;

    glsl_source_free(&shader->tried);
    shader->tried.files = next->source.files;
    next->source = (glsl_source){.text = next->source.text};

    if (next->error.status == QL_OK && shader->current && ((next->traits ^ shader->current->traits) & SHADER_IS_PASS))
        fail(&next->error, QL_ERROR_FORMAT, "%s: a reload cannot turn a material's shader into a pass's, or back",
             shader->name);
    judge_next(shelf, shader);
}

bool shaders_reload(shader_shelf *shelf, uint32_t index, const char *text, ql_error *error)
{
    user_shader *shader = shader_at(shelf, index);
    if (text || shader->is_file) {
        char *copy = text ? memory_copy_text(text) : NULL;
        if (text && !copy)
            return fail_memory(error);
        memory_free(shader->text);
        shader->text = copy;
    }

    start_next(shelf, shader);
    end_reading(shelf, shader);
    return error_forward(&shader->error, error);
}

uint32_t shaders_add(shader_shelf *shelf, const char *name, const char *text, bool is_watched, ql_error *error)
{
    if (shelf->shaders.slots.count - shelf->shaders.free_slots.count >= QL_MOST_SHADERS) {
        fail(error, QL_ERROR_LIMIT, "a renderer holds at most %d shaders", QL_MOST_SHADERS);
        return NO_INDEX;
    }
    if (!shelf->compiler)
        shelf->compiler = compiler_create();
    uint32_t index = shelf->compiler ? pool_add(&shelf->shaders) : NO_INDEX;
    if (index == NO_INDEX) {
        fail_memory(error);
        return NO_INDEX;
    }

    user_shader *shader = shader_at(shelf, index);
    shader->name = memory_copy_text(name);
    shader->is_file = !text;
    shader->is_watched = is_watched;
    if (shader->name ? shaders_reload(shelf, index, text, error) : fail_memory(error)) {
        shader->current = shader->next;
        shader->next = NULL;
        return index;
    }
    shaders_release(shelf, index);
    return NO_INDEX;
}

// True if the next version took over.
static bool update_shader(shader_shelf *shelf, user_shader *shader, bool looks_at_files, bool is_patient)
{
    if (shader->next && (is_patient || jobs_done(shelf->workers, &shader->next->reading)))
        end_reading(shelf, shader);
    if (looks_at_files && shader->is_watched && !shader->is_reading && watch_look(&shader->tried.files, is_patient))
        start_next(shelf, shader);
    if (is_patient)
        end_reading(shelf, shader);
    if (!shader->next || shader->is_reading || !version_catch_up(shader->next, shader->current, is_patient))
        return false;

    judge_next(shelf, shader);
    if (!shader->next)
        return false;

    drop(shelf, &shader->current);
    shader->current = shader->next;
    shader->next = NULL;
    log_message(shelf->log, QL_LOG_INFO, "Reloaded %s", shader->name);
    return true;
}

void shaders_update(shader_shelf *shelf, bool is_patient, void (*on_change)(void *context, uint32_t index),
                    void *context)
{
    if (!shelf->compiler)
        return;

    double now_ms = system_clock_ms();
    bool looks_at_files = is_patient || now_ms - shelf->watched_ms >= WATCH_EVERY_MS;
    shelf->watched_ms = looks_at_files ? now_ms : shelf->watched_ms;
    for (uint32_t index = 0; index < shelf->shaders.slots.count; index++)
        if (pool_is_live(&shelf->shaders, index) &&
            update_shader(shelf, shader_at(shelf, index), looks_at_files, is_patient))
            on_change(context, index);
    free_dropped(shelf, false);
}

uint32_t shader_traits(const shader_shelf *shelf, uint32_t index)
{
    return shader_at(shelf, index)->current->traits;
}

const gpu_shader *shader_use(graph *frame, const shader_shelf *shelf, uint32_t index, const gpu_template *base,
                             uint32_t variant)
{
    shader_program *program = version_program(shader_at(shelf, index)->current, base);
    if (!program || !program_note_variant(program, variant)) {
        graph_fail(frame, QL_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    if (!program_is_compiled(program, graph_is_patient(frame))) {
        graph_leave_out(frame);
        return NULL;
    }
    if (program->error.status != QL_OK) {
        graph_fail(frame, program->error.status, "%s", program->error.message);
        return NULL;
    }
    return graph_is_ready(frame, (gpu_pipeline_desc){&program->compiled, .variant = variant}) ? &program->compiled
                                                                                              : NULL;
}

const gpu_shader *shader_use_any(graph *frame, const shader_shelf *shelf, uint32_t index, const gpu_template *base,
                                 uint32_t *variant)
{
    const gpu_shader *ready = shader_use(frame, shelf, index, base, *variant);
    const shader_program *program = version_program(shader_at(shelf, index)->current, base);
    for (uint32_t i = 0; !ready && program && i < program->variants.count; i++) {
        *variant = program->variants.items[i];
        ready = shader_use(frame, shelf, index, base, *variant);
    }
    return ready;
}
