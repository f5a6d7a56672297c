#include "daemon/cli/remote.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#include "daemon/cli/print.h"
#include "daemon/settings/token_variables.h"
#include "lib/base/memory.h"

static struct waker interrupts;

static bool read_token(const char **token)
{
    static struct arena arena; /* the token lasts as long as the command */
    struct problems problems = {0};
    bool is_read = token_variables_read(0, &arena, token, &problems);
    problems_print(&problems, stderr);
    problems_free(&problems);
    return is_read;
}

bool remote_options(const struct arguments *arguments, struct client_connection_options *options)
{
    const char *address = argument_text(arguments, "to");
    *options = (struct client_connection_options){
        .address = address ? address : CLIENT_CONNECTION_DEFAULT_ADDRESS,
        .tls = argument_flag(arguments, "tls") || argument_flag(arguments, "ca"),
        .ca_file = argument_text(arguments, "ca"),
    };
    struct failure failure;
    if (client_connection_check_address(options->address, &failure))
        return read_token(&options->token);
    command_usage_error(arguments, "--to: %s", failure.text);
    return false;
}

static const char *token_hint(const char *cause)
{
    return strncmp(cause, "unauthorized", strlen("unauthorized")) == 0
               ? " (the token is read from PICKET_TOKEN)"
               : "";
}

bool remote_connect(struct client_connection *client_connection,
                    const struct client_connection_options *options)
{
    if (client_connection_open(client_connection, options))
        return true;
    if (!waker_is_stopped(options->waker))
        command_fail("cannot connect to %s: %s%s", options->address,
                     client_connection->failure.text, token_hint(client_connection->failure.text));
    return false;
}

enum exit_status remote_run(const struct arguments *arguments, remote_talk_fn *talk, void *context)
{
    struct client_connection_options options;
    struct client_connection client_connection;
    if (!remote_options(arguments, &options))
        return EXIT_USAGE;
    bool done = remote_connect(&client_connection, &options) &&
                talk(arguments, &client_connection, context);
    client_connection_close(&client_connection);
    return done ? EXIT_DONE : EXIT_FAILED;
}

bool remote_report_refusal(const struct value *reply)
{
    char code[32];
    snprintf(code, sizeof code, "%.*s", TEXT_ARGS(reply_error(reply, "code")));
    command_fail("%s: %.*s%s", code, TEXT_ARGS(reply_error(reply, "message")), token_hint(code));
    return false;
}

bool remote_report_loss(const struct client_connection *client_connection)
{
    if (!waker_is_stopped(client_connection->waker))
        command_fail("lost contact with the daemon: %s", client_connection->failure.text);
    return false;
}

const struct value *remote_call(struct client_connection *client_connection,
                                const struct pack_open *request)
{
    const struct value *reply = client_connection_call(client_connection, request);
    if (!reply)
        remote_report_loss(client_connection);
    return reply && (reply_is_ok(reply) || remote_report_refusal(reply)) ? reply : NULL;
}

bool remote_choose_world(const struct arguments *arguments, struct client_connection *connection,
                         const char *fallback, struct buffer *world)
{
    if (argument_flag(arguments, "world")) {
        buffer_append_text(world, text_of(argument_text(arguments, "world")));
        return true;
    }
    struct pack_open request = client_connection_begin(connection, "state");
    pack_bool(pack_key(&request, "alarmed"), true);
    const struct value *state = client_connection_call(connection, &request);
    const struct value *worlds = value_find(state, "worlds");
    size_t count = value_length(worlds);
    if (!state)
        return remote_report_loss(connection);
    if (!reply_is_ok(state))
        command_fail("give --world, since the daemon does not list its worlds: %.*s",
                     TEXT_ARGS(reply_error(state, "message")));
    else if (count > 1 || (count == 0 && !fallback))
        command_fail("the daemon has %zu worlds: choose one with --world", count);
    else
        buffer_append_text(world, count ? reply_text(worlds->items, "world") : text_of(fallback));
    return world->size > 0;
}

bool remote_begin_in_world(const struct arguments *arguments, struct client_connection *connection,
                           const char *op, struct pack_open *request)
{
    struct buffer world = {0};
    bool is_chosen = remote_choose_world(arguments, connection, NULL, &world);
    if (is_chosen) {
        *request = client_connection_begin(connection, op);
        pack_string(pack_key(request, "world"), buffer_string(&world));
    }
    buffer_free(&world);
    return is_chosen;
}

void remote_pack_filters(const struct arguments *arguments, struct pack_open *request)
{
    static const struct {
        const char *option, *filter;
    } filters[] = {{"world", "worlds"},
                   {"zone", "zones"},
                   {"owner", "owners"},
                   {"entity", "entities"},
                   {"relation", "relations"}};

    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        if (!argument_flag(arguments, filters[i].option))
            continue;
        struct pack_open names = pack_open_list(pack_key(request, filters[i].filter));
        for (const char *name; (name = argument_at(arguments, filters[i].option, names.count));)
            pack_string(pack_item(&names), name);
        pack_close(&names);
    }
}

static void on_interrupt(int signal_number)
{
    (void)signal_number;
    int saved = errno;
    waker_stop(&interrupts);
    errno = saved;
}

struct waker *remote_catch_interrupts(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct failure failure;
    if (!waker_open(&interrupts, &failure)) {
        command_fail("%s", failure.text);
        return NULL;
    }
    /* A second signal ends the process as usual, should it be stuck writing. */
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART | SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction before;
        sigaction(signals[i], NULL, &before);
        if (signals[i] != SIGHUP || before.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(signals[i], &action, NULL);
    }
    return &interrupts;
}
