#include "daemon/cli/remote_token.h"

#include "daemon/cli/print.h"
#include "daemon/cli/remote_edit.h"
#include "daemon/util/clock.h"

static bool issue(const struct arguments *arguments, struct client_connection *connection,
                  void *context)
{
    const double *days = context;
    struct pack_open request;
    if (!remote_begin_in_world(arguments, connection, "token.issue", &request))
        return false;
    pack_string(pack_key(&request, "name"), arguments->operands[1]);
    if (argument_flag(arguments, "owner")) {
        struct pack_open owners = pack_open_list(pack_key(&request, "owners"));
        for (const char *owner; (owner = argument_at(arguments, "owner", owners.count));)
            pack_string(pack_item(&owners), owner);
        pack_close(&owners);
    }
    if (*days > 0)
        pack_natural(pack_key(&request, "expires"),
                     (uint64_t)ceil((double)clock_unix_ms() / 1000 + *days * 86400));
    const struct value *reply = remote_edit_call(arguments, connection, &request);
    if (reply && !argument_flag(arguments, "json"))
        print_line(stdout, "%.*s", TEXT_ARGS(reply_text(reply, "secret")));
    return reply != NULL;
}

static void print_tokens(const struct value *tokens)
{
    static const char *const titles[] = {"name", "owners", "expires"};
    struct text_table table = text_table_new(titles, COUNT_OF(titles));
    struct buffer cell = {0};
    for (size_t i = 0; i < value_length(tokens); i++) {
        const struct value *token = &tokens->items[i];
        text_table_add(&table, reply_text(token, "name"));
        cell.size = 0;
        print_append_names(&cell, "", value_find(token, "owners"), SIZE_MAX);
        text_table_add(&table, cell.size ? buffer_text(&cell) : TEXT("(all)"));
        cell.size = 0;
        if (value_is_given(value_find(token, "expires")))
            print_append_time(&cell, 1000 * reply_number(token, "expires"), "%F %T");
        text_table_add(&table, buffer_text(&cell));
    }
    text_table_finish(&table, "");
    buffer_free(&cell);
}

static const struct value *call_list(const struct arguments *arguments,
                                     struct client_connection *connection)
{
    struct pack_open request;
    return remote_begin_in_world(arguments, connection, "tokens", &request)
               ? remote_call(connection, &request)
               : NULL;
}

static bool list(const struct arguments *arguments, struct client_connection *connection,
                 void *context)
{
    (void)context;
    const struct value *reply = call_list(arguments, connection);
    if (reply && argument_flag(arguments, "json"))
        print_json_line(reply);
    else if (reply)
        print_tokens(value_find(reply, "tokens"));
    return reply != NULL;
}

/* The daemon accepts any name to revoke, so a mistyped one would leave the token working. */
static bool revoke_by_name(const struct arguments *arguments, struct client_connection *connection,
                           void *context)
{
    (void)context;
    const char *name = arguments->operands[1];
    const struct value *tokens = value_find(call_list(arguments, connection), "tokens");
    bool is_known = false;
    for (size_t i = 0; i < value_length(tokens); i++)
        is_known |= text_is(reply_text(&tokens->items[i], "name"), name);
    if (tokens && !is_known)
        command_fail("the world has no token \"%s\" (letter case counts)", name);
    struct pack_open request;
    if (!is_known || !remote_begin_in_world(arguments, connection, "token.revoke", &request))
        return false;
    pack_string(pack_key(&request, "name"), name);
    return remote_edit(arguments, connection, &request);
}

bool remote_token_is_asked(const struct arguments *arguments)
{
    return argument_is_action(arguments, "issue", 0, SIZE_MAX) ||
           argument_is_action(arguments, "revoke", 0, SIZE_MAX) ||
           argument_is_action(arguments, "list", 0, SIZE_MAX);
}

enum exit_status remote_token_run(const struct arguments *arguments)
{
    double days = 0;
    if (argument_flag(arguments, "can") || argument_flag(arguments, "file") ||
        argument_at(arguments, "world", 1))
        return command_usage_error(arguments,
                                   "an issued token watches one world, and takes neither "
                                   "--can nor --file");
    if (!argument_number(arguments, "days", 1e-5, 1e5, &days))
        return EXIT_USAGE;
    if (argument_is_action(arguments, "issue", 1, 1))
        return remote_run(arguments, issue, &days);
    if (argument_is_action(arguments, "revoke", 1, 1))
        return remote_run(arguments, revoke_by_name, NULL);
    if (argument_is_action(arguments, "list", 0, 0))
        return remote_run(arguments, list, NULL);
    return command_usage_error(arguments, "give issue NAME, revoke NAME, or list");
}
