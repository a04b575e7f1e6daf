// A causeway, a bridge and a pavilion on the lake's north shore.
#ifndef SHOWCASE_LAKE_H
#define SHOWCASE_LAKE_H

#include "showcase/town/kit.h"

// On the paving of the first terrace. There, -Z points over the water.
placement lake_site(void);

void lake_build(const town_kit *kit, ql_object lake);

#endif
