#include "daemon/cli/history_spans.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/cli/print.h"

struct open_span {
    struct span span;
    bool is_inside;
    bool is_in_state; /* the one that is being compared */
    double counted_to;
    size_t key_size;
    char key[];
};

const char *span_type_name(enum span_type type)
{
    static const char *const names[SPAN_TYPE_COUNT] = {"visit",    "alarm",   "control",
                                                       "escalate", "inbound", "down"};
    return names[type];
}

static struct text open_key(const void *item)
{
    const struct open_span *open = item;
    return (struct text){open->key, open->key_size};
}

void history_init(struct history *history)
{
    history->open.key_of = open_key;
    history->names.key_of = map_string_key;
}

void history_free(struct history *history)
{
    size_t iter = 0;
    for (void *open = NULL; (open = map_next(&history->open, &iter));)
        free(open);
    map_free(&history->open);
    map_free(&history->names);
    free(history->spans.items);
    free(history->downtimes.items);
    buffer_free(&history->key);
    arena_free(&history->arena);
}

static const char *intern(struct history *history, struct text text)
{
    if (!text.data)
        return NULL;
    text.size = strnlen(text.data, text.size);
    const char *name = map_find(&history->names, text);
    if (!name) {
        name = arena_copy(&history->arena, text).data;
        map_add(&history->names, name);
    }
    return name;
}

static const char *field(struct history *history, const struct value *map, const char *key)
{
    return intern(history, reply_text(map, key));
}

static void file_span(struct history *history, const struct span *span)
{
    if (span->to >= history->since && span->from <= history->until &&
        history->wants(history->context, span))
        *ARRAY_ADD(&history->spans) = *span;
}

void history_add_downtime(struct history *history, double from, double to, struct text reason)
{
    *ARRAY_ADD(&history->downtimes) = (struct downtime){from, to};
    file_span(history, &(struct span){.type = SPAN_DOWN,
                                      .from = from,
                                      .to = to,
                                      .length = to - from,
                                      .ending = intern(history, reason)});
}

/* How much of the time from `from` to `to` the daemon was up. */
static double uptime(const struct history *history, double from, double to)
{
    double up = to - from;
    for (size_t i = history->downtimes.count; i-- > 0 && history->downtimes.items[i].to > from;) {
        const struct downtime *down = &history->downtimes.items[i];
        up -= fmax(0, fmin(to, down->to) - fmax(from, down->from));
    }
    return fmax(0, up);
}

static void count_time(const struct history *history, struct open_span *open, double now)
{
    struct span *span = &open->span;
    double from = history->gap.reason ? now : open->counted_to;
    double whole = uptime(history, from, now);
    double in_range = uptime(history, fmax(from, history->since), fmin(now, history->until));
    *(open->is_inside ? &span->spent.inside : &span->spent.in_band) += whole;
    *(open->is_inside ? &span->spent_in_range.inside : &span->spent_in_range.in_band) += in_range;
    span->length += whole;
    open->counted_to = now;
}

static bool is_type(const struct value *event, const char *type)
{
    return text_is(reply_text(event, "type"), type);
}

bool span_source_of_event(const struct value *event, struct span_source *source)
{
    *source = (struct span_source){SPAN_VISIT, event, event, event};
    if (is_type(event, "enter") || is_type(event, "exit") || is_type(event, "change"))
        return true;
    source->type = is_type(event, "control") ? SPAN_CONTROL : SPAN_ALARM;
    return source->type == SPAN_CONTROL || is_type(event, "alarm") || is_type(event, "breach") ||
           is_type(event, "escalate") || is_type(event, "clear");
}

bool span_begins_with(const struct value *event)
{
    return text_is(reply_text(event, "from"), "outside") || is_type(event, "alarm");
}

bool span_ends_with(const struct value *event)
{
    struct text status = reply_text(event, "status");
    return text_is(reply_text(event, "to"), "outside") || is_type(event, "clear") ||
           text_is(status, "held") || text_is(status, "captured");
}

/* No name has a zero in it. */
struct text history_key(struct history *history, const struct span_source *source)
{
    struct buffer *key = &history->key;
    key->size = 0;
    buffer_append(key, &(char){(char)source->type}, 1);
    buffer_append_text(key, reply_text(source->world, "world"));
    buffer_append(key, "", 1);
    buffer_append_text(key, reply_text(source->zone, "zone"));
    buffer_append(key, "", 1);
    if (source->type == SPAN_VISIT)
        buffer_append_text(key, reply_text(source->entity, "entity"));
    return buffer_text(key);
}

