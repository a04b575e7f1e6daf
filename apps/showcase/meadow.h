// What is placed by hand on the meadow: a trail, old trees and stones.
#ifndef SHOWCASE_MEADOW_H
#define SHOWCASE_MEADOW_H

#include "showcase/town/kit.h"

void meadow_build(const town_kit *kit);

#endif
