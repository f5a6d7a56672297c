#include "daemon/cli/replay_send.h"

#include <stdlib.h>

#include "daemon/cli/print.h"
#include "daemon/cli/world_guard.h"
#include "lib/recording/recording.h"

/* Enough batches under way for the daemon to store many in one commit. */
enum { WINDOW_BATCHES = 64, WINDOW_BYTES = 1 << 20 };

/* What is needed to place the faults of a batch once its reply comes. */
struct sent_batch {
    struct place place;
    ARRAY(struct place) rows;
};

/* Ties a world's clock to ours. */
struct replay_clock {
    struct text world;
    double started_at, first_time, last_time;
};

struct replay_sender {
    struct playback *playback;
    struct client_connection *client_connection;
    struct replay_totals *totals;
    double speed;
    bool resets, has_skipped_edit;
    struct sent_batch window[WINDOW_BATCHES];
    size_t sent, answered;
    bool halted; /* by a refusal that every later batch would get too */
    struct map clocks;
    struct arena arena;
};

static struct text clock_key(const void *clock)
{
    return ((const struct replay_clock *)clock)->world;
}

static void note_refusal(struct replay_sender *sender, const struct value *reply,
                         struct place place)
{
    struct text code = reply_error(reply, "code");
    if (!sender->halted)
        replay_refuse_batch(&sender->playback->problems, place, reply_error(reply, "message"));
    sender->halted |= !text_is(code, "stale") && !text_is(code, "bad_request");
}

static void note_reply(struct replay_sender *sender, const struct value *reply)
{
    const struct sent_batch *batch = &sender->window[sender->answered++ % WINDOW_BATCHES];
    if (!reply_is_ok(reply)) {
        note_refusal(sender, reply, batch->place);
        return;
    }
    const struct value *rejected = value_find(reply, "rejected");
    for (size_t i = 0; i < value_length(rejected); i++) {
        uint64_t index = 0;
        value_natural(value_find(&rejected->items[i], "index"), &index);
        replay_warn_of_row(&sender->playback->problems,
                           index < batch->rows.count ? batch->rows.items[index] : batch->place,
                           reply_text(&rejected->items[i], "error"));
    }
    uint64_t accepted = 0;
    value_natural(value_find(reply, "accepted"), &accepted);
    if (accepted + value_length(rejected) < batch->rows.count)
        replay_warn_of_more_rows(&sender->playback->problems, batch->place,
                                 batch->rows.count - accepted - value_length(rejected));
    value_natural(value_find(reply, "seq"), &sender->totals->seq);
    sender->totals->batches++;
    sender->totals->rows += accepted;
}

/* Takes replies until `due` has come and at most `allowed` batches are unanswered. */
static bool await_turn(struct replay_sender *sender, size_t allowed, double due)
{
    struct client_connection *client_connection = sender->client_connection;
    for (;;) {
        bool is_behind =
            client_connection->unanswered > allowed || client_connection->out.size > WINDOW_BYTES;
        if (!is_behind && platform_seconds() >= due)
            return true;
        enum client_connection_result result =
            client_connection_read(client_connection, is_behind ? INFINITY : due);
        if (result == CLIENT_CONNECTION_LOST)
            return remote_report_loss(client_connection);
        if (result == CLIENT_CONNECTION_REPLY)
            note_reply(sender, &client_connection->message);
    }
}

static struct pack_open pack_batch(struct replay_sender *sender, const struct value *request)
{
    static const char *const keys[] = {"world",   "time", "date", "run",       "entities",
                                       "columns", "full", "gone", "teleported"};
    struct pack_open packed = client_connection_begin(sender->client_connection, "positions");
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (value_find(request, keys[i]))
            pack_value(pack_key(&packed, keys[i]), value_find(request, keys[i]));
    /* A world that ran on its daemon's clock keeps that clock, at any speed. */
    if (!value_find(request, "time") && recording_is_from_daemon(sender->playback->recording))
        pack_real(pack_key(&packed, "time"), reply_number(request, "at") / 1000);
    return packed;
}

static void remember_places(struct replay_sender *sender, const struct value *request)
{
    struct sent_batch *batch = &sender->window[sender->sent++ % WINDOW_BATCHES];
    const struct value *rows = value_find(request, "entities");
    batch->place = request->place;
    batch->rows.count = 0;
    for (size_t i = 0; i < value_length(rows); i++)
        *ARRAY_ADD(&batch->rows) = rows->items[i].place;
}

