#include "daemon/http/monitoring.h"

#include <sys/resource.h>

#include "daemon/cli/command.h"
#include "daemon/fleet/fleet.h"
#include "daemon/http/sse.h"
#include "daemon/net/connection.h"
#include "daemon/net/listen.h"
#include "daemon/notify/webhooks.h"
#include "lib/engine/model.h"

extern const struct service tcp_service;

/* The text so far, and the metric whose samples are being written. */
struct sheet {
    struct buffer text;
    const char *name;
};

static void begin(struct sheet *sheet, const char *name, const char *type, const char *help)
{
    sheet->name = name;
    buffer_format(&sheet->text, "# HELP picket_%s %s\n# TYPE picket_%s %s\n", name, help, name,
                  type);
}

static void single(struct sheet *sheet, const char *name, const char *type, const char *help,
                   double number)
{
    begin(sheet, name, type, help);
    buffer_format(&sheet->text, "picket_%s ", name);
    buffer_append_number(&sheet->text, number);
    buffer_append_text(&sheet->text, TEXT("\n"));
}

static void counter(struct sheet *sheet, const char *name, const char *help, uint64_t count)
{
    single(sheet, name, "counter", help, (double)count);
}

static void gauge(struct sheet *sheet, const char *name, const char *help, uint64_t count)
{
    single(sheet, name, "gauge", help, (double)count);
}

static void labelled(struct sheet *sheet, const char *label, const char *text, uint64_t count)
{
    buffer_format(&sheet->text, "picket_%s{%s=\"", sheet->name, label);
    for (; *text; text++) {
        if (strchr("\\\"\n", *text))
            buffer_append_text(&sheet->text, TEXT("\\"));
        buffer_append(&sheet->text, *text == '\n' ? "n" : text, 1);
    }
    buffer_format(&sheet->text, "\"} %ju\n", (uintmax_t)count);
}

static void histogram(struct sheet *sheet, const char *name, const char *help,
                      const struct histogram *histogram)
{
    begin(sheet, name, "histogram", help);
    uintmax_t count = 0;
    for (size_t i = 0; i < HISTOGRAM_BOUNDS; i++) {
        count += histogram->counts[i];
        buffer_format(&sheet->text, "picket_%s_bucket{le=\"%g\"} %ju\n", name,
                      histogram_bounds_seconds[i], count);
    }
    count += histogram->counts[HISTOGRAM_BOUNDS];
    buffer_format(&sheet->text,
                  "picket_%s_bucket{le=\"+Inf\"} %ju\npicket_%s_sum %.9f\npicket_%s_count %ju\n",
                  name, count, name, histogram->sum_seconds, name, count);
}

static void write_traffic(struct sheet *sheet, const struct tally *tally)
{
    counter(sheet, "positions_total", "Rows accepted.", tally->positions);
    begin(sheet, "rejected_rows_total", "counter", "Rows rejected, by cause.");
    for (enum row_fault fault = ROW_VALID + 1; fault < ROW_FAULT_COUNT; fault++)
        labelled(sheet, "cause", row_fault_name(fault), tally->rejected_rows[fault]);
    begin(sheet, "refusals_total", "counter", "Requests refused, by error code.");
    for (enum code code = CODE_OK + 1; code < CODE_COUNT; code++)
        labelled(sheet, "code", code_name(code), tally->refusals[code]);
    begin(sheet, "events_total", "counter", "Events, by type.");
    for (enum event_type type = 0; type < EVENT_TYPE_COUNT; type++)
        labelled(sheet, "type", event_type_name(type), tally->events[type]);
    histogram(sheet, "batch_seconds", "Time to apply a batch.", &tally->batch_seconds);
}

static void write_occupancy(struct sheet *sheet, const struct server *server)
{
    const struct engine *engine = server->engine;
    const struct limit_settings *limits = &server->settings->limits;
    gauge(sheet, "alarms_open", "Alarms raised and not yet cleared.", engine->alarm_count);
    gauge(sheet, "worlds_online", "Worlds whose game is reporting.", engine->online_count);
    gauge(sheet, "entities", "Entities in all worlds.", engine->entity_count);
    gauge(sheet, "presences", "Entities in a zone or its band, once for each zone.",
          engine->presence_count);
    gauge(sheet, "connections", "Open connections, on both ports.", server->connections);
    gauge(sheet, "buffered_bytes", "Bytes held for all connections.", server->buffered_bytes);

    const struct {
        const char *name;
        size_t used, limit;
    } resources[] = {
        {"worlds", engine->online_count, limits->worlds},
        {"entities", engine->entity_count, limits->entities},
        {"presences", engine->presence_count, limits->presences},
        {"connections", server->connections, listen_connections_max(server)},
        {"buffers", server->buffered_bytes, limits->buffered_megabytes << 20},
    };
    begin(sheet, "limit_used_ratio", "gauge", "The share of each limit that is in use.");
    for (size_t i = 0; i < COUNT_OF(resources); i++)
        buffer_format(&sheet->text, "picket_%s{limit=\"%s\"} %g\n", sheet->name, resources[i].name,
                      (double)resources[i].used / (double)resources[i].limit);
}

