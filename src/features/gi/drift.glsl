// Tells a change in the light from noise, so that a mean can be long while nothing changes and short when something
// does.
//
// New samples are compared with the mean that they will join. Their differences' sum, over its own standard deviation,
// is Student's t; and the drift is a fading sum of that.
#include "shading/common.glsl"

const float MOST_DRIFT = 16;

// `sums` are of the differences, and of their variances.
float student_t(vec2 sums)
{
    return sums.x * inversesqrt(sums.y + 1e-37);
}

float next_drift(float drift, float shift)
{
    return clamp(0.65 * drift + shift, -MOST_DRIFT, MOST_DRIFT);
}

// How sure it is that the light is changing, from 0 to 1.
float drift_alarm(float drift)
{
    return smoothstep(3.5, 6, abs(drift));
}

// How many samples the mean stands for, with the new one.
float next_age(float age, float alarm, float most)
{
    const float most_weight = 0.9;
    return 1 / max(1 / min(age + 1, most), most_weight * alarm);
}
