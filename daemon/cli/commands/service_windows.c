/* `picket service`, which only Windows has. */
#include <glib.h>
#include <io.h>
#include <uv.h>

#include <shlobj.h> /* after <winsock2.h> */

#include "daemon/cli/command.h"
#include "daemon/util/start_and_signals_windows.h"
#include "lib/base/buffer.h"

#define NAME L"picket"

enum {
    POLL_MS = 50,
    REMOVAL_MS_MAX = 30000,
    RESTART_MS = 2000,
    SECONDS_A_DAY = 86400,
    PATH_BYTES_MAX = 32768
};

extern const struct command serve_command;

static enum exit_status fail(const char *doing)
{
    DWORD error = GetLastError();
    char *cause = g_win32_error_message((int)error);
    command_fail("cannot %s the service: %s%s", doing, cause,
                 error == ERROR_ACCESS_DENIED    ? " (run this as administrator)"
                 : error == ERROR_SERVICE_EXISTS ? " (run `picket service remove` first)"
                                                 : "");
    g_free(cause);
    return EXIT_FAILED;
}

/* A service starts in another folder and drive, so a path is made absolute. A closing backslash
 * would escape the quote. */
static void append_argument(struct buffer *line, const char *text, bool is_path)
{
    char *full = is_path ? realpath(text, NULL) : NULL;
    text = full ? full : text;
    buffer_format(line, "\"%s%s\" ", text, g_str_has_suffix(text, "\\") ? "\\" : "");
    free(full);
}

/* Release with g_free(). */
static wchar_t *command_line(const struct arguments *arguments)
{
    static char program[PATH_BYTES_MAX];
    uv_exepath(program, &(size_t){sizeof program});
    struct buffer line = {0};
    append_argument(&line, program, true);
    buffer_format(&line, "service run ");
    for (const struct command_option *option = arguments->command->options; option->name;
         option++) {
        const char *value = argument_text(arguments, option->name);
        if (value)
            buffer_format(&line, "--%s ", option->name);
        if (value && option->placeholder)
            append_argument(&line, value, !strchr(option->placeholder, ':'));
    }
    if (arguments->operand_count > 1)
        append_argument(&line, arguments->operands[1], true);
    wchar_t *wide = g_utf8_to_utf16(buffer_string(&line), -1, NULL, NULL, NULL);
    buffer_free(&line);
    return wide;
}

/* Returns the state that it comes to. */
static DWORD await_state(SC_HANDLE service)
{
    SERVICE_STATUS status = {0};
    while (QueryServiceStatus(service, &status) &&
           (status.dwCurrentState == SERVICE_START_PENDING ||
            status.dwCurrentState == SERVICE_STOP_PENDING))
        Sleep(POLL_MS);
    return status.dwCurrentState;
}

/* A service that was removed stays until its process, and all else, has let go of it. */
static SC_HANDLE create(SC_HANDLE manager, const wchar_t *line)
{
    for (int waited_ms = 0;; waited_ms += POLL_MS) {
        SC_HANDLE service =
            CreateServiceW(manager, NAME, L"Picket zone alarms", SERVICE_ALL_ACCESS,
                           SERVICE_WIN32_OWN_PROCESS, SERVICE_AUTO_START, SERVICE_ERROR_NORMAL,
                           line, NULL, NULL, NULL, L"NT SERVICE\\" NAME, NULL);
        if (service || GetLastError() != ERROR_SERVICE_MARKED_FOR_DELETE ||
            waited_ms >= REMOVAL_MS_MAX)
            return service;
        Sleep(POLL_MS);
    }
}

/* After a crash, and also after an exit with an error. */
static void restart_on_failure(SC_HANDLE service)
{
    SERVICE_FAILURE_ACTIONSW actions = {.dwResetPeriod = SECONDS_A_DAY,
                                        .cActions = 1,
                                        .lpsaActions = &(SC_ACTION){SC_ACTION_RESTART, RESTART_MS}};
    ChangeServiceConfig2W(service, SERVICE_CONFIG_FAILURE_ACTIONS, &actions);
    ChangeServiceConfig2W(service, SERVICE_CONFIG_FAILURE_ACTIONS_FLAG,
                          &(SERVICE_FAILURE_ACTIONS_FLAG){true});
}

