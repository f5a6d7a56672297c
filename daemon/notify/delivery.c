#include "daemon/notify/delivery.h"

#include <stdlib.h>

#include "daemon/notify/message.h"
#include "daemon/notify/pace.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"
#include "daemon/store/feed.h"
#include "proto/pack.h"

/* The feed runs this far ahead of the endpoint, so that even in an outage it passes over events
 * that are of no interest before they are pruned and would look like a gap. */
enum { QUEUE_BYTES = 128 << 10 };

static const double reread_seconds = 5;

struct delivery {
    struct store *store;
    struct poster *poster;
    const struct webhook_settings *settings;
    struct cursor_key key;
    uint64_t cursor; /* every event up to here was accepted or passed over */

    struct feed *feed;
    double read_not_before;
    struct buffer queue; /* see message.h */

    struct transfer *transfer; /* NULL unless a POST is under way */
    struct portion portion;    /* what that holds */
    struct pace pace;
    struct answer last_answer;
    uint64_t failures;
    bool is_anonymous;
};

static uint64_t settled_seq(const struct delivery *delivery)
{
    if (delivery->queue.size == 0)
        return feed_cursor(delivery->feed);
    /* A gap holds the cursor back until it has been told of. */
    uint64_t first = message_first_seq(buffer_text(&delivery->queue));
    return first ? first - 1 : delivery->cursor;
}

static void move_cursor(struct delivery *delivery, uint64_t seq)
{
    if (seq != delivery->cursor)
        store_set_cursor(delivery->store, delivery->key.name, seq);
    delivery->cursor = seq;
}

static void log_answer(const struct delivery *delivery, const struct answer *answer)
{
    const char *name = delivery->settings->name;
    const struct answer *last = &delivery->last_answer;
    if (delivery->pace.is_halted)
        log_error("webhook \"%s\": %s: Discord does not know its URL; its events wait for a reload",
                  name, answer->description);
    else if (!answer_accepts(answer) && strcmp(answer->description, last->description) != 0)
        log_warn("webhook \"%s\": %s; trying again until it works", name, answer->description);
    else if (answer_accepts(answer) && !answer_accepts(last))
        log_info("webhook \"%s\" works again", name);
}

static void on_answer(void *context, const struct answer *answer)
{
    struct delivery *delivery = context;
    delivery->transfer = NULL;
    pace_note(&delivery->pace, delivery->settings->format, answer, clock_seconds());
    log_answer(delivery, answer);
    delivery->last_answer = *answer;
    if (!answer_accepts(answer)) {
        delivery->failures++;
        /* If Discord objects to a player's name, that must not hold up every later alarm. */
        delivery->is_anonymous |= answer->status == 400;
        return;
    }
    delivery->is_anonymous = false;
    buffer_consume(&delivery->queue, delivery->portion.bytes);
    if (delivery->queue.size == 0)
        buffer_free(&delivery->queue);
    move_cursor(delivery, delivery->portion.last_seq);
    delivery_tick(delivery);
}

static void post_if_due(struct delivery *delivery)
{
    if (delivery->transfer || delivery->queue.size == 0 ||
        !pace_allows(&delivery->pace, clock_seconds()))
        return;
    const struct message_options options = {.format = delivery->settings->format,
                                            .journal = delivery->store->journal_name,
                                            .after = delivery->cursor,
                                            .now_ms = clock_unix_ms(),
                                            .is_anonymous = delivery->is_anonymous};
    struct buffer body = {0};
    delivery->portion = message_compose(&body, buffer_text(&delivery->queue), &options);
    delivery->transfer =
        poster_send(delivery->poster, delivery->settings, buffer_text(&body), on_answer, delivery);
    buffer_free(&body);
}

static bool on_page(void *context, const struct page *page)
{
    struct delivery *delivery = context;
    if (page->has_gap) {
        log_warn("webhook \"%s\" has a gap: events were dropped before it could send them",
                 delivery->settings->name);
        pack_nil(&delivery->queue);
    }
    buffer_append_text(&delivery->queue, buffer_text(&page->events));
    if (page->is_broken)
        delivery->read_not_before = clock_seconds() + reread_seconds;
    post_if_due(delivery);
    return delivery->queue.size < QUEUE_BYTES;
}

void delivery_tick(struct delivery *delivery)
{
    if (delivery->queue.size < QUEUE_BYTES && clock_seconds() >= delivery->read_not_before)
        feed_resume(delivery->feed);
    move_cursor(delivery, settled_seq(delivery));
    post_if_due(delivery);
}

/* The lists were checked with the daemon file, where they may be longer than a request's. */
static struct filter *filter_of(const struct value *lists)
{
    static const char *const keys[FILTER_FIELD_COUNT] = {
        [FILTER_WORLDS] = "worlds",     [FILTER_ZONES] = "zones", [FILTER_OWNERS] = "owners",
        [FILTER_ENTITIES] = "entities", [FILTER_TYPES] = "types",
    };
    struct filter *filter = filter_new();
    for (enum filter_field field = 0; field < FILTER_FIELD_COUNT; field++) {
        const struct value *list = value_find(lists, keys[field]);
        for (size_t i = 0; i < value_length(list); i++)
            filter_add(filter, field, value_text(&list->items[i]));
    }
    return filter;
}

struct delivery *delivery_new(struct store *store, struct poster *poster,
                              const struct webhook_settings *settings, const struct cursor_key *key)
{
    struct delivery *delivery = memory_new(1, sizeof *delivery);
    uint64_t cursor = store_cursor(store, key->name, store->stored_seq);
    *delivery = (struct delivery){
        .store = store,
        .poster = poster,
        .settings = settings,
        .key = *key,
        .cursor = cursor,
        .feed = feed_new(store, filter_of(&settings->filters), cursor, on_page, delivery),
        .last_answer = {.status = 200},
    };
    return delivery;
}

void delivery_free(struct delivery *delivery)
{
    if (!delivery)
        return;
    poster_cancel(delivery->transfer);
    feed_free(delivery->feed);
    buffer_free(&delivery->queue);
    free(delivery);
}

bool delivery_renew(struct delivery *delivery, const struct webhook_settings *settings,
                    const struct cursor_key *key)
{
    if (strcmp(delivery->key.name, key->name) != 0)
        return false;
    delivery->settings = settings;
    delivery->pace.is_halted = false;
    store_set_cursor(delivery->store, key->name, delivery->cursor);
    return true;
}

struct webhook_status delivery_status(const struct delivery *delivery)
{
    return (struct webhook_status){.name = delivery->settings->name,
                                   .backlog = delivery->store->stored_seq - settled_seq(delivery),
                                   .failures = delivery->failures};
}
