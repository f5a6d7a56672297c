/* What Arma 3 calls. The game makes one call at a time, and waits for each. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/memory.h"
#include "proto/clients/arma3/dispatch.h"
#include "proto/clients/arma3/sqf.h"

#ifdef _WIN32
#define ARMA_ENTRY __declspec(dllexport)
#else
#define ARMA_ENTRY PICKET_VISIBLE
#endif

ARMA_ENTRY void RVExtensionVersion(char *output, int size);
ARMA_ENTRY void RVExtension(char *output, int size, const char *function);
ARMA_ENTRY int RVExtensionArgs(char *output, int size, const char *function, const char **argv,
                               int argc);
ARMA_ENTRY void RVExtensionRegisterCallback(arma_callback_fn *callback);

enum { ROW_ID, ROW_FACTION, ROW_X, ROW_KIND = ROW_X + 3, ROW_LABEL, ROW_MARKS, ROW_ARGUMENTS };

/* The game passes no context, and keeps an extension loaded from one mission to the next. */
static struct {
    struct picket_client *client;
    char *options; /* those of the client, joined, to compare */
    struct dispatch dispatch;
    arma_callback_fn *callback;
} extension;

struct call {
    const char **arguments;
    size_t count;
    struct arena arena;
    char error[256];
};

static const char *text_at(struct call *call, size_t index)
{
    return sqf_read_text(call->arguments[index], &call->arena);
}

/* The server's environment goes first: players download missions, and strangers write them. */
static const char *setting(struct call *call, const char *variable, size_t index)
{
    const char *value = getenv(variable);
    value = value && *value ? value : text_at(call, index);
    return value ? value : "";
}

static const char *run_close(struct call *call)
{
    (void)call;
    picket_client_close(extension.client, 0);
    dispatch_free(&extension.dispatch);
    free(extension.options);
    extension.client = NULL;
    extension.options = NULL;
    return NULL;
}

static const char *run_start(struct call *call)
{
    const char *types = text_at(call, 3);
    struct picket_client_options options = {.world = setting(call, "PICKET_WORLD", 0),
                                            .addresses = setting(call, "PICKET_ADDRESSES", 1),
                                            .token = setting(call, "PICKET_TOKEN", 2),
                                            .ca_file = getenv("PICKET_CA_FILE"),
                                            .types = types ? types : ""};
    char *joined = memory_format("%s\n%s\n%s\n%s", options.world, options.addresses, options.token,
                                 options.types);
    if (extension.client && strcmp(joined, extension.options) == 0) {
        /* The connection is kept, and with it the changes of owner that still wait. */
        picket_client_new_run(extension.client);
        free(joined);
        return NULL;
    }
    run_close(call);
    extension.options = joined;
    extension.client = picket_client_open(&options, call->error, sizeof call->error);
    return extension.client ? NULL : call->error;
}

static bool add_row(struct call *call, size_t first)
{
    struct picket_client_entity entity = {.id = text_at(call, first + ROW_ID),
                                          .faction = text_at(call, first + ROW_FACTION),
                                          .kind = text_at(call, first + ROW_KIND),
                                          .label = text_at(call, first + ROW_LABEL)};
    double marks = 0;
    if (!sqf_read_number(call->arguments[first + ROW_MARKS], &marks) || marks < 0 || marks > 3)
        return false;
    entity.marks = (unsigned)marks;
    /* The daemon rejects a row with NaN, and leaves the unit where it was rather than gone. */
    bool is_placed = true;
    for (size_t axis = 0; axis < 3; axis++)
        is_placed &= sqf_read_number(call->arguments[first + ROW_X + axis], &entity.pos[axis]);
    if (!is_placed)
        entity.pos[0] = NAN;
    return picket_client_add(extension.client, &entity) && is_placed;
}

static const char *run_add(struct call *call)
{
    if (call->count % ROW_ARGUMENTS != 0)
        return "each unit takes id, faction, x, y, z, kind, label and marks";
    for (size_t first = 0; first < call->count; first += ROW_ARGUMENTS)
        if (!add_row(call, first) && !*call->error)
            snprintf(call->error, sizeof call->error,
                     "unit %zu needs an id, three coordinates and marks of 0 to 3",
                     first / ROW_ARGUMENTS + 1);
    return *call->error ? call->error : NULL;
}

static const char *run_send(struct call *call)
{
    double seconds = 0;
    if (!sqf_read_number(call->arguments[0], &seconds))
        seconds = NAN;
    return picket_client_send(extension.client, seconds) ? NULL : "the time is not a number";
}

static const char *run_poll(struct call *call)
{
    (void)call;
    if (!extension.callback)
        return "the game registered no callback";
    dispatch_deliver(&extension.dispatch, extension.client, extension.callback);
    return NULL;
}

static const char *run_owner(struct call *call)
{
    bool transient = strcmp(call->arguments[2], "true") == 0;
    if (!transient && strcmp(call->arguments[2], "false") != 0)
        return "the third argument must be true or false";
    return picket_client_set_owner(extension.client, text_at(call, 0), text_at(call, 1), transient)
               ? NULL
               : "there is no zone id, or too many changes wait";
}

static const struct function {
    const char *name;
    int argument_count; /* negative for any */
    bool needs_client;
    const char *(*run)(struct call *call); /* returns why it failed, or NULL */
} functions[] = {
    {"start", 4, false, run_start}, {"add", -1, true, run_add},    {"send", 1, true, run_send},
    {"poll", 0, true, run_poll},    {"owner", 3, true, run_owner}, {"close", 0, false, run_close},
};

static const char *perform(const char *name, struct call *call)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        const struct function *function = &functions[i];
        if (strcmp(name, function->name) != 0)
            continue;
        if (function->argument_count >= 0 && call->count != (size_t)function->argument_count)
            return "wrong number of arguments";
        return function->needs_client && !extension.client ? "call start first"
                                                           : function->run(call);
    }
    return "no such function";
}

int RVExtensionArgs(char *output, int size, const char *function, const char **argv, int argc)
{
    struct call call = {.arguments = argv, .count = argc > 0 ? (size_t)argc : 0};
    const char *error = perform(function, &call);
    if (size > 0 && error)
        snprintf(output, (size_t)size, "%s: %s", function, error);
    else if (size > 0)
        *output = '\0';
    arena_free(&call.arena);
    return error != NULL;
}

void RVExtension(char *output, int size, const char *function)
{
    if (strcmp(function, "version") == 0)
        RVExtensionVersion(output, size);
    else
        RVExtensionArgs(output, size, function, NULL, 0);
}

void RVExtensionVersion(char *output, int size)
{
    if (size > 0)
        snprintf(output, (size_t)size, "%s", PICKET_VERSION);
}

void RVExtensionRegisterCallback(arma_callback_fn *callback)
{
    extension.callback = callback;
}
