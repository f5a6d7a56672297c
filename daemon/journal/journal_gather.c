#include "daemon/journal/journal_gather.h"

#include "daemon/journal/journal_commit.h"
#include "lib/engine/state/state_write.h"
#include "proto/event_encode.h"

enum {
    BACKED_UP_BYTES = 4 << 20,
    FULL_BYTES = 96 << 20,
    SLOW_BYTES = 1 << 20,
    URGENT_BYTES = 256 << 10,
    GATHER_MS = 2,
    /* What can wait is written by the first turn of the loop after this long. A busy loop then
     * needs no wake-up for it. */
    WAIT_MS = 21,
    WAIT_MS_MAX = 23,
};

static struct event_block *start_block(struct journal *journal, struct event_span span)
{
    struct event_block *block =
        journal->spare_block ? journal->spare_block : memory_new(1, sizeof *block);
    journal->spare_block = NULL;
    block->span = span;
    /* After one block has filled, the next is likely to. */
    if (!list_is_empty(&journal->filling->blocks))
        buffer_reserve(&block->bytes, EVENT_BLOCK_BYTES);
    list_insert(&journal->filling->blocks, &block->link);
    return block;
}

static bool is_alarm(enum event_type type)
{
    return type == EVENT_ALARM || type == EVENT_BREACH || type == EVENT_ESCALATE ||
           type == EVENT_INBOUND;
}

void journal_add(struct journal *journal, const struct event *event, uint64_t at_ms)
{
    struct link *blocks = &journal->filling->blocks;
    struct event_span span = {event->seq, event->seq, at_ms, at_ms};
    bool has_room = !list_is_empty(blocks) &&
                    event_block_at(blocks->previous)->bytes.size < EVENT_BLOCK_BYTES - 1024;
    struct event_block *block =
        has_room ? event_block_at(blocks->previous) : start_block(journal, span);
    event_span_extend(&block->span, span);
    size_t before = block->bytes.size;
    event_pack(&block->bytes, event, at_ms);
    journal->filling_bytes += block->bytes.size - before;
    journal->added_seq = event->seq;
    journal->event_counts[event->type]++;
    journal->is_urgent |= is_alarm(event->type) || journal->filling_bytes > URGENT_BYTES;
}

uint64_t journal_commit_id(const struct journal *journal)
{
    return journal->stored_commit_id + (journal->writing != NULL) +
           commit_has_news(journal->filling);
}

void journal_wait(struct journal *journal, struct commit_waiter *waiter)
{
    list_move(&journal->waiters, &waiter->link);
    journal->is_urgent |= !waiter->can_wait && waiter->commit_id > journal->stored_commit_id +
                                                                       (journal->writing != NULL);
}

static size_t waiting_bytes(const struct journal *journal)
{
    return journal->filling_bytes + journal->filling->state.size;
}

bool journal_is_backed_up(const struct journal *journal)
{
    return waiting_bytes(journal) > BACKED_UP_BYTES;
}

bool journal_is_full(const struct journal *journal)
{
    return waiting_bytes(journal) > FULL_BYTES;
}

bool journal_is_slow(const struct journal *journal)
{
    return journal->is_checkpointing ||
           journal->writing_bytes + waiting_bytes(journal) > SLOW_BYTES;
}

bool journal_has_state_of(const struct journal *journal, const char *world)
{
    return state_write_age(journal->engine, world) > (journal->writing != NULL);
}

void journal_take_snapshot(struct journal *journal)
{
    journal->filling->is_snapshot = true;
}

void journal_rewrite(struct journal *journal, struct link *blocks)
{
    LIST_EACH(link, blocks)
        list_move(&journal->filling->rewritten, link);
}

void journal_erase(struct journal *journal)
{
    journal->filling->wants_erase = true;
}

static void keep_polling(uv_idle_t *handle)
{
    (void)handle;
}

static void on_deadline(uv_timer_t *timer)
{
    struct journal *journal = CONTAINER_OF(timer, struct journal, deadline);
    journal->is_urgent = true;
    journal_commit_begin(journal);
}

static void keep_deadline(struct journal *journal)
{
    if (!uv_is_active((uv_handle_t *)&journal->deadline)) {
        if (journal->needs_commit || commit_has_news(journal->filling))
            uv_timer_start(&journal->deadline, on_deadline, WAIT_MS_MAX, 0);
    } else if (uv_timer_get_due_in(&journal->deadline) <= WAIT_MS_MAX - WAIT_MS) {
        on_deadline(&journal->deadline);
    }
}

/* A commit costs as much as thousands of positions. So what can wait is given a deadline; and even
 * for the rest, while each turn of the loop brings more to store, it takes another turn first,
 * without sleeping, for a millisecond or two at most. */
static void before_poll(uv_prepare_t *handle)
{
    struct journal *journal = CONTAINER_OF(handle, struct journal, before_poll);
    if (!journal->is_urgent) {
        keep_deadline(journal);
    } else {
        if (journal->gathered_bytes == 0)
            journal->gathering_since_ms = uv_now(handle->loop);
        if (!journal->writing && journal->filling_bytes > journal->gathered_bytes &&
            uv_now(handle->loop) - journal->gathering_since_ms < GATHER_MS) {
            journal->gathered_bytes = journal->filling_bytes;
            uv_idle_start(&journal->gathering, keep_polling);
            return;
        }
        journal_commit_begin(journal);
    }
    uv_idle_stop(&journal->gathering);
    journal->gathered_bytes = 0;
}

void journal_gather_open(struct journal *journal)
{
    uv_timer_init(journal->loop, &journal->deadline);
    uv_unref((uv_handle_t *)&journal->deadline);
    uv_idle_init(journal->loop, &journal->gathering);
    uv_prepare_init(journal->loop, &journal->before_poll);
    uv_prepare_start(&journal->before_poll, before_poll);
    uv_unref((uv_handle_t *)&journal->before_poll);
}

void journal_gather_close(struct journal *journal)
{
    uv_close((uv_handle_t *)&journal->deadline, NULL);
    uv_close((uv_handle_t *)&journal->gathering, NULL);
    uv_close((uv_handle_t *)&journal->before_poll, NULL);
    event_block_free(journal->spare_block);
}
