#include "cli/numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool read_numbers(const char *text, char separator, double *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        text += strspn(text, " ");

        // strtod alone would take "0x480" for one hexadecimal number, and "nan" for a number too.
        const char *decimal_end = text + strspn(text, "0123456789+-.eE");
        char *end = NULL;
        numbers[i] = strtod(text, &end);
        if (end == text || end != decimal_end || !isfinite(numbers[i]))
            return false;

        text = end + strspn(end, " ");
        if (tolower((unsigned char)*text) != (i + 1 < count ? separator : '\0'))
            return false;
        text++;
    }
    return true;
}

bool read_whole_numbers(const char *text, char separator, uint32_t *numbers, int count, uint32_t most)
{
    double read[2];
    if (!read_numbers(text, separator, read, count))
        return false;

    for (int i = 0; i < count; i++) {
        if (read[i] < 0 || read[i] > most || read[i] != floor(read[i]))
            return false;
        numbers[i] = (uint32_t)read[i];
    }
    return true;
}

bool read_point(const char *text, ql_point *point)
{
    double parts[3];
    if (!read_numbers(text, ',', parts, 3))
        return false;

    *point = (ql_point){parts[0], parts[1], parts[2]};
    return true;
}
