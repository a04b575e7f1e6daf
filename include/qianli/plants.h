// What grows on terrain and on meshes: scattered models, and grass. docs/plants.md is the guide.
//
// Each is an object, and a child of its ground. It stays where its ground was when it was made.
#ifndef QIANLI_PLANTS_H
#define QIANLI_PLANTS_H

#include <qianli/terrain.h>

#ifdef __cplusplus
extern "C" {
#endif

// One thing to scatter, with its foot at its origin.
typedef struct ql_scatter_kind {
    ql_model model; // A model, without its lights;
    ql_mesh mesh;   // or a mesh.
    ql_material material;
    float weight; // How often it is chosen, beside the others. Default 1.
    float scale;  // Default 1.

    ql_mesh foliage; // A second mesh that stands with `mesh`, such as a trunk's leaves.
    ql_material foliage_material;
} ql_scatter_kind;

typedef struct ql_scatter_desc {
    ql_object ground; // A terrain; or any object, whose topmost surfaces are used, with its descendants'.
    const ql_scatter_kind *kinds;
    uint32_t kind_count;
    float spacing_m; // Between neighbours, where the cover is whole. Default 8.
    ql_cover cover;
    uint32_t seed;

    float scale_spread; // Sizes vary by this share either way. Default 0.25.
    float align;        // From 0, upright, to 1, square to the ground.
    float sink_m;
    float flexibility;  // In the wind. Default: 1 for a kind that has a cutout, and none for any other.
    float translucency; // Is given to cutouts that have none.
    float distance_m;   // Default: as far as they can be seen.
    bool no_shadow;
} ql_scatter_desc;

// The same descriptor on the same ground gives the same places, on every device. Returns the zero id on failure.
QL_API ql_object ql_scatter_create(ql_world *world, const ql_scatter_desc *desc, ql_error *error);

typedef struct ql_scattered {
    ql_transform transform; // In the world.
    uint32_t kind;
} ql_scattered;

// Those whose feet lie within a box's x and z, whether or not they are loaded. Returns how many there are, and fills as
// many as `capacity`. The box may span 4,096 spacings each way.
QL_API uint32_t ql_scatter_list(ql_world *world, ql_object scatter, const ql_bounds *box, ql_scattered *items,
                                uint32_t capacity);

typedef struct ql_grass_desc {
    ql_object ground; // As for scattering.
    ql_cover cover;
    uint32_t seed;
    float blades_per_m2; // Default 400.
    float height_m;      // Default 0.4.
    float width_m;       // Default 0.008.
    float clumping;      // From 0 to 1. Default 0.6.
    float lean;          // From 0 to 1. Default 0.4.
    float flexibility;   // Default 1.
    ql_rgb color;        // Default: a spring green.
    ql_rgb dry_color;    // Of its drier patches and its tips. Default: a yellower `color`.
    bool no_shadow;
} ql_grass_desc;

// Returns the zero id on failure.
QL_API ql_object ql_grass_create(ql_world *world, const ql_grass_desc *desc, ql_error *error);

// Grass and small plants part within this distance of the object's origin, and spring back behind it. 0 ends that. The
// 16 that are nearest to a camera count.
QL_API void ql_object_part_plants(ql_world *world, ql_object object, float radius_m);

// Of all the world's terrain and plants.
typedef struct ql_land_stats {
    double memory_mb;   // That counts toward `land.budget_mb`.
    float coarseness;   // Above 1, detail has been given up to stay within that.
    bool is_settled;    // Nothing is waiting to load.
    uint32_t patches;   // Of terrain, that are placed for drawing;
    uint32_t scattered; // and instances of scattered meshes.
    uint32_t blades;    // About how many stand round the cameras.
} ql_land_stats;

QL_API ql_land_stats ql_world_land_stats(ql_world *world);

#ifdef __cplusplus
}
#endif

#endif
