// Users' shaders for tests.
#pragma once

#include "harness.h"

// Makes a string of its argument.
#define GLSL(...) #__VA_ARGS__

ql_shader make_shader(const char *text);

// Writes a file in a folder of the tests' own, and returns its path, which lives to the end of the test.
const char *write_shader_file(const char *name, const char *text);

// Draws until a frame leaves nothing out.
void draw_until_complete(void);
