/* Tells systemd how the daemon is doing. */
#ifndef DAEMON_SYSTEMD_NOTIFIER_H
#define DAEMON_SYSTEMD_NOTIFIER_H

#include "daemon/journal/journal.h"
#include "daemon/settings/live_config.h"

struct notifier;

/* NULL unless systemd is listening. */
struct notifier *notifier_new(uv_loop_t *loop, const struct journal *journal,
                              const struct live_config *config);

void notifier_ready(struct notifier *notifier);

/* Call it often. The watchdog is fed from here alone, so a loop that hangs gets a restart. */
void notifier_tick(struct notifier *notifier);

/* Then run the loop until it is idle, and free it. */
void notifier_stop(struct notifier *notifier);
void notifier_free(struct notifier *notifier);

#endif
