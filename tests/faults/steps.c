#include "steps.h"

#include <execinfo.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <xxhash.h>

enum {
    MOST_STACKS = 1 << 16,
    DEEPEST_STACK = 48,
};

typedef struct stack_record {
    uint64_t hash;
    uint32_t attempt, seen, failed;
} stack_record;

static stack_record stacks[MOST_STACKS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint32_t most_repeats, attempt;
static _Atomic step_kind armed;
static const char *_Atomic failed_step;
static atomic_bool is_lasting;
static atomic_long blocks;

bool step_fails(step_kind kind, const char *name)
{
    if (kind != armed)
        return false;
    if (failed_step)
        return is_lasting;

    void *frames[DEEPEST_STACK];
    uint64_t hash = XXH3_64bits_withSeed(frames, (size_t)backtrace(frames, DEEPEST_STACK) * sizeof *frames, kind);
    pthread_mutex_lock(&lock);
    size_t slot = hash % MOST_STACKS;
    while (stacks[slot].hash && stacks[slot].hash != hash)
        slot = (slot + 1) % MOST_STACKS;

    stack_record *record = &stacks[slot];
    *record = (stack_record){hash, attempt, record->attempt == attempt ? record->seen + 1 : 1, record->failed};
    bool fails = kind == armed && !failed_step && record->seen > record->failed && record->failed < most_repeats;
    if (fails) {
        record->failed++;
        failed_step = name;
    }
    pthread_mutex_unlock(&lock);
    return fails;
}

static void *resize(__attribute__((unused)) void *user, void *memory, size_t size)
{
    if (step_fails(STEP_CREATES, "an allocation"))
        return NULL;
    blocks += !memory;
    return realloc(memory, size);
}

static void release(__attribute__((unused)) void *user, void *memory)
{
    blocks--;
    free(memory);
}

void steps_start(uint32_t repeats)
{
    most_repeats = repeats;
    ql_set_allocator(&(ql_allocator){NULL, resize, release}, NULL);
}

void steps_set_lasting(bool lasts)
{
    is_lasting = lasts;
}

void attempt_begin(step_kind kind)
{
    pthread_mutex_lock(&lock);
    attempt++;
    failed_step = NULL;
    armed = kind;
    pthread_mutex_unlock(&lock);
}

const char *attempt_end(void)
{
    pthread_mutex_lock(&lock);
    armed = 0;
    const char *name = failed_step;
    pthread_mutex_unlock(&lock);
    return name;
}

long live_blocks(void)
{
    return blocks;
}
