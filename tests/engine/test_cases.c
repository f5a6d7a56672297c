/* Plays the scripts in tests/engine/cases, in the world "w". In a script:
 *
 *   = TITLE               begins a case, with STANDARD_FILE
 *   file FILE             begins it again with another zone file
 *   send BATCH            wait SECONDS          reset [edits]       reload FILE
 *   set ZONE-OR-LIST      delete ID             relate [OWNER, FACTION, RELATION]
 *   stop [FILE]           crash [FILE]          limit [ENTITIES, PRESENCES, EVENTS, WORLDS]
 *   world NAME            zones                 transient EDIT
 *   > LINE                is the next line that the command before it must give
 *
 * A command gives its events, then its refusal, problems or rejected rows, and nothing more. After
 * `given`, what it gives is not looked at. A FILE that is a list is zones under STANDARD_HEAD. */
#include <stdlib.h>

#include "lib/base/file.h"
#include "proto/positions.h"
#include "tests/engine/rig.h"
#include "tests/support/suite.h"

#define STANDARD_HEAD "factions: {blue: {enemies: [red]}, red: {enemies: [blue]}}"
#define STANDARD_FILE "[{id: base, owner: blue, circle: {center: [0, 0], radius: 10}}]"

static const char *const scripts[] = {"alarms",  "edits",   "layers", "limits",
                                      "restart", "silence", "time"};

static const char *const outcomes[] = {
    [OUTCOME_UNKNOWN_WORLD] = "unknown world",
    [OUTCOME_UNKNOWN_ZONE] = "unknown zone",
    [OUTCOME_INVALID_ZONE] = "invalid zone",
    [OUTCOME_TIME_MISSING] = "time missing",
    [OUTCOME_TIME_UNEXPECTED] = "time unexpected",
    [OUTCOME_STALE_TIME] = "stale time",
    [OUTCOME_STALE_RUN] = "stale run",
    [OUTCOME_TOO_MANY_WORLDS] = "too many worlds",
    [OUTCOME_TOO_MANY_EDITS] = "too many edits",
};

struct player {
    struct rig *rig;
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
    if (player->rig)
        rig_drain(player->rig);
    rig_free(player->rig);
    player->rig = rig_new(file_of(player, file), kernel_find(NULL));
    player->world = "w";
}

static enum outcome send_batch(struct player *player, const char *text)
{
    struct rig *rig = player->rig;
    struct value request = rig_parse(rig, text);
    struct batch batch;
    struct refusal refusal;
    ck_assert_msg(positions_read(&request, &rig->arena, &batch, &refusal), "%s", refusal.message);
    struct batch_result result = {0};
    enum outcome outcome = engine_step(rig->engine, player->world, &batch, rig->now, &result);
    for (size_t i = 0; i < result.rejected_count; i++)
        buffer_format(&player->notes, "row %u: %s\n", result.rejected[i].index,
                      row_fault_name(result.rejected[i].fault));
    return outcome;
}

static enum outcome ask(struct player *player, const char *line)
{
    struct rig *rig = player->rig;
    bool transient = takes(&line, "transient");
    if (takes(&line, "send"))
        return send_batch(player, line);
    if (takes(&line, "set"))
        return rig_set(rig, player->world, line, transient);
    if (takes(&line, "delete"))
        return engine_delete_zone(rig->engine, player->world, line, transient, rig->now);
    if (takes(&line, "reset"))
        return engine_reset(rig->engine, player->world, takes(&line, "edits"), rig->now);
    ck_assert_msg(takes(&line, "relate"), "no such command: %s", line);
    const struct value *words = rig_parse(rig, line).items;
    struct relation_edit edit = {value_text(words), value_text(words + 1),
                                 relation_parse(value_text(words + 2))};
    return engine_set_relation(rig->engine, player->world, edit, transient, rig->now);
}

static void set_limits(struct rig *rig, const char *text)
{
    const struct value *n = rig_parse(rig, text).items;
    struct engine_limits limits = {(size_t)n[0].real, (size_t)n[1].real, (size_t)n[2].real,
                                   (size_t)n[3].real};
    engine_configure(rig->engine, limits, RIG_OFFLINE_AFTER);
}

static void obey(struct player *player, const char *line)
{
    struct rig *rig = player->rig;
    if (takes(&line, "wait")) {
        rig->now += strtod(line, NULL);
        engine_tick(rig->engine, rig->now);
    } else if (takes(&line, "file")) {
        begin(player, line);
    } else if (takes(&line, "reload")) {
        rig_reload(rig, file_of(player, line));
    } else if (takes(&line, "stop")) {
        rig_restart(rig, true, file_of(player, line));
    } else if (takes(&line, "crash")) {
        rig_restart(rig, false, file_of(player, line));
    } else if (takes(&line, "limit")) {
        set_limits(rig, line);
    } else if (takes(&line, "world")) {
        player->world = line;
    } else if (takes(&line, "zones")) {
        rig_describe_zones(rig, player->world, &player->notes);
    } else {
        const char *refusal = outcomes[ask(player, line)];
        if (refusal)
            buffer_format(&player->notes, "%s\n", refusal);
    }
}

static void collect(struct player *player)
{
    struct rig *rig = player->rig;
    for (size_t i = 0; i < rig->log.list.count; i++) {
        entry_describe(&rig->log.list.items[i], &player->got);
        buffer_append_text(&player->got, TEXT("\n"));
    }
    buffer_append_text(&player->got, buffer_text(&player->notes));
    if (rig->problems.errors)
        buffer_format(&player->got, "errors: %zu\n", rig->problems.errors);
    for (size_t i = 0; i < rig->problems.kept.count; i++)
        if (!rig->problems.kept.items[i].is_error)
            buffer_format(&player->got, "%s\n", rig->problems.kept.items[i].line);
    rig->log.list.count = player->notes.size = 0;
    problems_free(&rig->problems);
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
        } else if (*line && player.rig) {
            bool is_given = takes(&line, "given");
            obey(&player, line);
            collect(&player);
            player.got.size = is_given ? 0 : player.got.size;
        }
    }
    mismatches += !is_as_written(&player, path, command);
    ck_assert_ptr_nonnull(player.rig);
    ck_assert_msg(mismatches == 0, "%s: %d commands gave other lines", path, mismatches);
    rig_free(player.rig);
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
