// The qianli program: finds the command, runs it, and turns its outcome into an exit status.
#include "cli/commands.h"
#include "cli/report.h"
#include "showcase/demo.h"

#include <errno.h>
#include <string.h>

enum {
    EXIT_DONE,
    EXIT_FAILED,
    EXIT_WRONG_USAGE,
};

typedef struct command_row {
    command_bit bit;
    const char *name;
    const char *arguments;
    const char *summary;
    bool (*run)(const command_options *options, ql_error *error);
} command_row;

static const command_row commands[] = {
    {FOR_RENDER, "render", " SCENE -o FILE", "A finished still, or frames", command_render},
    {FOR_VIEW, "view", " [SCENE]", "A window to orbit and fly in", command_view},
    {FOR_BENCH, "bench", " SCENE", "Timings by pass, under a moving camera", command_bench},
    {FOR_BAKE, "bake", " SCENE", "Lightmaps and probes, saved beside the scene", command_bake},
    {FOR_PACK, "pack", " SCENE -o FILE", "A pre-imported bundle to ship", command_pack},
    {FOR_BATCH, "batch", " JOBS.jsonl", "Many labelled pictures", command_batch},
    {FOR_JOBS, "jobs", " FOLDER -o FILE", "A batch of seeded views of a folder's models", command_jobs},
    {FOR_INFO, "info", " SCENE", "What is in a scene, and what is wrong with it", command_info},
    {FOR_DEVICES, "devices", "", "The Vulkan devices, and which can run Qianli", command_devices},
    {FOR_SETTINGS, "settings", "", "Every key, with default, range, unit and help", command_settings},
    {FOR_SCHEMA, "schema", "", "The JSON Schema of world files", command_schema},
    {0},
};

static void print_overview(FILE *stream)
{
    fprintf(stream, "Qianli, a real-time open-world renderer.\n\n");
    for (const command_row *command = commands; command->name; command++) {
        int column = fprintf(stream, "  qianli %s%s", command->name, command->arguments);
        fprintf(stream, "%*s%s\n", 32 - column, "", command->summary);
    }
    fprintf(stream, "  %-30s%s\n", "qianli COMMAND --help", "A command's options");
    fprintf(stream, "  %-30s%s\n", "qianli --version", "The version");

    fprintf(stream, "\nSCENE is a .gltf, .glb, .qlpack or .world.json file, or one of these:\n\n");
    for (uint32_t i = 0; demo_at(i); i++)
        fprintf(stream, "  demo:%-25s%s\n", demo_at(i)->name, demo_at(i)->summary);
    fprintf(stream, "\nExit status: 0 done, 1 failed, 2 wrong usage.\n");
}

static bool run_command(const command_row *command, int count, char **arguments, ql_error *error)
{
    command_options options;
    bool done = options_parse(&options, command->bit, count, arguments, error);
    if (done && options.help) {
        printf("Usage: qianli %s%s [OPTIONS]\n%s.\n\n", command->name, command->arguments, command->summary);
        options_print_help(command->bit);
    } else if (done) {
        done = command->run(&options, error);
    }

    options_free(&options);
    return done;
}

// The first argument is the command's name.
static bool run(int count, char **arguments, ql_error *error)
{
    const char *name = arguments[0];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_overview(stdout);
        return true;
    }
    if (strcmp(name, "--version") == 0) {
        printf("qianli %s\n", ql_version());
        return true;
    }

    for (const command_row *command = commands; command->name; command++)
        if (strcmp(name, command->name) == 0)
            return run_command(command, count, arguments, error);
    return WRONG_USAGE(error, "There is no command \"%s\". `qianli --help` lists the commands.", name);
}

static bool flush_output(ql_error *error)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        return FAIL(error, QL_ERROR_FILE, "Cannot write to standard output: %s.", strerror(errno));
    return true;
}

int main(int count, char **arguments)
{
    if (count < 2) {
        print_overview(stderr);
        return EXIT_WRONG_USAGE;
    }

    ql_error error = {0};
    if (run(count - 1, arguments + 1, &error) && flush_output(&error))
        return EXIT_DONE;

    fflush(stdout);
    report("", error.message);
    return error.status == QL_ERROR_ARGUMENT ? EXIT_WRONG_USAGE : EXIT_FAILED;
}
