/* Plays the scripts in tests/engine/cases, in the world "w". In a script:
 *
 *   = TITLE               begins a case, with STANDARD_FILE
 *   file FILE             begins it again with another zone file
 *   send BATCH            wait SECONDS          reset [edits]       reload FILE
 *   set ZONE-OR-LIST      delete ID             relate [OWNER, FACTION, RELATION]
 *   stop [FILE]           crash [FILE]          limit [ENTITIES, PRESENCES, EVENTS, WORLDS]
 *   world NAME            zones                 transient EDIT
 *   date UNIX-SECONDS     forget ENTITY
 *   > LINE                is the next line that the command before it must give
 *
 * A command gives its events, then its refusal, problems or rejected rows, and nothing more. After
 * `given`, what it gives is not looked at. A FILE that is a list is zones under STANDARD_HEAD. */
#include <stdlib.h>

#include "lib/base/file.h"
#include "tests/engine/engine_harness.h"
#include "tests/support/suite.h"

#define STANDARD_HEAD "factions: {blue: {enemies: [red]}, red: {enemies: [blue]}}"
#define STANDARD_FILE "[{id: base, owner: blue, circle: {center: [0, 0], radius: 10}}]"

static const char *const scripts[] = {"alarms", "edits",   "layers",  "limits", "live",
                                      "paths",  "restart", "silence", "time"};

static const char *const outcomes[] = {
    [ENGINE_UNKNOWN_WORLD] = "unknown world",
    [ENGINE_UNKNOWN_ZONE] = "unknown zone",
    [ENGINE_INVALID_ZONE] = "invalid zone",
    [ENGINE_TIME_MISSING] = "time missing",
    [ENGINE_TIME_UNEXPECTED] = "time unexpected",
    [ENGINE_STALE_TIME] = "stale time",
    [ENGINE_STALE_RUN] = "stale run",
    [ENGINE_TOO_MANY_WORLDS] = "too many worlds",
    [ENGINE_TOO_MANY_EDITS] = "too many edits",
};

struct player {
    struct harness *harness;
    const char *world;
    struct buffer file, notes, got, want;
};

/* Whether the line begins with the word, which it then moves past. */
static bool takes(const char **line, const char *word)
{
    size_t size = strcspn(*line, " ");
    if (!text_is((struct text){*line, size}, word))
        return false;
    *line += size + ((*line)[size] == ' ');
    return true;
}

static const char *file_of(struct player *player, const char *text)
{
    if (*text != '[')
        return *text ? text : NULL;
    player->file.size = 0;
    buffer_format(&player->file, "{" STANDARD_HEAD ", zones: %s}", text);
    return buffer_string(&player->file);
}

static void begin(struct player *player, const char *file)
{
    if (player->harness)
        harness_drain(player->harness);
    harness_free(player->harness);
    player->harness = harness_new(file_of(player, file), kernel_find(NULL));
    player->world = "w";
}

static enum engine_status send_batch(struct player *player, const char *text)
{
    struct harness *harness = player->harness;
    struct batch_result result = {0};
    enum engine_status status = harness_send(harness, player->world, text, &result);
    for (size_t i = 0; i < result.rejected_count; i++)
        buffer_format(&player->notes, "row %u: %s\n", result.rejected[i].index,
                      row_fault_name(result.rejected[i].fault));
    return status;
}

static enum engine_status ask(struct player *player, const char *line)
{
    struct harness *harness = player->harness;
    bool transient = takes(&line, "transient");
    if (takes(&line, "send"))
        return send_batch(player, line);
    if (takes(&line, "set"))
        return harness_set(harness, player->world, line, transient);
    struct edit_options options = harness_edit_options(harness, transient);
    if (takes(&line, "delete"))
        return edits_delete_zone(harness->engine, player->world, line, &options);
    if (takes(&line, "reset"))
        return edits_reset(harness->engine, player->world, takes(&line, "edits"), &options);
    ck_assert_msg(takes(&line, "relate"), "no such command: %s", line);
    const struct value *words = harness_parse(harness, line).items;
    struct relation_edit edit = {value_text(words), value_text(words + 1),
                                 relation_parse(value_text(words + 2))};
    return edits_set_relations(harness->engine, player->world, &edit, 1, &options);
}

