/* A thread that runs jobs for the loop, one at a time and in order. Each kind of slow work has a
 * worker of its own, so that a commit never waits behind a reload as it could in libuv's pool. */
#ifndef DAEMON_UTIL_WORKER_H
#define DAEMON_UTIL_WORKER_H

#include <uv.h>

#include "lib/base/list.h"

/* Lives inside its owner's struct, which must stay until `done` has been called. */
struct job {
    struct link link;
    void (*run)(struct job *job);  /* on the worker's thread */
    void (*done)(struct job *job); /* then on the loop */
};

struct worker;

/* A worker keeps the loop running only while it has jobs. */
struct worker *worker_new(uv_loop_t *loop);

/* Requires that it has no jobs. Its memory goes once the loop has run again. */
void worker_free(struct worker *worker);

void worker_submit(struct worker *worker, struct job *job);

#endif
