// Water for tests.
#pragma once

#include "display.h"

ql_object add_water(ql_water_desc desc);

// The variance of a channel over a picture.
double variance_of(const shot *picture, uint32_t channel);
