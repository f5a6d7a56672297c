#include "daemon/ops/history.h"

#include "daemon/ops/state.h"

enum { DEFAULT_LIMIT = 1000 };

/* The newest event that a reply can tell of. */
static uint64_t newest_seq(const struct server *server)
{
    return server->store.failure ? server->store.stored_seq : engine_seq(server->engine);
}

/* Sets `call->after`, which is now if the request has no cursor or one from another history. */
static bool read_cursor(struct call *call, bool *is_foreign)
{
    const struct value *journal = value_find(call->request, "journal");
    if (value_is_given(journal) && journal->type != VALUE_TEXT)
        return refuse(&call->refusal, CODE_BAD_REQUEST, "journal must be text");
    uint64_t now = call->after = newest_seq(call->server);
    if (!request_natural(call->request, "after", &call->after, &call->refusal))
        return false;
    struct text name = value_text(journal);
    *is_foreign =
        call->after > now || (name.size && !text_is(name, call->server->store.journal_name));
    if (*is_foreign)
        call->after = now;
    return true;
}

bool history_read_request(struct call *call)
{
    struct query query = query_for(call->filter);
    uint64_t limit = DEFAULT_LIMIT;
    bool is_foreign = false;
    if (!read_cursor(call, &is_foreign) ||
        !request_natural(call->request, "limit", &limit, &call->refusal) ||
        !request_natural(call->request, "since", &query.since_ms, &call->refusal) ||
        !request_natural(call->request, "until", &query.until_ms, &call->refusal))
        return false;
    if (limit == 0)
        return refuse(&call->refusal, CODE_BAD_REQUEST, "limit must be 1 or more");
    query.count_max = limit < UINT32_MAX ? limit : UINT32_MAX;
    query.bytes_max = call->transport->page_bytes;
    query.weigh = call->transport->weigh;
    call->reading.query = query;
    page_begin(&call->reading.page, call->after);
    call->reading.page.has_gap = is_foreign;
    return true;
}

static void finish_with_page(struct call *call)
{
    const struct store *store = &call->server->store;
    struct page *page = &call->reading.page;
    pack_list(pack_key(&call->reply, "events"), page->count);
    buffer_append_text(&call->bytes, buffer_text(&page->events));
    pack_string(pack_key(&call->reply, "journal"), store->journal_name);
    pack_natural(pack_key(&call->reply, "next"), page->next);
    pack_bool(pack_key(&call->reply, "more"), page->next < store->stored_seq);
    if (page->has_gap)
        pack_bool(pack_key(&call->reply, "gap"), true);
    if (page->events.capacity > RUN_BYTES / 8)
        buffer_free(&page->events);
    call_finish(call);
}

static void on_read(struct reading *reading)
{
    struct call *call = OWNER_OF(reading, struct call, reading);
    if (!call_end_job(call))
        return;
    /* A batch that was applied is never refused: its sender just gets no events yet. */
    if (reading->page.is_broken && !call->world)
        refuse(&call->refusal, CODE_STORAGE, "the journal cannot be read");
    finish_with_page(call);
}

static void read_page(struct call *call)
{
    struct reading *reading = &call->reading;
    if (reading_from_memory(&call->server->store, &reading->query, &reading->page)) {
        finish_with_page(call);
        return;
    }
    call_begin_job(call);
    reading->done = on_read;
    reading_start(reading, &call->server->store);
}

void history_reply(struct call *call)
{
    call_when_stored(call, read_page);
}

bool op_events(struct call *call)
{
    if (!value_is_given(value_find(call->request, "after")))
        return refuse(&call->refusal, CODE_BAD_REQUEST, "after must be given; 0 is the beginning");
    if (!call_read_filter(call) || !history_read_request(call))
        return false;
    history_reply(call);
    return true;
}

bool op_subscribe(struct call *call)
{
    const struct store *store = &call->server->store;
    bool has_cursor = value_is_given(value_find(call->request, "after"));
    bool is_foreign = false;
    if (!call_read_filter(call) || !read_cursor(call, &is_foreign))
        return false;
    if (is_foreign || !has_cursor) {
        if (!call_require_storage(call))
            return false;
        state_pack(call);
    }
    if (is_foreign || call->after < store->pruned_seq)
        pack_bool(pack_key(&call->reply, "gap"), true);
    if (call->after < store->pruned_seq)
        call->after = store->pruned_seq;
    pack_natural(pack_key(&call->reply, "seq"), newest_seq(call->server));
    pack_string(pack_key(&call->reply, "journal"), store->journal_name);
    call->is_subscription = true;
    call_when_stored(call, call_finish);
    return true;
}
