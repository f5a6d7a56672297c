#include "daemon/tcp/large_frame.h"

#include <stdlib.h>

#include "lib/base/memory.h"
#include "proto/rows_decode.h"

enum unpack_result frame_decode(struct text body, struct arena *arena, struct value *request)
{
    enum unpack_result result = rows_unpack_request(&body, arena, request);
    return result == UNPACK_OK && body.size > 0 ? UNPACK_MALFORMED : result;
}

static void decode(struct job *job)
{
    struct large_frame *frame = CONTAINER_OF(job, struct large_frame, job);
    frame->result = frame_decode(frame->body, &frame->arena, &frame->request);
}

static void on_done(struct job *job)
{
    struct large_frame *frame = CONTAINER_OF(job, struct large_frame, job);
    if (frame->owner)
        frame->on_decoded(frame);
    arena_free(&frame->arena);
    buffer_free(&frame->source);
    free(frame);
}

struct large_frame *large_frame_start(struct worker *worker, struct buffer *source,
                                      struct text body,
                                      void (*on_decoded)(struct large_frame *frame), void *owner)
{
    struct large_frame *frame = memory_new(1, sizeof *frame);
    *frame = (struct large_frame){.job = {.run = decode, .done = on_done},
                                  .owner = owner,
                                  .on_decoded = on_decoded,
                                  .source = *source,
                                  .body = body};
    *source = (struct buffer){0};
    worker_submit(worker, &frame->job);
    return frame;
}
