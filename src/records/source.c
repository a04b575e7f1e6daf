// Makes typed text plain JSON for Jansson, with every line where it was, and finds values' lines again.
#include "records/source.h"

#include <string.h>

typedef ARRAY(char) text_buffer;

// After its closing quote; or where its line or the text ends.
static const char *string_end(const char *text)
{
    for (text++; *text && *text != '"' && *text != '\n'; text++)
        text += text[0] == '\\' && text[1] && text[1] != '\n';
    return text + (*text == '"');
}

static const char *value_end(const char *text)
{
    if (*text == '"')
        return string_end(text);
    if (*text != '[' && *text != '{')
        return text + strcspn(text, ",]} \t\r\n");

    size_t depth = 0;
    do {
        depth += *text == '[' || *text == '{';
        depth -= *text == ']' || *text == '}';
        text = *text == '"' ? string_end(text) : text + 1;
        text += depth > 0 ? strcspn(text, "[]{}\"") : 0;
    } while (depth > 0 && *text);
    return text;
}

// Of a comment, a byte-order mark or a no-break space that starts here; or else 0.
static size_t filler_length(const char *text)
{
    if (text[0] == '/' && text[1] == '/')
        return strcspn(text, "\r\n");
    if (text[0] == '/' && text[1] == '*') {
        const char *end = strstr(text + 2, "*/");
        return end ? (size_t)(end + 2 - text) : 0;
    }
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : strncmp(text, "\xC2\xA0", 2) == 0 ? 2 : 0;
}

static void blank_fillers(char *text)
{
    char *last = NULL; // Of what is not space.
    while (*(text += skip_space(text) - text)) {
        size_t length = *text == '/' || (unsigned char)*text > 0x7f ? filler_length(text) : 0;
        for (size_t i = 0; i < length; i++)
            text[i] = text[i] == '\n' ? '\n' : ' ';
        if (length > 0)
            continue;

        if ((*text == ']' || *text == '}') && last && *last == ',')
            *last = ' ';
        last = text;
        text += *text == '"' ? string_end(text) - text : 1;
    }
}

static bool append(text_buffer *buffer, const char *text, size_t length)
{
    if (!ARRAY_RESERVE(*buffer, buffer->count + length + 1))
        return false;
    memcpy(buffer->items + buffer->count, text, length);
    buffer->count += (uint32_t)length;
    return true;
}

static bool has_false_escape(const char *text, const char *end)
{
    for (; text < end; text++)
        if (*text == '\\' &&
            (*++text == 'u' ? strspn(text + 1, "0123456789abcdefABCDEF") < 4 : !strchr("\"\\/bfnrt", *text)))
            return true;
    return false;
}

// In a string such as "models\pine.glb", every backslash stands for itself.
static bool append_string(text_buffer *buffer, const char *text, const char *end)
{
    if (!has_false_escape(text, end))
        return append(buffer, text, (size_t)(end - text));

    for (; text < end; text++)
        if (!append(buffer, text, 1) || (*text == '\\' && !append(buffer, text, 1)))
            return false;
    return true;
}

static bool append_table(json_source *source, text_buffer *buffer, const char *text, const char *end)
{
    char number[16];
    bool has_room = append(buffer, number, (size_t)snprintf(number, sizeof number, "%u ", source->tables.count)) &&
                    ARRAY_PUSH(source->tables, (size_t)(text - source->text));
    for (; has_room && (text = memchr(text, '\n', (size_t)(end - text))); text++)
        has_room = append(buffer, text, 1);
    return has_room;
}

