// What a material may have beyond glTF's core, as the importer and shaders both hold it.
#ifndef ASSET_LOBES_SHARED_H
#define ASSET_LOBES_SHARED_H

#include "base/shared.h"

#define NO_TANGENTS 0xffffffffu // In place of the UV set that they follow.

GPU_STRUCT(material_lobes)
{
    float3 sheen_color;
    float sheen_roughness;
    float3 translucent_color;
    float translucency;
    float coat, coat_roughness, coat_normal_scale;
    float anisotropy;
    float2 grain; // The cosine and sine of its angle from the tangent.
    float iridescence, film_ior;
    float2 film_nm; // Its thickness where its texture is 0, and 1.
    float relief_m; // From the height map's top, which is the mesh, to its bottom.
    float hair;
    float3 scatter_m; // How far light travels under the surface: Burley's d.
    float hair_tilt;  // The sine of its scales' slope.
};

#endif
