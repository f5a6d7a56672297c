/* One webhook at work. It queues the events that it wants, and moves its stored cursor past one
 * only once the endpoint has accepted it.
 *
 * Events come from the router. While its queue is full, and until it has caught up again, it reads
 * the journal by a feed of its own. */
#ifndef DAEMON_WEBHOOKS_DELIVERY_H
#define DAEMON_WEBHOOKS_DELIVERY_H

#include "daemon/webhooks/http_client.h"
#include "daemon/webhooks/lost_contact_notices.h"
#include "daemon/webhooks/router.h"

/* What all deliveries share. */
struct delivery_context {
    uv_loop_t *loop;
    struct router router;
    struct contact contact;
    struct http_client *client; /* NULL until the first request */
    size_t run_time_requests;   /* under way */
};

/* The world of some run-time webhooks, which take turns. */
struct delivery_world {
    const char *name;
    size_t requests; /* under way */
};

struct delivery_status {
    const char *name;
    uint64_t backlog;       /* stored events past its cursor, before its filters; 0 when idle */
    uint64_t failures;      /* attempts that failed since it was started, added or changed */
    const char *last_error; /* NULL unless the last attempt failed */
};

struct delivery;

/* Goes on from the cursor of that name. `world` is NULL for the daemon file's webhooks. It and the
 * settings are borrowed. Nothing is read or posted before this returns. */
struct delivery *delivery_new(struct delivery_context *context,
                              const struct webhook_settings *settings, struct delivery_world *world,
                              const char *cursor_name);

/* Abandons a POST that is under way, and leaves the cursor. Accepts NULL. */
void delivery_free(struct delivery *delivery);

/* Borrows these settings instead, which must have the same URL, format and filters, and tries again
 * even if it had halted. */
void delivery_renew(struct delivery *delivery, const struct webhook_settings *settings);

/* Posts nothing more until it is renewed. The events wait. */
void delivery_halt(struct delivery *delivery, const char *cause);

/* Applies a journal_forget() that has just begun to the events that wait. A POST of those that is
 * under way may not have left yet, so it is made again. */
void deliveries_forget(struct delivery_context *context);

const char *delivery_cursor_name(const struct delivery *delivery);

struct delivery_status delivery_status(const struct delivery *delivery);

/* How many events wait in its queue. If that is full, more may wait in the journal. */
size_t delivery_queued(const struct delivery *delivery);

#endif
