#include "cli/writer.h"

#include "cli/delivery.h"
#include "cli/report.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

enum {
    MOST_THREADS = 32,
    MOST_WAITING_BYTES = 256 << 20,
    MOST_WAITING = 2048,
    PATIENCE_S = 5, // After a signal. A pipe may never take its file.
};

struct writer {
    writer_desc desc;
    video film;
    pthread_t threads[MOST_THREADS];
    int thread_count, most_threads;
    sigset_t signals;
    pthread_t watcher;

    pthread_mutex_t lock; // Guards the rest.
    pthread_cond_t has_work, has_room;
    delivery *first, *last; // Waiting.
    delivery *written;      // Those that can be undone.
    size_t unwritten, unwritten_bytes;
    int busy;
    bool is_ending;
    size_t failures;
    ql_error fault; // The one that ended the writing.
};

// Called with the lock held.
static void note_outcome(writer *files, delivery *item, const ql_error *fault)
{
    if (fault && files->desc.jobs_path)
        report_line(files->desc.jobs_path, item->line, fault->message);
    else if (fault && files->fault.status == QL_OK)
        files->fault = *fault;

    files->failures += fault != NULL;
    files->unwritten--;
    files->unwritten_bytes -= item->bytes;
    if (!fault && files->desc.can_undo) {
        item->next = files->written;
        files->written = item;
    } else {
        delivery_free(item);
    }
    pthread_cond_broadcast(&files->has_room);
}

static void *work(void *context)
{
    writer *files = context;
    pthread_mutex_lock(&files->lock);
    while (!files->is_ending) {
        delivery *item = files->first;
        if (!item) {
            pthread_cond_wait(&files->has_work, &files->lock);
            continue;
        }

        files->first = item->next;
        files->busy++;
        ql_error fault = files->fault;
        pthread_mutex_unlock(&files->lock);

        bool is_written = fault.status == QL_OK && delivery_write(item, &files->film, &fault);
        if (is_written && !files->desc.can_undo)
            delivery_settle(item, true);
        delivery_free_contents(item);

        pthread_mutex_lock(&files->lock);
        files->busy--;
        note_outcome(files, item, is_written ? NULL : &fault);
    }
    pthread_mutex_unlock(&files->lock);
    return NULL;
}

static void settle_all(writer *files, bool are_kept)
{
    while (files->written) {
        delivery *item = files->written;
        files->written = item->next;
        delivery_settle(item, are_kept);
        delivery_free(item);
    }
    video_abandon(&files->film);
}

// The frames that are finished stay, for --resume.
static void *watch_signals(void *context)
{
    writer *files = context;
    int caught = 0;
    sigwait(&files->signals, &caught);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);

    const struct timespec deadline = {time(NULL) + PATIENCE_S, 0};
    pthread_mutex_lock(&files->lock);
    files->is_ending = true;
    while (files->busy > 0 && pthread_cond_timedwait(&files->has_room, &files->lock, &deadline) == 0)
        continue;
    settle_all(files, true);

    signal(caught, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &files->signals, NULL);
    raise(caught);
    return NULL;
}

// One that is ignored, as under nohup, stays so.
static bool take_signals(writer *files)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGTERM};
    sigemptyset(&files->signals);
    for (size_t i = 0; i < sizeof fatal / sizeof fatal[0]; i++) {
        struct sigaction action;
        if (sigaction(fatal[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&files->signals, fatal[i]);
    }

    sigset_t blocked = files->signals;
    sigaddset(&blocked, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    return pthread_create(&files->watcher, NULL, watch_signals, files) == 0;
}

writer *writer_start(const writer_desc *desc, ql_error *error)
{
    writer *files = malloc(sizeof *files);
    if (files)
        *files = (writer){*desc, .lock = PTHREAD_MUTEX_INITIALIZER, .has_work = PTHREAD_COND_INITIALIZER,
                          .has_room = PTHREAD_COND_INITIALIZER};
    if (!files || !take_signals(files)) {
        free(files);
        describe_failure(error, QL_ERROR_MEMORY, "Out of memory.");
        return NULL;
    }

    // A video's frames must stay in order.
    cpu_set_t cores;
    int core_count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : MOST_THREADS;
    files->most_threads = desc->video ? 1 : core_count < MOST_THREADS ? core_count : MOST_THREADS;
    if (!desc->video || video_open(&files->film, desc->video->options, error))
        return files;

    writer_end(files, false);
    return NULL;
}

// Called with the lock held. A lone picture needs only one thread.
static bool has_thread(writer *files)
{
    if ((size_t)files->thread_count <= files->unwritten && files->thread_count < files->most_threads)
        files->thread_count += pthread_create(&files->threads[files->thread_count], NULL, work, files) == 0;
    return files->thread_count > 0;
}

// Called with the lock held, which it gives up.
static bool unlock_and_check(writer *files, ql_error *error)
{
    bool is_sound = files->fault.status == QL_OK;
    if (!is_sound)
        *error = files->fault;
    pthread_mutex_unlock(&files->lock);
    return is_sound;
}

bool writer_post(writer *files, parcel finished, ql_error *error)
{
    delivery *item = delivery_make(finished);
    if (!item)
        return OUT_OF_MEMORY(error);

    pthread_mutex_lock(&files->lock);
    if (!has_thread(files)) {
        pthread_mutex_unlock(&files->lock);
        delivery_free(item);
        return OUT_OF_MEMORY(error);
    }

    while (files->unwritten >= MOST_WAITING || files->unwritten_bytes >= MOST_WAITING_BYTES)
        pthread_cond_wait(&files->has_room, &files->lock);
    *(files->first ? &files->last->next : &files->first) = item;
    files->last = item;
    files->unwritten++;
    files->unwritten_bytes += item->bytes;
    pthread_cond_signal(&files->has_work);
    return unlock_and_check(files, error);
}

bool writer_drain(writer *files, size_t *failures, ql_error *error)
{
    pthread_mutex_lock(&files->lock);
    while (files->unwritten > 0)
        pthread_cond_wait(&files->has_room, &files->lock);
    if (failures)
        *failures = files->failures;
    return unlock_and_check(files, error) && (!files->film.pipe || video_finish(&files->film, error));
}

bool writer_publish_video(writer *files, ql_error *error)
{
    return !files->desc.video || draft_publish(&files->film.file, error);
}

void writer_end(writer *files, bool are_kept)
{
    if (!files)
        return;

    pthread_mutex_lock(&files->lock);
    while (files->unwritten > 0)
        pthread_cond_wait(&files->has_room, &files->lock);
    files->is_ending = true;
    pthread_cond_broadcast(&files->has_work);
    settle_all(files, are_kept);
    pthread_mutex_unlock(&files->lock);

    for (int i = 0; i < files->thread_count; i++)
        pthread_join(files->threads[i], NULL);
    pthread_cancel(files->watcher);
    pthread_join(files->watcher, NULL);
    pthread_sigmask(SIG_UNBLOCK, &files->signals, NULL);
    if (files->film.pipe)
        fclose(files->film.pipe);
    free(files);
}
