// How commands import: their cache, their compression, and a line on the terminal that shows progress.
#ifndef CLI_IMPORT_H
#define CLI_IMPORT_H

#include "cli/options.h"

// The cache, compression and progress that the options ask for.
ql_renderer_desc import_desc(const command_options *options);

// What to say of emission that is too dim to see. NULL if there is nothing to say.
enum {
    DIM_NOTE_BYTES = 128
};
const char *dim_emission_note(const ql_model_info *info, char note[DIM_NOTE_BYTES]);

#endif
