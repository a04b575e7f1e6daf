// Numbers as people type them in options.
#ifndef CLI_NUMBERS_H
#define CLI_NUMBERS_H

#include <qianli/qianli.h>

// Reads exactly `count` finite numbers with `separator` between them. Spaces may stand round each.
bool read_numbers(const char *text, char separator, double *numbers, int count);

// The same for one or two, from 0 to `most`.
bool read_whole_numbers(const char *text, char separator, uint32_t *numbers, int count, uint32_t most);

bool read_point(const char *text, ql_point *point);

#endif
