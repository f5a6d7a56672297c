#include <signal.h>
#include <stdlib.h>

#include "daemon/cli/command.h"
#include "daemon/cli/show.h"
#include "daemon/notify/message.h"
#include "daemon/notify/poster.h"
#include "daemon/os/clock.h"

struct trial {
    const struct webhook_settings *webhook;
    struct answer answer;
    size_t *unanswered;
};

static void on_answer(void *context, const struct answer *answer)
{
    struct trial *trial = context;
    trial->answer = *answer;
    --*trial->unanswered;
}

static void send_samples(struct trial *trials, size_t count)
{
    signal(SIGPIPE, SIG_IGN);
    uv_loop_t loop;
    uv_loop_init(&loop);
    struct poster *poster = poster_new(&loop);
    struct buffer queue = {0}, body = {0};
    struct message_options options = {
        .journal = "test", .now_ms = clock_unix_ms(), .is_test = true};
    message_add_sample(&queue, options.now_ms);
    size_t unanswered = count;
    for (size_t i = 0; i < count; i++) {
        options.format = trials[i].webhook->format;
        body.size = 0;
        message_compose(&body, buffer_text(&queue), &options);
        trials[i].unanswered = &unanswered;
        poster_send(poster, trials[i].webhook, buffer_text(&body), on_answer, &trials[i]);
    }
    while (unanswered)
        uv_run(&loop, UV_RUN_ONCE);
    poster_free(poster);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    buffer_free(&queue);
    buffer_free(&body);
}

static void show_trial(const struct trial *trial, bool as_json)
{
    const struct answer *answer = &trial->answer;
    if (!as_json) {
        show_line(stdout, "%s: %s (%s)", trial->webhook->name,
                  answer_accepts(answer) ? "delivered" : "failed", answer->description);
        return;
    }
    struct arena arena = {0};
    struct value result = value_new_map(&arena, 4);
    result.count = 0;
    value_put(&result, "name", value_of_text(text_of(trial->webhook->name)));
    value_put(&result, "ok", value_of_bool(answer_accepts(answer)));
    value_put(&result, "status", value_of_natural((uint64_t)answer->status));
    value_put(&result, "message", value_of_text(text_of(answer->description)));
    show_json(&result);
    arena_free(&arena);
}

static enum exit_status test(const struct arguments *arguments, const struct settings *settings)
{
    const char *name = arguments->operand_count > 1 ? arguments->operands[1] : NULL;
    struct trial *trials = memory_new(settings->webhook_count, sizeof *trials);
    size_t count = 0;
    for (size_t i = 0; i < settings->webhook_count; i++)
        if (!name || strcmp(name, settings->webhooks[i].name) == 0)
            trials[count++].webhook = &settings->webhooks[i];

    enum exit_status status = EXIT_DONE;
    const char *path = argument_text(arguments, "config");
    if (count)
        send_samples(trials, count);
    else if (name)
        status = command_fail("%s has no webhook named \"%s\"", path, name);
    else
        status = command_fail("%s has no webhooks", path);
    for (size_t i = 0; i < count; i++) {
        show_trial(&trials[i], argument_flag(arguments, "json"));
        if (!answer_accepts(&trials[i].answer))
            status = EXIT_FAILED;
    }
    free(trials);
    return status;
}

static enum exit_status run(const struct arguments *arguments)
{
    const char *path = argument_text(arguments, "config");
    if (strcmp(arguments->operands[0], "test") != 0)
        return command_usage_error(arguments, "the only action is `test`");
    if (!path)
        return command_usage_error(arguments, "give the daemon file with --config");
    struct problems problems = {0};
    struct settings *settings = settings_read(path, &problems);
    problems_print(&problems, stderr);
    problems_free(&problems);
    enum exit_status status = settings ? test(arguments, settings) : EXIT_FAILED;
    settings_free(settings);
    return status;
}

const struct command webhook_command = {
    .name = "webhook",
    .group = GROUP_RUN,
    .usage = "test [NAME] --config FILE",
    .summary = "send a sample alarm to a daemon file's webhooks",
    .details =
        "The sample is marked as a test, and goes once to each webhook, or to the one named,\n"
        "whatever its filters. No daemon needs to be running.",
    .options =
        (const struct command_option[]){
            {"config", "FILE", "the daemon file"},
            {"json", NULL, "print a line of JSON for each webhook"},
            {0},
        },
    .operands_min = 1,
    .operands_max = 2,
    .run = run,
};
