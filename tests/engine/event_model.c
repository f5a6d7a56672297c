#include "tests/engine/event_model.h"

#include <stdlib.h>

static size_t number_in(const char *id)
{
    return strtoul(id + (*id > '9'), NULL, 10);
}

struct hearing {
    bool has_entered[SCENE_ENTITIES];
    bool has_sounded, is_edit;
};

static const char *hear_presence(struct modelled_zone *zone, const struct entry *entry,
                                 struct hearing *step)
{
    size_t index = number_in(entry->entity) - 1;
    struct modelled_entity *entity = &zone->entities[index];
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

static const char *hear_alarm(struct modelled_zone *zone, const struct entry *entry,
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
    zone->is_breached |= entry->type == EVENT_BREACH;
    if (entry->type == EVENT_CLEAR)
        zone->episode = zone->is_breached = false;
    step->has_sounded |= entry->type != EVENT_CLEAR || entry->reason == REASON_QUIET;
    return NULL;
}

static const char *hear_control(struct modelled_zone *zone, const struct entry *entry)
{
    if (entry->control == zone->control && entry->control != CONTROL_CAPTURING)
        return "`control` told of no change";
    if (entry->control == CONTROL_CAPTURED && zone->control != CONTROL_CAPTURING)
        return "a zone was captured that nobody was capturing";
    zone->control = entry->control == CONTROL_CAPTURED ? CONTROL_HELD : entry->control;
    return NULL;
}

const char *event_model_hear(struct event_model *model, const char *world, const struct log *log)
{
    struct hearing step = {0};
    const char *fault = NULL;
    for (size_t i = 0; i < log->list.count && !fault; i++) {
        const struct entry *entry = &log->list.items[i];
        if (strcmp(entry->world, world) != 0 || entry->type == EVENT_INBOUND)
            continue;
        /* An edit is a step of its own, though a capture or a new run makes it within a batch. */
        bool is_edit = entry->type == EVENT_CONFIG || entry->reason == REASON_EDIT;
        if (entry->type == EVENT_CONFIG || (entry_is_presence(entry) && is_edit != step.is_edit))
            step = (struct hearing){.is_edit = is_edit};
        if (entry->type == EVENT_CONFIG)
            continue;
        if (entry->type == EVENT_CONTROL)
            fault = hear_control(&model->zones[number_in(entry->zone)], entry);
        else if (entry_is_presence(entry))
            fault = hear_presence(&model->zones[number_in(entry->zone)], entry, &step);
        else if (entry_is_alarm(entry))
            fault = hear_alarm(&model->zones[number_in(entry->zone)], entry, &step);
        else if (model->is_online == (entry->type == EVENT_ONLINE))
            fault = "`online` and `offline` do not take turns";
        else
            model->is_online = !model->is_online;
    }
    return fault;
}

static const char *compare_zone(const struct modelled_zone *zone,
                                const struct zone_state *zone_state)
{
    if (zone->episode != (zone_state ? zone_state->episode : 0) ||
        zone->is_breached != (zone_state && zone_state->is_breached))
        return "the state has another alarm";
    if (zone->control != (zone_state ? zone_state->control : CONTROL_HELD))
        return "the state has another control";
    size_t present = 0;
    for (size_t i = 0; i < SCENE_ENTITIES; i++)
        present += zone->entities[i].level != LEVEL_OUTSIDE;
    for (enum role role = 0; zone_state && role < ROLE_COUNT; role++) {
        LIST_EACH(link, &zone_state->present[role]) {
            const struct presence *presence = CONTAINER_OF(link, struct presence, in_zone_state);
            char id[LOG_NAME_BYTES] = {0};
            memcpy(id, presence->entity->id, presence->entity->id_size);
            const struct modelled_entity *known = &zone->entities[number_in(id) - 1];
            if (known->level != presence->level || known->relation != presence->relation ||
                !text_is(intern_text(presence->entity->faction), known->faction))
                return "the state has another presence";
            present--;
        }
    }
    return present ? "the state lacks a presence" : NULL;
}

const char *event_model_compare(const struct event_model *model, const struct world *world)
{
    const char *fault = model->is_online == (world && world->is_online)
                            ? NULL
                            : "the state disagrees on being online";
    for (size_t z = 0; z < SPEC_ZONES && !fault; z++) {
        char id[] = {'z', (char)('0' + z), 0};
        fault = compare_zone(&model->zones[z],
                             world ? map_find(&world->zone_states, text_of(id)) : NULL);
    }
    return fault;
}
