// Terrain: ground from a height map, which streams in round the cameras. docs/terrain.md is the guide.
//
// A terrain is an object. It can be hidden, tinted, put in layers, hit and destroyed as any other; but it stays where
// its descriptor put it, whatever its transform.
#ifndef QIANLI_TERRAIN_H
#define QIANLI_TERRAIN_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    QL_MOST_TERRAIN_LAYERS = 16
};

typedef enum ql_channel {
    QL_CHANNEL_RED,
    QL_CHANNEL_GREEN,
    QL_CHANNEL_BLUE,
    QL_CHANNEL_ALPHA,
} ql_channel;

// A splat or density map. A picture is stretched over the whole ground, with its top row at the least z.
typedef struct ql_mask {
    const char *path;      // A PNG, JPEG, WebP or KTX2 file;
    const uint8_t *pixels; // or RGBA, which is copied;
    bool vertex_colors;    // or, for plants on a mesh, its vertices' colours.
    uint32_t width, height;
    ql_channel channel;
} ql_mask;

// Where a layer lies, or plants grow. Every rule that is given must hold, and a limit of 0 is none.
typedef struct ql_cover {
    float above_m, below_m; // Heights in the world.
    float fade_m;           // The width of their ragged edge. Default: a twentieth of the ground's range.
    float above_degrees, below_degrees;
    float fade_degrees; // Default 8.
    float share;        // Of the ground, in patches. Default: all.
    float patch_m;      // Their width. Default 50.
    ql_mask mask;
    uint32_t layers; // For plants: a bit for each of the terrain's layers that they grow on. Default: all.
    bool bare;       // Only where an edit has left the ground bare. Plants otherwise keep off that.
} ql_cover;

typedef struct ql_terrain_layer {
    ql_material material; // Its colour, normal, roughness, occlusion and parallax are used.
    float size_m;         // Of one repeat of its textures. Default 4.
    float variation;      // How much it also varies over hundreds of metres, from 0 to 1. Default 0.5.
    ql_rgb tint;          // Multiplies its colour, and may be above 1. All zero is white.
    ql_cover cover;       // It lies over the layers before it. The first lies wherever no other does.
} ql_terrain_layer;

// The height at a place, all three in metres from the terrain's position; or NaN for a hole. It is called from several
// threads at once until the terrain and its plants are gone, and must always give the same.
typedef float (*ql_height_function)(void *user, double x, double z);

typedef struct ql_terrain_desc {
    // A .png, .exr, .raw or .r16 (16 bits), or .r32 (floats) file, with its top row at the least z. For tiles, it holds
    // "{x}" and "{z}", which count from 0;
    const char *path;
    const float *heights;        // or rows of samples, which are copied;
    ql_height_function function; // or a function. With none, it is flat.
    void *user;
    uint32_t tiles_x, tiles_z;
    uint32_t samples_x, samples_z; // Of `heights`, or of a raw file that is not square.

    ql_point position; // Of its middle, at height 0.
    ql_vec2 size_m;    // In x and z. Default: a metre between samples, or 1,024 for a function.
    float height_m;    // Of white, or of a float's 1. Default: values are metres.
    float spacing_m;   // Between its finest vertices, at most. Wider samples are joined by curves. Default 1.5.
    float detail;      // Adds crags and bumps between such samples, from 0 to about 2. Default: none.

    const ql_terrain_layer *layers; // Default: plain grey.
    uint32_t layer_count;
} ql_terrain_desc;

// Reads the file, or the first tile that there is. Returns the zero id on failure. A tile that is later found missing
// or damaged is logged, and left out.
QL_API ql_object ql_terrain_create(ql_world *world, const ql_terrain_desc *desc, ql_error *error);

// Replaces all its layers. After a failure they are as they were.
QL_API bool ql_terrain_set_layers(ql_world *world, ql_object terrain, const ql_terrain_layer *layers, uint32_t count,
                                  ql_error *error);

// Queries. They give the terrain at full detail, wherever the cameras are, and wait for any tile that they need.

typedef struct ql_ground {
    double height_m; // In the world.
    ql_vec3 normal;
    uint32_t layer; // That has the largest share.
} ql_ground;

// False, and `ground` is zero, over a hole or off the terrain.
QL_API bool ql_terrain_ground(ql_world *world, ql_object terrain, double x, double z, ql_ground *ground);

// The height alone, or NaN.
QL_API double ql_terrain_height(ql_world *world, ql_object terrain, double x, double z);

typedef struct ql_height_grid {
    double x, z; // Of its first sample.
    double spacing_x_m, spacing_z_m;
    uint32_t samples_x, samples_z;
} ql_height_grid;

// The grid of the terrain's own finest vertices that covers a box. Each square's diagonal runs from its least corner.
QL_API ql_height_grid ql_terrain_grid(ql_world *world, ql_object terrain, const ql_bounds *box);

// Fills rows of heights in the world, for a physics library. Holes are NaN.
QL_API bool ql_terrain_heights(ql_world *world, ql_object terrain, const ql_height_grid *grid, float *heights);

// Edits. They apply in order, over the heights, and plants follow them.

// clang-format off
typedef struct ql_edit { uint64_t id; } ql_edit;
// clang-format on

typedef enum ql_edit_kind {
    QL_EDIT_RAISE, // By `height_m`, which may be negative.
    QL_EDIT_LEVEL, // To its points' heights: along a path, or their mean over an area.
    QL_EDIT_HOLE,  // A disc or an area, with an exact edge.
} ql_edit_kind;

typedef struct ql_edit_desc {
    ql_edit_kind kind;
    const ql_point *points; // In the world: a disc's centre, a path, or an area's corners. They are copied.
    uint32_t point_count;
    bool area;
    float radius_m; // It has its full effect this far from them,
    float fade_m;   // and none this much farther. Default: the radius, and at least 2. QL_NONE is a step.
    float height_m;
    bool bare; // Clears plants, and lays any layer whose cover is `bare`.

    // Rows that are stretched over the box round the points, in place of `height_m` or the points' heights.
    const float *heights;
    uint32_t samples_x, samples_z;
} ql_edit_desc;

// Queries, casts and stills follow at once, and real-time frames within a few. Returns the zero id on failure.
QL_API ql_edit ql_terrain_edit(ql_world *world, ql_object terrain, const ql_edit_desc *desc, ql_error *error);
QL_API void ql_terrain_undo(ql_world *world, ql_object terrain, ql_edit edit);

#ifdef __cplusplus
}
#endif

#endif
