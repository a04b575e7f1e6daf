// A hall to walk into, with a polished floor. It stands on the right bank, at the head of the canal.
#ifndef SHOWCASE_TOWN_GREAT_HALL_H
#define SHOWCASE_TOWN_GREAT_HALL_H

#include "showcase/town/kit.h"

// The middle of its floor. There, +Z leads out through its doors.
placement great_hall_site(void);

void great_hall_build(const town_kit *kit);

#endif
