// qianli schema
#include "cli/commands.h"
#include "cli/report.h"

#include <stdlib.h>

bool command_schema(const command_options *options, ql_error *error)
{
    (void)options;
    size_t size = ql_world_schema(NULL, 0);
    char *text = calloc(size, 1);
    if (!text)
        return OUT_OF_MEMORY(error);

    ql_world_schema(text, size);
    puts(text);
    free(text);
    return true;
}
