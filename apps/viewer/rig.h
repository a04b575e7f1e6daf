// The viewer's camera: it orbits a point that it looks at, and flies.
#ifndef VIEWER_RIG_H
#define VIEWER_RIG_H

#include "viewer/input.h"

typedef struct camera_rig {
    ql_camera camera;
    double reach_m; // To the point that it orbits. It also sets the pace of flying.
} camera_rig;

// The point that it orbits.
ql_point rig_target(const camera_rig *rig);

// Turns to a point, and orbits that from now on.
void rig_aim(camera_rig *rig, ql_point target);

// `height` is the view's, in points. The two flags say whether the mouse and the keys are the rig's to use.
void rig_update(camera_rig *rig, const user_input *input, float height, double step_s, bool has_mouse, bool has_keys);

#endif
