// Fog volumes, and layers on the sky. The time of day, clouds and height fog are settings: `sky.*`, `clouds.*` and
// `fog.*`. docs/sky.md and docs/fog.md describe them all.
#ifndef QIANLI_AIR_H
#define QIANLI_AIR_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
typedef struct ql_fog { uint64_t id; } ql_fog;
typedef struct ql_sky_layer { uint64_t id; } ql_sky_layer;
// clang-format on

// A box or an ellipsoid of fog, which adds to the height fog and to other volumes.
typedef struct ql_fog_desc {
    ql_point centre;
    ql_vec3 size_m; // Each above 0. Default: 10 each way.
    ql_quat rotation;
    bool round;      // It is the ellipsoid that fits in the box.
    float density;   // Extinction per metre where it is thickest. Default 0.1; QL_NONE is none.
    ql_rgb color;    // The share of light that it scatters, up to 1. Default: white.
    ql_rgb emission; // Its own radiance in cd/m², were it opaque.
    float softness;  // The share of the way to its middle over which it thickens. Default 0.5; QL_NONE is a hard edge.
    float height_falloff; // It thins by a factor of e in 1 / this metres above its floor, which is then not softened.
    float wisps;          // From 0 to 1: how uneven it is. Wisps drift with the wind.
    float wisp_m;         // Their width. Default: an eighth of its longest side.
} ql_fog_desc;

// Returns the zero id on failure, which ql_renderer_check explains. A world holds at most 65,536.
QL_API ql_fog ql_fog_create(ql_world *world, const ql_fog_desc *desc);
QL_API void ql_fog_update(ql_world *world, ql_fog fog, const ql_fog_desc *desc);
QL_API void ql_fog_destroy(ql_world *world, ql_fog fog);

typedef enum ql_sky_layer_kind {
    QL_SKY_BAND,    // Round the horizon: across is the bearing, and down the elevation.
    QL_SKY_CEILING, // Tiles a flat sheet overhead, which fades toward the horizon.
    QL_SKY_SPRITE,  // One picture, in one direction.
} ql_sky_layer_kind;

// A picture that is laid over the sky, behind volumetric clouds. Over a painted panorama it keeps its colours; over any
// other sky it is lit as a cloud would be.
typedef struct ql_sky_layer_desc {
    ql_texture texture; // Required. Its alpha is its opacity.
    ql_sky_layer_kind kind;
    ql_rgba tint;            // Default: white and opaque.
    bool additive;           // It adds its light, and hides nothing.
    float bearing_degrees;   // Of its middle: 0 is -Z, and 90 is +X.
    float elevation_degrees; // Of the middle of a band or a sprite.
    float height_degrees;    // Of a band or a sprite; of one tile of a ceiling, overhead. Default 30, and at most 180.
    uint32_t repeats;        // Of a band, round the horizon. Default 1.
    ql_vec2 scroll_per_s;    // In the picture's widths and heights.
    uint32_t order;          // A higher one is laid later.
} ql_sky_layer_desc;

// Returns the zero id on failure. A world holds at most 64. A layer keeps its texture alive.
QL_API ql_sky_layer ql_sky_layer_create(ql_world *world, const ql_sky_layer_desc *desc);
QL_API void ql_sky_layer_update(ql_world *world, ql_sky_layer layer, const ql_sky_layer_desc *desc);
QL_API void ql_sky_layer_destroy(ql_world *world, ql_sky_layer layer);

#ifdef __cplusplus
}
#endif

#endif
