#include "proto/clients/c/mailbox.h"

#include <stdio.h>
#include <stdlib.h>

struct handover *handover_new(const char *zone, const char *owner, const char *run)
{
    size_t zone_bytes = strlen(zone) + 1;
    size_t owner_bytes = owner ? strlen(owner) + 1 : 0;
    struct handover *handover = memory_new(1, sizeof *handover + zone_bytes + owner_bytes);
    char *strings = (char *)(handover + 1);
    handover->zone = memcpy(strings, zone, zone_bytes);
    handover->owner = owner ? memcpy(strings + zone_bytes, owner, owner_bytes) : NULL;
    snprintf(handover->run, sizeof handover->run, "%s", run);
    return handover;
}

void message_pile_free(struct message_pile *pile)
{
    free(pile->messages.items);
    arena_free(&pile->arena);
}

void mailbox_init(struct mailbox *mailbox)
{
    *mailbox = (struct mailbox){0};
    pthread_mutex_init(&mailbox->lock, NULL);
}

void mailbox_free(struct mailbox *mailbox)
{
    for (size_t i = 0; i < mailbox->roster_count; i++)
        roster_free(mailbox->rosters[i]);
    for (size_t i = 0; i < mailbox->handovers.count; i++)
        free(mailbox->handovers.items[i]);
    free(mailbox->handovers.items);
    message_pile_free(&mailbox->pile);
    pthread_mutex_destroy(&mailbox->lock);
}

void mailbox_put_roster(struct mailbox *mailbox, struct roster *roster)
{
    pthread_mutex_lock(&mailbox->lock);
    if (mailbox->roster_count == (mailbox->connected ? MAILBOX_ROSTERS_MAX : 1))
        roster_absorb(roster, mailbox->rosters[--mailbox->roster_count]);
    mailbox->rosters[mailbox->roster_count++] = roster;
    pthread_mutex_unlock(&mailbox->lock);
}

struct roster *mailbox_take_roster(struct mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    struct roster *oldest = mailbox->roster_count ? mailbox->rosters[0] : NULL;
    if (oldest)
        memmove(mailbox->rosters, mailbox->rosters + 1,
                --mailbox->roster_count * sizeof *mailbox->rosters);
    pthread_mutex_unlock(&mailbox->lock);
    return oldest;
}

static struct handover *remove_handover(struct mailbox *mailbox, size_t index)
{
    struct handover **place = &mailbox->handovers.items[index];
    struct handover *removed = *place;
    memmove(place, place + 1, (--mailbox->handovers.count - index) * sizeof *place);
    return removed;
}

bool mailbox_put_handover(struct mailbox *mailbox, struct handover *handover)
{
    pthread_mutex_lock(&mailbox->lock);
    for (size_t i = mailbox->handovers.count; i-- > 0;) {
        const struct handover *waiting = mailbox->handovers.items[i];
        /* A lasting change matters again when the run ends, so a transient one leaves it be. */
        if (strcmp(waiting->zone, handover->zone) == 0 && (*waiting->run || !*handover->run))
            free(remove_handover(mailbox, i));
    }
    bool has_room = mailbox->handovers.count < MAILBOX_HANDOVERS_MAX;
    if (has_room)
        *ARRAY_ADD(&mailbox->handovers) = handover;
    else
        free(handover);
    pthread_mutex_unlock(&mailbox->lock);
    return has_room;
}

void mailbox_return_handover(struct mailbox *mailbox, struct handover *handover)
{
    pthread_mutex_lock(&mailbox->lock);
    *ARRAY_ADD(&mailbox->handovers) = NULL;
    struct handover **items = mailbox->handovers.items;
    memmove(items + 1, items, (mailbox->handovers.count - 1) * sizeof *items);
    items[0] = handover;
    pthread_mutex_unlock(&mailbox->lock);
}

void mailbox_end_run(struct mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    for (size_t i = mailbox->handovers.count; i-- > 0;)
        if (*mailbox->handovers.items[i]->run)
            free(remove_handover(mailbox, i));
    pthread_mutex_unlock(&mailbox->lock);
}

struct handover *mailbox_take_handover(struct mailbox *mailbox, const char *accepted_run)
{
    pthread_mutex_lock(&mailbox->lock);
    struct handover *found = NULL;
    for (size_t i = 0; !found && i < mailbox->handovers.count; i++) {
        const char *run = mailbox->handovers.items[i]->run;
        if (!*run || strcmp(run, accepted_run) == 0)
            found = remove_handover(mailbox, i);
    }
    pthread_mutex_unlock(&mailbox->lock);
    return found;
}

bool mailbox_has_work(struct mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    bool has_work = mailbox->roster_count > 0 || mailbox->handovers.count > 0;
    pthread_mutex_unlock(&mailbox->lock);
    return has_work;
}

void mailbox_connect(struct mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    mailbox->connected = true;
    pthread_mutex_unlock(&mailbox->lock);
}

bool mailbox_is_idle(struct mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    bool is_idle = !mailbox->connected && !mailbox->roster_count && !mailbox->handovers.count;
    pthread_mutex_unlock(&mailbox->lock);
    return is_idle;
}

void mailbox_disconnect(struct mailbox *mailbox, struct roster *unanswered)
{
    pthread_mutex_lock(&mailbox->lock);
    struct roster *newest = unanswered;
    for (size_t i = 0; i < mailbox->roster_count; i++) {
        roster_absorb(mailbox->rosters[i], newest);
        newest = mailbox->rosters[i];
    }
    mailbox->rosters[0] = newest;
    mailbox->roster_count = newest != NULL;
    mailbox->connected = false;
    pthread_mutex_unlock(&mailbox->lock);
}

void mailbox_put_message(struct mailbox *mailbox, const struct value *fields)
{
    pthread_mutex_lock(&mailbox->lock);
    struct message_pile *pile = &mailbox->pile;
    ARRAY_ADD(&pile->messages)->fields = value_copy(fields, &pile->arena);
    pthread_mutex_unlock(&mailbox->lock);
}

size_t mailbox_message_count(struct mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    size_t count = mailbox->pile.messages.count;
    pthread_mutex_unlock(&mailbox->lock);
    return count;
}

struct message_pile mailbox_take_messages(struct mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    struct message_pile pile = mailbox->pile;
    mailbox->pile = (struct message_pile){0};
    pthread_mutex_unlock(&mailbox->lock);
    return pile;
}
