// Lights, in the units of glTF's KHR_lights_punctual.
#ifndef QIANLI_LIGHT_H
#define QIANLI_LIGHT_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ql_light_kind {
    QL_LIGHT_POINT,
    QL_LIGHT_SPOT,
    QL_LIGHT_SUN, // Directional. The brightest one also lights the sky.
} ql_light_kind;

typedef struct ql_light_desc {
    ql_light_kind kind;
    ql_point position;        // Point and spot.
    ql_vec3 direction;        // Spot and sun: the way that the light travels. Default: down.
    ql_rgb color;             // All zero is white.
    float intensity;          // Candela, default 100; for a sun lux, default 100,000. QL_NONE is off.
    float range_m;            // Where the light has faded to nothing. Default: as far as it can be seen.
    float inner_cone_degrees; // Spot: full strength within this angle of the axis,
    float outer_cone_degrees; // and none beyond this one. Default 45.
    bool no_shadow;

    // The size of what shines, which softens shadows and widens highlights. QL_NONE is a point.
    float source_radius_m;       // Point and spot. Default 0.03, or a hundredth of a smaller range or world.
    float source_radius_degrees; // Sun. Default 0.266, as seen from Earth. At most 45.

    // From 1,000 to 40,000: tints `color` as a black body of this temperature, and keeps its luminance. Default: none.
    float temperature_k;
} ql_light_desc;

// Returns the zero id on failure, which ql_renderer_check explains.
QL_API ql_light ql_light_create(ql_world *world, const ql_light_desc *desc);
QL_API void ql_light_update(ql_world *world, ql_light light, const ql_light_desc *desc);
QL_API void ql_light_destroy(ql_world *world, ql_light light);

#ifdef __cplusplus
}
#endif

#endif
