#include "features/probes/held.h"

#include <string.h>

enum {
    KEPT_TICKS = 8,
};

static void let_go(held_probe *probe, gpu *device)
{
    gpu_buffer *buffers[] = {&probe->shown.buffer, &probe->fading.buffer, &probe->next.buffer, &probe->scratch};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        gpu_buffer_destroy(device, buffers[i]);
}

void probes_free(probe_set *probes, gpu *device)
{
    for (uint32_t i = 0; i < probes->held.count; i++)
        let_go(&probes->held.items[i], device);
    ARRAY_FREE(probes->held);
    ARRAY_FREE(probes->wanted);
    placed_probes_free(&probes->placed);
}

float held_probe_fade(const probe_set *probes, const held_probe *probe)
{
    return probe->is_sudden ? 1 : MIN((float)(probes->tick - probe->shown_tick + 1) / PROBE_FADE_TICKS, 1);
}

void held_probes_age(graph *frame, const probes_job *job)
{
    probe_set *probes = job->probes;
    if (job->is_repeat || probes->frame_count == job->scene->source->frame_count)
        return;

    bool has_failed = probes->failures != graph_failures(frame);
    probes->failures = graph_failures(frame);
    probes->frame_count = job->scene->source->frame_count;
    probes->tick++;

    // Whether a frame was whole is known only once it has finished.
    bool was_incomplete = !job->is_still && !graph_stats(frame).complete;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < probes->held.count; i++) {
        held_probe *probe = &probes->held.items[i];
        probe->next.is_doubtful |= was_incomplete;
        probe->shown.is_doubtful |= was_incomplete && probes->tick - probe->shown_tick <= GPU_FRAMES_IN_FLIGHT;
        if (held_probe_fade(probes, probe) == 1)
            gpu_buffer_destroy(graph_device(frame), &probe->fading.buffer);

        if (has_failed || probes->tick - probe->wanted_tick > KEPT_TICKS)
            let_go(probe, graph_device(frame));
        else if (kept++ != i)
            probes->held.items[kept - 1] = *probe;
    }
    probes->held.count = kept;
}

// Of the first whose key is no less.
static uint32_t place_of(const probe_set *probes, const probe_key *key)
{
    uint32_t low = 0;
    for (uint32_t high = probes->held.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (memcmp(&probes->held.items[middle].key, key, sizeof *key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

held_probe *held_probe_find(const probe_set *probes, const probe_key *key)
{
    uint32_t place = place_of(probes, key);
    bool is_found = place < probes->held.count && memcmp(&probes->held.items[place].key, key, sizeof *key) == 0;
    return is_found ? &probes->held.items[place] : NULL;
}

static held_probe *insert(probe_set *probes, const probe_key *key)
{
    if (!ARRAY_RESERVE(probes->held, (size_t)probes->held.count + 1))
        return NULL;

    uint32_t place = place_of(probes, key);
    held_probe *probe = &probes->held.items[place];
    memmove(probe + 1, probe, (probes->held.count++ - place) * sizeof *probe);
    *probe = (held_probe){.key = *key, .shown_tick = probes->tick};
    return probe;
}

bool held_probes_admit(probe_set *probes, bool is_still)
{
    for (uint32_t i = 0; i < probes->held.count; i++)
        probes->held.items[i].wanted = NULL;

    for (uint32_t i = 0; i < probes->wanted.count; i++) {
        const wanted_probe *wanted = &probes->wanted.items[i];
        held_probe *probe = held_probe_find(probes, &wanted->key);
        probe = probe ? probe : insert(probes, &wanted->key);
        if (!probe)
            return false;

        // The largest side that any batch of this frame or the last has asked for; but a still has no past.
        bool is_forgotten = is_still ? !probe->wanted : probes->tick - probe->side_tick > 1;
        if (is_forgotten || wanted->side >= probe->side) {
            probe->side = wanted->side;
            probe->side_tick = probes->tick;
        }
        if (!probe->wanted || wanted->size > probe->wanted->size)
            probe->wanted = wanted;
        probe->wanted_tick = probes->tick;
    }
    return true;
}
