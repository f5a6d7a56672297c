/* `picket history`: lists visits and alarms, from a daemon or a recording. */
#include <math.h>

#include "daemon/cli/history_from_daemon.h"
#include "daemon/cli/history_from_recording.h"
#include "daemon/cli/history_totals.h"
#include "daemon/cli/playback.h"
#include "daemon/cli/time_arg.h"

struct choice {
    const struct arguments *arguments;
    double min_ms;
};

/* Whether a repeatable option lets the name pass, as it does if it was not given. */
static bool passes(const struct arguments *arguments, const char *option, const char *name)
{
    const char *given = NULL;
    for (size_t i = 0; name && (given = argument_at(arguments, option, i)); i++)
        if (strcmp(given, name) == 0)
            return true;
    return !argument_flag(arguments, option);
}

/* Anything may have been missed while the daemon was down, so only --type leaves that out. */
static bool wants(const void *context, const struct span *span)
{
    const struct choice *choice = context;
    const struct arguments *arguments = choice->arguments;
    if (!passes(arguments, "type", span_type_name(span->type)))
        return false;
    if (span->type == SPAN_DOWN)
        return true;
    bool is_of_entity = span->type == SPAN_VISIT || span->type == SPAN_INBOUND;
    bool is_of_enemy = span->type != SPAN_VISIT && span->type != SPAN_CONTROL;
    return (is_of_entity || !argument_flag(arguments, "entity")) &&
           passes(arguments, "relation", is_of_enemy ? "enemy" : span->relation) &&
           passes(arguments, "kind", span->kind) && span->length >= choice->min_ms;
}

static void put_span(struct report *report, const void *item)
{
    const struct span *span = item;
    bool is_visit = span->type == SPAN_VISIT;
    bool is_instant = span->type == SPAN_ESCALATE || span->type == SPAN_INBOUND;
    report_text(report, "type", span_type_name(span->type));
    report_text(report, "world", span->world);
    report_text(report, "zone", span->zone);
    report_text(report, "owner", span->owner);
    report_text(report, "entity", span->entity);
    report_text(report, "label", span->label);
    report_text(report, "faction", span->faction);
    report_text(report, "relation", span->relation);
    report_text(report, "level", span->level);
    report_time(report, "from", span->from);
    report_time(report, "to", span->to);
    report_text(report, "ended", span->ending);
    report_text(report, "kind", span->kind);
    report_duration(report, "duration", is_instant ? NAN : span->length);
    report_duration(report, "in_band", is_visit ? span->spent.in_band : NAN);
    report_duration(report, "inside", is_visit ? span->spent.inside : NAN);
}

static void warn_of_downtime(const struct span *span)
{
    struct buffer times = {0};
    print_append_time(&times, span->from, "from %F %T");
    if (isfinite(span->to))
        print_append_time(&times, span->to, " to %F %T");
    print_line(stderr, "picket: warning: the daemon was down %s", buffer_string(&times));
    buffer_free(&times);
}

static void print_history(const struct arguments *arguments, struct history *history)
{
    const char *by = argument_text(arguments, "by");
    struct report report = {.on_game_clock = history->on_game_clock};
    if (argument_flag(arguments, "json") || argument_flag(arguments, "csv"))
        report.format = argument_flag(arguments, "json") ? REPORT_JSON : REPORT_CSV;
    history_sort(history);
    const struct span *spans = history->spans.items;
    if (by)
        history_print_totals(history, strcmp(by, "zone") == 0, &report);
    else
        report_print(&report, put_span, spans, history->spans.count, sizeof *spans);
    fflush(stdout);
    bool has_match = argument_flag(arguments, "type") && history->spans.count;
    for (size_t i = 0; i < history->spans.count; i++) {
        has_match |= spans[i].type != SPAN_DOWN;
        /* Playing a recording has warned of its gaps. */
        if (by && spans[i].type == SPAN_DOWN && arguments->operand_count == 0)
            warn_of_downtime(&spans[i]);
    }
    if (!has_match)
        print_line(stderr, "picket: no visit or alarm matches; filters take ids, not labels, and "
                           "must match exactly");
}

