// Build tool: embed_template NAME GLSL OUTPUT
//
// Writes a C file that holds a shader's preprocessed text, for a user's code to be put after. Every name that the text
// declares at its top level is given a prefix, but for `main` and those that start with `ql_`: so users may call their
// own things `PI` or `hash`, whatever the renderer's are called.
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_BYTES = 1 << 22,
    MOST_NAMES = 1 << 14,
};

typedef struct token {
    const char *start;
    size_t length; // 0 at the end.
} token;

static char text[MOST_BYTES];

// The parameters' block has no name of its own, so its one member is a top-level name too.
static token names[MOST_NAMES] = {{"params", sizeof "params" - 1}};
static size_t name_count = 1;

static bool is_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

// A word, a whole directive, or any one other character.
static token token_after(token last)
{
    token next = {last.start + last.length, 0};
    if (*next.start == '#')
        next.length = strcspn(next.start, "\n");
    while (*next.start != '#' && is_word(next.start[next.length]))
        next.length++;
    next.length += next.length == 0 && *next.start;
    return next;
}

static bool starts_with(token found, const char *start)
{
    return strncmp(found.start, start, strlen(start)) == 0;
}

static bool is_same(token first, token second)
{
    return first.length == second.length && memcmp(first.start, second.start, first.length) == 0;
}

static bool is_kept(token word)
{
    static const char *const kept[] = {"main", "layout", "in"};
    for (size_t i = 0; i < sizeof kept / sizeof kept[0]; i++)
        if (is_same(word, (token){kept[i], strlen(kept[i])}))
            return true;
    return starts_with(word, "ql_") || starts_with(word, "QL_");
}

static void find_names(void)
{
    int depth = 0;
    bool is_in_value = false;
    for (token at = token_after((token){text, 0}); at.length > 0; at = token_after(at)) {
        depth += (strchr("([{", *at.start) != NULL) - (strchr(")]}", *at.start) != NULL);
        if (depth > 0)
            continue;

        is_in_value = *at.start == '=' || (is_in_value && *at.start != ';');
        const char *after = at.start + at.length;
        bool is_declared = is_word(*at.start) && !is_in_value && strchr("([{=;", after[strspn(after, " \n")]);
        if (is_declared && !is_kept(at) && name_count < MOST_NAMES)
            names[name_count++] = at;
    }
}

static void write_bytes(FILE *output, token bytes)
{
    for (size_t i = 0; i < bytes.length; i++)
        fprintf(output, "%d,%s", bytes.start[i], bytes.start[i] == '\n' ? "\n" : "");
}

// Leaves out runs of blanks, and the directives that name the builder's own files.
static void write_text(FILE *output)
{
    for (token at = token_after((token){text, 0}); at.length > 0; at = token_after(at)) {
        if (starts_with(at, "#line") || starts_with(at, "  ") || starts_with(at, "\n\n"))
            continue;

        size_t known = 0;
        while (known < name_count && !is_same(names[known], at))
            known++;
        if (known < name_count)
            write_bytes(output, (token){"qianli_", sizeof "qianli_" - 1});
        write_bytes(output, at);
    }
}

int main(int count, char **arguments)
{
    if (count != 4)
        return 2;

    FILE *input = fopen(arguments[2], "r");
    FILE *output = fopen(arguments[3], "w");
    if (!input || !output || fread(text, 1, MOST_BYTES, input) == MOST_BYTES) {
        fprintf(stderr, "embed_template: cannot embed %s\n", arguments[2]);
        return 1;
    }

    const char *name = arguments[1];
    find_names();
    fprintf(output, "#include \"gpu/shader.h\"\nstatic const char text[] = {\n");
    write_text(output);
    fprintf(output, "0};\nextern const gpu_shader shader_%s;\n", name);
    fprintf(output, "const gpu_template template_%s = {&shader_%s, text};\n", name, name);
    return fclose(output) != 0;
}
