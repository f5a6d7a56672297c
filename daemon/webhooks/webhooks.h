/* Delivers events to the daemon file's webhooks, and to those that are set at run time. */
#ifndef DAEMON_WEBHOOKS_WEBHOOKS_H
#define DAEMON_WEBHOOKS_WEBHOOKS_H

#include "daemon/webhooks/world_webhooks.h"

struct webhooks;

/* Events that are not stored yet, as those that starting gave, go even to a new webhook. End with
 * webhooks_stop() and then free(). */
struct webhooks *webhooks_start(uv_loop_t *loop, struct journal *journal, struct engine *engine,
                                const struct live_config *config);

/* Takes up new settings. The old ones must last until it returns. */
void webhooks_reload(struct webhooks *webhooks);

/* Call it many times a second. */
void webhooks_tick(struct webhooks *webhooks);

/* Lets go of the loop. Every other call then does nothing. */
void webhooks_stop(struct webhooks *webhooks);

struct webhook_op_hooks *webhooks_op_hooks(struct webhooks *webhooks);

struct world_webhook_counts webhooks_run_time_counts(const struct webhooks *webhooks);

/* The status of the daemon file's `index`th webhook. Returns false past the last one. */
bool webhooks_file_status(const struct webhooks *webhooks, size_t index,
                          struct delivery_status *status);

#endif
