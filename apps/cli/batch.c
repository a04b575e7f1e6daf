// qianli batch
#include "cli/commands.h"
#include "cli/job_lines.h"
#include "cli/output.h"
#include "cli/report.h"
#include "cli/studio.h"

#include <unistd.h>

typedef struct batch_run {
    job_lines lines;
    studio set;
    json_t *claimed; // For each output so far, its line.
    size_t taken, kept;
    bool shows_progress;
} batch_run;

// A second line with the same output would silently replace the first's.
static bool claim_outputs(batch_run *run, const job *item, ql_error *error)
{
    for (uint32_t file = 0; file < item->plan.file_count; file++) {
        char path[PATH_MAX];
        char name[PATH_MAX];
        plan_path(&item->plan, file, 0, path);
        output_full_name(path, name);
        const json_t *earlier = json_object_get(run->claimed, name);
        if (earlier)
            return WRONG_USAGE(error, "%s is also an output of line %lld.", path, json_integer_value(earlier));
        if (is_same_file(path, run->lines.path))
            return WRONG_USAGE(error, "%s is the batch itself. Name another file.", path);
        if (json_object_set_new_nocheck(run->claimed, name, json_integer((json_int_t)item->line)) != 0)
            return OUT_OF_MEMORY(error);
    }
    return true;
}

static bool make_folders(const job *item, ql_error *error)
{
    if (plan_check_folders(&item->plan, error))
        return true;

    for (uint32_t file = 0; file < item->plan.file_count; file++) {
        char path[PATH_MAX];
        plan_path(&item->plan, file, 0, path);
        output_make_folders(path);
    }
    return plan_check_folders(&item->plan, error);
}

static bool take_line(batch_run *run, ql_error *error)
{
    const job_lines *lines = &run->lines;
    run->taken++;
    if (run->shows_progress)
        fprintf(stderr, "Line %zu\r", lines->number);

    ql_error fault = {0};
    job *item = job_read(lines->text, lines->length, lines->number, run->set.options, &fault);
    if (!item || !make_folders(item, &fault) || !claim_outputs(run, item, &fault))
        studio_refuse(&run->set, lines->number, &fault);
    else if (plan_is_done(&item->plan, 0))
        run->kept++;
    else
        return studio_add(&run->set, item, error);

    job_free(item);
    return true;
}

// The lines before a fault in the file itself are still drawn.
static bool take_lines(batch_run *run, ql_error *error)
{
    uint64_t first = 0;
    uint64_t end = UINT64_MAX;
    if (run->set.options->shard_count > 1) {
        if (!lines_count(&run->lines, &end, error))
            return false;
        options_share(run->set.options, end, &first, &end);
    }

    for (uint64_t index = 0; index < end && lines_next(&run->lines, error); index++)
        if (index >= first && !take_line(run, error))
            return false;
    return studio_flush(&run->set, error) && error->status == QL_OK;
}

static bool conclude(batch_run *run, ql_error *error)
{
    size_t failures;
    if (!writer_drain(run->set.files, &failures, error))
        return false;

    failures += run->set.failures;
    printf("%zu drawn, %zu already there, %zu failed.\n", run->taken - run->kept - failures, run->kept, failures);
    if (failures > 0)
        return FAIL(error, QL_ERROR_FILE, "%s: %zu of %zu lines failed, for the causes above.", run->lines.path,
                    failures, run->taken);
    return true;
}

bool command_batch(const command_options *options, ql_error *error)
{
    if (!options->scene)
        return WRONG_USAGE(error, "Name a .jsonl file with a picture on each line. `qianli jobs` writes one.");

    batch_run run = {.set.options = options, .claimed = json_object(), .shows_progress = isatty(STDERR_FILENO)};
    if (lines_open(&run.lines, options->scene, error))
        run.set.files = writer_start(&(writer_desc){.jobs_path = options->scene}, error);
    bool done = run.set.files && take_lines(&run, error) && conclude(&run, error);

    writer_end(run.set.files, true);
    studio_close(&run.set);
    lines_close(&run.lines);
    json_decref(run.claimed);
    return done;
}
