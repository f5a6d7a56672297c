/* Replacing an entity's id and label in encoded events. */
#ifndef DAEMON_JOURNAL_EVENT_ANONYMISE_H
#define DAEMON_JOURNAL_EVENT_ANONYMISE_H

#include "daemon/journal/event_block.h"
#include "lib/recording/value_anonymise.h"

struct event_renaming {
    struct text world;
    struct id_renaming names;
    uint64_t last_seq; /* later events are left alone */
};

/* Whether the id is anywhere in the bytes, as text of its own. */
bool event_anonymise_may_apply(const struct event_renaming *renaming, struct text bytes);

/* Returns whether it changed the block. */
bool event_anonymise_in_block(const struct event_renaming *renaming, struct event_block *block);

/* The same for the events from `start` on, among which there may be other values. */
bool event_anonymise_in_buffer(const struct event_renaming *renaming, struct buffer *events,
                               size_t start);

#endif
