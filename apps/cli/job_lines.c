#include "cli/job_lines.h"

#include "cli/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const size_t longest_bytes = (size_t)LONGEST_LINE_MB << 20U;

bool lines_open(job_lines *lines, const char *path, ql_error *error)
{
    *lines = (job_lines){path, .file = fopen(path, "re")};
    if (!lines->file)
        return FAIL(error, QL_ERROR_FILE, "%s: %s.", path, strerror(errno));

    lines->text = malloc(longest_bytes + 1);
    return lines->text || OUT_OF_MEMORY(error);
}

void lines_close(job_lines *lines)
{
    if (lines->file)
        fclose(lines->file);
    free(lines->text);
}

// False at the file's end.
static bool read_line(job_lines *lines)
{
    int byte = getc_unlocked(lines->file);
    if (byte == EOF)
        return false;

    lines->number++;
    lines->length = 0;
    for (; byte != EOF && byte != '\n' && byte != '\r' && lines->length <= longest_bytes;
         byte = getc_unlocked(lines->file))
        lines->text[lines->length++] = (char)byte;
    if (byte == '\r' && (byte = getc_unlocked(lines->file)) != '\n')
        ungetc(byte, lines->file);
    return true;
}

// Files that were joined may each have had one.
static void drop_byte_order_mark(job_lines *lines)
{
    static const char mark[] = "\xef\xbb\xbf";
    size_t length = strlen(mark);
    if (lines->length >= length && memcmp(lines->text, mark, length) == 0) {
        lines->length -= length;
        memmove(lines->text, lines->text + length, lines->length);
    }
}

bool lines_next(job_lines *lines, ql_error *error)
{
    while (read_line(lines)) {
        if (lines->length > longest_bytes)
            return FAIL(error, QL_ERROR_LIMIT, "%s:%zu: the line is over %d MB long.", lines->path, lines->number,
                        LONGEST_LINE_MB);
        if (lines->number == 1 && memchr(lines->text, '\0', lines->length))
            return FAIL(error, QL_ERROR_FORMAT, "%s is UTF-16, or not text. Save it as UTF-8.", lines->path);

        drop_byte_order_mark(lines);
        lines->text[lines->length] = '\0';
        if (strspn(lines->text, " \t") < lines->length)
            return true;
    }
    return ferror(lines->file) && FAIL(error, QL_ERROR_FILE, "%s: %s.", lines->path, strerror(errno));
}

bool lines_count(job_lines *lines, uint64_t *count, ql_error *error)
{
    for (*count = 0; lines_next(lines, error);)
        ++*count;
    lines->number = 0;
    if (error->status == QL_OK && fseek(lines->file, 0, SEEK_SET) != 0)
        return WRONG_USAGE(error, "%s: --shard reads it twice, so it cannot be a pipe.", lines->path);
    return error->status == QL_OK;
}
