/* Which webhooks hear that contact with a world is lost, and that it is back.
 *
 * One that is filtered by owners or zones hears only of worlds where it has a zone. Who has been
 * told of a loss is kept in the journal, so that the return is told after a restart too. */
#ifndef DAEMON_WEBHOOKS_LOST_CONTACT_NOTICES_H
#define DAEMON_WEBHOOKS_LOST_CONTACT_NOTICES_H

#include "daemon/journal/journal.h"

/* Fill in the first group and zero the rest. */
struct contact {
    struct journal *journal;
    const struct engine *engine;
    const char *salt;

    /* The owners of one world's zones, as they were at one event. */
    struct map owners;
    struct text owners_world;
    uint64_t owners_seq;
    struct arena arena;
};

void contact_free(struct contact *contact);

/* True as well for a filter of neither owners nor zones. */
bool contact_has_zone(struct contact *contact, const struct filter *filter, struct text world);

/* Whether the last that this URL was told of the world is `offline`. */
bool contact_is_lost(const struct contact *contact, const char *url, struct text world);

/* Notes the `offline` and `online` among events that this URL has accepted. */
void contact_note_delivered(struct contact *contact, const char *url, struct text events);

/* Forgets the losses that are older than any event kept, as those of worlds that never return. */
void contact_prune(struct contact *contact);

#endif
