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
    /* Leave out the alarms that are open at the start, and their clears: they are the last
     * match's, and the first batch ends them. */
    PICKET_CLIENT_FRESH_START = 4,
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
    float heading; /* degrees clockwise from the second ground axis, for a zone that follows it */
};

/* Adds a living entity to the next batch. Returns false if it has no id or the batch is full. */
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
 * ends with the run. A refusal comes as a message.
 * Returns false if there is no zone or too many edits wait. */
PICKET_API bool picket_client_set_owner(struct picket_client *client, const char *zone,
                                        const char *owner, bool transient);

/* Any request about the client's world, such as "zone.set" or "token.issue", with the fields that
 * the protocol gives it but for `world`. Hand it to picket_client_edit(), which frees it. */
struct picket_request;
PICKET_API struct picket_request *picket_request_new(const char *op);

/* Each adds a field to the map that was begun last, or with a NULL `key` an item to the list.
 * NULL text is nil. */
PICKET_API void picket_request_text(struct picket_request *request, const char *key,
                                    const char *text);
PICKET_API void picket_request_number(struct picket_request *request, const char *key,
                                      double number);
PICKET_API void picket_request_bool(struct picket_request *request, const char *key, bool truth);
PICKET_API void picket_request_begin_map(struct picket_request *request, const char *key);
PICKET_API void picket_request_begin_list(struct picket_request *request, const char *key);
/* Ends that map or list. */
PICKET_API void picket_request_end(struct picket_request *request);

/* Sends the request, in its turn and until it is answered. A `transient` one ends with the run, and
 * is dropped if it still waits then. Returns the number that its `done` or `refused` message will
 * have in `edit`; 0 if it is malformed or too many edits wait. */
PICKET_API unsigned picket_client_edit(struct picket_client *client, struct picket_request *request,
                                       bool transient);

/* An event from the daemon, or one of the client's own, by its field `type`:
 *   connected     `address`
 *   disconnected  `address`, `message`: contact is lost or cannot be made; the client keeps trying
 *   gap           events were lost: forget every alarm, for `standing` messages follow
 *   standing      `zone`, `owner`, `status`, `episode`: an alarm that was open already
 *   done          `op`, `edit`, and the daemon's `reply`: picket_client_edit() has succeeded
 *   refused       `op`, `code`, `message`, and `edit`, `zone` or `entity` where it concerns one
 *   delayed       the same: the daemon cannot take edits now; the client keeps trying */
struct picket_message;

/* The message lasts for the call. The handler may call any function here but close and poll. */
typedef void picket_message_fn(const struct picket_message *message, void *context);

/* Hands over the messages that wait, in order, on the calling thread. Returns how many. */
PICKET_API size_t picket_client_poll(struct picket_client *client, picket_message_fn *handler,
                                     void *context);

/* A field by name, such as "zone", "pos.0" or "reply.secret". Where it is absent or of another
 * type, these return NULL and NaN. */
PICKET_API const char *picket_message_text(const struct picket_message *message, const char *field);
PICKET_API double picket_message_number(const struct picket_message *message, const char *field);

#endif