/* Returns false after a usage error: a mistyped word would otherwise match nothing. */
static bool check_words(const struct arguments *arguments, const char *option, const char *words)
{
    const char *given = NULL;
    for (size_t i = 0; (given = argument_at(arguments, option, i)); i++) {
        const char *word = words;
        while (*word && !text_is((struct text){word, strcspn(word, ",")}, given))
            word += strcspn(word, " ") + (strchr(word, ' ') != NULL);
        if (!*word) {
            command_usage_error(arguments, "--%s takes one of %s, not \"%s\"", option, words,
                                given);
            return false;
        }
    }
    return true;
}

static bool check_options(const struct arguments *arguments)
{
    const char *mistake = NULL;
    bool names_daemon = argument_flag(arguments, "to") || argument_flag(arguments, "tls") ||
                        argument_flag(arguments, "ca");
    if (argument_flag(arguments, "json") && argument_flag(arguments, "csv"))
        mistake = "give --json or --csv, not both";
    else if (arguments->operand_count && names_daemon)
        mistake = "--to, --tls and --ca are for a daemon, not for a recording";
    else if (!arguments->operand_count && argument_flag(arguments, "zones"))
        mistake = "--zones is for a recording; --zone picks one zone";
    else if (!arguments->operand_count && argument_flag(arguments, "start"))
        mistake = "--start is for a recording; --since sets the first time to list";
    if (mistake)
        command_usage_error(arguments, "%s", mistake);
    return !mistake && check_words(arguments, "by", "entity, zone") &&
           check_words(arguments, "relation", "enemy, neutral, friendly") &&
           check_words(arguments, "type", "visit, alarm, escalate, inbound, control, down");
}

static enum exit_status run(const struct arguments *arguments)
{
    struct choice choice = {.arguments = arguments};
    struct history history = {
        .since = -INFINITY, .until = INFINITY, .wants = wants, .context = &choice};
    bool is_of_recording = arguments->operand_count > 0;
    if (!check_options(arguments) || !time_arg_duration(arguments, "min", &choice.min_ms) ||
        (!is_of_recording && !time_arg_range(arguments, &history.since, &history.until)))
        return EXIT_USAGE;
    history_init(&history);
    enum exit_status status = is_of_recording
                                  ? history_read_recording(arguments, &history)
                                  : remote_run(arguments, history_read_daemon, &history);
    if (status == EXIT_DONE)
        print_history(arguments, &history);
    history_free(&history);
    return status;
}

const struct command history_command = {
    .name = "history",
    .group = GROUP_ASK,
    .usage = "[RECORDING]",
    .summary = "list who was in a zone, when and for how long, and its alarms",
    .details =
        "Lists, whole, each visit, alarm and capture that overlaps the time asked about, and\n"
        "when the daemon was down. A TIME is local: \"2026-12-24 20:00\", with seconds or an\n"
        "offset if you like; \"yesterday 20:00\"; a date; 20:00; or an age such as 90s, 30m, 2h\n"
        "or 7d. --since 20:00 --until 02:00 is last night. Each filter may be repeated.\n"
        "\n"
        "With a RECORDING it needs no daemon, and 90, 5m or 1:02:30 is a TIME on the game's\n"
        "clock. If the recording has real times or dates, or with --start, 20:00 is a time of day.",
    .options =
        (const struct command_option[]){
            {"zone", "ID", "only this zone"},
            {"world", "NAME", "only this world"},
            {"owner", "FACTION", "only this owner's zones"},
            {"entity", "ID", "only this entity's visits, and no alarms"},
            {"kind", "KIND", "only entities of this kind"},
            {"relation", "RELATION", "only an enemy, neutral or friendly"},
            {"type", "TYPE", "only a visit, alarm, escalate, inbound, control or down"},
            {"min", "SECONDS", "leave out what lasted less; or a time such as 5m"},
            {"since", "TIME", "leave out what ended before"},
            {"until", "TIME", "leave out what began after"},
            {"by", "entity|zone", "print the totals of each"},
            {"json", NULL, "print one JSON object a line"},
            {"csv", NULL, "print CSV that is safe to open in a spreadsheet"},
            {"zones", "FILE", "the zones for a recording, in place of any that it has"},
            PLAYBACK_START_OPTION,
            REMOTE_OPTIONS,
            {0},
        },
    .operands_max = 1,
    .run = run,
};
