// How commands import: their cache, their compression, and a line on the terminal that shows progress.
#ifndef CLI_IMPORT_H
#define CLI_IMPORT_H

#include "cli/options.h"

// The cache, compression and progress that the options ask for.
ql_renderer_desc import_desc(const command_options *options);

#endif
