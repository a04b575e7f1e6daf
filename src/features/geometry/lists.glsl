// The lists of the geometry passes, for a shader whose parameters have `counters` and `phase`.

gpu_list_pointer list_of_phase(uint index, uint phase)
{
    return SKIP(gpu_list, params.counters, index + (index < LIST_CLUSTERS ? 0 : phase * LISTS_IN_A_PHASE));
}

gpu_list_pointer list_at(uint index)
{
    return list_of_phase(index, params.phase);
}

// `kind` is LIST_CLUSTERS or LIST_PIECES. The second phase's slots follow on from the first's.
uint slot_of(uint kind, uint program, uint place)
{
    place += params.phase > 0 ? list_of_phase(kind + program, 0).at[0].wanted : 0;
    return kind == LIST_CLUSTERS ? params.counters.at[0].shares[program].first + place
                                 : params.counters.at[0].shares[program].end - 1 - place;
}
