/* A world's life, and what every kind of step does first and last. */
#ifndef LIB_ENGINE_WORLD_H
#define LIB_ENGINE_WORLD_H

#include "lib/engine/model.h"

/* Finds the world, or adds it offline. Returns NULL if its name is not served. Each is followed by
 * world_release(). */
struct world *world_acquire(struct engine *engine, const char *name);

/* Adds an offline world, whose name must be new. */
struct world *world_new(struct engine *engine, struct text name, const struct zone_file *file);

/* An offline world without edits is freed if it has never been online or in a fleet. Otherwise it
 * is kept to be shown, and the oldest such world may be freed instead. */
void world_release(struct world *world);

/* Frees it whatever it holds, without events. */
void world_free(struct world *world);

/* Brings the world's own clock, if it runs on one, up to `now`. */
void world_begin_step(struct world *world, double now);

/* Settles the alarms and records what changed. */
void world_end_step(struct world *world);

/* Fills in `seq`, `world` and `time`, and reports the event. */
void world_emit(struct world *world, struct event *event);

/* Marks the world online, without an event, and as heard from at `now`. */
void world_mark_heard(struct world *world, double now);

/* Everyone exits, alarms clear and the clock is forgotten. */
void world_empty(struct world *world, enum reason reason);

/* Dwell, hold and timeout count from the world's time again. */
void world_restart_timers(struct world *world);

/* Drops the entities that have not been reported for longer than the timeout. */
void world_drop_overdue(struct world *world);

/* Ends a step that has begun by emptying the world and taking it offline. May free another world
 * that is offline. */
void world_go_offline(struct world *world, enum reason reason);

/* Fires the world's timers, or takes it offline, if it is time to. May free another world that is
 * offline. */
void world_tick(struct world *world, double now);

#endif
