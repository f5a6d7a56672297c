#include "daemon/cli/remote.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#include "lib/base/memory.h"

static struct waker interrupts;

bool remote_options(const struct arguments *arguments, struct channel_options *options)
{
    const char *address = argument_text(arguments, "to");
    const char *token = getenv("PICKET_TOKEN");
    *options = (struct channel_options){
        .address = address ? address : CHANNEL_DEFAULT_ADDRESS,
        .token = token && *token ? token : NULL,
        .tls = argument_flag(arguments, "tls") || argument_flag(arguments, "ca"),
        .ca_file = argument_text(arguments, "ca"),
    };
    struct failure failure;
    if (channel_check_address(options->address, &failure))
        return true;
    command_usage_error(arguments, "--to: %s", failure.text);
    return false;
}

static const char *token_hint(const char *cause)
{
    return strncmp(cause, "unauthorized", strlen("unauthorized")) == 0
               ? " (the token is read from PICKET_TOKEN)"
               : "";
}

bool remote_connect(struct channel *channel, const struct channel_options *options)
{
    if (channel_open(channel, options))
        return true;
    if (!waker_is_stopped(options->waker))
        command_fail("cannot connect to %s: %s%s", options->address, channel->failure.text,
                     token_hint(channel->failure.text));
    return false;
}

enum exit_status remote_run(const struct arguments *arguments, remote_talk_fn *talk, void *context)
{
    struct channel_options options;
    struct channel channel;
    if (!remote_options(arguments, &options))
        return EXIT_USAGE;
    bool done = remote_connect(&channel, &options) && talk(arguments, &channel, context);
    channel_close(&channel);
    return done ? EXIT_DONE : EXIT_FAILED;
}

bool remote_report_refusal(const struct value *reply)
{
    char code[32];
    snprintf(code, sizeof code, "%.*s", TEXT_ARGS(reply_error(reply, "code")));
    command_fail("%s: %.*s%s", code, TEXT_ARGS(reply_error(reply, "message")), token_hint(code));
    return false;
}

bool remote_report_loss(const struct channel *channel)
{
    if (!waker_is_stopped(channel->waker))
        command_fail("lost contact with the daemon: %s", channel->failure.text);
    return false;
}

const struct value *remote_call(struct channel *channel, const struct pack_open *request)
{
    const struct value *reply = channel_call(channel, request);
    if (!reply)
        remote_report_loss(channel);
    return reply && (reply_is_ok(reply) || remote_report_refusal(reply)) ? reply : NULL;
}

void remote_pack_filters(const struct arguments *arguments, struct pack_open *request)
{
    static const struct {
        const char *option, *filter;
    } filters[] = {
        {"world", "worlds"}, {"zone", "zones"}, {"owner", "owners"}, {"entity", "entities"}};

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
