#include "daemon/tcp/reply_queue.h"

#include "lib/codec/pack.h"

enum { COPIED_BYTES_MAX = 512 << 10 };

/* Moving bytes within their buffer costs a fraction of copying them to fresh memory. */
static void join(struct buffer *frames, struct buffer *reply)
{
    buffer_reserve(reply, frames->size);
    memmove(reply->data + frames->size, reply->data, reply->size);
    memcpy(reply->data, frames->data, frames->size);
    reply->size += frames->size;
    buffer_free(frames);
    *frames = *reply;
    *reply = (struct buffer){0};
}

void reply_queue_add(struct reply_queue *queue, const struct journal *journal, struct buffer *reply,
                     uint64_t commit_id)
{
    size_t start = frame_begin(&queue->frames);
    if (reply->size > COPIED_BYTES_MAX)
        join(&queue->frames, reply);
    else
        buffer_append_text(&queue->frames, buffer_text(reply));
    frame_end(&queue->frames, start);

    struct reply_group *last = queue->group_count ? &queue->groups[queue->group_count - 1] : NULL;
    bool must_wait_longer = last && commit_id > last->commit_id && !journal_has(journal, commit_id);
    if (!last || (must_wait_longer && queue->group_count < COUNT_OF(queue->groups))) {
        last = &queue->groups[queue->group_count++];
        *last = (struct reply_group){0};
    }
    last->bytes += queue->frames.size - start;
    last->commit_id = commit_id > last->commit_id ? commit_id : last->commit_id;
}

struct text reply_queue_ready(const struct reply_queue *queue, const struct journal *journal)
{
    struct text ready = {queue->frames.data, 0};
    for (size_t i = 0; i < queue->group_count && journal_has(journal, queue->groups[i].commit_id);
         i++)
        ready.size += queue->groups[i].bytes;
    return ready;
}

void reply_queue_drop_ready(struct reply_queue *queue, const struct journal *journal)
{
    buffer_consume(&queue->frames, reply_queue_ready(queue, journal).size);
    while (queue->group_count && journal_has(journal, queue->groups[0].commit_id))
        memmove(queue->groups, queue->groups + 1, --queue->group_count * sizeof *queue->groups);
}
