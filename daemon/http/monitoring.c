#include "daemon/http/monitoring.h"

void monitoring_serve_metrics(struct http_connection *connection)
{
    if (!http_connection_require(connection, RIGHT_ADMIN))
        return;
    struct metrics_source source = connection->shared->metrics;
    struct buffer text = {0};
    source.write(source.context, &text);
    http_connection_answer_bytes(connection, MHD_HTTP_OK, &text,
                                 "text/plain; version=0.0.4; charset=utf-8");
}

void monitoring_serve_health(struct http_connection *connection)
{
    if (journal_trouble(connection->base.net->ops->journal)) {
        struct refusal refusal;
        refuse(&refusal, CODE_STORAGE, "events cannot be stored; the daemon's log says why");
        http_connection_refuse(connection, &refusal);
        return;
    }
    struct buffer json = {0};
    buffer_append_text(&json, TEXT("{\"ok\":true}"));
    http_connection_answer_json(connection, CODE_OK, &json);
}
