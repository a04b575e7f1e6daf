// A folder of the test's own, with small models in it.
#pragma once

#include "harness.h"

// The path of a file in that folder. It lives to the end of the test.
const char *test_path(const char *name);

void write_text(const char *name, const char *text);

// The members of a glTF file, in single quotes, whose accessors 0 and 1 are the positions and UVs of a strip.
extern const char square_buffers[];

// Changes the text where it is.
char *with_double_quotes(char *text);

// A glowing square from -1 to 1 in x and z, moved by `x_m`, with a sun of 1 lux if it `has_sun`.
typedef struct square_file {
    double x_m, nits;
    const char *image; // The URI of its emissive texture, if it has one.
    bool has_sun;
} square_file;

const char *square_json(square_file square);

// A PNG of red and green columns, each one texel wide.
void write_stripes(const char *name, uint32_t side);
