// A pool of worker threads that take indices from a stack of jobs, so that nested work finishes first.
#include "base/jobs.h"

#include "base/system.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

enum {
    MOST_WORKERS = 64
};

struct jobs {
    pthread_mutex_t lock;
    pthread_cond_t work_added, work_finished;
    task *waiting; // Jobs with indices that nobody has taken.
    bool stopping, gives_way;
    uint32_t worker_count;
    pthread_t workers[MOST_WORKERS];
};

// Called, and returns, with the lock held.
static void run_one_index(jobs *pool, task *work)
{
    uint32_t index = work->started++;
    if (work->started == work->count) {
        task **link = &pool->waiting;
        while (*link != work)
            link = &(*link)->next;
        *link = work->next;
    }

    pthread_mutex_unlock(&pool->lock);
    work->function(work->context, index);
    pthread_mutex_lock(&pool->lock);

    if (++work->finished == work->count)
        pthread_cond_broadcast(&pool->work_finished);
}

static void *work_until_stopped(void *argument)
{
    jobs *pool = argument;
    if (pool->gives_way)
        system_lower_thread_priority();
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (pool->waiting)
            run_one_index(pool, pool->waiting);
        else
            pthread_cond_wait(&pool->work_added, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static jobs *create(uint32_t workers, bool gives_way)
{
    jobs *pool = memory_zeroed(1, sizeof *pool);
    if (!pool)
        return NULL;

    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work_added, NULL);
    pthread_cond_init(&pool->work_finished, NULL);

    pool->gives_way = gives_way;
    while (pool->worker_count < workers && pool->worker_count < MOST_WORKERS &&
           pthread_create(&pool->workers[pool->worker_count], NULL, work_until_stopped, pool) == 0)
        pool->worker_count++;

    if (pool->worker_count == 0) {
        jobs_destroy(pool);
        return NULL;
    }
    return pool;
}

jobs *jobs_create(void)
{
    return create(system_core_count(), false);
}

jobs *jobs_create_background(void)
{
    uint32_t cores = system_core_count();
    return create(cores - cores / 4, true);
}

void jobs_destroy(jobs *pool)
{
    if (!pool)
        return;

    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->work_added);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);

    pthread_cond_destroy(&pool->work_finished);
    pthread_cond_destroy(&pool->work_added);
    pthread_mutex_destroy(&pool->lock);
    memory_free(pool);
}

void jobs_start(jobs *pool, task *work)
{
    work->started = work->finished = 0;
    if (!pool || work->count == 0) {
        for (; work->finished < work->count; work->finished++)
            work->function(work->context, work->started++);
        return;
    }

    pthread_mutex_lock(&pool->lock);
    work->next = pool->waiting;
    pool->waiting = work;
    pthread_cond_broadcast(&pool->work_added);
    pthread_mutex_unlock(&pool->lock);
}

bool jobs_done(jobs *pool, const task *work)
{
    if (!pool)
        return true;

    pthread_mutex_lock(&pool->lock);
    bool done = work->finished == work->count;
    pthread_mutex_unlock(&pool->lock);
    return done;
}

void jobs_wait(jobs *pool, task *work)
{
    if (!pool)
        return;

    pthread_mutex_lock(&pool->lock);
    while (work->started < work->count)
        run_one_index(pool, work);
    while (work->finished < work->count)
        pthread_cond_wait(&pool->work_finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

bool jobs_watch(jobs *pool, const task *work, uint32_t timeout_ms)
{
    if (!pool)
        return true;

    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    int64_t nanoseconds = end.tv_nsec + (int64_t)timeout_ms * 1000000;
    end = (struct timespec){end.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};

    pthread_mutex_lock(&pool->lock);
    for (int timed_out = 0; work->finished < work->count && !timed_out;)
        timed_out = pthread_cond_timedwait(&pool->work_finished, &pool->lock, &end);
    bool done = work->finished == work->count;
    pthread_mutex_unlock(&pool->lock);
    return done;
}

void jobs_for(jobs *pool, uint32_t count, job_function function, void *context)
{
    task work = {.function = function, .context = context, .count = count};
    if (count == 1)
        pool = NULL;
    jobs_start(pool, &work);
    jobs_wait(pool, &work);
}