bool history_is_open(const struct history *history, struct text key)
{
    return map_find(&history->open, key) != NULL;
}

static struct span new_span(struct history *history, const struct span_source *source, double from)
{
    return (struct span){
        .type = source->type,
        .world = field(history, source->world, "world"),
        .zone = field(history, source->zone, "zone"),
        .owner = field(history, source->zone, "owner"),
        .entity = field(history, source->entity, "entity"),
        .label = field(history, source->entity, "label"),
        .faction = field(history, source->entity, "faction"),
        .kind = field(history, source->entity, "kind"),
        .relation = field(history, source->entity, "relation"),
        .from = from,
        .to = INFINITY,
        .seq = history->on_game_clock ? history->event_count
                                      : (uint64_t)reply_number(source->zone, "seq"),
    };
}

static void set_level(struct open_span *open, bool is_inside)
{
    open->is_inside = is_inside;
    if (is_inside || !open->span.level)
        open->span.level = is_inside ? "inside" : "ring";
}

static struct open_span *open_span(struct history *history, const struct span_source *source,
                                   double from)
{
    if (history->gap.reason && !isfinite(from))
        from = history->gap.from;
    struct text key = history_key(history, source);
    struct open_span *open = memory_new(1, sizeof *open + key.size);
    open->span = new_span(history, source, from);
    open->counted_to = isfinite(from) ? from : history->oldest;
    open->key_size = key.size;
    memcpy(open->key, key.data, key.size);
    map_add(&history->open, open);
    return open;
}

static void close_span(struct history *history, struct open_span *open, double now,
                       struct text ending)
{
    open->span.to = now;
    open->span.ending = intern(history, ending);
    file_span(history, &open->span);
    map_remove(&history->open, open);
    free(open);
}

static void follow_visit(struct history *history, const struct span_source *source,
                         struct open_span *open, double now)
{
    const struct value *event = source->entity;
    if (span_ends_with(event)) {
        close_span(history, open, now, reply_text(event, "reason"));
        return;
    }
    if (!text_equal(text_of(open->span.faction), reply_text(event, "faction"))) {
        close_span(history, open, now, TEXT("faction"));
        open = open_span(history, source, now);
    }
    set_level(open, text_is(reply_text(event, "to"), "inside"));
    if (text_is(reply_text(event, "relation"), "enemy"))
        open->span.relation = "enemy";
}

static void follow_control(struct history *history, const struct span_source *source,
                           struct open_span *open, double now)
{
    struct text status = reply_text(source->zone, "status");
    if (!open && text_is(status, "captured")) {
        open = open_span(history, source, -INFINITY);
        open->span.level = "capturing";
        count_time(history, open, now);
    }
    if (open)
        close_span(history, open, now, status);
    if (!span_ends_with(source->zone))
        open_span(history, source, now)->span.level = intern(history, status);
}

static void add_instant(struct history *history, enum span_type type, const struct value *event,
                        double now)
{
    struct span span = new_span(history, &(struct span_source){type, event, event, event}, now);
    span.to = now;
    if (type == SPAN_ESCALATE)
        span.level = reply_number(event, "inside") > 0 ? "inside" : "ring";
    file_span(history, &span);
}

static double time_of(const struct history *history, const struct value *event)
{
    return history->on_game_clock ? reply_number(event, "time") * 1000 : reply_number(event, "at");
}

void history_add_event(struct history *history, const struct value *event)
{
    double now = time_of(history, event);
    history->event_count++;
    struct span_source source;
    if (is_type(event, "escalate") || is_type(event, "inbound"))
        add_instant(history, is_type(event, "inbound") ? SPAN_INBOUND : SPAN_ESCALATE, event, now);
    if (!span_source_of_event(event, &source))
        return;
    struct open_span *open = map_find(&history->open, history_key(history, &source));
    if (!open && source.type != SPAN_CONTROL) {
        open = open_span(history, &source, span_begins_with(event) ? now : -INFINITY);
        set_level(open, text_is(reply_text(event, "from"), "inside"));
    }
    if (open)
        count_time(history, open, now);
    if (source.type == SPAN_CONTROL)
        follow_control(history, &source, open, now);
    else if (source.type == SPAN_VISIT)
        follow_visit(history, &source, open, now);
    else if (span_ends_with(event))
        close_span(history, open, now, reply_text(event, "reason"));
    else if (is_type(event, "breach"))
        set_level(open, true);
}

