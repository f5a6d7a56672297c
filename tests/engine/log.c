#include "tests/engine/log.h"

#include "lib/formats/json.h"

static void copy(char *to, size_t room, struct text text)
{
    size_t size = text.size < room ? text.size : room - 1;
    if (size)
        memcpy(to, text.data, size);
    to[size] = '\0';
}

static void note_detail(struct entry *entry, const struct event *event)
{
    struct buffer detail = {0};
    if (event->change) {
        json_append(&detail, event->change);
    } else if (entry_is_alarm(entry)) {
        if (event->zone->name)
            buffer_format(&detail, "\"%s\"", event->zone->name);
        for (size_t i = 0; i < event->zone->meta_count; i++)
            buffer_format(&detail, "(%s=%s)", event->zone->meta[i].key, event->zone->meta[i].value);
    }
    copy(entry->detail, sizeof entry->detail, buffer_text(&detail));
    buffer_free(&detail);
}

void log_add(struct log *log, const struct event *event)
{
    struct entry *entry = ARRAY_ADD(&log->list);
    *entry = (struct entry){
        .index = log->list.count - 1,
        .seq = event->seq,
        .episode = event->episode,
        .type = event->type,
        .from = event->from,
        .to = event->to,
        .relation = event->relation,
        .reason = event->reason,
        .time = event->time,
        .distance = event->distance,
        .pos_count = event->pos_count,
        .intruders = event->intruders,
    };
    for (size_t i = 0; i < event->pos_count; i++)
        entry->pos[i] = event->pos[i];
    copy(entry->world, LOG_NAME_BYTES, text_of(event->world));
    copy(entry->zone, LOG_NAME_BYTES, text_of(event->zone ? event->zone->id : NULL));
    copy(entry->owner, LOG_NAME_BYTES, text_of(event->zone ? event->zone->owner : NULL));
    copy(entry->entity, LOG_NAME_BYTES, event->entity);
    copy(entry->faction, LOG_NAME_BYTES, event->faction);
    copy(entry->kind, LOG_NAME_BYTES, event->kind);
    copy(entry->label, LOG_NAME_BYTES, event->label);
    note_detail(entry, event);
}

void entry_describe(const struct entry *entry, struct buffer *out)
{
    buffer_format(out, "%g %s", entry->time, event_type_name(entry->type));
    if (*entry->zone)
        buffer_format(out, " %s/%s", entry->zone, entry->owner);
    if (*entry->entity)
        buffer_format(out, " %s", entry->entity);
    if (entry_is_presence(entry))
        buffer_format(out, " %s>%s %s", level_name(entry->from), level_name(entry->to),
                      relation_name(entry->relation));
    if (entry->intruders)
        buffer_format(out, " x%zu", entry->intruders);
    if (entry->reason)
        buffer_format(out, " %s", reason_name(entry->reason));
    if (*entry->detail)
        buffer_format(out, " %s", entry->detail);
}