// A table is the value of "at" in an entry of one of the root's lists.
static bool copy_without_tables(json_source *source, text_buffer *buffer)
{
    char open[3] = {0};
    size_t depth = 0;
    bool is_at = false;
    bool has_room = append(buffer, "", 0);
    for (const char *text = source->text, *end; has_room && *text; text = end) {
        if (*text == '"') {
            end = string_end(text);
            is_at = depth == sizeof open && memcmp(open, "{[{", sizeof open) == 0 && strncmp(text, "\"at\"", 4) == 0;
            has_room = append_string(buffer, text, end);
        } else if (*text == ':' && is_at) {
            const char *table = skip_space(text + 1);
            end = value_end(table);
            has_room = append(buffer, text, (size_t)(table - text)) && append_table(source, buffer, table, end);
            is_at = false;
        } else {
            if ((*text == '[' || *text == '{') && depth++ < sizeof open)
                open[depth - 1] = *text;
            depth -= *text == ']' || *text == '}';
            end = text + 1 + strcspn(text + 1, "[]{}\":");
            has_room = append(buffer, text, (size_t)(end - text));
        }
    }
    return has_room;
}

static const char *advice_for(const json_error_t *fault)
{
    enum json_error_code code = json_error_code(fault);
    if (code == json_error_invalid_utf8)
        return "; save the file as UTF-8";
    if (code == json_error_premature_end_of_input)
        return "; a bracket or a quote is not closed, or the file is cut off";
    if (strstr(fault->text, "\xE2\x80") || strstr(fault->text, "near '''") || strstr(fault->text, "string or '}'"))
        return "; keys and text go in straight double quotes";
    if (strstr(fault->text, "'}' expected") || strstr(fault->text, "']' expected"))
        return "; a comma may be missing before that";
    return strstr(fault->text, "invalid token") ? "; text goes in double quotes, and numbers are written as 0.5" : "";
}

bool source_parse(json_source *source, byte_buffer file, ql_error *error)
{
    *source = (json_source){.text = (char *)file.data};
    if (strlen(source->text) < file.size)
        return fail(error, QL_ERROR_FORMAT,
                    "%zu: it holds a zero byte, so it is UTF-16 or is not text; save it as UTF-8",
                    source_line_at(source, strchr(source->text, 0)));

    blank_fillers(source->text);
    if (!*skip_space(source->text))
        return fail(error, QL_ERROR_FORMAT, "1: the file is empty");

    text_buffer plain = {0};
    json_error_t fault;
    bool has_room = copy_without_tables(source, &plain);
    source->root = has_room ? json_loadb(plain.items, plain.count, JSON_REJECT_DUPLICATES, &fault) : NULL;
    ARRAY_FREE(plain);
    if (!has_room)
        return fail(error, QL_ERROR_MEMORY, "1: out of memory");
    return source->root || fail(error, QL_ERROR_FORMAT, "%d: %s%s", fault.line, fault.text, advice_for(&fault));
}

void source_free(json_source *source)
{
    json_decref(source->root);
    memory_free(source->text);
    ARRAY_FREE(source->tables);
}

size_t source_line_at(const json_source *source, const char *place)
{
    size_t line = 1;
    for (const char *text = source->text; (text = memchr(text, '\n', (size_t)(place - text))); text++)
        line++;
    return line;
}

static const char *after_mark(const char *text)
{
    text = skip_space(text);
    return skip_space(text + (*text != '\0'));
}

static const char *find_value(const json_source *source, const json_step *step)
{
    if (!step)
        return skip_space(source->text);

    const char *container = find_value(source, step->above);
    if (*container != (step->key ? '{' : '['))
        return container;

    const char *text = after_mark(container);
    for (size_t index = 0; *text; index++) {
        size_t length = step->key ? strlen(step->key) : 0;
        bool is_found =
            step->key ? strncmp(text + 1, step->key, length) == 0 && text[length + 1] == '"' : index == step->index;
        text = step->key ? after_mark(string_end(text)) : text;
        if (is_found)
            return text;

        text = skip_space(value_end(text));
        if (*text != ',')
            break;
        text = after_mark(text);
    }
    return container;
}

size_t source_line_of(const json_source *source, const json_step *step)
{
    return source_line_at(source, find_value(source, step));
}
