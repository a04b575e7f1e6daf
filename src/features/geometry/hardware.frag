#version 460
// Writes a triangle's id.
#include "gpu/prelude.glsl"

#include "features/geometry/raster.glsl"

#include "features/geometry/cutout.glsl"

layout(location = 0) flat in uint id;
layout(location = 1) in vec4 mask;
layout(location = 0) out uint drawn_id;

void main()
{
    if (is_masked) {
        cutout material = cutout_open(params.clusters.at[id >> VISIBILITY_TRIANGLE_BITS], id);
        if (!cutout_is_solid(material, cutout_alpha(material, mask, dFdx(mask), dFdy(mask))))
            discard;
    }
    drawn_id = id;
}
