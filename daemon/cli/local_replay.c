#include "daemon/cli/local_replay.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/cli/ongoing_events.h"
#include "daemon/cli/print.h"
#include "daemon/cli/replay_hints.h"
#include "daemon/ops/op_table.h"
#include "daemon/recorder/entry_playback.h"
#include "daemon/util/clock.h"
#include "lib/codec/unpack.h"
#include "lib/engine/query.h"
#include "lib/recording/entry_line.h"
#include "proto/event_encode.h"
#include "proto/positions_decode.h"
#include "proto/request.h"
#include "proto/request_keys.h"

struct episode {
    uint64_t seq;
    char zone[];
};

struct local_replay {
    struct local_replay_options options;
    struct engine *engine;        /* for batches */
    struct entry_playback player; /* for a daemon's entries */
    size_t batches;
    bool has_state;   /* one has been told, and there has been no gap since */
    bool has_stopped; /* the daemon had, at the last line */
    bool is_in_gap;   /* until the next batch */
    uint64_t resumed_at;
    struct replay_hints *hints;
    struct arena arena;

    /* Events of a daemon's recording are renumbered, since each `state` line starts a new
     * engine. */
    uint64_t seq;
    struct map episodes;
    struct buffer packed;
    struct arena event_arena, episode_arena;
};

void replay_warn_of_row(struct problems *problems, struct place place, struct text cause)
{
    problems_warn(problems, place, "row rejected: %.*s", TEXT_ARGS(cause));
}

void replay_warn_of_more_rows(struct problems *problems, struct place place, size_t count)
{
    if (count > 0)
        problems_warn(problems, place, "%zu more rows of this batch rejected", count);
}

void replay_refuse_batch(struct problems *problems, struct place place, struct text cause)
{
    problems_error(problems, place, "batch refused: %.*s", TEXT_ARGS(cause));
}

static struct text episode_key(const void *episode)
{
    return text_of(((const struct episode *)episode)->zone);
}

static void replace(struct value *map, const char *key, struct value value)
{
    const struct value *old = value_find(map, key);
    if (old)
        map->items[old - map->items] = value;
}

/* An alarm that was raised before the first line, or in a gap, has the episode 0. */
static void renumber(struct local_replay *replay, struct value *event)
{
    replace(event, "seq", value_of_natural(++replay->seq));
    replace(event, "world", value_of_text(text_of(replay->player.world)));
    if (!value_find(event, "episode"))
        return;
    struct text zone = value_text(value_find(event, "zone"));
    struct episode *episode = map_find(&replay->episodes, zone);
    if (!episode && text_is_name(zone)) {
        episode = arena_take(&replay->episode_arena, 1, sizeof *episode + zone.size + 1);
        episode->seq = 0;
        snprintf(episode->zone, zone.size + 1, "%.*s", TEXT_ARGS(zone));
        map_add(&replay->episodes, episode);
    }
    if (episode && text_is(value_text(value_find(event, "type")), "alarm"))
        episode->seq = replay->seq;
    replace(event, "episode", value_of_natural(episode ? episode->seq : 0));
    if (episode && text_is(value_text(value_find(event, "type")), "clear"))
        episode->seq = 0;
}

static void pass_map(struct local_replay *replay, struct value map)
{
    if (*replay->player.world)
        renumber(replay, &map);
    replay->options.on_event_map(replay->options.hooks.context, &map);
    arena_clear(&replay->event_arena);
}

static void on_recorded_event(void *context, const struct value *event)
{
    struct local_replay *replay = context;
    if (replay->options.on_event_map)
        pass_map(replay, value_copy(event, &replay->event_arena));
}

/* The event is packed and unpacked again, so that it is exactly what a daemon would send. */
static void on_event_at(void *context, const struct event *event, uint64_t at)
{
    struct local_replay *replay = context;
    const struct playback_hooks *hooks = &replay->options.hooks;
    replay_hints_add_event(replay->hints, event);
    if (hooks->on_event)
        hooks->on_event(hooks->context, event);
    if (!replay->options.on_event_map)
        return;
    replay->packed.size = 0;
    event_pack(&replay->packed, event, at);
    struct text bytes = buffer_text(&replay->packed);
    struct value map;
    if (unpack_value(&bytes, SIZE_MAX, &replay->event_arena, &map) == UNPACK_OK)
        pass_map(replay, map);
}

