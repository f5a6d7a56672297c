/* Moving a world from one engine to another.
 *
 * A world's epoch counts the times that it has been claimed, and its events carry it. Its edition
 * names a version of its run-time edits. The engine stores both, and whoever uses it chooses them.
 * Each function does nothing for a name that is not served. */
#ifndef LIB_ENGINE_TRANSFER_H
#define LIB_ENGINE_TRANSFER_H

#include "lib/engine/model.h"

/* Takes the world offline, if it is online, with the reason `handover`. */
void transfer_hand_over(struct engine *engine, const char *name, double now);

/* Hands the world over. Its next batch then begins `epoch` with `online`. */
void transfer_begin_epoch(struct engine *engine, const char *name, uint64_t epoch, double now);

/* Gives a world that is not online an epoch of just `online` and `offline`, which voids what
 * earlier epochs left open. */
void transfer_close_epochs(struct engine *engine, const char *name, uint64_t epoch);

void transfer_set_edition(struct engine *engine, const char *name, uint64_t edition);

/* Appends the world's edits and the run that they belong to. `world` may be NULL. */
void transfer_export(const struct world *world, struct buffer *out);

bool transfer_has_edits(struct text exported);

/* Replaces the world's edits with exported ones. In a world that is online, that is an edit whose
 * `config` event has the action `sync`, and the transient edits of another run are left out. One
 * that is offline takes on their run. Returns false, changing nothing, if the bytes are damaged. */
bool transfer_import(struct engine *engine, const char *name, struct text exported, double now);

/* A silent engine, on which to try an edit: it has the world's edits, and the world is online in it
 * if it is in `engine`. Release with engine_free() before any zone file changes. */
struct engine *transfer_understudy(const struct engine *engine, const char *name, double now);

/* Forgets every epoch and edition. Take a snapshot next. */
void transfer_leave_fleet(struct engine *engine);

#endif
