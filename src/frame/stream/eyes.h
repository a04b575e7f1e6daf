// How large things look from a world's cameras, whichever way those face.
#pragma once

#include "base/array.h"
#include "base/maths.h"
#include "base/settings.h"

typedef struct stream_settings {
#include "frame/stream/settings.def"
} stream_settings;

typedef struct stream_eye {
    ql_point position;
    float3 forward;
    float focal_px;      // For an orthographic one, pixels a metre.
    float wide_focal_px; // A long lens counts only for what it points at; the rest is seen as through a usual one.
    float half_diagonal; // Of the picture: a tangent, or metres.
    uint32_t is_ortho;
} stream_eye;

typedef struct world_eyes {
    ARRAY(stream_eye) eyes;
    stream_settings settings;
} world_eyes;

typedef enum eye_change {
    EYES_SAME,
    EYES_MOVED,
    EYES_LEAPT, // So far that what is loaded is no guide.
} eye_change;

eye_change eyes_update(world_eyes *seen, const ql_world *world);

// The most pixels that a metre takes, anywhere within `margin_m` of a box. It is 0 past the greatest distance, which
// `leeway` multiplies.
float eyes_px_per_m(const world_eyes *seen, const ql_bounds *box, float margin_m, float leeway);
