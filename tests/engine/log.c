#include "tests/engine/log.h"

#include "lib/codec/json.h"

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
    } else if (event->zone && !entry_is_presence(entry)) {
        if (event->zone->name)
            buffer_format(&detail, "\"%s\"", event->zone->name);
        for (size_t i = 0; i < event->zone->meta_count; i++)
            buffer_format(&detail, "(%s=%s)", event->zone->meta[i].key, event->zone->meta[i].value);
        for (size_t i = 0; i < event->counts_size; i++)
            buffer_format(&detail, "[%.*s:%zu]", TEXT_ARGS(event->counts[i].faction),
                          event->counts[i].count);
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
        .inside = event->inside,
        .bearing = event->bearing,
        .eta = event->eta,
        .control = event->control,
        .has_vanished = event->has_vanished,
        .has_stayed = event->has_stayed,
        .has_no_path = event->has_no_path,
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
    buffer_format(out, "%g %s", entry->time + 0.0, event_type_name(entry->type));
    if (*entry->zone)
        buffer_format(out, " %s/%s", entry->zone, entry->owner);
    if (*entry->entity)
        buffer_format(out, " %s", entry->entity);
    if (entry_is_presence(entry))
        buffer_format(out, " %s>%s %s", level_name(entry->from), level_name(entry->to),
                      relation_name(entry->relation));
    if (entry->intruders)
        buffer_format(out, " x%zu", entry->intruders);
    if (entry->type == EVENT_INBOUND)
        buffer_format(out, " from %.0f in %.1f", entry->bearing, entry->eta);
    if (entry->type == EVENT_CONTROL)
        buffer_format(out, " %s%s%s", control_name(entry->control), *entry->faction ? " " : "",
                      entry->faction);
    if (entry->has_vanished)
        buffer_format(out, " vanished");
    if (entry->has_stayed)
        buffer_format(out, " stayed");
    if (entry->reason)
        buffer_format(out, " %s", reason_name(entry->reason));
    if (*entry->detail)
        buffer_format(out, " %s", entry->detail);
}

/* Adding 0 takes the sign off a zero, as JSON does. */
static void describe_whole(const struct log *log, size_t i, struct buffer *out)
{
    if (i >= log->list.count)
        return;
    const struct entry *e = &log->list.items[i];
    entry_describe(e, out);
    buffer_format(out, " %s %s %s %a at %a %a %a, %a %a %a %zu %d", e->faction, e->kind, e->label,
                  e->time + 0.0, e->pos[0] + 0.0, e->pos[1] + 0.0, e->pos[2] + 0.0, e->distance,
                  e->bearing, e->eta, e->inside, e->has_no_path);
}

bool log_equal(const struct log *a, const struct log *b, struct buffer *difference)
{
    struct buffer first = {0}, second = {0};
    bool is_equal = true;
    for (size_t i = 0; is_equal && (i < a->list.count || i < b->list.count); i++) {
        first.size = second.size = 0;
        describe_whole(a, i, &first);
        describe_whole(b, i, &second);
        is_equal = text_equal(buffer_text(&first), buffer_text(&second));
    }
    if (!is_equal)
        buffer_format(difference, "\n%s\n%s", buffer_string(&first), buffer_string(&second));
    buffer_free(&first);
    buffer_free(&second);
    return is_equal;
}