static const struct value *call_batch(struct replay_sender *sender, const struct value *request)
{
    struct pack_open packed = pack_batch(sender, request);
    return client_connection_call(sender->client_connection, &packed);
}

/* No game uses the default world, so an earlier replay's may be taken over unasked. */
static bool send_first(struct replay_sender *sender, const struct value *request, struct text world)
{
    struct client_connection *connection = sender->client_connection;
    if (!await_turn(sender, 0, 0))
        return false;
    bool is_default = text_is(world, RECORDING_WORLD);
    double time = NAN;
    value_number(value_find(request, "time"), &time);
    if (sender->resets ? !world_guard_reset(connection, world)
                       : !is_default && !world_guard_is_free(connection, world, time, "a replay"))
        return false;
    const struct value *reply = call_batch(sender, request);
    struct text code = reply_error(reply, "code");
    if (is_default && (text_is(code, "stale") || text_is(code, "bad_request"))) {
        print_line(stderr, "picket: world \"%.*s\" has had another recording: resetting it",
                   TEXT_ARGS(world));
        if (!world_guard_reset(connection, world))
            return false;
        reply = call_batch(sender, request);
    }
    if (!reply)
        return remote_report_loss(connection);
    remember_places(sender, request);
    note_reply(sender, reply);
    return true;
}

/* Of a daemon's recording only the batches are sent: the other daemon has its own zones. */
static bool is_batch(struct replay_sender *sender, const struct value *line)
{
    struct text op = reply_text(line, "op");
    if (op.size && memchr(op.data, '.', op.size) && !sender->has_skipped_edit) {
        problems_warn(&sender->playback->problems, line->place, "recorded edits are not sent");
        sender->has_skipped_edit = true;
    }
    return text_is(op, "positions");
}

static bool send_batch(struct replay_sender *sender, const struct value *request)
{
    struct text world = value_name(value_find(request, "world"), &sender->arena);
    struct replay_clock *clock = map_find(&sender->clocks, world);
    double time = clock ? clock->last_time + 1 : 0;
    if (recording_is_from_daemon(sender->playback->recording))
        time = reply_number(request, "at") / 1000;
    value_number(value_find(request, "time"), &time);
    if (!clock) {
        clock = arena_take(&sender->arena, 1, sizeof *clock);
        *clock = (struct replay_clock){arena_copy(&sender->arena, world), platform_seconds(), time,
                                       time};
        map_add(&sender->clocks, clock);
        return send_first(sender, request, world);
    }
    if (time < clock->last_time)
        *clock = (struct replay_clock){clock->world, platform_seconds(), time, time};
    clock->last_time = time;
    bool is_paced = sender->speed > 0 && isfinite(time - clock->first_time);
    double due = is_paced ? clock->started_at + (time - clock->first_time) / sender->speed : 0;
    if (!await_turn(sender, WINDOW_BATCHES - 1, due))
        return false;
    struct pack_open packed = pack_batch(sender, request);
    client_connection_end(sender->client_connection, &packed);
    remember_places(sender, request);
    /* Sent now, since the next batch may be long in coming down a pipe. */
    client_connection_flush(sender->client_connection);
    return true;
}

bool replay_send(struct playback *playback, struct client_connection *client_connection,
                 double speed, bool resets, const char *schedule, struct replay_totals *totals)
{
    struct replay_sender sender = {.playback = playback,
                                   .client_connection = client_connection,
                                   .totals = totals,
                                   .speed = speed,
                                   .resets = resets,
                                   .clocks = {.key_of = clock_key}};
    bool in_contact = true;
    const struct value *request = NULL;
    while (in_contact && !sender.halted && (request = playback_next(playback)) &&
           playback_check_date(playback, &schedule))
        in_contact = !is_batch(&sender, request) || send_batch(&sender, request);
    in_contact = in_contact && await_turn(&sender, 0, 0);
    for (size_t i = 0; i < WINDOW_BATCHES; i++)
        free(sender.window[i].rows.items);
    map_free(&sender.clocks);
    arena_free(&sender.arena);
    return in_contact;
}
