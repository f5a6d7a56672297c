/* How the process begins, and how the system asks the daemon to stop or to reload. */
#ifndef DAEMON_UTIL_START_AND_SIGNALS_H
#define DAEMON_UTIL_START_AND_SIGNALS_H

#include <uv.h>

/* Call it first. Returns the arguments in UTF-8, which last as long as the process. */
char **process_begin(int *argc, char **argv);

/* Keeps a closed socket, a full disk or an early request to reload from ending the process. */
void process_ignore_signals(void);

/* Each is called on the loop. */
struct process_requests {
    void (*on_stop)(void *context);
    void (*on_reload)(void *context);
    void *context;
};

/* Only one loop may listen. Listening does not keep it running. */
void process_listen(uv_loop_t *loop, struct process_requests requests);

/* As if the system had asked. Any thread may call it. */
void process_ask_to_stop(void);

/* The loop must be run once more. */
void process_stop_listening(void);

/* Tells whoever started the daemon, where the system has a way, that it now serves. */
void process_announce_ready(void);

#endif
