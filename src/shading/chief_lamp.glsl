// A point's chief lamp: of those with shadows, the one that gives it the most light.
//
// It is kept in a word. From the lowest: 20 bits of its index among the view's seen lamps, 8 of the share that its
// shadow map lets through, and 4 of its lead.
#ifndef SHADING_CHIEF_LAMP_GLSL
#define SHADING_CHIEF_LAMP_GLSL

#include "shading/common.glsl"

struct lamp_contest {
    uvec2 leaders; // The first and the second.
    vec3 lights;   // Their luminances, and the third's.
};

const lamp_contest NO_CONTEST = lamp_contest(uvec2(0), vec3(0));

uint chief_pack(uint index, float share, float lead)
{
    return index | uint(share * 255 + 0.01) << 20 | uint(saturate(lead) * 15 + 0.5) << 28;
}

void contest_enter(inout lamp_contest contest, uint index, float share, float given)
{
    uint entry = chief_pack(index, share, 0);
    if (given > contest.lights.y)
        contest.leaders = given > contest.lights.x ? uvec2(entry, contest.leaders.x) : uvec2(contest.leaders.x, entry);
    contest.lights = max(contest.lights, min(vec3(given, contest.lights.xy), given));
}

// The lead falls to 0 as a rival draws level, so that no edge shows where they change places, and as the lamp sinks
// under a twentieth of all the point's light.
uint with_lead(uint leader, float light, float rival, float total)
{
    return light > rival ? leader | chief_pack(0, 0, min(3 - 3 * rival / light, 20 * light / total - 1)) : 0;
}

uint contest_chief(lamp_contest contest, float total)
{
    return with_lead(contest.leaders.x, contest.lights.x, contest.lights.y, total);
}

uint chief_index(uint chief)
{
    return chief & 0xfffff;
}

float chief_share(uint chief)
{
    return (chief >> 20 & 255) / 255.0;
}

float chief_lead(uint chief)
{
    return (chief >> 28) / 15.0;
}

#endif
