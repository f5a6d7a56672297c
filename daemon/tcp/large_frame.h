/* Decoding a frame on a thread, when it is so large that other clients would notice. */
#ifndef DAEMON_TCP_LARGE_FRAME_H
#define DAEMON_TCP_LARGE_FRAME_H

#include "daemon/util/worker.h"
#include "lib/base/buffer.h"
#include "lib/codec/unpack.h"

#define LARGE_FRAME_BYTES (512 << 10)

struct large_frame {
    struct job job;
    void *owner; /* set it to NULL to give the frame up */
    void (*on_decoded)(struct large_frame *frame);

    /* The worker's until `on_decoded`, which may take over the buffer and the arena. */
    struct buffer source;
    struct text body;
    struct arena arena;
    struct value request;
    enum unpack_result result;
};

/* Decodes a frame's body, which must be exactly one value. */
enum unpack_result frame_decode(struct text body, struct arena *arena, struct value *request);

/* Takes over `source`, which `body` lies in. The frame is freed after `on_decoded`. */
struct large_frame *large_frame_start(struct worker *worker, struct buffer *source,
                                      struct text body,
                                      void (*on_decoded)(struct large_frame *frame), void *owner);

#endif