static void set_limits(struct harness *harness, const char *text)
{
    const struct value *n = harness_parse(harness, text).items;
    struct engine_limits limits = {(size_t)n[0].real, (size_t)n[1].real, (size_t)n[2].real,
                                   (size_t)n[3].real};
    engine_configure(harness->engine, limits, HARNESS_OFFLINE_AFTER);
}

static void obey(struct player *player, const char *line)
{
    struct harness *harness = player->harness;
    if (takes(&line, "wait")) {
        harness_wait(harness, strtod(line, NULL));
        engine_tick(harness->engine, harness->now);
    } else if (takes(&line, "date")) {
        harness->date = strtod(line, NULL);
        harness_wait(harness, 0);
    } else if (takes(&line, "forget")) {
        engine_drop_entity(harness->engine, player->world, text_of(line), harness->now);
    } else if (takes(&line, "file")) {
        begin(player, line);
    } else if (takes(&line, "reload")) {
        harness_reload(harness, file_of(player, line));
    } else if (takes(&line, "stop")) {
        harness_restart(harness, true, file_of(player, line));
    } else if (takes(&line, "crash")) {
        harness_restart(harness, false, file_of(player, line));
    } else if (takes(&line, "limit")) {
        set_limits(harness, line);
    } else if (takes(&line, "world")) {
        player->world = line;
    } else if (takes(&line, "zones")) {
        harness_describe_zones(harness, player->world, &player->notes);
    } else {
        const char *refusal = outcomes[ask(player, line)];
        if (refusal)
            buffer_format(&player->notes, "%s\n", refusal);
    }
}

static void collect(struct player *player)
{
    struct harness *harness = player->harness;
    for (size_t i = 0; i < harness->log.list.count; i++) {
        entry_describe(&harness->log.list.items[i], &player->got);
        buffer_append_text(&player->got, TEXT("\n"));
    }
    buffer_append_text(&player->got, buffer_text(&player->notes));
    if (harness->problems.errors)
        buffer_format(&player->got, "errors: %zu\n", harness->problems.errors);
    for (size_t i = 0; i < harness->problems.kept.count; i++)
        if (!harness->problems.kept.items[i].is_error)
            buffer_format(&player->got, "%s\n", harness->problems.kept.items[i].line);
    harness->log.list.count = player->notes.size = 0;
    problems_free(&harness->problems);
}

/* Compares the last command's lines with the script's. */
static bool is_as_written(struct player *player, const char *path, int number)
{
    bool same = text_equal(buffer_text(&player->got), buffer_text(&player->want));
    if (!same)
        fprintf(stderr, "%s:%d: wanted\n%sbut got\n%s", path, number, buffer_string(&player->want),
                buffer_string(&player->got));
    player->got.size = player->want.size = 0;
    return same;
}

START_TEST(script_plays_as_written)
{
    char *path = memory_format("tests/engine/cases/%s.txt", scripts[_i]);
    struct buffer script = {0};
    struct problems problems = {0};
    ck_assert(file_read(path, 1 << 20, &script, &problems));
    struct player player = {0};
    int number = 0, command = 0, mismatches = 0;
    buffer_string(&script);
    for (char *rest = script.data; rest;) {
        const char *line = strsep(&rest, "\n");
        number++;
        if (takes(&line, ">")) {
            buffer_format(&player.want, "%s\n", line);
            continue;
        }
        mismatches += !is_as_written(&player, path, command);
        command = number;
        if (*line == '=') {
            begin(&player, STANDARD_FILE);
        } else if (*line && player.harness) {
            bool is_given = takes(&line, "given");
            obey(&player, line);
            collect(&player);
            player.got.size = is_given ? 0 : player.got.size;
        }
    }
    mismatches += !is_as_written(&player, path, command);
    ck_assert_ptr_nonnull(player.harness);
    ck_assert_msg(mismatches == 0, "%s: %d commands gave other lines", path, mismatches);
    harness_free(player.harness);
    struct buffer *buffers[] = {&script, &player.file, &player.notes, &player.got, &player.want};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    free(path);
}
END_TEST

TEST_CASE(cases)
{
    ADD_TABLE_TEST(tests, script_plays_as_written, scripts);
}
