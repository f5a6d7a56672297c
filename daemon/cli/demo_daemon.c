#include "daemon/cli/demo_daemon.h"

#include <errno.h>
#include <stdlib.h>

#include "daemon/cli/command.h"
#include "lib/base/file.h"

enum { START_SECONDS = 60, LOG_BYTES_MAX = 1 << 20, PATH_BYTES_MAX = 4096 };

static bool write_zones(const char *path, struct text zones)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool written = fwrite(zones.data, 1, zones.size, file) == zones.size;
    return fclose(file) == 0 && written;
}

static bool prepare_folder(struct demo_daemon *daemon, const char *zones_path, struct text zones)
{
    char parent[PATH_BYTES_MAX] = ".";
    size_t size = sizeof parent;
    uv_os_tmpdir(parent, &size);
    char *pattern = memory_format("%s/picket-demo-XXXXXX", parent);
    uv_fs_t request;
    int error = uv_fs_mkdtemp(NULL, &request, pattern, NULL);
    daemon->folder = error ? NULL : memory_copy_string(request.path);
    uv_fs_req_cleanup(&request);
    free(pattern);
    if (error) {
        command_fail("cannot make a folder in %s: %s", parent, uv_strerror(error));
        return false;
    }
    daemon->zones_path = zones_path ? memory_copy_string(zones_path)
                                    : memory_format("%s/zones.yaml", daemon->folder);
    if (zones_path || write_zones(daemon->zones_path, zones))
        return true;
    command_fail("cannot write %s: %s", daemon->zones_path, strerror(errno));
    return false;
}

static void on_exit_of_daemon(uv_process_t *process, int64_t status, int signal_number)
{
    (void)status, (void)signal_number;
    CONTAINER_OF(process, struct demo_daemon, process)->is_running = false;
}

/* The settings that `serve` takes from the environment are meant for a real daemon. */
static void clear_environment(void)
{
    static const char *const names[] = {"PICKET_CONFIG", "PICKET_LOG", "PICKET_TOKEN",
                                        "PICKET_TOKEN_FILE", "PICKET_RECORD"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        uv_os_unsetenv(names[i]);
}

/* It is detached, out of Ctrl-C's way, so that we stop it in good order. */
static int spawn_with_log(struct demo_daemon *daemon, uv_file log)
{
    char program[PATH_BYTES_MAX];
    size_t size = sizeof program;
    int error = uv_exepath(program, &size);
    if (error || (error = uv_loop_init(&daemon->loop)))
        return error;
    char *data = memory_format("--data=%s/data", daemon->folder);
    char *words[] = {"picket",
                     "serve",
                     "--listen=127.0.0.1:0",
                     "--http=127.0.0.1:0",
                     "--record",
                     "--child",
                     data,
                     "--",
                     daemon->zones_path,
                     NULL};
    uv_pipe_init(&daemon->loop, &daemon->input, 0);
    uv_stdio_container_t streams[] = {
        {UV_CREATE_PIPE | UV_READABLE_PIPE, .data.stream = (uv_stream_t *)&daemon->input},
        {UV_INHERIT_FD, .data.fd = log},
        {UV_INHERIT_FD, .data.fd = log}};
    clear_environment();
    error = uv_spawn(&daemon->loop, &daemon->process,
                     &(uv_process_options_t){.exit_cb = on_exit_of_daemon,
                                             .file = program,
                                             .args = words,
                                             .flags = UV_PROCESS_DETACHED,
                                             .stdio_count = COUNT_OF(streams),
                                             .stdio = streams});
    daemon->is_spawned = true;
    daemon->is_running = !error;
    free(data);
    return error;
}

static bool spawn(struct demo_daemon *daemon, const char *log_path)
{
    uv_fs_t request;
    uv_file log = uv_fs_open(NULL, &request, log_path,
                             UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_APPEND, 0600, NULL);
    uv_fs_req_cleanup(&request);
    int error = log < 0 ? log : spawn_with_log(daemon, log);
    if (log >= 0) {
        uv_fs_close(NULL, &request, log, NULL);
        uv_fs_req_cleanup(&request);
    }
    if (error)
        command_fail("cannot start a daemon: %s", uv_strerror(error));
    return !error;
}

static bool find_address(const char *log, const char *before, char address[64])
{
    const char *at = strstr(log, before);
    return at && strchr(at, '\n') && sscanf(at + strlen(before), "%63[0-9.:]", address) == 1;
}

/* The ports are the system's choice, and the log tells them. */
static bool find_addresses(struct demo_daemon *daemon, const char *log_path, struct buffer *log)
{
    struct problems problems = {0};
    log->size = 0;
    file_read(log_path, LOG_BYTES_MAX, log, &problems);
    problems_free(&problems);
    return find_address(buffer_string(log), "listening on ", daemon->address) &&
           find_address(buffer_string(log), "serving HTTP on ", daemon->http_address);
}

static bool await_address(struct demo_daemon *daemon, const char *log_path, struct waker *waker)
{
    struct buffer log = {0};
    double deadline = platform_seconds() + START_SECONDS;
    bool found = false;
    while (!found && daemon->is_running && platform_seconds() < deadline &&
           !waker_is_stopped(waker)) {
        platform_await(PLATFORM_NO_SOCKET, 0, waker, platform_seconds() + 0.01);
        uv_run(&daemon->loop, UV_RUN_NOWAIT);
        found = find_addresses(daemon, log_path, &log) && daemon->is_running;
    }
    if (!found && !waker_is_stopped(waker)) {
        fputs(buffer_string(&log), stderr);
        command_fail("the daemon did not start");
    }
    buffer_free(&log);
    return found;
}

bool demo_daemon_start(struct demo_daemon *daemon, const char *zones_path, struct text zones,
                       struct waker *waker)
{
    *daemon = (struct demo_daemon){0};
    if (!prepare_folder(daemon, zones_path, zones))
        return false;
    char *log_path = memory_format("%s/log", daemon->folder);
    bool started = spawn(daemon, log_path) && await_address(daemon, log_path, waker);
    free(log_path);
    return started;
}

/* Returns 0 or libuv's error. A link is removed, not followed. */
static int remove_tree(const char *path)
{
    uv_fs_t request;
    int result = uv_fs_unlink(NULL, &request, path, NULL);
    uv_fs_req_cleanup(&request);
    if (result == 0)
        return 0;
    result = uv_fs_scandir(NULL, &request, path, 0, NULL);
    for (uv_dirent_t found; result >= 0 && uv_fs_scandir_next(&request, &found) == 0;) {
        char *inner = memory_format("%s/%s", path, found.name);
        remove_tree(inner);
        free(inner);
    }
    uv_fs_req_cleanup(&request);
    result = uv_fs_rmdir(NULL, &request, path, NULL);
    uv_fs_req_cleanup(&request);
    return result;
}

void demo_daemon_stop(struct demo_daemon *daemon)
{
    if (daemon->is_spawned) {
        uv_close((uv_handle_t *)&daemon->input, NULL);
        uv_run(&daemon->loop, UV_RUN_DEFAULT);
        uv_close((uv_handle_t *)&daemon->process, NULL);
        uv_run(&daemon->loop, UV_RUN_DEFAULT);
        uv_loop_close(&daemon->loop);
    }
    int error = daemon->folder ? remove_tree(daemon->folder) : 0;
    if (error)
        command_fail("cannot remove %s: %s", daemon->folder, uv_strerror(error));
    free(daemon->folder);
    free(daemon->zones_path);
}
