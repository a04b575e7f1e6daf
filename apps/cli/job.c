#include "cli/job.h"

#include "cli/report.h"
#include "cli/session.h"

#include <stdlib.h>
#include <string.h>

typedef struct job_reader {
    job *item;
    const char *jobs_path;
    ql_error *error;
} job_reader;

// The job frees it. NULL when memory runs out.
static char *keep(job_reader *reader, char *text)
{
    job *item = reader->item;
    char **longer = text ? (char **)realloc((void *)item->texts, (item->text_count + 1) * sizeof(char *)) : NULL;
    if (!longer) {
        free(text);
        describe_failure(reader->error, QL_ERROR_MEMORY, "Out of memory.");
        return NULL;
    }

    item->texts = longer;
    return item->texts[item->text_count++] = text;
}

static bool print_scalar(FILE *stream, const json_t *value)
{
    if (json_is_string(value))
        return fputs(json_string_value(value), stream) != EOF;
    return !json_is_array(value) && !json_is_object(value) && json_dumpf(value, stream, JSON_ENCODE_ANY) == 0;
}

// The value as it would be typed in the option `key`, after "NAME=" if there is a name. A path is relative to the
// batch.
static char *option_text(job_reader *reader, const char *key, const char *name, const json_t *value, bool is_path)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return keep(reader, NULL);

    if (name)
        fprintf(stream, "%s=", name);
    const char *path = is_path ? json_string_value(value) : NULL;
    if (path && path[0] && path[0] != '/')
        fprintf(stream, "%.*s", (int)(basename(reader->jobs_path) - reader->jobs_path), reader->jobs_path);

    bool is_plain = (path || !is_path) && (json_is_array(value) || print_scalar(stream, value));
    for (size_t i = 0; is_plain && i < json_array_size(value); i++) {
        if (i > 0)
            fputc(strcmp(key, "size") == 0 ? 'x' : ',', stream);
        is_plain = print_scalar(stream, json_array_get(value, i));
    }
    fclose(stream);

    text = keep(reader, text);
    if (text && !is_plain)
        describe_failure(reader->error, QL_ERROR_ARGUMENT, "\"%.80s\" takes %s.", name ? name : key,
                         is_path ? "a path" : "text, a number or a list of those");
    return is_plain ? text : NULL;
}

static bool setting_is_file(const char *key)
{
    ql_setting_info info;
    for (uint32_t i = 0; ql_setting_describe(i, &info); i++)
        if (strcmp(info.key, key) == 0)
            return strcmp(info.range, "file") == 0;
    return false;
}

// "set" and "also", which the command line repeats.
static bool read_pairs(job_reader *reader, const char *key, json_t *pairs)
{
    if (!json_is_object(pairs))
        return WRONG_USAGE(reader->error, "\"%s\" takes pairs, as in {\"name\": value}.", key);

    const char *name;
    json_t *value;
    json_object_foreach(pairs, name, value)
    {
        bool is_path = strcmp(key, "also") == 0 || (json_is_string(value) && setting_is_file(name));
        char *text = option_text(reader, key, name, value, is_path);
        if (!text || !options_set(&reader->item->options, key, text, reader->error))
            return false;
    }
    return true;
}

static bool read_world(job_reader *reader, json_t *world)
{
    if (!json_is_object(world))
        return WRONG_USAGE(reader->error, "\"world\" takes what a world file holds. Name a file with \"scene\".");

    // Its messages begin with this name.
    command_options *options = &reader->item->options;
    json_t *name = json_string("world");
    options->scene = option_text(reader, "world", NULL, name, true);
    json_decref(name);

    if (!json_object_get(world, "version"))
        json_object_set_new(world, "version", json_integer(1));
    options->world_text = keep(reader, json_dumps(world, JSON_COMPACT));
    return options->scene && options->world_text;
}

static bool read_key(job_reader *reader, const char *key, json_t *value)
{
    command_options *options = &reader->item->options;
    if (strcmp(key, "world") == 0)
        return read_world(reader, value);
    if (strcmp(key, "set") == 0 || strcmp(key, "also") == 0)
        return read_pairs(reader, key, value);
    if (strcmp(key, "scene") == 0) {
        options->scene =
            option_text(reader, key, NULL, value, !json_is_string(value) || !scene_is_demo(json_string_value(value)));
        return options->scene != NULL;
    }

    // Only this switch can have been turned on by the batch itself.
    if (strcmp(key, "transparent") == 0 && json_is_false(value)) {
        char *off = keep(reader, strdup("still.transparent=false"));
        return off && options_set(options, "set", off, reader->error);
    }
    if (json_is_boolean(value))
        return options_set(json_is_true(value) ? options : &(command_options){0}, key, NULL, reader->error);

    char *text = option_text(reader, key, NULL, value, strcmp(key, "output") == 0 || strcmp(key, "labels") == 0);
    return text && options_set(options, key, text, reader->error);
}

// A null is the same as no key.
static bool read_keys(job_reader *reader, json_t *keys)
{
    static const char *const of_the_view[] = {"output", "aov", "also",   "labels", "class", "size",
                                              "camera", "eye", "target", "fov",    "time",  "fps"};
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(keys, next, key, value)
    {
        if (json_is_null(value))
            json_object_del(keys, key);
        else if (!read_key(reader, key, value))
            return false;
    }

    if (!json_object_get(keys, "scene") == !json_object_get(keys, "world"))
        return WRONG_USAGE(reader->error, "A line needs either \"scene\" or \"world\".");
    if (!json_object_get(keys, "output"))
        return WRONG_USAGE(reader->error, "A line needs \"output\".");
    for (size_t i = 0; i < sizeof of_the_view / sizeof of_the_view[0]; i++)
        json_object_del(keys, of_the_view[i]);
    return true;
}

job *job_read(const char *text, size_t length, size_t line, const command_options *defaults, ql_error *error)
{
    job *item = calloc(1, sizeof *item);
    if (!item) {
        describe_failure(error, QL_ERROR_MEMORY, "Out of memory.");
        return NULL;
    }

    json_error_t fault;
    item->line = line;
    item->scene_keys = json_loadb(text, length, JSON_REJECT_DUPLICATES, &fault);
    if (!item->scene_keys)
        describe_failure(error, QL_ERROR_FORMAT, "column %d: %s. Each line is one whole JSON object, in UTF-8.",
                         fault.column, fault.text);
    else if (!json_is_object(item->scene_keys))
        describe_failure(error, QL_ERROR_FORMAT, "This is a list. Give each of its objects a line of its own.");
    else if (options_copy(&item->options, defaults, error) &&
             read_keys(&(job_reader){item, defaults->scene, error}, item->scene_keys) &&
             options_check(&item->options, error) && plan_make(&item->plan, &item->options, error))
        return item;

    job_free(item);
    return NULL;
}

void job_free(job *item)
{
    if (!item)
        return;

    for (size_t i = 0; i < item->text_count; i++)
        free(item->texts[i]);
    free((void *)item->texts);
    json_decref(item->scene_keys);
    options_free(&item->options);
    free(item);
}
