/* `picket webhook`: manages a world's webhooks, or tests those of a daemon file. */
#include <signal.h>
#include <stdlib.h>

#include "daemon/cli/command.h"
#include "daemon/cli/print.h"
#include "daemon/cli/remote.h"
#include "daemon/settings/settings.h"
#include "daemon/util/clock.h"
#include "daemon/webhooks/http_client.h"
#include "daemon/webhooks/message.h"
#include "lib/base/file.h"

struct trial {
    const struct webhook_settings *webhook;
    struct http_response response;
    size_t *unanswered;
};

static void on_response(void *context, const struct http_response *response)
{
    struct trial *trial = context;
    trial->response = *response;
    --*trial->unanswered;
}

static void send_samples(struct trial *trials, size_t count)
{
#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN);
#endif
    uv_loop_t loop;
    uv_loop_init(&loop);
    struct http_client *client = http_client_new(&loop);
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
        http_client_send(client, trials[i].webhook, buffer_text(&body), on_response, &trials[i]);
    }
    while (unanswered)
        uv_run(&loop, UV_RUN_ONCE);
    http_client_free(client);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    buffer_free(&queue);
    buffer_free(&body);
}

static void show_trial(const struct trial *trial, bool as_json)
{
    const struct http_response *response = &trial->response;
    if (!as_json) {
        print_line(stdout, "%s: %s (%s)", trial->webhook->name,
                   response_is_ok(response) ? "delivered" : "failed", response->description);
        return;
    }
    struct arena arena = {0};
    struct value result = value_new_map(&arena);
    value_put(&result, "name", value_of_text(text_of(trial->webhook->name)));
    value_put(&result, "ok", value_of_bool(response_is_ok(response)));
    value_put(&result, "status", value_of_natural((uint64_t)response->status));
    value_put(&result, "message", value_of_text(text_of(response->description)));
    print_json_line(&result);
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
        if (!response_is_ok(&trials[i].response))
            status = EXIT_FAILED;
    }
    free(trials);
    return status;
}

