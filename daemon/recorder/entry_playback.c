#include "daemon/recorder/entry_playback.h"

#include <math.h>

#include "lib/codec/json.h"
#include "lib/engine/edits/edit_export.h"
#include "lib/engine/edits/edits.h"
#include "lib/engine/query.h"
#include "lib/engine/snapshot.h"
#include "lib/engine/state/state_read.h"
#include "lib/engine/state/state_write.h"
#include "proto/edit_request.h"

/* The rows that the daemon's own limits turned away were recorded as rejected. */
static const struct engine_limits no_limits = {
    .entities = SIZE_MAX / 2, .presences = SIZE_MAX / 2, .step_events = SIZE_MAX / 2, .worlds = 1};

static const struct zone_file *zones_for(void *context, const char *world)
{
    const struct entry_playback *player = context;
    (void)world;
    return player->options.zones ? player->options.zones : player->file;
}

static void on_event(void *context, const struct event *event)
{
    const struct entry_playback *player = context;
    if (player->options.on_event)
        player->options.on_event(player->options.context, event, player->at);
}

static struct engine *new_engine(struct entry_playback *player)
{
    struct engine *engine = engine_new(&(struct engine_options){.kernel = player->options.kernel,
                                                                .limits = no_limits,
                                                                .offline_after = INFINITY,
                                                                .zones_for = zones_for,
                                                                .on_event = on_event,
                                                                .context = player});
    edits_set_budget(engine, SIZE_MAX / 2);
    engine_set_date(engine, (double)player->at / 1000);
    return engine;
}

void entry_playback_free(struct entry_playback *player)
{
    engine_free(player->engine);
    zone_file_free(player->file);
    zone_file_free(player->next_file);
    buffer_free(&player->zones);
    buffer_free(&player->next_zones);
    arena_free(&player->arena);
    *player = (struct entry_playback){.options = player->options};
}

static bool begin(struct entry_playback *player, const struct value *map, struct refusal *refusal)
{
    uint64_t format = 0;
    struct text world = value_text(value_find(map, "world"));
    if (!value_natural(value_find(map, "format"), &format) || format != SEGMENT_FORMAT)
        return refuse(refusal, CODE_BAD_REQUEST, "its format is %ju, and this release reads %d",
                      (uintmax_t)format, SEGMENT_FORMAT);
    if (!text_is_name(world))
        return refuse(refusal, CODE_BAD_REQUEST, "it names no world");
    entry_playback_free(player);
    snprintf(player->world, sizeof player->world, "%.*s", TEXT_ARGS(world));
    return true;
}

static bool read_zones(struct entry_playback *player, const struct value *file,
                       struct refusal *refusal)
{
    if (player->options.zones)
        return true;
    struct problems problems = {0};
    player->next_zones.size = 0;
    json_append(&player->next_zones, file ? file : &(struct value){0});
    zone_file_free(player->next_file);
    player->next_file = zone_file_parse(buffer_text(&player->next_zones), &problems);
    if (!player->next_file)
        refuse(refusal, CODE_BAD_REQUEST, "the recorded zones do not load: %s",
               problems_first_error(&problems));
    problems_free(&problems);
    return player->next_file != NULL;
}

/* Puts the last recorded zone file in force. Returns the one before, for the caller to free. */
static struct zone_file *take_next_file(struct entry_playback *player)
{
    if (!player->next_file)
        return NULL;
    struct zone_file *old = player->file;
    player->file = player->next_file;
    player->next_file = NULL;
    buffer_free(&player->zones);
    player->zones = player->next_zones;
    player->next_zones = (struct buffer){0};
    return old;
}

static void reload(struct entry_playback *player)
{
    struct problems warnings = {0};
    struct zone_file *old = take_next_file(player);
    engine_reload(player->engine, player->now, &warnings);
    zone_file_free(old);
    problems_free(&warnings);
}

static bool load_state(struct entry_playback *player, const struct value *state,
                       struct refusal *refusal)
{
    engine_free(player->engine);
    player->engine = NULL;
    zone_file_free(take_next_file(player));
    if (!*player->world || !zones_for(player, player->world))
        return refuse(refusal, CODE_BAD_REQUEST, "a state comes before its world and zones");
    player->engine = new_engine(player);
    if (!value_is_given(state) || snapshot_read(player->engine, player->world, state))
        return true;
    engine_free(player->engine);
    player->engine = NULL;
    return refuse(refusal, CODE_BAD_REQUEST, "the recorded state is damaged");
}

static bool is_online(const struct entry_playback *player)
{
    struct world_view view;
    return player->engine && query_world(player->engine, player->world, &view) && view.is_online;
}

