// Writes and loads world files, in the test's own folder.
#pragma once

#include "model_files.h"

// `members` are the root's, after its version, in single quotes. Returns the path.
const char *write_world(const char *name, const char *members);

void load_world(ql_world *into, const char *path);

// It lives to the end of the test.
const char *read_text(const char *path);