static enum exit_status run_test(const struct arguments *arguments)
{
    const char *path = argument_text(arguments, "config");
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

static struct pack_open begin_request(const struct arguments *arguments,
                                      struct client_connection *connection, const char *op)
{
    struct pack_open request = client_connection_begin(connection, op);
    pack_string(pack_key(&request, "world"), argument_text(arguments, "world"));
    if (arguments->operand_count > 1)
        pack_string(pack_key(&request, "name"), arguments->operands[1]);
    return request;
}

/* Each option may be repeated; a type or a relation may also have commas between. */
static void pack_filter(const struct arguments *arguments, const char *option, const char *key,
                        const char *separators, struct pack_open *request)
{
    if (!argument_flag(arguments, option))
        return;
    struct pack_open list = pack_open_list(pack_key(request, key));
    const char *given = NULL;
    for (size_t i = 0; (given = argument_at(arguments, option, i)); i++) {
        do {
            struct text name = {given, strcspn(given, separators)};
            pack_text(pack_item(&list), name);
            given += name.size;
        } while (*given++);
    }
    pack_close(&list);
}

/* The daemon drops the line end and any BOM. */
static bool pack_secret(const struct arguments *arguments, const char *option, const char *key,
                        struct pack_open *request)
{
    enum { FILE_BYTES_MAX = 4096 };
    const char *path = argument_text(arguments, option);
    struct buffer contents = {0};
    struct problems problems = {0};
    bool is_read = !path || file_read(path, FILE_BYTES_MAX, &contents, &problems);
    if (path && is_read)
        pack_text(pack_key(request, key), (struct text){buffer_string(&contents), contents.size});
    problems_print(&problems, stderr);
    problems_free(&problems);
    buffer_free(&contents);
    return is_read;
}

static bool set(const struct arguments *arguments, struct client_connection *connection,
                void *context)
{
    (void)context;
    static const char *const plain[] = {"url", "format", "mention"};
    struct pack_open request = begin_request(arguments, connection, "webhook.set");
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (argument_flag(arguments, plain[i]))
            pack_string(pack_key(&request, plain[i]), argument_text(arguments, plain[i]));
    pack_filter(arguments, "zone", "zones", "", &request);
    pack_filter(arguments, "owner", "owners", "", &request);
    pack_filter(arguments, "entity", "entities", "", &request);
    pack_filter(arguments, "type", "types", ",", &request);
    pack_filter(arguments, "relation", "relations", ",", &request);
    if (!pack_secret(arguments, "url-file", "url", &request) ||
        !pack_secret(arguments, "secret-file", "secret", &request))
        return false;
    const struct value *reply = remote_call(connection, &request);
    if (reply && argument_flag(arguments, "json"))
        print_json_line(reply);
    else if (reply && value_is_true(value_find(reply, "unheard")))
        print_line(stderr, "picket: no game has reported the world \"%s\" yet; is its name right?",
                   argument_text(arguments, "world"));
    if (reply && !argument_flag(arguments, "owner"))
        print_line(stderr, "picket: without --owner, it is sent the events of every owner");
    return reply != NULL;
}

static void add_names(struct text_table *table, const struct value *names)
{
    struct buffer joined = {0};
    for (size_t i = 0; i < value_length(names); i++)
        buffer_format(&joined, "%s%.*s", i ? "," : "", TEXT_ARGS(value_text(&names->items[i])));
    text_table_add(table, joined.size ? buffer_text(&joined) : TEXT("(all)"));
    buffer_free(&joined);
}

static void print_table(const struct value *webhooks)
{
    static const char *const heads[] = {"NAME", "FORMAT", "OWNERS", "BACKLOG", "LAST ERROR"};
    struct text_table table = {.columns = COUNT_OF(heads)};
    for (size_t i = 0; i < COUNT_OF(heads); i++)
        text_table_add(&table, text_of(heads[i]));
    for (size_t i = 0; i < value_length(webhooks); i++) {
        const struct value *webhook = &webhooks->items[i];
        text_table_add(&table, reply_text(webhook, "name"));
        text_table_add(&table, reply_text(webhook, "format"));
        add_names(&table, value_find(webhook, "owners"));
        text_table_format(&table, "%.0f", reply_number(webhook, "backlog"));
        text_table_add(&table, reply_text(webhook, "last_error"));
    }
    text_table_finish(&table, "");
}

/* Both ops reply with the list. */
static bool ask_for_list(const struct arguments *arguments, struct client_connection *connection,
                         void *op)
{
    struct pack_open request = begin_request(arguments, connection, op);
    const struct value *reply = remote_call(connection, &request);
    const struct value *webhooks = value_find(reply, "webhooks");
    bool as_json = argument_flag(arguments, "json");
    for (size_t i = 0; as_json && i < value_length(webhooks); i++)
        print_json_line(&webhooks->items[i]);
    if (reply && !as_json)
        print_table(webhooks);
    const struct value *deleted = value_find(reply, "deleted");
    if (deleted && !value_is_true(deleted)) {
        command_fail("the world had no webhook named \"%s\"", arguments->operands[1]);
        return false;
    }
    return reply != NULL;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct text action = text_of(arguments->operands[0]);
    bool is_set = text_is(action, "set"), is_list = text_is(action, "list");
    if (text_is(action, "test"))
        return run_test(arguments);
    if (!is_set && !is_list && !text_is(action, "delete"))
        return command_usage_error(arguments, "the actions are set, delete, list and test");
    if (!argument_flag(arguments, "world"))
        return command_usage_error(arguments, "name the world with --world");
    if (is_list != (arguments->operand_count == 1))
        return command_usage_error(arguments, "`%s` takes %s", action.data,
                                   is_list ? "no name" : "the webhook's name");
    if (is_set && argument_flag(arguments, "url") == argument_flag(arguments, "url-file"))
        return command_usage_error(arguments, "give one of --url and --url-file");
    return remote_run(arguments, is_set ? set : ask_for_list,
                      is_list ? "webhooks" : "webhook.delete");
}

const struct command webhook_command = {
    .name = "webhook",
    .group = GROUP_RUN,
    .usage = "set NAME | delete NAME | list | test [NAME]",
    .summary = "manage a world's webhooks, or test those of a daemon file",
    .details =
        "`set`, `delete` and `list` work on the webhooks that a running daemon keeps for the\n"
        "world in --world. They need a token that can manage it.\n"
        "\n"
        "`test` sends a sample alarm once to each webhook of the daemon file in --config, or to\n"
        "the one named, whatever its filters. No daemon needs to be running.",
    .options =
        (const struct command_option[]){
            {"world", "NAME", "the world"},
            {"url-file", "FILE", "where the URL to post to is written"},
            {"url", "URL", "the URL itself, where other users of this machine can see it"},
            {"format", "FORMAT", "json or discord (default: as the URL suggests)"},
            {"secret-file", "FILE", "where the key that signs each body is written"},
            {"mention", "WHO", "the role <@&ID> or the user <@ID> to ping in Discord"},
            {"owner", "NAME", "only this owner's zones; may be repeated"},
            {"zone", "ID", "only this zone; may be repeated"},
            {"entity", "ID", "only this entity; may be repeated"},
            {"type", "TYPES", "these types of event, with commas between"},
            {"relation", "RELATIONS", "only presence events of these relations"},
            {"config", "FILE", "for `test`: the daemon file"},
            {"json", NULL, "print a line of JSON for each webhook"},
            REMOTE_OPTIONS,
            {0},
        },
    .operands_min = 1,
    .operands_max = 2,
    .run = run,
};
