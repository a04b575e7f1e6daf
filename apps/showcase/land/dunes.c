#include "showcase/land/dunes.h"

#include "showcase/kit/noise.h"

// From 0 to 1 over each whole `phase`: a long rise into the wind, a sharp brink, and a slip face.
static float dune_section(float phase)
{
    const float brink = 0.7f;
    float along = fraction(phase);
    if (along < brink)
        return glm_smooth(0.8f * along / brink) / glm_smooth(0.8f);

    float left = (1 - along) / (1 - brink);
    return left * left * (1.7f - 0.7f * left);
}

// Crests snake and fork as the phase is warped, and rise and die away along their length. Small dunes ride on the
// lower slopes of the great ones.
float dunes_height_m(vec2s place)
{
    float x = -0.94f * place.x - 0.34f * place.y; // Downwind.
    float z = 0.34f * place.x - 0.94f * place.y;
    float great = dune_section((x + 0.25f * z) / 230 + 0.8f * noise_hills(x, z, 520, 1, 240) +
                               0.2f * noise_hills(0.5f * x, z, 110, 1, 241));
    float small = dune_section((x - 0.45f * z) / 52 + 0.9f * noise_hills(x, z, 130, 2, 242));
    float great_m = 27 * (0.7f + 0.5f * noise_hills(x, z, 330, 1, 243));
    float small_m = 5 * ramp(-0.6f, 0.6f, noise_hills(x, z, 120, 1, 244));
    return great_m * great + small_m * small * glm_pow2(1 - great);
}

float drifts_height_m(vec2s place)
{
    float drift = dune_section((place.x + 0.8f * place.y) / 38 + 1.1f * noise_hills(place.x, place.y, 55, 2, 245));
    return 2.6f * (drift - 0.5f) * ramp(-0.7f, 0.6f, noise_hills(place.x, place.y, 45, 1, 246));
}
