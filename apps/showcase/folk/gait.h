// The traveller's skeleton, and how it moves.
#ifndef SHOWCASE_FOLK_GAIT_H
#define SHOWCASE_FOLK_GAIT_H

#include "showcase/kit/puppet.h"

// Those of the limbs are the left's, at +X. The right's are LIMB_JOINTS further on.
typedef enum body_joint {
    PELVIS,
    CHEST,
    NECK,
    HEAD,
    UPPER_ARM,
    FOREARM,
    HAND,
    THIGH,
    SHIN,
    FOOT,
    LIMB_JOINTS = FOOT - HEAD,
    BODY_JOINTS = FOOT + LIMB_JOINTS + 1,
} body_joint;

extern const puppet_rig traveller_rig;

#endif
