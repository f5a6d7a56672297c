/* Run-time webhooks. The ops keep each as a named value of its world, which is a map for
 * webhook_settings_read(); whoever delivers them follows those values. */
#ifndef DAEMON_OPS_WEBHOOKS_H
#define DAEMON_OPS_WEBHOOKS_H

#include <stddef.h>
#include <stdint.h>

#define WEBHOOK_VALUE_KIND "webhook"

struct webhook_progress {
    size_t backlog;
    uint64_t failures;
    const char *last_error; /* NULL unless the last attempt failed */
};

/* Lives inside whoever delivers. */
struct webhook_op_hooks {
    /* Zeroed for an unknown webhook. */
    struct webhook_progress (*progress)(struct webhook_op_hooks *hooks, const char *world,
                                        const char *name);
    /* Tries again, even if it had halted. */
    void (*retry)(struct webhook_op_hooks *hooks, const char *world, const char *name);
    /* Call it straight after journal_forget(), for the events that wait for any webhook. */
    void (*forget)(struct webhook_op_hooks *hooks);
};

#endif
