// What is placed by hand on the snowfield: a clearing under its hill, with lone firs and stones.
#ifndef SHOWCASE_SNOWFIELD_H
#define SHOWCASE_SNOWFIELD_H

#include "showcase/town/kit.h"

void snowfield_build(const town_kit *kit);

#endif
