// IEEE half floats, for amounts of light and colour.
#pragma once

#include <stdint.h>
#include <string.h>

#define HALF_MAX 65504.0f

// Rounds to the nearest. Negative numbers and NaN become 0, and what is too large becomes HALF_MAX.
static inline uint16_t half_from_amount(float amount)
{
    if (!(amount > 0))
        return 0;
    if (amount < 0x1p-14f)
        return (uint16_t)(amount * 0x1p24f + 0.5f); // Subnormal: a count of the smallest step.
    if (amount > HALF_MAX)
        amount = HALF_MAX;

    uint32_t bits;
    memcpy(&bits, &amount, sizeof bits);
    return (uint16_t)((bits - ((127u - 15u) << 23u) + (1u << 12u)) >> 13u); // Rebiases, and rounds 13 bits away.
}

// For one that half_from_amount gave.
static inline float amount_from_half(uint16_t half)
{
    uint32_t bits = (uint32_t)half << 13u;
    float amount;
    memcpy(&amount, &bits, sizeof amount);
    return amount * 0x1p112f; // Rebiases, subnormals too.
}
