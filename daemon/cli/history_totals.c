#include "daemon/cli/history_totals.h"

#include <math.h>
#include <stdlib.h>

/* The history's strings are interned, so their addresses can stand for them. */
struct names {
    const char *world, *subject, *other;
};

struct total {
    struct names key; /* without `other` */
    const struct span *latest;
    size_t others; /* different zones of an entity's visits, or entities of a zone's */
    size_t visits, alarms, breaches, inbound, captures;
    struct time_spent spent;
    double first, last;
    size_t order;
};

struct totals {
    bool by_zone;
    struct map by_key, pairs;
    struct arena arena;
};

static struct text names_key(const void *names)
{
    return (struct text){names, sizeof(struct names)};
}

static void count_other(struct totals *totals, struct total *total, const char *other)
{
    struct names pair = {total->key.world, total->key.subject, other};
    if (map_find(&totals->pairs, names_key(&pair)))
        return;
    struct names *kept = arena_take(&totals->arena, 1, sizeof *kept);
    *kept = pair;
    map_add(&totals->pairs, kept);
    total->others++;
}

static void add_span(struct totals *totals, const struct span *span)
{
    struct names key = {span->world, totals->by_zone ? span->zone : span->entity, NULL};
    if (!key.subject || span->type == SPAN_ESCALATE)
        return;
    struct total *total = map_find(&totals->by_key, names_key(&key));
    if (!total) {
        total = arena_take(&totals->arena, 1, sizeof *total);
        *total = (struct total){
            .key = key, .first = span->from, .last = span->to, .order = totals->by_key.count};
        map_add(&totals->by_key, total);
    }
    total->latest = span;
    total->last = fmax(total->last, span->to);
    total->alarms += span->type == SPAN_ALARM;
    total->breaches += span->type == SPAN_ALARM && text_is(text_of(span->level), "inside");
    total->inbound += span->type == SPAN_INBOUND;
    total->captures += span->type == SPAN_CONTROL && text_is(text_of(span->ending), "captured");
    if (span->type != SPAN_VISIT)
        return;
    total->visits++;
    total->spent.in_band += span->spent_in_range.in_band;
    total->spent.inside += span->spent_in_range.inside;
    count_other(totals, total, totals->by_zone ? span->entity : span->zone);
}

static int compare_totals(const void *left, const void *right)
{
    const struct total *a = left;
    const struct total *b = right;
    if (a->spent.inside != b->spent.inside)
        return a->spent.inside > b->spent.inside ? -1 : 1;
    if (a->spent.in_band != b->spent.in_band)
        return a->spent.in_band > b->spent.in_band ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void put_times(struct report *report, const struct total *total)
{
    report_duration(report, "in_band", total->spent.in_band);
    report_duration(report, "inside", total->spent.inside);
    report_time(report, "first", total->first);
    report_time(report, "last", total->last);
}

static void put_entity(struct report *report, const void *item)
{
    const struct total *total = item;
    const struct span *latest = total->latest ? total->latest : &(struct span){0};
    report_text(report, "world", latest->world);
    report_text(report, "entity", latest->entity);
    report_text(report, "label", latest->label);
    report_text(report, "faction", latest->faction);
    report_text(report, "kind", latest->kind);
    report_count(report, "visits", total->visits);
    report_count(report, "zones", total->others);
    report_count(report, "alarms", total->alarms);
    report_count(report, "inbound", total->inbound);
    put_times(report, total);
}

static void put_zone(struct report *report, const void *item)
{
    const struct total *total = item;
    report_text(report, "world", total->key.world);
    report_text(report, "zone", total->key.subject);
    report_text(report, "owner", total->latest ? total->latest->owner : NULL);
    report_count(report, "visits", total->visits);
    report_count(report, "visitors", total->others);
    report_count(report, "alarms", total->alarms);
    report_count(report, "breaches", total->breaches);
    report_count(report, "inbound", total->inbound);
    report_count(report, "captures", total->captures);
    put_times(report, total);
}

void history_print_totals(const struct history *history, bool by_zone, struct report *report)
{
    struct totals totals = {by_zone, {.key_of = names_key}, {.key_of = names_key}, {0}};
    for (size_t i = 0; i < history->spans.count; i++)
        add_span(&totals, &history->spans.items[i]);
    size_t count = totals.by_key.count;
    struct total *rows = memory_new(count + 1, sizeof *rows);
    size_t iter = 0;
    for (const struct total *total = NULL; (total = map_next(&totals.by_key, &iter));)
        rows[total->order] = *total;
    qsort(rows, count, sizeof *rows, compare_totals);
    report_print(report, by_zone ? put_zone : put_entity, rows, count, sizeof *rows);
    free(rows);
    map_free(&totals.by_key);
    map_free(&totals.pairs);
    arena_free(&totals.arena);
}
