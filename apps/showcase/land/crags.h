// How limestone breaks: into upright pillars along its joints, and into ledges along its beds.
#ifndef SHOWCASE_LAND_CRAGS_H
#define SHOWCASE_LAND_CRAGS_H

#include "showcase/kit/vector.h"

// How far the pillar at a place stands out, from about -1 in the fissures between them to 1.
float crags_pillar(vec2s place, float width_m);

// Gathers a slope into steps. Each is a level `tread`, from 0 to 1, and then a riser.
float crags_stepped_m(float height_m, float step_m, float tread);

// Such steps, `bed_m` apart, which dip, and come and go along a face.
float crags_ledged_m(vec2s place, float height_m, float bed_m);

#endif
