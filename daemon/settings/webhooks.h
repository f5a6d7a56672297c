/* One webhook's settings, from the daemon file or from a `webhook.set` request. */
#ifndef DAEMON_SETTINGS_WEBHOOKS_H
#define DAEMON_SETTINGS_WEBHOOKS_H

#include "lib/base/problems.h"
#include "lib/base/value.h"

enum webhook_format { WEBHOOK_JSON, WEBHOOK_DISCORD };

struct webhook_settings {
    const char *name; /* unique; "webhook-1" and so on where the file gives none */
    const char *url;  /* http or https, and a secret */
    enum webhook_format format;
    const char *secret; /* NULL where there is none */
    struct webhook_mention {
        const char *id; /* digits; NULL where there is none */
        bool is_role;
    } mention;
    /* A map of lists of text, as a request has its filters. It always has `types`. */
    struct value filters;
};

/* Reads a map of a webhook's keys that came from a client, and so may name no file and no worlds.
 * What it gives is in `arena`. Returns false, with errors that hold no URL, unless it is valid. */
bool webhook_settings_read(const struct value *map, struct arena *arena,
                           struct webhook_settings *webhook, struct problems *problems);

/* Whether it is http or https, with a host and no spaces. */
bool settings_is_web_url(const char *url);

#endif
