#include "daemon/systemd/notifier.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <systemd/sd-daemon.h>

#include "daemon/util/clock.h"
#include "daemon/util/log.h"

struct notifier {
    const struct journal *journal;
    const struct live_config *config;
    uv_signal_t hangup;
    bool is_reloading;
    double ping_seconds, next_ping; /* `ping_seconds` is 0 without a watchdog */
    char *status;
};

/* The daemon starts the reload. Only those that systemd can have asked for are announced. */
static void on_hangup(uv_signal_t *handle, int number)
{
    (void)number;
    struct notifier *notifier = CONTAINER_OF(handle, struct notifier, hangup);
    if (notifier->journal->is_stopping)
        return;
    notifier->is_reloading = true;
    sd_notifyf(0, "RELOADING=1\nMONOTONIC_USEC=%ju", (uintmax_t)(uv_hrtime() / 1000));
}

struct notifier *notifier_new(uv_loop_t *loop, const struct journal *journal,
                              const struct live_config *config)
{
    if (!getenv("NOTIFY_SOCKET"))
        return NULL;
    struct notifier *notifier = memory_new(1, sizeof *notifier);
    notifier->journal = journal;
    notifier->config = config;
    uint64_t watchdog_microseconds = 0;
    if (sd_watchdog_enabled(0, &watchdog_microseconds) > 0)
        notifier->ping_seconds = (double)watchdog_microseconds / 1e6 / 4;
    uv_signal_init(loop, &notifier->hangup);
    uv_signal_start(&notifier->hangup, on_hangup, SIGHUP);
    return notifier;
}

/* The line that `systemctl status` shows, sent when it changes. */
static void tell_status(struct notifier *notifier)
{
    const char *trouble = journal_trouble(notifier->journal);
    struct buffer line = {0};
    if (trouble) {
        buffer_append_text(&line, TEXT("Refusing batches: "));
        text_append_printable(&line, text_of(trouble));
    } else if (notifier->config->problems.errors) {
        buffer_format(&line, "Serving the zones from before a failed reload: %s",
                      problems_first_error(&notifier->config->problems));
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

void notifier_ready(struct notifier *notifier)
{
    tell_status(notifier);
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

void notifier_tick(struct notifier *notifier)
{
    double now = clock_seconds();
    if (notifier->ping_seconds > 0 && now >= notifier->next_ping) {
        notifier->next_ping = now + notifier->ping_seconds;
        sd_notify(0, "WATCHDOG=1");
    }
    if (notifier->journal->is_stopping)
        return;
    tell_status(notifier);
    if (notifier->is_reloading && !notifier->config->is_reload_wanted &&
        !notifier->config->is_reloading) {
        notifier->is_reloading = false;
        write_verdict(&notifier->config->problems);
        sd_notify(0, "READY=1");
    }
}

void notifier_stop(struct notifier *notifier)
{
    sd_notify(0, "STOPPING=1\nSTATUS=");
    uv_close((uv_handle_t *)&notifier->hangup, NULL);
}

void notifier_free(struct notifier *notifier)
{
    free(notifier->status);
    free(notifier);
}
