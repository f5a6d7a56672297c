#include "daemon/webhooks/event_selection.h"

#include "lib/codec/unpack.h"

static bool has_type(const struct webhook_settings *settings, const char *type)
{
    const struct value *types = value_find(&settings->filters, "types");
    for (size_t i = 0; i < value_length(types); i++)
        if (text_is(value_text(&types->items[i]), type))
            return true;
    return false;
}

/* People need to be told that a loss is over. */
static bool wants_return(const struct webhook_settings *settings)
{
    return settings->format == WEBHOOK_DISCORD && has_type(settings, "offline") &&
           !has_type(settings, "online");
}

/* Whoever expects to hear that an alarm has ended must hear that it never will. */
static bool wants_takeover(const struct webhook_settings *settings)
{
    return (has_type(settings, "clear") || has_type(settings, "offline")) &&
           !has_type(settings, "online");
}

/* The lists were checked with the settings, where they may be longer than a request's. */
struct filter *selection_new_filter(const struct webhook_settings *settings, const char *world)
{
    static const char *const keys[FILTER_FIELD_COUNT] = {
        [FILTER_WORLDS] = "worlds",     [FILTER_ZONES] = "zones", [FILTER_OWNERS] = "owners",
        [FILTER_ENTITIES] = "entities", [FILTER_TYPES] = "types", [FILTER_RELATIONS] = "relations",
    };
    struct filter *filter = filter_new();
    for (enum filter_field field = 0; field < FILTER_FIELD_COUNT; field++) {
        const struct value *list = value_find(&settings->filters, keys[field]);
        for (size_t i = 0; i < value_length(list); i++) {
            if (field == FILTER_OWNERS)
                filter_bound_owner(filter, list->items[i].data);
            else
                filter_add(filter, field, value_text(&list->items[i]));
        }
    }
    if (world)
        filter_bound_exact_world(filter, world);
    if (wants_takeover(settings))
        filter_add(filter, FILTER_TYPES, TEXT("online"));
    return filter;
}

struct selection selection_new(const struct webhook_settings *settings, const char *world)
{
    return (struct selection){selection_new_filter(settings, world), wants_return(settings),
                              wants_takeover(settings) && !wants_return(settings)};
}

void selection_free(struct selection *selection)
{
    filter_free(selection->filter);
}

static bool has_offline(struct text queue, struct text world)
{
    struct arena scratch = {0};
    bool is_found = false;
    for (struct event_head event; queue.size && !is_found;) {
        event_head_read(&queue, &scratch, &event);
        is_found = text_is(event.type, "offline") && text_equal(event.world, world);
    }
    arena_free(&scratch);
    return is_found;
}

static bool is_takeover(struct text bytes)
{
    struct arena scratch = {0};
    struct value event = {0};
    unpack_value(&bytes, SIZE_MAX, &scratch, &event);
    bool is_so = value_is_true(value_find(&event, "takeover"));
    arena_free(&scratch);
    return is_so;
}

static bool wants_online(const struct selection *selection, struct contact *contact,
                         const char *url, const struct event_head *event, struct text queue)
{
    if (selection->online_is_takeover && !is_takeover(event->bytes))
        return false;
    /* Whoever heard of the loss hears of the return, even if their zones went with the last run. */
    if (contact_is_lost(contact, url, event->world) || has_offline(queue, event->world))
        return true;
    return (!selection->online_is_return || is_takeover(event->bytes)) &&
           contact_has_zone(contact, selection->filter, event->world);
}

bool selection_append(const struct selection *selection, struct contact *contact, const char *url,
                      const struct event_head *event, struct buffer *queue)
{
    if (!filter_passes_event(selection->filter, event) ||
        (text_is(event->type, "offline") &&
         !contact_has_zone(contact, selection->filter, event->world)) ||
        (text_is(event->type, "online") &&
         !wants_online(selection, contact, url, event, buffer_text(queue))))
        return false;
    return filter_append_event(selection->filter, event, queue);
}
