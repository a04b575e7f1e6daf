// Parameters of the forward passes.
#ifndef FEATURES_FORWARD_SHARED_H
#define FEATURES_FORWARD_SHARED_H

#include "scene/scene_shared.h"
#include "shading/lighting_shared.h"
#include "shading/list_shared.h"
#include "shading/records_shared.h"
#include "shading/skin_pixel_shared.h"
#include "shading/view_shared.h"
#include "shading/visibility_shared.h"

// A variant is the material programs that are served, and these.
#define FORWARD_LISTED 16u // Only that program's pixels, in its own tiles.
#define FORWARD_SKIPS_RICH 32u
#define FORWARD_MULTISAMPLED 64u
#define FORWARD_LAMP_SHADOWS 128u
#define FORWARD_GLASS 256u
#define FORWARD_OTHER_MODELS 512u // Thin and unlit surfaces.
#define FORWARD_RECORDS 1024u     // Users' shaders have left some.
#define FORWARD_PROBES 2048u
#define FORWARD_SKIN 4096u
#define FORWARD_FILTER_SHIFT 13u

#define MULTISAMPLES 4u
#define MOST_BACKDROP_MIPS 9u

// What the parameters have no room for.
GPU_STRUCT(forward_extras)
{
    GPU_POINTER(uint) record_places;
    GPU_POINTER(surface_record) records;
    GPU_POINTER(skin_pixel) skin;
    gpu_image velocity;
    gpu_image depth;
    gpu_texture veil; // These two may be NO_IMAGE.
    gpu_texture fur;
    GPU_POINTER(uint2) fronts; // As in shading/fronts.glsl; or 0.
};
GPU_READ_ONLY_POINTER_TYPE(forward_extras, 8);

GPU_STRUCT(forward_params)
{
    gpu_scene scene;
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_lighting) lighting;
    GPU_POINTER(uint2) pixels;
    GPU_POINTER(visible_cluster) clusters;
    gpu_address extra; // The list of tiles, or the layers.
    uint view_count;
    uint layer_count;
    uint is_exposed;
    float footprint_px;
    gpu_texture sun_mask;
    gpu_texture backdrop;
    gpu_image color;
    gpu_image chiefs; // NO_IMAGE if they are not wanted.
    GPU_POINTER(forward_extras) extras;
};

GPU_STRUCT(backdrop_params)
{
    uint2 size;
    gpu_texture source;
    gpu_image result;
    uint mip;
};

#endif
