#include "daemon/cli/playback.h"

#include <math.h>
#include <unistd.h>

#include "daemon/cli/command.h"
#include "lib/engine/inspect.h"
#include "lib/formats/recording.h"
#include "proto/clients/c/platform.h"
#include "proto/positions.h"
#include "proto/request.h"

#define PROGRESS_SECONDS 0.2
#define UNKNOWN_FACTIONS_SHOWN 5

struct zone_file *playback_read_zones(const char *path)
{
    struct problems problems = {0};
    struct zone_file *zones = zone_file_read(path, &problems);
    problems_print(&problems, stderr);
    problems_free(&problems);
    return zones;
}

bool playback_open(struct playback *playback, enum up up)
{
    playback->hides_progress |= !isatty(STDERR_FILENO);
    playback->recording = recording_open(playback->path, up, &playback->problems);
    return playback->recording != NULL;
}

static void show_progress(struct playback *playback)
{
    if (playback->hides_progress || platform_seconds() < playback->progress_at)
        return;
    playback->progress_at = platform_seconds() + PROGRESS_SECONDS;
    playback->progress_shown = true;
    fprintf(stderr, "\r\033[K%zu batches", playback->batches);
    double share = recording_progress(playback->recording);
    if (share > 0)
        fprintf(stderr, ", %.0f%%", 100 * share);
    fputc('\r', stderr);
}

const struct value *playback_next(struct playback *playback)
{
    struct value *request = &playback->request;
    if (!playback->recording)
        return NULL;
    if (!recording_next(playback->recording, request)) {
        if (playback->batches == 0 && playback->problems.errors == 0)
            problems_warn(&playback->problems, (struct place){0}, "the recording has no positions");
        return NULL;
    }
    if (playback->world)
        *(struct value *)value_find(request, "world") = value_of_text(text_of(playback->world));
    playback->batches++;
    show_progress(playback);
    return request;
}

void playback_reject_row(struct playback *playback, struct place place, struct text cause)
{
    problems_warn(&playback->problems, place, "row rejected: %.*s", TEXT_ARGS(cause));
}

void playback_reject_more(struct playback *playback, struct place place, size_t count)
{
    if (count > 0)
        problems_warn(&playback->problems, place, "%zu more rows of this batch rejected", count);
}

void playback_refuse_batch(struct playback *playback, struct place place, struct text cause)
{
    problems_error(&playback->problems, place, "batch refused: %.*s", TEXT_ARGS(cause));
}

bool playback_close(struct playback *playback)
{
    if (playback->progress_shown)
        fputs("\033[K", stderr);
    fflush(stdout);
    problems_print(&playback->problems, stderr);
    bool is_clean = playback->problems.errors == 0;
    recording_close(playback->recording);
    problems_free(&playback->problems);
    playback->recording = NULL;
    return is_clean;
}

struct stage {
    struct playback *playback;
    const struct zone_file *zones;
    struct playback_hooks hooks;
    struct engine *engine;
    struct arena arena;
    bool has_alarmed;
};

static const struct zone_file *zones_for(void *stage, const char *world)
{
    (void)world;
    return ((struct stage *)stage)->zones;
}

static void pass_event(void *context, const struct event *event)
{
    struct stage *stage = context;
    stage->has_alarmed |= event->type == EVENT_ALARM;
    if (stage->hooks.on_event)
        stage->hooks.on_event(stage->hooks.context, event);
}

static void report_rows(struct playback *playback, const struct value *request, size_t row_count,
                        const struct batch_result *result)
{
    const struct value *rows = value_find(request, "entities");
    for (size_t i = 0; i < result->rejected_count; i++) {
        struct rejected_row row = result->rejected[i];
        playback_reject_row(playback,
                            row.index < value_length(rows) ? rows->items[row.index].place
                                                           : request->place,
                            text_of(row_fault_message(row.fault)));
    }
    playback_reject_more(playback, request->place,
                         row_count - result->accepted - result->rejected_count);
}

static void play_batch(struct stage *stage, const struct value *request)
{
    struct playback *playback = stage->playback;
    struct refusal refusal;
    struct batch batch;
    arena_clear(&stage->arena);
    const char *world = request_name(request, "world", &stage->arena, &refusal);
    if (!world || !positions_read(request, &stage->arena, &batch, &refusal)) {
        playback_refuse_batch(playback, request->place, text_of(refusal.message));
        return;
    }
    struct batch_result result;
    enum outcome outcome =
        engine_step(stage->engine, world, &batch, (double)(playback->batches - 1), &result);
    if (outcome != OUTCOME_DONE) {
        playback_refuse_batch(playback, request->place, text_of(outcome_message(outcome)));
        return;
    }
    report_rows(playback, request, batch.row_count, &result);
    if (stage->hooks.on_batch)
        stage->hooks.on_batch(stage->hooks.context, world, &batch);
}

/* What `picket status` would say of a world in which nothing fired. */
static void explain_silence(struct problems *problems, const struct world *world,
                            struct arena *arena)
{
    struct place nowhere = {0};
    struct nearness nearness = inspect_nearness(world);
    if (world->entities.count > 0 && !nearness.is_near)
        problems_warn(problems, nowhere, "no position in world \"%s\" came near any zone%s",
                      world->name,
                      nearness.other_up ? ": `up` in the zone file is likely wrong" : "");
    struct value unknown = inspect_unknown_factions(world, arena);
    for (size_t i = 0; i < unknown.count && i < UNKNOWN_FACTIONS_SHOWN; i++)
        problems_warn(problems, nowhere,
                      "no alarm rose, and the zone file never names faction \"%.*s\"",
                      TEXT_ARGS(value_text(&unknown.items[i])));
}

bool playback_run(struct playback *playback, const struct zone_file *zones,
                  struct playback_hooks hooks)
{
    const struct kernel *kernel = command_kernel();
    if (!kernel)
        return false;
    struct stage stage = {.playback = playback, .zones = zones, .hooks = hooks};
    stage.engine = engine_new(&(struct engine_options){.kernel = kernel,
                                                       .limits = ENGINE_DEFAULT_LIMITS,
                                                       .offline_after = INFINITY,
                                                       .zones_for = zones_for,
                                                       .on_event = pass_event,
                                                       .context = &stage});
    playback_open(playback, zones->context.up);
    for (const struct value *request; (request = playback_next(playback));)
        play_batch(&stage, request);
    LIST_EACH(link, &stage.engine->all_worlds)
        if (!stage.has_alarmed)
            explain_silence(&playback->problems, OWNER_OF(link, struct world, in_engine),
                            &stage.arena);
    engine_free(stage.engine);
    arena_free(&stage.arena);
    return playback_close(playback);
}
