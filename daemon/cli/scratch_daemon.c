#include "daemon/cli/scratch_daemon.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "daemon/cli/command.h"
#include "lib/base/file.h"

#define LISTENING "listening on "

enum { START_SECONDS = 60, LOG_BYTES_MAX = 1 << 20 };

static bool serve_has_option(const char *name)
{
    for (const struct command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, "serve") == 0)
            for (const struct command_option *option = (*command)->options; option->name; option++)
                if (strcmp(option->name, name) == 0)
                    return true;
    return false;
}

static void choose_http_address(struct scratch_daemon *daemon)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int probe = socket(AF_INET, SOCK_STREAM, 0);
    if (probe < 0)
        return;
    if (bind(probe, (struct sockaddr *)&address, size) == 0 &&
        getsockname(probe, (struct sockaddr *)&address, &size) == 0)
        snprintf(daemon->http_address, sizeof daemon->http_address, "127.0.0.1:%u",
                 ntohs(address.sin_port));
    close(probe);
}

static bool write_zones(const char *path, struct text zones)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    bool written = fwrite(zones.data, 1, zones.size, file) == zones.size;
    return fclose(file) == 0 && written;
}

static bool prepare_folder(struct scratch_daemon *daemon, const char *zones_path, struct text zones)
{
    const char *parent = getenv("TMPDIR");
    char *folder = memory_format("%s/picket-demo-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(folder)) {
        command_fail("cannot make %s: %s", folder, strerror(errno));
        free(folder);
        return false;
    }
    daemon->folder = folder;
    daemon->zones_path =
        zones_path ? memory_copy_string(zones_path) : memory_format("%s/zones.yaml", folder);
    if (zones_path || write_zones(daemon->zones_path, zones))
        return true;
    command_fail("cannot write %s: %s", daemon->zones_path, strerror(errno));
    return false;
}

static bool spawn(struct scratch_daemon *daemon, const char *log_path)
{
    char *data = memory_format("%s/data", daemon->folder);
    char *http = *daemon->http_address ? memory_format("--http=%s", daemon->http_address) : NULL;
    char *words[] = {"picket", "serve", "--listen=127.0.0.1:0", "--data", data, NULL, NULL,
                     NULL,     NULL};
    char **next = &words[5];
    if (http)
        *next++ = http;
    *next++ = "--";
    *next = daemon->zones_path;

    int log = open(log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    daemon->pid = log < 0 ? -1 : fork();
    if (daemon->pid == 0) {
        /* Out of Ctrl-C's way, so that we stop it in good order; and it cannot outlive us. */
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        execv("/proc/self/exe", words);
        perror("picket");
        _exit(EXIT_FAILED);
    }
    if (daemon->pid < 0)
        command_fail("cannot start a daemon: %s", strerror(errno));
    if (log >= 0)
        close(log);
    free(data);
    free(http);
    return daemon->pid > 0;
}

/* The port is the system's choice, and the log tells it. */
static bool find_address(struct scratch_daemon *daemon, const char *log_path, struct buffer *log)
{
    struct problems problems = {0};
    log->size = 0;
    file_read(log_path, LOG_BYTES_MAX, log, &problems);
    problems_free(&problems);
    for (const char *at = buffer_string(log); (at = strstr(at, LISTENING)) && strchr(at, '\n');) {
        at += strlen(LISTENING);
        if (sscanf(at, "%63[0-9.:]", daemon->address) == 1 &&
            strcmp(daemon->address, daemon->http_address) != 0)
            return true;
    }
    return false;
}

static bool await_address(struct scratch_daemon *daemon, const char *log_path, struct waker *waker)
{
    struct buffer log = {0};
    double deadline = platform_seconds() + START_SECONDS;
    bool found = false;
    while (!found && daemon->pid > 0 && platform_seconds() < deadline && !waker_is_stopped(waker)) {
        platform_await(PLATFORM_NO_SOCKET, 0, waker, platform_seconds() + 0.01);
        if (waitpid(daemon->pid, NULL, WNOHANG) != 0)
            daemon->pid = 0;
        found = find_address(daemon, log_path, &log) && daemon->pid > 0;
    }
    if (!found && !waker_is_stopped(waker)) {
        fputs(buffer_string(&log), stderr);
        command_fail("the daemon did not start");
    }
    buffer_free(&log);
    return found;
}

bool scratch_daemon_start(struct scratch_daemon *daemon, const char *zones_path, struct text zones,
                          struct waker *waker)
{
    *daemon = (struct scratch_daemon){0};
    if (!prepare_folder(daemon, zones_path, zones))
        return false;
    if (serve_has_option("http"))
        choose_http_address(daemon);
    char *log_path = memory_format("%s/log", daemon->folder);
    bool started = spawn(daemon, log_path) && await_address(daemon, log_path, waker);
    free(log_path);
    return started;
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *place)
{
    (void)about, (void)type, (void)place;
    return remove(path);
}

void scratch_daemon_stop(struct scratch_daemon *daemon)
{
    if (daemon->pid > 0) {
        kill(daemon->pid, SIGTERM);
        waitpid(daemon->pid, NULL, 0);
    }
    if (daemon->folder && nftw(daemon->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) != 0)
        command_fail("cannot remove %s: %s", daemon->folder, strerror(errno));
    free(daemon->folder);
    free(daemon->zones_path);
}
