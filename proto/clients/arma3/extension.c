/* What Arma 3 calls. The game makes one call at a time, and waits for each. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/memory.h"
#include "proto/clients/arma3/callback_queue.h"
#include "proto/clients/arma3/server_process.h"
#include "proto/clients/arma3/sqf.h"
#include "proto/clients/c/request.h"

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
enum { FIELD_ARGUMENTS = 3 };

/* The game passes no context, and keeps an extension loaded from one mission to the next. */
static struct {
    struct picket_client *client;
    char *options;                  /* those of the client, joined, to compare */
    struct picket_request *request; /* the edit that is being put together */
    struct callback_queue callbacks;
    arma_callback_fn *callback;
} extension;

struct game_call {
    const char **arguments;
    size_t count;
    struct arena arena;
    char result[16], error[256];
};

static const char *text_at(struct game_call *call, size_t index)
{
    return sqf_read_text(call->arguments[index], &call->arena);
}

/* The server's environment goes first: players download missions, and strangers write them. */
static const char *setting(struct game_call *call, const char *variable, size_t index)
{
    const char *value = server_process_variable(variable, &call->arena);
    value = value ? value : text_at(call, index);
    return value ? value : "";
}

static const char *run_close(struct game_call *call)
{
    (void)call;
    picket_client_close(extension.client, 0);
    callback_queue_free(&extension.callbacks);
    free(extension.options);
    request_free(extension.request);
    extension.request = NULL;
    extension.client = NULL;
    extension.options = NULL;
    return NULL;
}

static const char *run_start(struct game_call *call)
{
    const char *types = text_at(call, 3);
    struct picket_client_options options = {
        .world = setting(call, "PICKET_WORLD", 0),
        .addresses = setting(call, "PICKET_ADDRESSES", 1),
        .token = setting(call, "PICKET_TOKEN", 2),
        .ca_file = server_process_variable("PICKET_CA_FILE", &call->arena),
        .types = types ? types : "",
        .flags = PICKET_CLIENT_FRESH_START};
    if (server_process_variable("PICKET_TLS", &call->arena))
        options.flags |= PICKET_CLIENT_TLS;
    char *joined = memory_format("%s\n%s\n%s\n%s", options.world, options.addresses, options.token,
                                 options.types);
    if (extension.client && strcmp(joined, extension.options) == 0) {
        /* The connection is kept, and with it the edits that still wait. */
        picket_client_new_run(extension.client);
        free(joined);
        return NULL;
    }
    run_close(call);
    extension.options = joined;
    extension.client = picket_client_open(&options, call->error, sizeof call->error);
    return extension.client ? NULL : call->error;
}

static bool add_row(struct game_call *call, size_t first)
{
    struct picket_client_entity entity = {.id = text_at(call, first + ROW_ID),
                                          .faction = text_at(call, first + ROW_FACTION),
                                          .kind = text_at(call, first + ROW_KIND),
                                          .label = text_at(call, first + ROW_LABEL)};
    double marks = 0, heading = 0;
    const char *last = call->arguments[first + ROW_MARKS];
    if (!(sqf_read_number(last, &marks) || sqf_read_pair(last, &marks, &heading)) || marks < 0 ||
        marks > 3)
        return false;
    entity.marks = (unsigned)marks;
    entity.heading = (float)fmod(heading, 360);
    /* The daemon rejects a row with NaN, and leaves the unit where it was rather than gone. */
    bool is_placed = true;
    for (size_t axis = 0; axis < 3; axis++)
        is_placed &= sqf_read_number(call->arguments[first + ROW_X + axis], &entity.pos[axis]);
    if (!is_placed)
        entity.pos[0] = NAN;
    return picket_client_add(extension.client, &entity) && is_placed;
}

static const char *run_add(struct game_call *call)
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

static const char *run_send(struct game_call *call)
{
    double seconds = 0;
    if (!sqf_read_number(call->arguments[0], &seconds))
        seconds = NAN;
    return picket_client_send(extension.client, seconds) ? NULL : "the time is not a number";
}

