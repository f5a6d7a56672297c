/* A game's connection to a Picket daemon, for one world.
 *
 * The network is served by a thread of the client's own, so no call waits for it, but for
 * picket_client_close(). Call the functions of one client from one thread at a time. All text is
 * UTF-8 and is copied. Running out of memory ends the process. */
#ifndef PICKET_CLIENT_H
#define PICKET_CLIENT_H

#include <stdbool.h>
#include <stddef.h>

#include <picket/export.h>

struct picket_client;

enum picket_client_flag {
    PICKET_CLIENT_TLS = 1,       /* verify the daemon by the system's authorities, or `ca_file` */
    PICKET_CLIENT_SEND_ONLY = 2, /* ask for no events, as with a token that cannot watch */
};

/* All but `world` may be NULL or 0. */
struct picket_client_options {
    const char *world;
    const char *addresses; /* HOST:PORT, several with commas between; default 127.0.0.1:7420 */
    const char *token;
    const char *ca_file; /* PEM; turns TLS on */
    const char *types;   /* the types of event wanted, with commas between; default all */
    unsigned flags;      /* of enum picket_client_flag */
};

/* Starts a run and begins to connect. Returns NULL for options that cannot work, and then writes
 * why to `error`, unless `error_size` is 0. A daemon that is away is no error. */
PICKET_API struct picket_client *picket_client_open(const struct picket_client_options *options,
                                                    char *error, size_t error_size);

/* Gives what is still unanswered up to `wait_seconds` to arrive, then frees the client. A lookup of
 * a host name that is under way is waited for too. Accepts NULL. */
PICKET_API void picket_client_close(struct picket_client *client, double wait_seconds);

enum picket_client_mark {
    PICKET_CLIENT_RESPAWNED = 1,  /* a new life: it leaves where it was, and appears here */
    PICKET_CLIENT_TELEPORTED = 2, /* it did not travel here */
    PICKET_CLIENT_NO_HEIGHT = 4,  /* `pos` begins with two ground coordinates */
};

struct picket_client_entity {
    const char *id;
    const char *faction, *kind, *label; /* NULL for none */
    double pos[3];                      /* in the game's own axes */
    unsigned marks;                     /* of enum picket_client_mark */
};

/* Adds a living entity to the next batch, without its label if that is over 128 bytes or not UTF-8.
 * Returns false if it has no id or the batch is full. */
PICKET_API bool picket_client_add(struct picket_client *client,
                                  const struct picket_client_entity *entity);

/* Sends what was added as the whole world at the game's `time_seconds`: whoever was left out is
 * gone. A time below the last one starts a new run. While the daemon is away or behind, the batch
 * replaces the one that waits, and inherits its respawns and teleports.
 * Returns false, and drops the batch, if the time is not finite. */
PICKET_API bool picket_client_send(struct picket_client *client, double time_seconds);

/* Says that a mission starts: with the next batch, everyone exits and alarms clear. */
PICKET_API void picket_client_new_run(struct picket_client *client);

/* Gives a zone to `owner`, or back to its owner in the zone file for NULL. A `transient` change
 * ends with the run, and so waits for the run's first batch. A refusal comes as a message.
 * Returns false if there is no zone or too many changes wait. */
PICKET_API bool picket_client_set_owner(struct picket_client *client, const char *zone,
                                        const char *owner, bool transient);

/* An event from the daemon, or one of the client's own, by its field `type`:
 *   connected     `address`
 *   disconnected  `address`, `message`: contact is lost or cannot be made; the client keeps trying
 *   gap           events were lost: forget every alarm, for `standing` messages follow
 *   standing      `zone`, `owner`, `status`, `episode`: an alarm that was open already
 *   refused       `op`, `code`, `message`, and `zone` or `entity` where it concerns one */
struct picket_message;

/* The message lasts for the call. The handler may call any function here but close and poll. */
typedef void picket_message_fn(const struct picket_message *message, void *context);

/* Hands over the messages that wait, in order, on the calling thread. Returns how many. */
PICKET_API size_t picket_client_poll(struct picket_client *client, picket_message_fn *handler,
                                     void *context);

/* A field by name, such as "zone", "meta.channel" or "pos.0". Where it is absent or of another
 * type, these return NULL and NaN. */
PICKET_API const char *picket_message_text(const struct picket_message *message, const char *field);
PICKET_API double picket_message_number(const struct picket_message *message, const char *field);

#endif
