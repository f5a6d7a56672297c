#include "daemon/ops/events.h"

#include "daemon/ops/state.h"
#include "daemon/ops/word_search.h"
#include "daemon/util/clock.h"
#include "lib/codec/unpack.h"

enum { DEFAULT_LIMIT = 1000 };

/* The newest event that a reply can tell of. */
static uint64_t newest_seq(const struct op_context *ops)
{
    return ops->journal->failure ? ops->journal->stored_seq : engine_seq(ops->engine);
}

/* Sets `call->after` to the cursor under `key`, or to `now` if there is none or it is of another
 * history. */
static bool read_cursor(struct call *call, const char *key, uint64_t now, bool *is_foreign)
{
    const struct value *journal = value_find(call->request, "journal");
    if (value_is_given(journal) && journal->type != VALUE_TEXT)
        return refuse(&call->refusal, CODE_BAD_REQUEST, "journal must be text");
    call->after = now;
    const struct value *given = value_find(call->request, key);
    if (text_is(value_text(given), "now"))
        return true;
    if (value_is_given(given) && !value_natural(given, &call->after))
        return refuse(&call->refusal, CODE_BAD_REQUEST, "%s must be an event's seq, or \"now\"",
                      key);
    struct text name = value_text(journal);
    *is_foreign =
        call->after > now || (name.size && !text_is(name, call->ops->journal->journal_name));
    if (*is_foreign)
        call->after = now;
    return true;
}

static bool read_query(struct call *call, bool is_backward)
{
    struct query query = query_for(call->filter);
    uint64_t limit = DEFAULT_LIMIT;
    bool is_foreign = false;
    if (!read_cursor(call, is_backward ? "before" : "after", newest_seq(call->ops) + is_backward,
                     &is_foreign) ||
        !request_natural(call->request, "limit", &limit, &call->refusal) ||
        !request_natural(call->request, "since", &query.since_ms, &call->refusal) ||
        !request_natural(call->request, "until", &query.until_ms, &call->refusal))
        return false;
    if (limit == 0)
        return refuse(&call->refusal, CODE_BAD_REQUEST, "limit must be 1 or more");
    const struct op_context *ops = call->ops;
    if (call->world && call->after >= world_seqs_newest(&ops->world_seqs, call->world) &&
        journal_skip_gap(ops->journal, call->after) == call->after)
        call->after = newest_seq(ops);
    query.count_max = limit < UINT32_MAX ? limit : UINT32_MAX;
    query.bytes_max = call->transport->page_bytes;
    query.weigh = call->transport->weigh;
    query.is_backward = is_backward;
    call->read_job.query = query;
    event_page_begin(&call->read_job.page, call->after);
    call->read_job.page.has_gap = is_foreign;
    return true;
}

bool events_read_request(struct call *call)
{
    return read_query(call, false);
}

static void finish_with_page(struct call *call)
{
    const struct journal *journal = call->ops->journal;
    struct event_page *page = &call->read_job.page;
    pack_list(pack_key(&call->reply, "events"), page->count);
    buffer_append_text(&call->bytes, buffer_text(&page->events));
    pack_string(pack_key(&call->reply, "journal"), journal->journal_name);
    pack_natural(pack_key(&call->reply, "next"), page->next);
    pack_bool(pack_key(&call->reply, "more"), call->read_job.query.is_backward
                                                  ? page->next > journal->pruned_seq + 1
                                                  : page->next < journal->stored_seq);
    if (page->has_gap)
        pack_bool(pack_key(&call->reply, "gap"), true);
    if (page->events.capacity > EVENT_BLOCK_BYTES / 8)
        buffer_free(&page->events);
    call_finish(call);
}

static void on_read(struct read_job *read_job)
{
    struct call *call = CONTAINER_OF(read_job, struct call, read_job);
    if (!call_end_job(call))
        return;
    /* A batch that was applied is never refused: its sender just gets no events yet. */
    if (read_job->page.is_broken && !call->world)
        refuse(&call->refusal, CODE_STORAGE, "the journal cannot be read");
    finish_with_page(call);
}

