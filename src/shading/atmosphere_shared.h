// The Earth's clear air, after Hillaire 2020. Lengths are kilometres.
#ifndef SHADING_ATMOSPHERE_SHARED_H
#define SHADING_ATMOSPHERE_SHARED_H

#include "base/shared.h"

#define GROUND_KM 6360.0f
#define TOP_KM 6460.0f

// Per kilometre, at their densest. The aerosols are those of a fair day over land, an optical depth of 0.05.
#define RAYLEIGH_SCATTERING 5.802e-3f, 13.558e-3f, 33.1e-3f
#define OZONE_ABSORPTION 1.85e-3f, 1.8e-3f, 0.06e-3f // Over sRGB's bands: one wavelength each turns dusk purple.
#define MIE_SCATTERING 0.04f
#define MIE_EXTINCTION 0.044f

// Air and aerosols thin by a factor of e over these heights. Ozone is a tent.
#define RAYLEIGH_HEIGHT_KM 8.0f
#define MIE_HEIGHT_KM 1.2f
#define OZONE_HEIGHT_KM 25.0f
#define OZONE_REACH_KM 15.0f

// A sky table's first layer is the sky. Each later one is the colour that haze has, were it opaque, over a distance:
// the first of these, and then that many times the one before.
#define SKY_TABLE_LAYERS 8u
#define FIRST_HAZE_KM 0.5f
#define HAZE_GROWTH 2.5f

#endif
