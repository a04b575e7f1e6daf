// A skinned strip, 2 m along x and 1 m wide, that faces +Y. Its joints are "shoulder" at the origin and "elbow" at 1 m.
//
// Each clip takes a second. "bend" lifts the forearm by 60 degrees, "twist" turns it about x by 160, "slide" moves the
// shoulder 1 m along x, and "swell" raises the strip by a tenth of x.
#pragma once

#include "model_files.h"
#include "vector.h"

enum {
    ARM_CELLS = 16
};

// Returns its path.
const char *write_arm(void);

ql_object add_arm(void);

// Where the point `x_m` along its middle is, between its vertices too.
vector arm_point(double x_m, double bend_degrees, double swell);
