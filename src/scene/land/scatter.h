// Scattering: a land whose regions are models. Each cell of level 0 has at most one. Further off, one of each four is
// kept, and grown to stand in for the rest.
#pragma once

#include "scene/scene.h"

// One mesh of a species.
typedef struct species_part {
    affine model_from_mesh;
    uint32_t mesh;
    uint32_t material, swaying_material; // The second serves where it moves or blends.
} species_part;

// A kind, ready to be placed. It holds references to all that it names.
typedef struct species {
    ql_scatter_kind desc;
    uint32_t model, mesh, material; // NO_INDEX for those that it lacks.
    uint32_t foliage, foliage_material;
    float chosen_below;      // The sum of the weights up to its own, from 0 to 1.
    float height_m, width_m; // With its scale.
    ARRAY(species_part) parts;
} species;

typedef struct scatter_land {
    planted_land planted;
    ql_scatter_desc desc; // As it was given, with no kinds.
    ARRAY(species) kinds;
    uint64_t signature; // Of what the kinds were made from.
    float spacing_m;
    uint32_t seed;    // Of its places. Its cover has the descriptor's own, so that one seed gives the same patches.
    float thinning_m; // In wider pixels than this, level 0 gives way.
    uint32_t last_level;
    bool is_wood;
} scatter_land;

extern const land_kind scatter_kind;

// Its object; or NO_INDEX.
uint32_t scatter_add(scene *world, const ql_scatter_desc *desc, uint32_t ground_object, const importer *tools,
                     ql_error *error);

// As ql_scatter_list, whose limit the caller checks.
uint32_t scatter_list(const scatter_land *sown, const ql_bounds *box, ql_scattered *items, uint32_t capacity);

// It hides nothing unless it is a wood.
ground_turf scatter_turf(const library *assets, const scatter_land *sown);

// species.c

bool species_create(library *assets, const ql_scatter_kind *desc, species *made, ql_error *error);
void species_free(library *assets, species *made);

// Changes whenever its model or a material of it does.
uint64_t species_signature(const library *assets, const species *kind, uint64_t seed);

// The material that most of it is seen in: a leafy one, or else that of its widest part. NO_LEAVES if it has no parts.
uint32_t species_leaves(const library *assets, const species *kind);

void species_measure(const library *assets, species *kind);

// Makes its parts anew. If it `blends`, even a rigid one gets swaying materials.
bool species_dress(library *assets, species *kind, const ql_scatter_desc *desc, bool blends, ql_error *error);
