/* Moving a world from one engine to another.
 *
 * A world's epoch counts the times that it has been claimed, and its events carry it. Its edits
 * version names one state of its run-time edits, and its stamps say who made them. The engine
 * stores all three, and whoever uses it chooses them. Each function does nothing for a name that is
 * not served. */
#ifndef LIB_ENGINE_WORLD_TRANSFER_H
#define LIB_ENGINE_WORLD_TRANSFER_H

#include "lib/engine/engine.h"

/* Takes the world offline, if it is online, with the reason `handover`. */
void epoch_hand_over(struct engine *engine, const char *name, double now);

/* Hands the world over. Its next batch then begins `epoch` with `online`, which is a takeover
 * unless the epoch before was this engine's too. */
void epoch_begin(struct engine *engine, const char *name, uint64_t epoch, double now);

/* Gives a world that is not online an epoch of just `online` and `offline`, which voids what
 * earlier epochs left open. */
void epoch_close_earlier(struct engine *engine, const char *name, uint64_t epoch);

/* Makes the next `online` of a world that has an epoch a takeover, whatever its number. */
void epoch_mark_takeover(struct engine *engine, const char *name);

void epoch_set_edits_version(struct engine *engine, const char *name, uint64_t edits_version);
void epoch_set_edit_stamps(struct engine *engine, const char *name, struct text stamps);

/* Forgets every epoch and edits version, but keeps the stamps. Take a snapshot next. */
void epoch_forget_all(struct engine *engine);

#endif
