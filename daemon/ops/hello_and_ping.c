/* The two ops that are only about the connection: `hello` and `ping`. */
#include "daemon/ops/op.h"
#include "lib/base/version.h"

enum { PROTOCOL_VERSION = 1 };

static void pack_bound(struct pack_open *reply, const char *key, struct settings_names names)
{
    if (names.count)
        pack_list(pack_key(reply, key), names.count);
    for (size_t i = 0; i < names.count; i++)
        pack_string(reply->out, names.items[i]);
}

/* The transport has judged any token by now. */
static bool hello(struct call *call)
{
    const struct token_settings *token = call->access->token;
    pack_natural(pack_key(&call->reply, "protocol"), PROTOCOL_VERSION);
    pack_string(pack_key(&call->reply, "version"), picket_version);
    pack_string(pack_key(&call->reply, "kernel"), kernel_name(call->ops->kernel));
    pack_string(pack_key(&call->reply, "journal"), call->ops->journal->journal_name);
    access_pack_rights(pack_key(&call->reply, "can"), call->access);
    if (token) {
        pack_string(pack_key(&call->reply, "name"), token->name);
        pack_bound(&call->reply, "worlds", token->worlds);
        pack_bound(&call->reply, "owners", token->owners);
    }
    return true;
}

const struct op op_hello = {.name = "hello", .run = hello, .keys = OP_KEYS("token")};

static bool ping(struct call *call)
{
    (void)call;
    return true;
}

const struct op op_ping = {.name = "ping", .run = ping};
