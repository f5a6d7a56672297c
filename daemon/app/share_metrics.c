#include "daemon/app/share_metrics.h"

#include "daemon/net/token_connection_share.h"
#include "lib/engine/edits/edits.h"
#include "lib/engine/query.h"

static void write_token(struct metrics_text *out, const struct net *net,
                        const struct token_settings *token)
{
    const struct engine *engine = net->ops->engine;
    struct share_settings share = settings_share(token);
    struct sender sender = access_sender(token);
    struct sender_usage usage = query_sender(engine, &sender);
    size_t edits = edits_bytes_by(engine, token->name);
    size_t edits_max = net_settings(net)->limits.edit_megabytes << 20;
    const struct {
        const char *name;
        struct share_usage usage;
    } resources[] = {
        {"worlds", usage.worlds},
        {"entities", usage.entities},
        {"presences", usage.presences},
        {"edits", share_usage(settings_edit_share(token), edits_max, edits, edits_bytes(engine))},
        {"connections", connection_share_usage(&net->shares, token->name, share.connections,
                                               net->connections_max)},
    };
    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        struct share_usage each = resources[i].usage;
        if (!each.held)
            continue;
        metrics_open_sample(out, "token", token->name);
        buffer_format(out->text, ",limit=\"%s\"} %g\n", resources[i].name,
                      (double)each.held / (double)each.most);
    }
}

void share_metrics_write(struct metrics_text *out, const struct net *net)
{
    const struct settings *settings = net_settings(net);
    metrics_begin(out, "token_used_ratio", "gauge",
                  "How much of its share of a limit a token uses.");
    for (size_t i = 0; i < settings->token_count; i++)
        write_token(out, net, &settings->tokens[i]);
}
