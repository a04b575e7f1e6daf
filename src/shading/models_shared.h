// The shading models that the G-buffer tells apart.
#ifndef SHADING_MODELS_SHARED_H
#define SHADING_MODELS_SHARED_H

#define MODEL_STANDARD 0u
#define MODEL_UNLIT 1u  // Its albedo is its colour.
#define MODEL_THIN 2u   // Light from behind comes through it.
#define MODEL_COATED 3u // A light that its normal does not face may reach a coat, hair, or the inside of skin.

#define USUAL_REFLECTANCE 0.04f // Head on, for an index of refraction of 1.5.

#endif
