#include "daemon/http/to_json.h"

#include "daemon/ops/call.h"
#include "lib/codec/json.h"
#include "lib/codec/unpack.h"

void to_json_value(struct buffer *out, struct text *packed, struct arena *scratch)
{
    struct value value = {0};
    if (unpack_value(packed, SIZE_MAX, scratch, &value) != UNPACK_OK) {
        value = (struct value){0};
        packed->size = 0;
    }
    json_append(out, &value);
    arena_clear(scratch);
}

void to_json_append(struct buffer *out, struct text packed)
{
    struct arena scratch = {0};
    to_json_value(out, &packed, &scratch);
    arena_free(&scratch);
}

void to_json_refusal(struct buffer *out, const struct refusal *refusal)
{
    struct buffer packed = {0};
    call_pack_refusal(&packed, refusal);
    to_json_append(out, buffer_text(&packed));
    buffer_free(&packed);
}

size_t to_json_size(struct text event)
{
    struct buffer json = {0};
    to_json_append(&json, event);
    size_t bytes = json.size + 1;
    buffer_free(&json);
    return bytes;
}
