// Takes the noise out of a region's samples.
#pragma once

#include "asset/bake/unwrap.h"
#include "base/jobs.h"

// `light` has an item for each sample. False when memory runs out.
bool denoise_region(const region_samples *samples, sampled_light *light, jobs *workers);
