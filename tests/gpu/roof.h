// A roof over a sunlit floor, for tests of what must change both a thing and its cached shadow.
#pragma once

#include "display.h"

// The roof is 4 m up and 3 m wide, and its shadow falls 4 m toward -X. The floor is 1 cd/m² in the sun.
void add_sunlit_floor(void);
ql_object add_roof_over_floor(void);
ql_view *add_roof_view(void);

// Draws a frame in real time, where shadows are cached. The roof is half as bright as the floor.
void expect_roof(ql_view *view, bool is_drawn, bool casts);
