/* A subscriber's place in a daemon's events, kept from one connection to the next. */
#ifndef PROTO_CLIENTS_C_EVENT_CURSOR_H
#define PROTO_CLIENTS_C_EVENT_CURSOR_H

#include "lib/codec/pack.h"

/* When zeroed, it asks for events from now on. */
struct event_cursor {
    bool is_set;
    uint64_t after;
    char journal[TEXT_NAME_MAX + 1]; /* empty where it is not known */
};

/* Adds `after` and `journal` to a request. */
void event_cursor_pack(const struct event_cursor *cursor, struct pack_open *request);

/* Takes in the reply to `subscribe`. Returns whether events were lost. */
bool event_cursor_subscribed(struct event_cursor *cursor, const struct value *reply);

/* Moves past a push, or a reply to `events`, once its events have been dealt with. */
void event_cursor_advance(struct event_cursor *cursor, const struct value *frame);

/* Calls `visit` for each zone that is not clear, in the `worlds` of `state` or `subscribe`. */
typedef void open_alarm_fn(const struct value *world, const struct value *zone, void *context);
void open_alarms_visit(const struct value *reply, open_alarm_fn *visit, void *context);

#endif
