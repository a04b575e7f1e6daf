// The shading models that the G-buffer tells apart.
#ifndef SHADING_MODELS_SHARED_H
#define SHADING_MODELS_SHARED_H

#define MODEL_STANDARD 0u
#define MODEL_UNLIT 1u  // Its albedo is its colour.
#define MODEL_THIN 2u   // Light from behind comes through it.
#define MODEL_COATED 3u // A second normal may face a light that the first does not.

#define USUAL_REFLECTANCE 0.04f // Head on, for an index of refraction of 1.5.

#endif
