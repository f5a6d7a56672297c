#include "daemon/util/start_and_signals_windows.h"

#include <fcntl.h>
#include <glib.h>
#include <io.h>

#include "daemon/util/start_and_signals.h"

enum { SERVICE_WAIT_MS = 120000 };

/* Requests come on the system's own threads, at any time. */
static SRWLOCK lock = SRWLOCK_INIT;
static uv_async_t stop_request;
static bool is_listening, must_stop;
static struct process_requests listener;

static SERVICE_STATUS_HANDLE service;
static int (*service_run)(const void *context);
static const void *service_context;

static UINT code_page_before;

static void restore_console(void)
{
    fflush(stdout);
    SetConsoleOutputCP(code_page_before);
}

static void prepare_console(void)
{
    for (int stream = 0; stream < 3; stream++)
        _setmode(stream, _O_BINARY);
    setvbuf(stderr, NULL, _IONBF, 0); /* which is the default for a console alone */
    DWORD mode = 0;
    HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
    if (GetConsoleMode(output, &mode))
        SetConsoleMode(output, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    code_page_before = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
}

char **process_begin(int *argc, char **argv)
{
    prepare_console();
    /* Windows has no IANA time zones, so they come in a folder beside the program. */
    char *home = g_win32_get_package_installation_directory_of_module(NULL);
    char *zones = g_build_filename(home, "zoneinfo", NULL);
    g_setenv("TZDIR", zones, false);
    g_free(zones);
    g_free(home);
    argv = g_win32_get_command_line();
    *argc = (int)g_strv_length(argv);
    return argv;
}

void process_ignore_signals(void)
{
}

void process_ask_to_stop(void)
{
    AcquireSRWLockExclusive(&lock);
    must_stop = true;
    if (is_listening)
        uv_async_send(&stop_request);
    ReleaseSRWLockExclusive(&lock);
}

static BOOL WINAPI on_console_event(DWORD event)
{
    if (service && event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        return false; /* a service outlives a user's session */
    process_ask_to_stop();
    /* After the window is closed, the process lasts only until this returns. */
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return true;
}

static void on_stop_request(uv_async_t *request)
{
    (void)request;
    listener.on_stop(listener.context);
}

void process_listen(uv_loop_t *loop, struct process_requests requests)
{
    listener = requests;
    uv_async_init(loop, &stop_request, on_stop_request);
    uv_unref((uv_handle_t *)&stop_request);
    AcquireSRWLockExclusive(&lock);
    is_listening = true;
    if (must_stop)
        uv_async_send(&stop_request);
    ReleaseSRWLockExclusive(&lock);
    SetConsoleCtrlHandler(on_console_event, true);
}

void process_stop_listening(void)
{
    AcquireSRWLockExclusive(&lock);
    is_listening = false;
    ReleaseSRWLockExclusive(&lock);
    uv_close((uv_handle_t *)&stop_request, NULL);
}

static void report(DWORD state, int exit_status)
{
    SERVICE_STATUS status = {
        .dwServiceType = SERVICE_WIN32_OWN_PROCESS,
        .dwCurrentState = state,
        .dwControlsAccepted =
            state == SERVICE_RUNNING ? SERVICE_ACCEPT_STOP | SERVICE_ACCEPT_SHUTDOWN : 0,
        .dwWin32ExitCode = exit_status ? ERROR_SERVICE_SPECIFIC_ERROR : NO_ERROR,
        .dwServiceSpecificExitCode = (DWORD)exit_status,
        .dwWaitHint = SERVICE_WAIT_MS,
    };
    if (service)
        SetServiceStatus(service, &status);
}

void process_announce_ready(void)
{
    report(SERVICE_RUNNING, 0);
}

static void WINAPI on_service_control(DWORD control)
{
    if (control != SERVICE_CONTROL_STOP && control != SERVICE_CONTROL_SHUTDOWN)
        return;
    report(SERVICE_STOP_PENDING, 0);
    process_ask_to_stop();
}

static void WINAPI service_main(DWORD count, wchar_t **names)
{
    (void)count;
    service = RegisterServiceCtrlHandlerW(names[0], on_service_control);
    report(SERVICE_START_PENDING, 0);
    int exit_status = service_run(service_context);
    report(SERVICE_STOPPED, exit_status);
    exit(exit_status); /* Wine's dispatcher would keep the process for a minute */
}

bool process_run_as_service(int (*run)(const void *context), const void *context)
{
    service_run = run;
    service_context = context;
    return StartServiceCtrlDispatcherW((SERVICE_TABLE_ENTRYW[]){{L"", service_main}, {0}});
}
