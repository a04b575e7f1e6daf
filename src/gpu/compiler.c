// Users' GLSL: read with its includes, and compiled at the end of a template.
#include "gpu/compiler.h"

#include <ctype.h>
#include <shaderc/shaderc.h>
#include <string.h>

enum {
    MOST_SOURCE_BYTES = 1 << 20,
    MOST_INCLUDES = 256, // This also ends a file that includes itself.
};

glsl_compiler *compiler_create(void)
{
    return shaderc_compiler_initialize();
}

void compiler_destroy(glsl_compiler *compiler)
{
    if (compiler)
        shaderc_compiler_release(compiler);
}

// NULL when memory runs out.
static char *join(const char *const *parts, size_t count)
{
    size_t length = 0;
    for (size_t i = 0; i < count; i++)
        length += strlen(parts[i]);

    char *joined = memory_allocate(length + 1);
    length = 0;
    for (size_t i = 0; joined && i < count; i++)
        length += (size_t)sprintf(joined + length, "%s", parts[i]);
    return joined;
}

static shaderc_compile_options_t make_options(void)
{
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    if (options) {
        shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
        shaderc_compile_options_set_forced_version_profile(options, 460, shaderc_profile_none);
        shaderc_compile_options_set_suppress_warnings(options);
    }
    return options;
}

// Takes the result over, and gives its bytes with a zero after them.
static bool take_result(shaderc_compilation_result_t result, byte_buffer *output, ql_error *error)
{
    if (!result)
        return fail_memory(error);

    *output = (byte_buffer){NULL, shaderc_result_get_length(result)};
    if (shaderc_result_get_compilation_status(result) == shaderc_compilation_status_success) {
        output->data = memory_zeroed(output->size + 1, 1);
        if (output->data)
            memcpy(output->data, shaderc_result_get_bytes(result), output->size);
        else
            fail_memory(error);
    } else {
        const char *message = shaderc_result_get_error_message(result);
        size_t length = strlen(message);
        fail(error, QL_ERROR_FORMAT, "%.*s", (int)(length - (length > 0 && message[length - 1] == '\n')), message);
    }
    shaderc_result_release(result);
    return output->data != NULL;
}

