// The traveller's head, hair and hands.
#ifndef SHOWCASE_FOLK_FLESH_H
#define SHOWCASE_FOLK_FLESH_H

#include "showcase/kit/sketch.h"

// The middle of her skull, level with her eyes.
#define EYE_LEVEL_M 1.568f

// The unit that her head and hair are measured in. They are a little larger than life.
#define HEAD_CM 0.0109f

void flesh_draw(model_sketch *sketch);
void hair_draw(model_sketch *sketch);

#endif
