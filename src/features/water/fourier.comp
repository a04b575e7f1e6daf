#version 460
// The inverse Fourier transform of every cascade, a group to each row and then to each column, in Stockham's order.
// Six real fields travel as three complex ones: height and compression, displacement, and slope.
#include "gpu/prelude.glsl"

#include "features/water/tiles.glsl"

const uint HALF = WAVE_TEXELS / 2;

layout(local_size_x = HALF) in;
PARAMETERS(fourier_params);

shared mat3x2 values[2][WAVE_TEXELS];

// Multiplies by a complex number.
mat2 factor(vec2 number)
{
    return mat2(number, -number.y, number.x);
}

mat2 turning(float radians)
{
    return factor(vec2(cos(radians), sin(radians)));
}

mat3x2 mode_now(ivec2 cycles, uint cascade)
{
    uint middle = (cascade * MODE_SIDE + MOST_CYCLES) * MODE_SIDE + MOST_CYCLES;
    int offset = cycles.y * int(MODE_SIDE) + cycles.x;
    wave_mode with = params.modes.at[middle + offset];
    mat2 phase = turning(int(with.periods * params.time) * (-2 * PI / 4294967296.0));
    vec2 height = phase * with.amplitude_m + phase * params.modes.at[middle - offset].amplitude_m * vec2(1, -1);

    float number = length(vec2(cycles)) * 2 * PI / tile_width_m(cascade);
    vec2 heading = tile_axes(cascade) * cycles / max(length(vec2(cycles)), 1);
    vec2 displacement = factor(vec2(-heading.y, heading.x)) * height;
    return mat3x2(factor(vec2(1, number)) * height, displacement, number * displacement);
}

uint row_place(uint row, uint column)
{
    return 2 * ((gl_WorkGroupID.z * MODE_SIDE + row) * WAVE_TEXELS + column);
}

mat3x2 load(uint index)
{
    int cycles = int(index) - (index < HALF ? 0 : int(WAVE_TEXELS));
    if (abs(cycles) > MOST_CYCLES)
        return mat3x2(0);
    if (variant == FOURIER_ROWS)
        return mode_now(ivec2(cycles, int(gl_WorkGroupID.y) - MOST_CYCLES), params.first + gl_WorkGroupID.z);

    uint place = row_place(cycles + MOST_CYCLES, gl_WorkGroupID.y);
    return mat3x2(params.rows.at[place], params.rows.at[place + 1].xy);
}

void store(uint index, mat3x2 value)
{
    if (variant == FOURIER_ROWS) {
        uint place = row_place(gl_WorkGroupID.y, index);
        params.rows.at[place] = vec4(value[0], value[1]);
        params.rows.at[place + 1] = value[2].xyxy;
    } else {
        ivec3 texel = ivec3(gl_WorkGroupID.y, index, gl_WorkGroupID.z);
        imageStore(images[params.shapes], texel, vec4(value[1].x, value[0].x, value[1].y, 0));
        imageStore(images[params.slopes], texel, vec4(value[2], value[0].yy));
    }
}

void main()
{
    uint own = gl_LocalInvocationIndex;
    mat3x2 first = load(own);
    mat3x2 second = load(own + HALF);
    for (uint span = 1, side = 0; span < HALF; span *= 2, side ^= 1) {
        uint within = own % span;
        second = turning(PI * within / span) * second;
        values[side][2 * own - within] = first + second;
        values[side][2 * own - within + span] = first - second;
        barrier();
        first = values[side][own];
        second = values[side][own + HALF];
    }
    second = turning(PI * own / HALF) * second;
    store(own, first + second);
    store(own + HALF, first - second);
}