static char *log_path(void)
{
    wchar_t wide[MAX_PATH] = L".";
    SHGetFolderPathW(NULL, CSIDL_COMMON_APPDATA, NULL, SHGFP_TYPE_CURRENT, wide);
    char *folder = g_utf16_to_utf8(wide, -1, NULL, NULL, NULL);
    char *path = g_build_filename(folder, "picket.log", NULL);
    g_free(folder);
    return path;
}

static enum exit_status install(SC_HANDLE manager, const struct arguments *arguments)
{
    wchar_t *line = command_line(arguments);
    SC_HANDLE service = create(manager, line);
    enum exit_status status = service ? EXIT_DONE : fail("install");
    g_free(line);
    if (!service)
        return status;
    char *log = log_path();
    /* A daemon that ends at once may be reported as a timeout. */
    if (!StartServiceW(service, 0, NULL) && GetLastError() != ERROR_SERVICE_REQUEST_TIMEOUT)
        status = fail("start");
    else if (await_state(service) != SERVICE_RUNNING)
        status = command_fail("the service did not start; %s says why", log);
    if (status == EXIT_DONE) {
        restart_on_failure(service);
        printf("The service `picket` is running, and starts with Windows. Its log is %s\n", log);
    } else {
        DeleteService(service);
    }
    g_free(log);
    CloseServiceHandle(service);
    return status;
}

static enum exit_status uninstall(SC_HANDLE manager)
{
    SC_HANDLE service = OpenServiceW(manager, NAME, SERVICE_ALL_ACCESS);
    if (!service)
        return fail("open");
    await_state(service); /* one that is still starting takes no orders */
    ControlService(service, SERVICE_CONTROL_STOP, &(SERVICE_STATUS){0});
    await_state(service);
    enum exit_status status = DeleteService(service) ? EXIT_DONE : fail("remove");
    if (status == EXIT_DONE)
        printf("The service `picket` is removed. Its data is kept.\n");
    CloseServiceHandle(service);
    return status;
}

static int serve(const void *context)
{
    char *log = log_path();
    /* A service starts with no standard error, which freopen() would need. */
    FILE *file = fopen(log, "a");
    if (file && _dup2(_fileno(file), 2) == 0)
        stderr->_file = 2;
    g_free(log);
    struct arguments rest = *(const struct arguments *)context;
    rest.operands++;
    rest.operand_count--;
    return (int)serve_command.run(&rest);
}

static enum exit_status run(const struct arguments *arguments)
{
    const char *action = arguments->operands[0];
    if (strcmp(action, "run") == 0)
        return process_run_as_service(serve, arguments)
                   ? EXIT_DONE
                   : command_fail("`service run` is for the service manager: use `serve`");
    bool installs = strcmp(action, "install") == 0;
    if (!installs && strcmp(action, "remove") != 0)
        return command_usage_error(arguments, "say install or remove");
    if (installs && arguments->operand_count < 2 && !argument_text(arguments, "config"))
        return command_usage_error(arguments, "give a zone file, or a daemon file with --config");
    const char *file =
        arguments->operand_count > 1 ? arguments->operands[1] : argument_text(arguments, "config");
    if (installs && !g_file_test(file, G_FILE_TEST_IS_REGULAR))
        return command_fail("there is no file %s", file);
    SC_HANDLE manager = OpenSCManagerW(NULL, NULL, SC_MANAGER_ALL_ACCESS);
    if (!manager)
        return fail(action);
    enum exit_status status = installs ? install(manager, arguments) : uninstall(manager);
    CloseServiceHandle(manager);
    return status;
}

const struct command service_command = {
    .name = "service",
    .group = GROUP_RUN,
    .usage = "install [ZONES] | remove",
    .summary = "run the daemon as a Windows service",
    .details =
        "Run it as administrator. `install` takes what `serve` takes, and starts the service.\n"
        "`remove` stops it, and keeps its data.",
    .options =
        (const struct command_option[]){
            {"config", "FILE", "the daemon file"},
            {"listen", "HOST:PORT", "where to serve msgpack over TCP"},
            {"http", "HOST:PORT|off", "where to serve HTTP and the map"},
            {"data", "DIR", "where the journal is kept (default: in the service's own profile)"},
            {"record", NULL, "keep recordings"},
            {0},
        },
    .operands_min = 1,
    .operands_max = 2,
    .run = run,
};
