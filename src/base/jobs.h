// A pool of worker threads.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct jobs jobs;
typedef void (*job_function)(void *context, uint32_t index);

// A function to call once for each index. Its owner keeps it in place from jobs_start until it is done.
typedef struct task {
    job_function function;
    void *context;
    uint32_t count;
    uint32_t started, finished; // The pool's.
    struct task *next;          // The pool's.
} task;

// One worker a core. NULL when memory runs out. Every function here takes a NULL pool, and then works in the caller.
jobs *jobs_create(void);

// For work that must not slow the host: its workers leave a quarter of the cores free, and give way to other threads.
jobs *jobs_create_background(void);

// Every job must be done first.
void jobs_destroy(jobs *pool);

void jobs_start(jobs *pool, task *work);
bool jobs_done(jobs *pool, const task *work);

// Helps with the job until it is done. A job may start and wait for others.
void jobs_wait(jobs *pool, task *work);

// Waits for the job, without helping, for at most this long. True if it is done.
bool jobs_watch(jobs *pool, const task *work, uint32_t timeout_ms);

// Starts a job and waits for it.
void jobs_for(jobs *pool, uint32_t count, job_function function, void *context);
