#include "lib/api/convert_structs.h"

#include <math.h>

enum {
    KNOWN_MARKS =
        PICKET_ROW_RESPAWNED | PICKET_ROW_TELEPORTED | PICKET_ROW_NO_HEIGHT | PICKET_ROW_GONE
};

static bool take_name(const char *name, const char **data, uint8_t *size)
{
    size_t length = name ? strnlen(name, TEXT_NAME_MAX + 1) : 0;
    if (length > TEXT_NAME_MAX)
        return false;
    *data = name;
    *size = (uint8_t)length;
    return true;
}

static enum row_fault take_row(const struct picket_row *given, struct row *row)
{
    if (!take_name(given->id, &row->id, &row->id_size) || row->id_size == 0)
        return ROW_BAD_ID;
    if (given->marks & ~(unsigned)KNOWN_MARKS)
        return ROW_BAD_SHAPE;
    if (given->marks & PICKET_ROW_GONE)
        return ROW_VALID;
    if (!take_name(given->faction, &row->faction, &row->faction_size))
        return ROW_BAD_FACTION;
    if (!take_name(given->kind, &row->kind, &row->kind_size))
        return ROW_BAD_DETAIL;
    row_set_label(row, text_of(given->label));
    row->has_height = !(given->marks & PICKET_ROW_NO_HEIGHT);
    memcpy(row->pos, given->pos, (row->has_height ? 3 : 2) * sizeof *row->pos);
    return ROW_VALID;
}

void translate_rows(const struct picket_row *rows, const double *headings, size_t count,
                    struct arena *arena, struct batch *batch, uint32_t *origins)
{
    struct row *taken = arena_take(arena, count, sizeof *taken);
    struct text *gone = arena_take(arena, count, sizeof *gone);
    struct text *teleported = arena_take(arena, count, sizeof *teleported);
    batch->rows = taken;
    batch->gone = gone;
    batch->teleported = teleported;
    for (size_t i = 0; i < count; i++) {
        struct row row = {0};
        if (headings && isfinite(headings[i]))
            row.heading = (float)fmod(headings[i], 360);
        row.fault = (uint8_t)take_row(&rows[i], &row);
        unsigned marks = row.fault == ROW_VALID ? rows[i].marks : 0;
        if (marks & (PICKET_ROW_GONE | PICKET_ROW_RESPAWNED))
            gone[batch->gone_count++] = (struct text){row.id, row.id_size};
        if (marks & PICKET_ROW_GONE)
            continue;
        if (marks & PICKET_ROW_TELEPORTED)
            teleported[batch->teleported_count++] = (struct text){row.id, row.id_size};
        origins[batch->row_count] = (uint32_t)i;
        taken[batch->row_count++] = row;
    }
}

const struct picket_meta *translate_meta(const struct zone *zone, struct arena *arena)
{
    struct picket_meta *meta = arena_take(arena, zone->meta_count, sizeof *meta);
    for (size_t i = 0; i < zone->meta_count; i++)
        meta[i] = (struct picket_meta){zone->meta[i].key, zone->meta[i].value};
    return zone->meta_count ? meta : NULL;
}

static const struct picket_count *translate_counts(const struct event *event, struct arena *arena)
{
    struct picket_count *counts = arena_take(arena, event->counts_size, sizeof *counts);
    for (size_t i = 0; i < event->counts_size; i++) {
        struct text faction = event->counts[i].faction;
        counts[i] = (struct picket_count){faction.size ? arena_copy(arena, faction).data : "",
                                          event->counts[i].count};
    }
    return event->counts_size ? counts : NULL;
}

struct picket_event translate_event(const struct event *event, struct arena *arena)
{
    const struct zone *zone = event->zone;
    bool is_presence =
        event->type == EVENT_ENTER || event->type == EVENT_EXIT || event->type == EVENT_CHANGE;
    struct picket_event shown = {
        .size = sizeof shown,
        .type = event_type_name(event->type),
        .time = event->time,
        .zone = zone->id,
        .name = is_presence ? NULL : zone->name,
        .owner = zone->owner,
        .meta = is_presence ? NULL : translate_meta(zone, arena),
        .meta_count = is_presence ? 0 : zone->meta_count,
        .entity = arena_copy(arena, event->entity).data,
        .faction = arena_copy(arena, event->faction).data,
        .kind = arena_copy(arena, event->kind).data,
        .label = arena_copy(arena, event->label).data,
        .pos_count = event->pos_count,
        .distance = event->distance,
        .relation = is_presence ? relation_name(event->relation) : NULL,
        .from = is_presence ? level_name(event->from) : NULL,
        .to = is_presence ? level_name(event->to) : NULL,
        .reason = event->reason == REASON_NONE ? NULL : reason_name(event->reason),
        .episode = event->episode,
        .intruders = event->intruders,
        .inside = event->inside,
        .bearing = event->bearing,
        .eta = event->eta,
        .status = event->type == EVENT_CONTROL ? control_name(event->control) : NULL,
        .counts = translate_counts(event, arena),
        .count_count = event->counts_size,
        .vanished = event->has_vanished,
        .stayed = event->has_stayed,
    };
    for (size_t i = 0; i < event->pos_count; i++)
        shown.pos[i] = event->pos[i];
    return shown;
}
