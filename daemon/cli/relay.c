#include "daemon/cli/relay.h"

#include <stdlib.h>

#include "daemon/cli/show.h"

/* Enough batches under way for the daemon to store many in one commit. */
enum { WINDOW_BATCHES = 64, WINDOW_BYTES = 1 << 20 };

/* What is needed to place the faults of a batch once its reply comes. */
struct sent_batch {
    struct place place;
    ARRAY(struct place) rows;
};

/* Ties a world's clock to ours. */
struct pace {
    struct text world;
    double started_at, first_time, last_time;
};

struct relay {
    struct playback *playback;
    struct channel *channel;
    struct relay_totals *totals;
    double speed;
    struct sent_batch window[WINDOW_BATCHES];
    size_t sent, answered;
    bool halted; /* by a refusal that every later batch would get too */
    struct map paces;
    struct arena arena;
};

static struct text pace_key(const void *pace)
{
    return ((const struct pace *)pace)->world;
}

static void note_refusal(struct relay *relay, const struct value *reply, struct place place)
{
    struct text code = reply_error(reply, "code");
    if (!relay->halted)
        playback_refuse_batch(relay->playback, place, reply_error(reply, "message"));
    relay->halted |= !text_is(code, "stale") && !text_is(code, "bad_request");
}

static void note_reply(struct relay *relay, const struct value *reply)
{
    const struct sent_batch *batch = &relay->window[relay->answered++ % WINDOW_BATCHES];
    if (!reply_is_ok(reply)) {
        note_refusal(relay, reply, batch->place);
        return;
    }
    const struct value *rejected = value_find(reply, "rejected");
    for (size_t i = 0; i < value_length(rejected); i++) {
        uint64_t index = 0;
        value_natural(value_find(&rejected->items[i], "index"), &index);
        playback_reject_row(relay->playback,
                            index < batch->rows.count ? batch->rows.items[index] : batch->place,
                            field_text(&rejected->items[i], "error"));
    }
    uint64_t accepted = 0;
    value_natural(value_find(reply, "accepted"), &accepted);
    if (accepted + value_length(rejected) < batch->rows.count)
        playback_reject_more(relay->playback, batch->place,
                             batch->rows.count - accepted - value_length(rejected));
    value_natural(value_find(reply, "seq"), &relay->totals->seq);
    relay->totals->batches++;
    relay->totals->rows += accepted;
}

/* Takes replies until `due` has come and at most `allowed` batches are unanswered. */
static bool await_turn(struct relay *relay, size_t allowed, double due)
{
    struct channel *channel = relay->channel;
    for (;;) {
        bool is_behind = channel->unanswered > allowed || channel->out.size > WINDOW_BYTES;
        if (!is_behind && platform_seconds() >= due)
            return true;
        enum channel_result result = channel_read(channel, is_behind ? INFINITY : due);
        if (result == CHANNEL_LOST)
            return remote_report_loss(channel);
        if (result == CHANNEL_REPLY)
            note_reply(relay, &channel->message);
    }
}

static struct pack_open pack_batch(struct relay *relay, const struct value *request)
{
    static const char *const keys[] = {"world",   "time", "run",  "entities",
                                       "columns", "full", "gone", "teleported"};
    struct pack_open packed = channel_begin(relay->channel, "positions");
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (value_find(request, keys[i]))
            pack_value(pack_key(&packed, keys[i]), value_find(request, keys[i]));
    return packed;
}

static void remember_places(struct relay *relay, const struct value *request)
{
    struct sent_batch *batch = &relay->window[relay->sent++ % WINDOW_BATCHES];
    const struct value *rows = value_find(request, "entities");
    batch->place = request->place;
    batch->rows.count = 0;
    for (size_t i = 0; i < value_length(rows); i++)
        *ARRAY_ADD(&batch->rows) = rows->items[i].place;
}

static const struct value *call_batch(struct relay *relay, const struct value *request)
{
    struct pack_open packed = pack_batch(relay, request);
    return channel_call(relay->channel, &packed);
}

static bool runs_on_its_own_clock(const struct value *reply)
{
    struct text message = reply_error(reply, "message");
    const char *cause = outcome_message(OUTCOME_TIME_UNEXPECTED);
    return message.size && memmem(message.data, message.size, cause, strlen(cause));
}

/* A world that has had this recording before is ahead of it, and would refuse every batch. */
static bool send_first(struct relay *relay, const struct value *request, struct text world)
{
    if (!await_turn(relay, 0, 0))
        return false;
    const struct value *reply = call_batch(relay, request);
    if (text_is(reply_error(reply, "code"), "stale")) {
        show_line(stderr, "picket: world \"%.*s\" is ahead of the recording: resetting it",
                  TEXT_ARGS(world));
        struct pack_open reset = channel_begin(relay->channel, "reset");
        pack_text(pack_key(&reset, "world"), world);
        reply = channel_call(relay->channel, &reset) ? call_batch(relay, request) : NULL;
    }
    if (!reply)
        return remote_report_loss(relay->channel);
    remember_places(relay, request);
    note_reply(relay, reply);
    if (runs_on_its_own_clock(reply)) {
        show_line(stderr, "picket: world \"%.*s\" is in use: choose another with --world",
                  TEXT_ARGS(world));
        relay->halted = true;
    }
    return true;
}

static bool send_batch(struct relay *relay, const struct value *request)
{
    struct text world = value_name(value_find(request, "world"), &relay->arena);
    struct pace *pace = map_find(&relay->paces, world);
    double time = pace ? pace->last_time + 1 : 0;
    value_number(value_find(request, "time"), &time);
    if (!pace) {
        pace = arena_take(&relay->arena, 1, sizeof *pace);
        *pace = (struct pace){arena_copy(&relay->arena, world), platform_seconds(), time, time};
        map_add(&relay->paces, pace);
        return send_first(relay, request, world);
    }
    if (time < pace->last_time)
        *pace = (struct pace){pace->world, platform_seconds(), time, time};
    pace->last_time = time;
    bool is_paced = relay->speed > 0 && isfinite(time - pace->first_time);
    double due = is_paced ? pace->started_at + (time - pace->first_time) / relay->speed : 0;
    if (!await_turn(relay, WINDOW_BATCHES - 1, due))
        return false;
    struct pack_open packed = pack_batch(relay, request);
    channel_end(relay->channel, &packed);
    remember_places(relay, request);
    /* Sent now, since the next batch may be long in coming down a pipe. */
    channel_flush(relay->channel);
    return true;
}

bool relay_run(struct playback *playback, struct channel *channel, double speed,
               struct relay_totals *totals)
{
    struct relay relay = {.playback = playback,
                          .channel = channel,
                          .totals = totals,
                          .speed = speed,
                          .paces = {.key_of = pace_key}};
    bool in_contact = true;
    const struct value *request = NULL;
    while (in_contact && !relay.halted && (request = playback_next(playback)))
        in_contact = send_batch(&relay, request);
    in_contact = in_contact && await_turn(&relay, 0, 0);
    for (size_t i = 0; i < WINDOW_BATCHES; i++)
        free(relay.window[i].rows.items);
    map_free(&relay.paces);
    arena_free(&relay.arena);
    return in_contact;
}