static const char *run_poll(struct game_call *call)
{
    (void)call;
    if (!extension.callback)
        return "the game registered no callback";
    callback_queue_deliver(&extension.callbacks, extension.client, extension.callback);
    return NULL;
}

static const char *run_owner(struct game_call *call)
{
    bool transient = false;
    if (!sqf_read_bool(call->arguments[2], &transient))
        return "the third argument must be true or false";
    return picket_client_set_owner(extension.client, text_at(call, 0), text_at(call, 1), transient)
               ? NULL
               : "there is no zone id, or too many changes wait";
}

static const char *run_request(struct game_call *call)
{
    request_free(extension.request);
    extension.request = picket_request_new(text_at(call, 0));
    return NULL;
}

static bool add_field(struct game_call *call, size_t first)
{
    struct picket_request *request = extension.request;
    struct text kind = text_of(text_at(call, first));
    const char *key = text_at(call, first + 1), *text = text_at(call, first + 2);
    double number = 0;
    bool truth = false;
    if (text_is(kind, "text"))
        picket_request_text(request, key, text ? text : "");
    else if (text_is(kind, "nil"))
        picket_request_text(request, key, NULL);
    else if (text_is(kind, "number") && sqf_read_number(call->arguments[first + 2], &number))
        picket_request_number(request, key, number);
    else if (text_is(kind, "bool") && sqf_read_bool(call->arguments[first + 2], &truth))
        picket_request_bool(request, key, truth);
    else if (text_is(kind, "map"))
        picket_request_begin_map(request, key);
    else if (text_is(kind, "list"))
        picket_request_begin_list(request, key);
    else if (text_is(kind, "end"))
        picket_request_end(request);
    else
        return false;
    return true;
}

/* A request that lacks a field is dropped whole, for the rest could mean something else. */
static const char *run_fields(struct game_call *call)
{
    if (!extension.request)
        return "call request first";
    for (size_t first = 0; first < call->count; first += FIELD_ARGUMENTS) {
        if (call->count - first < FIELD_ARGUMENTS || !add_field(call, first)) {
            request_free(extension.request);
            extension.request = NULL;
            snprintf(call->error, sizeof call->error,
                     "field %zu needs a kind, a key and a value of that kind",
                     first / FIELD_ARGUMENTS + 1);
            return call->error;
        }
    }
    return NULL;
}

static const char *run_edit(struct game_call *call)
{
    bool transient = false;
    if (!extension.request)
        return "call request first";
    if (!sqf_read_bool(call->arguments[0], &transient))
        return "the argument must be true or false";
    unsigned number = picket_client_edit(extension.client, extension.request, transient);
    extension.request = NULL;
    snprintf(call->result, sizeof call->result, "%u", number);
    return number ? NULL : "the request is malformed, or too many edits wait";
}

static const char *run_port(struct game_call *call)
{
    snprintf(call->result, sizeof call->result, "%u", server_process_port());
    return NULL;
}

static const struct function {
    const char *name;
    int argument_count; /* negative for any */
    bool needs_client;
    const char *(*run)(struct game_call *call); /* returns why it failed, or NULL */
} functions[] = {
    {"start", 4, false, run_start},    {"add", -1, true, run_add},
    {"send", 1, true, run_send},       {"poll", 0, true, run_poll},
    {"owner", 3, true, run_owner},     {"close", 0, false, run_close},
    {"request", 1, true, run_request}, {"fields", -1, true, run_fields},
    {"edit", 1, true, run_edit},       {"port", 0, false, run_port},
};

static const char *perform(const char *name, struct game_call *call)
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
    struct game_call call = {.arguments = argv, .count = argc > 0 ? (size_t)argc : 0};
    const char *error = perform(function, &call);
    if (size > 0 && error)
        snprintf(output, (size_t)size, "%s: %s", function, error);
    else if (size > 0)
        snprintf(output, (size_t)size, "%s", call.result);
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