static void write_storage(struct sheet *sheet, const struct store *store)
{
    gauge(sheet, "storage_up", "Whether the last commit succeeded.", !store->failure);
    gauge(sheet, "stored_seq", "The newest event that is stored.", store->stored_seq);
    counter(sheet, "commit_failures_total", "Commits that failed.", store->commit_failures);
    histogram(sheet, "commit_seconds", "Time to store a group of steps.", &store->commit_seconds);
}

struct census {
    size_t count;
    uint64_t oldest_cursor;
};

static void count_subscriber(struct census *census, const struct feed *feed)
{
    census->count += feed != NULL;
    if (feed && feed_cursor(feed) < census->oldest_cursor)
        census->oldest_cursor = feed_cursor(feed);
}

/* Not all of the store's feeds, for webhooks have figures of their own. */
static void write_subscribers(struct sheet *sheet, const struct http *http)
{
    const struct server *server = http->server;
    const struct tcp *tcp = server_service(server, &tcp_service);
    struct census census = {.oldest_cursor = server->store.stored_seq};
    LIST_EACH(link, &tcp->connections)
        count_subscriber(&census, OWNER_OF(link, struct connection, link)->feed);
    LIST_EACH(link, &http->clients)
        count_subscriber(&census, sse_feed(OWNER_OF(link, struct client, link)->sse));
    gauge(sheet, "subscribers", "Subscriptions over TCP, and streams.", census.count);
    gauge(sheet, "subscriber_lag_events", "Stored events past the slowest subscriber.",
          server->store.stored_seq - census.oldest_cursor);
    counter(sheet, "subscriber_disconnections_total", "Subscribers disconnected for lagging.",
            server->tally.lagging_disconnections);
}

static void write_reloads(struct sheet *sheet, const struct reloader *reloader)
{
    gauge(sheet, "last_reload_successful", "Whether the files were valid when last read.",
          reloader->problems.errors == 0);
    begin(sheet, "reloads_total", "counter", "Reloads, by result.");
    labelled(sheet, "result", "ok", reloader->succeeded);
    labelled(sheet, "result", "failed", reloader->failed);
}

static void write_webhooks(struct sheet *sheet, const struct server *server)
{
    struct webhook_status status;
    begin(sheet, "webhook_backlog_events", "gauge", "Stored events past a webhook's cursor.");
    for (size_t i = 0; webhooks_status(server, i, &status); i++)
        labelled(sheet, "webhook", status.name, status.backlog);
    begin(sheet, "webhook_failures_total", "counter", "Attempts at delivery that failed.");
    for (size_t i = 0; webhooks_status(server, i, &status); i++)
        labelled(sheet, "webhook", status.name, status.failures);
}

static void write_fleet(struct sheet *sheet, const struct server *server)
{
    struct fleet_health health;
    if (!fleet_health(server, &health))
        return;
    gauge(sheet, "fleet_connected", "Whether NATS is in reach.", health.is_connected);
    gauge(sheet, "fleet_backlog_events", "Stored events that are yet to be relayed.",
          health.unrelayed_events);
    gauge(sheet, "fleet_nodes_silent", "Other nodes that have stopped reporting.",
          health.silent_nodes);
}

static void write_process(struct sheet *sheet, const struct server *server)
{
    struct rusage usage = {0};
    size_t resident_bytes = 0;
    getrusage(RUSAGE_SELF, &usage);
    uv_resident_set_memory(&resident_bytes);
    single(sheet, "cpu_seconds_total", "counter", "Processor time, user and system.",
           (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
               (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
    gauge(sheet, "resident_memory_bytes", "Memory in use.", resident_bytes);
    begin(sheet, "build_info", "gauge", "Always 1.");
    buffer_format(&sheet->text, "picket_build_info{version=\"%s\",kernel=\"%s\"} 1\n",
                  picket_version, kernel_name(server->options.kernel));
}

void monitoring_serve_metrics(struct client *client)
{
    if (!client_require(client, RIGHT_ADMIN, "admin"))
        return;
    const struct server *server = client->http->server;
    struct sheet sheet = {0};
    write_traffic(&sheet, &server->tally);
    write_occupancy(&sheet, server);
    write_storage(&sheet, &server->store);
    write_subscribers(&sheet, client->http);
    write_reloads(&sheet, &server->reloader);
    write_webhooks(&sheet, server);
    write_fleet(&sheet, server);
    write_process(&sheet, server);
    client_answer_bytes(client, MHD_HTTP_OK, &sheet.text,
                        "text/plain; version=0.0.4; charset=utf-8");
}

void monitoring_serve_health(struct client *client)
{
    if (client->http->server->store.failure) {
        struct refusal refusal;
        refuse(&refusal, CODE_STORAGE, "events cannot be stored; the daemon's log says why");
        client_refuse(client, &refusal);
        return;
    }
    struct buffer json = {0};
    buffer_append_text(&json, TEXT("{\"ok\":true}"));
    client_answer_json(client, CODE_OK, &json);
}
