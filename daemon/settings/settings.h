/* The daemon file. Settings never change once read. Every path in them is ready to open, and every
 * string lasts until settings_free(). */
#ifndef DAEMON_SETTINGS_SETTINGS_H
#define DAEMON_SETTINGS_SETTINGS_H

#include "daemon/settings/webhooks.h"
#include "lib/base/problems.h"
#include "lib/geom/point.h"

#define SETTINGS_BYTES_MAX (4 << 20)
#define SETTINGS_TOKEN_CHARACTERS_MIN 16

/* A token that has RIGHT_ADMIN has the other bits too, and one with RIGHT_MANAGE has RIGHT_WATCH.
 */
enum right { RIGHT_SEND = 1, RIGHT_WATCH = 2, RIGHT_EDIT = 4, RIGHT_ADMIN = 8, RIGHT_MANAGE = 16 };

enum settings_log {
    SETTINGS_LOG_ERROR,
    SETTINGS_LOG_WARN,
    SETTINGS_LOG_INFO,
    SETTINGS_LOG_DEBUG,
};

/* Empty where it was not given. */
struct settings_names {
    const char **items;
    size_t count;
};

struct world_settings {
    const char *match; /* for fnmatch() with no flags */
    const char *zones;
    struct background_settings {
        const char *image; /* NULL where there is none */
        struct box bounds;
    } background;
};

/* How much of the daemon's limits one token may take up. 0 where it is not given. */
struct share_settings {
    size_t worlds, entities, connections, edit_megabytes;
};

struct token_settings {
    const char *name, *secret;    /* both unique */
    unsigned rights;              /* bits of enum right */
    struct settings_names worlds; /* patterns, as `match` */
    struct settings_names owners;
    struct share_settings limits; /* see settings_share() */
};

struct limit_settings {
    size_t entities, presences, step_events, worlds, connections, buffered_megabytes;
    double request_seconds;              /* the deadline of an unfinished request */
    size_t edit_megabytes;               /* of run-time edits, in all worlds */
    size_t world_tokens, world_webhooks; /* made at run time, in each world */
};

struct settings {
    const char *listen; /* HOST:PORT, with an IPv6 host in brackets */
    const char *http;   /* the same, or NULL for off */
    const char *data;   /* NULL where not given */
    struct retain_settings {
        double days, megabytes;
    } retain;
    struct retain_settings record; /* both 0 while recording is off */
    double offline_after;
    enum settings_log log;
    struct limit_settings limits;

    struct world_settings *worlds;
    size_t world_count;
    struct token_settings *tokens;
    size_t token_count;
    struct webhook_settings *webhooks;
    size_t webhook_count;
    struct settings_names webhook_urls; /* where run-time webhooks may post; it may be empty */

    struct tls_settings {
        const char *cert, *key; /* both NULL without TLS */
    } tls;
    struct nats_settings {
        const char *url; /* NULL without NATS; a secret */
        const char *node;
        const char *credentials; /* a path, or NULL */
    } nats;
    struct arena arena;
};

/* Reads the file and the secrets that it names, but no zone file. Returns NULL, with every error,
 * unless all is valid; adds warnings either way. No message holds a secret or a URL. */
struct settings *settings_read(const char *path, struct problems *problems);

/* Is told of each file that the daemon file names, zone files aside, before it is opened. */
struct file_listener {
    void (*hear)(void *context, const char *path);
    void *context;
};

struct settings *settings_read_telling(const char *path, const struct file_listener *listener,
                                       struct problems *problems);

/* The same, for the contents of the file at `path`. */
struct settings *settings_parse(struct text source, const char *path, struct problems *problems);

/* What holds without a file. It has no worlds. */
struct settings *settings_default(void);

/* What `record: true` and `serve --record` keep. */
#define SETTINGS_RECORD_DEFAULT ((struct retain_settings){.days = 7, .megabytes = 1024})

/* A token's shares, as lib/base/share.h takes them. */
struct share_settings settings_share(const struct token_settings *token);
size_t settings_edit_share(const struct token_settings *token); /* in bytes */

/* Adds a token that may do everything, unless one has that secret already. The secret must last. */
void settings_add_admin(struct settings *settings, const char *secret);

/* Accepts NULL. */
void settings_free(struct settings *settings);

/* The first entry of `worlds` that matches a world's name, or NULL. */
const struct world_settings *settings_find_world(const struct settings *settings, const char *name);

/* Whether a document's keys are those of a daemon file rather than a zone file's. */
bool settings_recognise(const struct value *root);

#endif
