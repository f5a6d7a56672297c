#include "proto/clients/arma3/dispatch.h"

#include <search.h>
#include <stdlib.h>

#include "proto/clients/arma3/sqf.h"
#include "proto/clients/c/mailbox.h"

struct open_alarm {
    char *zone, *owner;
};

static int compare_zones(const void *a, const void *b)
{
    return strcmp(((const struct open_alarm *)a)->zone, ((const struct open_alarm *)b)->zone);
}

static void forget(struct dispatch *dispatch, const char *zone)
{
    struct open_alarm **found =
        tfind(&(struct open_alarm){.zone = (char *)zone}, &dispatch->open_alarms, compare_zones);
    if (!found)
        return;
    struct open_alarm *alarm = *found;
    tdelete(alarm, &dispatch->open_alarms, compare_zones);
    free(alarm->zone);
    free(alarm->owner);
    free(alarm);
}

static void remember(struct dispatch *dispatch, const char *zone, const char *owner)
{
    forget(dispatch, zone);
    struct open_alarm *alarm = memory_new(1, sizeof *alarm);
    *alarm = (struct open_alarm){memory_copy_string(zone), memory_copy_string(owner)};
    if (!tsearch(alarm, &dispatch->open_alarms, compare_zones))
        abort();
}

/* NULL if none is open. */
static const struct open_alarm *any_alarm(const struct dispatch *dispatch)
{
    return dispatch->open_alarms ? *(struct open_alarm **)dispatch->open_alarms : NULL;
}

static void enqueue(struct dispatch *dispatch, const char *type, const struct value *fields)
{
    buffer_append(&dispatch->waiting, type, strlen(type) + 1);
    sqf_write(&dispatch->waiting, fields);
    buffer_append(&dispatch->waiting, "", 1);
}

/* An event that the daemon did not send, with one field, `key`, that says so. */
static void enqueue_own(struct dispatch *dispatch, const char *type, const char *zone,
                        const char *owner, const char *key, struct value value)
{
    struct value items[8];
    struct value fields = {.type = VALUE_MAP, .items = items};
    value_put(&fields, "type", value_of_text(text_of(type)));
    value_put(&fields, "zone", value_of_text(text_of(zone)));
    if (owner)
        value_put(&fields, "owner", value_of_text(text_of(owner)));
    value_put(&fields, key, value);
    enqueue(dispatch, type, &fields);
}

static void on_message(const struct picket_message *message, void *context)
{
    struct dispatch *dispatch = context;
    const char *type = picket_message_text(message, "type");
    const char *zone = picket_message_text(message, "zone");
    const char *owner = picket_message_text(message, "owner");
    if (!type)
        return;
    if (zone && strcmp(type, "standing") == 0) {
        remember(dispatch, zone, owner);
        enqueue_own(dispatch, "alarm", zone, owner, "standing", value_of_bool(true));
        if (text_is(text_of(picket_message_text(message, "status")), "breach"))
            enqueue_own(dispatch, "breach", zone, owner, "standing", value_of_bool(true));
        return;
    }
    enqueue(dispatch, type, &message->fields);
    if (zone && strcmp(type, "alarm") == 0)
        remember(dispatch, zone, owner);
    else if (zone && strcmp(type, "clear") == 0)
        forget(dispatch, zone);
    for (const struct open_alarm *lost; strcmp(type, "gap") == 0 && (lost = any_alarm(dispatch));) {
        enqueue_own(dispatch, "clear", lost->zone, lost->owner, "reason",
                    value_of_text(TEXT("gap")));
        forget(dispatch, lost->zone);
    }
}

/* Returns whether nothing is left. */
static bool flush(struct dispatch *dispatch, arma_callback_fn *callback)
{
    while (dispatch->delivered_bytes < dispatch->waiting.size) {
        const char *type = dispatch->waiting.data + dispatch->delivered_bytes;
        const char *data = type + strlen(type) + 1;
        if (callback("picket", type, data) < 0)
            return false;
        dispatch->delivered_bytes += strlen(type) + strlen(data) + 2;
    }
    dispatch->delivered_bytes = dispatch->waiting.size = 0;
    return true;
}

void dispatch_deliver(struct dispatch *dispatch, struct picket_client *client,
                      arma_callback_fn *callback)
{
    /* Until the game catches up, more would only pile up here: the client knows how to wait. */
    if (flush(dispatch, callback) && picket_client_poll(client, on_message, dispatch) > 0)
        flush(dispatch, callback);
}

void dispatch_free(struct dispatch *dispatch)
{
    for (const struct open_alarm *alarm; (alarm = any_alarm(dispatch));)
        forget(dispatch, alarm->zone);
    buffer_free(&dispatch->waiting);
    dispatch->delivered_bytes = 0;
}
