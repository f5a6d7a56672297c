/* The captures of one world that the bucket does not have yet.
 *
 * A capture changes a zone's owner at once, without asking the bucket. If another node has stored
 * an edit meanwhile, taking its edits would undo the capture, so it is made again on top of them.
 */
#ifndef DAEMON_FLEET_PENDING_CAPTURES_H
#define DAEMON_FLEET_PENDING_CAPTURES_H

#include "lib/base/memory.h"
#include "lib/engine/engine.h"

struct unstored_capture {
    char *zone, *old_owner, *new_owner, *run; /* the second and the last may be empty */
};

/* Empty when zeroed. */
struct captures {
    ARRAY(struct unstored_capture) list;
    size_t sent_count; /* the first ones have been sent, and may have been stored */
};

void captures_add(struct captures *captures, const char *zone, struct text old_owner,
                  struct text new_owner, struct text run);

/* Forgets the first `count`. */
void captures_drop(struct captures *captures, size_t count);
void captures_free(struct captures *captures);

/* Makes those that still stand in `engine` again in `scratch`, except where the zone has been given
 * another owner there, or the capture has ended with its run. */
void captures_apply(const struct captures *captures, const struct engine *engine,
                    struct engine *scratch, const char *world, double now);

#endif
