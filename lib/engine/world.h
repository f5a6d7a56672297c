/* A world's life, and what every kind of step does first and last. */
#ifndef LIB_ENGINE_WORLD_H
#define LIB_ENGINE_WORLD_H

#include "lib/engine/emit.h"

/* Finds the world, or adds it offline. Returns NULL if its name is not served. Each is followed by
 * world_release(). */
struct world *world_acquire(struct engine *engine, const char *name);

/* Adds an offline world, whose name must be new. */
struct world *world_new(struct engine *engine, struct text name, const struct zone_file *file);

/* An offline world without edits is freed if it has never been online or in a fleet. Otherwise it
 * is kept to be shown, and the oldest such world may be freed instead. */
void world_release(struct world *world);

/* Frees the oldest of the offline worlds that are kept only to be shown, if they are too many. */
void world_evict_oldest(struct engine *engine);

/* Frees it whatever it holds, without events. */
void world_free(struct world *world);

/* Brings the world's date, and its own clock if it runs on one, up to `now`. */
void world_begin_step(struct world *world, double now);

/* Ends an edit: looks again at whoever it could reach, settles the alarms and records what
 * changed. That may pause, leaving the world busy. */
void world_end_step(struct world *world);

/* Finishes the step that the world has paused, if it has one. world_acquire() does so itself. */
void world_finish_step(struct world *world);

/* Marks the world online, without an event, and as heard from at `now`. */
void world_mark_heard(struct world *world, double now);

void world_announce_online(struct world *world);

/* Everyone exits, alarms clear and the clock is forgotten. */
void world_empty(struct world *world, enum reason reason);

/* Dwell, hold, capture and timeout count from the world's time again. */
void world_restart_timers(struct world *world);

/* Ends a step that has begun by emptying the world and taking it offline. */
void world_go_offline(struct world *world, enum reason reason);

/* A step that takes a silent world offline. */
void world_time_out(struct world *world, double now);

/* Fires the world's timers and schedules, if it is time to. */
void world_tick(struct world *world, double now);

#endif
