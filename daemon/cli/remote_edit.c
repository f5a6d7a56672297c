#include "daemon/cli/remote_edit.h"

#include "daemon/cli/print.h"

const struct value *remote_edit_call(const struct arguments *arguments,
                                     struct client_connection *connection,
                                     struct pack_open *request)
{
    if (argument_flag(arguments, "transient"))
        pack_bool(pack_key(request, "transient"), true);
    const struct value *reply = remote_call(connection, request);
    if (value_is_true(value_find(reply, "unheard")))
        print_line(stderr, "picket: warning: the daemon has never heard from a game with that "
                           "world's name (letter case counts); the change waits for one");
    if (reply && argument_flag(arguments, "json"))
        print_json_line(reply);
    return reply;
}

bool remote_edit(const struct arguments *arguments, struct client_connection *connection,
                 struct pack_open *request)
{
    const struct value *reply = remote_edit_call(arguments, connection, request);
    if (reply && !argument_flag(arguments, "json"))
        puts("Done.");
    return reply != NULL;
}
