#include "daemon/util/worker.h"

#include <assert.h>
#include <stdlib.h>

#include "lib/base/memory.h"

struct worker {
    uv_async_t wake_loop;
    uv_thread_t thread;
    size_t unfinished; /* known to the loop alone */
    uv_mutex_t lock;   /* guards the rest */
    uv_cond_t wake_thread;
    struct link waiting, finished;
    bool is_stopping;
};

static struct job *take_first(struct link *jobs)
{
    if (list_is_empty(jobs))
        return NULL;
    struct job *job = CONTAINER_OF(jobs->next, struct job, link);
    list_remove(&job->link);
    return job;
}

static void work(void *context)
{
    struct worker *worker = context;
    for (;;) {
        uv_mutex_lock(&worker->lock);
        while (list_is_empty(&worker->waiting) && !worker->is_stopping)
            uv_cond_wait(&worker->wake_thread, &worker->lock);
        struct job *job = take_first(&worker->waiting);
        uv_mutex_unlock(&worker->lock);
        if (!job)
            return;
        job->run(job);
        uv_mutex_lock(&worker->lock);
        list_insert(&worker->finished, &job->link);
        uv_mutex_unlock(&worker->lock);
        uv_async_send(&worker->wake_loop);
    }
}

static void on_finished(uv_async_t *handle)
{
    struct worker *worker = CONTAINER_OF(handle, struct worker, wake_loop);
    /* Jobs that `done` submits wait for the next turn, so that they cannot hold the loop. */
    for (size_t turns = worker->unfinished; turns > 0; turns--) {
        uv_mutex_lock(&worker->lock);
        struct job *job = take_first(&worker->finished);
        uv_mutex_unlock(&worker->lock);
        if (!job)
            return;
        if (--worker->unfinished == 0)
            uv_unref((uv_handle_t *)handle);
        job->done(job);
    }
}

struct worker *worker_new(uv_loop_t *loop)
{
    struct worker *worker = memory_new(1, sizeof *worker);
    list_init(&worker->waiting);
    list_init(&worker->finished);
    if (uv_async_init(loop, &worker->wake_loop, on_finished) || uv_mutex_init(&worker->lock) ||
        uv_cond_init(&worker->wake_thread) || uv_thread_create(&worker->thread, work, worker))
        abort();
    uv_unref((uv_handle_t *)&worker->wake_loop);
    return worker;
}

static void on_closed(uv_handle_t *handle)
{
    free(CONTAINER_OF(handle, struct worker, wake_loop));
}

void worker_free(struct worker *worker)
{
    assert(worker->unfinished == 0);
    uv_mutex_lock(&worker->lock);
    worker->is_stopping = true;
    uv_mutex_unlock(&worker->lock);
    uv_cond_signal(&worker->wake_thread);
    uv_thread_join(&worker->thread);
    uv_cond_destroy(&worker->wake_thread);
    uv_mutex_destroy(&worker->lock);
    uv_close((uv_handle_t *)&worker->wake_loop, on_closed);
}

void worker_submit(struct worker *worker, struct job *job)
{
    worker->unfinished++;
    uv_ref((uv_handle_t *)&worker->wake_loop);
    uv_mutex_lock(&worker->lock);
    list_insert(&worker->waiting, &job->link);
    uv_mutex_unlock(&worker->lock);
    uv_cond_signal(&worker->wake_thread);
}