static void read_page(struct call *call)
{
    struct read_job *read_job = &call->read_job;
    /* A search takes too long for the loop. */
    if (!read_job->query.accepts &&
        read_job_from_memory(call->ops->journal, &read_job->query, &read_job->page)) {
        finish_with_page(call);
        return;
    }
    call_begin_job(call);
    read_job->done = on_read;
    read_job_start(read_job, call->ops->journal);
}

void events_reply(struct call *call)
{
    /* The world has no event past those stored, so nothing is told twice. */
    uint64_t stored_seq = call->ops->journal->stored_seq;
    if (call->tells_only_stored && call->read_job.page.next > stored_seq)
        call->read_job.page.next = stored_seq;
    call_when_stored(call, read_page);
}

static bool matches_search(const void *search, struct text packed)
{
    static const char *const keys[] = {"type",   "world", "zone",    "name", "owner",
                                       "entity", "label", "faction", "kind", "action"};
    struct arena arena = {0};
    struct value event = {0};
    struct text texts[COUNT_OF(keys)];
    unpack_value(&packed, SIZE_MAX, &arena, &event);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        texts[i] = value_text(value_find(&event, keys[i]));
    bool matches = search_matches(search, texts, COUNT_OF(texts));
    arena_free(&arena);
    return matches;
}

static bool read_search(struct call *call)
{
    struct word_search search;
    if (!search_read(&search, call->request, call->arena, &call->refusal))
        return false;
    if (search.count) {
        free(call->search);
        call->read_job.query.context = call->search = memory_copy(&search, sizeof search);
        call->read_job.query.accepts = matches_search;
    }
    return true;
}

static bool list_events(struct call *call)
{
    bool is_backward = value_is_given(value_find(call->request, "before"));
    if (is_backward == value_is_given(value_find(call->request, "after")))
        return refuse(
            &call->refusal, CODE_BAD_REQUEST,
            "give after, where 0 is the beginning, or else before, where \"now\" is the end");
    if (!read_query(call, is_backward) || !read_search(call))
        return false;
    const struct query *query = &call->read_job.query;
    if (value_is_given(value_find(call->request, "since")) ||
        value_is_given(value_find(call->request, "until")))
        journal_pack_outages(call->ops->journal, query->since_ms, query->until_ms,
                             pack_key(&call->reply, "down"));
    events_reply(call);
    return true;
}

const struct op op_events = {
    .name = "events",
    .run = list_events,
    .effect = OP_HISTORY,
    .right = RIGHT_WATCH,
    .keys = OP_KEYS("after", "before", "journal", "since", "until", "limit", "search"),
    .has_filters = true,
};

/* Without a cursor of this history, a subscription begins with the present state. */
static bool begin_subscription(struct call *call)
{
    bool is_foreign = false;
    if (!read_cursor(call, "after", newest_seq(call->ops), &is_foreign))
        return false;
    return (value_is_given(value_find(call->request, "after")) && !is_foreign) ||
           (call_require_storage(call) && state_begin_read(call));
}

static bool subscribe(struct call *call)
{
    const struct journal *journal = call->ops->journal;
    bool is_foreign = false;
    if (!read_cursor(call, "after", newest_seq(call->ops), &is_foreign))
        return false;
    if (call->read) {
        if (!call_require_storage(call) || !state_pack(call))
            return false;
        is_foreign = value_is_given(value_find(call->request, "after"));
        call->after = newest_seq(call->ops);
    }
    uint64_t readable_after = journal_skip_gap(journal, call->after);
    if (is_foreign || readable_after != call->after)
        pack_bool(pack_key(&call->reply, "gap"), true);
    call->after = readable_after;
    pack_natural(pack_key(&call->reply, "seq"), newest_seq(call->ops));
    pack_string(pack_key(&call->reply, "journal"), journal->journal_name);
    client_list_note_subscriber(&call->ops->clients, call->client,
                                value_find(call->request, "worlds"), clock_unix_ms());
    call->is_subscription = true;
    call_when_stored(call, call_finish);
    return true;
}

const struct op op_subscribe = {
    .name = "subscribe",
    .begin_read = begin_subscription,
    .run = subscribe,
    .effect = OP_HISTORY,
    .right = RIGHT_WATCH,
    .keys = OP_KEYS("after", "journal", "alarmed", "present"),
    .has_filters = true,
    .is_subscription = true,
};
