// A land's quadtree: which regions are built, and which are shown.
//
// The shown ones cover the land once. A region gives way to its children only when all four are built, so detail comes
// coarse first, and a slow disk leaves no hole.
#pragma once

#include "scene/scene.h"

// After `finest_m` is set.
void regions_plant(land *owner);
void regions_free(scene *world, land *owner);

// From the bed's origin. Its heights are zero.
ql_bounds region_area(const land *owner, region_key key);

typedef struct region_turn {
    eye_list eyes;
    eye_travel travel;
    bool looks_at_all; // The eyes have changed in more than their places and directions.
    bool is_patient;
    bool has_room; // In the budget.
    bool is_short; // Of room, so that nothing is kept that is not needed.
    jobs *workers;
} region_turn;

// Takes in what has been built, splits and merges, and starts more builds. A patient turn finishes them, and the caller
// repeats it until the land is settled.
bool regions_stream(scene *world, land *owner, const region_turn *turn, ql_error *error);

// Waits for the workers, and takes in what they built.
bool regions_finish_builds(scene *world, land *owner, ql_error *error);

// For casts and for a root: builds it at once if it is not there, or is stale.
bool region_build_now(scene *world, land *owner, land_region *wanted, ql_error *error);
bool region_open(const land *owner, land_region *parent);
bool region_show(scene *world, land *owner, land_region *shown, ql_error *error);

void region_hide(scene *world, land *owner, land_region *shown);

// Takes the content over, in place of any that the region had. NULL is a failure.
bool region_take(scene *world, land *owner, land_region *built, region_content *content, ql_error *error);
void region_discard(scene *world, const land *owner, region_content *content);

// These two need the workers to have finished. The first frees all that lies under a region.
void region_close(scene *world, land *owner, land_region *parent);

// Frees all regions that lie under shown ones.
void regions_trim(scene *world, land *owner, land_region *top);

// Whether a change to one area can reach another. Both are from the bed's origin.
bool land_areas_meet(const land *owner, const ql_bounds *changed, const ql_bounds *own, double margin_m);

void regions_make_stale(land *owner, land_region *top, const ql_bounds *area);

// For a kind's `show`. `is_kept` is as in LAND_NUMBER.
bool region_add_instance(scene *world, land *owner, land_region *shown, instance_source source, bool is_kept,
                         ql_error *error);
