// Shaders of your own, in GLSL: for materials, and for passes over a view's picture. docs/shaders.md has the GLSL side.
#ifndef QIANLI_SHADER_H
#define QIANLI_SHADER_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
typedef struct ql_shader { uint64_t id; } ql_shader;
// clang-format on

enum {
    QL_SHADER_PARAMETERS = 8,
    QL_SHADER_TEXTURES = 4,
    QL_MOST_PASSES = 8,     // In one view.
    QL_MOST_SHADERS = 1024, // In one renderer.
};

// Give a path, text, or both. Either is UTF-8, of at most a megabyte.
typedef struct ql_shader_desc {
    const char *path; // With `text`, it is not read: it names the text in errors, and says where its includes are.
    const char *text;
    bool no_watch; // Default: it is loaded again when its file, or one that it includes, changes.
} ql_shader_desc;

// Checks the shader before it returns. The zero id on failure, with the compiler's messages: "FILE:LINE: error: ...".
QL_API ql_shader ql_shader_create(ql_renderer *renderer, const ql_shader_desc *desc, ql_error *error);

// Ends the id. The shader itself lives until the last material or view that uses it is gone.
QL_API void ql_shader_destroy(ql_renderer *renderer, ql_shader shader);

// Gives the shader new text; or, with NULL, reads its file and includes again. Frames go on with the last good version
// until the new one is ready, and for good if this fails.
QL_API bool ql_shader_reload(ql_renderer *renderer, ql_shader shader, const char *text, ql_error *error);

// False, with the compiler's messages, while the last reload stands failed, whether a call or a changed file began it.
// Those messages are also logged, and shown at the top of the window.
QL_API bool ql_shader_check(ql_renderer *renderer, ql_shader shader, ql_error *error);

// What the GLSL gets from ql_parameter and ql_sample.
typedef struct ql_shader_inputs {
    ql_vec4 parameters[QL_SHADER_PARAMETERS];
    ql_texture textures[QL_SHADER_TEXTURES]; // Default: white.
} ql_shader_inputs;

// Lengths are in the mesh's own units, and matter only to a shader that moves vertices.
typedef struct ql_material_shader_desc {
    ql_shader shader; // It defines ql_shade_surface, ql_move_vertex or both.
    ql_shader_inputs inputs;
    float reach; // No vertex is moved farther: longer offsets are cut short. Default 1. Less is faster.

    // The shortest ripple in the offsets, so that distant meshes can be simplified. Default: edges are kept to four
    // pixels, for as long as `reach` spans one.
    float wavelength;
} ql_material_shader_desc;

// Gives a material a shader, or new inputs for it; NULL takes it away. New inputs are cheap enough for every frame. The
// material's objects appear once a new shader's pipelines are ready, and stills wait for that. Faults are kept for
// ql_renderer_check, and change nothing.
QL_API void ql_material_set_shader(ql_renderer *renderer, ql_material material, const ql_material_shader_desc *desc);

typedef enum ql_pass_stage {
    QL_PASS_LIGHT,   // In cd/m², before anti-aliasing, bloom and the tone map. Exposure is metered without it.
    QL_PASS_DISPLAY, // In sRGB from 0 to 1, on the finished picture, under debug lines and the overlay.
} ql_pass_stage;

typedef struct ql_pass_desc {
    ql_shader shader; // It defines ql_shade_pixel.
    ql_pass_stage stage;
    ql_shader_inputs inputs;
} ql_pass_desc;

// Replaces the view's full-screen passes. Those of one stage run in this order. It is cheap enough to call in every
// frame. Faults are kept for ql_renderer_check, and change nothing.
QL_API void ql_view_set_passes(ql_view *view, const ql_pass_desc *passes, uint32_t count);

#ifdef __cplusplus
}
#endif

#endif
