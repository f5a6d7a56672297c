#include "daemon/app/metrics.h"

#include "daemon/app/metrics_text.h"
#include "daemon/app/share_metrics.h"
#include "daemon/net/subscription.h"
#include "lib/base/version.h"
#include "lib/engine/edits/edits.h"
#include "lib/engine/query.h"

static void write_traffic(struct metrics_text *out, const struct op_context *ops)
{
    const struct op_counters *counters = &ops->counters;
    metrics_counter(out, "positions_total", "Rows accepted.", counters->positions);
    metrics_begin(out, "rejected_rows_total", "counter", "Rows rejected, by cause.");
    for (enum row_fault fault = ROW_VALID + 1; fault < ROW_FAULT_COUNT; fault++)
        metrics_labelled(out, "cause", row_fault_name(fault), counters->rejected_rows[fault]);
    metrics_begin(out, "refusals_total", "counter", "Requests refused, by error code.");
    for (enum code code = CODE_OK + 1; code < CODE_COUNT; code++)
        metrics_labelled(out, "code", code_name(code), counters->refusals[code]);
    metrics_begin(out, "events_total", "counter", "Events, by type.");
    for (enum event_type type = 0; type < EVENT_TYPE_COUNT; type++)
        metrics_labelled(out, "type", event_type_name(type), ops->journal->event_counts[type]);
    metrics_histogram(out, "batch_seconds", "Time to apply a batch.", &counters->batch_seconds);
}

static void write_occupancy(struct metrics_text *out, const struct net *net)
{
    struct engine_totals totals = query_totals(net->ops->engine);
    const struct buffer_budget *buffers = &net->ops->buffers;
    const struct limit_settings *limits = &net_settings(net)->limits;
    metrics_gauge(out, "alarms_open", "Alarms raised and not yet cleared.", totals.alarms_open);
    metrics_gauge(out, "worlds_online", "Worlds whose game is reporting.", totals.worlds_online);
    metrics_gauge(out, "entities", "Entities in all worlds.", totals.entities);
    metrics_gauge(out, "presences", "Entities in a zone or its band, once for each zone.",
                  totals.presences);
    metrics_gauge(out, "edit_bytes", "Memory that run-time edits take.",
                  edits_bytes(net->ops->engine));
    metrics_gauge(out, "issued_tokens", "Run-time tokens in force.",
                  net->ops->issued_tokens.by_name.count);
    metrics_gauge(out, "connections", "Open connections, on both ports.", net->connection_count);
    metrics_gauge(out, "buffered_bytes", "Bytes held for all connections.", buffers->used_bytes);

    const struct {
        const char *name;
        size_t used, limit;
    } resources[] = {
        {"worlds", totals.worlds_online, limits->worlds},
        {"entities", totals.entities, limits->entities},
        {"presences", totals.presences, limits->presences},
        {"edits", edits_bytes(net->ops->engine), limits->edit_megabytes << 20},
        {"connections", net->connection_count, net->connections_max},
        {"buffers", buffers->used_bytes, buffer_budget_limit(buffers)},
    };
    metrics_begin(out, "limit_used_ratio", "gauge", "The share of each limit that is in use.");
    for (size_t i = 0; i < COUNT_OF(resources); i++)
        buffer_format(out->text, "picket_%s{limit=\"%s\"} %g\n", out->name, resources[i].name,
                      (double)resources[i].used / (double)resources[i].limit);
}

static void write_storage(struct metrics_text *out, const struct journal *journal)
{
    metrics_gauge(out, "storage_up", "Whether events can be stored.", !journal_trouble(journal));
    metrics_gauge(out, "stored_seq", "The newest event that is stored.", journal->stored_seq);
    metrics_counter(out, "commit_failures_total", "Commits that failed.", journal->commit_failures);
    metrics_histogram(out, "commit_seconds", "Time to store a group of steps.",
                      &journal->commit_seconds);
}

static void write_subscribers(struct metrics_text *out, const struct net *net)
{
    struct subscriber_stats stats = subscription_stats(net);
    metrics_gauge(out, "subscribers", "Subscriptions over TCP, and streams.", stats.count);
    metrics_gauge(out, "subscriber_lag_events", "Stored events past the slowest subscriber.",
                  stats.lag_events);
    metrics_counter(out, "subscriber_disconnections_total", "Subscribers disconnected for lagging.",
                    net->lagging_disconnections);
}

static void write_reloads(struct metrics_text *out, const struct live_config *config)
{
    metrics_gauge(out, "last_reload_successful", "Whether the files were valid when last read.",
                  config->problems.errors == 0);
    metrics_begin(out, "reloads_total", "counter", "Reloads, by result.");
    metrics_labelled(out, "result", "ok", config->reloads_succeeded);
    metrics_labelled(out, "result", "failed", config->reloads_failed);
}

static void write_services(struct metrics_text *out, const struct server *server)
{
    for (size_t i = 0; server->services[i]; i++)
        if (server->service_states[i] && server->services[i]->write_metrics)
            server->services[i]->write_metrics(server->service_states[i], out);
}

static void write_process(struct metrics_text *out, const struct server *server)
{
    uv_rusage_t usage = {0};
    size_t resident_bytes = 0;
    uv_getrusage(&usage);
    uv_resident_set_memory(&resident_bytes);
    metrics_number(out, "cpu_seconds_total", "counter", "Processor time, user and system.",
                   (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                       (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
    metrics_gauge(out, "resident_memory_bytes", "Memory in use.", resident_bytes);
    metrics_begin(out, "build_info", "gauge", "Always 1.");
    buffer_format(out->text, "picket_build_info{version=\"%s\",kernel=\"%s\"} 1\n", picket_version,
                  kernel_name(server->options.kernel));
}

void metrics_write(const struct server *server, struct buffer *text)
{
    const struct net *net = server->net;
    struct metrics_text out = {.text = text};
    write_traffic(&out, net->ops);
    write_occupancy(&out, net);
    share_metrics_write(&out, net);
    write_storage(&out, &server->journal);
    write_subscribers(&out, net);
    write_reloads(&out, server->live_config);
    write_services(&out, server);
    write_process(&out, server);
}
