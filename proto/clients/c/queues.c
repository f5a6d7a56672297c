#include "proto/clients/c/queues.h"

#include <stdlib.h>

void message_list_free(struct message_list *list)
{
    free(list->messages.items);
    arena_free(&list->arena);
}

void queues_init(struct queues *queues)
{
    *queues = (struct queues){0};
    pthread_mutex_init(&queues->lock, NULL);
}

void queues_free(struct queues *queues)
{
    for (size_t i = 0; i < queues->batch_count; i++)
        pending_batch_free(queues->batches[i]);
    for (size_t i = 0; i < queues->edits.count; i++)
        request_free(queues->edits.items[i]);
    free(queues->edits.items);
    message_list_free(&queues->inbox);
    pthread_mutex_destroy(&queues->lock);
}

void queues_put_batch(struct queues *queues, struct pending_batch *batch)
{
    pthread_mutex_lock(&queues->lock);
    if (queues->batch_count == (queues->connected ? QUEUES_BATCHES_MAX : 1))
        pending_batch_absorb(batch, queues->batches[--queues->batch_count]);
    queues->batches[queues->batch_count++] = batch;
    pthread_mutex_unlock(&queues->lock);
}

struct pending_batch *queues_take_batch(struct queues *queues)
{
    pthread_mutex_lock(&queues->lock);
    struct pending_batch *oldest = queues->batch_count ? queues->batches[0] : NULL;
    if (oldest)
        memmove(queues->batches, queues->batches + 1,
                --queues->batch_count * sizeof *queues->batches);
    pthread_mutex_unlock(&queues->lock);
    return oldest;
}

static struct picket_request *remove_edit(struct queues *queues, size_t index)
{
    struct picket_request **place = &queues->edits.items[index];
    struct picket_request *removed = *place;
    memmove(place, place + 1, (--queues->edits.count - index) * sizeof *place);
    return removed;
}

/* A lasting change matters again when the run ends, so a transient one leaves it be. */
static bool replaces(const struct picket_request *edit, const struct picket_request *waiting)
{
    return waiting->owned_zone && strcmp(waiting->owned_zone, edit->owned_zone) == 0 &&
           (*waiting->run || !*edit->run);
}

bool queues_put_edit(struct queues *queues, struct picket_request *edit)
{
    pthread_mutex_lock(&queues->lock);
    for (size_t i = queues->edits.count; edit->owned_zone && i-- > 0;)
        if (replaces(edit, queues->edits.items[i]))
            request_free(remove_edit(queues, i));
    bool has_room = queues->edits.count < QUEUES_EDITS_MAX;
    if (has_room)
        *ARRAY_ADD(&queues->edits) = edit;
    else
        request_free(edit);
    pthread_mutex_unlock(&queues->lock);
    return has_room;
}

void queues_return_edit(struct queues *queues, struct picket_request *edit)
{
    pthread_mutex_lock(&queues->lock);
    *ARRAY_ADD(&queues->edits) = NULL;
    struct picket_request **items = queues->edits.items;
    memmove(items + 1, items, (queues->edits.count - 1) * sizeof *items);
    items[0] = edit;
    pthread_mutex_unlock(&queues->lock);
}

void queues_end_run(struct queues *queues)
{
    pthread_mutex_lock(&queues->lock);
    for (size_t i = queues->edits.count; i-- > 0;)
        if (*queues->edits.items[i]->run)
            request_free(remove_edit(queues, i));
    pthread_mutex_unlock(&queues->lock);
}

struct picket_request *queues_take_edit(struct queues *queues)
{
    pthread_mutex_lock(&queues->lock);
    const char *run = queues->edits.count ? queues->edits.items[0]->run : NULL;
    bool is_ready =
        run && (!*run || !queues->batch_count || strcmp(run, queues->batches[0]->run) == 0);
    struct picket_request *oldest = is_ready ? remove_edit(queues, 0) : NULL;
    pthread_mutex_unlock(&queues->lock);
    return oldest;
}

bool queues_has_edit(struct queues *queues)
{
    pthread_mutex_lock(&queues->lock);
    bool has_edit = queues->edits.count > 0;
    pthread_mutex_unlock(&queues->lock);
    return has_edit;
}

bool queues_has_work(struct queues *queues)
{
    pthread_mutex_lock(&queues->lock);
    bool has_work = queues->batch_count > 0 || queues->edits.count > 0;
    pthread_mutex_unlock(&queues->lock);
    return has_work;
}

void queues_connect(struct queues *queues)
{
    pthread_mutex_lock(&queues->lock);
    queues->connected = true;
    pthread_mutex_unlock(&queues->lock);
}

bool queues_is_idle(struct queues *queues)
{
    pthread_mutex_lock(&queues->lock);
    bool is_idle = !queues->connected && !queues->batch_count && !queues->edits.count;
    pthread_mutex_unlock(&queues->lock);
    return is_idle;
}

void queues_disconnect(struct queues *queues, struct pending_batch *unanswered)
{
    pthread_mutex_lock(&queues->lock);
    struct pending_batch *newest = unanswered;
    for (size_t i = 0; i < queues->batch_count; i++) {
        pending_batch_absorb(queues->batches[i], newest);
        newest = queues->batches[i];
    }
    queues->batches[0] = newest;
    queues->batch_count = newest != NULL;
    queues->connected = false;
    pthread_mutex_unlock(&queues->lock);
}

void queues_put_message(struct queues *queues, const struct value *fields)
{
    pthread_mutex_lock(&queues->lock);
    struct message_list *inbox = &queues->inbox;
    ARRAY_ADD(&inbox->messages)->fields = value_copy(fields, &inbox->arena);
    pthread_mutex_unlock(&queues->lock);
}

size_t queues_message_count(struct queues *queues)
{
    pthread_mutex_lock(&queues->lock);
    size_t count = queues->inbox.messages.count;
    pthread_mutex_unlock(&queues->lock);
    return count;
}

struct message_list queues_take_messages(struct queues *queues)
{
    pthread_mutex_lock(&queues->lock);
    struct message_list inbox = queues->inbox;
    queues->inbox = (struct message_list){0};
    pthread_mutex_unlock(&queues->lock);
    return inbox;
}
