#include "base/spelling.h"

#include "base/maths.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST_COMPARED = 64
};

// One row at a time.
size_t edit_distance(const char *typed, const char *word)
{
    size_t length = strnlen(typed, LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= length; i++)
        row[i] = i;

    for (; *word; word++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + (tolower((unsigned char)typed[i - 1]) != tolower((unsigned char)*word));
            diagonal = row[i];
            row[i] = MIN(replaced, MIN(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

// A word that only lacks its end, such as a unit, is as near as one slip.
void word_try(word_search *search, const char *word)
{
    size_t distance = edit_distance(search->typed, word);
    if (strncasecmp(search->typed, word, strlen(search->typed)) == 0)
        distance = MIN(distance, 1);
    if (!search->nearest || distance < search->distance)
        *search = (word_search){search->typed, word, distance};
}
