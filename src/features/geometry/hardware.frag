#version 460
// Writes a triangle's id.
#include "gpu/prelude.glsl"

#include "features/geometry/fragment.glsl"

layout(location = 0) out uint drawn_id;

void main()
{
    apply_mask();
    drawn_id = id;
}
