#version 460
// For each group of the table: drops probes that are no longer needed, takes in those that were asked for, and chooses
// one to update.
#include "gpu/prelude.glsl"

#include "features/gi/probes.glsl"

layout(local_size_x = 64) in;

// In rounds since a probe was needed.
const uint RESTS_AFTER = 32;
const uint YIELDS_AFTER = 12; // To a new one, if its bucket is full.
const uint EXPIRES_AFTER = 600;

const int FARTHEST_CELLS = 128; // Well before its key would wrap.

void renew_bucket(gi_view_pointer history, uint bucket, uint round, bool clears)
{
    uint stalest = NO_PROBE;
    uint longest_idle = YIELDS_AFTER;
    for (uint slot = bucket * PROBE_BUCKET_SLOTS; slot < (bucket + 1) * PROBE_BUCKET_SLOTS; slot++) {
        uint key = clears ? 0 : history.at[0].keys.at[slot];
        uint idle = round - history.at[0].states.at[slot].needed_round;
        if (key == 0 || idle > EXPIRES_AFTER || any(greaterThan(abs(key_cell(history, key)), ivec3(FARTHEST_CELLS)))) {
            history.at[0].keys.at[slot] = 0;
            idle = ~0u;
        }
        stalest = idle > longest_idle ? slot : stalest;
        longest_idle = max(longest_idle, idle);
    }

    uint wanted = clears ? 0 : history.at[0].requests.at[bucket];
    history.at[0].requests.at[bucket] = 0;
    if (wanted != 0 && stalest != NO_PROBE) {
        history.at[0].keys.at[stalest] = wanted;
        history.at[0].states.at[stalest] = probe_state(round, round, 0, vec2(0), vec2(0), 0, 0, uvec3(0));
    }
}

// The one that has waited longest, but young ones first.
uint choose_probe(gi_view_pointer history, uint group, uint round)
{
    uint chosen = NO_PROBE;
    float most_urgency = 0;
    uint slots = history.at[0].group_buckets * PROBE_BUCKET_SLOTS;
    for (uint slot = group * slots; slot < (group + 1) * slots; slot++) {
        probe_state state = history.at[0].states.at[slot];
        float urgency = (round - state.updated_round + 1) * (1 + 2 / (state.ages.x + 0.01));
        if (history.at[0].keys.at[slot] != 0 && round - state.needed_round <= RESTS_AFTER && urgency > most_urgency) {
            chosen = slot;
            most_urgency = urgency;
        }
    }
    return chosen;
}

void main()
{
    gi_view_pointer history = own_history();
    uint group = gl_GlobalInvocationID.x;
    uint round = round_number();
    if (group >= history.at[0].group_count)
        return;

    uint buckets = history.at[0].group_buckets;
    for (uint bucket = group * buckets; bucket < (group + 1) * buckets; bucket++)
        renew_bucket(history, bucket, round, history.at[0].is_fresh != 0 && ROUND.number == 0);
    history.at[0].chosen.at[group] = choose_probe(history, group, round);
}
