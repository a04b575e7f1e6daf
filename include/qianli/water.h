// Water: seas, lakes, rivers, canals and puddles. docs/water.md is the guide.
//
// A body of water is an object. It can be moved, as by a tide, and hidden, put in layers and destroyed as any other;
// but it neither turns nor scales, and casts do not meet it.
#ifndef QIANLI_WATER_H
#define QIANLI_WATER_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ql_river_point {
    ql_vec3 position; // Of the surface in midstream, from the water's own.
    float width_m;    // Default: that of the point before, and at first 8.
} ql_river_point;

// Water lies wherever its shape is, and is hidden by what stands above it. So a shape may reach under its banks.
typedef struct ql_water_desc {
    ql_point position; // y is its level.

    // At most one of these. With none it is a sea, which has no end.
    ql_vec2 size_m;              // A rectangle in x and z, round the position;
    const ql_vec2 *outline;      // or up to 4,096 corners in x and z, from the position;
    const ql_river_point *river; // or as many points, from upstream down. Both are copied.
    uint32_t outline_count, river_count;

    float flow_mps;       // In a river's midstream, or at a flow map's greatest, up to 100. Default 1.
    const char *flow_map; // A PNG, JPEG, WebP or KTX2 file over the shape. Red is flow toward +X and green toward +Z;
                          // grey is none.

    ql_rgb color;    // Of deep water, as a surface's albedo. Default: a dark blue-green.
    float clarity_m; // The depth at which a pale bed is lost from sight. Default 8.
    float foam;      // Scales the foam on crests, shores and rapids, up to 100. Default 1.

    float wind_mps;       // That raises its waves, up to 40. Default: the world's. QL_NONE leaves it still.
    float fetch_m;        // How far that wind has blown over it. Default: by its size, and 200 km for a sea.
    float swell_m;        // The significant height of long waves from far away, up to 20. Default: none.
    float swell_period_s; // From 2 to 16. Default 9.
    float wave_scale;     // Scales all its waves. Default 1, and less where it is under 8 m wide.
    float choppiness;     // How sharp their crests are, up to 2. Default 1.2.
} ql_water_desc;

// Returns the zero id on failure. A world holds at most 4,096.
QL_API ql_object ql_water_create(ql_world *world, const ql_water_desc *desc, ql_error *error);

// Changes all but its position, shape and flow.
QL_API bool ql_water_restyle(ql_world *world, ql_object water, const ql_water_desc *desc, ql_error *error);

// The height of the drawn surface at the world's present time, or NaN beyond its shape. It needs no frame.
QL_API double ql_water_height(ql_world *world, ql_object water, double x, double z);

// The current there, in x and z.
QL_API ql_vec2 ql_water_flow(ql_world *world, ql_object water, double x, double z);

// Starts rings on whatever water lies within `radius_m` of a place, as a thing of that radius would by falling in.
QL_API void ql_world_splash(ql_world *world, ql_point place, float radius_m);

// From now on the object leaves rings and a wake while it moves within `radius_m` of a surface. 0 ends that.
QL_API void ql_object_stir_water(ql_world *world, ql_object object, float radius_m);

#ifdef __cplusplus
}
#endif

#endif
