// Decodes BC7, which the Khronos Data Format Specification defines as BPTC.
#include "asset/block.h"

#include <string.h>

enum {
    PARTITIONS = 64,
    MOST_ENDS = 6,
    ALPHA = 3,
};

// The widths of a mode's fields, in the order in which they are stored.
typedef struct bc7_mode {
    uint8_t subsets, partition_bits, rotation_bits, selector_bits, color_bits, alpha_bits;
    uint8_t ends_per_low_bit; // How many ends share one more bit, below their own; or 0.
    uint8_t index_bits[2];
} bc7_mode;

static const bc7_mode modes[] = {
    {3, 4, 0, 0, 4, 0, 1, {3, 0}}, {2, 6, 0, 0, 6, 0, 2, {3, 0}}, {3, 6, 0, 0, 5, 0, 0, {2, 0}},
    {2, 6, 0, 0, 7, 0, 1, {2, 0}}, {1, 0, 2, 1, 5, 6, 0, {2, 3}}, {1, 0, 2, 0, 7, 8, 0, {2, 2}},
    {1, 0, 0, 0, 7, 7, 1, {4, 0}}, {2, 6, 0, 0, 5, 5, 1, {2, 0}},
};

// Each texel's subset: a bit where there are two, and two bits where there are three.
static const uint32_t subsets_of[2][PARTITIONS] = {
    {0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80, 0xe800, 0xffe8,
     0xff00, 0xfff0, 0xf000, 0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310, 0x3100, 0x8cce, 0x088c, 0x3110,
     0x6666, 0x366c, 0x17e8, 0x0ff0, 0x718e, 0x399c, 0xaaaa, 0xf0f0, 0x5a5a, 0x33cc, 0x3c3c, 0x55aa, 0x9696,
     0xa55a, 0x73ce, 0x13c8, 0x324c, 0x3bdc, 0x6996, 0xc33c, 0x9966, 0x0660, 0x0272, 0x04e4, 0x4e40, 0x2720,
     0xc936, 0x936c, 0x39c6, 0x639c, 0x9336, 0x9cc6, 0x817e, 0xe718, 0xccf0, 0x0fcc, 0x7744, 0xee22},
    {0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050,
     0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250,
     0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500,
     0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200,
     0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
     0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600,
     0xaa444444, 0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
     0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254}};

// A bit for each anchor: the texel of a subset whose index is stored without its top bit.
static const uint16_t anchors_of[2][PARTITIONS] = {
    {0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001,
     0x8001, 0x8001, 0x8001, 0x8001, 0x0005, 0x0101, 0x0005, 0x0005, 0x0101, 0x0101, 0x8001, 0x0005, 0x0101,
     0x0005, 0x0005, 0x0101, 0x0101, 0x0005, 0x0005, 0x8001, 0x8001, 0x0041, 0x0101, 0x0005, 0x0101, 0x8001,
     0x8001, 0x0005, 0x0101, 0x0005, 0x0005, 0x0005, 0x8001, 0x8001, 0x0041, 0x0041, 0x0005, 0x0041, 0x0101,
     0x8001, 0x8001, 0x0005, 0x0005, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x0005, 0x0005, 0x8001},
    {0x8009, 0x0109, 0x8101, 0x8009, 0x8101, 0x8009, 0x8009, 0x8101, 0x8101, 0x8101, 0x8041, 0x8041, 0x8041,
     0x8021, 0x8009, 0x0109, 0x8009, 0x0109, 0x8101, 0x8009, 0x8009, 0x0109, 0x8041, 0x0501, 0x0029, 0x8101,
     0x0141, 0x0441, 0x8101, 0x8021, 0x8401, 0x8101, 0x8101, 0x8009, 0x8009, 0x0421, 0x0441, 0x0501, 0x0301,
     0x8401, 0x8041, 0x8009, 0x8101, 0x8021, 0x8009, 0x8041, 0x8041, 0x8101, 0x8009, 0x8009, 0x8021, 0x8021,
     0x8021, 0x8101, 0x8021, 0x8401, 0x8021, 0x8401, 0x8101, 0xa001, 0x8009, 0x9001, 0x8009, 0x0109}};

