/* Tells systemd how the daemon is doing. Without NOTIFY_SOCKET it does nothing. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <systemd/sd-daemon.h>

#include "daemon/core/server.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"

struct notifier {
    struct server *server;
    uv_signal_t hangup;
    bool is_reloading;
    double ping_seconds, next_ping; /* `ping_seconds` is 0 without a watchdog */
    char *status;
};

/* The server starts the reload. Only those that systemd can have asked for are announced. */
static void on_hangup(uv_signal_t *handle, int number)
{
    (void)number;
    struct notifier *notifier = OWNER_OF(handle, struct notifier, hangup);
    if (notifier->server->is_stopping)
        return;
    notifier->is_reloading = true;
    sd_notifyf(0, "RELOADING=1\nMONOTONIC_USEC=%ju", (uintmax_t)(uv_hrtime() / 1000));
}

static bool start(struct server *server, void **state, struct problems *problems)
{
    (void)problems;
    if (!getenv("NOTIFY_SOCKET"))
        return true;
    struct notifier *notifier = *state = memory_new(1, sizeof *notifier);
    notifier->server = server;
    uint64_t watchdog_microseconds = 0;
    if (sd_watchdog_enabled(0, &watchdog_microseconds) > 0)
        notifier->ping_seconds = (double)watchdog_microseconds / 1e6 / 4;
    uv_signal_init(&server->loop, &notifier->hangup);
    uv_signal_start(&notifier->hangup, on_hangup, SIGHUP);
    return true;
}

/* The line that `systemctl status` shows, sent when it changes. */
static void tell_status(struct notifier *notifier)
{
    const struct server *server = notifier->server;
    struct buffer line = {0};
    if (server->store.failure) {
        buffer_append_text(&line, TEXT("Refusing batches: "));
        text_append_printable(&line, text_of(server->store.failure));
    } else if (server->reloader.problems.errors) {
        buffer_format(&line, "Serving the zones from before a failed reload: %s",
                      problems_first_error(&server->reloader.problems));
    } else {
        buffer_append_text(&line, TEXT("Serving"));
    }
    if (!text_equal(buffer_text(&line), text_of(notifier->status))) {
        free(notifier->status);
        notifier->status = memory_copy_string(buffer_string(&line));
        sd_notifyf(0, "STATUS=%s", notifier->status);
    }
    buffer_free(&line);
}

static void ready(void *state)
{
    tell_status(state);
    sd_notify(0, "READY=1");
}

/* A signal has no reply, so the unit's ExecReload= waits for this file: empty, or the errors. */
static void write_verdict(const struct problems *problems)
{
    const char *folder = getenv("RUNTIME_DIRECTORY");
    if (!folder)
        return;
    char *draft = memory_format("%s/reload.new", folder);
    char *path = memory_format("%s/reload", folder);
    FILE *file = fopen(draft, "we");
    if (file && problems->errors)
        problems_print(problems, file);
    if (!file || fclose(file) != 0 || rename(draft, path) != 0)
        log_error("cannot write %s: %s", path, strerror(errno));
    free(draft);
    free(path);
}

/* The watchdog is fed from here alone, so a loop that hangs gets the daemon restarted. */
static void tick(void *state)
{
    struct notifier *notifier = state;
    const struct server *server = notifier->server;
    double now = clock_seconds();
    if (notifier->ping_seconds > 0 && now >= notifier->next_ping) {
        notifier->next_ping = now + notifier->ping_seconds;
        sd_notify(0, "WATCHDOG=1");
    }
    if (server->is_stopping)
        return;
    tell_status(notifier);
    if (notifier->is_reloading && !server->reloader.is_wanted && !server->reloader.is_busy) {
        notifier->is_reloading = false;
        write_verdict(&server->reloader.problems);
        sd_notify(0, "READY=1");
    }
}

static void stop(void *state)
{
    sd_notify(0, "STOPPING=1\nSTATUS=");
    uv_close((uv_handle_t *)&((struct notifier *)state)->hangup, NULL);
}

static void release(void *state)
{
    free(((struct notifier *)state)->status);
    free(state);
}

const struct service systemd_service = {
    .start = start, .ready = ready, .tick = tick, .stop = stop, .release = release};
