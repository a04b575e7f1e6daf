// A point's chief lamp: of those with shadows, the one that gives it the most light.
//
// It is kept in a word. From the lowest: 20 bits of its index among the view's seen lamps, 8 of the share that its
// shadow map lets through, and 4 of its lead.
#ifndef SHADING_CHIEF_LAMP_GLSL
#define SHADING_CHIEF_LAMP_GLSL

#include "shading/common.glsl"

struct lamp_contest {
    uint leader;
    float leading, runner_up; // Luminances.
};

void contest_enter(inout lamp_contest contest, uint index, float share, float given)
{
    contest.runner_up = max(contest.runner_up, min(given, contest.leading));
    if (given > contest.leading)
        contest.leader = index | uint(share * 255 + 0.01) << 20;
    contest.leading = max(contest.leading, given);
}

// The lead falls to 0 as another lamp draws level, so that no edge shows where they change places, and as the lamp
// sinks under a twentieth of all the point's light.
uint contest_chief(lamp_contest contest, float total)
{
    if (contest.leading <= contest.runner_up)
        return 0;
    float lead = min(3 - 3 * contest.runner_up / contest.leading, 20 * contest.leading / total - 1);
    return contest.leader | uint(saturate(lead) * 15 + 0.5) << 28;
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
