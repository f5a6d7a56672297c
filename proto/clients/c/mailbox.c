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
    for (size_t i = 0; i < mailbox->muster_count; i++)
        muster_free(mailbox->musters[i]);
    for (size_t i = 0; i < mailbox->handovers.count; i++)
        free(mailbox->handovers.items[i]);
    free(mailbox->handovers.items);
    message_pile_free(&mailbox->pile);
    pthread_mutex_destroy(&mailbox->lock);
}

void mailbox_put_muster(struct mailbox *mailbox, struct muster *muster)
{
    pthread_mutex_lock(&mailbox->lock);
    if (mailbox->muster_count == (mailbox->connected ? MAILBOX_MUSTERS_MAX : 1))
        muster_absorb(muster, mailbox->musters[--mailbox->muster_count]);
    mailbox->musters[mailbox->muster_count++] = muster;
    pthread_mutex_unlock(&mailbox->lock);
}

struct muster *mailbox_take_muster(struct mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    struct muster *oldest = mailbox->muster_count ? mailbox->musters[0] : NULL;
    if (oldest)
        memmove(mailbox->musters, mailbox->musters + 1,
                --mailbox->muster_count * sizeof *mailbox->musters);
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
    bool has_work = mailbox->muster_count > 0 || mailbox->handovers.count > 0;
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
    bool is_idle = !mailbox->connected && !mailbox->muster_count && !mailbox->handovers.count;
    pthread_mutex_unlock(&mailbox->lock);
    return is_idle;
}

void mailbox_disconnect(struct mailbox *mailbox, struct muster *unanswered)
{
    pthread_mutex_lock(&mailbox->lock);
    struct muster *newest = unanswered;
    for (size_t i = 0; i < mailbox->muster_count; i++) {
        muster_absorb(mailbox->musters[i], newest);
        newest = mailbox->musters[i];
    }
    mailbox->musters[0] = newest;
    mailbox->muster_count = newest != NULL;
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
