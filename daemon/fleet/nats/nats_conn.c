#include "daemon/fleet/nats/nats_conn.h"

#include "daemon/fleet/nats/subject.h"
#include "lib/base/memory.h"

enum { CONNECT_MS = 1000, RECONNECT_MS = 250, PING_MS = 1000, PINGS_UNANSWERED_MAX = 3 };
enum { CLUSTER_REPLICAS = 3 };

static const int64_t stream_age_ns = INT64_C(7) * 86400 * 1000000000;

static bool fail(struct nats_error *error, const char *text)
{
    snprintf(error->text, sizeof error->text, "%s", text);
    return false;
}

bool nats_check(natsStatus status, struct nats_error *error)
{
    if (status == NATS_OK)
        return true;
    if (status == NATS_NO_RESPONDERS)
        return fail(error, "JetStream does not answer: it is off, or has no leader");
    /* NATS_ERR comes with JetStream's own words, after the place in libnats that heard them. */
    const char *words = status == NATS_ERR ? nats_GetLastError(NULL) : NULL;
    words = words ? strstr(words, "): ") : NULL;
    return fail(error, words ? words + 3 : natsStatus_GetText(status));
}

static natsStatus set_servers(natsOptions *options, const char *urls)
{
    char *copy = memory_copy_string(urls);
    char *rest = NULL;
    ARRAY(const char *) servers = {0};
    for (char *url = strtok_r(copy, ", ", &rest); url; url = strtok_r(NULL, ", ", &rest))
        *ARRAY_ADD(&servers) = url;
    natsStatus status = servers.count
                            ? natsOptions_SetServers(options, servers.items, (int)servers.count)
                            : NATS_INVALID_ARG;
    if (strncmp(urls, "tls://", 6) == 0 && status == NATS_OK)
        status = natsOptions_SetSecure(options, true);
    free(servers.items);
    free(copy);
    return status;
}

/* Without a handler libnats prints errors itself. Each also fails the request that caused it. */
static void ignore_error(natsConnection *connection, natsSubscription *subscription,
                         natsStatus status, void *context)
{
    (void)connection, (void)subscription, (void)status, (void)context;
}

static natsStatus configure(natsOptions *options, const char *urls, const char *credentials,
                            const char *name)
{
    natsOptions_SetName(options, name);
    natsOptions_SetTimeout(options, CONNECT_MS);
    natsOptions_SetWriteDeadline(options, NATS_CONN_WAIT_MS);
    natsOptions_SetMaxReconnect(options, -1);
    natsOptions_SetReconnectWait(options, RECONNECT_MS);
    natsOptions_SetPingInterval(options, PING_MS);
    natsOptions_SetMaxPingsOut(options, PINGS_UNANSWERED_MAX);
    natsOptions_SetFailRequestsOnDisconnect(options, true);
    natsOptions_SetErrorHandler(options, ignore_error, NULL);
    natsStatus status = set_servers(options, urls);
    if (credentials && status == NATS_OK)
        status = natsOptions_SetUserCredentialsFromFiles(options, credentials, NULL);
    return status;
}

bool nats_conn_open(struct nats_conn *conn, const char *urls, const char *credentials,
                    const char *name, struct nats_error *error)
{
    natsOptions *options = NULL;
    jsOptions waiting = {.Wait = NATS_CONN_WAIT_MS};
    natsStatus status = natsOptions_Create(&options);
    if (status == NATS_OK)
        status = configure(options, urls, credentials, name);
    if (status == NATS_OK)
        status = natsConnection_Connect(&conn->connection, options);
    if (status == NATS_OK)
        status = natsConnection_JetStream(&conn->jetstream, conn->connection, &waiting);
    natsOptions_Destroy(options);
    if (status == NATS_OK)
        return true;
    natsConnection_Destroy(conn->connection);
    *conn = (struct nats_conn){0};
    /* The details of these failures may quote the URL. */
    return fail(error,
                status == NATS_INVALID_ARG ? "the URL is not valid" : natsStatus_GetText(status));
}

bool nats_conn_is_connected(const struct nats_conn *conn, struct nats_error *error)
{
    return natsConnection_Status(conn->connection) == NATS_CONN_STATUS_CONNECTED ||
           fail(error, "no server can be reached");
}

bool nats_conn_has_given_up(const struct nats_conn *conn)
{
    return conn->connection && natsConnection_IsClosed(conn->connection);
}

static natsStatus add_stream(jsCtx *jetstream, jsStreamInfo **info)
{
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = FLEET_STREAM;
    config.Subjects = (const char *[]){FLEET_EVENTS ".>"};
    config.SubjectsLen = 1;
    config.MaxAge = stream_age_ns;
    config.Replicas = CLUSTER_REPLICAS;
    jsErrCode code = 0;
    natsStatus status = js_AddStream(info, jetstream, &config, NULL, &code);
    if (code != JSStreamReplicasNotSupportedErr)
        return status;
    config.Replicas = 1;
    return js_AddStream(info, jetstream, &config, NULL, NULL);
}

static natsStatus prepare_bucket(jsCtx *jetstream, int replicas)
{
    kvStore *bucket = NULL;
    natsStatus status = js_KeyValue(&bucket, jetstream, FLEET_BUCKET);
    if (status == NATS_NOT_FOUND)
        status = js_CreateKeyValue(&bucket, jetstream,
                                   &(kvConfig){.Bucket = FLEET_BUCKET, .Replicas = replicas});
    kvStore_Destroy(bucket);
    return status;
}

bool nats_conn_prepare(const struct nats_conn *conn, struct nats_error *error)
{
    jsStreamInfo *info = NULL;
    natsStatus status = js_GetStreamInfo(&info, conn->jetstream, FLEET_STREAM, NULL, NULL);
    if (status == NATS_NOT_FOUND)
        status = add_stream(conn->jetstream, &info);
    if (status == NATS_OK)
        status = prepare_bucket(conn->jetstream, (int)info->Config->Replicas);
    jsStreamInfo_Destroy(info);
    return nats_check(status, error);
}

void nats_conn_interrupt(const struct nats_conn *conn)
{
    natsConnection_Close(conn->connection);
}

void nats_conn_close(struct nats_conn *conn)
{
    jsCtx_Destroy(conn->jetstream);
    natsConnection_Destroy(conn->connection);
    *conn = (struct nats_conn){0};
}

void nats_end_library(void)
{
    nats_CloseAndWait(NATS_CONN_WAIT_MS);
}