/* As the daemon stops and starts. */
static void restart(struct entry_playback *player)
{
    struct buffer stored = {0};
    state_write_snapshot(player->engine, true, &stored);
    uint64_t seq = engine_seq(player->engine);
    engine_free(player->engine);
    player->engine = new_engine(player);
    state_read_engine(player->engine, buffer_text(&stored), seq, player->now);
    buffer_free(&stored);
}

/* A fleet's node may have taken on edits that were made at another. */
static void take_edits(struct entry_playback *player, const struct value *state)
{
    struct entry_playback silent = {
        .options = {.kernel = player->options.kernel, .zones = player->options.zones},
        .at = player->at};
    struct engine *recorded = new_engine(&silent);
    struct world_view theirs;
    struct world_view ours;
    if (snapshot_read(recorded, player->world, state) &&
        query_world(recorded, player->world, &theirs) &&
        query_world(player->engine, player->world, &ours) &&
        theirs.edits_version != ours.edits_version) {
        struct buffer edits = {0};
        engine_export_edits(recorded, player->world, &edits);
        engine_import_edits(player->engine, player->world, buffer_text(&edits), player->now);
        buffer_free(&edits);
    }
    engine_free(recorded);
}

/* Under other zones, the recorded state is not where this world has got to. So the world goes on
 * from its own, unless it is empty or batches are missing. */
static bool apply_state(struct entry_playback *player, const struct entry *entry,
                        struct refusal *refusal)
{
    struct text why = value_text(value_find(&entry->map, "why"));
    const struct value *state = value_find(&entry->map, "state");
    if (!player->options.zones || !is_online(player) || text_is(why, STATE_AFTER_GAP))
        return load_state(player, state, refusal);
    if (text_is(why, STATE_AT_START))
        restart(player);
    else if (value_is_given(state))
        take_edits(player, state);
    return true;
}

static void go_offline(struct entry_playback *player)
{
    engine_configure(player->engine, no_limits, 0);
    engine_tick(player->engine, player->now);
    engine_configure(player->engine, no_limits, INFINITY);
}

static void pass_recorded_event(struct entry_playback *player, const struct value *event)
{
    if (!player->options.zones && player->options.on_recorded_event && value_is(event, VALUE_MAP))
        player->options.on_recorded_event(player->options.context, event);
    if (player->options.zones && is_online(player) &&
        text_is(value_text(value_find(event, "type")), "offline"))
        go_offline(player);
}

static const char *string_of(struct entry_playback *player, const struct value *map,
                             const char *key)
{
    return arena_copy(&player->arena, value_text(value_find(map, key))).data;
}

static bool apply_edit(struct entry_playback *player, const struct value *request,
                       struct refusal *refusal)
{
    const char *op = string_of(player, request, "op");
    struct edit_options options = {.now = player->now, .by = string_of(player, request, "by")};
    return edit_request_apply(player->engine, op ? op : "", player->world, request, options,
                              &player->arena, refusal);
}

static bool apply_step(struct entry_playback *player, const struct entry *entry,
                       struct refusal *refusal)
{
    struct batch_result result;
    enum engine_status status = ENGINE_OK;
    const char *message = NULL;
    engine_set_date(player->engine, (double)entry->at / 1000);
    switch (entry->type) {
    case ENTRY_POSITIONS:
        status = engine_step(player->engine, player->world, &entry->batch, player->now, &result);
        return status == ENGINE_OK ||
               refuse(refusal, CODE_BAD_REQUEST, "%s", engine_status_message(status));
    case ENTRY_EDIT:
        return apply_edit(player, &entry->map, refusal);
    case ENTRY_REFUSED:
        if ((message = string_of(player, &entry->map, "message")))
            engine_note_refusal(player->engine, player->world, message, player->now);
        return true;
    case ENTRY_OFFLINE:
        go_offline(player);
        return true;
    case ENTRY_RELOAD:
        reload(player);
        return true;
    default:
        engine_tick(player->engine, player->now);
        return true;
    }
}

bool entry_playback_apply(struct entry_playback *player, const struct entry *entry,
                          struct refusal *refusal)
{
    arena_clear(&player->arena);
    if (entry->type == ENTRY_BEGIN)
        return begin(player, &entry->map, refusal);
    if (entry->type == ENTRY_ZONES)
        return read_zones(player, value_find(&entry->map, "file"), refusal);
    player->at = entry->at;
    if (entry->type == ENTRY_STOP)
        return true;
    if (entry->type == ENTRY_EVENT) {
        pass_recorded_event(player, value_find(&entry->map, "event"));
        return true;
    }
    /* Each start of the daemon has a clock of its own, which never runs backward. */
    player->now = entry->type == ENTRY_STATE ? entry->now : fmax(player->now, entry->now);
    if (entry->type == ENTRY_STATE)
        return apply_state(player, entry, refusal);
    return player->engine ? apply_step(player, entry, refusal)
                          : refuse(refusal, CODE_BAD_REQUEST, "a step comes before any state");
}
