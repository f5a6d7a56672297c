#include "proto/clients/c/request.h"

#include <stdlib.h>

#include "lib/base/memory.h"

/* Room for what the client adds to each request. */
enum { ENVELOPE_BYTES = 1024 };

struct picket_request *picket_request_new(const char *op)
{
    struct picket_request *request = memory_new(1, sizeof *request);
    request->op = memory_copy_string(op);
    request->is_broken = !op || !*op || strlen(op) > TEXT_NAME_MAX;
    request->open[0].out = &request->fields;
    return request;
}

static struct buffer *next_field(struct picket_request *request, const char *key)
{
    struct pack_open *open = &request->open[request->depth];
    request->is_broken |= request->is_list[request->depth] != (key == NULL);
    return key ? pack_key(open, key) : pack_item(open);
}

void picket_request_text(struct picket_request *request, const char *key, const char *text)
{
    pack_string(next_field(request, key), text);
}

void picket_request_number(struct picket_request *request, const char *key, double number)
{
    pack_real(next_field(request, key), number);
}

void picket_request_bool(struct picket_request *request, const char *key, bool truth)
{
    pack_bool(next_field(request, key), truth);
}

static void begin(struct picket_request *request, const char *key, bool is_list)
{
    if (request->depth + 1 == VALUE_DEPTH_MAX) {
        request->is_broken = true;
        return;
    }
    struct buffer *out = next_field(request, key);
    request->open[++request->depth] = is_list ? pack_open_list(out) : pack_open_map(out);
    request->is_list[request->depth] = is_list;
}

void picket_request_begin_map(struct picket_request *request, const char *key)
{
    begin(request, key, false);
}

void picket_request_begin_list(struct picket_request *request, const char *key)
{
    begin(request, key, true);
}

void picket_request_end(struct picket_request *request)
{
    if (request->depth == 0)
        request->is_broken = true;
    else
        pack_close(&request->open[request->depth--]);
}

bool request_is_whole(const struct picket_request *request)
{
    return !request->is_broken && request->depth == 0 &&
           request->fields.size <= FRAME_BYTES_MAX - ENVELOPE_BYTES;
}

void request_pack(const struct picket_request *request, struct pack_open *out)
{
    if (*request->run) {
        pack_bool(pack_key(out, "transient"), true);
        pack_string(pack_key(out, "run"), request->run);
    }
    buffer_append_text(out->out, buffer_text(&request->fields));
    out->count += request->open[0].count;
}

void request_free(struct picket_request *request)
{
    if (!request)
        return;
    free(request->op);
    free(request->owned_zone);
    buffer_free(&request->fields);
    free(request);
}