static void on_event(void *replay, const struct event *event)
{
    on_event_at(replay, event, clock_unix_ms());
}

static const struct zone_file *zones_for(void *replay, const char *world)
{
    (void)world;
    return ((struct local_replay *)replay)->options.zones;
}

struct local_replay *local_replay_new(const struct local_replay_options *options)
{
    struct local_replay *replay = memory_new(1, sizeof *replay);
    replay->options = *options;
    replay->hints = replay_hints_new(options->zones);
    replay->episodes.key_of = episode_key;
    replay->player.options = (struct player_options){.kernel = options->kernel,
                                                     .zones = options->zones,
                                                     .on_event = on_event_at,
                                                     .on_recorded_event = on_recorded_event,
                                                     .context = replay};
    replay->engine = engine_new(&(struct engine_options){.kernel = options->kernel,
                                                         .limits = ENGINE_DEFAULT_LIMITS,
                                                         .offline_after = INFINITY,
                                                         .zones_for = zones_for,
                                                         .on_event = on_event,
                                                         .context = replay});
    engine_set_date(replay->engine, (double)clock_unix_ms() / 1000);
    return replay;
}

void local_replay_free(struct local_replay *replay)
{
    engine_free(replay->engine);
    entry_playback_free(&replay->player);
    replay_hints_free(replay->hints);
    map_free(&replay->episodes);
    buffer_free(&replay->packed);
    arena_free(&replay->arena);
    arena_free(&replay->event_arena);
    arena_free(&replay->episode_arena);
    free(replay);
}

static void report_rows(struct problems *problems, const struct value *request, size_t row_count,
                        const struct batch_result *result)
{
    const struct value *rows = value_find(request, "entities");
    for (size_t i = 0; i < result->rejected_count; i++) {
        struct rejected_row row = result->rejected[i];
        replay_warn_of_row(problems,
                           row.index < value_length(rows) ? rows->items[row.index].place
                                                          : request->place,
                           text_of(row_fault_message(row.fault)));
    }
    replay_warn_of_more_rows(problems, request->place,
                             row_count - result->accepted - result->rejected_count);
}

static void pass_batch(const struct local_replay *replay, const char *world,
                       const struct batch *batch)
{
    replay_hints_add_batch(replay->hints, batch);
    if (replay->options.hooks.on_batch)
        replay->options.hooks.on_batch(replay->options.hooks.context, world, batch);
}

void local_replay_batch(struct local_replay *replay, const struct value *request)
{
    struct problems *problems = replay->options.problems;
    double now = (double)replay->batches++;
    struct refusal refusal;
    struct batch batch;
    arena_clear(&replay->arena);
    const char *world = request_name(request, "world", &replay->arena, &refusal);
    const struct op *op = op_table_find(TEXT("positions"));
    struct request_keys keys = {op->keys, op->has_world, op->has_filters};
    if (!world || !request_keys_read(request, keys, &replay->arena, &refusal) ||
        !positions_read(request, &replay->arena, &batch, &refusal)) {
        replay_refuse_batch(problems, request->place, text_of(refusal.message));
        return;
    }
    struct batch_result result;
    enum engine_status status = engine_step(replay->engine, world, &batch, now, &result);
    if (status != ENGINE_OK) {
        replay_refuse_batch(problems, request->place, text_of(engine_status_message(status)));
        return;
    }
    report_rows(problems, request, batch.row_count, &result);
    pass_batch(replay, world, &batch);
}

/* See `tells_opening_state`. `time` is NaN for the world's own. */
static struct value new_mark(struct local_replay *replay, const char *type, double time,
                             uint64_t at)
{
    struct world_view world = {0};
    if (replay->player.engine)
        query_world(replay->player.engine, replay->player.world, &world);
    struct value mark = value_new_map(&replay->arena);
    value_put(&mark, "type", value_of_text(text_of(type)));
    value_put(&mark, "world", value_of_text(text_of(replay->player.world)));
    value_put(&mark, "time", value_of_real(isnan(time) ? world.time : time));
    value_put(&mark, "at", value_of_natural(at));
    return mark;
}

