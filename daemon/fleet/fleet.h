/* This node's decisions in a fleet. They do no I/O and read no clock: each call brings the time and
 * what has happened, and the effects go out through ports.h. One thread at a time may use a fleet.
 *
 * What a world needs next follows from its record and the engine alone, and is worked out afresh
 * after each call. So a lost reply, an outage and a restart need no handling of their own.
 *
 * `name` is always a world's. */
#ifndef DAEMON_FLEET_FLEET_H
#define DAEMON_FLEET_FLEET_H

#include "daemon/fleet/ports.h"

struct fleet;

/* Release with fleet_free(), which forgets any parked calls. */
struct fleet *fleet_new(const struct fleet_host *host, const struct fleet_network *network,
                        struct fleet_time now);
void fleet_free(struct fleet *fleet);

/* Call it about twenty times a second. */
void fleet_tick(struct fleet *fleet, struct fleet_time now);

/* Nothing more is sent after this. */
void fleet_close(struct fleet *fleet);

/* From the daemon. */

/* Whether a batch may be served at once. `journal` is the one that it names, if any. If not, and
 * the batch is valid, park it next. */
bool fleet_admits_batch(struct fleet *fleet, struct fleet_time now, const char *name,
                        struct text journal);

/* The host's release() follows for each, perhaps before these return. */
void fleet_park_batch(struct fleet *fleet, struct fleet_time now, const char *name,
                      const struct fleet_request *request);
void fleet_park_edit(struct fleet *fleet, struct fleet_time now, const char *name,
                     const struct fleet_request *request);

/* From the bucket. */

/* It has been read to its end, and written since any failure. */
void fleet_on_link_up(struct fleet *fleet, struct fleet_time now, size_t value_bytes_max);
void fleet_on_link_down(struct fleet *fleet, struct fleet_time now, const char *error);
bool fleet_is_link_up(const struct fleet *fleet);

/* It has been made anew, or has lost its end, and is read again from its start. */
void fleet_on_new_bucket(struct fleet *fleet);

/* Its changes, in order. An empty value is a deleted key. */
void fleet_on_record(struct fleet *fleet, struct fleet_time now, const char *name,
                     uint64_t revision, struct text value);
void fleet_on_report(struct fleet *fleet, struct fleet_time now, const char *node,
                     struct text report);

/* This node's own report from before it started, if there is one. It comes before any record. */
void fleet_on_former_report(struct fleet *fleet, struct text report);
void fleet_pack_report(const struct fleet *fleet, struct fleet_time now, struct buffer *out);

void fleet_on_kv_result(struct fleet *fleet, struct fleet_time now, const char *name,
                        const struct kv_result *result);
bool fleet_has_pending_writes(const struct fleet *fleet);

/* From other nodes. An empty answer says that the node is not there. */

void fleet_pack_answer(struct fleet *fleet, struct fleet_time now, const char *name,
                       struct buffer *out);
void fleet_on_answer(struct fleet *fleet, struct fleet_time now, const char *name,
                     struct text answer);

/* From the relay of events to the stream. */

/* Whether the events up to `seq` may be sent yet. */
bool fleet_may_relay(const struct fleet *fleet, uint64_t seq);
void fleet_on_relayed(struct fleet *fleet, uint64_t seq);

/* Some events will never reach the stream. Once the relay has caught up, this node's worlds begin
 * afresh, so that readers neither miss an open alarm nor keep one that has cleared. */
void fleet_on_gap(struct fleet *fleet);

#endif
