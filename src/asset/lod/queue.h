// A priority queue of numbered items that sorts costs only to an eighth of an octave, and so takes constant time.
#pragma once

#include "base/maths.h"

#include <string.h>

enum {
    QUEUE_BUCKETS = 512,                         // Costs from 2^-56 to 2^8.
    QUEUE_FIRST_FLOAT_BUCKET = (127 - 56) << 3u, // A float's exponent, and three bits of its fraction.
};

// Starts zeroed but for `next`, which has room for every item. An item is in it at most once.
typedef struct cost_queue {
    uint32_t first[QUEUE_BUCKETS], last[QUEUE_BUCKETS]; // Items plus one.
    uint32_t *next;
    uint32_t bucket; // Of the last item taken. Nothing goes in below it.
} cost_queue;

static inline uint32_t queue_bucket(float cost)
{
    int32_t bits;
    memcpy(&bits, &cost, sizeof bits);
    return (uint32_t)CLAMP(bits / (1 << 20) - QUEUE_FIRST_FLOAT_BUCKET, 0, QUEUE_BUCKETS - 1);
}

static inline void queue_put(cost_queue *queue, uint32_t item, uint32_t bucket)
{
    bucket = CLAMP(bucket, queue->bucket, QUEUE_BUCKETS - 1);
    queue->next[item] = 0;
    *(queue->first[bucket] ? &queue->next[queue->last[bucket] - 1] : &queue->first[bucket]) = item + 1;
    queue->last[bucket] = item + 1;
}

// Puts back an item whose cost has turned out higher than its place said, and returns true if so.
static inline bool queue_defer(cost_queue *queue, uint32_t item, float cost)
{
    uint32_t bucket = queue_bucket(cost);
    if (bucket > queue->bucket)
        queue_put(queue, item, bucket);
    return bucket > queue->bucket;
}

// False if the queue is empty, which leaves it as new.
static inline bool queue_take(cost_queue *queue, uint32_t *item)
{
    while (!queue->first[queue->bucket]) {
        queue->bucket = (queue->bucket + 1) % QUEUE_BUCKETS;
        if (queue->bucket == 0)
            return false;
    }
    *item = queue->first[queue->bucket] - 1;
    queue->first[queue->bucket] = queue->next[*item];
    return true;
}