static const char *after_byte_order_mark(const char *text)
{
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

// Notes the file in the source, whether or not it can be read. The caller frees `contents->data`.
static bool read_file(glsl_source *source, const char *path, byte_buffer *contents, ql_error *error)
{
    if (source->files.paths.count > MOST_INCLUDES)
        return fail(error, QL_ERROR_LIMIT, "a shader has at most %d includes; does %s include itself?", MOST_INCLUDES,
                    path);

    watch_add(&source->files, path);
    return file_fetch(source->hooks, path, MOST_SOURCE_BYTES, contents, error) &&
           (!memchr(contents->data, 0, contents->size) ||
            fail(error, QL_ERROR_FORMAT, "%s: holds zero bytes, as UTF-16 does; save it as UTF-8", path));
}

typedef struct included_file {
    shaderc_include_result result; // First, so that it stands for the whole.
    char path[PATH_BYTES];
    byte_buffer contents;
    ql_error error;
} included_file;

static shaderc_include_result *open_include(void *source, const char *asked, int kind, const char *asker, size_t depth)
{
    (void)kind;
    (void)depth;
    static const shaderc_include_result no_memory = {"", 0, "out of memory", sizeof "out of memory" - 1, NULL};
    included_file *file = memory_zeroed(1, sizeof *file);
    if (!file)
        return (shaderc_include_result *)&no_memory;

    // A result with no name holds the reason in place of the text.
    bool is_read = path_beside(((const glsl_source *)source)->hooks, asker, asked, file->path)
                       ? read_file(source, file->path, &file->contents, &file->error)
                       : fail(&file->error, QL_ERROR_LIMIT, "the path is too long");
    const char *text = is_read ? after_byte_order_mark((char *)file->contents.data) : file->error.message;
    file->result = (shaderc_include_result){file->path, is_read ? strlen(file->path) : 0, text, strlen(text), file};
    return &file->result;
}

static void close_include(void *source, shaderc_include_result *result)
{
    (void)source;
    included_file *file = result->user_data;
    if (file)
        memory_free(file->contents.data);
    memory_free(file);
}

// The template has its own version. The preprocessor names the first file only if that includes another.
static char *made_to_follow(char *preprocessed, const char *name)
{
    char *version = strstr(preprocessed, "#version");
    if (version)
        memset(version, ' ', strcspn(version, "\n"));
    return join((const char *[]){"\n#line 1 \"", name, "\"\n", preprocessed}, 4);
}

static bool preprocess(glsl_compiler *compiler, const char *name, const char *text, glsl_source *source,
                       ql_error *error)
{
    // A directive has no way to quote these.
    char shown[PATH_BYTES];
    snprintf(shown, sizeof shown, "%s", name);
    for (char *unfit = strpbrk(shown, "\"\r\n"); unfit; unfit = strpbrk(unfit, "\"\r\n"))
        *unfit = '?';

    shaderc_compile_options_t options = make_options();
    if (!options)
        return fail_memory(error);

    shaderc_compile_options_set_include_callbacks(options, open_include, close_include, source);
    byte_buffer output;
    bool done = take_result(shaderc_compile_into_preprocessed_text(compiler, text, strlen(text), shaderc_compute_shader,
                                                                   shown, "main", options),
                            &output, error);
    shaderc_compile_options_release(options);
    if (!done)
        return false;

    source->text = made_to_follow((char *)output.data, shown);
    memory_free(output.data);
    return source->text || fail_memory(error);
}

bool glsl_source_read(glsl_compiler *compiler, const char *name, const char *text, glsl_source *source, ql_error *error)
{
    if (text && strnlen(text, MOST_SOURCE_BYTES + 1) > MOST_SOURCE_BYTES)
        return fail(error, QL_ERROR_LIMIT, "%s: a shader's text is at most a megabyte", name);

    byte_buffer file = {0};
    if (!text && read_file(source, name, &file, error))
        text = (char *)file.data;
    bool done = text && preprocess(compiler, name, after_byte_order_mark(text), source, error);
    memory_free(file.data);
    return done;
}

void glsl_source_free(glsl_source *source)
{
    watch_free(&source->files);
    memory_free(source->text);
    source->text = NULL;
}

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

// The text starts with a directive, so there is always something before a word.
bool glsl_source_names(const glsl_source *source, const char *word, bool is_member)
{
    for (const char *found = strstr(source->text, word); found; found = strstr(found + 1, word)) {
        const char *before = found - 1;
        while (is_member && isspace((unsigned char)*before))
            before--;
        if (!is_in_word(found[strlen(word)]) && (is_member ? *before == '.' : !is_in_word(*before)))
            return true;
    }
    return false;
}

static bool compile(glsl_compiler *compiler, const char *text, byte_buffer *code, ql_error *error)
{
    shaderc_compile_options_t options = make_options();
    if (!options)
        return fail_memory(error);

    bool done = take_result(
        shaderc_compile_into_spv(compiler, text, strlen(text), shaderc_compute_shader, "qianli", "main", options), code,
        error);
    shaderc_compile_options_release(options);
    return done;
}

bool glsl_compile(glsl_compiler *compiler, cache *store, const gpu_template *base, const char *additions,
                  const glsl_source *source, gpu_shader *compiled, ql_error *error)
{
    char *text = join((const char *[]){base->text, additions, source->text}, 3);
    if (!text)
        return fail_memory(error);

    uint64_t key = XXH3_64bits(text, strlen(text));
    byte_buffer code;
    bool done = cache_read(store, "shader", key, &code);
    if (!done && compile(compiler, text, &code, error)) {
        cache_write(store, "shader", key, code.data, code.size);
        done = true;
    }
    memory_free(text);

    *compiled = *base->plain;
    compiled->code = done ? (const uint32_t *)code.data : NULL;
    compiled->size = code.size;
    return done;
}
