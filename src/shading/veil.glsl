// What water leaves for other features, a texel for each pixel.
#ifndef SHADING_VEIL_GLSL
#define SHADING_VEIL_GLSL

// A veil is the water along a pixel's ray: its extinction for each metre along the view's axis, and the distance at
// which it begins; or, for an eye that is in it, minus that at which it ends. Returns the share of light that it
// passes.
vec3 veil_passed(vec4 veil, float distance_m)
{
    return exp(-veil.rgb * (veil.a < 0 ? min(distance_m, -veil.a) : max(distance_m - veil.a, 0)));
}

// For the path tracer there is instead the share of light that a surface passes, before Fresnel's, and the ratio of the
// near side's index to the far side's. That is 0 where there is no water.

#endif
