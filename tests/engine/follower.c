#include "tests/engine/follower.h"

#include <stdlib.h>

static size_t number_in(const char *id)
{
    return strtoul(id + (*id > '9'), NULL, 10);
}

struct hearing {
    bool has_entered[SCENE_ENTITIES];
    bool has_sounded;
};

static const char *hear_presence(struct followed_zone *zone, const struct entry *entry,
                                 struct hearing *step)
{
    size_t index = number_in(entry->entity) - 1;
    struct followed_entity *entity = &zone->entities[index];
    if (entry->from != entity->level)
        return "`from` is not the previous `to`";
    if (step->has_sounded)
        return "a presence event came after the step's alarms";
    if (entry->type == EVENT_EXIT && entry->reason != REASON_CROSSED && step->has_entered[index])
        return "an exit came after an enter";
    step->has_entered[index] |= entry->type == EVENT_ENTER && entry->reason != REASON_CROSSED;
    entity->level = entry->to;
    entity->relation = entry->relation;
    memcpy(entity->faction, entry->faction, LOG_NAME_BYTES);
    return NULL;
}

static const char *hear_alarm(struct followed_zone *zone, const struct entry *entry,
                              struct hearing *step)
{
    if (entry->type == EVENT_ALARM) {
        if (zone->episode)
            return "an alarm was raised twice";
        zone->episode = entry->seq;
        memcpy(zone->owner, entry->owner, LOG_NAME_BYTES);
    }
    if (!zone->episode || entry->episode != zone->episode)
        return "`episode` is not the open alarm";
    if (strcmp(zone->owner, entry->owner) != 0)
        return "an alarm changed hands";
    if (entry->type == EVENT_BREACH && zone->is_breached)
        return "a second breach";
    zone->is_breached = entry->type == EVENT_BREACH;
    if (entry->type == EVENT_CLEAR)
        zone->episode = 0;
    step->has_sounded |= entry->type != EVENT_CLEAR || entry->reason == REASON_QUIET;
    return NULL;
}

const char *follower_hear(struct follower *follower, const char *world, const struct log *log)
{
    struct hearing step = {0};
    const char *fault = NULL;
    for (size_t i = 0; i < log->list.count && !fault; i++) {
        const struct entry *entry = &log->list.items[i];
        if (strcmp(entry->world, world) != 0 || entry->type == EVENT_CONFIG)
            continue;
        if (entry_is_presence(entry))
            fault = hear_presence(&follower->zones[number_in(entry->zone)], entry, &step);
        else if (entry_is_alarm(entry))
            fault = hear_alarm(&follower->zones[number_in(entry->zone)], entry, &step);
        else if (follower->is_online == (entry->type == EVENT_ONLINE))
            fault = "`online` and `offline` do not take turns";
        else
            follower->is_online = !follower->is_online;
    }
    return fault;
}

static const char *compare_zone(const struct followed_zone *zone, const struct post *post)
{
    if (zone->episode != (post ? post->episode : 0) ||
        zone->is_breached != (post && post->is_breached))
        return "the state has another alarm";
    size_t present = 0;
    for (size_t i = 0; i < SCENE_ENTITIES; i++)
        present += zone->entities[i].level != LEVEL_OUTSIDE;
    for (enum standing standing = 0; post && standing < STANDING_COUNT; standing++) {
        LIST_EACH(link, &post->present[standing]) {
            const struct presence *presence = OWNER_OF(link, struct presence, in_post);
            char id[LOG_NAME_BYTES] = {0};
            memcpy(id, presence->entity->id, presence->entity->id_size);
            const struct followed_entity *known = &zone->entities[number_in(id) - 1];
            if (known->level != presence->level || known->relation != presence->relation ||
                !text_is(name_text(presence->entity->faction), known->faction))
                return "the state has another presence";
            present--;
        }
    }
    return present ? "the state lacks a presence" : NULL;
}

const char *follower_compare(const struct follower *follower, const struct world *world)
{
    const char *fault = follower->is_online == (world && world->is_online)
                            ? NULL
                            : "the state disagrees on being online";
    for (size_t z = 0; z < PLAN_ZONES && !fault; z++) {
        char id[] = {'z', (char)('0' + z), 0};
        fault =
            compare_zone(&follower->zones[z], world ? map_find(&world->posts, text_of(id)) : NULL);
    }
    return fault;
}
