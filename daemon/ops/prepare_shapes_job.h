/* Checking and preparing the shapes of a large edit on a worker, before the edit is made. */
#ifndef DAEMON_OPS_PREPARE_SHAPES_JOB_H
#define DAEMON_OPS_PREPARE_SHAPES_JOB_H

#include "daemon/ops/op.h"

/* An op's `prepare`, for a request with `zone` or `zones`. It sets `call->shapes`. */
bool shape_job_prepare(struct call *call);

#endif
