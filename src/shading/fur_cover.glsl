// What fur leaves for see-through surfaces, which are laid later: a pixel's cover in 8 bits, under its hairs' depth.
#ifndef SHADING_FUR_COVER_GLSL
#define SHADING_FUR_COVER_GLSL

uint fur_cover_pack(float depth, float cover)
{
    return floatBitsToUint(depth) & ~255u | uint(255 * cover + 0.5);
}

// The share of a surface at this depth that shows through the fur.
float fur_cover_passed(uint word, float depth)
{
    return uintBitsToFloat(word & ~255u) > depth ? 1 - (word & 255) / 255.0 : 1;
}

#endif
