#include "daemon/util/start_and_signals.h"

#include <signal.h>

#include "lib/base/memory.h"

static const int numbers[] = {SIGTERM, SIGINT, SIGHUP};
static uv_signal_t handles[COUNT_OF(numbers)];
static struct process_requests listener;

char **process_begin(int *argc, char **argv)
{
    (void)argc;
    return argv;
}

void process_ignore_signals(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
}

static void on_signal(uv_signal_t *handle, int number)
{
    (void)handle;
    (number == SIGHUP ? listener.on_reload : listener.on_stop)(listener.context);
}

void process_listen(uv_loop_t *loop, struct process_requests requests)
{
    listener = requests;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uv_signal_init(loop, &handles[i]);
        uv_signal_start(&handles[i], on_signal, numbers[i]);
        uv_unref((uv_handle_t *)&handles[i]);
    }
}

void process_ask_to_stop(void)
{
    uv_kill(uv_os_getpid(), SIGTERM);
}

void process_stop_listening(void)
{
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        uv_close((uv_handle_t *)&handles[i], NULL);
}

/* daemon/systemd does that here. */
void process_announce_ready(void)
{
}