static void begin_gap(struct history *history, const struct value *mark)
{
    double now = time_of(history, mark);
    size_t iter = 0;
    for (struct open_span *open = NULL; (open = map_next(&history->open, &iter));)
        count_time(history, open, now);
    history->gap =
        (struct history_gap){field(history, mark, "reason"), now, ++history->event_count};
}

/* A game's clock may have started again. */
static void end_gap(struct history *history, const struct value *mark)
{
    struct history_gap gap = history->gap;
    double to = fmax(gap.from, time_of(history, mark));
    size_t iter = 0;
    for (struct open_span *open = NULL; (open = map_next(&history->open, &iter));)
        open->counted_to = fmax(open->counted_to, time_of(history, mark));
    history->gap.reason = NULL;
    file_span(history, &(struct span){.type = SPAN_DOWN,
                                      .from = gap.from,
                                      .to = to,
                                      .length = to - gap.from,
                                      .ending = gap.reason,
                                      .seq = gap.seq});
}

/* A fight that goes on is the only span that its first event would end. */
static bool is_same_fight(const struct open_span *open, const struct value *event)
{
    return open && open->span.type == SPAN_CONTROL &&
           text_equal(text_of(open->span.level), reply_text(event, "status")) &&
           text_equal(text_of(open->span.faction), reply_text(event, "faction"));
}

/* What has ended unseen is closed where it was last seen. */
static void agree_with_state(struct history *history, const struct value *mark)
{
    const struct value *ongoing = value_find(mark, "ongoing");
    for (size_t i = 0; i < value_length(ongoing); i++) {
        const struct value *event = &ongoing->items[i];
        struct span_source source;
        span_source_of_event(event, &source);
        if (!is_same_fight(map_find(&history->open, history_key(history, &source)), event))
            history_add_event(history, event);
        struct open_span *open = map_find(&history->open, history_key(history, &source));
        open->is_in_state = true;
        if (source.type == SPAN_CONTROL && !history->gap.reason)
            open->span.from = -INFINITY;
    }
    ARRAY(struct open_span *) ended = {0};
    size_t iter = 0;
    for (struct open_span *open = NULL; (open = map_next(&history->open, &iter));) {
        if (!open->is_in_state)
            *ARRAY_ADD(&ended) = open;
        open->is_in_state = false;
    }
    for (size_t i = 0; i < ended.count; i++)
        close_span(history, ended.items[i], ended.items[i]->counted_to, TEXT("unrecorded"));
    free(ended.items);
}

void history_add_mark(struct history *history, const struct value *mark)
{
    if (is_type(mark, "gap"))
        begin_gap(history, mark);
    else if (is_type(mark, "state"))
        agree_with_state(history, mark);
    else
        end_gap(history, mark);
}

void history_add_ongoing(struct history *history, const struct span_source *source)
{
    struct open_span *open = map_find(&history->open, history_key(history, source));
    if (source->type == SPAN_CONTROL) {
        if (!open)
            open_span(history, source, -INFINITY)->span.level =
                field(history, source->zone, "control");
        return;
    }
    set_level(open ? open : open_span(history, source, -INFINITY),
              source->type == SPAN_ALARM ? text_is(reply_text(source->zone, "status"), "breach")
                                         : text_is(reply_text(source->entity, "level"), "inside"));
}

void history_file_open(struct history *history, double (*now)(void *context, const char *world),
                       void *context)
{
    size_t iter = 0;
    for (struct open_span *open = NULL; (open = map_next(&history->open, &iter));) {
        count_time(history, open, now(context, open->span.world));
        file_span(history, &open->span);
        free(open);
    }
    map_free(&history->open);
}

static int compare_by_seq(const void *left, const void *right)
{
    const struct span *a = left;
    const struct span *b = right;
    /* Those that only `state` has shown have no seq. */
    int order = (a->seq > b->seq) - (a->seq < b->seq);
    const char *names[][2] = {{a->world, b->world}, {a->zone, b->zone}, {a->entity, b->entity}};
    for (size_t i = 0; !order && i < COUNT_OF(names); i++)
        order = strcmp(names[i][0] ? names[i][0] : "", names[i][1] ? names[i][1] : "");
    return order ? order : (int)a->type - (int)b->type;
}

static int compare_by_start(const void *left, const void *right)
{
    const struct span *a = left;
    const struct span *b = right;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    if (!a->seq != !b->seq)
        return a->seq ? -1 : 1;
    return compare_by_seq(a, b);
}

/* A game's clock starts again with each mission. */
void history_sort(struct history *history)
{
    if (history->spans.count)
        qsort(history->spans.items, history->spans.count, sizeof *history->spans.items,
              history->on_game_clock ? compare_by_seq : compare_by_start);
}