static void tell_mark(const struct local_replay *replay, struct value mark)
{
    if (replay->options.tells_opening_state)
        replay->options.on_event_map(replay->options.hooks.context, &mark);
}

static void tell_state(struct local_replay *replay)
{
    replay->has_state = true;
    if (!replay->options.tells_opening_state)
        return;
    struct world_view world;
    query_world(replay->player.engine, replay->player.world, &world);
    struct value mark = new_mark(replay, "state", NAN, replay->player.at);
    value_put(&mark, "ongoing", ongoing_events(&world, replay->player.at, &replay->arena));
    tell_mark(replay, mark);
}

static void end_gap(struct local_replay *replay, double time)
{
    if (replay->is_in_gap)
        tell_mark(replay, new_mark(replay, "gap_end", time, replay->resumed_at));
    replay->is_in_gap = false;
}

static void begin_gap(struct local_replay *replay, const struct value *line, uint64_t from,
                      uint64_t to)
{
    struct buffer times = {0};
    print_append_time(&times, (double)from, "from %F %T");
    print_append_time(&times, (double)to, " to %F %T");
    if (!replay->options.hides_gaps)
        problems_warn(replay->options.problems, line->place, "the recording has a gap %s: %s",
                      buffer_string(&times),
                      replay->has_stopped ? "the daemon had been stopped"
                                          : "events may be missing");
    buffer_free(&times);
    end_gap(replay, NAN);
    struct value mark = new_mark(replay, "gap", NAN, from);
    value_put(&mark, "reason",
              value_of_text(text_of(replay->has_stopped ? "stopped" : "unrecorded")));
    tell_mark(replay, mark);
    replay->is_in_gap = true;
    replay->has_state = false;
    replay->resumed_at = to;
}

static void note_gap(struct local_replay *replay, const struct value *line,
                     const struct entry *entry)
{
    uint64_t from = replay->player.at;
    if (value_natural(value_find(line, "gap_from"), &from) ||
        (entry->type == ENTRY_STATE && replay->has_state &&
         text_is(value_text(value_find(line, "why")), STATE_AFTER_GAP)))
        begin_gap(replay, line, from, entry->at);
    replay->has_stopped = entry->type == ENTRY_STOP;
}

bool local_replay_entry(struct local_replay *replay, const struct value *line)
{
    struct problems *problems = replay->options.problems;
    struct refusal refusal;
    struct entry entry;
    if (!entry_from_line(line, &entry))
        return problems_error(problems, line->place,
                              "each line of a daemon's recording needs `at` and `now`");
    arena_clear(&replay->arena);
    note_gap(replay, line, &entry);
    bool is_batch = entry.type == ENTRY_POSITIONS;
    bool is_read = !is_batch || positions_read(line, &replay->arena, &entry.batch, &refusal);
    if (is_batch && is_read)
        end_gap(replay, entry.batch.has_time ? entry.batch.time : NAN);
    if (is_read && entry_playback_apply(&replay->player, &entry, &refusal)) {
        if (is_batch)
            pass_batch(replay, replay->player.world, &entry.batch);
        if (entry.type == ENTRY_STATE && !replay->has_state)
            tell_state(replay);
        return true;
    }
    if (!replay->player.engine || (!is_batch && entry.type != ENTRY_EDIT))
        return problems_error(problems, line->place, "cannot be played: %s", refusal.message);
    if (is_batch)
        replay_refuse_batch(problems, line->place, text_of(refusal.message));
    else if (replay->options.zones)
        problems_warn(problems, line->place, "the edit does not fit these zones: %s",
                      refusal.message);
    else
        problems_error(problems, line->place, "edit refused: %s", refusal.message);
    return true;
}

void local_replay_end(struct local_replay *replay)
{
    /* With no state after the last gap, nothing is known to be going on. */
    if (replay->is_in_gap && !replay->has_state)
        tell_mark(replay, new_mark(replay, "state", NAN, replay->resumed_at));
    end_gap(replay, NAN);
}

void local_replay_warn_of_slips(struct local_replay *replay)
{
    replay_hints_warn(replay->hints, replay->player.engine ? replay->player.engine : replay->engine,
                      replay->options.problems);
}
