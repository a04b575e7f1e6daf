// The one descriptor set, which every shader sees.
#ifndef GPU_BINDLESS_SHARED_H
#define GPU_BINDLESS_SHARED_H

#define BINDING_TEXTURES 0
#define BINDING_IMAGES 1
#define BINDING_SAMPLERS 2

// Samplers that always exist.
#define SAMPLER_CLAMP 0u    // Trilinear.
#define SAMPLER_NEAREST 1u  // Repeats.
#define SAMPLER_PANORAMA 2u // Trilinear; repeats across and is clamped down.
#define SAMPLER_REPEAT 3u   // Trilinear.

#endif
