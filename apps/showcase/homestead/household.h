// Those who live at the homestead. They take seconds to sculpt, so only a world that is to show them has them.
#ifndef SHOWCASE_HOMESTEAD_HOUSEHOLD_H
#define SHOWCASE_HOMESTEAD_HOUSEHOLD_H

#include "showcase/kit/stage.h"

// Where the traveller stands among her animals.
placement household_place(void);

// Returns the traveller.
ql_object household_build(demo_stage *stage);

#endif
