// An animal's head, which is sculpted on to its body.
#ifndef SHOWCASE_FOLK_BEAST_HEAD_H
#define SHOWCASE_FOLK_BEAST_HEAD_H

#include "showcase/folk/beast.h"
#include "showcase/kit/clay.h"

typedef enum beast_joint {
    BEAST_ROOT,
    BEAST_RIBS,
    BEAST_HEAD,
    BEAST_LEFT_EAR,
    BEAST_RIGHT_EAR,
    BEAST_TAIL,
    BEAST_MID_TAIL,
    BEAST_TAIL_TIP,
    BEAST_JOINTS,
} beast_joint;

static inline vec3s color_or(vec3s color, vec3s otherwise)
{
    return color.x > 0 ? color : otherwise;
}

// Adds it in the clay's present frame, and draws what has no fur: eyes, nose, whiskers and horns.
void beast_head_sculpt(const beast_kit *kit, const beast_breed *breed, clay_model *clay, model_sketch *sketch);

#endif
