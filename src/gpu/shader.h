// A shader as the build embeds it. src/any/haze.comp is declared with `extern const gpu_shader shader_haze`.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct gpu_shader {
    const char *name;
    const uint32_t *code;
    size_t size;
    uint32_t group_size[2];
} gpu_shader;

// The text of a compute shader that a user's code completes. It is declared with `extern const gpu_template
// template_haze`, once CMakeLists.txt lists it.
typedef struct gpu_template {
    const gpu_shader *plain; // As the build compiled it, with nobody's code in it.
    const char *text;
} gpu_template;
