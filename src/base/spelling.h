// Finds the word that was meant.
#pragma once

#include <stddef.h>

// Levenshtein's distance, whatever the case.
size_t edit_distance(const char *typed, const char *word);

// Set `typed` and zero the rest.
typedef struct word_search {
    const char *typed;
    const char *nearest; // NULL until a word has been tried.
    size_t distance;
} word_search;

void word_try(word_search *search, const char *word);
