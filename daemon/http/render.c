#include "daemon/http/render.h"

#include "daemon/ops/call.h"
#include "lib/formats/json.h"
#include "proto/unpack.h"

void render_value(struct buffer *out, struct text *packed, struct arena *scratch)
{
    struct value value = {0};
    if (unpack_value(packed, SIZE_MAX, scratch, &value) != UNPACK_OK) {
        value = (struct value){0};
        packed->size = 0;
    }
    json_append(out, &value);
    arena_clear(scratch);
}

static void render_alone(struct buffer *out, struct text packed)
{
    struct arena scratch = {0};
    render_value(out, &packed, &scratch);
    arena_free(&scratch);
}

void render_refusal(struct buffer *out, const struct refusal *refusal)
{
    struct buffer packed = {0};
    call_pack_refusal(&packed, refusal);
    render_alone(out, buffer_text(&packed));
    buffer_free(&packed);
}

size_t render_weigh(struct text event)
{
    struct buffer json = {0};
    render_alone(&json, event);
    size_t bytes = json.size + 1;
    buffer_free(&json);
    return bytes;
}
