#include "proto/clients/arma3/callback_queue.h"

#include <search.h>
#include <stdlib.h>

#include "proto/clients/arma3/sqf.h"
#include "proto/clients/c/queues.h"

struct open_alarm {
    char *zone, *owner;
};

static int compare_zones(const void *a, const void *b)
{
    return strcmp(((const struct open_alarm *)a)->zone, ((const struct open_alarm *)b)->zone);
}

static void forget(struct callback_queue *callbacks, const char *zone)
{
    struct open_alarm **found =
        tfind(&(struct open_alarm){.zone = (char *)zone}, &callbacks->open_alarms, compare_zones);
    if (!found)
        return;
    struct open_alarm *alarm = *found;
    tdelete(alarm, &callbacks->open_alarms, compare_zones);
    free(alarm->zone);
    free(alarm->owner);
    free(alarm);
}

static void remember(struct callback_queue *callbacks, const char *zone, const char *owner)
{
    forget(callbacks, zone);
    struct open_alarm *alarm = memory_new(1, sizeof *alarm);
    *alarm = (struct open_alarm){memory_copy_string(zone), memory_copy_string(owner)};
    if (!tsearch(alarm, &callbacks->open_alarms, compare_zones))
        abort();
}

/* NULL if none is open. */
static const struct open_alarm *any_alarm(const struct callback_queue *callbacks)
{
    return callbacks->open_alarms ? *(struct open_alarm **)callbacks->open_alarms : NULL;
}

static void enqueue(struct callback_queue *callbacks, const char *type, const struct value *fields)
{
    buffer_append(&callbacks->waiting, type, strlen(type) + 1);
    sqf_write(&callbacks->waiting, fields);
    buffer_append(&callbacks->waiting, "", 1);
}

/* An event that the daemon did not send, with one field, `key`, that says so. */
static void enqueue_own(struct callback_queue *callbacks, const char *type, const char *zone,
                        const char *owner, const char *key, struct value value)
{
    struct arena arena = {0};
    struct value fields = value_new_map(&arena);
    value_put(&fields, "type", value_of_text(text_of(type)));
    value_put(&fields, "zone", value_of_text(text_of(zone)));
    if (owner)
        value_put(&fields, "owner", value_of_text(text_of(owner)));
    value_put(&fields, key, value);
    enqueue(callbacks, type, &fields);
    arena_free(&arena);
}

static void on_message(const struct picket_message *message, void *context)
{
    struct callback_queue *callbacks = context;
    const char *type = picket_message_text(message, "type");
    const char *zone = picket_message_text(message, "zone");
    const char *owner = picket_message_text(message, "owner");
    if (!type)
        return;
    if (zone && strcmp(type, "standing") == 0) {
        remember(callbacks, zone, owner);
        enqueue_own(callbacks, "alarm", zone, owner, "standing", value_of_bool(true));
        if (text_is(text_of(picket_message_text(message, "status")), "breach"))
            enqueue_own(callbacks, "breach", zone, owner, "standing", value_of_bool(true));
        return;
    }
    enqueue(callbacks, type, &message->fields);
    if (zone && strcmp(type, "alarm") == 0)
        remember(callbacks, zone, owner);
    else if (zone && strcmp(type, "clear") == 0)
        forget(callbacks, zone);
    for (const struct open_alarm *lost;
         strcmp(type, "gap") == 0 && (lost = any_alarm(callbacks));) {
        enqueue_own(callbacks, "clear", lost->zone, lost->owner, "reason",
                    value_of_text(TEXT("gap")));
        forget(callbacks, lost->zone);
    }
}

/* Returns whether nothing is left. */
static bool flush(struct callback_queue *callbacks, arma_callback_fn *callback)
{
    while (callbacks->delivered_bytes < callbacks->waiting.size) {
        const char *type = callbacks->waiting.data + callbacks->delivered_bytes;
        const char *data = type + strlen(type) + 1;
        if (callback("picket", type, data) < 0)
            return false;
        callbacks->delivered_bytes += strlen(type) + strlen(data) + 2;
    }
    callbacks->delivered_bytes = callbacks->waiting.size = 0;
    return true;
}

void callback_queue_deliver(struct callback_queue *callbacks, struct picket_client *client,
                            arma_callback_fn *callback)
{
    /* Until the game catches up, more would only inbox up here: the client knows how to wait. */
    if (flush(callbacks, callback) && picket_client_poll(client, on_message, callbacks) > 0)
        flush(callbacks, callback);
}

void callback_queue_free(struct callback_queue *callbacks)
{
    for (const struct open_alarm *alarm; (alarm = any_alarm(callbacks));)
        forget(callbacks, alarm->zone);
    buffer_free(&callbacks->waiting);
    callbacks->delivered_bytes = 0;
}
