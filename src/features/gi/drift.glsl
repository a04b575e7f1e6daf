// Tells a change in the light from noise, so that a mean can be long while nothing changes and short when something
// does.
//
// New samples are compared with the mean that they will join. Their differences' sum, over its own standard deviation,
// is Student's t; and the drift is a fading sum of that.
#include "shading/common.glsl"

const float MOST_DRIFT = 16;

// `sums` are of the differences, and of their squares.
float next_drift(float drift, vec2 sums)
{
    return clamp(0.65 * drift + sums.x * inversesqrt(sums.y + 1e-37), -MOST_DRIFT, MOST_DRIFT);
}

// How many samples the mean stands for, with the new one.
float next_age(float age, float drift, float most)
{
    const float most_weight = 0.8;
    return 1 / max(1 / min(age + 1, most), most_weight * smoothstep(3.5, 8, abs(drift)));
}
