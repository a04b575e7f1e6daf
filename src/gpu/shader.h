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
