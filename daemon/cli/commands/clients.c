/* `picket clients`: lists the games and subscribers that are connected. */
#include "daemon/cli/print.h"
#include "daemon/cli/remote.h"

static void add_client(struct text_table *table, const struct value *client)
{
    enum { WORLDS_SHOWN_MAX = 4 };
    bool sends = value_is_true(value_find(client, "sends"));
    bool subscribes = value_is_true(value_find(client, "subscribes"));
    text_table_add(table, reply_text(client, "address"));
    text_table_add(table, reply_text(client, "transport"));
    text_table_add(table, reply_text(client, "token"));
    text_table_add(table, text_of(sends && subscribes ? "sends, watches"
                                  : sends             ? "sends"
                                  : subscribes        ? "watches"
                                                      : ""));
    struct buffer cell = {0};
    print_append_names(&cell, "", value_find(client, "worlds"), WORLDS_SHOWN_MAX);
    text_table_add(table, buffer_text(&cell));
    cell.size = 0;
    print_append_time(&cell, reply_number(client, "heard_at"), "%F %T");
    text_table_add(table, buffer_text(&cell));
    cell.size = 0;
    const struct value *refusal = value_find(client, "refusal");
    if (value_is_given(refusal)) {
        print_append_time(&cell, reply_number(refusal, "at"), "%T");
        buffer_format(&cell, " %.*s: %.*s", TEXT_ARGS(reply_text(refusal, "code")),
                      TEXT_ARGS(reply_text(refusal, "message")));
    }
    text_table_add(table, buffer_text(&cell));
    buffer_free(&cell);
}

static bool list(const struct arguments *arguments, struct client_connection *connection,
                 void *context)
{
    static const char *const titles[] = {"address", "over",       "token",       "does",
                                         "worlds",  "last heard", "last refusal"};
    (void)context;
    struct pack_open request = client_connection_begin(connection, "clients");
    const struct value *reply = remote_call(connection, &request);
    const struct value *clients = value_find(reply, "clients");
    if (!reply)
        return false;
    if (argument_flag(arguments, "json")) {
        print_json_line(reply);
    } else if (value_length(clients) == 0) {
        puts("No game or subscriber is connected.");
    } else {
        struct text_table table = text_table_new(titles, COUNT_OF(titles));
        for (size_t i = 0; i < clients->count; i++)
            add_client(&table, &clients->items[i]);
        text_table_finish(&table, "");
    }
    return true;
}

static enum exit_status run(const struct arguments *arguments)
{
    return remote_run(arguments, list, NULL);
}

const struct command clients_command = {
    .name = "clients",
    .group = GROUP_ASK,
    .usage = "",
    .summary = "list the games and subscribers that are connected",
    .details = "It takes a token that can `admin`.",
    .options = (const struct command_option[]){REMOTE_JSON_OPTION, REMOTE_OPTIONS, {0}},
    .run = run,
};
