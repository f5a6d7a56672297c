#include "daemon/tcp/wrong_protocol.h"

#include "daemon/util/log.h"

static bool begins_with(struct text bytes, struct text start)
{
    return bytes.size >= start.size && memcmp(bytes.data, start.data, start.size) == 0;
}

static bool is_http(struct text bytes)
{
    static const char *const methods[] = {"GET ", "POST", "HEAD", "PUT ", "OPTI"};
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (begins_with(bytes, text_of(methods[i])))
            return true;
    return false;
}

bool wrong_protocol_recognise(struct text bytes)
{
    return is_http(bytes) || begins_with(bytes, TEXT("\x16\x03"));
}

void wrong_protocol_refuse(struct tcp_connection *connection, struct text bytes)
{
    struct refusal refusal;
    if (is_http(bytes)) {
        log_warn("a client spoke HTTP to the msgpack port");
        stream_send(&connection->stream,
                    TEXT("HTTP/1.1 400 Bad Request\r\nContent-Type: text/plain\r\n"
                         "Connection: close\r\n\r\n"),
                    TEXT("This is Picket's msgpack port. HTTP and the live map are on its `http` "
                         "port, 7421 by default.\n"));
        tcp_connection_close_with(connection, NULL);
        return;
    }
    if (stream_is_established(&connection->stream))
        refuse(&refusal, CODE_TOO_LARGE, "this is no frame but TLS, and the daemon has no `tls`");
    else
        refuse(&refusal, CODE_BAD_REQUEST, "this port needs TLS (for the picket command, --tls)");
    log_warn("refusing a client: %s", refusal.message);
    tcp_connection_close_with(connection, &refusal);
}
