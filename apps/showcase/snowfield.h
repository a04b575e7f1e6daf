// What is placed by hand on the snowfield: a clearing under its hill, with lone firs and stones.
#ifndef SHOWCASE_SNOWFIELD_H
#define SHOWCASE_SNOWFIELD_H

#include "showcase/flora/flora.h"

void snowfield_build(const flora_kit *flora);

#endif
