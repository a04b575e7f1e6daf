#version 460
// Shadow views keep only depth.
#include "gpu/prelude.glsl"

#include "features/geometry/fragment.glsl"

void main()
{
    apply_mask();
}