typedef struct bit_reader {
    uint64_t words[2];
} bit_reader;

// At most 8 bits.
static uint32_t take(bit_reader *bits, uint32_t count)
{
    if (count == 0)
        return 0;

    uint32_t value = (uint32_t)bits->words[0] & ((1U << count) - 1);
    bits->words[0] = bits->words[0] >> count | bits->words[1] << (64 - count);
    bits->words[1] >>= count;
    return value;
}

static void read_ends(bit_reader *bits, const bc7_mode *mode, uint32_t ends[MOST_ENDS][4])
{
    uint32_t end_count = 2U * mode->subsets;
    for (int channel = 0; channel < 4; channel++)
        for (uint32_t end = 0; end < end_count; end++)
            ends[end][channel] = take(bits, channel == ALPHA ? mode->alpha_bits : mode->color_bits);

    uint32_t low_width = mode->ends_per_low_bit > 0;
    uint32_t low_bit = 0;
    for (uint32_t end = 0; end < end_count; end++) {
        if (low_width > 0 && end % mode->ends_per_low_bit == 0)
            low_bit = take(bits, 1);
        for (int channel = 0; channel < 4; channel++) {
            uint32_t width = (channel == ALPHA ? mode->alpha_bits : mode->color_bits) + low_width;
            uint32_t top = (ends[end][channel] << low_width | low_bit) << (8 - width);
            ends[end][channel] = width == low_width ? 255 : top | top >> width;
        }
    }
}

// The second end's share of each texel, of 64.
static void read_weights(bit_reader *bits, uint32_t width, uint32_t anchors, uint32_t weights[BLOCK_TEXELS])
{
    uint32_t steps = (1U << width) - 1;
    for (uint32_t i = 0; i < BLOCK_TEXELS; i++)
        weights[i] = (64 * take(bits, width - (anchors >> i & 1U)) + steps / 2) / steps;
}

texel_block block_decode_bc7(const uint8_t *bytes)
{
    texel_block block = {0};
    if (bytes[0] == 0) // A reserved mode.
        return block;

    bit_reader bits;
    memcpy(&bits, bytes, sizeof bits);
    const bc7_mode *mode = modes;
    while (take(&bits, 1) == 0)
        mode++;
    uint32_t partition = take(&bits, mode->partition_bits);
    uint32_t rotation = take(&bits, mode->rotation_bits);
    uint32_t color_set = take(&bits, mode->selector_bits);
    uint32_t alpha_set = mode->index_bits[1] > 0 ? 1 - color_set : 0;
    uint32_t ends[MOST_ENDS][4] = {0};
    read_ends(&bits, mode, ends);

    uint32_t subset_bits = mode->subsets - 1U;
    uint32_t subsets = subset_bits > 0 ? subsets_of[subset_bits - 1][partition] : 0;
    uint32_t weights[2][BLOCK_TEXELS] = {0};
    for (int set = 0; set < 2 && mode->index_bits[set] > 0; set++)
        read_weights(&bits, mode->index_bits[set], subset_bits > 0 ? anchors_of[subset_bits - 1][partition] : 1,
                     weights[set]);

    for (int i = 0; i < BLOCK_TEXELS; i++, subsets >>= subset_bits) {
        size_t first = 2 * (size_t)(subsets & ((1U << subset_bits) - 1));
        for (uint32_t channel = 0; channel < 4; channel++) {
            uint32_t weight = weights[channel == ALPHA ? alpha_set : color_set][i];

            // A rotation swaps alpha with one of the colours.
            uint32_t place = channel + 1 == rotation            ? ALPHA
                             : channel == ALPHA && rotation > 0 ? rotation - 1
                                                                : channel;
            block.texels[i][place] =
                (uint8_t)(((64 - weight) * ends[first][channel] + weight * ends[first + 1][channel] + 32) / 64);
        }
    }
    return block;
}
