#include "daemon/net/outbox.h"

#include "proto/pack.h"

void outbox_add(struct outbox *outbox, const struct store *store, struct text reply,
                uint64_t ticket)
{
    size_t start = frame_begin(&outbox->frames);
    buffer_append_text(&outbox->frames, reply);
    frame_end(&outbox->frames, start);

    struct outbox_group *last =
        outbox->group_count ? &outbox->groups[outbox->group_count - 1] : NULL;
    bool must_wait_longer = last && ticket > last->ticket && !store_has(store, ticket);
    if (!last || (must_wait_longer && outbox->group_count < COUNT_OF(outbox->groups))) {
        last = &outbox->groups[outbox->group_count++];
        *last = (struct outbox_group){0};
    }
    last->bytes += outbox->frames.size - start;
    last->ticket = ticket > last->ticket ? ticket : last->ticket;
}

struct text outbox_ready(const struct outbox *outbox, const struct store *store)
{
    struct text ready = {outbox->frames.data, 0};
    for (size_t i = 0; i < outbox->group_count && store_has(store, outbox->groups[i].ticket); i++)
        ready.size += outbox->groups[i].bytes;
    return ready;
}

void outbox_drop_ready(struct outbox *outbox, const struct store *store)
{
    buffer_consume(&outbox->frames, outbox_ready(outbox, store).size);
    while (outbox->group_count && store_has(store, outbox->groups[0].ticket))
        memmove(outbox->groups, outbox->groups + 1, --outbox->group_count * sizeof *outbox->groups);
}
